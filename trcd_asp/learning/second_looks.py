"""Other sets that may separate the ends of an edge, from either end.

A hidden cause, or a missing value that the score filled with the mean, can leave a triangle where two edges
would do. But a set may also hide a real edge: where two paths cancel, or where it leaves one end too little
variation. So only those sets are proposed that such a cause would call for, and that leave the edge visible.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

from trcd_asp.citests.protocol import Question, Trial
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.regression.family import Family
from trcd_asp.regression.stepwise import Chosen

NO_EFFECT = 0.01
"""An edge that one test has shown goes only if another has a p-value above this."""

VISIBLE = 16
"""And only if the edge would have reached this statistic in that test."""

COMPLETE = 0.995
"""With values on this share of the rows, a variable's few gaps hardly matter to the score."""

Families = Mapping[Variable, tuple[Family, Chosen]]


def second_looks(
    trial: Trial, families: Families, neighbours: Mapping[Variable, Collection[Variable]]
) -> Iterator[Question]:
    """The causes of an end, with one common neighbour more or less, or with none, where the edge fades."""
    for x, y in Dependency(trial.x, trial.y).readings:
        family, chosen = families[y]
        places = family.screen.places
        if x not in places or not family.moments.width:
            continue
        start = {*family.variables(chosen)} - {x}
        partners = {
            z for term in chosen if x in family.variables([term]) for z in family.variables([term])
        } - {x}
        # Without a product's other factor its edge fades too, so that must be plainly tied to both ends.
        partners = {z for z in partners if not (_tied(family, z, y) and _tied(family, z, x))}
        thirds = {
            z
            for z in neighbours[y]
            if z not in {x, *partners} and z in places and not z.path.lag
            if x.owner in (z.owner, *(each.owner for each in neighbours[z.owner]))
        }
        if all(family.coverage[places[each]] >= COMPLETE for each in (x, *thirds)):
            # If a hidden cause makes the third a collider, the score had to give y all its causes as well.
            known = _attributes([x, *start]) if y == trial.y else set()
            thirds = {z for z in thirds & start if known and known >= _causes(families, z.owner)}
        if thirds:
            gain, spreads = _gain(family, chosen, x, start)
            inflation = max(gain / (trial.outcome.statistic or gain or 1), 1) if y == trial.y else 1
            sets = {
                frozenset(each) for each in [start - thirds, *(start ^ {z} for z in thirds)] if each != start
            }
            for (faded, left), given in sorted(
                (_gain(family, chosen, x, each), tuple(sorted(each))) for each in sets
            ):
                expected = gain / inflation * min(left[0] / spreads[0], 1) * min(left[1] / spreads[1], 1)
                # Filled with the mean, a variable separates only in part.
                coverage = min(family.coverage[places[z]] for z in {*start, *given})
                if expected > VISIBLE and faded < gain * (1 - 0.75 * coverage):
                    yield x, y, given


def _tied(family: Family, first: Variable, second: Variable) -> bool:
    places = family.screen.places
    return bool(family.moments.towards(places[second]).alone.gains[places[first]] > VISIBLE)


def _causes(families: Families, effect: Variable) -> set[tuple[Variable, int]]:
    family, chosen = families[effect]
    return _attributes(family.variables(chosen))


def _attributes(variables: Iterable[Variable]) -> set[tuple[Variable, int]]:
    return {(each.owner, each.path.lag) for each in variables}


def _gain(
    family: Family, chosen: Chosen, x: Variable, given: Collection[Variable]
) -> tuple[float, tuple[float, float]]:
    """What `x` adds to the given variables, and how much they leave of it and of the effect."""
    moments, places = family.moments, family.screen.places

    def terms(variables: set[Variable]) -> list[int]:
        bends = {term for term in chosen if variables.issuperset(family.variables([term]))}
        return [term for term in bends | {places[each] for each in variables} if moments.widths[term]]

    without, spread = moments.scan(terms({*given})), moments.columns(places[x])
    chance = max(int(moments.sizes[places[x]]) - 1, 0)  # what further labels would gain anyway
    gain = without.misfit - moments.scan(terms({x, *given})).misfit - chance
    return gain, (max(without.spreads[spread].sum(), 1e-300), without.unexplained)
