"""List every variable that a model proves independent of Y given Z.

Example:
  trcd-asp independent 'A -> B -> C; D' C --given B
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_model
from trcd_asp.cli.queries import add_query_options, add_sides, add_variables, query_options, report, side


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    add_sides(parser, "y")
    add_variables(parser, "--given", "the variables of Z")
    parser.add_argument("--limit", type=int, help="stop after this many variables")
    add_query_options(parser, time_limit=60)


def run(arguments: Namespace) -> None:
    options = query_options(arguments) | {"given": arguments.given, "limit": arguments.limit}
    report(lambda: trcd.independent_of(arguments.model, side(arguments, "y"), **options), arguments)
