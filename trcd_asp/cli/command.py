"""A subcommand's parser. What the user gives becomes keyword arguments, and the library has the defaults."""

import csv
import json
import re
import sys
from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter, _ActionsContainer
from collections.abc import Callable, Iterable, Sequence
from inspect import signature
from typing import Any, NamedTuple, NoReturn, get_args

import trcd_asp as trcd
from trcd_asp.passwords import without_passwords
from trcd_asp.support.progress import say

Given = dict[str, Any]
"""The arguments that the user gave, by name."""
Run = Callable[..., Any]
"""What a subcommand calls with them. Its result, if any, has a `to_dict` and a readable form."""
Subcommand = Callable[["Command"], Run]
"""It adds its arguments to the parser, and its docstring is its help."""

MODEL_BOUNDS = {
    "hops": "the longest path (default: the model's, and at least 3)",
    "lag": "the deepest lag (default: the model's)",
}
TEST_OPTIONS = {
    "test": "adaptive, linear, nonlinear or paper",
    "context": "what to hold fixed, such as instance,period or none (default: what the data call for)",
}
_TABLE_OPTIONS = ("time", "key", "period", "columns", "groups", "missing", "knowledge")


class Output(NamedTuple):
    """A result in a form that only the command has."""

    text: Iterable[object]
    content: dict[str, Any]

    def lines(self) -> Iterable[object]:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return self.content


class Command(ArgumentParser):
    """The parser of one subcommand, which also runs it and prints its result."""

    def __init__(self, words: Sequence[str], **settings: Any) -> None:
        super().__init__(argument_default=SUPPRESS, formatter_class=RawDescriptionHelpFormatter, **settings)
        self.steps: list[Callable[[Given], None]] = []
        """These check the arguments and make them the library's, in this order."""
        self._words, self.as_json = words, False

    def error(self, message: str) -> NoReturn:
        super().error(without_passwords(message, " ".join(self._words)))

    def execute(self, run: Run) -> None:
        """Parse the words, call `run` and print its result."""
        if signature(run).return_annotation is not None:
            self.add_argument("--json", action="store_true", help="print the result as JSON")
        given = vars(self.parse_args(self._words))
        self.as_json = given.pop("json", False)
        for step in self.steps:
            step(given)
        if (result := run(**given)) is not None:
            self.show(result)

    def show(self, result: Any) -> None:
        """Print a result. That of a search has `lines`, each of which is printed as it is found."""
        if self.as_json:
            say(json.dumps(result.to_dict(), indent=2, ensure_ascii=False, allow_nan=False), sys.stdout)
            return
        for line in result.lines() if hasattr(result, "lines") else [result]:
            say(str(line), sys.stdout)

    def add_options(self, function: Run, **meanings: str) -> None:
        """An option for each of these parameters of a function, with its type and its default."""
        parameters = signature(function).parameters
        for name, meaning in meanings.items():
            default, annotation = parameters[name].default, parameters[name].annotation
            kinds = get_args(annotation) or (annotation,)
            form: dict[str, Any] = {"type": float if float in kinds else int if int in kinds else str}
            if default is False:
                form = {"action": "store_true"}
            elif default is not None:
                meaning += f" (default: {default:{'g' if isinstance(default, float) else ''}})"
            self.add_argument(f"--{name.replace('_', '-')}", help=meaning, **form)

    def add_list(self, flag: str, meaning: str, metavar: str = "VARIABLE", **form: Any) -> None:
        """An option that takes several values, and may be repeated."""
        form.setdefault("nargs", "+")
        self.add_argument(flag, action="extend", metavar=metavar, help=meaning, **form)

    def add_model(self, name: str = "model") -> None:
        meaning = "a model file, a saved result, or a plain DAG such as 'A -> B <- C'"
        self.add_argument(name, metavar="model", help=meaning)

    def add_side(self, name: str, meaning: str) -> None:
        """The argument `x` or `y`, which the model may supply."""
        meaning += f" (default: the model's {'exposure' if name == 'x' else 'outcome'})"
        # With nargs="?", an option right before it would leave it empty.
        self.add_argument(name, metavar=f"[{name}]", help=meaning).required = False

    def add_workers(self) -> None:
        meaning = "a number of processes, or a dask scheduler's address"
        self.add_argument("--workers", type=_count_or_text, help=meaning)

    def add_data(self) -> None:
        meaning = "a schema file or its folder, or one flat table such as a .csv or .xlsx file"
        self.add_argument("data", metavar="source", help=meaning)
        self.add_argument("--knowledge", metavar="FILE", help="a TOML file of background knowledge")
        self.add_layout(flat := self.add_argument_group("for one flat table"))
        meaning = "a column that tells its series apart"
        flat.add_argument("--key", action="append", metavar="COLUMN", help=meaning)
        meaning = "the attributes (default: all other columns)"
        flat.add_argument("--columns", action="extend", type=comma_list, metavar="A,B", help=meaning)
        self.steps.append(_read_data)

    def add_layout(self, group: _ActionsContainer) -> None:
        """The options that `load_data` shares with `draft_schema`. Those of time and groups go in `group`."""
        codes, timing = self.add_mutually_exclusive_group(), group.add_mutually_exclusive_group()
        meaning = "further values that stand for a missing one, as in --missing=-1,999"
        codes.add_argument("--missing", action="extend", type=_values, metavar="A,B", help=meaning)
        meaning = "every number is real"
        codes.add_argument("--no-missing", dest="missing", action="store_const", const=[], help=meaning)
        meaning = "the time column; repeat for several"
        timing.add_argument("--time", action="append", metavar="COLUMN", help=meaning)
        timing.add_argument("--static", dest="time", action="store_false", help="there is no time")
        meaning = "one step in time, such as day, or labels in order: 1,2,3,4"
        group.add_argument("--period", type=_period, help=meaning)
        meaning = "columns such as school, each of whose values is an entity"
        group.add_argument("--groups", action="extend", type=comma_list, metavar="A,B", help=meaning)


def _read_data(given: Given) -> None:
    """Without any option for the tables, the source is left for the library to read."""
    if options := {name: given.pop(name) for name in _TABLE_OPTIONS if name in given}:
        given["data"] = trcd.load_data(given["data"], **options)


def comma_list(text: str) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])]


def _values(text: str) -> list[int | str]:
    return [*map(_count_or_text, comma_list(text))]


def _period(text: str) -> float | str | list[int | str]:
    if "," in text:
        return _values(text)
    return float(text) if re.fullmatch(r"\d*\.\d+", text) else _count_or_text(text)


def _count_or_text(text: str) -> int | str:
    return int(text) if text.lstrip("-").isdecimal() else text
