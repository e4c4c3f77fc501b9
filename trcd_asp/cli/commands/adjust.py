"""List the minimal sets to hold fixed for the effect of X on Y, find a smallest one, or check one.

Example:
  trcd-asp adjust 'Z -> X -> Y; Z -> W -> Y' X Y
  trcd-asp adjust 'X <-> M <-> Y; X -> Y' X Y --given M
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_options, options, print_result
from trcd_asp.cli.queries import add_queried_model, add_search, add_sides, print_lines, queried_model, side
from trcd_asp.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add_queried_model(parser)
    add_sides(parser, "x", "y")
    parser.add_argument(
        "--given", nargs="*", action="extend", metavar="VARIABLE", help="check this set, which may be empty"
    )
    add_search(parser, trcd.adjustment_sets)
    add_options(
        parser,
        trcd.adjustment_sets,
        hops="the longest path (default: enough for the causes of X)",
        lag="the deepest lag (default: enough for the causes of X)",
        time_limit="in seconds",
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    query, chosen = (queried_model(arguments), side(arguments, "x"), side(arguments, "y")), options(arguments)
    if arguments.given is None:
        chosen |= {"required": arguments.require, "excluded": arguments.exclude}
        print_lines(trcd.adjustment_sets(*query, **chosen), arguments)
    elif arguments.require or arguments.exclude or chosen.keys() & {"smallest", "limit"}:
        raise InputError(
            "--given checks one set; --require, --exclude, --smallest and --limit are for a search"
        )
    else:
        print_result(trcd.adjusts(*query, arguments.given, **chosen), arguments)
