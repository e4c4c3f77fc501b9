"""Test on data whether two variables are independent, given others.

This is the test that `learn` uses. Y is an attribute of the item that the paths start from.

Example:
  trcd-asp test tables/schema.toml "[Course, Takes, Student].gpa" "[Course].difficulty"
"""

import trcd_asp as trcd
from trcd_asp.cli.command import TEST_OPTIONS, Command, Run


def declare(command: Command) -> Run:
    command.add_data()
    command.add_argument("x")
    command.add_argument("y")
    command.add_list("--given", "held fixed", "Z")
    command.add_options(trcd.ci_test, **TEST_OPTIONS)
    return trcd.ci_test
