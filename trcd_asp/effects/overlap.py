"""Whether the rows of each arm have a like in the other, by the propensity score (Rosenbaum and Rubin 1983).

A row has no like if its odds of treatment are extreme, both in themselves and against the odds among all
rows. So a treatment that is rare everywhere does not lack overlap.
"""

from typing import NamedTuple

import numpy as np

from trcd_asp.effects.equation import Equation
from trcd_asp.effects.treatment import Contrast, amounts
from trcd_asp.stats.estimating import LOGIT, LinkedFit
from trcd_asp.stats.least_squares import orthonormal
from trcd_asp.stats.settings import NO_LIKE
from trcd_asp.stats.space import Space


class Overlap(NamedTuple):
    """The shares of rows that have no like in the other arm."""

    rows: float
    treated: float
    separate: bool
    """Whether the given variables decide the treatment, as at a cut-off."""


def overlap(equation: Equation, contrast: Contrast) -> Overlap | None:
    """None if an arm has no row."""
    values = amounts(equation.sample, equation.recipe.causes[0])
    arm = contrast.in_arm(values, treated=True)
    rows = arm | contrast.in_arm(values, treated=False)
    arm = arm[rows]
    if arm.all() or not arm.any():
        return None
    held = Space(equation.sample).matrix(equation.held)[:, rows]
    basis = orthonormal(held - held.mean(axis=1, keepdims=True))
    odds = LinkedFit(arm[None].astype(float), basis[:0], basis, LOGIT).predictor[0]
    usual, extreme = float(LOGIT.predictor(arm.mean())), -np.log(NO_LIKE)
    rare, sure = odds < min(usual, 0) - extreme, odds > max(usual, 0) + extreme
    separate = odds[arm].min() > odds[~arm].max()
    return Overlap(float(np.mean(rare | sure)), float(sure[arm].mean()), bool(separate))
