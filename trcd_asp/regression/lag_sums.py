"""Sums of products between the values of one instance at different times."""

import numpy as np

from trcd_asp.tables.dataset import Floats, Integers

MOST_VALUES = 40_000
"""Of more values than this, only a sample of the instances is followed through time."""

_BUCKETS = 262_139


def lag_bands(span: int, rows: int) -> Integers:
    """The greatest distance in time in each band. They widen geometrically, and slowly where rows are few."""
    limits = (1.5 if rows <= 2000 else 2.5) ** np.arange(50)
    return np.unique([0, *limits[2 * limits <= span].astype(int), span])


class LagSums:
    """For values laid out by these instances and times."""

    def __init__(self, instance: Integers, time: Integers, bands: Integers) -> None:
        self._bands, self._ends = len(bands), np.zeros(0, int)
        if len(bands) == 1:
            return
        chosen, chance = _sample(instance)
        keys = instance[chosen] * (2 * int(bands[-1]) + 1) + time[chosen]
        order = np.argsort(keys)
        keys, self._order, self._weights = keys[order], chosen[order], chance[order] ** -0.5
        if len(keys) > 1 and np.diff(keys).min() <= bands[-1]:
            self._ends = np.searchsorted(keys, keys + bands[:, None], "right") - 1

    def __call__(self, values: Floats) -> Floats:
        """For each band and each row of `values`, the sum over ordered pairs."""
        sums = np.zeros((self._bands, len(values)))
        sums[0] = np.vecdot(values, values)
        if self._ends.size:
            values = values.take(self._order, axis=1) * self._weights
            reached = np.vecdot(values[:, None], values.cumsum(axis=1).take(self._ends, axis=1)).T
            sums[1:] = 2 * (reached[1:] - reached[:-1])
        return sums


def _sample(instance: Integers) -> tuple[Integers, Floats]:
    """The values to follow, and the chance that each had. Long series hold most pairs, so get more."""
    if len(instance) <= 2 * MOST_VALUES:
        return np.arange(len(instance)), np.ones(len(instance))
    bucket = instance % _BUCKETS
    sizes = np.bincount(bucket)
    chances = np.minimum(sizes * max(MOST_VALUES / np.vdot(sizes, sizes), 400 / len(instance)), 1)
    (chosen,) = (np.random.default_rng(0).random(len(sizes)) < chances)[bucket].nonzero()
    return chosen, chances[bucket[chosen]]
