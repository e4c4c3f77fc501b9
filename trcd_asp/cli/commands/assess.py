"""Test a model against data, and point to the dependency most likely missing or superfluous.

Example:
  trcd-asp assess examples/university.toml tables/schema.toml
  trcd-asp assess 'rain -> wet <- sprinkler' garden.csv
"""

import trcd_asp as trcd
from trcd_asp.cli.command import MODEL_BOUNDS, TEST_OPTIONS, Command, Run


def declare(command: Command) -> Run:
    command.add_model()
    command.add_data()
    command.add_options(
        trcd.assess,
        hops=MODEL_BOUNDS["hops"],
        lag="the deepest lag (default: the model's; at least 1 over time)",
        alpha="the chance of rejecting a true model",
        **TEST_OPTIONS,
    )
    return trcd.assess
