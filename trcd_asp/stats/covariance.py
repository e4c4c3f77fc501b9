"""The one sandwich variance, for tests and effects.

An estimate is a weighted sum w'y of the outcome's rows, where w has length 1. Its variance is the classical
s^2, times a design effect for each way in which the rows fall short of being alike and independent:

- unequal spread, by MacKinnon and White's HC3 (1985): sum of w_i^2 e_i^2 / (1 - h_i)^2, over s^2;
- tied rows, by the dependence kernel;
- the correction for Nickell's bias, which is itself estimated.

None counts as less than 1. Each is estimated, so Satterthwaite's approximation (1946) gives the degrees of
freedom: a design effect f with u of its own adds (1 - 1/f)^2 / u to their inverse.

An effect may rest on several regressions. Its error is then the sum of their influences w_i e_i, whose
variances are added with their covariances. It has one more design effect, since it may differ between
clusters: the jackknife's sum of (w_g'e_g / (1 - h_g))^2 over clusters g (Bell and McCaffrey 2002).
"""

from collections.abc import Iterable, Mapping, Sequence
from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from trcd_asp.model.paths import Path
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, group_basis
from trcd_asp.stats.kernels import ties
from trcd_asp.stats.settings import (
    FEWEST_CLUSTERS,
    FEWEST_UNITS,
    NICKELL_INFLATION,
    RANK_TOLERANCE,
    SPENT_UNITS,
)
from trcd_asp.stats.space import Space
from trcd_asp.tables.dataset import Floats, Integers


class DesignEffect(NamedTuple):
    """How many times a variance exceeds the classical one, for each column of weights and of residuals."""

    factor: Floats
    doubt: Floats
    """What estimating it adds to the inverse of the degrees of freedom."""

    @classmethod
    def estimated(cls, factor: Floats, units: Floats | float = np.inf) -> "DesignEffect":
        """From so many independent units."""
        return cls(factor, (1 - 1 / factor) ** 2 / units)

    def times(self, other: "DesignEffect") -> "DesignEffect":
        return DesignEffect(self.factor * other.factor, self.doubt + other.doubt)

    def freedom(self, free: int) -> Floats:
        """Satterthwaite's degrees of freedom, where the classical variance has so many."""
        return np.asarray(np.minimum(1 / (self.doubt + (1 - (1 - 1 / self.factor) ** 2) / free), free))


def design_effect(
    space: Space,
    paths: Iterable[Path],
    weights: Floats,
    noise: Floats,
    leverage: Floats,
    free: int,
    corrections: Floats | None = None,
) -> DesignEffect:
    """For columns of weights, each of length 1, that come from variables on these paths.

    `noise` holds the residuals of the whole fit, `leverage` its hat values and `free` its degrees of freedom.
    `corrections` is the part of the weights that was added against Nickell's bias.
    """
    found = _unequal_spread(space, weights, noise, leverage, free)
    if tied := ties(space.frame, paths, weights, noise, space.free + 1):
        spare = np.maximum(tied.units - SPENT_UNITS, tied.units / 3)[:, None]
        factor = 1 + tied.excess * tied.units[:, None] / spare
        found = found.times(DesignEffect.estimated(factor, np.maximum(spare, FEWEST_UNITS)))
    if OWN_TREND in space.groupings:  # what that leaves of an instance's covariance, no kernel spans
        by_instance = _by_instance(space, weights, noise, free)
        larger = by_instance.factor > found.factor
        found = DesignEffect(*(np.where(larger, *both) for both in zip(by_instance, found, strict=True)))
    if corrections is not None:
        share = np.vecdot(corrections, corrections)[:, None]
        found = found.times(DesignEffect.estimated(1 + NICKELL_INFLATION * share))
    return found


def _by_instance(space: Space, weights: Floats, noise: Floats, free: int) -> DesignEffect:
    """Liang and Zeger's variance (1986), with each instance as a cluster."""
    codes = space.frame.instance
    totals = np.array([[np.bincount(codes, each * other) for other in noise] for each in weights])
    factor = np.vecdot(totals, totals) * free / np.maximum(np.vecdot(noise, noise), RANK_TOLERANCE)
    return DesignEffect.estimated(np.maximum(factor, 1), totals.shape[-1])


def _unequal_spread(
    space: Space, weights: Floats, noise: Floats, leverage: Floats, free: int
) -> DesignEffect:
    """Absorbed groups shrink each residual. That is undone once, and not twice as HC3 would.

    A row that is fitted exactly says nothing of its own noise, and counts with the classical variance.
    """
    squares, kept = np.square(weights), _kept(space)
    left = np.maximum(np.abs(kept * (1 - 1 / len(kept)) - leverage), RANK_TOLERANCE)
    classical = np.maximum(np.vecdot(noise, noise), RANK_TOLERANCE) / free
    ratios = np.square(noise) * (kept / left**2) / classical[:, None] + (left == RANK_TOLERANCE)
    return DesignEffect.estimated(np.maximum(squares @ ratios.T, 1), 1 / np.vecdot(squares, squares)[:, None])


