"""Learn a causal model from tables.

Example:
  trcd-asp example university tables
  trcd-asp learn tables/schema.toml --save result.json --save report.html
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import TEST_OPTIONS, Command, Given, Run
from trcd_asp.errors import InputError, TrcdError


def declare(command: Command) -> Run:
    command.steps.append(_check)
    command.add_data()
    command.add_argument("--oracle", action="store_true", help="the source is a model, and answers the tests")
    command.add_options(
        trcd.learn,
        hops="the longest path to a cause (default: 3)",
        lag="the deepest lag (default: as deep as the data call for)",
        **TEST_OPTIONS,
        alpha="the nominal false discovery rate (default: 0.01)",
        semantics="sound or paper",
        bootstrap="how many replicates measure stability",
        seed="the seed of the bootstrap",
        time_limit="seconds for settling conflicts",
    )
    meaning = "also write the result, as `export` does"
    command.add_argument("--save", action="append", metavar="FILE", help=meaning)
    meaning = "the outcome that a saved report or picture is about"
    command.add_argument("--focus", metavar="ATTRIBUTE", help=meaning)
    command.add_argument("--all", dest="whole", action="store_true", help="print every edge and every note")
    command.add_workers()
    return partial(_run, command)


def _check(given: Given) -> None:
    from trcd_asp.report.exports import require_options, require_writable

    if "oracle" in given and "knowledge" in given:
        raise InputError("--knowledge goes with data; a model file states its own under [knowledge]")
    given["forms"] = [*map(require_writable, given.get("save", ()))]
    require_options(given["forms"], focus=given.get("focus"))


def _run(
    command: Command,
    data: Any,
    forms: list[str],
    save: Sequence[str] = (),
    focus: str | None = None,
    oracle: bool = False,
    whole: bool = False,
    **given: Any,
) -> object:
    from trcd_asp.model.loading import is_plain_model
    from trcd_asp.report.exports import save_all

    source = trcd.load_model(data) if oracle else data
    if ".dagitty" in forms:  # not every schema has that form
        source = trcd.load_model(source) if oracle or is_plain_model(source) else trcd.load_data(source)
        trcd.to_dagitty(trcd.Model(source.schema))
    result = trcd.learn(source, **given)
    shown = result.full_text() if whole and not command.as_json else result
    try:
        save_all(result, save, focus=focus)
    except TrcdError:
        with suppress(OSError):  # the result is not lost with its file, and the failure not with the pipe
            command.show(shown)
        raise
    return shown
