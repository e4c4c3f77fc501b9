"""The default test: a regression that keeps its level on linked rows and over time."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from trcd_asp.citests.design import Design, Periods, without
from trcd_asp.citests.kinship import Inflation, Kinship
from trcd_asp.citests.protocol import Outcome
from trcd_asp.citests.regressors import Mask, Regressors, Sample
from trcd_asp.citests.whitening import TINY, whitening
from trcd_asp.model.paths import Variable
from trcd_asp.support.cache import BoundedCache
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Data, Floats

FEWEST_ROWS = 8
FEWEST_FREE = 3
"""Degrees of freedom."""

FEW_ROWS = 2
MANY_ROWS = 50
"""Both count the rows that, in effect, hold a cause's variance."""

SPENT_UNITS = 6
"""What the mean, the trend and the slope take from the ties' own degrees of freedom."""

SUPPORT = 0.05
"""The level at which differences within periods must bear out an effect before periods are pooled."""

AGREEMENT = 0.01
"""The level at which the pooled effect counts as another than that within periods."""

LEAST_WITHIN = 0.2
"""A cause with a smaller share of its variance within periods varies, in effect, only over time."""

MOST_WITHIN = 0.9
"""With a larger share, pooling has nothing to add."""


class RegressionTest:
    """Tests whether `x` improves the regression of `y` on the given variables.

    A curved test also finds dependence that is not monotone.
    """

    def __init__(self, data: Data, curved: bool = False, sample: Sample | None = None) -> None:
        self.data = data
        self.curved = curved
        self.regressors = Regressors(data, curved, sample)
        self._kinships: BoundedCache[str, Kinship] = BoundedCache(4)
        self._periods: BoundedCache[tuple[str, bool, bytes], Periods] = BoundedCache(16)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.data, self.curved, self.regressors.sample)

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        outcome = Regression(self, y, (x, *given)).outcome(x, given)
        if not (self.curved and x.canonical) or outcome.p_value is None:
            return outcome
        # A curve such as a parabola shows from one side only, so both get half the level.
        back = Regression(self, x, (y, *given)).outcome(y, given)
        best = outcome if back.p_value is None else min(outcome, back)
        return best._replace(p_value=min(2 * (best.p_value or 0), 1.0))

    def periods(self, y: Variable, usable: Mask) -> Periods:
        """The rows that count for this effect. A fixed one counts each instance once, and has no trend."""
        item = self.data.schema[y.path.base]
        fixed = y.attribute in item.lifelong

        def build() -> Periods:
            instance, time = self.regressors.layout(item.name)
            if not fixed:
                return Periods(time, usable)
            chosen, rows = np.flatnonzero(usable), np.zeros_like(usable)
            rows[chosen[np.unique(instance[chosen], return_index=True)[1]]] = True
            return Periods(np.zeros_like(time), rows)

        return self._periods.get((item.name, fixed, np.packbits(usable).tobytes()), build)

    def kinship(self, base: str) -> Kinship:
        return self._kinships.get(base, lambda: Kinship(self.regressors, base))


class Fit(NamedTuple):
    """An outcome, with the slopes behind it. The matrices are on the scale of the regressors."""

    outcome: Outcome
    slopes: Floats = np.zeros(0)
    spread: Floats = np.zeros(0)
    """The Gram matrix of the cause's residuals."""
    noise: float = 0.0
    """The slopes' covariance is this over the spread."""


