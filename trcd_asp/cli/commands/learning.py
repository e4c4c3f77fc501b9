"""Learn what causes what."""

from argparse import ArgumentTypeError
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import trcd_asp as trcd
from trcd_asp.cli.command import TEST_OPTIONS, Command, Given, Run
from trcd_asp.errors import InputError, TrcdError


def learn(command: Command) -> Run:
    """Learn a causal model from tables.

    Example:
      trcd-asp example university tables
      trcd-asp learn tables/schema.toml --save result.json --save report.html
    """
    command.steps.append(_check_learn)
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
    return partial(_learn, command)


def _check_learn(given: Given) -> None:
    from trcd_asp.report.exports import require_writable

    if "oracle" in given and "knowledge" in given:
        raise InputError("--knowledge goes with data; a model file states its own under [knowledge]")
    given["forms"] = require_writable(given.get("save", ()), focus=given.get("focus"))


def _learn(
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


def explain(command: Command) -> Run:
    """Say which tests and rules kept, removed or oriented a candidate.

    Example:
      trcd-asp learn tables/schema.toml --save result.json
      trcd-asp explain result.json "[Course, Takes, Student].gpa -> [Course].difficulty"
    """
    command.add_argument("result", help="a result saved as JSON")
    command.add_argument("candidate", help="a dependency, in either direction")
    return lambda result, candidate: trcd.explain(trcd.load_result(result), candidate)


def plan(command: Command) -> Run:
    """Say which attribute to randomise next, and which experiments are sure to direct every open edge.

    Example:
      trcd-asp plan 'A -> B -> C -> D -> E' --cost C=5
    """
    command.add_model("result")
    command.add_list("--cost", "of randomising it (default: 1)", "ATTRIBUTE=COST", type=_cost)
    command.add_options(trcd.plan_experiments, time_limit="in seconds")
    return lambda cost=(), **given: trcd.plan_experiments(costs=dict(cost), **given)


def _cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name, float(cost)
    except ValueError:
        raise ArgumentTypeError(f"expected an attribute and a number, as in price=5, not {text!r}") from None


def export(command: Command) -> Run:
    """Write a saved result or a model as a report, a picture, or in another tool's form.

    The ending of each file picks its form:
      .html            a report to hand to a colleague, in one file that works offline
      .svg .png .pdf   a picture (needs the `plot` extra)
      .toml            a model to query; unoriented edges take one member's directions
      .csv             one row for each dependency
      .dot .lp         Graphviz text, ASP facts
      .dagitty         dagitty text, for plain DAGs
      .json            the whole result

    Example:
      trcd-asp export result.json report.html picture.svg model.toml
      trcd-asp export result.json gpa.html gpa.png --focus gpa
    """
    command.add_argument("source", help="a result saved as JSON, a model file, or a plain DAG")
    command.add_argument("files", nargs="+", metavar="file", help="a file to write")
    look = command.add_mutually_exclusive_group()
    look.add_argument("--focus", metavar="ATTRIBUTE", help="the outcome that a report or a picture is about")
    look.add_argument("--slices", action="store_true", help="draw over the schema, in two time slices")
    command.add_argument("--data", help="the result's tables, for total effects that it does not hold")
    return _export


def _export(source: str, files: list[str], **options: Any) -> None:
    from trcd_asp.report.exports import require_writable, save_all
    from trcd_asp.results.saved import load_either

    require_writable(files, **options)
    save_all(load_either(source), files, **options)
