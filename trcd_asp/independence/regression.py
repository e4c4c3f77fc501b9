"""The default test: a regression that keeps its level on linked rows and over time."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from trcd_asp.data.dataset import Data, Floats
from trcd_asp.independence.design import Design, Periods, without
from trcd_asp.independence.kinship import Inflation, Kinship
from trcd_asp.independence.protocol import Outcome
from trcd_asp.independence.regressors import TINY, Mask, Regressors, whitening
from trcd_asp.model.paths import Variable
from trcd_asp.support.cache import BoundedCache

FEWEST_ROWS = 8
FEWEST_FREE = 3
"""Degrees of freedom."""

SUPPORT = 0.05
"""The level at which differences within periods must bear out an effect before periods are pooled."""

AGREEMENT = 0.01
"""The level at which the pooled effect counts as another than that within periods."""

LEAST_WITHIN = 0.05
"""A cause with a smaller share of its variance within periods varies, in effect, only over time."""


class RegressionTest:
    """Tests whether `x` improves the regression of `y` on the given variables.

    A curved test also finds dependence that is not monotone. `sample` limits an item to some of its rows.
    """

    def __init__(self, data: Data, curved: bool = False, sample: Mapping[str, Mask] | None = None) -> None:
        self.data = data
        self.curved = curved
        self.sample = sample or {}
        self.regressors = Regressors(data, curved)
        self._kinships: BoundedCache[str, Kinship] = BoundedCache(4)
        self._periods: BoundedCache[tuple[str, bool, bytes], Periods] = BoundedCache(16)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.data, self.curved, self.sample)

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        regression = Regression(self, x, y, given)
        pooled = regression.fit(within=False)
        if pooled.outcome.p_value is None or not regression.periods.panel:
            return pooled.outcome
        return _reconcile(pooled, regression.fit(within=True))

    def periods(self, y: Variable, usable: Mask) -> Periods:
        """The rows that count for this effect. A fixed one counts once for each instance, and has no trend."""
        item, table = self.data.schema[y.path.base], self.data.tables[y.path.base]
        fixed = item.timeless or y.attribute in item.fixed

        def build() -> Periods:
            rows = usable & self.sample.get(item.name, True)
            if not fixed:
                return Periods(table.time, rows)
            chosen, rows = np.flatnonzero(rows), np.zeros_like(rows)
            rows[chosen[np.unique(table.instance[chosen], return_index=True)[1]]] = True
            return Periods(np.zeros_like(table.time), rows)

        return self._periods.get((item.name, fixed, np.packbits(usable).tobytes()), build)

    def kinship(self, base: str) -> Kinship:
        return self._kinships.get(base, lambda: Kinship(self.regressors.sets, base))


class Fit(NamedTuple):
    """An outcome, with the slopes behind it. The matrices are on the scale of the regressors."""

    outcome: Outcome
    slopes: Floats = np.zeros(0)
    spread: Floats = np.zeros(0)
    """The Gram matrix of the cause's residuals."""
    noise: float = 0.0
    """The slopes' covariance is this over the spread."""


