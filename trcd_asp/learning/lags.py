"""The lag that the data call for: the deepest of a cause that the criterion and the test both accept."""

from collections.abc import Iterator
from itertools import groupby, takewhile

import numpy as np

from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.families import blankets_in, by_frame, equations_of
from trcd_asp.model.candidates import Candidates, candidates
from trcd_asp.model.knowledge import Influence, Knowledge
from trcd_asp.model.paths import Path, Variable, own_path
from trcd_asp.stats.absorb import INSTANCE
from trcd_asp.stats.criterion import depth
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.groups import groupings_of
from trcd_asp.stats.settings import DEEPEST_LAG, KEPT_ROWS, MOST_CELLS, SMALLEST_SAMPLE
from trcd_asp.tables.dataset import Data


def choose_lag(data: Data, test: IndependenceTest, hops: int, lag: int | None, knowledge: Knowledge) -> int:
    """The lag to search: the one given, or else as deep as the data or a required dependency call for."""
    if lag is not None or not (data.temporal and hops):
        return data.checked_lag(lag or 0)
    required = [
        each.lag if isinstance(each, Influence) else each.cause.path.depth for each in knowledge.required
    ]
    if not isinstance(test, RegressionTest):
        return max([1, *required])
    groups = [each for each in by_frame(test, candidates(data.schema, hops, 1)) if _frame(test, each).timed]
    if groups and all(_would_lose_its_instances(test, each) for each in groups):
        return max([0, *required])
    return max([1, *required, *(found for each in groups for found in _deep_causes(test, each))])


def _frame(test: RegressionTest, group: Candidates) -> Frame:
    return test.frames.of([*group], SMALLEST_SAMPLE)


def _would_lose_its_instances(test: RegressionTest, group: Candidates) -> bool:
    """With two waves, a lag leaves nothing to compare within an instance, and stands in for its level."""
    frame = _frame(test, group)
    if INSTANCE in groupings_of(frame.where(_has_past(frame, next(iter(group)), 1))):
        return False
    return any(INSTANCE in test.groupings(y, ()) for y in group)


def _deep_causes(test: RegressionTest, near: Candidates) -> Iterator[int]:
    """The lag of each effect's deepest cause beyond lag 1."""
    deep = _deepened(_frame(test, near), near)
    if deep == near:
        return
    equations = equations_of(test, deep)
    for y, chosen in blankets_in(test, equations).items():
        causes = equations.variables_in(chosen)
        for x in sorted((x for x in causes if x.path.depth > 1), key=lambda x: -x.path.depth):
            level = equations.criterion.level(equations.criterion.attributes * depth(x))
            if test(x, y, [each for each in causes if each != x]).dependent(level):
                yield x.path.depth
                break


def _deepened(frame: Frame, near: Candidates) -> Candidates:
    """Candidates of lag 1, with the same at deeper lags: the cheapest first, as far as the budget goes."""
    some = next(iter(near))
    least = max(KEPT_ROWS * np.count_nonzero(_has_past(frame, some, 1)), 1)
    lags = takewhile(
        lambda lag: np.count_nonzero(_has_past(frame, some, lag)) >= least, range(2, DEEPEST_LAG + 1)
    )
    lagged = {x for xs in near.values() for x in xs if x.path.lag}
    offered = sorted(((x, _at(x, lag)) for lag in lags for x in lagged), key=lambda pair: depth(pair[1]))
    deeper: dict[Variable, list[Variable]] = {x: [] for x in lagged}
    room = MOST_CELLS / max(len(frame), SMALLEST_SAMPLE / 2)
    for _, equally_priced in groupby(offered, key=lambda pair: depth(pair[1])):
        if room <= 0:
            break
        for x, deep in equally_priced:
            deeper[x].append(deep)
            room -= max(len(frame.source.column(x).labels), 1) * x.path.hops**2
    return {y: (*xs, *(z for x in xs for z in deeper.get(x, ()))) for y, xs in near.items()}


def _has_past(frame: Frame, attribute: Variable, lag: int) -> np.ndarray:
    return frame.aggregate(attribute._replace(path=own_path(frame.item, lag))).known


def _at(variable: Variable, lag: int) -> Variable:
    steps = tuple(step._replace(lag=step.lag * lag) for step in variable.path.steps)
    return variable._replace(path=Path(steps))
