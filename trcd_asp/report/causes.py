"""What causes what: all edges between attributes, or those of one outcome."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple

from trcd_asp.model.nouns import printable
from trcd_asp.model.paths import PLAIN_ENTITY, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.report.dot import Dot, Markup, span, table
from trcd_asp.report.structure import Structure
from trcd_asp.report.styles import SLATE, attribute_remark, attribute_style, edge_style, key, sample
from trcd_asp.results.records import Edge
from trcd_asp.support.wording import figure, listed

SMALL = 9

_PEERS = {"shape": "box3d", "style": "filled", "fillcolor": "#f1f3f4"}


class GraphNode(NamedTuple):
    """An attribute. The values of an instance's peers get a node apart from its own."""

    attribute: Variable
    peers: bool = False


def _ends(edge: Edge) -> tuple[GraphNode, GraphNode]:
    (path, _), (cause, effect) = edge.dependency.cause, edge.attributes
    return GraphNode(cause, path.linked and path.item == path.base), GraphNode(effect)


def _time(edge: Edge) -> str:
    lag = edge.dependency.cause.path.lag
    return f"t\u2212{lag}" if lag else ""


def overview_diagram(structure: Structure, focus: Variable | None = None) -> Dot:
    """An attribute's own past is listed in its node. An edge that follows links has a numbered note.

    With a `focus`, it has only the arrows into that attribute, and its edges without a direction.
    """
    remarks = [*_without_edge(structure)]
    if focus:
        near = [edge for edge in structure.edges if focus in edge.attributes[edge.oriented :]]
        structure = structure._replace(edges=tuple(near))
        remarks = [span(f"No cause of {structure.glossary.subject(focus)} was found.")] * (not near)
    linked = [edge for edge in structure.edges if edge.dependency.cause.path.linked]
    numbers = {edge.dependency: number for number, edge in enumerate(linked, 1)}
    pasts, bundles = defaultdict[GraphNode, list[Markup]](list), defaultdict[object, list[Edge]](list)
    for edge in sorted(structure.edges, key=lambda edge: edge.dependency.cause.path.lag):
        if edge.own_past:
            pasts[_ends(edge)[1]].append(_label(edge, f"{sample(edge)} own"))
        else:
            fading = round(4 * (edge.share or 0))
            bundles[_ends(edge), edge.status, edge.mark, edge.assumed, edge.sign, fading].append(edge)
    notes = _notes([*key(structure.edges), *_times(structure)], remarks, _paths(structure, linked))
    dot = Dot(pad=0.25, nodesep=0.35, ranksep=0.4, label=notes, labeljust="l", fontsize=SMALL)
    # Graphviz breaks each loop at the edge that leads back to an earlier node, so the strongest causes lead.
    strongest = sorted(structure.edges, key=lambda edge: (edge.own_past, -(edge.strength or 0)))
    for node in dict.fromkeys(node for edge in strongest for node in _ends(edge)):
        _attribute(dot, structure.schema, node, pasts[node])
    # Graphviz would set the nodes that have only their own past in one long row.
    joined = {node for edges in bundles.values() for node in _ends(edges[0])}
    alone = [node for node in pasts if node not in joined]
    for above, below in zip(alone, alone[math.isqrt(len(alone)) or 1 :], strict=False):
        dot.edge(above, below, style="invis")
    for edges in bundles.values():
        style = edge_style(max(edges, key=lambda edge: edge.strength or 0))
        lines = (_label(edge, "", numbers.get(edge.dependency)) for edge in edges)
        dot.edge(*_ends(edges[0]), label=table([*filter(None, lines)], "left"), fontsize=SMALL, **style)
    return dot


def _attribute(dot: Dot, schema: Schema, node: GraphNode, past: Sequence[Markup]) -> None:
    """It says whose attribute it is, unless the table is flat."""
    owner = printable(node.attribute.path.item) + " peers" * node.peers
    lines = [] if list(schema.items) == [PLAIN_ENTITY] else [span(owner, SLATE, SMALL)]
    lines += [span(printable(node.attribute.attribute) + attribute_remark(schema, node.attribute), size=13)]
    style = attribute_style(schema, node.attribute) | (_PEERS if node.peers else {})
    dot.node(node, table([*lines, *past]), fontsize=SMALL, **style)


def _label(edge: Edge, lead: str, number: int | None = None) -> Markup:
    """Such as `t-1: +0.41, 90%  #3`."""
    # A slope has a direction, which a line without one cannot show.
    size = figure(edge.slope.estimate, "+", 2) if edge.slope and edge.oriented else ("", "+", "-")[edge.sign]
    facts = [size.replace("-", "\u2212"), "" if edge.share is None else f"{edge.share:.0%}"]
    facts += ["assumed" * edge.assumed, "mutual" * (edge.status == "mutual")]
    text = ": ".join(filter(None, [f"{lead} {_time(edge)}".strip(), ", ".join(filter(None, facts))]))
    text = f"{text}  #{number}".strip() if number else text
    return span(f" {text} ", edge_style(edge)["fontcolor"]) if text else Markup()


def _notes(*paragraphs: Iterable[Markup]) -> str:
    """What stands below the graph."""
    return table([line for each in map(list, paragraphs) if each for line in (span(""), *each)], "left")


def _times(structure: Structure) -> Iterator[Markup]:
    for edge in [edge for edge in structure.edges if edge.dependency.lagged][:1]:
        when = structure.glossary.when(edge.dependency.cause.path.lag)
        own = ";  own: the same instance's earlier value" * any(each.own_past for each in structure.edges)
        yield span(f"{_time(edge)}: the cause's value {when}{own}")


def _paths(structure: Structure, linked: Sequence[Edge]) -> Iterator[Markup]:
    for number, edge in enumerate(linked, 1):
        reading = structure.glossary.reading(edge.dependency.cause)
        yield Markup(span(f"#{number}  {reading}:  ") + span(edge.notation, SLATE, SMALL - 2))


def _without_edge(structure: Structure) -> Iterator[Markup]:
    joined = {node.attribute for edge in structure.edges for node in _ends(edge)}
    left_out = (each for each in structure.schema.attributes if each not in joined)
    if names := [printable(each.attribute) if structure.schema.plain else str(each) for each in left_out]:
        yield from (span(line, SLATE) for line in wrap(f"No edge: {listed(names, 8)}", 100))
