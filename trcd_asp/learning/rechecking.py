"""A second look at each edge of a triangle.

A hidden cause, knowledge that the data contradict, or a missing value that the search filled with the mean
can each leave an order under which a triangle stands where two edges would do.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from trcd_asp.citests.protocol import Trial
from trcd_asp.citests.regression import Regression, RegressionTest
from trcd_asp.learning.screening import COMPLETE, Screen
from trcd_asp.learning.stepwise import Stepwise
from trcd_asp.model.paths import Dependency, Variable

CLEAR = 0.01
"""Two real paths may nearly cancel, so only a p-value above this takes an edge away."""

VISIBLE = 16
"""The statistic that the edge's own slope must have been able to reach in the second test."""

Given = tuple[Variable, ...]


def recheck(
    test: RegressionTest, searches: Mapping[Variable, Stepwise], kept: Mapping[Dependency, Trial]
) -> dict[Dependency, Trial]:
    """The kept edges that a slightly different set separates, each with that trial."""
    gaps = {y for y, search in searches.items() if search.screen.present < COMPLETE}
    neighbours: dict[Variable, set[Variable]] = defaultdict(set)
    for adjacency in kept:
        for cause, effect in adjacency.readings:
            neighbours[effect].add(cause)

    def variations(x: Variable, y: Variable, given: Given) -> Iterator[set[Variable]]:
        owner = x.owner
        thirds = sorted(z for z in neighbours[y] - {x} if not z.path.lag and z.owner != owner)
        thirds = [z for z in thirds if owner in (each.owner for each in neighbours[z.owner])]
        yield from (
            {*given} ^ {z}
            for z in thirds
            if z in given or z.owner in gaps or z not in searches[y].screen.offered
        )
        if len({*given} & {*thirds}) > 1:
            yield {*given} - {*thirds}

    separated = {}
    for adjacency, trial in sorted(kept.items(), key=lambda each: each[1].outcome.strength or 0):
        x, y, given, _ = trial
        for changed in (tuple(sorted(each)) for each in variations(x, y, given)):
            if _promising(searches[y].screen, trial, changed) and (found := _retest(test, trial, changed)):
                separated[adjacency] = found
                for cause, effect in adjacency.readings:
                    neighbours[effect].remove(cause)
                break
    return separated


def _promising(screen: Screen, trial: Trial, changed: Given) -> bool:
    """Whether the screen leaves the set a chance. Filled with the mean, a variable separates only in part."""
    places = screen.places
    if not places.keys() >= {trial.x, *trial.given, *changed}:
        return True
    x, after = places[trial.x], screen.pooled.scan([places[z] for z in changed])
    usable = min(screen.usable[places[z]] for z in {*trial.given, *changed})
    if usable >= COMPLETE and screen.within is None:
        return bool(screen.pooled.p_values(after)[x] > CLEAR)
    before = screen.pooled.scan([places[z] for z in trial.given])
    return bool(after.shares[x] < before.shares[x] * (1 - 0.9 * usable))


def _retest(test: RegressionTest, trial: Trial, changed: Given) -> Trial | None:
    """The trial with the changed set, if it finds independence, and not merely for lack of power."""
    x, y, given, _ = trial
    regression = Regression(test, y, list({x, *given, *changed}))
    outcome = regression.outcome(x, changed)
    if not outcome.independent(CLEAR):
        return None
    old, new = (regression.fit(x, each, within=False) for each in (given, changed))
    visible = (
        old.slopes.size
        and new.slopes.size
        and np.vdot(old.slopes, new.spread @ old.slopes) > VISIBLE * new.noise
    )
    return Trial(x, y, changed, outcome) if visible else None
