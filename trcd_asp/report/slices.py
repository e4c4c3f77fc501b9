"""Dependencies over the entity-relationship diagram in two time slices, as in Figure 4.

Graphviz would lay each slice out differently, so every position is fixed here, in points.
"""

from itertools import pairwise
from typing import NamedTuple

from trcd_asp.model.paths import Variable, canonical
from trcd_asp.model.schema import Item, Schema
from trcd_asp.report.dot import Badge, Dot, Lines
from trcd_asp.report.structure import Structure
from trcd_asp.report.styles import GREY, attribute_remark, attribute_style, edge_remark, edge_style
from trcd_asp.results.records import Edge

ROW, GAP, LETTER, TIP, LINE = 30, 34, 6.4, 9, 13.2
BETWEEN_SLICES = 230


class Box(NamedTuple):
    """The vertical extent of an item."""

    top: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def slice_diagram(structure: Structure) -> Dot:
    """Each edge is numbered, and the legend gives its path. Edges that differ only in path share a line."""
    edges, layout = structure.edges, _Layout(_in_use(structure))
    lags = {edge.dependency.cause.path.lag for edge in edges} - {0}
    dot = Dot(layout="nop2", pad=0.2, outputorder="nodesfirst")
    if lags:
        layout.draw_slice(dot, layout.past, f"t-{min(lags)}" + f" to t-{max(lags)}" * (len(lags) > 1))
    layout.draw_slice(dot, 0, "t" if lags else "")
    bundles: dict[object, dict[object, Badge]] = {}
    for number, edge in enumerate(edges, 1):
        cause, effect = edge.dependency
        by_look = bundles.setdefault((cause.owner, edge.dependency.lagged, effect), {})
        by_look.setdefault((edge.status, edge.assumed, edge.mark, edge.sign), Badge()).append(number)
    for by_look in bundles.values():
        for twin, numbers in enumerate(by_look.values()):
            layout.draw_edge(dot, edges[numbers[0] - 1], numbers, twin)
    left = (layout.past if lags else 0) - layout.half - 20
    for number, edge in enumerate(edges, 1):
        text = f"{number}  {edge.notation}{edge_remark(edge)}"
        width = LETTER * len(text)
        place = complex(left + width / 2, layout.bottom - 8 - number * 16)
        colour = edge_style(edge)["fontcolor"]
        _place(dot, number, Lines([text]), place, width, LINE, shape="plaintext", margin=0, fontcolor=colour)
    return dot


def _in_use(structure: Structure) -> Schema:
    """The schema without the items that no path passes. With no edge at all, it is whole."""
    schema = structure.schema
    passed = {step.item for edge in structure.edges for step in edge.dependency.cause.path.steps}
    links = tuple(item for item in schema.relationships if item.name in passed)
    passed |= {each.entity for link in links for each in link.participants}
    return Schema(tuple(item for item in schema.entities if item.name in passed), links) if passed else schema


