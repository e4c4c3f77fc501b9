"""Each driver's total effect over time, as `effect` gives it, in a form that needs no data to be read."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import trcd_asp
from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.results.coverage import coverage_of
from trcd_asp.results.drivers import Driver
from trcd_asp.results.records import Edge
from trcd_asp.support.printing import readable
from trcd_asp.support.progress import track

if TYPE_CHECKING:
    from trcd_asp.results.result import Result
    from trcd_asp.tables.dataset import Data

# These decide which figures are worked out unasked, and change none of them.
DELAYS = 3
"""The periods for which an effect is followed, unless its driver's own lags reach further."""
SAVED, REPORTED = (12, 400_000), (24, 2_000_000)
"""The most totals, and the rows that they read together: of a result, and of a report beside its focus."""


@readable
class Size(NamedTuple):
    """A mean change in the outcome, with its 95% interval. Rival answers leave only the interval."""

    estimate: float | None
    low: float
    high: float

    @property
    def sign(self) -> int:
        """0 unless the whole interval lies on one side."""
        return (self.low > 0) - (self.high < 0)

    def __str__(self) -> str:
        interval = f"[{self.low:.3g}, {self.high:.3g}]"
        return f"within {interval}" if self.estimate is None else f"{self.estimate:.3g} {interval}"


@readable
class Total(NamedTuple):
    """The targeted effect of a change in `x`, along every route."""

    x: Variable
    change: float | tuple[str, str]
    """A number to add, or the two labels that are compared."""
    steps: tuple[Size, ...]
    """For each period from the first in which `x` can act. Empty if the effect is not identified."""
    lasting: Size | None = None
    """At the last step, of a change that is made anew in every period."""
    stays_on: bool = False
    """Whether the steps count the periods since a treatment began that is never withdrawn."""
    population: str = "all"
    doubts: tuple[str, ...] = ()
    """Why it is not identified, and the checks that failed."""

    def __str__(self) -> str:
        return f"{self.x}, changed by {self.change}: {', '.join(map(str, self.steps)) or 'not identified'}"


class Totals(Mapping[Dependency, Total]):
    """Those of the leading drivers, by cause and effect. Each is worked out when it is first read."""

    def __init__(self, result: "Result", data: "Data") -> None:
        self._result, self._rows = result, sum(map(len, data.tables.values()))
        self._of = cache(partial(_total, result, data))

    def affordable(self, most: int, rows: int) -> list[Driver]:
        """The first outcome's drivers, then each other outcome's strongest, and then the rest.

        Each open edge of a cause counts as one more total, since its directions are fitted in turn.
        """
        first, *others = [*self._result.outcomes.values()] or [()]
        leading = dict.fromkeys([*first, *(drivers[0] for drivers in others), *self._result.drivers])
        open_ends = Counter(
            end.owner for edge in self._result.dependencies if not edge.oriented for end in edge.dependency
        )
        chosen, room = [], min(most, rows // self._rows)
        for driver in leading:
            if (models := 1 + open_ends[driver.attributes.cause]) <= room:
                chosen.append(driver)
                room -= models
        return chosen

    def worked_out(self, drivers: Sequence[Driver]) -> dict[Dependency, Total]:
        """Of those that have one."""
        return {
            each.attributes: total for each in track(drivers, "total effects") if (total := self._of(each))
        }

    def __getitem__(self, attributes: Dependency) -> Total:
        for driver in self.affordable(*SAVED):
            if driver.attributes == attributes and (total := self._of(driver)):
                return total
        raise KeyError(attributes)

    def __iter__(self) -> Iterator[Dependency]:
        return iter(self.worked_out(self.affordable(*SAVED)))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled result holds no rows."""
        return dict, (dict(self),)

    def __repr__(self) -> str:
        return "The total effect of each leading driver, by its cause and effect."


def with_totals(result: "Result", focus: Variable | None = None, data: Any = None) -> "Result":
    """With the further totals that a report shows, if it still holds its data or is given them again."""
    totals = result.totals
    if data is not None:
        coverage = coverage_of(data := trcd_asp.load_data(data))
        known = result.coverage or coverage
        if coverage.values != known.values or {*coverage.values} != {*result.schema.observed.attributes}:
            raise InputError("data: these are not the tables that the result was learned from")
        result = replace(result, coverage=known)
        totals = Totals(result, data)
    if not isinstance(totals, Totals):
        return result
    focused = result.outcomes.get(focus, ()) if focus else next(iter(result.outcomes.values()), ())
    return replace(result, totals=totals.worked_out([*focused, *totals.affordable(*REPORTED)]))


def first_edge(driver: Driver) -> Edge:
    """Of the edges that cross the same links as its strongest, the one that acts soonest."""

    def links(edge: Edge) -> list[tuple[str, str]]:
        return [(step.item, step.role) for step in edge.dependency.cause.path.steps if step.role]

    alike = (edge for edge in driver.edges if links(edge) == links(driver.edges[0]))
    return min(alike, key=lambda edge: edge.dependency.cause.path.lag)


def round_change(deviation: float) -> float:
    """One unit, unless that is far beyond or far below how much the values vary. Then a power of ten."""
    return 1 if 0.5 <= deviation < 1000 or not deviation else 10 ** math.floor(math.log10(deviation))


def _change(result: "Result", data: "Data", edge: Edge) -> float | tuple[str, str] | None:
    """Of many labels, the lowest and the highest of the edge's plot. None if they may be people's names."""
    path, name = x = edge.dependency.cause
    column = data.tables[path.item].columns[name]
    if len(column.labels) == 2:
        return column.labels[0], column.labels[1]
    if column.labels:
        relation = result.relations.get(edge.dependency)
        ranked = [
            str(each.label) for each in sorted(relation.bins if relation else (), key=lambda bin: bin.y)
        ]
        return (ranked[0], ranked[-1]) if ranked and column.declared else None
    whole = not (column.values % 1 > 0).any()
    change = round_change(result.coverage.values[x.owner].deviation) if result.coverage else 1
    return max(change, 1) if whole else change


def _total(result: "Result", data: "Data", driver: Driver) -> Total | None:
    edge = first_edge(driver)
    x, y = edge.dependency
    if (change := _change(result, data, edge)) is None:
        return None
    further = max(each.dependency.cause.path.lag for each in driver.edges) - x.path.lag
    after = max(DELAYS, further) if any(each.dependency.lagged for each in result.dependencies) else 0
    after = min(after, int(data.tables[y.path.base].time.max(initial=0)))
    try:  # `effect` is a layer above, and so is asked as a user would
        found = trcd_asp.effect(result, data, x, y, after=after, change=change)
    except TrcdError:  # such as for an outcome of many labels, which has no mean
        return None
    figures, lasting = [step.targeted for step in found.steps], found.lasting.targeted
    if found.since_start:
        figures = [figure for since, figure in found.since_start.items() if 0 <= since <= after]
    elif any(name in result.schema[path.item].lifelong for path, name in (x, y)):
        figures = [lasting]  # what holds for life acts in every period
    steps = [*map(_size, figures)]
    while len(steps) > 1 and steps[-1] in (None, (0, 0, 0)):
        steps.pop()
    repeatable = len(steps) == after + 1 > 1 and not found.since_start and x.owner != y
    return Total(
        x,
        change,
        () if None in steps else tuple(filter(None, steps)),
        _size(lasting) if repeatable else None,
        bool(found.since_start),
        found.population,
        tuple(filter(None, [found.reason, *(check.text for check in found.checks if not check.passed)])),
    )


def _size(figure: Any) -> Size | None:
    return None if figure.low is None else Size(figure.estimate, figure.low, figure.high)
