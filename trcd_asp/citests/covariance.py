"""The test statistic: the correlation of two residuals, under one sandwich variance.

Columns come as arrays of columns by rows. A further axis in front of those holds many tests at once.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtrit

from trcd_asp.citests.protocol import Estimate, Outcome
from trcd_asp.model.paths import Path
from trcd_asp.regression.design import Designs, Frame
from trcd_asp.regression.kernels import Inflation
from trcd_asp.regression.whitening import TINY
from trcd_asp.tables.dataset import Floats

SPENT_UNITS = 6
"""What the mean, the context and the slope take from the ties' own degrees of freedom."""

FEWEST_UNITS = 2.5
"""The degrees of freedom of the ties never count as fewer. Two random walks then keep the level."""


class Widening(NamedTuple):
    """How many times a variance exceeds that of independent rows of equal spread."""

    factors: Floats
    """For each column of the cause and each of the effect."""
    units: Floats | float = math.inf
    """The degrees of freedom of the part beyond 1."""


def widenings(
    designs: Designs,
    frame: Frame,
    path: Path,
    cause: Floats,
    noise: Floats,
    leverage: Floats,
    bent: bool = False,
) -> list[Widening]:
    """For the orthonormal residuals of a cause on this path, and the effect's. `leverage` is the design's."""
    space, chances = designs.space(frame), designs.digest(frame).chances if frame.digested else None
    found = [by_spread(cause, noise, leverage, space.count, chances)]
    if frame.corrected:
        # A curve has the echo of its line in each instance, with a slope that differs by level.
        factors = by_echo(designs.echoes(frame, cause)).factors
        found.append(Widening(np.maximum(factors, np.sqrt(factors[0])) if bent else factors))
    if ties := designs.kernels(frame.item).inflation(path, cause, noise, space):
        found.append(by_ties(ties))
    return found


def by_spread(
    cause: Floats, noise: Floats, leverage: Floats, rows: int, chances: Floats | None = None
) -> Widening:
    """White's jackknife variance (HC3) of orthonormal columns, as far as it exceeds chance.

    `chances` are those of the rows of a digest.
    """
    fourth, squares = np.square(cause), np.square(noise)
    weights = fourth[..., 0, :] if cause.shape[-2] == 1 else np.add.reduce(fourth, axis=-2)
    rest = leverage + weights
    scale, sampled = rows * (1 - np.add.reduce(rest, axis=-1, keepdims=True) / rows) ** 2, fourth
    if chances is not None:
        rest, sampled = np.multiply(rest, chances, out=rest), fourth * chances
    np.maximum(np.subtract(1, rest, out=rest), 1e-6, out=rest)
    squares /= np.square(rest, out=rest)[..., None, :]
    factors = sampled @ squares.mT * (scale / np.maximum(np.vecdot(noise, noise), TINY))[..., None, :]
    excess = np.maximum(factors - 1, TINY)
    excess -= np.minimum(8 / noise.shape[-1] / excess, excess)  # that is its variance under normal noise
    return Widening(1 + excess, cause.shape[-2] / np.add.reduce(np.vecdot(fourth, sampled), axis=-1))


def by_echo(echoes: Floats) -> Widening:
    """The echo in a cause is itself estimated. The factor is fitted to simulated short panels."""
    return Widening(1 + 5 * np.vecdot(echoes, echoes)[..., None])


def by_ties(ties: Inflation) -> Widening:
    spare = np.maximum(ties.units - SPENT_UNITS, ties.units / 3)
    factors = 1 + ties.excess * (ties.units / spare)[..., None]
    return Widening(factors, np.maximum(spare.min(axis=-1), FEWEST_UNITS))


def widened(evidence: Floats, free: int, widenings: Iterable[Widening]) -> tuple[float, float]:
    """Their joint factor on these squared correlations, and Satterthwaite's degrees of freedom."""
    steps = []
    for factors, units in widenings:
        step = (
            factors.item() if factors.size == 1 else evidence.sum() / (evidence := evidence / factors).sum()
        )
        steps.append((float(step), float(units)))
    return _joint(steps, free)


def pillai(cross: Floats, rows: int, free: int, widenings: Iterable[Widening], unit: float = 0.0) -> Outcome:
    """Pillai's test of the correlations in `cross`, which for one column a side is the t-test.

    `unit` is the slope that a correlation of 1 would mean, or 0 where there is no one slope.
    """
    size = cross.item() if cross.size == 1 else math.sqrt(np.vdot(cross, cross))
    joint = widened(cross * cross + TINY**2, free, widenings)
    return _outcome(size, cross.size, min(cross.shape), rows, free, *joint, unit)


def students(
    correlations: Floats, rows: int, free: int, widenings: Sequence[Widening], units: Floats
) -> Iterator[Outcome]:
    """The same for many tests with one column a side."""
    steps = (
        zip(factors.ravel().tolist(), (freedom + np.zeros(len(units))).tolist(), strict=True)
        for factors, freedom in widenings
    )
    for correlation, unit, *own in zip(correlations.tolist(), units.tolist(), *steps, strict=True):
        yield _outcome(correlation, 1, 1, rows, free, *_joint(own, free), unit)


def _joint(steps: Iterable[tuple[float, float]], free: int) -> tuple[float, float]:
    factor, unsure = 1.0, 0.0
    for step, units in steps:
        factor, unsure = factor * step, unsure + (1 - 1 / step) ** 2 / units
    return factor, 1 / (unsure + (1 - (1 - 1 / factor) ** 2) / free)


def _outcome(
    size: float, count: int, rank: int, rows: int, free: int, factor: float, freedom: float, unit: float
) -> Outcome:
    """`size` is the norm of so many correlations, with its sign if there is one alone."""
    share, freedom = min(size * size / rank, 1 - TINY), min(freedom, free)
    ratio = share / (1 - share) * rank * (free + rank - 1) / count / factor
    slope = None
    if unit:
        margin = float(stdtrit(float(freedom), 0.975)) * math.sqrt((1 - share) * factor / free)
        slope = Estimate(
            rounded(unit * size), rounded(unit * (size - margin)), rounded(unit * (size + margin))
        )
    p_value = rounded(float(fdtrc(float(count), rank * (freedom + rank - 1.0), ratio)))
    sign, statistic = (size > 0) - (size < 0) if count == 1 else 0, -free * rank * math.log1p(-share) / factor
    return Outcome(p_value, rounded(math.sqrt(share)), sign, rows, rounded(statistic), slope=slope)


def least(outcomes: Sequence[tuple[Outcome, float]]) -> Outcome:
    """The clearest of several tests, each with its share of the level. The slope is the first one's."""
    scaled = [
        outcome._replace(p_value=rounded(min(outcome.p_value / share, 1.0)), slope=outcomes[0][0].slope)
        for outcome, share in outcomes
        if outcome.p_value is not None
    ]
    return min(scaled, key=lambda outcome: (outcome.p_value, -(outcome.statistic or 0)))


def rounded(value: float) -> float:
    """Six digits, so that no result shows the order in which sums were taken."""
    return float(f"{value:.6g}")
