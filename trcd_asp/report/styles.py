"""How each kind of edge looks, in every picture."""

from trcd_asp.learning.records import Edge

GREY, BLUE, ORANGE, RED, GREEN = "#9aa0a6", "#1a5fb4", "#b5640a", "#c01c28", "#1b7a43"
ATTRIBUTE = {"shape": "box", "style": "rounded,filled", "fillcolor": "white", "height": 0.3}


def edge_style(edge: Edge) -> dict[str, object]:
    """Colour and line both tell the kinds apart, so the picture survives grey print."""
    style: dict[str, object] = {"color": BLUE, "penwidth": 1.4, "arrowsize": 0.8}
    if edge.status == "conflict":
        style |= {"color": RED, "dir": "both", "arrowhead": "tee", "arrowtail": "tee", "penwidth": 2.2}
    elif not edge.oriented:
        style |= {"color": ORANGE, "dir": "none", "style": "dashed"}
    if edge.assumed:
        style |= {"style": "dotted", "penwidth": 2.2} | ({"color": GREEN} if edge.oriented else {})
    return style | {"fontcolor": style["color"]}


def edge_remark(edge: Edge) -> str:
    """A word on an edge that is not a plain arrow."""
    words = ([] if edge.oriented else [edge.status]) + (["assumed"] if edge.assumed else [])
    return f" ({', '.join(words)})" if words else ""
