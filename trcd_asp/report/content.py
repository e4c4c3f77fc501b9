"""What the report shows of a result, and in which order. Its sentences are those of `results.story`."""

from collections import defaultdict
from functools import cached_property, partial
from itertools import accumulate

from trcd_asp.errors import TrcdError
from trcd_asp.model.paths import Variable
from trcd_asp.orientation.experiments import ExperimentPlan, plan_experiments
from trcd_asp.results import story
from trcd_asp.results.drivers import Driver
from trcd_asp.results.explanation import explain_edge
from trcd_asp.results.findings import shortened
from trcd_asp.results.records import Edge
from trcd_asp.results.result import Result
from trcd_asp.results.text import without_direction
from trcd_asp.tables.preparation import TRANSFORMED

EVIDENCE_LETTERS = 2_000_000
"""The edges share so much room for their tests and rules."""

PLANNING_SECONDS = 10


class Content:
    """A result, arranged by outcome. The templates read it."""

    def __init__(self, result: Result, focus: Variable | None) -> None:
        self._result = result
        self.drivers = defaultdict(tuple, result.outcomes)
        self.name = partial(story.name, result)
        self.driven = defaultdict[Variable, list[Driver]](list)
        """By their cause, but for those that lead back to it."""
        self.companions = defaultdict[Variable, list[Edge]](list)
        """The edges without a direction, by each of their ends."""
        for driver in result.drivers:
            self.driven[driver.cause] += [driver] * (driver.cause != driver.effect)
        for edge in without_direction(result):
            for end in dict.fromkeys(edge.attributes[::-1]):
                self.companions[end].append(edge)
        found = [*self.drivers, *self.companions]
        self.focus = focus or next(iter(found), None)
        self.outcomes = dict.fromkeys(filter(None, [self.focus, *found]))
        """Those that get a section, the focus first."""
        self._places = {each: place for place, each in enumerate(sorted(result.schema.attributes))}

    def anchor(self, outcome: Variable, cause: Variable | None = None) -> str:
        """Of an outcome's section or of one driver in it. No user's text is part of it."""
        return f"outcome-{self._places[outcome]}" + (f"-{self._places[cause]}" if cause else "")

    @cached_property
    def trails(self) -> dict[Variable, list[Variable]]:
        """For each attribute that reaches the focus, the shortest way from the focus back to it."""
        import networkx as nx

        causes: nx.DiGraph[Variable] = nx.DiGraph(
            (driver.effect, driver.cause) for driver in self._result.drivers
        )
        if self.focus is None or self.focus not in causes:
            return {}
        return nx.single_source_shortest_path(causes, self.focus)

    @cached_property
    def plan(self) -> ExperimentPlan | str:
        """The experiments that direct the open edges, or why there is no plan."""
        try:
            return plan_experiments(self._result, time_limit=PLANNING_SECONDS)
        except TrcdError as error:
            return str(error)

    @property
    def unproved(self) -> Driver | None:
        """The strongest driver of the leading outcomes that only an experiment could confirm."""
        drivers = (each for outcome in self.outcomes for each in self.drivers[outcome])
        return next(
            (d for d in drivers if d.cause != d.effect and story.trust(d).verdict != story.STRONG), None
        )

    def prepared(self, item: str, attribute: str = "") -> list[str]:
        """What the schema file did to an attribute, or else to an item's rows."""
        steps = self._result.coverage.preparation if self._result.coverage else ()
        return [each.done for each in steps if each[:2] == (item, attribute)]

    def rescaled(self, outcome: Variable) -> dict[str, list[str]]:
        """The names in an outcome's section whose values are not on their first scale, by what was done."""
        names = defaultdict[str, list[str]](list)
        for each in dict.fromkeys([outcome, *(driver.cause for driver in self.drivers[outcome])]):
            for done in self.prepared(each.path.item, each.attribute):
                names[done] += [self.name(each)] * (TRANSFORMED in done)
        return {done: some for done, some in names.items() if some}

    def reasons(self, edge: Edge) -> list[str]:
        lines = [*map(shortened, explain_edge(self._result, edge, edge.dependency).reasons)]
        room = EVIDENCE_LETTERS / len(self._result.dependencies)
        kept = sum(used <= room for used in accumulate(map(len, lines)))
        return [*lines[:kept], *["... and more, which `explain` gives"] * (kept < len(lines))]
