"""Absorbing instances beside a lag, without Nickell's bias (Econometrica 49, 1981).

A shock e reaches an instance's later values, and so their mean. Each within-transformed column therefore
has the covariance -L S with the shocks, where S is their variance and

    L = sum over k >= 1 of w(k) R(k - lag).

R(h) is the column's impulse response after h periods, and w(k) the weight that the hat matrix of the
absorbed effects gives to rows k periods apart. Adding L e to each column removes that covariance, so least
squares on the results solves the bias-corrected moment conditions (Breitung, Kripfganz and Hayakawa 2022).
The responses come from a sparse vector autoregression, which is iterated to the same conditions.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Path, Step, Variable, own_path
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, group_basis
from trcd_asp.stats.criterion import Criterion
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.lag_sums import LagSums
from trcd_asp.stats.least_squares import coefficients, whitening
from trcd_asp.stats.settings import HARDLY, HORIZON, RANK_TOLERANCE, ROUNDS, ROWS_PER_COLUMN
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import line
from trcd_asp.tables.dataset import Floats, Integers


def without_nickell_bias(space: Space, variables: Iterable[Variable]) -> Space:
    """The space with its columns corrected for these variables, if it absorbs instances and any is lagged."""
    variables, frame = sorted({*variables}), space.frame
    if INSTANCE not in space.groupings or not any(each.path.lag for each in variables):
        return space
    undated = dict.fromkeys(
        each for x in variables for each in (_undated(x), x.owner) if each.path.base == frame.item
    )
    series = [each for each in undated if len(frame[each].values)]
    own_pasts = (each._replace(path=own_path(frame.item, 1)) for each in series if each.canonical)
    lagged = [
        each for each in dict.fromkeys([*variables, *own_pasts]) if each.path.lag and len(frame[each].values)
    ]
    if not (series and lagged):
        return space
    now, past = (space.blocks(map(line, some)) for some in (series, lagged))
    readings = np.concatenate([_reading(frame, each, series) for each in lagged])
    lags = np.repeat([each.path.lag for each in lagged], [*map(len, past)])

    model = _Autoregression(readings, lags, _hat_weights(space, int(lags.max())))
    shocks, loadings = model.fit(np.concatenate(now), np.concatenate(past), space.free)
    # Any column responds as the lines that explain it do. Where those all but cancel, their loadings are
    # mostly error, and the corrected column would be the shock itself. So such sums get no correction.
    lines = np.concatenate([*now, *past])
    lengths = np.sqrt(np.maximum(np.vecdot(lines, lines), HARDLY**2 * len(frame)))
    scaling = whitening(lines @ lines.T / np.outer(lengths, lengths), HARDLY / RANK_TOLERANCE) / lengths
    responses = (scaling @ loadings).T @ scaling @ lines
    return space.corrected(lambda columns: columns @ responses.T @ shocks)


def _reading(frame: Frame, lagged: Variable, series: Sequence[Variable]) -> Floats:
    """A lagged variable as a weighted sum of what the series were, on the same instance's earlier row.

    Its path does not say: one that leaves the instance and goes back in time may return to it, or not.
    """
    before = frame.before(lagged.path.lag)
    rows = np.flatnonzero(before >= 0)
    own = np.concatenate([np.full(len(frame[each].values), each.owner == lagged.owner) for each in series])
    weights = np.zeros((len(frame[lagged].values), len(own)))
    if own.any() and len(rows):
        inputs = np.concatenate([frame[each].values for each in series if each.owner == lagged.owner])
        inputs = inputs[:, before[rows]]
        weights[:, own] = coefficients(
            frame[lagged].values[:, rows], inputs - inputs.mean(axis=1, keepdims=True)
        )
    return weights


class _Moments(NamedTuple):
    """Inner products of the lagged columns, of the series with those, and of the series."""

    own: Floats
    cross: Floats
    square: Floats

    def shocks(self, slopes: Floats) -> Floats:
        """The inner products of the residuals."""
        fitted = slopes @ self.cross.T
        return self.square - fitted - fitted.T + slopes @ self.own @ slopes.T

    @property
    def least(self) -> float:
        """A sum of squares below this is all but absorbed, and a slope on it would be rounding error."""
        return float(RANK_TOLERANCE**0.5 * max(self.own.max(), 1))

    def inverse(self, columns: Integers) -> Floats:
        root = whitening(self.own[np.ix_(columns, columns)], self.least / RANK_TOLERANCE)
        return root.T @ root

    def gains(self, inputs: Sequence[Integers], slopes: Floats, cross: Floats) -> Floats:
        """The squared partial correlation of each series with each lagged column."""
        least, found = self.least, []
        for each, left, noise in zip(
            inputs, cross - slopes @ self.own, self.shocks(slopes).diagonal(), strict=True
        ):
            shared = whitening(self.own[np.ix_(each, each)], self.own.max()) @ self.own[each]
            spreads = self.own.diagonal() - np.square(shared).sum(axis=0)
            found.append(
                np.where(spreads > least, left**2, 0) / np.maximum(spreads, least) / max(noise, least)
            )
        return np.array(found)


class _Autoregression:
    """Some series on lagged columns, each of which reads the series at one lag."""

    def __init__(self, readings: Floats, lags: Integers, weights: Floats) -> None:
        self._readings, self._lags, self._weights = readings, lags, weights
        self._distinct = np.unique(lags)
        self._steps = min(len(weights), HORIZON)

    def fit(self, now: Floats, past: Floats, free: int) -> tuple[Floats, Floats]:
        """The shocks, and the loadings L of the series and then of the lagged columns.

        Each series starts from its own last value, and gains the columns that are worth their price. A slope
        that is not needed would only carry its noise into every response.
        """
        moments = _Moments(past @ past.T, now @ past.T, now @ now.T)
        last_values = np.abs(self._readings.T) * (self._lags == 1)
        inputs = [np.array([each.argmax()] if each.any() else [], int) for each in last_values]
        price = Criterion.bic(free, 1).price(len(past))
        for _ in range(2 * ROUNDS):
            slopes, loadings, cross = self._solve(moments, inputs)
            gains = moments.gains(inputs, slopes, cross) * free
            if gains.max() < price or max(map(len, inputs)) * ROWS_PER_COLUMN > free:
                break
            inputs = [
                np.append(own, each.argmax()) if each.max() > price else own
                for own, each in zip(inputs, gains, strict=True)
            ]
        return now - slopes @ past, loadings

    def _solve(self, moments: "_Moments", inputs: Sequence[Integers]) -> tuple[Floats, Floats, Floats]:
        """The slopes that meet the corrected conditions, their loadings, and the corrected cross products.

        Near a unit root the conditions may have no solution, and the iteration stops where it comes nearest.
        """
        inverses = [*map(moments.inverse, inputs)]
        slopes, cross, last = np.zeros_like(moments.cross), moments.cross, np.inf
        for step in range(HORIZON):
            better = np.zeros_like(slopes)
            for row, (each, inverse) in enumerate(zip(inputs, inverses, strict=True)):
                better[row, each] = inverse @ cross[row, each]
            moved = float(np.vdot((better - slopes) @ moments.own, better - slopes))
            if step > 1 and not moved < last:
                break
            slopes, last, loadings = better, moved, self._loadings(better)
            shocks = moments.shocks(slopes)
            cross = moments.cross + shocks @ loadings[len(slopes) :].T
            if step and moved < RANK_TOLERANCE**0.5 * shocks.trace() / HORIZON:
                break
        return slopes, loadings, cross

    def _loadings(self, slopes: Floats) -> Floats:
        responses = self._responses(slopes)
        padded = np.concatenate([self._weights, np.zeros(self._steps + self._distinct[-1])])

        def summed(lag: int) -> Floats:
            return np.tensordot(padded[lag : lag + self._steps], responses, 1)

        lagged = np.zeros(self._readings.shape)
        for lag in self._distinct:
            lagged[self._lags == lag] = self._readings[self._lags == lag] @ summed(lag)
        return np.concatenate([summed(0), lagged])

    def _responses(self, slopes: Floats) -> Floats:
        """Periods by series by shocks."""
        count, deepest = len(slopes), int(self._distinct[-1])
        transitions = np.hstack(
            [slopes[:, self._lags == lag] @ self._readings[self._lags == lag] for lag in self._distinct]
        )
        responses = np.zeros((deepest + self._steps, count, count))
        responses[deepest] = np.eye(count)
        for period in range(deepest + 1, len(responses)):
            responses[period] = transitions @ responses[period - self._distinct].reshape(-1, count)
        # An explosive fit is slowed to where its responses grow no faster than a trend.
        growth = max(np.abs(responses[-1]).max() / self._steps, 1) ** (1 / self._steps)
        return np.asarray(responses[deepest:] / growth ** np.arange(self._steps)[:, None, None])


def _hat_weights(space: Space, deepest: int) -> Floats:
    """w(k) from k = 0, where it is 0: the hat matrix's entries at that distance, per degree of freedom."""
    frame, own = space.frame, [each for each in space.groupings if each in (INSTANCE, OWN_TREND)]

    def build() -> Floats:
        distances = np.arange(min(int(frame.time[-1] - frame.time[0]) + 1, deepest + HORIZON))
        sums = LagSums(frame.instance, frame.time, distances)(np.array([group_basis(frame, g) for g in own]))
        sums = sums.sum(axis=1)
        return np.append(0, sums[1:] / 2 / max(len(frame) - sums[0], 1))

    return frame.keep(("hat weights", deepest, *own), build)


def _undated(variable: Variable) -> Variable:
    """The series that a variable reads: the same path without its steps in time."""
    base, *steps = variable.path.steps
    return variable._replace(
        path=Path((base, *(Step(each.item, 0, each.role) for each in steps if each.role)))
    )
