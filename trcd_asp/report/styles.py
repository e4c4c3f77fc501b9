"""How each kind of attribute and edge looks, in every picture."""

from collections.abc import Sequence
from typing import Any

from trcd_asp.model.paths import Variable
from trcd_asp.model.schema import Schema
from trcd_asp.report.dot import Markup, span
from trcd_asp.results.records import ASSUMED, CAUSE, POSSIBLY_CONFOUNDED, SUSPECT, UNMARKED, UNORIENTED, Edge

GREY, BLUE, ORANGE, RED, GREEN = "#9aa0a6", "#1a5fb4", "#b5640a", "#c01c28", "#1b7a43"
SHADE, SLATE = "#d5d8dc", "#5f6368"
SIGNS = {1: BLUE, -1: "#c4410c", 0: SLATE}
_WAYS = {1: "raises", -1: "lowers", 0: "no one sign"}
_SAMPLES = {
    CAUSE: "\u2014\u25b6",
    POSSIBLY_CONFOUNDED: "- -\u25b7",
    UNMARKED: "- -\u25b7",
    SUSPECT: "\u00b7\u00b7\u00b7\u00b7\u25cb",
    UNORIENTED: "- - - -",
    "in conflict": "|\u2014\u2014|",
    ASSUMED: "\u00b7\u00b7\u00b7\u00b7",
}
ATTRIBUTE = {"shape": "box", "style": "rounded,filled", "fillcolor": "white", "height": 0.3}


def attribute_style(schema: Schema, variable: Variable) -> dict[str, Any]:
    """A hidden attribute is dashed, and a selected one is shaded like whatever else is given."""
    item = schema[variable.path.item]
    if variable.attribute in item.hidden:
        return ATTRIBUTE | {"style": "rounded,filled,dashed", "fontcolor": SLATE}
    return ATTRIBUTE | ({"fillcolor": SHADE} if variable.attribute in item.selected else {})


def attribute_remark(schema: Schema, variable: Variable) -> str:
    """A word on an attribute that is not observed."""
    if schema.observes(variable):
        return ""
    return " (hidden)" if variable.attribute in schema[variable.path.item].hidden else " (selected)"


def edge_style(edge: Edge) -> dict[str, object]:
    """The line and its head tell the mark. On data, colour is sign, width strength, depth stability."""
    style: dict[str, object] = {"color": BLUE, "penwidth": 1.4, "arrowsize": 0.8}
    if edge.status == "conflict":
        style |= {"color": RED, "dir": "both", "arrowhead": "tee", "arrowtail": "tee", "penwidth": 2.2}
    elif not edge.oriented:
        style |= {"color": ORANGE, "dir": "none", "style": "dashed"}
    elif edge.mark == SUSPECT:
        style |= {"color": RED, "style": "dotted", "arrowhead": "odot", "penwidth": 1.0}
    elif edge.mark != CAUSE:
        style |= {"color": SLATE, "style": "dashed", "arrowhead": "empty", "penwidth": 1.0}
    if edge.strength is not None:
        width = round(0.6 + 2.6 * edge.strength, 2)
        style |= {"color": SIGNS[edge.sign], "penwidth": width, "arrowsize": round(0.75 + width / 8, 2)}
    if edge.assumed:
        style |= {"style": "dotted", "penwidth": 2.2} | ({"color": GREEN} if edge.oriented else {})
    style["fontcolor"] = style["color"]
    if edge.share is not None:
        style["color"] = f"{style['color']}{round(255 * (0.2 + 0.8 * edge.share)):02x}"
    return style


def key(edges: Sequence[Edge]) -> list[Markup]:
    """What the looks of these edges mean. Plain arrows need no word."""
    kinds = {_kind(edge) for edge in edges}
    marks = [f"{line} {kind}" for kind, line in _SAMPLES.items() if kind in kinds]
    measured = any(edge.strength is not None for edge in edges)
    lines = [span("      ".join(marks))] if kinds - {CAUSE} or measured else []
    if measured:
        signs = {edge.sign for edge in edges if edge.strength is not None}
        colours = (span(f"\u25a0 {word}   ", SIGNS[sign]) for sign, word in _WAYS.items() if sign in signs)
        slopes = ";  number: direct slope, in the data's units" * any(edge.slope for edge in edges)
        lines.append(Markup("".join(colours) + span(f"width: strength{slopes}")))
    if any(edge.stability for edge in edges):
        lines.append(
            span("percentage, and depth of colour: the share of replicates that hold the edge as drawn")
        )
    return lines


def sample(edge: Edge) -> str:
    """Its line and head, in characters."""
    return _SAMPLES[_kind(edge)]


def _kind(edge: Edge) -> str:
    return "in conflict" if edge.status == "conflict" else edge.kind


def edge_remark(edge: Edge) -> str:
    """A word on an edge that is not a plain cause."""
    doubt = (edge.mark or UNMARKED) if edge.oriented else edge.status
    words = [doubt] * (doubt != CAUSE) + ["assumed"] * edge.assumed
    return f" ({', '.join(words)})" if words else ""
