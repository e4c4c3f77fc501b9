"""The mean difference between two worlds, from regressions of the outcome on the treatment: the g-formula.

For one treatment, it is the mean over the population of m(high, z) - m(low, z), where m is the fitted mean.
For a treatment that is held over several periods, the conditional expectations are iterated (Bang and Robins
2005): from the latest period back, the outcome is moved to where that period's setting would put it.
"""

from collections.abc import Sequence

import numpy as np

from trcd_asp.effects.equation import Equation
from trcd_asp.effects.quantity import Quantity
from trcd_asp.effects.treatment import Contrast, amounts
from trcd_asp.stats.least_squares import Mask
from trcd_asp.tables.dataset import Floats


def standardised(equation: Equation, contrast: Contrast, population: Mask | None = None) -> Quantity:
    """`population` marks rows of the outcome's table. Where effects differ, its being a sample counts too."""
    shares = _shares(equation, population)
    difference = equation.difference(*_worlds(equation, contrast))
    value = float(difference.slopes[0] @ shares)
    found = equation.quantity(value, equation.gradient(difference, shares[None]))
    if not equation.curved:
        return found
    sampling = equation.influence(shares, (difference.slopes[0] - value) * (shares > 0))
    return found + Quantity(0.0, (sampling,))


def iterated(equations: Sequence[Equation], contrast: Contrast, population: Mask | None) -> Quantity:
    """The equations come earliest first. They have no link, and share their rows."""
    low, high = (_in_world(equations, contrast, world, population) for world in (0, 1))
    difference = high - low
    exposed = tuple(each._replace(weights=-each.weights) for each in low.influences)
    return Quantity(difference.value, difference.influences, (*high.influences, *exposed))


def _in_world(
    equations: Sequence[Equation], contrast: Contrast, world: int, population: Mask | None
) -> Quantity:
    """How far the mean outcome lies from the observed one."""
    observed = amounts(equations[0].frame, equations[0].recipe.effect)
    outcome, stages = observed, []
    for equation in reversed(equations):
        fit, moved = equation.refitted(outcome), equation.moved_terms(_worlds(equation, contrast)[world])
        outcome = outcome + fit.coefficients @ moved
        stages.append((equation, fit, moved))
    worth = _shares(equations[0], population)
    value, influences = float((outcome - observed)[0] @ worth), []
    for equation, fit, moved in reversed(stages):
        weights = fit.weights(moved @ worth)
        influences.append(equation.influence(weights, fit.noise[0]))
        worth = worth + weights
    return Quantity(value, tuple(influences))


def _shares(equation: Equation, population: Mask | None) -> Floats:
    frame = equation.frame
    counted = frame[equation.recipe.causes[0]].present
    if population is not None:
        counted = counted & population[frame.rows]
    return np.asarray(counted / (counted.sum() or 1))


def _worlds(equation: Equation, contrast: Contrast) -> tuple[Floats, Floats]:
    """How far the treatment's columns move on each row. All members of its set are changed."""
    frame, (x,) = equation.frame, equation.recipe.causes
    members = frame[x].present.astype(float)
    if frame.source.column(x).aggregate == "sum":
        members = frame.source.sets.summary(x.path, (), frame.rows).size.astype(float)
    low = np.zeros((len(contrast.step), len(frame)))
    if contrast.start is not None:
        low = np.nan_to_num(contrast.start[:, None] * members - amounts(frame, x))
    return equation.scaling(x) @ low, equation.scaling(x) @ (low + contrast.step[:, None] * members)
