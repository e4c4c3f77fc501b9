"""List the inclusion-minimal sets that separate X from Y, or find a smallest one.

Example:
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E
  trcd-asp separators 'A -> B -> D; A -> C -> D; D -> E' A E --smallest --exclude D
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run
from trcd_asp.cli.queries import add_query, add_search, exportable


def declare(command: Command) -> Run:
    add_query(command, "x", "y")
    add_search(command, trcd.separating_sets)
    return exportable(command, trcd.separating_sets)
