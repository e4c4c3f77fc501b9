"""`learn`: candidates, phase I, phase II and the result."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from trcd_asp.citests.oracle import Oracle
from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.errors import InputError, located, require_alpha, require_count, require_seconds, resolve_name
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.directions import TIME_LIMIT, Orientation, TripleFinding, orient
from trcd_asp.learning.pc import eliminate
from trcd_asp.learning.records import ORACLE, Edge, Fact, Settings, Stability
from trcd_asp.learning.result import Result
from trcd_asp.learning.separation_evidence import weigh_by_separation
from trcd_asp.model.candidates import Candidates, candidates, require_size
from trcd_asp.model.exclusions import admitted
from trcd_asp.model.formats.knowledge_table import read_knowledge
from trcd_asp.model.formats.schema_file import read_schema_file
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.loading import is_plain_model, load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.model.validity import validate
from trcd_asp.queries.lifting import SEMANTICS
from trcd_asp.support.parallel import Workers, require_workers
from trcd_asp.tables.dataset import Data

if TYPE_CHECKING:
    from trcd_asp.citests.regression import RegressionTest

REGRESSIONS = ("linear", "nonlinear")
HOPS = 3
ALPHA = 0.01
PAPER_ALPHA = 0.05


def learn(
    source: Any,
    *,
    hops: int | None = None,
    lag: int | None = None,
    test: str | IndependenceTest | None = None,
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
        lag: The deepest lag. By default 1 for temporal data and a model's own; always 0 for static data.
        test: `"linear"` (the default), `"nonlinear"`, `"paper"` or your own `IndependenceTest`.
            The last two run under the paper's search.
        alpha: The significance level: 0.01, or 0.05 for the paper's test.
        semantics: `"paper"` uses the published graph, triples and rules.
        knowledge: More background knowledge, in the form of the schema file's `[knowledge]` table.
        bootstrap: How many replicates measure each edge's stability.
        seed: The seed of the bootstrap. Nothing else is random.
        workers: A number of processes, or the address of a dask scheduler.
        time_limit: Seconds for settling conflicting evidence.
    """
    alpha = (PAPER_ALPHA if test == "paper" else ALPHA) if alpha is None else alpha
    require_alpha(alpha)
    semantics = resolve_name(semantics, SEMANTICS, "semantics")
    require_count("bootstrap", bootstrap)
    require_count("seed", seed)
    require_seconds(time_limit)
    require_workers(workers)

    subject: Model | Data
    if isinstance(source, Model) or is_plain_model(source):
        if bootstrap:
            raise InputError("bootstrap needs data, not a model")
        subject = load_model(source)
        hops = max(HOPS, subject.hops) if hops is None else hops
        lag = (subject.lag if hops else 0) if lag is None else lag
    else:
        if hops is not None:
            _refuse_early(source, hops, lag)
        from trcd_asp.tables.loading import load_data  # an oracle needs no pandas

        subject = load_data(source)
        hops = HOPS if hops is None else hops
        lag = (int(hops != 0) if lag is None else lag) if subject.temporal else 0

    schema = subject.schema
    known = read_knowledge(schema, knowledge, adding_to=subject.knowledge)
    named = subject.dependencies if isinstance(subject, Model) else ()
    allowed = admitted(schema, candidates(schema, hops, lag, named), known)
    name, chosen = _choose(subject, test, hops, lag, semantics)
    if bootstrap and name not in REGRESSIONS:
        raise InputError("bootstrap needs the linear or the nonlinear test")
    settings = Settings(int(hops), int(lag), float(alpha), name, semantics, int(bootstrap), int(seed))
    search = _Search(schema, allowed, known, settings, time_limit)
    adjacencies, orientation = search.run(chosen, workers)
    shares = _stability(search, chosen, orientation, workers) if bootstrap else {}
    return Result(
        schema=schema,
        settings=settings,
        dependencies=_edges(adjacencies, orientation, shares),
        member=orientation.member,
        rejected=adjacencies.rejected,
        untestable=adjacencies.untestable,
        aliases=adjacencies.aliases,
        overruled=tuple(map(_fact, orientation.overruled)),
        clashes=orientation.clashes,
        findings=(subject.findings if isinstance(subject, Data) else ()) + adjacencies.findings,
        timed_out=orientation.timed_out,
    )


def _refuse_early(source: Any, hops: int, lag: int | None) -> None:
    """A schema file shows that a search is too large before any of its tables is read."""
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".toml":
        file = read_schema_file(source)
        schema = file.to_schema()
        with located(source):
            validate(schema)
        require_size(schema, schema.items, hops, (int(hops != 0) if lag is None else lag) if file.time else 0)


def _choose(
    subject: Model | Data, test: str | IndependenceTest | None, hops: int, lag: int, semantics: str
) -> tuple[str, IndependenceTest]:
    """The test, and its name for the record."""
    if callable(test):
        return "own", test
    if isinstance(subject, Model):
        if test is not None:
            raise InputError(f"the test {test!r} needs data, not a model")
        return ORACLE, Oracle(subject, hops=hops, lag=lag, semantics=semantics)
    from trcd_asp.citests.choice import TEST_NAMES, choose_test

    name = "linear" if test is None else resolve_name(str(test), TEST_NAMES, "test")
    return name, choose_test(subject, name)


@dataclass(frozen=True)
class _Search:
    """Both phases, for the data and again for each bootstrap replicate."""

    schema: Schema
    candidates: Candidates
    knowledge: Knowledge
    settings: Settings
    time_limit: float

    def run(self, test: IndependenceTest, workers: Workers = 1) -> tuple[Adjacencies, Orientation]:
        alpha = self.settings.alpha
        adjacencies: Adjacencies
        if self.settings.test in REGRESSIONS:
            from trcd_asp.learning.regression_evidence import weigh_by_regression  # an oracle needs no scipy
            from trcd_asp.learning.selection import select

            regression = cast("RegressionTest", test)
            adjacencies = select(regression, self.candidates, alpha=alpha, workers=workers)
            weigh = weigh_by_regression(regression, adjacencies)
        else:
            adjacencies = eliminate(test, self.candidates, alpha, workers)
            weigh = weigh_by_separation(test, adjacencies, alpha=alpha, workers=workers)
        return adjacencies, orient(
            self.schema,
            adjacencies,
            weigh,
            hops=self.settings.hops,
            semantics=self.settings.semantics,
            knowledge=self.knowledge,
            time_limit=self.time_limit,
        )


def _stability(
    search: _Search, test: IndependenceTest, orientation: Orientation, workers: Workers
) -> dict[Dependency, Stability]:
    from trcd_asp.learning.stability import stability

    edges = [direction.dependency for direction in orientation.directions.values()]
    replicates, seed = search.settings.bootstrap, search.settings.seed
    return stability(search.run, cast("RegressionTest", test), edges, replicates, seed, workers)


def _edges(
    adjacencies: Adjacencies, orientation: Orientation, shares: Mapping[Dependency, Stability]
) -> tuple[Edge, ...]:
    edges = [
        Edge(
            direction.dependency,
            direction.status,
            direction.rule,
            direction.premises,
            tuple(map(_fact, direction.findings)),
            adjacencies.kept.get(adjacency) or adjacencies.rejected.get(adjacency),
            direction.assumed,
            shares.get(adjacency),
        )
        for adjacency, direction in orientation.directions.items()
    ]
    return tuple(sorted(edges, key=lambda edge: edge.dependency[::-1]))


def _fact(finding: TripleFinding) -> Fact:
    return Fact(str(finding), finding.evidence.trials)