class _Layout:
    """Items stacked in a column, each next to those it links to where the schema allows."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.boxes: dict[str, Box] = {}
        self.heights: dict[Variable, float] = {}
        self.badges: list[complex] = []
        top = 0.0
        for item in _linked_order(schema):
            for row, name in enumerate(item.attributes, 1):
                self.heights[canonical(item.name, name)] = top - ROW * (row + 0.5)
            self.boxes[item.name] = Box(top, top - ROW * (len(item.attributes) + 1) - 6)
            top = self.boxes[item.name].bottom - GAP
        self.bottom = top + GAP - 10
        names = [*schema.items, *map(self._label, self.heights)]
        self.half = LETTER * max(8, *map(len, names)) / 2 + 10
        self.past = -2 * self.half - BETWEEN_SLICES

    def _label(self, variable: Variable) -> str:
        return variable.attribute + attribute_remark(self.schema, variable)

    def draw_slice(self, dot: Dot, x: float, title: str) -> None:
        _place(dot, ("title", x), title, complex(x, 20), 60, LINE, shape="plaintext", fontsize=14)
        for name, box in self.boxes.items():
            linking = bool(self.schema[name].participants)
            look = {
                "style": "diagonals,filled" if linking else "filled",
                "fillcolor": "#f1f3f4",
                "color": GREY,
            }
            size = 2 * self.half + 24, box.top - box.bottom
            _place(dot, (name, x), name, complex(x, box.middle), *size, shape="box", labelloc="t", **look)
        for variable, y in self.heights.items():
            style = attribute_style(self.schema, variable)
            _place(dot, (variable, x), self._label(variable), complex(x, y), 2 * self.half, ROW - 8, **style)
        for relationship in self.schema.relationships:
            self._draw_links(dot, x, relationship)

    def _draw_links(self, dot: Dot, x: float, relationship: Item) -> None:
        """A crow's foot at the relationship marks an entity that is "many" in it."""
        box, side = self.boxes[relationship.name], x - self.half - 12
        for index, (role, entity, many) in enumerate(relationship.participants):
            other = self.boxes[entity]
            roles = [each.role for each in relationship.participants if each.entity == entity]
            above = other.top > box.top
            start, end = (other.bottom, box.top) if above else (other.top, box.bottom)
            if abs(start - end) <= GAP:
                lane = x + self.half * (2 * (roles.index(role) + 0.5) / len(roles) - 1)
                curve = _straight(complex(lane, start), complex(lane, end))
                label_at = complex(lane + (3.2 * len(role) + 4) * (-1 if lane < x else 1), (start + end) / 2)
            else:
                ends = complex(side, other.middle - 8 * index), complex(side, box.top - 10 - 12 * index)
                curve = _arc(*ends, -30 - 8 * index)
                label_at = _along(curve, 0.5) - 3.2 * len(role) - 4
            look = {"color": GREY, "fontcolor": GREY, "fontsize": 9, "arrowhead": "crow" if many else "none"}
            label = (
                {"label": role, "lp": _point(label_at)}
                if role != entity and not relationship.symmetric
                else {}
            )
            dot.edge((entity, x), (relationship.name, x), pos=_spline(curve, head=many), **look, **label)

    def draw_edge(self, dot: Dot, edge: Edge, numbers: Badge, twin: int) -> None:
        """Lagged edges cross between the slices, and same-time ones arch beside the present."""
        cause, effect = edge.dependency.cause.owner, edge.dependency.effect
        x = self.past if edge.dependency.lagged else 0
        start = complex(x + self.half, self.heights[cause])
        if edge.dependency.lagged:
            slope = max(-7.0, min(7.0, (self.heights[cause] - self.heights[effect]) / 15))
            end = complex(-self.half, self.heights[effect] + slope)
            sag = 16j * ((twin + 1) // 2) * (-1) ** twin
            curve = [start, start + BETWEEN_SLICES / 2.5 + sag, end - BETWEEN_SLICES / 2.5 + sag, end]
        else:
            end = complex(self.half, self.heights[effect] + 5)  # heads above tails, so neither hides
            curve = _arc(start - 5j, end, 10 + 10 * abs(end - start) ** 0.5 + 26 * twin)
        spots = (_along(curve, share) for share in (0.5, 0.35, 0.65, 0.2, 0.8))
        self.badges.append(label_at := max(spots, key=self._room_at))
        style = edge_style(edge)
        spline = _spline(curve, head=style.get("dir") != "none", tail=style.get("dir") == "both")
        dot.edge(
            (cause, x),
            (effect, 0),
            pos=spline,
            label=numbers,
            lp=_point(label_at),
            fontsize=10,
            **style,
        )

    def _room_at(self, spot: complex) -> float:
        """Up to 1, which is clear of every number drawn so far."""
        gaps = (spot - badge for badge in self.badges)
        return min([1, *(max(abs(gap.real) / 50, abs(gap.imag) / 16) for gap in gaps)])


def _linked_order(schema: Schema) -> list[Item]:
    import networkx as nx

    links: nx.Graph[str] = nx.Graph()
    links.add_nodes_from(schema.items)
    links.add_edges_from(
        (item.name, part.entity) for item in schema.relationships for part in item.participants
    )
    order: list[str] = []
    for name in sorted(links, key=lambda name: len(links[name])):
        if name not in order:
            order += nx.dfs_preorder_nodes(links, name)
    return [schema[name] for name in order]


def _place(
    dot: Dot, key: object, label: str | Lines, at: complex, wide: float, high: float, /, **look: object
) -> None:
    dot.node(key, label, **look | {"pos": _point(at), "width": wide / 72, "height": high / 72})


# Points are complex numbers, and a curve is the four control points of a cubic Bezier.


def _straight(start: complex, end: complex) -> list[complex]:
    return [start + (end - start) * share / 3 for share in range(4)]


def _arc(start: complex, end: complex, reach: float) -> list[complex]:
    return [start, start + reach, end + reach, end]


def _along(curve: list[complex], share: float) -> complex:
    while len(curve) > 1:
        curve = [near + (far - near) * share for near, far in pairwise(curve)]
    return curve[0]


def _spline(curve: list[complex], *, head: bool, tail: bool = False) -> str:
    """Graphviz's form of a curve, which stops short of each arrow's tip."""
    points, tips = list(curve), []
    for marked, letter, tip, handle in ((tail, "s", 0, 1), (head, "e", 3, 2)):
        if marked:
            tips.append(f"{letter},{_point(curve[tip])}")
            points[tip] += TIP * (curve[handle] - curve[tip]) / abs(curve[handle] - curve[tip])
    return " ".join([*tips, *map(_point, points)])


def _point(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
