"""Find the pattern of the DAGs that fit stated facts of independence.

Example:
  trcd-asp pattern 'A _||_ B' 'A, B _||_ D | C'
  trcd-asp pattern 'A _||_ B' 'A not _||_ B | C' --unstated unknown --question 'A _||_ C'
"""

import os
import re
from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, print_result
from trcd_asp.errors import located
from trcd_asp.model.statements import Statement, read_statements
from trcd_asp.support.files import read_text

_FILE_NAME = re.compile(r"[\w./\\:~-]+")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "facts", nargs="+", help="'A _||_ C | B', 'A not _||_ C', or a file with one such fact a line"
    )
    parser.add_argument(
        "--unstated",
        choices=["dependent", "unknown"],
        default="dependent",
        help="what to assume of variables that no fact separates (default: %(default)s)",
    )
    parser.add_argument("--variables", nargs="+", default=[], metavar="NAME", help="more variables")
    parser.add_argument("--question", action="append", default=[], help="a statement to decide; repeatable")
    parser.add_argument("--time-limit", type=float, default=60.0, help="in seconds (default: %(default)g)")
    add_json(parser)


def run(arguments: Namespace) -> None:
    pattern = trcd.find_pattern(
        [fact for source in arguments.facts for fact in _read(source)],
        unstated=arguments.unstated,
        variables=arguments.variables,
        questions=arguments.question,
        time_limit=arguments.time_limit,
    )
    print_result(pattern, arguments)


def _read(source: str) -> list[Statement]:
    if not os.path.isfile(source) and not _FILE_NAME.fullmatch(source):
        return read_statements(source)
    text = read_text(source)
    with located(source):
        return read_statements(text)
