"""List the inclusion-minimal sets that separate X from Y, or find a smallest one.

Example:
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E --smallest --exclude D
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_model
from trcd_asp.cli.queries import add_query_options, add_sides, add_variables, query_options, report, side


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    add_sides(parser, "x", "y")
    add_variables(parser, "--require", "variables that every set must hold")
    add_variables(parser, "--exclude", "variables that no set may hold")
    parser.add_argument("--smallest", action="store_true", help="give one set of the least size")
    parser.add_argument("--limit", type=int, help="stop after this many sets")
    add_query_options(parser, time_limit=60)


def run(arguments: Namespace) -> None:
    x, y = side(arguments, "x"), side(arguments, "y")
    options = query_options(arguments) | {"smallest": arguments.smallest, "limit": arguments.limit}
    options |= {"required": arguments.require, "excluded": arguments.exclude}
    report(lambda: trcd.separating_sets(arguments.model, x, y, **options), arguments)