class Regression:
    """The questions about one effect and some variables, on the rows where none of them is missing."""

    def __init__(self, test: RegressionTest, y: Variable, variables: Sequence[Variable]) -> None:
        self._test, self._y = test, y
        self._parts = {variable: test.regressors.cause(variable) for variable in sorted(variables)}
        self._parts[y] = test.regressors.effect(y)
        self.periods = test.periods(y, np.logical_and.reduce([part.usable for part in self._parts.values()]))

    def outcome(self, x: Variable, given: Sequence[Variable]) -> Outcome:
        """Trust differences within periods, which no common shock can fake, and pool where both agree."""
        if not self.periods.panel or obstacle(x, self._y, self._together(x)):
            return self.fit(x, given, within=False).outcome
        within = self.fit(x, given, within=True)
        if within.outcome.p_value is None:
            return self.fit(x, given, within=False).outcome
        gram, xs = self._design.gram(False), self._columns[x]
        weights = without(gram, xs, self._held(given), self.periods.count)
        share = float(np.trace(within.spread) / max(np.vdot(weights @ gram, weights), TINY))
        if share > MOST_WITHIN or (share >= LEAST_WITHIN and within.outcome.p_value > SUPPORT):
            return within.outcome
        pooled = self.fit(x, given, within=False)
        if pooled.outcome.p_value is None or not _agree(pooled, within, share):
            return within.outcome
        return pooled.outcome if share < LEAST_WITHIN else min(within.outcome, pooled.outcome)

    def fit(self, x: Variable, given: Sequence[Variable], within: bool) -> Fit:
        """The test on differences within periods, or on all rows less the trend."""
        if reason := obstacle(x, self._y, self._together(x)):
            return self._untestable(reason)
        periods, design, rows = self.periods, self._design, self.periods.count
        xs, ys, held = self._columns[x], self._columns[self._y], self._held(given)
        held += self._drifts[x] * within
        gram = design.gram(within)
        residuals = design.combine(without(gram, xs + ys, held, rows), within)
        cause, effect = residuals[: len(xs)], residuals[len(xs) :]
        spread = cause @ cause.T
        to_cause, to_effect = whitening(spread, rows), whitening(effect @ effect.T, rows)
        for variable, scaling in ((x, to_cause), (self._y, to_effect)):
            if not len(scaling):
                return self._untestable(self._stillness(variable, gram))
        free = rows - periods.absorbed(within) - len(held) - len(to_cause) - len(to_effect) + 1
        if free < FEWEST_FREE:
            return self._untestable(f"{rows} rows are too few for {len(held) + len(xs)} regressors")
        cause, white = np.dot(to_cause, cause), np.dot(to_effect, effect)
        cross = cause @ white.T
        noise, factor = (
            white - np.dot(cross.T, cause),
            _unevenness(cause, white, cross, rows, self._together(x)),
        )
        if x.owner not in given and (own := self._test.regressors.own(x)) is not None:
            own = np.dot(to_cause, design.residuals(own * periods.rows, held, within))
            cross, factor = self._among_peers(x, cross, factor, own, white, within)
        kinship, freedom = self._test.kinship(x.path.base), float(free)
        if np.vdot(noise, noise) > TINY and (
            ties := kinship.inflation(x.path, cause, noise, periods, within)
        ):
            widening, freedom = _widening(ties, cross, free)
            factor *= widening
        outcome = pillai(cross, rows, free, factor, freedom)
        scatter = np.vdot(effect, effect) / len(effect) * np.vdot(noise, noise) / len(noise)
        return Fit(outcome, to_cause.T @ (cause @ effect.T), spread, float(factor * scatter / free))

    def residuals(self, variable: Variable, given: Sequence[Variable], within: bool) -> Floats:
        """What the given variables leave of one; 0 off the rows."""
        weights = without(
            self._design.gram(within), self._columns[variable], self._held(given), self.periods.count
        )
        return self._design.combine(weights, within)

    @cached_property
    def _design(self) -> Design:
        return Design(list(self._parts.values()), self.periods)

    @cached_property
    def _columns(self) -> dict[Variable, list[int]]:
        return dict(zip(self._parts, self._design.columns, strict=True))

    @cached_property
    def _drifts(self) -> dict[Variable, list[int]]:
        return dict(zip(self._parts, self._design.drifts, strict=True))

    def _held(self, given: Sequence[Variable]) -> list[int]:
        return [column for z in given for column in self._columns[z] + self._drifts[z]] + self._design.flags

    def _among_peers(
        self, x: Variable, cross: Floats, factor: float, own: Floats, effect: Floats, within: bool
    ) -> tuple[Floats, float]:
        """Moran's two corrections, for a cause made of the peers' values of an attribute that `y` shares in.

        Each row's own value is in the mean taken out of its peers', and each pair of peers counts twice.
        """
        shared = own @ effect.T
        present = self._parts[x].present * self.periods.weights
        absorbed = self.periods.leverage(within) @ present
        if within and self._drifts[x]:  # the mean is then that of the rows with peers alone
            absorbed = np.count_nonzero(self.periods.sums(present[None]))
        bias = shared * absorbed / (self.periods.count - self.periods.absorbed(within))
        return cross + bias, factor * float(1 + np.vdot(shared, shared) / (np.vdot(own, own) + TINY))

    def _together(self, x: Variable) -> int:
        return int(np.count_nonzero(self.periods.rows & self._parts[x].present))

    def _stillness(self, variable: Variable, gram: Floats) -> str:
        """Why nothing is left of a variable."""
        if not (columns := self._columns[variable]):
            return f"{variable} never varies"
        if not len(whitening(gram[columns][:, columns], self.periods.count)):
            return f"{variable} does not vary on these rows, but for a trend"
        return f"{variable} is determined by the given variables"

    def _untestable(self, reason: str) -> Fit:
        return Fit(Outcome(None, rows=self.periods.count, reason=reason))