def _kept(space: Space) -> Floats:
    """The share of each row's variance that the absorbed groups leave, beside what a mean alone would.

    Over several groupings the shares multiply, which is exact in a balanced panel.
    """

    def build() -> Floats:
        hats = {each: group_basis(space.frame, each) ** 2 for each in space.groupings}
        if OWN_TREND in hats:  # it is orthogonal to the instances' levels
            hats[INSTANCE] += hats.pop(OWN_TREND)
        rows = len(space.frame)
        return np.prod([1 - hat for hat in hats.values()], axis=0) / (1 - 1 / rows) if hats else np.ones(rows)

    return space.frame.keep((_kept, space.groupings), build)


class ErrorPart(NamedTuple):
    """One regression's part in the error of an estimate: the sum of weight times noise over its rows."""

    space: Space
    paths: Sequence[Path]
    weights: Floats
    noise: Floats
    basis: Floats
    """Orthonormal columns for all that the regression fits."""
    leverage: Floats


class Spread(NamedTuple):
    variance: float
    freedom: float

    @classmethod
    def of_sum(cls, spreads: Sequence["Spread"]) -> "Spread":
        """For independent parts."""
        total = sum(each.variance for each in spreads)
        if not total:
            return cls(0.0, np.inf)
        return cls(total, 1 / sum((each.variance / total) ** 2 / each.freedom for each in spreads))

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return float(stdtrit(self.freedom, 0.975) * self.variance**0.5)

    def p_value(self, estimate: float) -> float:
        """Two-sided, against 0."""
        if not self.variance:
            return float(not estimate)
        return float(2 * stdtr(self.freedom, -abs(estimate) / self.variance**0.5))


def sandwich(parts: Iterable[ErrorPart], clusters: Mapping[str, Sequence[Integers]]) -> Spread:
    """The variance of an estimate. `clusters` has, for each item, ways to group the rows of its table.

    The noise of one item is taken to be independent of another's.
    """
    by_item: dict[str, list[ErrorPart]] = {}
    for part in parts:
        if part.weights.any() and part.noise.any():
            by_item.setdefault(part.space.frame.item, []).append(part)
    spreads = []
    for item, some in by_item.items():
        plain = _correlated(some)
        clustered = [_clustered(some, codes, plain) for codes in clusters.get(item, ())]
        spreads.append(max([plain, *clustered], key=lambda spread: spread.margin))
    return Spread.of_sum(spreads)


def _alone(part: ErrorPart) -> Spread:
    length, free = np.linalg.norm(part.weights), max(part.space.free - len(part.basis), 1)
    spread = np.linalg.norm(part.noise)
    weights, noise = part.weights[None] / length, part.noise[None] / spread
    corrections = part.space.correction(weights) if part.space.correction else None
    widened = design_effect(part.space, part.paths, weights, noise, part.leverage, free, corrections)
    return Spread(float((length * spread) ** 2 / free * widened.factor.item()), widened.freedom(free).item())


def _correlated(parts: Sequence[ErrorPart]) -> Spread:
    """Regressions are as correlated as their influences, summed over runs of an instance's rows."""
    spreads = [*map(_alone, parts)]
    if len(parts) == 1:
        return spreads[0]
    table = parts[0].space.frame.table
    periods, instances = int(table.time[-1]) + 1, int(table.instance.max()) + 1
    runs = max(isqrt(len(table)) // instances, 1)
    units = table.instance * runs + table.time * runs // periods
    sums = np.array([_totals(part, units, part.weights * part.noise) for part in parts])
    sums *= (np.sqrt([each.variance for each in spreads]) / np.linalg.norm(sums, axis=1))[:, None]
    return Spread(float(np.square(sums.sum(axis=0)).sum()), Spread.of_sum(spreads).freedom)


def _clustered(parts: Sequence[ErrorPart], codes: Integers, plain: Spread) -> Spread:
    """A cluster's leverage h_g is the share of its weights' sum of squares that the fit could reproduce."""
    sums, masses = np.zeros((2, int(codes.max()) + 1))
    for part in parts:
        mass, rows = _totals(part, codes, part.weights**2), len(part.weights)
        fitted = sum(_totals(part, codes, column * part.weights) ** 2 for column in part.basis)
        hat = fitted / np.where(mass > 0, mass, np.inf) + _totals(part, codes, np.ones(rows)) / rows
        # The residuals of a cluster that decides a coefficient alone say nothing of its noise.
        kept = np.maximum(1 - hat, 1 / FEWEST_CLUSTERS)
        sums += _totals(part, codes, part.weights * part.noise) / kept
        masses += mass * np.vdot(part.noise, part.noise) / rows
    count = np.count_nonzero(masses)
    variance = float(np.vdot(sums, sums)) * (count - 1) / count
    if count < FEWEST_CLUSTERS or variance <= plain.variance:
        return plain
    units = max(masses.sum() ** 2 / np.vdot(masses, masses) - 1, FEWEST_UNITS)
    explained = plain.variance / variance
    return Spread(variance, 1 / ((1 - explained) ** 2 / units + (1 - (1 - explained) ** 2) / plain.freedom))


def _totals(part: ErrorPart, codes: Integers, values: Floats) -> Floats:
    """The sums of a regression's rows, in groups that number the rows of the whole table."""
    return np.asarray(np.bincount(codes[part.space.frame.rows], values, int(codes.max()) + 1))
