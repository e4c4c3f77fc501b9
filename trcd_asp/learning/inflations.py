"""A rough allowance for tied rows in the screen, so that the test rejects few of its proposals."""

from collections.abc import Collection

import numpy as np

from trcd_asp.citests.regression import FEWEST_ROWS, MOST_WITHIN, Regression, RegressionTest
from trcd_asp.citests.whitening import TINY
from trcd_asp.learning.screening import Screen
from trcd_asp.model.paths import Variable
from trcd_asp.tables.dataset import Floats


def allow_for_ties(
    test: RegressionTest, each: Screen, causes: Collection[int], profiles: dict[int, list[Floats]]
) -> bool:
    """If the rows stay tied after these causes, set the screen's inflations and say so.

    `profiles` holds what the effects of one item can share.
    """
    kinship, given = test.kinship(each.effect.path.base), [each.variables[cause] for cause in sorted(causes)]
    if kinship.untied or not each.pooled.width:
        return False
    regression, tied = Regression(test, each.effect, given), False
    if regression.periods.count < FEWEST_ROWS:
        return False
    for within, moments in ((False, each.pooled), (True, each.within)):
        if moments is None or moments.scan(causes).unexplained < 10 * TINY:
            continue
        noise = regression.residuals(each.effect, given, within)
        if not noise.any() or (exposure := kinship.exposure(noise, regression.periods, within)) is None:
            continue
        tied, varies = True, each.testable & ~np.isnan(moments.scan(()).shares)
        for cause in sorted(filter(varies.item, each.causes), key=each.variables.__getitem__):
            if cause not in profiles:
                profiles[cause] = _profiles(test, each.effect, each.variables[cause])
            moments.inflations[cause] = max(round(float(np.vdot(exposure, profiles[cause][within])), 3), 1)
    return tied


def _profiles(test: RegressionTest, effect: Variable, cause: Variable) -> list[Floats]:
    """The ties that a cause shows: pooled, and within periods."""
    regression, kinship = Regression(test, effect, [cause]), test.kinship(effect.path.base)
    pooled, within = (regression.residuals(cause, (), within) for within in (False, True))
    share, profile = np.vdot(within, within) / (np.vdot(pooled, pooled) + TINY), kinship.profile(pooled)
    return [profile, kinship.profile(within) if TINY < share < MOST_WITHIN else profile]
