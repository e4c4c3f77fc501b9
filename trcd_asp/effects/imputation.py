"""A treatment that starts and stays on: the imputation estimator of Borusyak, Jaravel and Spiess (2024).

Instances, periods and the held terms are fitted on the untreated rows alone. A treated row's effect is its
outcome less what that fit gives it, so no treated row serves as a control. The leads are dummies for the
periods just before a start, fitted on the untreated rows, against the periods before those.
"""

import numpy as np

from trcd_asp.effects.equation import Equation
from trcd_asp.effects.quantity import Quantity
from trcd_asp.effects.treatment import amounts
from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import OWN_TREND, Absorber, Groupings, group_codes, group_means
from trcd_asp.stats.covariance import ErrorPart
from trcd_asp.stats.estimating import Fit
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import Mask, leverage, orthonormal, residuals
from trcd_asp.stats.settings import LEADS, RANK_TOLERANCE
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import columns
from trcd_asp.tables.dataset import Floats


def later_value(frame: Frame, x: Variable) -> float | None:
    """Of two amounts, the one to which instances switch, if none ever switches back."""
    values, *others = amounts(frame, x)
    if others or not frame.timed:
        return None
    known = np.flatnonzero(~np.isnan(values))
    order = known[np.argsort(frame.instance[known], kind="stable")]
    switches = (np.diff(frame.instance[order]) == 0) & (np.diff(values[order]) != 0)
    reached = np.unique(values[order][1:][switches])
    return float(reached[0]) if len(reached) == 1 else None


class Imputation:
    """On the rows and with the held terms of an equation. `treated` marks some of those rows.

    Effects are multiplied by `unit`, which is -1 if the question compares the arms the other way round.
    """

    def __init__(self, equation: Equation, treated: Mask, groupings: Groupings, unit: float) -> None:
        frame = equation.frame
        self._space, self._untreated = Space(frame, groupings), ~treated
        starts = np.full(frame.instance.max() + 1, np.inf)
        np.minimum.at(starts, frame.instance[treated], frame.time[treated])
        self.since = np.asarray(frame.time - starts[frame.instance], float)
        """The periods since each row's instance started."""
        self.imputable = treated.copy()
        """The treated rows of which every group has untreated ones. A trend needs one to spare."""
        for grouping in groupings:
            codes = group_codes(frame, grouping)
            assert codes is not None
            self.imputable &= np.bincount(codes, ~treated)[codes] >= (3 if grouping == OWN_TREND else 1)

        # A treated row gets a weight that is too small to count, and so is predicted without being fitted.
        self._roots = np.where(treated, RANK_TOLERANCE, 1)
        self._absorb = Absorber(frame, groupings, self._roots)
        held = np.concatenate([np.zeros((0, len(frame))), *(columns(frame, term) for term in equation.held)])
        self._basis = orthonormal(self._absorb(held * self._roots))
        outcome = amounts(frame, equation.recipe.effect) * unit
        self._effects = self._left((outcome - outcome.mean()) * self._roots)[0] / self._roots
        times = np.where(self.imputable, self.since + 1, 0).astype(int)
        noise = self._effects - group_means(self._effects[None], times)[0] * self.imputable
        self._noise = self._space.absorb((noise * (self.imputable | ~treated))[None])[0]

    def mean(self, rows: Mask) -> Quantity:
        """The effect on some imputable rows."""
        count = np.count_nonzero(rows)
        weights = self._left((rows / self._roots)[None])[0] * self._roots / count
        return self._quantity(float(self._effects[rows].mean()), weights, self._noise)

    def leads(self) -> dict[int, Quantity]:
        """As many as leave some instance an earlier period to compare with."""
        earliest = self.since[np.isfinite(self.since)].min()
        times = [each for each in range(-LEADS, 0) if each > earliest and np.any(self.since == each)]
        if not times:
            return {}
        dummies = self._absorb(1.0 * (self.since == np.array(times)[:, None])) * self._untreated
        fit = Fit(self._effects[None] * self._untreated, dummies, self._basis)
        return {
            time: self._quantity(float(fit.coefficients[0] @ pick), fit.weights(pick), fit.noise[0])
            for time, pick in zip(times, np.eye(len(times)), strict=True)
            if fit.determines(pick)
        }

    def _left(self, weighted: Floats) -> Floats:
        return residuals(self._absorb(weighted), self._basis)

    def _quantity(self, value: float, weights: Floats, noise: Floats) -> Quantity:
        basis = np.concatenate([self._basis, weights[None] / np.linalg.norm(weights)])
        influence = ErrorPart(self._space, (), weights, noise, basis, leverage(basis))
        return Quantity(value, (influence,), (influence,))
