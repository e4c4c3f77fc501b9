"""Test a model against data, and point to the dependency most likely missing or superfluous.

Example:
  trcd-asp assess examples/university.toml tables/schema.toml
  trcd-asp assess 'rain -> wet <- sprinkler' garden.csv
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import add_data, add_json, add_model, print_result, read_data


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    add_data(parser)
    parser.add_argument("--hops", type=int, help="the longest path (default: the model's, and at least 3)")
    parser.add_argument(
        "--lag", type=int, help="the deepest lag (default: the model's; at least 1 over time)"
    )
    parser.add_argument(
        "--alpha",
        type=float,
        default=0.01,
        help="the chance of rejecting a true model (default: %(default)g)",
    )
    parser.add_argument("--test", default="linear", help="linear (the default), nonlinear or paper")
    add_json(parser)


def run(arguments: Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("hops", "lag", "alpha", "test")}
    print_result(trcd.assess(arguments.model, read_data(arguments), **options), arguments)
