"""Find the pattern of the DAGs that fit stated facts of independence.

Example:
  trcd-asp pattern 'A _||_ B' 'A, B _||_ D | C'
  trcd-asp pattern 'A _||_ B' 'A not _||_ B | C' --unstated unknown --question 'A _||_ C'
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_options, options, print_result


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "facts", nargs="+", help="'A _||_ C | B', 'A not _||_ C', or a file with one such fact a line"
    )
    unstated = "what to assume of variables that no fact separates: dependent or unknown"
    add_options(
        parser,
        trcd.find_pattern,
        unstated=unstated,
        hidden="allow for hidden common causes, as IC* does",
        time_limit="in seconds",
    )
    parser.add_argument("--variables", nargs="+", default=[], metavar="NAME", help="more variables")
    parser.add_argument("--question", action="append", default=[], help="a statement to decide; repeatable")
    add_json(parser)


def run(arguments: Namespace) -> None:
    chosen = options(arguments) | {"variables": arguments.variables, "questions": arguments.question}
    print_result(trcd.find_pattern(arguments.facts, **chosen), arguments)