class Regression:
    """One question, on the rows where none of its variables is missing."""

    def __init__(self, test: RegressionTest, x: Variable, y: Variable, given: Sequence[Variable]) -> None:
        self._test, self._x, self._y, self._given = test, x, y, given
        regressors = test.regressors
        self._cause = regressors.cause(x)
        parts = [self._cause, regressors.effect(y), *map(regressors.cause, given)]
        self.periods = test.periods(y, np.logical_and.reduce([part.usable for part in parts]))
        self._obstacle = obstacle(x, y, np.count_nonzero(self.periods.rows & self._cause.present))
        if not self._obstacle:
            own = regressors.own(x)
            self._design = Design([*parts, own] if own else parts, self.periods)
            self._own = self._design.columns[-1] if own else []

    def fit(self, within: bool, omit: Variable | None = None) -> Fit:
        """The test within periods or across them, with one given variable left out if it is named."""
        rows = self.periods.count
        if self._obstacle:
            return self._untestable(self._obstacle)
        design, (xs, ys, *blocks) = self._design, self._design.columns
        given = design.flags + [
            c for z, block in zip(self._given, blocks, strict=False) if z != omit for c in block
        ]
        gram = design.gram(within)
        residuals = design.combine(without(gram, xs + ys + self._own, given, rows), within)
        cause, effect, own = residuals[: len(xs)], residuals[len(xs) :][: len(ys)], residuals[len(xs + ys) :]
        if self._test.curved and len(ys) == 1 and len(whitening(effect @ effect.T, rows)):
            effect = np.concatenate([effect, design.residuals(np.abs(effect), given, within)])
        spread = cause @ cause.T
        to_cause, to_effect = whitening(spread, rows), whitening(effect @ effect.T, rows)
        for variable, columns, scaling in ((self._x, xs, to_cause), (self._y, ys, to_effect)):
            if not len(scaling):
                varies = len(whitening(gram[columns][:, columns], rows))
                reason = "is determined by the given variables" if varies else "has no variation but a trend"
                return self._untestable(f"{variable} {reason if columns else 'never varies'}")
        free = rows - self.periods.absorbed(within) - len(given) - len(to_cause) - len(to_effect) + 1
        if free < FEWEST_FREE:
            return self._untestable(f"{rows} rows are too few for {len(given) + len(xs)} regressors")
        cause, white = np.dot(to_cause, cause), np.dot(to_effect, effect)
        cross = cause @ white.T
        noise, factor = white - np.dot(cross.T, cause), _unevenness(cause, white, cross, rows)
        if len(own):
            cross, factor = self._among_peers(cross, factor, np.dot(to_cause, own), white, within)
        inflation = Inflation(1.0, rows)
        if np.vdot(noise, noise) > TINY:
            inflation = self._test.kinship(self._y.path.base).inflation(
                self._x.path, cause, noise, self.periods.rows, self.periods.absorbed(within) if within else 0
            )
        factor *= _corrected(inflation)
        outcome = pillai(cross, rows, free, factor, _freedom(inflation, free))
        scatter = np.vdot(effect, effect) / len(effect) * np.vdot(noise, noise) / len(noise)
        return Fit(outcome, to_cause.T @ (cause @ effect.T), spread, float(factor * scatter / free))

    def _among_peers(
        self, cross: Floats, factor: float, own: Floats, effect: Floats, within: bool
    ) -> tuple[Floats, float]:
        """Moran's two corrections, for a cause made of the peers' values of an attribute that `y` shares in.

        Each row's own value is in the mean taken out of its peers', and each pair of peers counts twice.
        """
        shared = own @ effect.T
        absorbed = self.periods.leverage(within) @ self._cause.present
        bias = shared * absorbed / (self.periods.count - self.periods.absorbed(within))
        return cross + bias, factor * (1 + np.vdot(shared, shared) / max(np.vdot(own, own), TINY))

    def _untestable(self, reason: str) -> Fit:
        return Fit(Outcome(None, rows=self.periods.count, reason=reason))


def obstacle(x: Variable, y: Variable, together: int) -> str:
    """Why two variables that have values together on so many rows cannot be tested, if they cannot."""
    if together >= FEWEST_ROWS:
        return ""
    return f"{x} and {y} are seen together on {together} row{'' if together == 1 else 's'}; a test needs {FEWEST_ROWS}"


def rounded(value: float) -> float:
    """Six digits, so that no result shows the order in which sums were taken."""
    return float(f"{value:.6g}")


def _unevenness(cause: Floats, effect: Floats, cross: Floats, rows: int) -> float:
    """White's variance over that of normal columns: large if both are spread out on the same few rows."""
    joint = rows * np.einsum("ij,ij->j", cause, cause) @ np.einsum("ij,ij->j", effect, effect)
    return max(float(joint / (cross.size + 2 * np.vdot(cross, cross))), 1.0)


def _corrected(inflation: Inflation) -> float:
    """The factor, allowing for the units that the mean and the slope take from the ties."""
    return 1 + (inflation.factor - 1) * inflation.units / max(inflation.units - 2, 1)


def _freedom(inflation: Inflation, free: int) -> float:
    """Satterthwaite's degrees of freedom: the part of the variance due to ties rests on few units."""
    tied = 1 - 1 / inflation.factor
    return 1 / (tied**2 / max(inflation.units - 2, 1) + (1 - tied**2) / free)


def pillai(cross: Floats, rows: int, free: int, factor: float, freedom: float) -> Outcome:
    """Pillai's test of the correlations in `cross`, which for one column a side is the t-test."""
    rank = min(cross.shape)
    share = min(float(np.vdot(cross, cross)) / rank, 1 - TINY)
    ratio = share / (1 - share) * rank * (free + rank - 1) / cross.size / factor
    return Outcome(
        p_value=rounded(fdtrc(cross.size, rank * (freedom + rank - 1), ratio)),
        strength=rounded(math.sqrt(share)),
        sign=int(np.sign(cross.item())) if cross.size == 1 else 0,
        rows=rows,
        statistic=rounded(-free * rank * math.log1p(-share) / factor),
    )


def _reconcile(pooled: Fit, within: Fit) -> Outcome:
    """Trust differences within periods, which no common shock can fake, and pool where both tell one story."""
    if within.outcome.p_value is None or pooled.outcome.p_value is None:
        return pooled.outcome
    share = float(np.trace(within.spread) / np.trace(pooled.spread))
    gap = within.slopes - pooled.slopes
    variance = max(within.noise * (1 - 2 * share) + pooled.noise * share, TINY * within.noise, TINY**2)
    agree = chdtrc(gap.size, np.vdot(gap, within.spread @ gap) / variance) > AGREEMENT
    supported = within.outcome.p_value <= SUPPORT and pooled.outcome.p_value < within.outcome.p_value
    return pooled.outcome if agree and (supported or share < LEAST_WITHIN) else within.outcome
