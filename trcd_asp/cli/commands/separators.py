"""List the inclusion-minimal sets that separate X from Y, or find a smallest one.

Example:
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E --smallest --exclude D
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_model, options
from trcd_asp.cli.queries import add_query_options, add_sides, add_variables, report, side


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    add_sides(parser, "x", "y")
    add_variables(parser, "--require", "variables that every set must hold")
    add_variables(parser, "--exclude", "variables that no set may hold")
    add_query_options(
        parser,
        trcd.separating_sets,
        smallest="give one set of the least size",
        limit="stop after this many sets",
    )


def run(arguments: Namespace) -> None:
    query = arguments.model, side(arguments, "x"), side(arguments, "y")
    chosen = options(arguments) | {"required": arguments.require, "excluded": arguments.exclude}
    report(lambda: trcd.separating_sets(*query, **chosen), arguments)
