"""The dependencies along which a change in the treatment can reach the outcome in time."""

import math
from functools import cached_property

import networkx as nx

from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable


class Routes:
    """The age of a value is the number of periods since the treatment's attribute was changed."""

    def __init__(self, model: Model, x: Variable, y: Variable, after: int) -> None:
        self.model, self.x, self.y = model, x, y
        self.ages = range(x.path.lag, x.path.lag + after + 1)
        """Those at which the outcome is read."""
        self._graph: nx.MultiDiGraph[Variable] = nx.MultiDiGraph()
        self._now: nx.DiGraph[Variable] = nx.DiGraph()
        for graph in (self._graph, self._now):
            graph.add_nodes_from(sorted(model.schema.attributes))
        for dependency in sorted(model.dependencies):
            cause, effect = dependency
            self._graph.add_edge(cause.owner, effect, weight=cause.path.lag)
            if not dependency.lagged:
                self._now.add_edge(cause.owner, effect)

    @cached_property
    def until(self) -> dict[Variable, float]:
        """The attributes that can reach the outcome in time, each with the fewest periods that it takes."""
        return dict(nx.single_source_dijkstra_path_length(self._graph.reverse(), self.y, self.ages[-1]))

    @cached_property
    def dependencies(self) -> list[Dependency]:
        """Those that lie on a route, in the same-time order of their effects."""
        since = nx.single_source_dijkstra_path_length(self._graph, self.x.owner)
        order = {each: place for place, each in enumerate(nx.lexicographical_topological_sort(self._now))}
        on_time = (
            Dependency(cause, effect)
            for cause, effect in self.model.dependencies
            if since.get(cause.owner, math.inf) + cause.path.lag + self.until.get(effect, math.inf)
            <= self.ages[-1]
        )
        return sorted(on_time, key=lambda each: (order[each.effect], each))

    @cached_property
    def carriers(self) -> dict[Variable, tuple[Variable, ...]]:
        """For each attribute on a route, the causes that bring the change to it."""
        found: dict[Variable, tuple[Variable, ...]] = {}
        for cause, effect in self.dependencies:
            found[effect] = (*found.get(effect, ()), cause)
        return found

    @cached_property
    def changing(self) -> list[list[Variable]]:
        """For each age, the attributes that change then and matter to the outcome, causes first."""
        ages = range(self.ages[-1] + 1)
        reached, needed = {(self.x.owner, 0)}, {(self.y, age) for age in self.ages}
        links = [
            ((cause.owner, age - cause.path.lag), (effect, age))
            for age in ages
            for cause, effect in self.dependencies
        ]
        reached.update(end for start, end in links if start in reached)
        needed.update(start for start, end in reversed(links) if end in needed)
        both = reached & needed - {(self.x.owner, 0)}
        return [[each for each in self.carriers if (each, age) in both] for age in ages]

    @property
    def linked(self) -> bool:
        """Whether a route passes from one instance to another."""
        paths = [self.x.path, *(cause.path for cause, _ in self.dependencies)]
        return any(step.role for path in paths for step in path.steps)

    def bystanders(self, effect: Variable) -> tuple[Variable, ...]:
        """The causes of an attribute on a route that the change does not reach."""
        causes = {cause for cause, each in self.model.dependencies if each == effect}
        return tuple(sorted(causes - {*self.carriers[effect]}))

    def precedes(self, variable: Variable, effect: Variable) -> bool:
        """Whether a variable is sure to hold no descendant of the effect."""
        return bool(variable.path.lag) or not nx.has_path(self._now, effect, variable.owner)

    def feeds_back(self, effect: Variable, cause: Variable) -> bool:
        """Whether the effect bears on later values of the cause."""
        return bool(nx.has_path(self._graph, effect, cause.owner))
