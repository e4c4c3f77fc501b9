"""`learn`: its settings, the pipeline, and the result."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from trcd_asp.citests.oracle import Oracle
from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.errors import InputError, located, require_alpha, require_count, require_seconds, resolve_name
from trcd_asp.learning.directions import TIME_LIMIT
from trcd_asp.learning.pipeline import Discovery, Pipeline
from trcd_asp.model.candidates import candidates, require_bounds, require_size
from trcd_asp.model.formats.knowledge_table import read_knowledge
from trcd_asp.model.formats.schema_file import read_schema_file
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.loading import is_plain_model, load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency
from trcd_asp.model.validity import validate
from trcd_asp.queries.lifting import SEMANTICS
from trcd_asp.results.coverage import coverage_of
from trcd_asp.results.records import ORACLE, Settings, Stability, undirected
from trcd_asp.results.result import Result
from trcd_asp.results.totals import Totals
from trcd_asp.stats.settings import ALPHA
from trcd_asp.support.parallel import Workers, require_workers
from trcd_asp.tables.dataset import Finding

HOPS = 3
PAPER_ALPHA = 0.05


def learn(
    source: Any,
    *,
    hops: int | None = None,
    lag: int | None = None,
    test: str | IndependenceTest | None = None,
    context: Sequence[str] | None = None,
    alpha: float | None = None,
    semantics: str = "sound",
    knowledge: Knowledge | Mapping[str, Any] | None = None,
    bootstrap: int = 0,
    seed: int = 0,
    workers: Workers = 1,
    time_limit: float = TIME_LIMIT,
) -> Result:
    """Learn a causal model from tables, or from a `Model` that answers as an oracle.

    Args:
        source: `Data`, anything that `load_data` reads, or a `Model` or plain DAG.
        hops: The longest path to a cause. 3 by default, or more if a model needs it.
        lag: The deepest lag. By default the one that the data call for, or a model's own.
        test: `"adaptive"` (the default), `"linear"`, `"nonlinear"`, `"paper"` or your own `IndependenceTest`.
            Under the last two no score proposes, so every candidate is tested.
        context: What to hold fixed, such as `["instance", "period"]`. By default, what the data call for.
        alpha: The nominal false discovery rate, 0.01. Under the last two tests it is each test's level,
            and 0.05 for the paper's.
        semantics: `"paper"` uses the published graph, triples and rules.
        knowledge: More background knowledge, in the form of the schema file's `[knowledge]` table.
        bootstrap: How many replicates measure each edge's stability.
        seed: The seed of the bootstrap. Nothing else is random.
        workers: A number of processes, or the address of a dask scheduler.
        time_limit: Seconds for settling conflicting evidence on directions, and again on marks.
    """
    alpha = (PAPER_ALPHA if test == "paper" else ALPHA) if alpha is None else alpha
    require_alpha(alpha)
    semantics = resolve_name(semantics, SEMANTICS, "semantics")
    require_bounds(hops, lag)
    require_count("bootstrap", bootstrap)
    require_count("seed", seed)
    require_seconds(time_limit)
    require_workers(workers)

    def settings(hops: int, lag: int, test: str) -> Settings:
        return Settings(int(hops), int(lag), float(alpha), test, semantics, int(bootstrap), int(seed))

    if isinstance(source, Model) or is_plain_model(source):
        for name, value in {"bootstrap": bootstrap, "context": context, "test": test}.items():
            if value and not callable(value):
                raise InputError(f"{name}={value!r} needs data, not a model")
        model = load_model(source)
        hops = max(HOPS, model.hops) if hops is None else hops
        lag = (model.lag if hops else 0) if lag is None else lag
        seen = model.observed
        pipeline = Pipeline(
            seen.schema,
            candidates(seen.schema, hops, lag),
            read_knowledge(seen.schema, knowledge, adding_to=seen.knowledge),
            settings(hops, lag, "own" if test else ORACLE),
            time_limit,
        )
        oracle = test if callable(test) else Oracle(model, hops=hops, lag=lag, semantics=semantics)
        selected = any(item.selected for item in model.schema.items.values())
        return _result(
            pipeline, pipeline.mark(oracle, pipeline.run(oracle, workers), workers, selected=selected)
        )

    if hops is not None:
        _refuse_early(source, hops, lag)
    # An oracle needs neither pandas nor scipy.
    from trcd_asp.citests.choice import choose_test, name_of, options_of
    from trcd_asp.learning.lags import choose_lag
    from trcd_asp.learning.sizes import with_sizes
    from trcd_asp.learning.stability import require_sampling, stability
    from trcd_asp.results.units import glossary_of
    from trcd_asp.tables.loading import load_data

    data, hops = load_data(source), HOPS if hops is None else hops
    known = read_knowledge(data.schema, knowledge, adding_to=data.knowledge)
    chosen = choose_test(data, "adaptive" if test is None else test, context, factors=True)
    if bootstrap:
        require_sampling(chosen)
    lag = choose_lag(data, chosen, hops, lag, known)
    pipeline = Pipeline(
        data.schema,
        candidates(data.schema, hops, lag),
        known,
        settings(hops, lag, name_of(chosen)),
        time_limit,
        data.derived,
    )
    learned = pipeline.mark(chosen, pipeline.run(chosen, workers), workers)
    shares = stability(pipeline, data, chosen, learned, workers) if bootstrap else {}
    result = _result(pipeline, learned, data.findings, shares)
    words = glossary_of(data)
    result = replace(result, period=words.period, measures=words.measures, coverage=coverage_of(data))
    if callable(test):
        return result
    options = options_of(chosen, factors=any(held.kind == "factor" for held in result.context))
    result = with_sizes(replace(result, test_options=options), data, chosen, workers)
    return replace(result, totals=Totals(result, data))


def _refuse_early(source: Any, hops: int, lag: int | None) -> None:
    """A schema file shows that a search is too large before any of its tables is read."""
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".toml":
        file = read_schema_file(source)
        schema = file.to_schema()
        with located(source):
            validate(schema)
        require_size(schema, schema.items, hops, (int(hops != 0) if lag is None else lag) if file.time else 0)


def _result(
    pipeline: Pipeline,
    learned: Discovery,
    findings: Sequence[Finding] = (),
    shares: Mapping[Dependency, Stability] | None = None,
) -> Result:
    adjacencies, orientation = learned.adjacencies, learned.orientation
    edges = [edge._replace(stability=(shares or {}).get(pair)) for pair, edge in orientation.edges.items()]
    return Result(
        schema=pipeline.schema,
        settings=pipeline.settings,
        dependencies=tuple(sorted(edges, key=lambda edge: edge.dependency[::-1])),
        member=orientation.member,
        rejected=adjacencies.rejected,
        untestable=adjacencies.untestable,
        aliases=adjacencies.aliases,
        overruled=orientation.overruled,
        clashes=(*orientation.clashes, *map(undirected, sorted(learned.barred))),
        findings=(*findings, *learned.findings),
        timed_out=orientation.timed_out,
        levels=adjacencies.levels,
        unproposed=frozenset(adjacencies.unproposed.difference(orientation.edges)),
        context=tuple(learned.context),
        barred=learned.barred,
        stated=tuple(line.text for line in pipeline.knowledge.statements()),
    )
