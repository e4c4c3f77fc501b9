"""What the data say about each unshielded triple."""

from collections.abc import Sequence

from trcd_asp.discovery.selection import Selection
from trcd_asp.independence.evidence import Evidence, Weigh
from trcd_asp.independence.protocol import Trial
from trcd_asp.independence.regression import Regression, RegressionTest
from trcd_asp.reasoning.triples import Triple


def weigh_by_regression(test: RegressionTest, selection: Selection) -> Weigh:
    """Test a triple's ends with and without its middle. It is a collider if they are independent without.

    The weight is the log of the likelihood ratio of the two independencies.
    """
    places = {effect: place for place, effect in enumerate(selection.families)}

    def judge(triple: Triple) -> Evidence:
        x, middle, y = triple.x, triple.middle, triple.y
        if not x.path.lag and places.get(x.owner, -1) > places[y]:
            return Evidence()  # the other end has the separating set
        family = selection.families[y]
        others = tuple(variable for variable in family.given if variable not in (middle, x))
        regression = Regression(test, x, y, (*others, middle))
        opened, plain = regression.fit(family.within).outcome, regression.fit(family.within, middle).outcome
        trials = Trial(x, y, others, plain), Trial(x, y, (*others, middle), opened)
        if plain.statistic is None or opened.statistic is None:
            return Evidence(trials=trials)
        collider = opened.statistic > plain.statistic
        if not (plain if collider else opened).independent(family.level):
            return Evidence(trials=trials)
        return Evidence(collider, abs(opened.statistic - plain.statistic) / 2, trials)

    def weigh(triples: Sequence[Triple]) -> list[Evidence]:
        verdicts = {triple: judge(triple) for triple in sorted(triples)}  # like paths share their work
        return [verdicts[triple] for triple in triples]

    return weigh
