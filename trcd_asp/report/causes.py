"""What causes what: all edges between attributes, or those of one outcome."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from trcd_asp.model.paths import Variable
from trcd_asp.report.dot import Dot, Markup, span, table
from trcd_asp.report.nodes import GraphNode, ends, node_of, time_label, upward
from trcd_asp.report.structure import Structure
from trcd_asp.report.styles import SLATE, attribute_remark, attribute_style, edge_style, key, sample
from trcd_asp.results.records import CAUSE, Edge
from trcd_asp.results.text import slope_text
from trcd_asp.support.wording import figure, listed

SMALL = 9
LETTERS = 50
"""A cause's reading is wrapped at this width."""

_PEERS = {"shape": "box3d", "style": "filled", "fillcolor": "#f1f3f4"}


def overview_diagram(structure: Structure) -> Dot:
    """An attribute's own past is listed in its node. An edge that follows links has a numbered note."""
    linked = [edge for edge in structure.edges if edge.dependency.cause.path.linked]
    numbers = {edge.dependency: number for number, edge in enumerate(linked, 1)}
    pasts, bundles = defaultdict[GraphNode, list[Markup]](list), defaultdict[object, list[Edge]](list)
    for edge in sorted(structure.edges, key=lambda edge: edge.dependency.cause.path.lag):
        if edge.own_past:
            pasts[ends(edge)[1]].append(_label(edge, f"{sample(edge)} own"))
        else:
            fading = round(4 * (edge.share or 0))
            bundles[ends(edge), edge.status, edge.mark, edge.assumed, edge.sign, fading].append(edge)
    notes = _notes(
        [*key(structure.edges), *_times(structure)], _without_edge(structure), _paths(structure, linked)
    )
    dot = Dot(pad=0.25, nodesep=0.35, ranksep=0.4, label=notes, labeljust="l", fontsize=SMALL)
    for node in dict.fromkeys(node for edge in structure.edges for node in ends(edge)):
        _attribute(dot, structure, node, pasts[node])
    # Graphviz would set the nodes that have only their own past in one long row.
    joined = {node for edges in bundles.values() for node in ends(edges[0])}
    alone = [node for node in pasts if node not in joined]
    for above, below in zip(alone, alone[math.isqrt(len(alone)) or 1 :], strict=False):
        dot.edge(above, below, style="invis")
    back = upward(structure.edges)
    for edges in bundles.values():
        style, (tail, head) = edge_style(max(edges, key=lambda edge: edge.strength or 0)), ends(edges[0])
        if (tail, head) in back:
            tail, head = head, tail
            style = {"dir": "back", "arrowtail": style.get("arrowhead", "normal")} | style
        lines = (_label(edge, "", numbers.get(edge.dependency)) for edge in edges)
        dot.edge(tail, head, label=table([*filter(None, lines)], "left"), fontsize=SMALL, **style)
    return dot


def focus_diagram(structure: Structure, outcome: Variable) -> Dot:
    """Each cause of one outcome in plain words, and each edge without a direction that it has."""
    words, found = structure.glossary, [*_around(structure, outcome)]
    nothing = [span(f"No cause of {words.subject(outcome)} was found.")] * (not found)
    notes = _notes(key([edge for _, edge in found]), nothing)
    dot = Dot(pad=0.25, rankdir="LR", splines="line", nodesep=0.1, ranksep=1.3, label=notes, fontsize=SMALL)
    _attribute(dot, structure, GraphNode(outcome), penwidth=2, height=max(0.5, 0.3 * len(found)))
    labels = {}
    for cause, edge in found:
        reading = wrap(words.reading(cause) + attribute_remark(structure.schema, cause), LETTERS)
        labels[cause] = reading, [*filter(None, _details(structure, edge))]
    longest = max((len(line) for parts in labels.values() for part in parts for line in part), default=0)
    for cause, edge in found:
        style, (reading, details) = edge_style(edge), labels[cause]
        lines = [*map(span, reading), *(span(each, style["fontcolor"], SMALL) for each in details)]
        look = attribute_style(structure.schema, cause) | (_PEERS if node_of(cause).peers else {})
        dot.node(cause, table(lines), fontsize=10, width=0.3 + 0.078 * longest, **look)
        dot.edge(cause, GraphNode(outcome), tailport="e", **style)
    return dot


