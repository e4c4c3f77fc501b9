"""Check a model against data."""

from functools import partial
from itertools import chain
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import MODEL_BOUNDS, TEST_OPTIONS, Command, Output, Run
from trcd_asp.cli.queries import add_query


def assess(command: Command) -> Run:
    """Test a model against data, and point to the dependency most likely missing or superfluous.

    Example:
      trcd-asp assess examples/university.toml tables/schema.toml
      trcd-asp assess 'rain -> wet <- sprinkler' garden.csv
    """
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


def test(command: Command) -> Run:
    """Test on data whether two variables are independent, given others.

    This is the test that `learn` uses. Y is an attribute of the item that the paths start from.

    Example:
      trcd-asp test tables/schema.toml "[Course, Takes, Student].gpa" "[Course].difficulty"
    """
    command.add_data()
    command.add_argument("x")
    command.add_argument("y")
    command.add_list("--given", "held fixed", "Z")
    command.add_options(trcd.ci_test, **TEST_OPTIONS)
    return trcd.ci_test


def implications(command: Command) -> Run:
    """List the independencies that a model implies, one statement for each attribute.

    Example:
      trcd-asp implications 'A -> B -> C <- D'
    """
    add_query(command)
    command.add_options(trcd.implications, **MODEL_BOUNDS, limit="stop after this many statements")
    return partial(_implications, command)


def _implications(command: Command, **given: Any) -> Output:
    found = trcd.implications(**given)
    if command.as_json:
        return Output((), {"implications": [each.to_dict() for each in found]})
    return Output(chain([next(found, "The model implies no independence within these bounds.")], found), {})
