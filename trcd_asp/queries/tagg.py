"""`tagg`: the temporal abstract ground graph of Definition 4, with its intersections spelt out."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from trcd_asp.errors import LimitError, resolve_name
from trcd_asp.model.facts import read_dependency, read_variable
from trcd_asp.model.loading import load_model
from trcd_asp.queries.lifting import lift
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program

if TYPE_CHECKING:
    import networkx as nx

MOST_INTERSECTIONS = 500_000


def tagg(
    model: Any,
    perspective: str,
    *,
    hops: int | None = None,
    lag: int | None = None,
    intersections: bool = True,
) -> "nx.DiGraph[str]":
    """The published graph, seen from one entity or relationship.

    A node is a variable's notation, or two joined by `∩`; such a node has them as its `members`.
    An edge has the `dependencies` behind it. By default `hops` is twice the model's longest dependency.
    d-separation on this graph claims some independencies that are false: ask `separated` instead.
    """
    from trcd_asp.support.graphs import ReadableGraph  # a query must not pay for this import

    model = load_model(model)
    perspective = resolve_name(str(perspective), model.schema.items, "item")
    lifting = lift(model, perspective, semantics="paper", hops=hops, lag=lag)
    pairs = lifting.overlaps // 2 if intersections else 0
    if pairs > MOST_INTERSECTIONS:
        raise LimitError(
            f"the graph would have about {pairs:,} intersections, past the limit of {MOST_INTERSECTIONS:,}; "
            "lower hops or lag, or leave the intersections out"
        )
    encoding = "tagg/intersections" if intersections else "tagg/graph"
    grounding = Grounding(Program([encoding], lifting.facts()))

    graph: nx.DiGraph[str] = ReadableGraph(perspective=perspective, hops=lifting.hops, lag=lifting.lag)
    variables = {node: read_variable(*node) for (node,) in grounding.facts("rv", 1)}
    names = {node: str(variable) for node, variable in variables.items()}
    graph.add_nodes_from(map(str, sorted(variables.values(), key=lambda each: (each.path.hops, each))))
    members = {
        node: sorted(node.arguments, key=variables.__getitem__) for (node,) in grounding.facts("iv", 1)
    }
    for node in sorted(members, key=lambda node: [variables[member] for member in members[node]]):
        first, second = (names[member] for member in members[node])
        names[node] = f"{first} \u2229 {second}"
        graph.add_node(names[node], members=(first, second))

    edges = grounding.facts("rve", 3)
    spelt = {dependency: str(read_dependency(*dependency)) for *_, dependency in edges}
    behind = defaultdict(list)
    for cause, effect, dependency in edges + grounding.facts("ive", 3):
        behind[names[cause], names[effect]].append(spelt[dependency])
    graph.add_edges_from((*ends, {"dependencies": tuple(sorted(behind[ends]))}) for ends in sorted(behind))
    return graph
