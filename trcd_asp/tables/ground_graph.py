"""The ground graph: a model's dependencies laid over the instances of a skeleton."""

from typing import Any, NamedTuple

import networkx as nx

from trcd_asp.errors import InputError, LimitError
from trcd_asp.model.loading import load_model
from trcd_asp.model.paths import Variable, quote
from trcd_asp.model.schema import Schema
from trcd_asp.support.graphs import ReadableGraph
from trcd_asp.support.printing import readable
from trcd_asp.tables.dataset import JOINT, Data
from trcd_asp.tables.loading import load_data
from trcd_asp.tables.terminal_sets import TerminalSets

MOST_ELEMENTS = 5_000_000


@readable
class GroundNode(NamedTuple):
    """One attribute of one instance at one time."""

    item: str
    instance: int
    """The code that the instance has in `data.tables[item].instance`."""
    time: int | None
    """Periods since the first; None for an attribute that has one value for life."""
    attribute: str

    def __str__(self) -> str:
        time = "" if self.time is None else f", t={self.time}"
        return f"{quote(self.item)}({self.instance}{time}).{quote(self.attribute)}"


def ground_graph(model: Any, data: Any) -> "nx.DiGraph[GroundNode]":
    """The model's ground graph on the skeleton of `data`. Each edge lists its `dependencies` as text.

    Each node has the `key` of its row in the user's tables; that of a link is its participants', by role.
    """
    model, data = load_model(model), load_data(data)
    _require_same_items(model.schema, data.schema)
    sets = TerminalSets(data)
    size = sum(len(data.tables[name]) * len(item.attributes) for name, item in model.schema.items.items())
    size += sum(int(sets.summary(cause.path, ()).size.sum()) for cause, _ in model.dependencies)
    if size > MOST_ELEMENTS:
        raise LimitError(
            f"the ground graph would have {size:,} nodes and edges, past the limit of {MOST_ELEMENTS:,}; "
            "use fewer rows or periods"
        )
    nodes = {attribute: _nodes(model.schema, data, attribute) for attribute in model.schema.attributes}
    graph: nx.DiGraph[GroundNode] = ReadableGraph()
    for attribute, listed in nodes.items():
        keys = _keys(data, attribute.path.base)
        graph.add_nodes_from((node, {"key": key}) for node, key in zip(listed, keys, strict=True))
    for dependency in model.dependencies:
        causes, effects, text = nodes[dependency.cause.owner], nodes[dependency.effect], str(dependency)
        pairs = zip(*sets.matrix(dependency.cause.path).nonzero(), strict=True)
        for cause, effect in dict.fromkeys((causes[member], effects[row]) for row, member in pairs):
            graph.add_edge(cause, effect)
            graph[cause][effect].setdefault("dependencies", []).append(text)
    return graph


def _nodes(schema: Schema, data: Data, variable: Variable) -> list[GroundNode]:
    item, table = schema[variable.path.base], data.tables[variable.path.base]
    lifelong = variable.attribute in item.lifelong
    return [
        GroundNode(item.name, instance, None if lifelong else time, variable.attribute)
        for instance, time in zip(table.instance.tolist(), table.time.tolist(), strict=True)
    ]


def _keys(data: Data, item: str) -> list[Any]:
    """For each row, its key as written, or else its instance's code."""
    table = data.tables[item]
    if table.links:
        members = {role: [*_keys(data, entity), None] for role, entity, _ in data.schema[item].participants}
        return [
            {role: members[role][rows[row]] for role, rows in table.links.items()}
            for row in range(len(table))
        ]
    if table.keys is None:
        return list(table.instance.tolist())
    return [key.replace(JOINT, ", ") for key in table.keys.take(table.instance).to_pylist()]


def _require_same_items(model: Schema, data: Schema) -> None:
    for name, item in model.items.items():
        if name not in data.items:
            raise InputError(f"the model has an item {name!r}, which the data lack")
        if {place[:2] for place in item.roles} != {place[:2] for place in data[name].roles}:
            raise InputError(f"{name!r} has other participants in the model than in the data")
