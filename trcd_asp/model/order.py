"""Sorting attributes by their same-time dependencies."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter

from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema


def has_cycle(dependencies: Iterable[Dependency]) -> bool:
    """Whether they cannot be sorted."""
    sorter: TopologicalSorter[tuple[str, str]] = TopologicalSorter()
    for (path, cause), (_, effect) in dependencies:
        item, lag, _ = path.steps[-1]
        if not lag:
            sorter.add((path.base, effect), (item, cause))
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False


def causal_order(schema: Schema, dependencies: Iterable[Dependency]) -> list[Variable]:
    """Causes before effects, with fixed attributes first and final ones last. A cycle stays together."""
    causes: dict[Variable, list[Variable]] = {each: [] for each in sorted(schema.attributes)}
    for dependency in sorted(dependencies):
        if not dependency.lagged:
            causes[dependency.effect].append(dependency.cause.owner)
    try:
        order = [*TopologicalSorter(causes).static_order()]
    except CycleError:
        import networkx as nx

        graph: nx.DiGraph[Variable] = nx.DiGraph(causes)
        cycles = nx.condensation(graph.reverse())
        order = [each for at in nx.topological_sort(cycles) for each in sorted(cycles.nodes[at]["members"])]

    def stage(y: Variable) -> int:
        return (y.attribute in schema[y.path.base].final) - (y.attribute in schema[y.path.base].fixed)

    return sorted(order, key=stage)
