"""How often each edge comes back when the data are drawn again.

A replicate draws units with replacement: runs of periods, or else whole instances. It keeps the rows of
the units drawn, each once, since a repeated row would pass for new evidence. Every row keeps its real
neighbours and its real past.
"""

import inspect
import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from trcd_asp.citests.paper import PaperTest
from trcd_asp.citests.protocol import IndependenceTest, Outcome
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.errors import InputError
from trcd_asp.learning.pipeline import Discovery, Pipeline
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.results.records import Stability
from trcd_asp.stats.least_squares import Mask
from trcd_asp.stats.settings import FEWEST_ROWS
from trcd_asp.stats.source import Sample
from trcd_asp.support.parallel import Workers, parallel_map
from trcd_asp.tables.dataset import Data


def require_sampling(test: IndependenceTest) -> None:
    """Refuse a test that would answer every replicate from all rows, and so call every edge stable."""
    if not isinstance(test, RegressionTest | PaperTest) and "rows" not in inspect.signature(test).parameters:
        raise InputError(
            "bootstrap must tell your test each replicate's rows; write it as test(x, y, given, rows=None)"
        )


def stability(
    pipeline: Pipeline, data: Data, test: IndependenceTest, learned: Discovery, workers: Workers
) -> dict[Dependency, Stability]:
    """For each edge's adjacency, the shares of replicates that hold it, this way round and the other."""
    replicates = pipeline.settings.bootstrap
    runs = parallel_map(partial(_replicate, pipeline, data, test), range(replicates), workers, "bootstrap")
    held = Counter(adjacency for adjacencies, _ in runs for adjacency in adjacencies)
    drawn = Counter(arrow for _, arrows in runs for arrow in arrows)
    return {
        adjacency: Stability(
            held[adjacency] / replicates,
            drawn[edge] / replicates,
            0.0 if edge.lagged else drawn[edge.reverse()] / replicates,
        )
        for adjacency, (edge, *_) in learned.orientation.edges.items()
    }


def resample(data: Data, random: np.random.Generator) -> Sample:
    """For each item, the rows of one replicate."""

    def draw(units: int) -> Mask:
        return np.bincount(random.integers(max(units, 1), size=units), minlength=units) > 0

    periods = np.unique(np.concatenate([table.time for table in data.tables.values()]))
    length = round(math.cbrt(len(periods)))
    offset = int(random.integers(length))
    runs = draw((len(periods) + offset) // length + 1)
    instances = {
        name: draw(int(data.tables[name].instance.max(initial=0)) + 1) for name in sorted(data.tables)
    }
    rows = {name: instances[name][table.instance] for name, table in data.tables.items()}
    for item in (*data.schema.entities, *data.schema.relationships):
        table = data.tables[item.name]
        # Links go with an entity: the one that ties most of them together, but has enough instances.
        ends = sorted((len(instances[entity]), role, entity) for role, entity, _ in item.participants)
        if len(periods) // length > min(FEWEST_ROWS, len(instances[item.name])) and not item.timeless:
            rows[item.name] = runs[(np.searchsorted(periods, table.time) + offset) // length]
        elif ends := [end for end in ends if end[0] > FEWEST_ROWS]:
            links = table.links[ends[0][1]]
            rows[item.name] = np.where(links >= 0, rows[ends[0][2]][links], rows[item.name])
    return {name: np.flatnonzero(kept) for name, kept in rows.items()}


def _replicate(
    pipeline: Pipeline, data: Data, test: IndependenceTest, number: int
) -> tuple[list[Dependency], list[Dependency]]:
    sample = resample(data, np.random.default_rng((pipeline.settings.seed, number)))
    sampled = (
        test.on_sample(sample)
        if isinstance(test, RegressionTest | PaperTest)
        else partial(
            _on_rows,
            test,
            {
                item: data.source_rows(item, rows) if (data.source_rows(item, rows) >= 0).all() else rows
                for item, rows in sample.items()
            },
        )
    )
    edges = pipeline.run(sampled).orientation.edges
    return list(edges), [each.dependency for each in edges.values() if each.status == "oriented"]


def _on_rows(test: Any, sample: Sample, x: Variable, y: Variable, given: Sequence[Variable]) -> Outcome:
    outcome: Outcome = test(x, y, given, rows=sample[y.path.base])
    return outcome
