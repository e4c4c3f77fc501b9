"""List every variable that a model proves independent of Y given Z.

Example:
  trcd-asp independent 'A -> B -> C; D' C --given B
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run
from trcd_asp.cli.queries import add_query, exportable


def declare(command: Command) -> Run:
    add_query(command, "y")
    command.add_list("--given", "the variables of Z", default=[])
    return exportable(command, trcd.independent_of, limit="stop after this many variables")
