"""`tagg`: the temporal abstract ground graph of Definition 4, with its intersections spelt out."""

from itertools import chain
from typing import TYPE_CHECKING, Any

from trcd_asp.errors import LimitError, resolve_name
from trcd_asp.model.facts import read_dependency, read_path, read_variable
from trcd_asp.model.loading import load_model
from trcd_asp.model.paths import Variable
from trcd_asp.queries.lifting import lift
from trcd_asp.solver.grounding import AnswerSet
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import Term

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
    encodings = ["tagg/edges", "model/variables", *["tagg/intersections"] * intersections]
    show = ["variable/2", "tagg_edge/5", *["intersect/2"] * intersections]
    answer = last_answer(
        Program(encodings, [*lifting.facts(), Term("prepared")], show),
        size=lifting.size // 10,
        time_limit=float("inf"),
    )
    assert answer

    graph: nx.DiGraph[str] = ReadableGraph(perspective=perspective, hops=lifting.hops, lag=lifting.lag)
    variables = sorted((read_variable(*atom) for atom in answer["variable"]), key=lambda v: (v.path.hops, v))
    names = {variable: str(variable) for variable in variables}
    graph.add_nodes_from(names.values())
    for (cause, effect), dependencies in sorted(_edges(answer).items()):
        graph.add_edge(names[cause], names[effect], dependencies=tuple(sorted(dependencies)))
    own = graph.copy()
    for paths in sorted(sorted(map(read_path, pair)) for pair in answer["intersect"]):
        for attribute in model.schema[paths[0].item].attributes:
            _add_intersection(graph, own, *(names[Variable(path, attribute)] for path in paths))
    return graph


def _edges(answer: AnswerSet) -> dict[tuple[Variable, Variable], list[str]]:
    edges: dict[tuple[Variable, Variable], list[str]] = {}
    for above, cause, below, effect, onward in answer["tagg_edge"]:
        ends = read_variable(above, cause), read_variable(below, effect)
        edges.setdefault(ends, []).append(str(read_dependency(onward, cause, effect)))
    return edges


def _add_intersection(graph: "nx.DiGraph[str]", own: "nx.DiGraph[str]", first: str, second: str) -> None:
    """It inherits the edges that its two variables have in `own`."""
    node = f"{first} \u2229 {second}"
    graph.add_node(node, members=(first, second))
    inherited: dict[tuple[str, str], tuple[str, ...]] = {}
    for member in (first, second):
        incoming = (((cause, node), data) for cause, data in own.pred[member].items())
        outgoing = (((node, effect), data) for effect, data in own.succ[member].items())
        for ends, data in chain(incoming, outgoing):
            behind = data["dependencies"]
            inherited[ends] = tuple(sorted({*inherited[ends], *behind})) if ends in inherited else behind
    graph.add_edges_from((*ends, {"dependencies": behind}) for ends, behind in inherited.items())
