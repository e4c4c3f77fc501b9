"""Options and output that the subcommands on independence share."""

import os
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from trcd_asp.cli.options import add_json, print_result
from trcd_asp.errors import InputError
from trcd_asp.support.files import write_text

if TYPE_CHECKING:
    from trcd_asp.queries.separators import Independencies


def add_variables(parser: ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="VARIABLE", help=meaning)


def add_sides(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(name, help=f"a variable of {name.upper()}")
        add_variables(parser, f"--also-{name}", f"more variables of {name.upper()}")


def side(arguments: Namespace, name: str) -> list[str]:
    return [getattr(arguments, name), *getattr(arguments, f"also_{name}")]


def add_query_options(parser: ArgumentParser, *, time_limit: float) -> None:
    parser.add_argument(
        "--semantics", default="sound", help="sound (the default), or paper: the published graph"
    )
    parser.add_argument("--hops", type=int, help="the longest path (default: from the model and the query)")
    parser.add_argument("--lag", type=int, help="the deepest lag (default: from the model and the query)")
    parser.add_argument(
        "--time-limit", type=float, default=time_limit, help="in seconds (default: %(default)g)"
    )
    parser.add_argument("--export", metavar="FILE", help="write a program for plain clingo instead")
    add_json(parser)


def query_options(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("semantics", "hops", "lag", "time_limit")}


def export(program: str, arguments: Namespace, *other_inputs: str) -> None:
    if os.path.realpath(arguments.export) in map(os.path.realpath, [arguments.model, *other_inputs]):
        raise InputError(f"{arguments.export} is an input of this command; export to another file")
    write_text(arguments.export, program)


def report(found: "Independencies", arguments: Namespace) -> None:
    if arguments.export:
        export(found.program(), arguments)
    elif arguments.json:
        print_result(found, arguments)
    else:
        for line in found.lines():
            print(line, flush=True)
