"""How pictures and the report show an edge in a graph that has one node for each attribute."""

from collections.abc import Iterable
from typing import NamedTuple

from trcd_asp.model.nouns import printable
from trcd_asp.model.paths import PLAIN_ENTITY, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.results.records import Edge


class GraphNode(NamedTuple):
    """An attribute. The values of an instance's peers get a node apart from its own."""

    attribute: Variable
    peers: bool = False

    @property
    def name(self) -> str:
        return printable(self.attribute.attribute)

    def caption(self, schema: Schema) -> str:
        """Whose attribute it is. A flat table has no item to name."""
        name = printable(self.attribute.path.item)
        return "" if list(schema.items) == [PLAIN_ENTITY] else name + " peers" * self.peers


def node_of(variable: Variable) -> GraphNode:
    return GraphNode(variable.owner, variable.path.linked and variable.path.item == variable.path.base)


def ends(edge: Edge) -> tuple[GraphNode, GraphNode]:
    return node_of(edge.dependency.cause), GraphNode(edge.dependency.effect)


def upward(edges: Iterable[Edge]) -> set[tuple[GraphNode, GraphNode]]:
    """The ends of the edges to draw against the flow, so that the rest form no cycle.

    Feedback over time is broken at its weakest edge.
    """
    import networkx as nx

    flow: nx.DiGraph[GraphNode] = nx.DiGraph()
    back = set()
    for edge in sorted(
        edges, key=lambda edge: (not edge.oriented, edge.dependency.lagged, -(edge.strength or 0))
    ):
        tail, head = ends(edge)
        if tail in flow and head in flow and nx.has_path(flow, head, tail):
            back.add((tail, head))
            tail, head = head, tail
        flow.add_edge(tail, head)
    return back


def time_label(edge: Edge) -> str:
    lag = edge.dependency.cause.path.lag
    return f"t\u2212{lag}" if lag else ""
