"""The fixed effects that one regression holds.

In a panel, instances and periods are always held, which gives the ordinary two-way estimate. Only where an
attribute feeds back into its causes, so that holding instances needs Nickell's correction, are they left to
the criterion, like the neighbours. No grouping is held within which the treatment does not vary.
"""

from collections.abc import Collection
from typing import NamedTuple

from trcd_asp.citests.regression import passes
from trcd_asp.effects.identification import Recipe, Unidentified
from trcd_asp.model.paths import short
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, PERIOD, Grouping, Groupings, ordered
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.groups import choose_groupings, groupings_of
from trcd_asp.stats.least_squares import orthonormal
from trcd_asp.stats.sampling import budget, sample_size, sampled
from trcd_asp.stats.settings import FEWEST_ROWS
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import line


class Holding(NamedTuple):
    absorbed: Groupings
    loose: Groupings
    """Needed, but the treatment varies only between them. The given variables' means stand in."""


def hold(frame: Frame, recipe: Recipe, echoed: bool, kinds: Collection[str] | None) -> Holding:
    """`kinds` are those that the user chose, if any."""
    wanted = _wanted(frame, recipe, echoed) if kinds is None else [*choose_groupings(frame, {}, 0, kinds)]
    moving = [each for each in recipe.instruments or recipe.carriers if len(frame[each].values)]
    # Within a neighbour's group, the peers' values of an attribute give the row's own away.
    crossing = [*moving, *(z for z in recipe.given if z.owner == recipe.effect and not z.path.lag)]
    absorbed: Groupings = ()
    for grouping in wanted:
        space = Space(frame, ordered([*absorbed, grouping]))
        if space.free < FEWEST_ROWS or any(passes(each, grouping) for each in crossing):
            continue
        if all(len(orthonormal(space[line(each)])) for each in moving):
            absorbed = space.groupings
    if recipe.traits and INSTANCE not in absorbed:
        raise Unidentified(
            f"the hidden {short(recipe.traits[0])} may bias it unless the instance is held fixed"
        )
    return Holding(absorbed, tuple(each for each in wanted if each.path and each not in absorbed))


def searched(frame: Frame, variables: int) -> Frame:
    """The rows on which terms are chosen: all, or a sample within the budget for their products."""
    size = sample_size(len(frame), budget((2 * variables) ** 2))
    return frame.frames.on(frame.item, sampled(frame.table, frame.rows, size), frame.unit)


def _wanted(frame: Frame, recipe: Recipe, echoed: bool) -> list[Grouping]:
    causes = (*recipe.carriers, *recipe.given)
    options = groupings_of(frame)
    found = {INSTANCE} if recipe.traits or not echoed else set()
    found.add(PERIOD)
    if INSTANCE not in found or any(each.path for each in options):
        equation = {recipe.effect: [*map(line, causes)]}
        found |= {*choose_groupings(searched(frame, len(causes) + 1), equation, 0.05)}
    return [each for each in options if each in found and each != OWN_TREND]
