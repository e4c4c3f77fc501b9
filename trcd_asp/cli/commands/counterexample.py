"""Find a smallest model on which orientation rules are incomplete or unsound.

Example:
  trcd-asp counterexample examples/university.toml --drop RBO
  trcd-asp counterexample 'A; B; C; D' --dependencies 5 --known 1
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run
from trcd_asp.cli.queries import add_rules


def declare(command: Command) -> Run:
    command.add_argument("schema", help="a schema or model file, or plain variables such as 'A; B; C'")
    command.add_options(
        trcd.find_counterexample,
        dependencies="the most dependencies in a model",
        hops="the longest path of a dependency",
        lag="the deepest lag of a dependency",
        known="the most directions given as background knowledge",
        fault="what to look for: incomplete, unsound or either",
        time_limit="in seconds",
    )
    add_rules(command, trcd.find_counterexample)
    return trcd.find_counterexample
