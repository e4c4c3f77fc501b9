"""A second look at the edges that missing values may have faked.

The search fills a missing value with the mean, so a variable with gaps separates only in part. That leaves
a triangle where two edges would do, and an order under which no test of the third edge fails.
"""

from collections import defaultdict
from collections.abc import Mapping

from trcd_asp.discovery.stepwise import Stepwise
from trcd_asp.independence.protocol import Trial
from trcd_asp.independence.regression import Regression, RegressionTest
from trcd_asp.model.paths import Dependency, Variable

COMPLETE = 0.995


def recheck(
    test: RegressionTest, searches: Mapping[Variable, Stepwise], kept: Mapping[Dependency, Trial]
) -> dict[Dependency, Trial]:
    """The kept edges that one more, or one fewer, given variable explains away, each with that trial."""
    gaps = {y for y in searches if test.regressors.effect(y).usable.mean() < COMPLETE} if kept else ()
    if not gaps:
        return {}
    neighbours: dict[Variable, set[Variable]] = defaultdict(set)
    for adjacency in kept:
        for cause, effect in adjacency.readings:
            neighbours[effect].add(cause)
    explained = {}
    for adjacency, (x, y, given, _) in sorted(kept.items(), key=lambda each: each[1].outcome.strength or 0):
        for third in sorted(each for each in neighbours[y] - {x} if not each.path.lag):
            triangle = x.attribute in {each.attribute for each in neighbours[third.owner]}
            if triangle and (y in gaps or third.owner in gaps):
                changed = tuple(sorted(set(given) ^ {third}))
                if trial := _explains(test, searches[y], x, given, changed):
                    explained[adjacency] = trial
                    for cause, effect in adjacency.readings:
                        neighbours[effect].remove(cause)
                    break
    return explained


def _explains(
    test: RegressionTest,
    search: Stepwise,
    x: Variable,
    given: tuple[Variable, ...],
    changed: tuple[Variable, ...],
) -> Trial | None:
    """The trial with the changed set, if it finds independence, and not merely for lack of rows."""
    screen, y = search.screen, search.screen.effect
    places = {variable: place for place, variable in enumerate(screen.variables)}
    if places.keys() >= {x, *given, *changed}:
        before, after = (
            screen.pooled.scan([places[z] for z in zs]).shares[places[x]] for zs in (given, changed)
        )
        if not after < before * (1 - min(screen.usable[places[z]] for z in {*given, *changed}) / 2):
            return None  # even filled with the mean, a separating variable would do more
    regression = Regression(test, y, list({x, *given, *changed}))
    outcome = regression.outcome(x, changed)
    if not outcome.independent(search.level):
        return None
    same_rows = regression.outcome(x, given).p_value
    return Trial(x, y, changed, outcome) if same_rows is not None and same_rows <= search.level else None
