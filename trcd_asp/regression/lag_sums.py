"""Sums of products between the values of one instance at different times."""

from collections.abc import Callable

import numpy as np

from trcd_asp.tables.dataset import Floats, Integers

MOST_VALUES = 40_000
"""Of more values than this, only a sample of the instances is followed through time."""

SPARSEST = 4
"""Values that fill a smaller part of their grid of periods and instances are kept in a list."""

_BUCKETS = 262_139

Pairs = Callable[[Floats], Floats]
"""For each band and each row of values, the sum over the pairs up to its end, but for a constant."""


def lag_bands(span: int, rows: int) -> Integers:
    """The greatest distance in time in each band. They widen geometrically, and slowly where rows are few."""
    limits = (1.5 if rows <= 2000 else 2.5) ** np.arange(50)
    return np.unique([0, *limits[2 * limits <= span].astype(int), span])


class LagSums:
    """For values laid out by these instances and times."""

    def __init__(self, instance: Integers, time: Integers, bands: Integers) -> None:
        self._bands, self._pairs = len(bands), None
        if len(bands) == 1:
            return
        chosen, chance = _sample(instance)
        keys = instance[chosen] * (int(time.max(initial=0) + bands[-1]) + 1) + time[chosen]
        order = np.argsort(keys)
        keys, rows, weights = keys[order], chosen[order], chance[order] ** -0.5
        if len(keys) > 1 and (steps := np.diff(keys)).min() <= bands[-1]:
            column, line = np.append(0, (steps > bands[-1]).cumsum()), time[rows] - time[rows].min()
            if steps.all() and (column[-1] + 1) * (line.max() + 1) <= SPARSEST * len(rows):
                self._pairs = _on_grid(rows, weights, line, column, bands)
            else:
                self._pairs = _in_runs(rows, weights, keys, bands)

    def __call__(self, values: Floats) -> Floats:
        """For each band and each row of `values`, the sum over ordered pairs."""
        sums = np.zeros((self._bands, len(values)))
        sums[0] = np.vecdot(values, values)
        if self._pairs:
            reached = self._pairs(values)
            sums[1:] = 2 * (reached[1:] - reached[:-1])
        return sums


def _in_runs(rows: Integers, weights: Floats, keys: Integers, bands: Integers) -> Pairs:
    ends = np.searchsorted(keys, keys + bands[:, None], "right") - 1

    def pairs(values: Floats) -> Floats:
        values = values.take(rows, axis=1) * weights
        return np.array([np.vecdot(each, each.cumsum().take(ends)) for each in values]).T

    return pairs


def _on_grid(rows: Integers, weights: Floats, line: Integers, column: Integers, bands: Integers) -> Pairs:
    """With a line for each period and a column for each instance, a distance in time is a mere shift."""
    shape = int(line.max()) + 1, int(column.max()) + 1
    sources, scales = np.zeros(shape, int), np.zeros(shape)
    sources[line, column], scales[line, column] = rows, weights
    shifts = [(band + 1) * shape[1] for band in bands.tolist()]

    def pairs(values: Floats) -> Floats:
        grid = values.take(sources, axis=1)
        grid *= scales
        later, earlier = grid.reshape(len(grid), -1), grid.cumsum(axis=1).reshape(len(grid), -1)
        return -np.array([np.vecdot(later[:, shift:], earlier[:, :-shift]) for shift in shifts])

    return pairs


def _sample(instance: Integers) -> tuple[Integers, Floats]:
    """The values to follow, and the chance that each had. Long series hold most pairs, so get more."""
    if len(instance) <= 2 * MOST_VALUES:
        return np.arange(len(instance)), np.ones(len(instance))
    bucket = instance % _BUCKETS
    sizes = np.bincount(bucket)
    chances = np.minimum(sizes * max(MOST_VALUES / np.vdot(sizes, sizes), 400 / len(instance)), 1)
    (chosen,) = (np.random.default_rng(0).random(len(sizes)) < chances)[bucket].nonzero()
    return chosen, chances[bucket[chosen]]
