"""How each kind of attribute and edge looks, in every picture."""

from typing import Any

from trcd_asp.learning.records import CAUSE, SUSPECT, UNMARKED, Edge
from trcd_asp.model.paths import Variable
from trcd_asp.model.schema import Schema

GREY, BLUE, ORANGE, RED, GREEN = "#9aa0a6", "#1a5fb4", "#b5640a", "#c01c28", "#1b7a43"
SHADE, SLATE = "#d5d8dc", "#5f6368"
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
    """Colour and line both tell the kinds apart, so the picture survives grey print."""
    style: dict[str, object] = {"color": BLUE, "penwidth": 1.4, "arrowsize": 0.8}
    if edge.status == "conflict":
        style |= {"color": RED, "dir": "both", "arrowhead": "tee", "arrowtail": "tee", "penwidth": 2.2}
    elif not edge.oriented:
        style |= {"color": ORANGE, "dir": "none", "style": "dashed"}
    elif edge.mark != CAUSE:
        colour = RED if edge.mark == SUSPECT else SLATE
        style |= {"color": colour, "style": "dashed", "arrowhead": "empty", "penwidth": 1.0}
    if edge.assumed:
        style |= {"style": "dotted", "penwidth": 2.2} | ({"color": GREEN} if edge.oriented else {})
    return style | {"fontcolor": style["color"]}


def edge_remark(edge: Edge) -> str:
    """A word on an edge that is not a plain cause."""
    doubt = (edge.mark or UNMARKED) if edge.oriented else edge.status
    words = [doubt] * (doubt != CAUSE) + ["assumed"] * edge.assumed
    return f" ({', '.join(words)})" if words else ""
