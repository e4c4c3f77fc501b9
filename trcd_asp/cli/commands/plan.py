"""Say which attribute to randomise next, and which experiments are sure to direct every open edge.

Example:
  trcd-asp plan 'A -> B -> C -> D -> E' --cost C=5
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_json, add_model, add_options, options, print_result


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument(
        "--cost",
        nargs="+",
        action="extend",
        default=[],
        type=_cost,
        metavar="ATTRIBUTE=COST",
        help="of randomising it (default: 1)",
    )
    add_options(parser, trcd.plan_experiments, time_limit="in seconds")
    add_json(parser)


def run(arguments: Namespace) -> None:
    plan = trcd.plan_experiments(arguments.model, costs=dict(arguments.cost), **options(arguments))
    print_result(plan, arguments)


def _cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name, float(cost)
    except ValueError:
        raise ArgumentTypeError(f"expected an attribute and a number, as in price=5, not {text!r}") from None
