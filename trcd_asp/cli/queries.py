"""Arguments that the subcommands on a model's logic share."""

from collections.abc import Callable
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Given, Run


def add_query(command: Command, *sides: str) -> None:
    """A model, and the sides `x` or `y` of a question about it."""
    command.add_model()
    command.add_argument("--feedback", action="store_true", help="allow for same-time cycles in the model")
    for name in sides:
        command.add_side(name, f"a variable of {name.upper()}")
        command.add_list(f"--also-{name}", f"more variables of {name.upper()}")
    command.steps.append(_read_query)


def _read_query(given: Given) -> None:
    """A result is left for the query to read, which then answers for all the models that it allows."""
    if given.pop("feedback", False) and not given["model"].lower().endswith(".json"):
        given["model"] = trcd.load_model(given["model"], feedback=True)
    for side in "xy":
        if more := given.pop(f"also_{side}", None):
            given[side] = [given[side], *more] if side in given else more


def add_search(command: Command, search: Run) -> None:
    """The options of a search for sets."""
    command.add_list("--require", "variables that every set must hold", dest="required")
    command.add_list("--exclude", "variables that no set may hold", dest="excluded")
    command.add_options(search, smallest="give one set of the least size", limit="stop after this many sets")


def exportable(command: Command, query: Run, **meanings: str) -> Run:
    """Add the options of a query on independence, which then writes its program if it is asked to."""
    command.add_options(
        query,
        **meanings,
        semantics="sound, or paper: the published graph",
        hops="the longest path (default: from the model and the query)",
        lag="the deepest lag (default: from the model and the query)",
        time_limit="in seconds",
    )
    command.add_argument("--export", metavar="FILE", help="write a program for plain clingo instead")

    def run(export: str = "", **given: Any) -> Any:
        return write_program(export, lambda: query(**given).program()) if export else query(**given)

    return run


def write_program(path: str, program: Callable[[], str]) -> Any:
    """A bad target is refused before any work."""
    from trcd_asp.report.ownership import require_replaceable, write_export

    require_replaceable(path, ".lp")
    write_export(path, program().rstrip("\n") + "\n", ".lp")


def add_rules(command: Command, function: Run) -> None:
    """The options that choose a set of orientation rules."""
    names = "'temporal precedence', collider, RBO, KNC, CA, MR3, MR4"
    meaning = f"paper (the default), all, or a list with commas of {names}"
    command.add_argument("--rules", type=_names, help=meaning)
    meaning = "leave a rule out; repeatable"
    command.add_argument("--drop", type=_names, action="extend", metavar="RULE", help=meaning)
    meaning = "your own rules, in ASP; repeatable"
    command.add_argument("--rule-file", dest="rule_files", action="append", metavar="FILE", help=meaning)
    meaning = "paper gives the rules the paper's triples, and sound all those that a skeleton realises"
    command.add_options(function, semantics=meaning)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
