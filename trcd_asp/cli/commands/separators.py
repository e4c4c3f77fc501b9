"""List the inclusion-minimal sets that separate X from Y, or find a smallest one.

Example:
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E --smallest --exclude D
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import options
from trcd_asp.cli.queries import (
    add_queried_model,
    add_query_options,
    add_search,
    add_sides,
    queried_model,
    report,
    side,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_queried_model(parser)
    add_sides(parser, "x", "y")
    add_search(parser, trcd.separating_sets)
    add_query_options(parser, trcd.separating_sets)


def run(arguments: Namespace) -> None:
    query = queried_model(arguments), side(arguments, "x"), side(arguments, "y")
    chosen = options(arguments) | {"required": arguments.require, "excluded": arguments.exclude}
    report(lambda: trcd.separating_sets(*query, **chosen), arguments)
