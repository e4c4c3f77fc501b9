"""Say which attribute to randomise next, and which experiments are sure to direct every open edge.

Example:
  trcd-asp plan 'A -> B -> C -> D -> E' --cost C=5
"""

from argparse import ArgumentTypeError

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    command.add_model("result")
    command.add_list("--cost", "of randomising it (default: 1)", "ATTRIBUTE=COST", type=_cost)
    command.add_options(trcd.plan_experiments, time_limit="in seconds")
    return lambda cost=(), **given: trcd.plan_experiments(costs=dict(cost), **given)


def _cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name, float(cost)
    except ValueError:
        raise ArgumentTypeError(f"expected an attribute and a number, as in price=5, not {text!r}") from None
