"""List the minimal sets to hold fixed for the effect of X on Y, find a smallest one, or check one.

Example:
  trcd-asp adjust 'Z -> X -> Y; Z -> W -> Y' X Y
  trcd-asp adjust 'X <-> M <-> Y; X -> Y' X Y --given M
"""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import Command, Run
from trcd_asp.cli.queries import add_query, add_search
from trcd_asp.errors import InputError


def declare(command: Command) -> Run:
    add_query(command, "x", "y")
    command.add_list("--given", "check this set, which may be empty", nargs="*")
    add_search(command, trcd.adjustment_sets)
    command.add_options(
        trcd.adjustment_sets,
        hops="the longest path (default: enough for the causes of X)",
        lag="the deepest lag (default: enough for the causes of X)",
        time_limit="in seconds",
    )
    return _run


def _run(**given: Any) -> object:
    if "given" not in given:
        return trcd.adjustment_sets(**given)
    if given.keys() & {"required", "excluded", "smallest", "limit"}:
        raise InputError(
            "--given checks one set; --require, --exclude, --smallest and --limit are for a search"
        )
    return trcd.adjusts(**given)
