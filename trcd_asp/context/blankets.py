"""The terms that explain an attribute best, whatever their direction, and what instances add to them."""

from typing import NamedTuple

from trcd_asp.context.groups import clustering, lasting
from trcd_asp.regression.design import PERIOD
from trcd_asp.regression.family import Family
from trcd_asp.regression.stepwise import Chosen, Stepwise

LEVEL = 0.001
"""About the chance that an attribute gets a context of some kind without need."""


class Blanket(NamedTuple):
    """A family, and its best terms among all: in effect, the Markov blanket."""

    family: Family
    chosen: Chosen

    @classmethod
    def of(cls, family: Family, start: Chosen = frozenset()) -> "Blanket":
        """From a guess, and from some terms: attributes that follow a course may together keep it out."""
        prices = family.prices(term_level(family))
        search, guess = Stepwise(family.moments, prices), family.indispensable(prices)
        found = (search.polished(chosen=each) for each in ([start, guess] if start else [guess]))
        return cls(family, min(found, key=search.cost))


def term_level(family: Family) -> float:
    """The level at which a term joins a blanket."""
    return 10 * LEVEL / max(len(family.causes), 10)


def lasting_in(blanket: Blanket) -> float:
    """The p-value at which instances differ lastingly in an attribute.

    An unchanging attribute may be an outcome, given which its causes seem to differ so. It is left out too.
    """
    family, regressors = blanket.family, blanket.family.screen.designs.regressors
    if not (regressors.varies(family.effect) and family.moments.width):
        return 1.0
    schema = regressors.data.schema
    sure = [
        place
        for place in family.causes
        if all(x.attribute not in schema[x.path.item].unchanging for x in family.variables([place]))
    ]
    both = [blanket] if blanket.chosen <= {*sure} else [blanket, Blanket.of(family.but(causes=sure))]
    return max(lasting(*_beside_shocks(each)) for each in both)


def _beside_shocks(blanket: Blanket) -> Blanket:
    """With the period held if it has shocks, which would drown the differences between instances."""
    if blanket.family.screen.shares_periods and clustering(*blanket, PERIOD)[0] < LEVEL:
        return Blanket.of(blanket.family.but(held=[PERIOD]), blanket.chosen)
    return blanket
