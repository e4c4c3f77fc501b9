"""Options and output that several subcommands share."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any, Protocol

import trcd_asp as trcd


class Printable(Protocol):
    """A result: `str` gives its readable form."""

    def to_dict(self) -> dict[str, Any]: ...


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a model file, or a plain DAG such as 'A -> B <- C'")


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("source", help="a schema file, or one flat .csv, .tsv or .parquet table")
    flat = parser.add_argument_group("for one flat table")
    flat.add_argument("--time", metavar="COLUMN", help="its time column")
    flat.add_argument("--key", metavar="COLUMN", help="the column that tells its series apart")
    flat.add_argument("--period", type=_count_or_text, help="the length of a time point, such as day")


def read_data(arguments: Namespace) -> "trcd.Data":
    return trcd.load_data(arguments.source, time=arguments.time, key=arguments.key, period=arguments.period)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=_count_or_text,
        default=1,
        help="a number of processes, or a dask scheduler's address",
    )


def _count_or_text(text: str) -> int | str:
    return int(text) if text.lstrip("-").isdecimal() else text


def print_result(result: Printable, arguments: Namespace) -> None:
    print(
        json.dumps(result.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)
        if arguments.json
        else result
    )
