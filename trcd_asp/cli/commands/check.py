"""Report what was read, linked, dropped and untestable, before any learning.

Example:
    trcd-asp check tables/schema.toml
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run


def declare(command: Command) -> Run:
    command.add_data()
    command.add_options(trcd.check, hops="the longest path to a cause", lag="the deepest lag")
    return trcd.check
