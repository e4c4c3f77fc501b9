"""Options and output that the subcommands on independence share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_model, add_options, add_side, print_result

if TYPE_CHECKING:
    from trcd_asp.queries.adjustment import AdjustmentSets
    from trcd_asp.queries.separators import Independencies


def add_queried_model(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--feedback", action="store_true", help="allow for same-time cycles in the model")


def queried_model(arguments: Namespace) -> object:
    """A result is left for the query to read, which then answers for all the models that it allows."""
    if arguments.feedback and not arguments.model.lower().endswith(".json"):
        return trcd.load_model(arguments.model, feedback=True)
    return arguments.model


def add_variables(parser: ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="VARIABLE", help=meaning)


def add_sides(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        add_side(parser, name, f"a variable of {name.upper()}")
        add_variables(parser, f"--also-{name}", f"more variables of {name.upper()}")


def side(arguments: Namespace, name: str) -> list[str] | None:
    named = [getattr(arguments, name), *getattr(arguments, f"also_{name}")]
    return [each for each in named if each is not None] or None


def add_search(parser: ArgumentParser, search: Callable[..., object]) -> None:
    """The options of a search for sets."""
    add_variables(parser, "--require", "variables that every set must hold")
    add_variables(parser, "--exclude", "variables that no set may hold")
    add_options(parser, search, smallest="give one set of the least size", limit="stop after this many sets")


def add_query_options(parser: ArgumentParser, query: Callable[..., object], **meanings: str) -> None:
    add_options(
        parser,
        query,
        **meanings,
        semantics="sound, or paper: the published graph",
        hops="the longest path (default: from the model and the query)",
        lag="the deepest lag (default: from the model and the query)",
        time_limit="in seconds",
    )
    parser.add_argument("--export", metavar="FILE", help="write a program for plain clingo instead")
    add_json(parser)


def exporter(arguments: Namespace) -> Callable[[str], None] | None:
    """What writes the program, if `--export` asks for one. A bad target is refused here, before any work."""
    if not arguments.export:
        return None
    from trcd_asp.report.ownership import require_replaceable, write_export

    require_replaceable(arguments.export, ".lp")
    return lambda program: write_export(arguments.export, program.rstrip("\n") + "\n", ".lp")


def report(search: Callable[[], "Independencies"], arguments: Namespace) -> None:
    export, found = exporter(arguments), search()
    if export:
        export(found.program())
    else:
        print_lines(found, arguments)


def print_lines(found: "Independencies | AdjustmentSets", arguments: Namespace) -> None:
    """Print each result of a search as it is found, or all as JSON."""
    if arguments.json:
        print_result(found, arguments)
    else:
        for line in found.lines():
            print(line, flush=True)
