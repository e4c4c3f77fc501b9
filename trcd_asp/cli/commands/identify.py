"""Say whether observation can give the effect of X on Y, and by which formula. It needs no data.

Example:
  trcd-asp identify 'smoking -> tar -> cancer; smoking <-> cancer' smoking cancer
  trcd-asp identify 'a(t-1) -> l -> a -> y; a(t-1) -> y; l <-> y' 'a(t-1)' y --also-x a
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_options, options, print_result
from trcd_asp.cli.queries import add_queried_model, add_sides, queried_model, side


def add_arguments(parser: ArgumentParser) -> None:
    add_queried_model(parser)
    add_sides(parser, "x", "y")
    add_options(
        parser,
        trcd.identify,
        hops="the longest path in a formula (default: enough for the causes of X)",
        lag="the deepest lag in a formula (default: enough for the causes of X)",
        time_limit="in seconds, for each method",
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    x, y = side(arguments, "x"), side(arguments, "y")
    print_result(trcd.identify(queried_model(arguments), x, y, **options(arguments)), arguments)
