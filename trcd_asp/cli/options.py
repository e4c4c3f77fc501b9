"""Options and output that several subcommands share."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any, Protocol

from trcd_asp.support.parallel import Workers


class Printable(Protocol):
    """A result: `str` gives its readable form."""

    def to_dict(self) -> dict[str, Any]: ...


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a model file, or a plain DAG such as 'A -> B <- C'")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers", type=_workers, default=1, help="a number of processes, or a dask scheduler's address"
    )


def _workers(text: str) -> Workers:
    return int(text) if text.lstrip("-").isdecimal() else text


def print_result(result: Printable, arguments: Namespace) -> None:
    print(
        json.dumps(result.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)
        if arguments.json
        else result
    )
