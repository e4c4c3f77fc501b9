"""Sums of products between the values of one instance at different distances in time."""

import numpy as np

from trcd_asp.tables.dataset import Floats, Integers


class LagSums:
    """For values of these instances and times. `bands` holds the greatest distance of each, from 0."""

    def __init__(self, instance: Integers, time: Integers, bands: Integers) -> None:
        self._bands = len(bands)
        keys = instance * (int(time.max(initial=0) + bands[-1]) + 1) + time
        order = np.argsort(keys) if len(bands) > 1 else keys[:0]
        near = np.diff(keys[order]) <= bands[-1]
        self._order = order[np.append(near, False) | np.append(False, near)] if near.any() else order[:0]
        """The values that are in any pair."""
        keys = keys[self._order]
        self._ends = np.searchsorted(keys, keys + bands[:, None], "right") - 1
        """For each band and value, the last value that lies within the band after it."""

    def __call__(self, columns: Floats) -> Floats:
        """Bands by columns: the sum over the ordered pairs of values whose distance is in the band."""
        sums = np.zeros((self._bands, len(columns)))
        sums[0] = np.vecdot(columns, columns)
        if len(self._order):
            for number, values in enumerate(columns.take(self._order, axis=1)):
                reached = values.cumsum().take(self._ends) @ values
                sums[1:, number] = 2 * np.diff(reached)
        return sums
