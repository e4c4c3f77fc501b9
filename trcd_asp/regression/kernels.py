"""Dependence kernels: how much the ties between rows widen the spread of a correlation.

Rows are tied if they reach the same instance: their own, a neighbour, or the period as a whole. Each
such tie, at each distance in time, is one kernel. The variance of the inner product of two independent
columns is the inner product of their covariances, and each covariance is estimated by its projection
on the kernels. So a tie counts only as far as both columns show it.
"""

from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csc_array, csr_array, diags_array, eye_array

from trcd_asp.model.paths import Path, Step
from trcd_asp.regression.lag_sums import LagSums, lag_bands
from trcd_asp.regression.regressors import Mask, Regressors, neighbour_paths
from trcd_asp.regression.space import Space
from trcd_asp.regression.whitening import TINY
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Floats, Integers

LONGEST_TIE = 3
"""In hops. A longer path is tied through its start."""

MOST_OVERLAPS = 5_000_000
"""Beyond a few for each row. A tie through sets so large that they overlap more is left out."""

MOST = 0.6
"""The share of the rows that counts as most of them."""

_DISTINCT = 0.03
"""Kernels that differ by less count as one."""

_PERIOD = Path(())


class Inflation(NamedTuple):
    """The ties' effect on the correlation of each column of a cause with each column of an effect."""

    excess: Floats
    """The variance that they add, over what independent rows would give."""
    units: Floats
    """How many independent rows each column of the cause is worth."""


class _Tie(NamedTuple):
    weights: csc_array
    """Rows of the shared item by base rows."""
    instance: Integers
    time: Integers
    sums: LagSums


_Ties = dict[Path, _Tie]


class Kernels:
    """The ties between the rows of one item. A profile has a number for each distance and tie."""

    def __init__(self, regressors: Regressors, base: str) -> None:
        self._sets, self._rows = regressors.sets, regressors.sample.get(base)
        self._instance, self._time = regressors.layout(base)
        span = max(int(table.time.max(initial=0)) for table in self._sets.data.tables.values())
        self._bands = lag_bands(span, len(self._time))
        self._own = Path((Step(base),))
        self._ties: BoundedCache[Path, _Tie | None] = BoundedCache(16)
        self._overlaps: BoundedCache[tuple[Path, Path, bytes], Floats] = BoundedCache(256)
        self._inverses: BoundedCache[tuple[tuple[Path, ...], bytes], Floats] = BoundedCache(64)
        panel = len(self._bands) > 1 and np.any(np.diff(self._time) == 0)
        ways = (self._own, *neighbour_paths(regressors.data.schema, base), *[_PERIOD] * bool(panel))
        self._near = {way: tie for way in ways if (tie := self._build(way))}

    @property
    def tied(self) -> bool:
        """Whether rows are tied even where no variable comes from another row."""
        return len(self._near) > 1 or len(self._bands) > 1

    def inflation(self, path: Path, cause: Floats, noise: Floats, space: Space) -> Inflation | None:
        """For the residuals of a cause on this path, and those of the effect. None if no rows are tied."""
        ties, way = self._near, self.source(path)
        if way not in ties and (tie := self._ties.get(way, partial(self._build, way))):
            ties = {**ties, way: tie}
        if len(ties) == len(self._bands) == 1:
            return None
        causes, noises = (self._profiles(ties, columns) for columns in (cause, noise))
        inverse, share = self._inverse(ties, space)
        covariances = causes @ inverse
        factors = covariances @ noises.mT * (space.free / share)
        return Inflation(np.maximum(factors - 1, 0) / share, 1 / np.vecdot(covariances, causes))

    def _profiles(self, ties: _Ties, columns: Floats) -> Floats:
        """For each column, its quadratic form under each kernel over its sum of squares."""
        flat = columns.reshape(-1, columns.shape[-1])
        forms = [
            tie.sums(flat if way == self._own else np.array([tie.weights @ column for column in flat]))
            for way, tie in ties.items()
        ]
        return np.asarray((np.array(forms) / np.maximum(forms[0][0], TINY)).T).reshape(
            *columns.shape[:-1], -1
        )

    def source(self, path: Path) -> Path:
        """The start of the path, up to the last entity that it steps to from a relationship."""
        schema = self._sets.data.schema
        for hops in range(min(path.hops, LONGEST_TIE), 0, -1):
            if path.steps[hops].role and not schema[path.steps[hops].item].participants:
                return Path(path.steps[: hops + 1])
        return self._own

    def _build(self, path: Path) -> _Tie | None:
        """None if no two rows are tied this way."""
        count, instance, time = len(self._time), self._instance, self._time
        if path == self._own:
            weights = eye_array(count, format="csc")
        elif path == _PERIOD:
            time, period = np.unique(time, return_inverse=True)
            weights, instance = csc_array((np.ones(count), period, np.arange(count + 1))), np.zeros_like(time)
        else:
            size, shared = self._sets.summary(path, (), self._rows).size, self._sets.data.tables[path.item]
            if not 0 < np.vdot(size, size) <= MOST_OVERLAPS + 20 * count:
                return None
            pairs = self._sets.matrix(path, self._rows)
            if np.bincount(shared.instance[pairs.indices]).max() <= 1:
                return None
            reached = np.bincount(pairs.indices, minlength=len(shared)) > 0
            shares = 1 / np.repeat(size, size)
            weights = csr_array((shares, (reached.cumsum() - 1)[pairs.indices], pairs.indptr)).T
            instance, time = shared.instance[reached], shared.time[reached]
        return _Tie(weights, instance, time, LagSums(instance, time, self._bands))

    def _inverse(self, ties: _Ties, space: Space) -> tuple[Floats, float]:
        """The pseudo-inverse of the kernels' inner products, a block for each distance; and the rows' share.

        Most rows are tied as all rows are, but for the partners they lose. So most tests share one answer.
        """
        share = space.count / len(space.rows)
        rows = None if share > MOST else space.rows
        key = b"" if rows is None else np.packbits(rows).tobytes()

        def build() -> Floats:
            inner = np.zeros((len(self._bands), len(ties), len(ties)))
            for (row, first), (column, second) in combinations_with_replacement(enumerate(ties), 2):
                overlap = partial(self._overlap, ties[first], ties[second], rows)
                inner[:, row, column] = inner[:, column, row] = self._overlaps.get(
                    (first, second, key), overlap
                )
            sizes = np.diagonal(inner, axis1=1, axis2=2)
            scale = np.where(sizes > 1e-6, sizes, np.inf) ** -0.5
            spreads, directions = np.linalg.eigh(inner * scale[:, :, None] * scale[:, None])
            root = (
                scale[:, :, None]
                * directions
                * np.where(spreads > _DISTINCT, spreads, np.inf)[:, None] ** -0.5
            )
            return np.asarray(block_diag(*root @ root.mT))

        return self._inverses.get((tuple(ties), key), build), share if rows is None else 1

    def _overlap(self, first: _Tie, second: _Tie, rows: Mask | None) -> Floats:
        """For each distance, the inner product of two ties' kernels."""
        weights = first.weights if rows is None else first.weights @ diags_array(rows.astype(float))
        joint = (weights @ second.weights.T).tocoo()
        pairs = first.instance[joint.row] * (int(second.instance.max()) + 1) + second.instance[joint.col]
        return LagSums(pairs, first.time[joint.row], self._bands)(joint.data[None])[:, 0]
