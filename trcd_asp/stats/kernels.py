"""The dependence kernel: how much the ties between rows widen the variance of an inner product.

Rows are tied if they reach the same instance: their own, a neighbour, or the period as a whole. Each such
tie, in each band of distances in time, is one kernel K. For independent columns u and v with covariance
matrices U and V, the variance of u'v is tr(UV). Each covariance is estimated by its projection on the
kernels, which gives

    tr(UV) = q(u)' M^-1 q(v),  where q(u)_a = u' K_a u  and  M_ab = tr(K_a K_b).

So a tie counts only as far as both columns show it. For clusters this is Moulton's factor (1986), and for
one series Bartlett's formula (1935).
"""

from collections.abc import Iterable
from functools import partial
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import csc_array, csr_array, eye_array

from trcd_asp.model.paths import Path, Step
from trcd_asp.stats.frame import Frame, compact
from trcd_asp.stats.lag_sums import LagSums
from trcd_asp.stats.settings import BAND_GROWTH, DISTINCT_KERNELS, MOST_CELLS, RANK_TOLERANCE
from trcd_asp.stats.source import neighbour_paths
from trcd_asp.tables.dataset import Floats, Integers
from trcd_asp.tables.terminal_sets import SHORT

_PERIOD = Path(())


class Ties(NamedTuple):
    """What the ties do to the inner product of each of some columns with each of others."""

    excess: Floats
    """The variance that they add, over what independent rows would give."""
    units: Floats
    """How many independent rows each of the first columns is worth."""


class _Tie(NamedTuple):
    weights: csc_array
    """Rows of the shared item by the frame's rows."""
    instance: Integers
    time: Integers
    sums: LagSums


def ties(frame: Frame, paths: Iterable[Path], first: Floats, second: Floats, free: int) -> Ties | None:
    """For residuals of variables on these paths. None if no rows are tied."""
    kernels = frame.keep(_Kernels, lambda: _Kernels(frame))
    ways = kernels.ways(paths)
    if len(ways) == len(kernels.bands) == 1:
        return None
    forms = kernels.quadratic_forms(ways, np.concatenate([first, second]))
    covariances = forms[: len(first)] @ frame.keep((_Kernels, ways), partial(kernels.inverse, ways))
    now = slice(len(ways))
    # Ties across time are estimated less well, and do not count as offsetting those within a period.
    products = (covariances[:, bands] @ forms[len(first) :, bands].T for bands in (now, slice(None)))
    excess = np.maximum(free * np.maximum(*products) - 1, 0)
    return Ties(excess, 1 / np.vecdot(covariances, forms[: len(first)]))


def is_tied(frame: Frame) -> bool:
    """Whether rows are tied even where no variable comes from another row."""
    kernels = frame.keep(_Kernels, lambda: _Kernels(frame))
    return len(kernels.ways(())) > 1 or len(kernels.bands) > 1


class _Kernels:
    """The ties between the rows of one frame. A way of being tied is the path to what is shared."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self._own = frame, Path((Step(frame.item),))
        span = max(int(table.time[-1:].max(initial=0)) for table in frame.source.data.tables.values())
        limits = BAND_GROWTH ** np.arange(np.log1p(span) / np.log(BAND_GROWTH))
        self.bands = np.unique([0, *limits.astype(int).clip(max=span), span])
        self._near = [self._own, *neighbour_paths(frame.source.data.schema, frame.item)]
        if frame.timed and np.any(np.diff(frame.time) == 0):
            self._near.append(_PERIOD)

    def ways(self, paths: Iterable[Path]) -> tuple[Path, ...]:
        """The row's own, its neighbours and its period, and what these paths share, where that ties any."""
        offered = dict.fromkeys([*self._near, *sorted(map(self._shared_by, paths))])
        return tuple(way for way in offered if self._tie(way))

    def quadratic_forms(self, ways: Iterable[Path], columns: Floats) -> Floats:
        """For each column, q over its sum of squares: by band, and within that by way."""
        forms = []
        for way in ways:
            tie = self._tie(way)
            assert tie
            forms.append(tie.sums(columns if way == self._own else (tie.weights @ columns.T).T))
        return np.asarray((np.array(forms) / np.maximum(forms[0][0], RANK_TOLERANCE)).T).reshape(
            len(columns), -1
        )

    def inverse(self, ways: tuple[Path, ...]) -> Floats:
        """The pseudo-inverse of M. Kernels of different bands are orthogonal, so it has a block for each."""
        inner = np.zeros((len(self.bands), len(ways), len(ways)))
        for (row, first), (column, second) in combinations_with_replacement(enumerate(ways), 2):
            overlap = self._frame.keep((_Kernels, first, second), partial(self._overlap, first, second))
            inner[:, row, column] = inner[:, column, row] = overlap
        sizes = np.diagonal(inner, axis1=1, axis2=2)
        scale = np.where(sizes > RANK_TOLERANCE * sizes.max(), sizes, np.inf) ** -0.5
        spreads, directions = np.linalg.eigh(inner * scale[:, :, None] * scale[:, None])
        kept = np.where(spreads > DISTINCT_KERNELS, spreads, np.inf)
        root = scale[:, :, None] * directions / np.sqrt(kept[:, None])
        return np.asarray(block_diag(*root @ root.mT))

    def _shared_by(self, path: Path) -> Path:
        """The start of a path, up to the last entity that it soon steps to from a relationship."""
        schema = self._frame.source.data.schema
        for hops in range(min(path.hops, SHORT), 0, -1):
            if path.steps[hops].role and not schema[path.steps[hops].item].participants:
                return Path(path.steps[: hops + 1])
        return self._own

    def _tie(self, way: Path) -> _Tie | None:
        return self._frame.keep((_Tie, way), partial(self._build, way))

    def _build(self, way: Path) -> _Tie | None:
        """None if no two rows are tied this way, or if the sets are so large that each says little."""
        frame, sets = self._frame, self._frame.source.sets
        count, instance, time = len(frame), frame.instance, frame.time
        if way == self._own:
            weights = eye_array(count, format="csc")
        elif way == _PERIOD:
            weights, time = csc_array((np.ones(count), compact(time), np.arange(count + 1))), np.unique(time)
            instance = np.zeros_like(time)
        else:
            size, shared = sets.summary(way, (), frame.rows).size, sets.data.tables[way.item]
            if not 0 < np.vdot(size, size - 1) + size.any() <= MOST_CELLS:
                return None
            pairs = sets.matrix(way, frame.rows)
            if np.bincount(shared.instance[pairs.indices]).max() <= 1:
                return None
            reached = np.flatnonzero(np.bincount(pairs.indices))
            weights = csr_array((1 / np.repeat(size, size), compact(pairs.indices), pairs.indptr)).T
            instance, time = shared.instance[reached], shared.time[reached]
        return _Tie(weights, instance, time, LagSums(instance, time, self.bands))

    def _overlap(self, first_way: Path, second_way: Path) -> Floats:
        """For each band, the inner product of two kernels."""
        first, second = self._tie(first_way), self._tie(second_way)
        assert first and second
        joint = (first.weights @ second.weights.T).tocoo()
        pairs = first.instance[joint.row] * (int(second.instance.max()) + 1) + second.instance[joint.col]
        return LagSums(pairs, first.time[joint.row], self.bands)(joint.data[None])[:, 0]
