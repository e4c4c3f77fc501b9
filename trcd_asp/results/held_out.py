"""A driver's gain and replication, by two-fold cross-validation of its own terms.

The other drivers and the context are taken out of the effect y and of the driver's columns X. Slopes b are
fitted on one half of the rows, and predict X b on the other half.

- The gain is |y|^2 - |y - X b|^2 over both halves, as a share of the effect's whole sum of squares.
- A half bears the driver out if X b and y go together there, under the one sandwich variance. For a single
  line this says that the slope is significant in that half, and has the sign of the other half's.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr

from trcd_asp.citests.statistic import Regression, rounded
from trcd_asp.model.paths import Variable
from trcd_asp.results.drivers import HeldOut
from trcd_asp.results.records import Edge
from trcd_asp.stats.covariance import design_effect
from trcd_asp.stats.criterion import Criterion
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import Mask, coefficients, extended, leverage, orthonormal, residuals
from trcd_asp.stats.offers import Offers, Residuals
from trcd_asp.stats.sampling import sampled
from trcd_asp.stats.settings import RANK_TOLERANCE, SEPARATED
from trcd_asp.stats.terms import Term, flags, line
from trcd_asp.tables.dataset import Floats


def held_out(held: Regression, edges: Sequence[Edge]) -> HeldOut:
    """`held` is the regression of the edges' effect on its other drivers."""
    frame, effect = held.space.frame, edges[0].dependency.effect
    causes = [edge.dependency.cause for edge in edges]
    held = held._replace(basis=extended(held.basis, held.space.matrix(flags(frame, causes))))
    bent = [edge.dependency.cause for edge in edges if edge.trial and edge.trial.outcome.shape]
    inputs = held.left(*map(line, causes), *_nonlinear_terms(held, causes, bent, effect))
    outputs = held.left(line(effect))

    halves = [half for split in _splits(frame) for half in (split, ~split)]
    predictions = [coefficients(outputs[:, ~half], inputs[:, ~half]) @ inputs * half for half in halves]
    errors = outputs - predictions[0] - predictions[1]
    whole = frame[effect].values
    gain = (np.vdot(outputs, outputs) - np.vdot(errors, errors)) / np.vdot(whole, whole)
    replicates = _borne_out(held, causes, inputs, outputs, predictions)
    return HeldOut(rounded(float(np.clip(gain, 0, 1))), replicates)


def _splits(frame: Frame) -> list[Mask]:
    """A random half of the instances or of the runs of periods and, over time, also the earlier half."""
    drawn = np.isin(frame.rows, sampled(frame.table, frame.rows, len(frame) // 2))
    if not frame.timed or frame.time[0] == frame.time[-1]:
        return [drawn]
    return [drawn, frame.time <= min(int(np.median(frame.time)), int(frame.time[-1]) - 1)]


def _nonlinear_terms(
    held: Regression, causes: Sequence[Variable], bent: Sequence[Variable], effect: Variable
) -> list[Term]:
    """The best curve or interaction of each cause whose test found one.

    A slope that breaks in time is left as one line, since the halves are there to expose it.
    """
    if not bent:
        return []
    space, basis = held.space, extended(held.basis, held.space.matrix(map(line, causes)))
    fit = Residuals(basis, orthonormal(residuals(space[line(effect)], basis)), space.free - len(basis))
    periods = int(np.ptp(space.frame.time)) + 1
    criterion = Criterion.bic(len(space.frame), len(held.given) + 1, periods)
    offers = Offers(space, criterion, [*held.given, *causes])
    best = (term for cause in bent for term in offers.shapes(fit, cause)[:1])
    return [term for term in best if term.kind != "slope break"]


def _borne_out(
    held: Regression,
    causes: Sequence[Variable],
    inputs: Floats,
    outputs: Floats,
    predictions: Sequence[Floats],
) -> bool:
    """Whether each half's outputs go with their prediction. Of labels, the best predicted mix counts."""
    fitted = orthonormal(inputs)
    free = held.space.free - len(held.basis) - len(fitted)
    mixes = np.array([np.linalg.eigh(each @ each.T)[1][:, -1] for each in predictions])
    weights = np.array([mix @ each for mix, each in zip(mixes, predictions, strict=True)])
    lengths = np.linalg.norm(weights, axis=1, keepdims=True)
    if free < 1 or lengths.min() ** 2 < RANK_TOLERANCE * len(held.space.frame):
        return False
    weights, targets = weights / lengths, mixes @ outputs
    noise = residuals(targets, fitted)
    paths, hat = [each.path for each in causes], leverage(held.basis) + leverage(fitted)
    widened = design_effect(held.space, paths, weights, noise, hat, free)
    variances = np.maximum(np.vecdot(noise, noise), RANK_TOLERANCE) / free * widened.factor.diagonal()
    p_values = 2 * stdtr(widened.freedom(free).diagonal(), -np.vecdot(weights, targets) / np.sqrt(variances))
    return bool(p_values.max() < SEPARATED)
