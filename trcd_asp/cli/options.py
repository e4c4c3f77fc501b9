"""Options and output that several subcommands share."""

import csv
import json
import re
from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Callable
from inspect import signature
from typing import Any, Protocol, get_args

import trcd_asp as trcd

MODEL_BOUNDS = {
    "hops": "the longest path (default: the model's, and at least 3)",
    "lag": "the deepest lag (default: the model's)",
}


class Printable(Protocol):
    """A result: `str` gives its readable form."""

    def to_dict(self) -> dict[str, Any]: ...


TEST_OPTIONS = {
    "test": "adaptive, linear, nonlinear or paper",
    "context": "what to hold fixed, such as instance,period or none (default: what the data call for)",
}


def add_options(parser: ArgumentParser, function: Callable[..., object], **meanings: str) -> None:
    """An option for each of these parameters of a function, with its type and its default."""
    parameters = signature(function).parameters
    for name, meaning in meanings.items():
        default, annotation = parameters[name].default, parameters[name].annotation
        kinds = get_args(annotation) or (annotation,)
        form: dict[str, Any] = {"type": float if float in kinds else int if int in kinds else str}
        if default is False:
            form = {"action": "store_true"}
        elif default is not None:
            meaning += f" (default: {default:g})" if isinstance(default, float) else f" (default: {default})"
        parser.add_argument(f"--{name.replace('_', '-')}", default=None, help=meaning, **form)
    parser.set_defaults(passed_on=[*(parser.get_default("passed_on") or ()), *meanings])


def options(arguments: Namespace) -> dict[str, Any]:
    """Those of `add_options` that the user gave, as keyword arguments."""
    return {name: value for name in arguments.passed_on if (value := getattr(arguments, name)) is not None}


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a model file, a saved result, or a plain DAG such as 'A -> B <- C'")


def add_side(parser: ArgumentParser, name: str, meaning: str) -> None:
    """The argument `x` or `y`, which the model may supply."""
    meaning += f" (default: the model's {'exposure' if name == 'x' else 'outcome'})"
    # With nargs="?", an option right before it would leave it empty.
    parser.add_argument(name, metavar=f"[{name}]", help=meaning).required = False


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", help="a schema file or its folder, or one flat table such as a .csv or .xlsx file"
    )
    parser.add_argument("--knowledge", metavar="FILE", help="a TOML file of background knowledge")
    add_missing(parser)
    flat = parser.add_argument_group("for one flat table")
    add_time(flat)
    add_groups(flat)
    flat.add_argument("--key", action="append", metavar="COLUMN", help="a column that tells its series apart")
    flat.add_argument(
        "--columns",
        action="extend",
        type=_listed,
        metavar="A,B",
        help="the attributes (default: all other columns)",
    )


def add_missing(parser: ArgumentParser) -> None:
    codes = parser.add_mutually_exclusive_group()
    meaning = "further values that stand for a missing one, as in --missing=-1,999"
    codes.add_argument("--missing", action="extend", type=_values, metavar="A,B", help=meaning)
    codes.add_argument(
        "--no-missing", dest="missing", action="store_const", const=[], help="every number is real"
    )


def add_groups(parser: _ActionsContainer) -> None:
    meaning = "columns such as school, each of whose values is an entity"
    parser.add_argument("--groups", action="extend", type=_listed, metavar="A,B", help=meaning)


def add_time(parser: _ActionsContainer) -> None:
    timing = parser.add_mutually_exclusive_group()
    timing.add_argument(
        "--time", action="append", metavar="COLUMN", help="the time column; repeat for several"
    )
    timing.add_argument("--static", dest="time", action="store_const", const=False, help="there is no time")
    parser.add_argument(
        "--period", type=_period, help="one step in time, such as day, or labels in order: 1,2,3,4"
    )


def read_data(arguments: Namespace) -> "trcd.Data | str":
    """Data with these options applied. Without any, the source is left for the library to read."""
    names = ("time", "key", "period", "columns", "groups", "missing", "knowledge")
    given = {name: getattr(arguments, name) for name in names}
    if all(option is None for option in given.values()):
        return str(arguments.source)
    return trcd.load_data(arguments.source, **given)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=_count_or_text,
        default=1,
        help="a number of processes, or a dask scheduler's address",
    )


def _listed(text: str) -> list[str]:
    """Names between commas. One that holds a comma goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text.replace("\n", " ")], skipinitialspace=True), [])]


def _values(text: str) -> list[int | str]:
    return [*map(_count_or_text, _listed(text))]


def _period(text: str) -> float | str | list[int | str]:
    if "," in text:
        return _values(text)
    return float(text) if re.fullmatch(r"\d*\.\d+", text) else _count_or_text(text)


def _count_or_text(text: str) -> int | str:
    return int(text) if text.lstrip("-").isdecimal() else text


def print_result(result: Printable, arguments: Namespace) -> None:
    print(
        json.dumps(result.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)
        if arguments.json
        else result
    )
