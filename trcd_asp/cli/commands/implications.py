"""List the independencies that a model implies, one statement for each attribute.

Example:
  trcd-asp implications 'A -> B -> C <- D'
"""

from functools import partial
from itertools import chain
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import MODEL_BOUNDS, Command, Output, Run
from trcd_asp.cli.queries import add_query


def declare(command: Command) -> Run:
    add_query(command)
    command.add_options(trcd.implications, **MODEL_BOUNDS, limit="stop after this many statements")
    return partial(_run, command)


def _run(command: Command, **given: Any) -> Output:
    found = trcd.implications(**given)
    if command.as_json:
        return Output((), {"implications": [each.to_dict() for each in found]})
    return Output(chain([next(found, "The model implies no independence within these bounds.")], found), {})
