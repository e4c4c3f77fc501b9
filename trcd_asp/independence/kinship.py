"""How much the ties between rows widen the spread of a correlation.

Rows are tied if they reach the same instance: their own, a neighbour, or the period as a whole. Each
such tie, at each distance in time, is one kernel. The variance of the inner product of two independent
columns is the inner product of their covariances, and each covariance is estimated by its projection
on the kernels. So a tie counts only as far as both columns show it.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from trcd_asp.data.dataset import Floats, Integers
from trcd_asp.data.terminal_sets import TerminalSets
from trcd_asp.independence.regressors import Mask
from trcd_asp.model.paths import Path, Step
from trcd_asp.support.cache import BoundedCache

LONGEST_TIE = 3
"""In hops. A longer path is tied through its start."""

MOST_OVERLAPS = 5_000_000
"""Beyond a few for each row. Sets so large that they pass this have means that hardly vary."""

_PERIOD = Path(())


class Inflation(NamedTuple):
    """The ties' effect on one test."""

    factor: float
    """The variance, over what independent rows would give."""
    units: float
    """How many independent rows the cause is worth."""


class _Series:
    """Values of instances at times, whose products are summed by distance in time: 0, 1, 2-3, 4-9, ..."""

    def __init__(self, instance: Integers, time: Integers, reaches: Integers) -> None:
        keys = instance * (2 * int(reaches[-1]) + 1) + time
        self._order = np.argsort(keys, kind="stable")
        keys, self._bands = keys[self._order], len(reaches)
        lasting = len(keys) > 1 and np.diff(keys).min() <= reaches[-1]
        self._ends = [np.searchsorted(keys, keys + reach, "right") - 1 for reach in reaches[1:] if lasting]

    def products(self, values: Floats) -> Floats:
        """For each distance and each column, the sum over ordered pairs."""
        products = np.zeros((self._bands, len(values)))
        products[0] = np.vecdot(values, values)
        if self._ends:
            values = values.take(self._order, axis=1)
            totals = values.cumsum(axis=1)
            reached = [np.vecdot(values, totals.take(ends, axis=1)) for ends in self._ends]
            products[1:] = 2 * np.diff([np.vecdot(values, totals), *reached], axis=0)
        return products


class _Tie(NamedTuple):
    weights: csr_array
    """Rows of the shared item by base rows."""
    instance: Integers
    time: Integers
    series: _Series


