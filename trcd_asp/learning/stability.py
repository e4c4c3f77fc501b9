"""How often each edge comes back when the data are drawn again.

A replicate draws units with replacement: runs of periods, or else whole instances. It keeps the rows of
the units drawn, each once, since a repeated row would pass for new evidence. Every row keeps its real
neighbours and its real past.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.citests.regressors import Mask, Sample
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.directions import Orientation
from trcd_asp.learning.records import Stability
from trcd_asp.model.paths import Dependency
from trcd_asp.support.parallel import Workers, parallel_map
from trcd_asp.tables.dataset import Data

FEWEST_UNITS = 20

Learner = Callable[[RegressionTest], tuple[Adjacencies, Orientation]]


def stability(
    learner: Learner,
    test: RegressionTest,
    edges: Iterable[Dependency],
    replicates: int,
    seed: int,
    workers: Workers,
) -> dict[Dependency, Stability]:
    """For each edge's adjacency, the shares of replicates that hold it, this way round and the other."""
    job = partial(_replicate, learner, test)
    runs = parallel_map(job, [(seed, number) for number in range(replicates)], workers, "bootstrap")
    held = Counter(adjacency for adjacencies, _ in runs for adjacency in adjacencies)
    drawn = Counter(arrow for _, arrows in runs for arrow in arrows)
    return {
        edge.adjacency: Stability(
            held[edge.adjacency] / replicates,
            drawn[edge] / replicates,
            0.0 if edge.lagged else drawn[edge.reverse()] / replicates,
        )
        for edge in edges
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
        if len(periods) >= FEWEST_UNITS and not item.timeless:
            rows[item.name] = runs[(np.searchsorted(periods, table.time) + offset) // length]
        elif ends := [end for end in ends if end[0] >= FEWEST_UNITS]:
            links = table.links[ends[0][1]]
            rows[item.name] = np.where(links >= 0, rows[ends[0][2]][links], rows[item.name])
    return {name: np.flatnonzero(kept) for name, kept in rows.items()}


def _replicate(
    learner: Learner, test: RegressionTest, seed: tuple[int, int]
) -> tuple[list[Dependency], list[Dependency]]:
    sample = resample(test.data, np.random.default_rng(seed))
    directions = learner(RegressionTest(test.data, test.curved, sample))[1].directions
    return list(directions), [each.dependency for each in directions.values() if each.status == "oriented"]