def obstacle(x: Variable, y: Variable, together: int) -> str:
    """Why two variables that have values together on so many rows cannot be tested, if they cannot."""
    if together >= FEWEST_ROWS:
        return ""
    return f"{x} and {y} are seen together on {counted(together, 'row')}; a test needs {FEWEST_ROWS}"


def rounded(value: float) -> float:
    """Six digits, so that no result shows the order in which sums were taken."""
    return float(f"{value:.6g}")


def _unevenness(cause: Floats, effect: Floats, cross: Floats, rows: int, together: int) -> float:
    """White's variance over the usual one: large if both are spread out on the same few rows.

    A real effect spreads them out together too, by the cause's kurtosis. That is allowed for as far as
    empty sets explain it, or many rows bear it out.
    """
    weights = np.add.reduce(cause * cause)
    joint = rows * np.vdot(weights, np.add.reduce(effect * effect))
    peak, fit = float(np.vdot(weights, weights)) / len(cause) ** 2, float(np.vdot(cross, cross))
    if peak * FEW_ROWS > 1:  # a line through one wild row fits it perfectly, which proves nothing
        return max(float(joint) / cross.size / max(1 - fit / min(cross.shape), TINY), 1.0)
    kurtosis = rows * max(3 / together, min(peak, 1 / MANY_ROWS))
    certain = max(fit - 9 * float(joint) / rows, 0)  # beyond three standard errors
    return max(float(joint) / (cross.size + 2 * fit + (kurtosis - 3) * certain), 1.0)


def _widening(ties: Inflation, cross: Floats, free: int) -> tuple[float, float]:
    """The factor on the variance, and its degrees of freedom: the part due to ties rests on few units."""
    spare = np.maximum(ties.units - SPENT_UNITS, ties.units / 3)
    factors, evidence = 1 + ties.excess * (ties.units / spare)[:, None], cross**2 + TINY
    factor = float(evidence.sum() / (evidence / factors).sum())
    tied = (1 - 1 / factor) ** 2
    return factor, 1 / (tied / max(float(spare.min()), SPENT_UNITS) + (1 - tied) / free)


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


def _agree(pooled: Fit, within: Fit, share: float) -> bool:
    """Hausman's test of equal slopes, where this share of the cause's variance lies within periods."""
    gap = within.slopes - pooled.slopes
    variance = max(within.noise * (1 - 2 * share) + pooled.noise * share, TINY * within.noise, TINY**2)
    return bool(chdtrc(gap.size, np.vdot(gap, within.spread @ gap) / variance) > AGREEMENT)
