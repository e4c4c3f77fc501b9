"""Answer a question of your own about a model, written in a few lines of ASP.

Example:
  trcd-asp ask examples/university.toml examples/last_term.lp
  trcd-asp ask examples/university.toml examples/last_term.lp --export whole.lp
"""

from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import MODEL_BOUNDS, Command, Run
from trcd_asp.cli.queries import add_query, write_program


def declare(command: Command) -> Run:
    add_query(command)
    command.add_argument("question", nargs="+", help="a .lp file over the vocabulary, or its text")
    command.add_options(
        trcd.ask,
        mode="all, some, optimal, cautious or brave answers",
        base="the item that paths start from (default: as in the question)",
        **MODEL_BOUNDS,
        limit="the most answers",
        time_limit="in seconds",
    )
    meaning = "solve nothing, but write a program for plain clingo"
    command.add_argument("--export", metavar="FILE", help=meaning)
    return _run


def _run(export: str = "", **given: Any) -> object:
    if not export:
        return trcd.ask(**given)
    question = {name: value for name, value in given.items() if name not in ("limit", "time_limit")}
    return write_program(export, lambda: trcd.export_question(**question))