class Kinship:
    """The ties between the rows of one item."""

    def __init__(self, sets: TerminalSets, base: str) -> None:
        self._sets = sets
        self._table = sets.data.tables[base]
        span = max(int(table.time.max(initial=0)) for table in sets.data.tables.values())
        self._reaches = np.unique([0, *(min(3**power, span) for power in range(span.bit_length() + 1))])
        self._own = Path((Step(base),))
        self._ties: BoundedCache[Path, _Tie | None] = BoundedCache(16)
        self._overlaps: BoundedCache[tuple[Path, Path, bytes], Floats] = BoundedCache(256)
        self._inverses: BoundedCache[tuple[tuple[Path, ...], bytes], Floats] = BoundedCache(64)
        self._near = [self._own, *self._neighbours()]
        if span and np.any(np.diff(self._table.time) == 0):
            self._near.append(_PERIOD)

    def inflation(self, path: Path, cause: Floats, noise: Floats, rows: Mask, absorbed: int) -> Inflation:
        """For residuals that are 0 off `rows`: those of a cause on this path, and those of the effect.

        `absorbed` period means were taken out of both.
        """
        ties = {way: tie for way in (*self._near, self._source(path)) if (tie := self._tie(way))}
        count = int(np.count_nonzero(rows))
        if len(ties) == len(self._reaches) == 1:
            return Inflation(1.0, count)
        both = np.concatenate([cause, noise])
        products = np.array(
            [
                tie.series.products(both if way == self._own else (tie.weights @ both.T).T)
                for way, tie in ties.items()
            ]
        )
        causes, noises = (part.sum(axis=2).T for part in np.split(products, [len(cause)], axis=2))
        # Nearly all rows are tied much as all rows are, and that answer is shared by most tests.
        chosen = None if count > 0.9 * len(rows) else rows
        covariance = np.einsum("dij,dj->di", self._inverse(ties, chosen), causes / causes[0, 0])
        free = (len(rows) if chosen is None else count) * (1 - absorbed / count)
        factor = free * np.vdot(covariance, noises) / noises[0, 0]
        return Inflation(max(float(factor), 1.0), float(causes[0, 0] / np.vdot(covariance, causes)))

    def _neighbours(self) -> Iterator[Path]:
        """The paths to the nearest entities."""
        schema, (base,) = self._sets.data.schema, self._own.steps
        for role, entity, _ in schema[base.item].participants:
            yield Path((base, Step(entity, 0, role)))
        for link in schema.relationships:
            for own in (place for place in link.participants if place.entity == base.item):
                for role, entity, _ in (place for place in link.participants if place != own):
                    yield Path((base, Step(link.name, 0, own.role), Step(entity, 0, role)))

    def _source(self, path: Path) -> Path:
        """The start of the path, up to the last entity that it steps to from a relationship."""
        schema = self._sets.data.schema
        for hops in range(min(path.hops, LONGEST_TIE), 0, -1):
            if path.steps[hops].role and not schema[path.steps[hops].item].participants:
                return Path(path.steps[: hops + 1])
        return self._own

    def _tie(self, path: Path) -> _Tie | None:
        return self._ties.get(path, lambda: self._build(path))

    def _build(self, path: Path) -> _Tie | None:
        count = len(self._table)
        if path == _PERIOD:
            time, period = np.unique(self._table.time, return_inverse=True)
            weights, instance = csr_array((np.ones(count), (period, np.arange(count)))), np.zeros_like(time)
        elif path == self._own:
            weights, instance, time = eye_array(count, format="csr"), self._table.instance, self._table.time
        else:
            size, shared = self._sets.summary(path, ()).size, self._sets.data.tables[path.item]
            if not 0 < np.vdot(size, size) <= MOST_OVERLAPS + 20 * count:
                return None
            weights = (diags_array(1 / np.maximum(size, 1)) @ self._sets.matrix(path)).T.tocsr()
            instance, time = shared.instance, shared.time
            if np.bincount(instance, np.diff(weights.indptr)).max() <= 1:
                return None
        return _Tie(weights, instance, time, _Series(instance, time, self._reaches))

    def _inverse(self, ties: dict[Path, _Tie], rows: Mask | None) -> Floats:
        """For each distance, the pseudo-inverse of the kernels' inner products."""
        key = b"" if rows is None else np.packbits(rows).tobytes()

        def overlap(first: Path, second: Path) -> Floats:
            return self._overlaps.get(
                (first, second, key), lambda: self._overlap(ties[first], ties[second], rows)
            )

        def build() -> Floats:
            inner = np.zeros((len(self._reaches), len(ties), len(ties)))
            for (row, first), (column, second) in combinations_with_replacement(enumerate(ties), 2):
                inner[:, row, column] = inner[:, column, row] = overlap(first, second)
            sizes = np.diagonal(inner, axis1=1, axis2=2)
            scale = np.where(sizes > 1e-6, sizes, np.inf) ** -0.5
            scale = scale[:, :, None] * scale[:, None, :]
            return np.asarray(np.linalg.pinv(inner * scale, 1e-6, hermitian=True) * scale)

        return self._inverses.get((tuple(ties), key), build)

    def _overlap(self, first: _Tie, second: _Tie, rows: Mask | None) -> Floats:
        """For each distance, the inner product of two ties' kernels."""
        weights = first.weights if rows is None else first.weights @ diags_array(rows.astype(float))
        joint = (weights @ second.weights.T).tocoo()
        pairs = first.instance[joint.row] * (int(second.instance.max()) + 1) + second.instance[joint.col]
        return _Series(pairs, first.time[joint.row], self._reaches).products(joint.data[None])[:, 0]
