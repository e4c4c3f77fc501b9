"""Decide whether two models are equivalent, and if not, say what tells them apart.

Example:
  trcd-asp equivalent 'A -> B -> C' 'A -> B <- C'
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    command.add_model("first")
    command.add_argument("second", metavar="other", help="a second model with the same observed attributes")
    return trcd.equivalent
