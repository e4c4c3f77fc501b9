"""Test a model against data, and point to the dependency most likely missing or superfluous.

Example:
  trcd-asp assess examples/university.toml tables/schema.toml
  trcd-asp assess 'rain -> wet <- sprinkler' garden.csv
"""

from argparse import ArgumentParser, Namespace

import trcd_asp as trcd
from trcd_asp.cli.options import (
    MODEL_BOUNDS,
    TEST_OPTIONS,
    add_data,
    add_json,
    add_model,
    add_options,
    options,
    print_result,
    read_data,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_model(parser)
    add_data(parser)
    add_options(
        parser,
        trcd.assess,
        hops=MODEL_BOUNDS["hops"],
        lag="the deepest lag (default: the model's; at least 1 over time)",
        alpha="the chance of rejecting a true model",
        **TEST_OPTIONS,
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    print_result(trcd.assess(arguments.model, read_data(arguments), **options(arguments)), arguments)
