"""The variance of any weighted sum of an equation's noise, allowing for tied rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from trcd_asp.citests.covariance import by_echo, by_spread, by_ties, widened
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import Frame
from trcd_asp.regression.kernels import Inflation
from trcd_asp.regression.regressors import neighbour_paths
from trcd_asp.regression.whitening import TINY
from trcd_asp.tables.dataset import Floats, Integers

MANY_GROUPS = 20
"""With so many instances, neighbours or labels, their rows may be tied in any way at all."""

BY_CHANCE = 0.05


class Spread(NamedTuple):
    variance: float
    freedom: float
    """The degrees of freedom of its estimate."""


class Sandwich:
    """The test's own variance, or a cluster-robust one that is larger by more than chance.

    The first knows of overlapping sets and of time. The other sees an effect that differs between groups.
    """

    def __init__(self, test: RegressionTest, frame: Frame, causes: Sequence[Variable]) -> None:
        self._designs, self._frame, self._kernels = test.designs, frame, test.designs.kernels(frame.item)
        self._space = test.designs.space(frame)
        self._path = max(
            (each.path for each in causes), key=lambda path: sum(bool(s.role) for s in path.steps)
        )
        self._clusters = [
            (codes, count)
            for codes in self._groupings(causes)
            if MANY_GROUPS <= (count := len(np.unique(codes[self._space.rows]))) < self._space.count
        ]

    def __call__(self, weights: Floats, noise: Floats, leverage: Floats, free: int) -> list[Spread]:
        """For each row of `weights`, which has length 1, and one column of residuals."""
        plain, spreads = float(noise @ noise) / free, []
        if plain < TINY:
            return [Spread(plain, free)] * len(weights)
        ties = self._kernels.inflation(self._path, weights, noise[None], self._space)
        for place, each in enumerate(weights[:, None]):
            others = np.maximum(leverage - each[0] ** 2, 0)
            widenings = [by_spread(each, noise[None], others, self._space.count)]
            if self._frame.corrected:
                widenings.append(by_echo(self._designs.echoes(self._frame, each)))
            if ties:
                widenings.append(by_ties(Inflation(*(part[[place]] for part in ties))))
            factor, freedom = widened(np.ones((1, 1)), free, widenings)
            clustered = (_clustered(each[0], noise, *cluster) for cluster in self._clusters)
            larger = [
                one
                for one in clustered
                if chdtrc(one.freedom, one.freedom * one.variance / (plain * factor)) < BY_CHANCE
            ]
            spreads.append(max(larger, default=Spread(plain * factor, min(freedom, free))))
        return spreads

    def _groupings(self, causes: Sequence[Variable]) -> Iterator[Integers]:
        data, sets, item = self._designs.regressors.data, self._designs.regressors.sets, self._frame.item
        table = data.tables[item]
        yield table.instance
        for path in neighbour_paths(data.schema, item):
            if (size := sets.summary(path, ()).size).max(initial=0) == 1:
                codes = np.zeros(len(table), np.int64)
                codes[size > 0] = 1 + data.tables[path.item].instance[sets.matrix(path).indices]
                yield codes
        for cause in causes:
            if cause.canonical and (column := table.columns[cause.attribute]).labels:
                yield np.nan_to_num(column.values).astype(np.int64)


def _clustered(weights: Floats, noise: Floats, codes: Integers, count: int) -> Spread:
    sums = np.bincount(codes, weights * noise)
    return Spread(float(sums @ sums) * count / (count - 1), count - 1)
