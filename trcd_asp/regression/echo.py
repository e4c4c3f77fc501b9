"""Taking out an instance's mean without Nickell's bias.

A shock at one time echoes in the instance's later values, so the mean ties every row to its own future.
A vector autoregression of the item's columns gives the size of that echo, and it is put back into each
column. Least squares on the result solves the bias-corrected moment conditions of the autoregression.
"""

from collections.abc import Callable, Sequence

import numpy as np

from trcd_asp.regression.lag_sums import LagSums
from trcd_asp.regression.space import Space
from trcd_asp.regression.whitening import whitening
from trcd_asp.tables.dataset import Floats, Integers, Table

HORIZON = 40
"""An echo is followed for this many periods."""

DEEPEST, MOST_COLUMNS = 12, 120
"""It is put back exactly into lags up to a third of the periods, within these bounds."""

MOST_ROUNDS = 40


class Echo:
    """The autoregression of some columns of one item, each of which is 0 where it has no value."""

    def __init__(self, columns: Floats, instance: Integers, time: Integers) -> None:
        self._columns, self._layout = columns, Table(instance, time)
        self._shifts: dict[int, Integers] = {}
        self._pairs = LagSums(instance, time, np.arange(HORIZON))
        self._padded = np.pad(columns, ((0, 0), (0, 1)))
        past, rows = self._earlier([1]), self._shifted(1) >= 0
        space = Space(rows, [instance, np.unique(time, return_inverse=True)[1]])
        transition = _transition(space.within(columns), space.within(past), self._weights(space), space.count)
        self._shocks, self._powers = (columns - transition @ past) * rows, _powers(transition)

    def correction(self, space: Space) -> Callable[[Floats], Floats]:
        """What to add to columns in a space whose first groups are the instances.

        A column echoes as the lags that explain it do. One linear map serves all, so whatever was an exact
        relation between columns stays one.
        """
        most = min(MOST_COLUMNS, space.free // 3) // max(len(self._columns), 1) - 1
        time = self._layout.time
        waited = int(time[space.rows.argmax()] - time[0])  # rows that use a lag start that much later
        lags = range(max(min((int(time[-1]) + 2) // 3, waited + 1, most, DEEPEST), 1) + 1)
        columns = space.within(earlier := self._earlier(lags), earlier)
        scaling = whitening(columns @ columns.T, 1e6 * space.count)
        later = np.append(0, self._weights(space)[1:])
        echoes = np.concatenate([np.tensordot(later[lag:], self._powers[: HORIZON - lag], 1) for lag in lags])
        loadings, shocks = (scaling @ echoes).T @ scaling @ columns, space.within(self._shocks)
        return lambda values: np.asarray(values @ loadings.T @ shocks)

    def _weights(self, space: Space) -> Floats:
        """For each delay, the share of a shock's echo that the instances' means hold."""
        instances = space.groups[0]
        pairs = self._pairs(space.rows[None] / np.sqrt(np.maximum(instances.sizes, 1))[self._layout.instance])
        return np.asarray(pairs[:, 0] / 2 / max(space.count - instances.count, 1))

    def _earlier(self, lags: Sequence[int]) -> Floats:
        """The columns at each of these lags; 0 where there is no such row."""
        values = np.empty((len(lags), *self._columns.shape))
        for lag, block in zip(lags, values, strict=True):
            self._padded.take(self._shifted(lag), axis=1, out=block, mode="wrap")
        return values.reshape(-1, len(self._layout))

    def _shifted(self, lag: int) -> Integers:
        if lag not in self._shifts:
            self._shifts[lag] = self._layout.shifted(-lag)
        return self._shifts[lag]


def _powers(transition: Floats) -> Floats:
    """The responses to a shock, period by period, scaled so that they do not explode."""
    step = transition / max(np.abs(np.linalg.eigvals(transition)).max(initial=0), 1)
    powers = [np.eye(len(step))]
    while len(powers) < HORIZON:
        powers.append(step @ powers[-1])
    return np.array(powers)


def _transition(now: Floats, past: Floats, weights: Floats, rows: int) -> Floats:
    """The fixed point of the correction. Near a unit root there may be none, and the nearest miss serves."""
    scaling = whitening(past @ past.T, 1e6 * rows)
    inverse, cross, own, square = scaling.T @ scaling, now @ past.T, past @ past.T, now @ now.T
    transition, moved = cross @ inverse, np.inf
    for _ in range(MOST_ROUNDS):
        fitted = transition @ cross.T
        shocks = square - fitted - fitted.T + transition @ own @ transition.T
        echoes = np.tensordot(weights[1:], _powers(transition)[:-1], 1)
        better = (cross + shocks @ echoes.T) @ inverse
        if (
            not 1e-3
            < (step := float(np.linalg.norm((better - transition) @ past)) / max(rows, 1) ** 0.5)
            < moved
        ):
            break
        transition, moved = better, step
    return np.asarray(transition)
