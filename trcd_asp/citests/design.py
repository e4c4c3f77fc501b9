"""The columns of a regression, with either the trend or each period's mean taken out."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from trcd_asp.citests.regressors import Mask, Regressor
from trcd_asp.citests.whitening import whitening
from trcd_asp.tables.dataset import Floats, Integers

PERIODS_PER_DEGREE = 15
HIGHEST_DEGREE = 6
MOST_CELLS = 2**24
"""A larger design is multiplied out in parts."""


class Periods:
    """The chosen rows of a table, in runs of equal time.

    `within` asks for differences within each period. Without it the periods are pooled, less a smooth trend.
    """

    def __init__(self, time: Integers, rows: Mask) -> None:
        self.rows = rows
        self.weights = rows.astype(float)
        self.count = int(np.count_nonzero(rows))
        self._starts = np.flatnonzero(np.diff(time, prepend=-1))
        self._runs = len(self._starts) < len(time)
        self._lengths = np.diff(self._starts, append=len(time))
        self._sizes = np.add.reduceat(rows, self._starts, dtype=float)
        self._shares = 1 / np.maximum(self._sizes, 1)
        self._periods = int(np.count_nonzero(self._sizes))
        times = time[self._starts]
        first, last = times[self._sizes > 0][[0, -1]] if self.count else (0, 0)
        degree = min(1 + self._periods // PERIODS_PER_DEGREE, HIGHEST_DEGREE)
        scaled = np.clip(2 * (times - first) / max(last - first, 1) - 1, -1, 1)
        curves = np.polynomial.legendre.legvander(scaled, degree).T
        self._trend = whitening(curves * self._sizes @ curves.T, self.count) @ curves

    @property
    def panel(self) -> bool:
        """Whether the period means hold more than the trend, and leave rows to compare."""
        return len(self._trend) < self._periods < self.count

    def absorbed(self, within: bool) -> int:
        """The degrees of freedom that are taken out."""
        return self._periods if within else len(self._trend)

    def free(self, within: bool) -> int:
        """The rows, less the period means if they are taken out."""
        return self.count - within * self._periods

    def leverage(self, within: bool) -> Floats:
        """The share of each row's own value in what is taken out of it."""
        shares = self._shares if within else (self._trend**2).sum(axis=0)
        return self.spread(shares[None]).ravel()

    def sums(self, values: Floats) -> Floats:
        """Each column's total in each period."""
        return np.add.reduceat(values, self._starts, axis=1) if self._runs else values

    def explained(self, sums: Floats, within: bool) -> Floats:
        """What the trend or the period means account for in each period, given the columns' `sums`."""
        return sums * self._shares if within else sums.dot(self._trend.T).dot(self._trend)

    def spread(self, values: Floats) -> Floats:
        """A value for each period, on each chosen row."""
        return np.asarray((values.repeat(self._lengths, axis=1) if self._runs else values) * self.weights)


class Design:
    """Regressors on the chosen rows, then their drifts, then a flag for each way of being empty."""

    def __init__(self, regressors: Sequence[Regressor], periods: Periods, drifts: bool = True) -> None:
        self.periods = periods
        flags = {
            np.packbits(regressor.empty).tobytes(): regressor.empty[None]
            for regressor in regressors
            if regressor.empty is not None
        }
        blocks: list[Floats | Mask] = [regressor.values for regressor in regressors]
        blocks += [
            periods.spread(each.drift) * each.present if drifts and len(each.drift) else each.values[:0]
            for each in regressors
        ]
        blocks += flags.values()
        ends = list(accumulate(map(len, blocks), initial=0))
        self._width, count = ends[-1], len(regressors)
        self._filled = [(block, start) for block, start in zip(blocks, ends, strict=False) if len(block)]
        columns = [list(range(start, end)) for start, end in pairwise(ends)]
        self.columns, self.drifts = columns[:count], columns[count : 2 * count]
        self.flags = list(range(ends[2 * count], self._width))
        step = max(MOST_CELLS // max(ends[-1], 1), 1)
        if step >= len(periods.rows):
            self._sums, self._products = periods.sums(self._matrix), self._matrix @ self._matrix.T
        else:
            self._sums = np.concatenate([periods.sums(block * periods.weights) for block, _ in self._filled])
            parts = (self._part(slice(start, start + step)) for start in range(0, len(periods.rows), step))
            self._products = np.asarray(sum(part @ part.T for part in parts))
        self._grams: dict[bool, Floats] = {}

    @cached_property
    def _matrix(self) -> Floats:
        return self._part(slice(None))

    def _part(self, rows: slice) -> Floats:
        weights = self.periods.weights[rows]
        matrix = np.empty((self._width, len(weights)))
        for block, start in self._filled:
            np.multiply(block[:, rows], weights, out=matrix[start : start + len(block)])
        return matrix

    def gram(self, within: bool) -> Floats:
        """The columns' inner products."""
        if within not in self._grams:
            self._grams[within] = self._products - self.periods.explained(self._sums, within) @ self._sums.T
        return self._grams[within]

    def combine(self, weights: Floats, within: bool) -> Floats:
        """These weighted sums of the columns."""
        explained = self.periods.explained(weights.dot(self._sums), within)
        combined: Floats = weights.dot(self._matrix)
        combined -= self.periods.spread(explained)
        return combined

    def residuals(self, values: Floats, given: Sequence[int], within: bool) -> Floats:
        """What the given columns leave of other values, which are 0 off the chosen rows."""
        values = values - self.periods.spread(self.periods.explained(self.periods.sums(values), within))
        scaling = whitening(self.gram(within)[given][:, given], self.periods.count)
        weights = np.zeros((len(values), len(self._matrix)))
        weights[:, given] = values @ self._matrix[given].T @ scaling.T @ scaling
        return values - self.combine(weights, within)


def without(gram: Floats, kept: Sequence[int], given: Sequence[int], rows: int) -> Floats:
    """The weights that give the `kept` columns' residuals on the `given` ones."""
    weights = np.eye(len(gram)).take(kept, axis=0)
    if given:
        inner = gram.take(given, axis=0)
        scaling = whitening(inner.take(given, axis=1), rows)
        weights[:, given] = -scaling.dot(inner.take(kept, axis=1)).T.dot(scaling)
    return weights
