"""The lag that the data call for."""

from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.diagnosis import by_item, start_searches
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.knowledge import Influence, Knowledge
from trcd_asp.model.paths import Path, Variable
from trcd_asp.regression.bends import BendScan
from trcd_asp.regression.regressors import count_periods
from trcd_asp.tables.dataset import Data

USUAL_LAG, DEEPEST_LAG = 12, 31
FEW_VARIABLES, MOST_VARIABLES = 200, 3_000
"""Lagged variables of one item. With few, the search goes past the usual lag; and it never has more."""

LEVEL = 0.01
"""About the chance that the lag comes out deeper than any cause."""

FAINTEST = 0.05
"""On very many rows, whatever lasts leaves a trace at every lag. A weaker cause leaves the lag as it is."""


def choose_lag(data: Data, test: IndependenceTest, hops: int, lag: int | None, knowledge: Knowledge) -> int:
    """The lag to search: the one given, or else as deep as the data or a required dependency call for."""
    if lag is not None or not (data.temporal and hops):
        return data.checked_lag(lag or 0)
    required = (
        each.lag if isinstance(each, Influence) else each.cause.path.depth for each in knowledge.required
    )
    return max([_deepest_cause(test, hops) if isinstance(test, RegressionTest) else 1, *required])


def _deepest_cause(test: RegressionTest, hops: int) -> int:
    """The deepest lag at which forward selection finds a cause that the test bears out; at least 1."""
    varying = {y: xs for y, xs in test.survey.candidates.items() if test.designs.regressors.varies(y)}
    groups = [_deepened(test, group, hops) for group in by_item(varying)]
    level, deepest = LEVEL / max(sum(len(xs) for group in groups for xs in group.values()), 1), 1
    for group in filter(None, groups):
        searches = start_searches(test, group)
        scan = BendScan(searches[0].family.screen)
        for search in searches:
            family, chosen = search.family, search.blanket
            if test.may_bend([family.effect]):
                family, chosen = scan.grown(family, chosen, search.level)
            causes = family.variables(chosen)
            for x in sorted(causes, key=lambda x: -x.path.depth):
                if x.path.depth > deepest:
                    outcome = test(x, family.effect, [each for each in causes if each != x])
                    if outcome.dependent(level) and (outcome.strength or 0) >= FAINTEST:
                        deepest = x.path.depth
    return deepest


def _deepened(test: RegressionTest, candidates: Candidates, hops: int) -> Candidates:
    """Candidates of lag 1, with the same at each deeper lag that a third of the periods can bear."""
    near = {y: [x for x in xs if x.path.hops <= hops] for y, xs in candidates.items()}
    lagged = {x for xs in near.values() for x in xs if x.path.lag}
    count, time = max(len(lagged), 1), test.data.tables[next(iter(near)).path.base].time
    deepest = min(max(FEW_VARIABLES // count, USUAL_LAG), DEEPEST_LAG, MOST_VARIABLES // count)
    lags = range(2, min(deepest, (count_periods(time) + 1) // 3) + 1)
    deeper = {x: [_at(x, lag) for lag in lags] for x in lagged}
    return {y: (*xs, *(each for x in xs for each in deeper.get(x, ()))) for y, xs in near.items() if lags}


def _at(variable: Variable, lag: int) -> Variable:
    steps = tuple(step._replace(lag=step.lag * lag) for step in variable.path.steps)
    return variable._replace(path=Path(steps))
