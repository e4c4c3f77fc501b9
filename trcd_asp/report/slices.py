"""Dependencies over the entity-relationship diagram in two time slices, as in Figure 4.

Graphviz would lay each slice out differently, so the boxes and curves are fixed here. Points are complex
numbers, and a curve is the four control points of a cubic Bezier.
"""

from collections import Counter
from itertools import pairwise
from typing import Any

from trcd_asp.model.paths import Variable, canonical
from trcd_asp.model.schema import Item, Schema
from trcd_asp.report.dot import Dot, span, table
from trcd_asp.report.structure import Structure
from trcd_asp.report.styles import GREY, attribute_remark, attribute_style, edge_remark, edge_style
from trcd_asp.results.records import Edge

ROW, GAP, LETTER, TIP = 30, 22, 6.4, 9
BETWEEN_SLICES = 260


def slice_diagram(structure: Structure) -> Dot:
    """Each edge is numbered, and the legend gives its path."""
    edges = dict(enumerate(structure.edges, 1))
    legend = [
        span(f"{number}  {edge.notation}{edge_remark(edge)}", edge_style(edge)["fontcolor"])
        for number, edge in edges.items()
    ]
    dot = Dot(
        layout="nop2",
        pad=0.2,
        outputorder="nodesfirst",
        label=table([span(""), *legend], "left"),
        labeljust="l",
    )
    column = _Column(dot, structure.schema, _items_in_use(structure))
    if lags := {edge.dependency.cause.path.lag for edge in structure.edges} - {0}:
        column.draw_slice(column.past, f"t-{min(lags)}" + f" to t-{max(lags)}" * (len(lags) > 1))
    column.draw_slice(0, "t" if lags else "")
    for number, edge in edges.items():
        column.draw_edge(edge, number)
    return dot


def _items_in_use(structure: Structure) -> list[Item]:
    """Those that a path passes, each relationship after its first entity. With no edge, all of them."""
    items = structure.schema.items
    passed = [step.item for edge in structure.edges for step in edge.dependency.cause.path.steps] or items
    names = []
    for name in sorted({*passed}, key=lambda name: (not items[name].participants, name)):
        entities = [each.entity for each in items[name].participants]
        names += [*entities[:1], name, *entities[1:]]
    return [items[name] for name in dict.fromkeys(names)]


class _Column:
    """Items stacked in a column, which each slice repeats."""

    def __init__(self, dot: Dot, schema: Schema, items: list[Item]) -> None:
        self._dot, self._schema, self._items = dot, schema, items
        self._heights: dict[str | Variable, float] = {}
        self._drawn = Counter[object]()
        top = 0.0
        for item in items:
            for row, name in enumerate(item.attributes, 1):
                self._heights[canonical(item.name, name)] = top - ROW * (row + 0.5)
            self._heights[item.name] = top - _height(item) / 2
            top -= _height(item) + GAP
        self._half = LETTER * max([8, *(len(self._label(each)) for each in self._heights)]) / 2 + 10
        self.past = -2 * self._half - BETWEEN_SLICES

    def _label(self, box: str | Variable) -> str:
        return box if isinstance(box, str) else box.attribute + attribute_remark(self._schema, box)

    def _place(self, box: str | Variable, x: float, wide: float, high: float, look: dict[str, Any]) -> None:
        place = {"pos": _point(complex(x, self._heights[box])), "width": wide / 72, "height": high / 72}
        self._dot.node((box, x), self._label(box), **look | place)

    def draw_slice(self, x: float, title: str) -> None:
        self._dot.node(x, title, pos=_point(complex(x, 20)), shape="plaintext", fontsize=14)
        for item in self._items:
            style = "diagonals,filled" if item.participants else "filled"
            look = {"shape": "box", "labelloc": "t", "style": style, "fillcolor": "#f1f3f4", "color": GREY}
            self._place(item.name, x, 2 * self._half + 24, _height(item), look)
            for each in (canonical(item.name, name) for name in item.attributes):
                self._place(each, x, 2 * self._half, ROW - 8, attribute_style(self._schema, each))
        for item in self._items:
            self._draw_links(x, item)

    def _draw_links(self, x: float, item: Item) -> None:
        """They arch on the left. A crow's foot at a relationship marks an entity that is "many" in it."""
        for index, (role, entity, many) in enumerate(item.participants):
            start, end = (complex(x - self._half - 12, self._heights[each]) for each in (entity, item.name))
            shift = 10j * ((len(item.participants) - 1) / 2 - index)
            reach = -3.5 * abs(end - start) ** 0.5 - 8 * index
            curve = _arch(start + shift, end + shift, reach)
            look = {"color": GREY, "fontcolor": GREY, "fontsize": 9, "arrowhead": "crow" if many else "none"}
            if role != entity and not item.symmetric:
                look |= {"label": role, "lp": _point(_along(curve, 0.5) - LETTER * len(role) / 2)}
            self._dot.edge((entity, x), (item.name, x), pos=_spline(curve, head=many), **look)

    def draw_edge(self, edge: Edge, number: int) -> None:
        """Lagged edges cross between the slices, and same-time ones arch beside the present."""
        (cause, effect), x = edge.attributes, self.past * edge.dependency.lagged
        twins = self._drawn[cause, effect, x]
        self._drawn[cause, effect, x] += 1
        start = complex(x + self._half, self._heights[cause])
        if edge.dependency.lagged:
            lean = max(-7.0, min(7.0, (self._heights[cause] - self._heights[effect]) / 15))
            end = complex(-self._half, self._heights[effect] + lean)
            sag = 16j * ((twins + 1) // 2) * (-1) ** twins
            curve = [start, start + BETWEEN_SLICES / 2.5 + sag, end - BETWEEN_SLICES / 2.5 + sag, end]
        else:
            end = complex(self._half, self._heights[effect] + 5)  # heads above tails, so neither hides
            curve = _arch(start - 5j, end, 10 + 10 * abs(end - start) ** 0.5 + 26 * twins)
        style = edge_style(edge)
        spline = _spline(curve, head=style.get("dir") != "none", tail=style.get("dir") == "both")
        place = _point(_along(curve, (0.5, 0.3, 0.7, 0.4, 0.6)[number % 5]))  # so that few numbers meet
        label = table([span(str(number))], ground="white")
        self._dot.edge((cause, x), (effect, 0), pos=spline, label=label, lp=place, fontsize=10, **style)


def _height(item: Item) -> float:
    return ROW * (len(item.attributes) + 1) + 6


def _arch(start: complex, end: complex, reach: float) -> list[complex]:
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
