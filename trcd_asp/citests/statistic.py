"""The test statistic: the partial correlation of two variables, under the one sandwich variance.

With d degrees of freedom left and a design effect f, a partial correlation r gives

    F = d r^2 / ((1 - r^2) f),

which for f = 1 is the t-test of a coefficient. Where a side has several columns, Pillai's trace (1955) takes
the place of r^2, and each correlation in it is divided by its own design effect.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtrit

from trcd_asp.citests.protocol import Estimate, Outcome
from trcd_asp.model.paths import Variable
from trcd_asp.stats.covariance import DesignEffect, design_effect
from trcd_asp.stats.least_squares import leverage, orthonormal, residuals, share_of, whitening
from trcd_asp.stats.peers import among_peers
from trcd_asp.stats.settings import RANK_TOLERANCE
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Term, line
from trcd_asp.tables.dataset import Floats


class Regression(NamedTuple):
    """What one question holds fixed."""

    space: Space
    basis: Floats
    """Orthonormal columns for the given variables and the context."""
    given: tuple[Variable, ...]

    def left(self, *terms: Term) -> Floats:
        """What it leaves of some terms."""
        return residuals(self.space.matrix(terms), self.basis)


def partial_test(held: Regression, x: Variable, y: Variable, *shapes: Term) -> Outcome:
    """Whether the line of `x`, with these nonlinear terms, adds to the regression of `y`."""
    space, frame, rows = held.space, held.space.frame, len(held.space.frame)
    causes, outputs = held.left(line(x), *shapes), held.left(line(y))
    scaling, effect = whitening(causes @ causes.T, rows), orthonormal(outputs)
    for variable, rank in ((x, len(scaling)), (y, len(effect))):
        if not rank:
            return Outcome(None, rows=rows, reason=_stillness(held, variable))
    free = space.free - len(held.basis) - len(scaling) - len(effect) + 1
    if free < 2:
        return Outcome(None, rows=rows, reason=f"{rows} rows are too few for {rows - free} terms")

    cause = scaling @ causes
    hat = leverage(held.basis) + leverage(cause)
    noise = residuals(effect, cause)
    if len(cause) > 1 or len(effect) > 1:
        # Along their principal axes under HC3's weights, no result depends on how the columns were coded.
        weights = np.maximum(1 - hat, RANK_TOLERANCE) ** -2
        turn, other = _axes(cause, weights * leverage(noise)), _axes(noise, weights * leverage(cause))
        cause, scaling, effect, noise = turn @ cause, turn @ scaling, other @ effect, other @ noise
    corrections = space.correction(cause) if space.correction else None
    # A curve can soak up the very noise that ties the rows, so its test takes that from the line's fit.
    straight = residuals(effect, orthonormal(causes[: len(frame[x].values)])) if shapes else noise
    widened = design_effect(space, [x.path], cause, straight, hat, free, corrections)
    if shapes:
        widened = widened._replace(factor=widened.factor * share_of(straight, noise))
    of_line = scaling[:, : len(frame[x].values)]
    cross = cause @ effect.T
    if x.owner not in held.given and (peers := among_peers(space, held.basis, x, of_line, effect)):
        cross, widened = (
            cross + peers.bias,
            widened.times(DesignEffect.estimated(np.full((1, 1), peers.factor))),
        )

    unit = 0.0
    if not shapes and frame[x].is_number and frame[y].is_number:
        unit = scaling.item() * np.vdot(effect, outputs) * frame[x].scaling.item() / frame[y].scaling.item()
    return pillai(cross, widened, rows, free, float(unit))


def pillai(cross: Floats, widened: DesignEffect, rows: int, free: int, unit: float = 0.0) -> Outcome:
    """The test of the correlations in `cross`. `unit` is the slope that one of 1 would mean, if any."""
    rank, squares = min(cross.shape), np.square(cross) + RANK_TOLERANCE**2
    evidence = squares / widened.factor
    factor = float(squares.sum() / evidence.sum())
    freedom = float(evidence.sum() / (evidence / widened.freedom(free)).sum())
    share = min(float(squares.sum()) / rank, 1 - RANK_TOLERANCE)
    ratio = share / (1 - share) * rank * (free + rank - 1) / cross.size / factor
    slope, sign = None, int(np.sign(cross.item())) if cross.size == 1 else 0
    if unit:
        margin = float(stdtrit(freedom, 0.975)) * math.sqrt((1 - share) * factor / free) * abs(unit)
        estimate = unit * cross.item()
        slope = Estimate(*map(rounded, (estimate, estimate - margin, estimate + margin)))
    p_value = float(fdtrc(cross.size, rank * (freedom + rank - 1), ratio))
    statistic = -free * rank * math.log1p(-share) / factor
    return Outcome(rounded(p_value), rounded(math.sqrt(share)), sign, rows, rounded(statistic), slope=slope)


def rounded(value: float) -> float:
    """Six digits, so that no result shows the order in which sums were taken."""
    return float(f"{value:.6g}")


def _axes(columns: Floats, weights: Floats) -> Floats:
    if len(columns) == 1:
        return np.ones((1, 1))
    return np.asarray(np.linalg.eigh((columns * weights) @ columns.T)[1].T)


def _stillness(held: Regression, variable: Variable) -> str:
    """Why nothing is left of a variable."""
    if not len(held.space.frame[variable].values):
        return f"{variable} never varies on these rows"
    if not len(orthonormal(held.space[line(variable)])):
        return f"{variable} does not vary within each {held.space.groupings[-1].kind}"
    return f"{variable} is determined by the given variables and the context"
