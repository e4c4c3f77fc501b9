"""The fixed effects that one regression holds.

In a panel, instances and periods are always held, which gives the ordinary two-way estimate. Only where
holding instances would bring Nickell's bias are they left to the criterion, like the neighbours. No grouping
is held within which the treatment does not vary.
"""

from collections.abc import Collection

from trcd_asp.citests.regression import passes
from trcd_asp.effects.plan import Recipe, Unidentified
from trcd_asp.model.paths import short
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, PERIOD, Grouping, Groupings, ordered
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.groups import choose_groupings, groupings_of
from trcd_asp.stats.least_squares import orthonormal
from trcd_asp.stats.settings import FEWEST_ROWS, SEPARATED
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import line


def hold(
    frame: Frame, sample: Frame, recipe: Recipe, kinds: Collection[str] | None
) -> tuple[Groupings, Groupings]:
    """Those to absorb, and the neighbours that are needed but cannot be. `kinds` is the user's choice."""
    wanted = (
        _wanted(frame, sample, recipe) if kinds is None else choose_groupings(frame, {}, SEPARATED, kinds)
    )
    moving = [each for each in recipe.instruments or recipe.causes if len(frame[each].values)]
    # Within a neighbour's group, the peers' values of an attribute give the row's own away.
    crossing = [*moving, *(z for z in recipe.given if z.owner == recipe.effect and not z.path.lag)]
    absorbed: Groupings = ()
    for grouping in wanted:
        space = Space(frame, ordered([*absorbed, grouping]))
        if space.free < FEWEST_ROWS or any(passes(each, grouping) for each in crossing):
            continue
        if all(len(orthonormal(block)) for block in space.blocks(map(line, moving))):
            absorbed = space.groupings
    if recipe.traits and INSTANCE not in absorbed:
        trait = short(recipe.traits[0])
        raise Unidentified(f"the hidden {trait} may bias it unless the instance is held fixed")
    return absorbed, tuple(each for each in wanted if each.path and each not in absorbed)


def _wanted(frame: Frame, sample: Frame, recipe: Recipe) -> list[Grouping]:
    options, found = groupings_of(frame), {PERIOD}
    if recipe.dynamic or any(each.path for each in options):
        lines = [*map(line, (*recipe.causes, *recipe.given))]
        found.update(choose_groupings(sample, {recipe.effect: lines}, SEPARATED))
    if recipe.traits or not recipe.dynamic:
        found.add(INSTANCE)
    elif recipe.lingering:
        found.discard(INSTANCE)
    return [each for each in options if each in found and each != OWN_TREND]
