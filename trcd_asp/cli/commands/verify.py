"""Check whether orientation rules are sound and complete on a model.

Example:
  trcd-asp verify examples/university.toml
  trcd-asp verify 'A -> C <- B; C -> D' --drop KNC
  trcd-asp verify 'A -> C <- B; C -> D; D <-> E' --marks
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run
from trcd_asp.cli.queries import add_rules


def declare(command: Command) -> Run:
    command.add_model()
    command.add_options(trcd.verify, hops="the learner's hop threshold (default: the longest dependency)")
    add_rules(command, trcd.verify)
    meaning = "check only the marks of learn; the DAG may have hidden variables"
    command.add_argument("--marks", action="store_true", help=meaning)
    return lambda marks=False, **given: trcd.verify_marks(given["model"]) if marks else trcd.verify(**given)