def _attribute(
    dot: Dot, structure: Structure, node: GraphNode, past: Sequence[Markup] = (), **look: object
) -> None:
    schema = structure.schema
    lines = [span(caption, SLATE, SMALL)] if (caption := node.caption(schema)) else []
    lines += [span(node.name + attribute_remark(schema, node.attribute), size=13), *past]
    style = attribute_style(schema, node.attribute) | (_PEERS if node.peers else {})
    dot.node(node, table(lines), fontsize=SMALL, **style | look)


def _label(edge: Edge, lead: str, number: int | None = None) -> Markup:
    """Such as `t-1: +0.41, 90%  #3`."""
    # A slope has a direction, which a line without one cannot show.
    size = figure(edge.slope.estimate, "+", 2) if edge.slope and edge.oriented else ("", "+", "-")[edge.sign]
    facts = [size.replace("-", "\u2212"), "" if edge.share is None else f"{edge.share:.0%}"]
    facts += ["assumed" * edge.assumed, "mutual" * (edge.status == "mutual")]
    text = ": ".join(filter(None, [f"{lead} {time_label(edge)}".strip(), ", ".join(filter(None, facts))]))
    text = f"{text}  #{number}".strip() if number else text
    return span(f" {text} ", edge_style(edge)["fontcolor"]) if text else Markup()


def _details(structure: Structure, edge: Edge) -> Iterator[str]:
    if edge.slope:
        whose = f"{node_of(edge.dependency.effect).name} moves " * (not edge.oriented)
        yield whose + slope_text(structure.glossary, edge.dependency, edge.slope)
    doubted = edge.standing != CAUSE or edge.strength is not None
    yield "; ".join(map(str, filter(None, [edge.standing * doubted, edge.stability])))


def _around(structure: Structure, outcome: Variable) -> Iterator[tuple[Variable, Edge]]:
    """Each edge with its far end, the surest and strongest first."""
    for edge in sorted(structure.edges, key=lambda edge: (edge.doubt, -(edge.strength or 0))):
        readings = [edge.dependency] if edge.oriented else edge.dependency.readings
        yield from [(cause, edge) for cause, effect in readings if effect == outcome][:1]


def _notes(*paragraphs: Iterable[Markup]) -> str:
    """What stands below the graph."""
    return table([line for each in map(list, paragraphs) if each for line in (span(""), *each)], "left")


def _times(structure: Structure) -> Iterator[Markup]:
    for edge in [edge for edge in structure.edges if edge.dependency.lagged][:1]:
        when = structure.glossary.when(edge.dependency.cause.path.lag)
        own = ";  own: the same instance's earlier value" * any(each.own_past for each in structure.edges)
        yield span(f"{time_label(edge)}: the cause's value {when}{own}")


def _paths(structure: Structure, linked: Sequence[Edge]) -> Iterator[Markup]:
    for number, edge in enumerate(linked, 1):
        reading = structure.glossary.reading(edge.dependency.cause)
        yield Markup(span(f"#{number}  {reading}:  ") + span(edge.notation, SLATE, SMALL - 2))


def _without_edge(structure: Structure) -> Iterator[Markup]:
    joined = {node.attribute for edge in structure.edges for node in ends(edge)}
    left_out = (each for each in structure.schema.attributes if each not in joined)
    if names := [GraphNode(each).name if structure.schema.plain else str(each) for each in left_out]:
        yield from (span(line, SLATE) for line in wrap(f"No edge: {listed(names, 8)}", 100))
