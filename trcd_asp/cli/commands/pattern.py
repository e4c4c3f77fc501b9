"""Find the pattern of the DAGs that fit stated facts of independence.

Example:
  trcd-asp pattern 'A _||_ B' 'A, B _||_ D | C'
  trcd-asp pattern 'A _||_ B' 'A not _||_ B | C' --unstated unknown --question 'A _||_ C'
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, print_result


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
        arguments.facts,
        unstated=arguments.unstated,
        variables=arguments.variables,
        questions=arguments.question,
        time_limit=arguments.time_limit,
    )
    print_result(pattern, arguments)
