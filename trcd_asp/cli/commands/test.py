"""Test on data whether two variables are independent, given others.

This is the test that `learn` uses. Y is an attribute of the item that the paths start from.

Example:
  trcd-asp test tables/schema.toml "[Course, Takes, Student].gpa" "[Course].difficulty"
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import (
    TEST_OPTIONS,
    add_data,
    add_json,
    add_options,
    options,
    print_result,
    read_data,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument("x")
    parser.add_argument("y")
    parser.add_argument("--given", nargs="+", action="extend", default=[], metavar="Z", help="held fixed")
    add_options(parser, trcd.ci_test, **TEST_OPTIONS)
    add_json(parser)


def run(arguments: Namespace) -> None:
    verdict = trcd.ci_test(
        read_data(arguments), arguments.x, arguments.y, arguments.given, **options(arguments)
    )
    print_result(verdict, arguments)
