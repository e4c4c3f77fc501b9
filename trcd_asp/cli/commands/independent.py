"""List every variable that a model proves independent of Y given Z.

Example:
  trcd-asp independent 'A -> B -> C; D' C --given B
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import options
from trcd_asp.cli.queries import (
    add_queried_model,
    add_query_options,
    add_sides,
    add_variables,
    queried_model,
    report,
    side,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_queried_model(parser)
    add_sides(parser, "y")
    add_variables(parser, "--given", "the variables of Z")
    add_query_options(parser, trcd.independent_of, limit="stop after this many variables")


def run(arguments: Namespace) -> None:
    query = queried_model(arguments), side(arguments, "y"), arguments.given
    report(lambda: trcd.independent_of(*query, **options(arguments)), arguments)
