"""What a design rests on, each as a figure and a verdict."""

from collections.abc import Mapping

import numpy as np

from trcd_asp.citests.statistic import rounded
from trcd_asp.effects.equation import Equation
from trcd_asp.effects.overlap import Overlap
from trcd_asp.effects.quantity import Clusters, Quantity
from trcd_asp.effects.result import Diagnostic
from trcd_asp.model.paths import short
from trcd_asp.stats.settings import ALPHA, FEWEST_CLUSTERS, HARDLY, RANK_TOLERANCE, WEAKEST_INSTRUMENT
from trcd_asp.tables.dataset import Integers


def of_overlap(found: Overlap, on_treated: bool) -> Diagnostic:
    text = f"{found.rows:.0%} of rows have no like in the other arm"
    if found.separate:
        text = "the given variables decide the treatment, so one effect for all rows is assumed"
    elif on_treated:
        text += f", and {found.treated:.0%} of the treated; the effect is that on the treated"
    elif found.rows > HARDLY:
        text += "; for those, the effect is extrapolated"
    return Diagnostic("overlap", rounded(found.rows), found.rows <= HARDLY and not found.separate, text)


def of_leads(leads: Mapping[int, Quantity], clusters: Clusters) -> Diagnostic:
    """With Bonferroni's correction."""
    p_value = min(1, len(leads) * min(each.spread(clusters).p_value(each.value) for each in leads.values()))
    verdict = "no sign" if p_value >= ALPHA else "signs"
    text = f"{verdict} that the treated moved apart before their start (p = {p_value:.2g})"
    return Diagnostic("leads", rounded(p_value), p_value >= ALPHA, text)


def of_own_trends(plain: Quantity, trended: Quantity, clusters: Clusters) -> Diagnostic:
    """Hausman's comparison of the two estimates, with their covariance."""
    gap = trended - plain
    p_value = gap.spread(clusters).p_value(gap.value)
    text = (
        f"with each instance's own trend held it is {trended.figure(clusters).interval}, "
        f"against {plain.value:.3g} without (p = {p_value:.2g})"
    )
    return Diagnostic("own trends", rounded(p_value), p_value >= ALPHA, text)


def of_first_stage(equation: Equation, clusters: Clusters) -> Diagnostic:
    """For the weakest cause, given the others (Sanderson and Windmeijer 2016), by the sandwich variance."""
    fit, instruments = equation.fit, equation.recipe.instruments
    spare = sum(len(equation.frame[each].values) for each in instruments) - equation.width + 1
    statistic = 0.0
    if len(fit.scaling) == equation.width:
        # A coefficient's weights times its own column come to 1, so that is the estimate under test.
        parts = map(equation.influence, fit.weights(np.eye(equation.width)), fit.first_stage_noise())
        variances = [Quantity(1, (each,)).spread(clusters).variance for each in parts]
        statistic = 1 / max(RANK_TOLERANCE, *variances) / spare
    strong, names = statistic >= WEAKEST_INSTRUMENT, ", ".join(map(short, instruments))
    text = f"{names} is {'strong enough' if strong else 'too weak'} in these data (F = {statistic:.1f})"
    return Diagnostic("first-stage F", rounded(statistic), strong, text)


def of_clusters(name: str, codes: Integers, arms: Integers | None) -> Diagnostic:
    """`arms` tells the rows of a treatment with two values apart."""
    count = len(np.unique(codes))
    fewest = count if arms is None else min(len(np.unique(codes[arms == each])) for each in np.unique(arms))
    text = f"{count:,} by {name}"
    if fewest < FEWEST_CLUSTERS:
        text += f", of which one arm has only {fewest}; the interval takes their noise to be like the others'"
    return Diagnostic("clusters", count, fewest >= FEWEST_CLUSTERS, text)
