"""Ask whether a model entails that X is independent of Y given Z.

The verdict is independent (proved), dependent (with a skeleton that connects them) or undecided.

Example:
  trcd-asp separated 'A -> B <- C' A C --given B
  trcd-asp separated 'cost -> price -> demand -> price' cost demand --do price --feedback
  trcd-asp separated examples/university.toml '[Student].gpa' '[Student, Student(t-1)].gpa'
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run
from trcd_asp.cli.queries import add_query, exportable


def declare(command: Command) -> Run:
    add_query(command, "x", "y")
    command.add_list("--given", "the variables of Z", default=[])
    command.add_list("--do", "variables that are set, and so given too")
    return exportable(command, trcd.separated)
