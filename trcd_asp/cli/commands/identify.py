"""Say whether observation can give the effect of X on Y, and by which formula. It needs no data.

Example:
  trcd-asp identify 'smoking -> tar -> cancer; smoking <-> cancer' smoking cancer
  trcd-asp identify 'a(t-1) -> l -> a -> y; a(t-1) -> y; l <-> y' 'a(t-1)' y --also-x a
"""

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run
from trcd_asp.cli.queries import add_query


def declare(command: Command) -> Run:
    add_query(command, "x", "y")
    command.add_options(
        trcd.identify,
        hops="the longest path in a formula (default: enough for the causes of X)",
        lag="the deepest lag in a formula (default: enough for the causes of X)",
        time_limit="in seconds, for each method",
    )
    return trcd.identify
