"""The context that one equation holds fixed."""

import numpy as np
from scipy.special import fdtrc

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.context.blankets import LEVEL
from trcd_asp.effects.identification import Recipe, Unidentified
from trcd_asp.model.paths import short
from trcd_asp.regression.design import COURSES, INSTANCE, PERIOD, Context, Frame, Term
from trcd_asp.regression.regressors import Mask, neighbour_paths
from trcd_asp.regression.shapes import line
from trcd_asp.regression.space import Partition
from trcd_asp.regression.whitening import TINY, beyond, orthonormal
from trcd_asp.tables.dataset import Floats, Integers


def hold(test: RegressionTest, recipe: Recipe, echoed: bool, chosen: bool) -> tuple[Frame, list[Term]]:
    """The frame and the context's columns: the survey's and, unless the user has `chosen`, any more it needs.

    The survey lets any attribute explain a context away, though the model may not list it as a cause.
    """
    designs, y, item = test.designs, recipe.effect, recipe.effect.path.base
    variables = (*recipe.carriers, *recipe.given, *recipe.instruments)
    usable = np.logical_and.reduce([designs.regressors[each].usable for each in (y, *variables)])
    moving = [each for each in recipe.instruments or recipe.carriers if len(designs.regressors[each].values)]

    def context(held: list[Context]) -> tuple[Frame, list[Term]]:
        frame, terms = test.holding.context(moving, y, recipe.given, usable, held)
        return frame._replace(echoed=echoed), terms

    held = [*test.survey.needs(y).held]
    if recipe.traits:
        held += [INSTANCE] * (not chosen and INSTANCE not in held)
        if INSTANCE not in context(held)[0].groupings:
            raise Unidentified(
                f"the hidden {short(recipe.traits[0])} may bias it unless the instance is held fixed"
            )
    if chosen:
        return context(held)
    if any(each.kind in COURSES for each in held) and PERIOD not in held:
        held.append(PERIOD)  # where a period has rows to compare, its own level takes in any course
    options = [INSTANCE, PERIOD] * designs.regressors.varies(y)
    options += [Context("neighbour", path) for path in neighbour_paths(test.data.schema, item)]
    for option in options:
        frame, terms = context(held)
        codes = designs.codes(item, option)
        taken = option.kind in {each.kind for each in frame.groupings}
        if taken or codes is None or option not in context([*held, option])[0].groupings:
            continue
        if option == PERIOD and INSTANCE in frame.groupings and not echoed:
            held.append(option)  # it costs little, and makes this the ordinary two-way estimate
            continue
        basis = orthonormal(designs.matrix(frame, [*terms, *map(line, variables)], variables), len(usable))
        residuals = beyond(basis, designs.columns(frame, line(y)))
        if _alike(residuals, codes, designs.space(frame).rows) < LEVEL:
            held.append(option)
    return context(held)


def _alike(residuals: Floats, codes: Integers, rows: Mask) -> float:
    """The p-value of the F-test that residuals have no level of their own in each group."""
    groups, count, width = Partition(codes, rows), int(rows.sum()), len(residuals)
    between, whole = float((groups.means(residuals) ** 2).sum()), float((residuals**2).sum())
    if not 1 < groups.count <= count / 2 or whole <= TINY * count:
        return 1.0
    ratio = between / (groups.count - 1) / max((whole - between) / (count - groups.count), TINY)
    return float(fdtrc((groups.count - 1) * width, (count - groups.count) * width, ratio))
