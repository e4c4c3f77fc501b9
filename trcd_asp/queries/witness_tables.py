"""A witness as a value: small tables, and a connecting path through their ground graph."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from trcd_asp.model.paths import quote
from trcd_asp.model.schema import Item, Schema
from trcd_asp.support.printing import readable


def key_columns(item: Item) -> list[str]:
    """What identifies a row: each role, then the item itself if it has a key of its own."""
    roles = [part.role for part in item.participants]
    return [*roles, item.name] if item.keyed or not roles else roles


@readable
class Instance(NamedTuple):
    """One row of a skeleton."""

    item: str
    key: tuple[str, ...]
    """A name for each of the item's `key_columns`."""
    time: int
    """0 is now, and the past is negative. Only a final attribute can need later times."""

    def __str__(self) -> str:
        return f"{quote(self.item)}({', '.join(self.key)}{f', t{self.time:+}' if self.time else ''})"


@readable
class WitnessNode(NamedTuple):
    """A node of the ground graph. An attribute with one value for life stands at its instance's last row."""

    instance: Instance
    attribute: str

    def __str__(self) -> str:
        return f"{self.instance}.{quote(self.attribute)}"


@readable
@dataclass(frozen=True)
class Witness:
    """A skeleton in whose ground graph a query is d-connected."""

    schema: Schema
    instances: tuple[Instance, ...]
    base: Instance
    path: tuple[WitnessNode, ...]
    """From x to y. It opens a collider by going down to a given descendant and back.

    With feedback it may also pass a given node along the edges of a cycle.
    """
    edges: tuple[tuple[WitnessNode, WitnessNode], ...]
    """The (cause, effect) pairs along the path."""
    x: tuple[WitnessNode, ...]
    y: tuple[WitnessNode, ...]
    given: tuple[WitnessNode, ...]
    do: tuple[WitnessNode, ...] = ()
    """The given nodes that are set, and so have no parents."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "tables": {item: self._table(item) for item in self.schema.items},
            "base": self._row(self.base),
            "path": [*map(self._node, self.path)],
            "edges": [
                {"cause": self._node(cause), "effect": self._node(effect)} for cause, effect in self.edges
            ],
            "x": [*map(self._node, self.x)],
            "y": [*map(self._node, self.y)],
            "given": [*map(self._node, self.given)],
            **({"do": [*map(self._node, self.do)]} if self.do else {}),
        }

    def _table(self, item: str) -> list[dict[str, Any]]:
        instances = (instance for instance in self.instances if instance.item == item)
        return [*map(self._row, sorted(instances, key=lambda instance: instance.time))]

    def _row(self, instance: Instance) -> dict[str, Any]:
        columns = [
            "time (key)" if name == "time" else name for name in key_columns(self.schema[instance.item])
        ]
        return {"time": instance.time, **dict(zip(columns, instance.key, strict=True))}

    def _node(self, node: WitnessNode) -> dict[str, Any]:
        return {"item": node.instance.item, "row": self._row(node.instance), "attribute": node.attribute}

    def __str__(self) -> str:
        tables = [_layout(item, rows) for item in self.schema.items if (rows := self._table(item))]
        lines = [f"Seen from {self.base}, this path is open:", f"     {self._label(self.path[0])}"]
        for left, right in pairwise(self.path):
            lines.append(f"  {'->' if (left, right) in self.edges else '<-'} {self._label(right)}")
        return "\n\n".join([*tables, "\n".join(lines)])

    def _label(self, node: WitnessNode) -> str:
        item = self.schema[node.instance.item]
        if node in self.do:
            return f"{node}  (set)"
        if node in self.given:
            return f"{node}  ({'selected' if node.attribute in item.selected else 'given'})"
        parts = [name for name, nodes in (("x", self.x), ("y", self.y)) if node in nodes]
        remarks = [f"in {' and '.join(parts)}"] * bool(parts) + ["hidden"] * (node.attribute in item.hidden)
        return f"{node}  ({', '.join(remarks)})" if remarks else str(node)


def _layout(title: str, rows: list[dict[str, Any]]) -> str:
    cells = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n  ".join([title, *("  ".join(map(str.rjust, line, widths)) for line in cells)])
