"""Every feature, through the library and through the command, on a small and a large input."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import trcd_asp as trcd
from benchmarks.marks import learn_timed
from benchmarks.speed import workloads
from benchmarks.speed.inputs import PERIODS, SIZES, Inputs, Query, ask, prepare
from benchmarks.speed.measuring import Cells, Setting, duration, measure, run_command, size, timed

COLUMNS = ("Row", "Work", "Small: library", "command", "Large: library", "command", "Peak memory")

_AMONG_FRIENDS: Query = "[P, F, P].v0", "[P].v1", ["[P].v0", "[P, F, P].v1"]


class Feature(NamedTuple):
    """Each job takes the inputs and a new folder."""

    work: str
    library: Callable[[Inputs, Path], object]
    command: Callable[[Inputs, Path], Sequence[object]] | None = None


class Part(NamedTuple):
    """What a job returns if only a part of its time counts."""

    seconds: float


def _words(query: Query) -> list[str]:
    return [*query[:2], *workloads.given_option(query[2])]


def _exports(result: trcd.Result) -> list[object]:
    return [
        export(result) for export in (trcd.to_frame, trcd.to_networkx, trcd.to_dot, trcd.to_asp, trcd.to_toml)
    ]


FEATURES = {
    "simulate": Feature(
        "Draw tables and write them",
        lambda i, out: trcd.write_tables(
            trcd.simulate(i.model, periods=PERIODS, instances=i.size.instances), out
        ),
        lambda i, out: ["simulate", i.file, out, "--periods", PERIODS, "--instances", i.size.instances],
    ),
    "load": Feature("Read and link CSV files", lambda i, _: trcd.load_data(i.file)),
    "check": Feature("Report on the files", lambda i, _: trcd.check(i.file), lambda i, _: ["check", i.file]),
    "sql": Feature(
        "The same from SQLite",
        lambda i, _: trcd.check(i.database_file),
        lambda i, _: ["check", i.database_file],
    ),
    "init": Feature(
        "Draft a schema from a folder",
        lambda i, _: trcd.draft_schema(i.file.parent, time="time"),
        lambda i, out: ["init", i.file.parent, "--time", "time", "--output", out / "draft.toml"],
    ),
    "init-sql": Feature(
        "The same from SQLite",
        lambda i, _: trcd.draft_schema(i.database, time="time"),
        lambda i, out: ["init", i.database, "--time", "time", "--output", out / "draft.toml"],
    ),
    "learn": Feature("From files to result", lambda i, _: trcd.learn(i.file), lambda i, _: ["learn", i.file]),
    "lag": Feature(
        "The same, told the lag and so without choosing it",
        lambda i, _: trcd.learn(i.file, lag=1),
        lambda i, _: ["learn", i.file, "--lag", 1],
    ),
    "context": Feature(
        "The same, told also to hold no context fixed",
        lambda i, _: trcd.learn(i.file, lag=1, context=[]),
        lambda i, _: ["learn", i.file, "--lag", 1, "--context", "none"],
    ),
    "marks": Feature(
        "The part of `learn` that marks the arrows", lambda i, _: Part(learn_timed(i.data)[1][1])
    ),
    "nonlinear": Feature("Learn with the non-linear test", lambda i, _: trcd.learn(i.data, test="nonlinear")),
    "bootstrap": Feature("Learn with 5 replicates", lambda i, _: trcd.learn(i.data, bootstrap=5)),
    "oracle": Feature(
        "Learn from the model", lambda i, _: trcd.learn(i.model), lambda i, _: ["learn", i.file, "--oracle"]
    ),
    "test": Feature(
        "One test of independence",
        lambda i, _: trcd.ci_test(i.data, *i.dependent[:2], given=i.dependent[2]),
        lambda i, _: ["test", i.file, *_words(i.dependent)],
    ),
    "assess": Feature(
        "Test the model on its data",
        lambda i, _: trcd.assess(i.model, i.data),
        lambda i, _: ["assess", i.file, i.file],
    ),
    "effect": Feature(
        "An effect, up to 2 periods on",
        lambda i, _: trcd.effect(i.model, i.data, *i.treated, after=2),
        lambda i, _: ["effect", i.file, i.file, *i.treated, "--after", 2],
    ),
    "ground-graph": Feature("The ground graph", lambda i, _: trcd.ground_graph(i.model, i.data)),
    "separated": Feature(
        "A first query, proved independent",
        lambda i, _: ask(i.model, i.independent),
        lambda i, _: ["separated", i.file, *_words(i.independent)],
    ),
    "witness": Feature(
        "A query and its witness",
        lambda i, _: ask(i.model, i.dependent).witness(),
        lambda i, _: ["separated", i.file, *_words(i.dependent)],
    ),
    "independent": Feature(
        "All that is independent of Y",
        lambda i, _: list(trcd.independent_of(i.model, i.independent[1])),
        lambda i, _: ["independent", i.file, i.independent[1]],
    ),
    "separators": Feature(
        "Up to 20 minimal separating sets",
        lambda i, _: list(trcd.separating_sets(i.model, *i.independent[:2], limit=20)),
        lambda i, _: ["separators", i.file, *i.independent[:2], "--limit", 20],
    ),
    "adjust": Feature(
        "Up to 20 minimal adjustment sets",
        lambda i, _: list(trcd.adjustment_sets(i.model, *i.treated, limit=20)),
        lambda i, _: ["adjust", i.file, *i.treated, "--limit", 20],
    ),
    "do": Feature(
        "A query with its given variables set",
        lambda i, _: trcd.separated(i.model, *i.independent[:2], do=i.independent[2]).verdict,
        lambda i, _: ["separated", i.file, *i.independent[:2], "--do", *i.independent[2]],
    ),
    "identify": Feature(
        "How an effect is identified",
        lambda i, _: trcd.identify(i.model, *i.treated),
        lambda i, _: ["identify", i.file, *i.treated],
    ),
    "feedback": Feature(
        "A query and its witness, where friends affect each other in 2 and in 5 attributes",
        lambda i, _: trcd.separated(i.cyclic, *_AMONG_FRIENDS[:2], _AMONG_FRIENDS[2]).witness(),
        lambda i, _: ["separated", i.cyclic, *_words(_AMONG_FRIENDS)],
    ),
    "class": Feature(
        "Adjustment sets for all models of a result with 7 and with 37 open edges, and the edges that decide",
        lambda i, _: str(trcd.adjustment_sets(i.undirected, "v2", "v4")),
        lambda i, _: ["adjust", i.undirected, "v2", "v4"],
    ),
    "plan": Feature(
        "The experiments that direct those edges",
        lambda i, _: trcd.plan_experiments(i.undirected),
        lambda i, _: ["plan", i.undirected],
    ),
    "implications": Feature(
        "The testable implications",
        lambda i, _: list(trcd.implications(i.model)),
        lambda i, _: ["implications", i.file],
    ),
    "ask": Feature(
        "A cheapest separating set, in the user's ASP",
        lambda i, _: trcd.ask(i.model, i.question, limit=1),
        lambda i, _: ["ask", i.file, i.question, "--limit", 1],
    ),
    "tagg": Feature(
        "The published graph at 4 hops",
        lambda i, _: trcd.tagg(i.model, "A", hops=4),
        lambda i, _: ["tagg", i.file, "A", "--hops", 4],
    ),
    "verify": Feature(
        "The paper's rules against the class",
        lambda i, _: trcd.verify(i.model).to_dict(),
        lambda i, _: ["verify", i.file],
    ),
    "equivalence": Feature(
        "Sample 5 equivalent models",
        lambda i, _: trcd.sample_equivalent_models(i.model, 5),
        lambda i, _: ["equivalence", i.file, "--sample", 5],
    ),
    "equivalent": Feature(
        "Compare two models",
        lambda i, _: trcd.equivalent(i.model, i.result.to_model()),
        lambda i, _: ["equivalent", i.file, i.saved.with_suffix(".toml")],
    ),
    "counterexample": Feature(
        "A model of up to 2 dependencies that needs RBO",
        lambda i, _: trcd.find_counterexample(i.model, drop="RBO", dependencies=2),
        lambda i, _: ["counterexample", i.file, "--drop", "RBO", "--dependencies", 2],
    ),
    "pattern": Feature(
        "The pattern of stated facts",
        lambda i, _: trcd.find_pattern(i.facts, unstated="unknown"),
        lambda i, _: ["pattern", *i.facts, "--unstated", "unknown"],
    ),
    "explain": Feature(
        "Explain one dependency",
        lambda i, _: str(trcd.explain(i.result, i.model.dependencies[0])),
        lambda i, _: ["explain", i.saved, i.model.dependencies[0]],
    ),
    "saved": Feature(
        "Load a result and save it",
        lambda i, out: trcd.save(trcd.load_result(i.saved), out / "again.json"),
        lambda i, out: ["export", i.saved, out / "again.json"],
    ),
    "exports": Feature(
        "A result as a table, graph, DOT, ASP and model",
        lambda i, _: _exports(i.result),
        lambda i, out: ["export", i.saved, *(out / f"result.{end}" for end in ("csv", "dot", "lp", "toml"))],
    ),
    "picture": Feature(
        "A result as SVG",
        lambda i, out: trcd.draw(i.result).save(out / "result.svg"),
        lambda i, out: ["export", i.saved, out / "result.svg"],
    ),
    "report": Feature(
        "A result as an HTML report",
        lambda i, out: trcd.save(i.result, out / "report.html"),
        lambda i, out: ["export", i.saved, out / "report.html"],
    ),
}


def _row(name: str, setting: Setting) -> Cells:
    feature, cells = FEATURES[name], []
    for inputs in (prepare(setting, each) for each in SIZES):
        cost = measure(_call_library, name, inputs, setting.new_folder())
        arguments = feature.command and feature.command(inputs, setting.new_folder())
        seconds = (cost.result or cost).seconds
        cells += [duration(seconds), duration(timed(run_command, *arguments)[0]) if arguments else ""]
    return feature.work, *cells, size(cost.peak)


def _call_library(name: str, inputs: Inputs, folder: Path) -> Part | None:
    found = FEATURES[name].library(inputs, folder)
    return found if isinstance(found, Part) else None


ROWS = {name: partial(_row, name) for name in FEATURES}
