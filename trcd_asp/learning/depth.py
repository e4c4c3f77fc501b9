"""The lag that the data call for."""

from collections.abc import Collection, Mapping
from itertools import groupby
from typing import NamedTuple

from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.diagnosis import by_item, start_searches, with_bends
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.knowledge import Influence, Knowledge
from trcd_asp.model.paths import Path, Variable
from trcd_asp.regression.regressors import count_periods
from trcd_asp.tables.dataset import Data

USUAL_LAG, DEEPEST_LAG = 12, 31
FEW_VARIABLES, MOST_VARIABLES = 200, 3_000
"""Lagged variables of one item. With few, the search goes past the usual lag; and it never has more."""

MOST_CELLS = 4_000_000
"""Deep variables times rows. Past it, only the shortest paths are followed to deep lags."""

LEVEL = 0.01
"""About the chance that the lag comes out deeper than any cause."""

FAINTEST = 0.05
"""On very many rows, whatever lasts leaves a trace at every lag. A weaker cause leaves the lag as it is."""


class Depth(NamedTuple):
    lag: int
    sifted: Mapping[str, Collection[Variable]] = {}
    """For each item with too many variables past lag 1 to screen again, those that showed promise."""


def choose_lag(data: Data, test: IndependenceTest, hops: int, lag: int | None, knowledge: Knowledge) -> Depth:
    """The lag to search: the one given, or else as deep as the data or a required dependency call for."""
    if lag is not None or not (data.temporal and hops):
        return Depth(data.checked_lag(lag or 0))
    required = [
        each.lag if isinstance(each, Influence) else each.cause.path.depth for each in knowledge.required
    ]
    found = _deepest_cause(test, hops) if isinstance(test, RegressionTest) else Depth(1)
    return Depth(max([found.lag, *required])) if max(required, default=0) > 1 else found


def _deepest_cause(test: RegressionTest, hops: int) -> Depth:
    """The deepest lag at which forward selection finds a cause that the test bears out; at least 1."""
    varying = {
        y: xs
        for y, xs in test.survey.candidates.items()
        if test.designs.regressors.varies(y) and not test.survey.needs(y).belongs_to
    }
    groups = by_item({y: tuple(x for x in xs if x.path.hops <= hops) for y, xs in varying.items()})
    deepened = [_deepened(test, group) for group in groups]
    level = LEVEL / max(sum(len(xs) for group in deepened for xs in group.values()), 1)
    shown = {next(iter(group)).path.base: _deep_causes(test, group, level) for group in deepened if group}
    deepest = max((depth for depth, _ in shown.values()), default=1)
    items = {next(iter(group)).path.base: len(_lagged(group)) * (deepest - 1) for group in groups}
    crowded = (item for item, count in items.items() if count > _room(test.data, item))
    return Depth(deepest, {item: shown.get(item, (1, ()))[1] for item in crowded})


def _deep_causes(test: RegressionTest, candidates: Candidates, level: float) -> tuple[int, set[Variable]]:
    """The deepest lag that one item calls for, and the variables up to it that explain any attribute."""
    searches, deepest, chosen = start_searches(test, candidates), 1, set[Variable]()
    for family, terms, *_ in with_bends(searches, lambda family: test.may_bend([family.effect])):
        chosen.update(causes := family.variables(terms))
        losses = family.moments.scan(terms).losses
        notable = family.variables(
            each for each in terms if losses[each] > family.moments.free * FAINTEST**2 / 2
        )
        for x in sorted(notable, key=lambda x: -x.path.depth):
            if x.path.depth > deepest:
                outcome = test(x, family.effect, [each for each in causes if each != x])
                if outcome.dependent(level) and (outcome.strength or 0) >= FAINTEST:
                    deepest = x.path.depth
    return deepest, {x for x in chosen if x.path.depth <= deepest}


def _deepened(test: RegressionTest, near: Candidates) -> Candidates:
    """Candidates of lag 1, with the same at each deeper lag that a third of the periods can bear."""
    item, every = next(iter(near)).path.base, _lagged(near)
    room, bearable = _room(test.data, item), (count_periods(test.data.tables[item].time) + 1) // 3
    lagged = list[Variable]()
    for _, some in groupby(every, key=lambda x: x.path.hops):
        more = [*lagged, *some]
        if lagged and len(more) * (min(USUAL_LAG, bearable) - 1) > room:
            break
        lagged = more
    count = max(len(lagged), 1)
    deepest = min(max(FEW_VARIABLES // count, USUAL_LAG), DEEPEST_LAG, MOST_VARIABLES // count, bearable)
    deeper = {x: [_at(x, lag) for lag in range(2, deepest + 1)] for x in lagged}
    if len(lagged) < len(every):  # of the others, only those that the survey chose compete with them
        near = {y: tuple({*xs} & {*lagged, *test.survey.needs(y).blanket}) for y, xs in near.items()}
    return {y: (*xs, *(z for x in xs for z in deeper.get(x, ()))) for y, xs in near.items() if deepest > 1}


def _lagged(candidates: Candidates) -> list[Variable]:
    """The shortest first."""
    return sorted({x for xs in candidates.values() for x in xs if x.path.lag}, key=lambda x: x.path.hops)


def _room(data: Data, item: str) -> float:
    """For how many deep variables."""
    return min(max(MOST_CELLS / (len(data.tables[item]) + 1), FEW_VARIABLES), MOST_VARIABLES)


def _at(variable: Variable, lag: int) -> Variable:
    steps = tuple(step._replace(lag=step.lag * lag) for step in variable.path.steps)
    return variable._replace(path=Path(steps))
