"""A model from a graph with attributes, as networkx, DOT, GML and dagitty hold one.

Any graph may give an edge a `lag`, and a node a mark such as `latent`. Our own exports also give the graph
its schema, a node its `item` and `attribute`, and an edge its `path`, its `order` among the dependencies,
whether the model has `taken` this direction of it, and whether the model has `feedback`.
"""

import json
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from trcd_asp.errors import InputError, located, resolve_name
from trcd_asp.model.formats.saved_result import read_schema
from trcd_asp.model.model import Model
from trcd_asp.model.notation import MARK_WORDS, parse_dependency
from trcd_asp.model.paths import PLAIN_ENTITY, Dependency, Variable, canonical, quote
from trcd_asp.model.schema import DAG_MARKS, Item, Schema, plain_schema
from trcd_asp.support.files import parse_json

Attributes = dict[str, Any]
Edge = tuple[Hashable, Hashable, Attributes]

OWN_ATTRIBUTE = "trcd"
"""The one attribute in which our DOT text holds the others, as JSON."""

_SCHEMA = "trcd_schema"


class Graph(NamedTuple):
    attributes: Attributes
    nodes: dict[Hashable, Attributes]
    edges: list[Edge]


def graph_attributes(schema: Schema) -> Attributes:
    """The schema, as text so that any graph format can hold it. The nodes list the attributes."""
    unmarked: Any = dict.fromkeys(DAG_MARKS, ())
    bare = schema.changed(lambda item: replace(item, attributes=(), **unmarked))
    return {_SCHEMA: json.dumps(bare.to_dict(), ensure_ascii=False)}


def node_attributes(schema: Schema, variable: Variable) -> Attributes:
    item, name = schema[variable.path.item], variable.attribute
    return {"item": item.name, "attribute": name} | {
        mark: True for mark in DAG_MARKS if name in getattr(item, mark)
    }


UNTAKEN: Attributes = {"taken": False}
"""Those of an edge that the model holds in neither direction."""


def edge_attributes(model: Model) -> dict[Dependency, Attributes]:
    """Those of each dependency, and of its reverse."""
    taken = set(model.dependencies)
    return {
        reading: {"lag": reading.cause.path.lag, "order": order, "taken": reading in taken}
        | ({"feedback": True} if model.feedback else {})
        | ({} if list(model.schema.items) == [PLAIN_ENTITY] else {"path": str(reading.cause.path)})
        for order, dependency in enumerate(model.dependencies)
        for reading in dependency.readings
        if reading == dependency or reading not in taken
    }


def has_feedback(graph: Graph) -> bool:
    return any(_unpacked(data).get("feedback") for _, _, data in graph.edges if data)


def from_networkx(graph: Any) -> Graph:
    if not graph.is_directed():
        raise InputError("the graph is undirected, and a model has only arrows")
    nodes = {node: dict(data) for node, data in graph.nodes(data=True)}
    if all(data.get("item", PLAIN_ENTITY) == PLAIN_ENTITY for data in nodes.values()):
        for node, data in nodes.items():
            if "attribute" in data and node != str(canonical(PLAIN_ENTITY, str(data["attribute"]))):
                del data["attribute"]  # a plain variable follows its node, if that is relabelled
    for node in getattr(graph, "latents", ()):  # pgmpy's mark
        nodes[node] |= {"latent": True}
    inner = graph.graph.get("graph")  # where networkx puts the attributes of a DOT graph
    return Graph(inner if isinstance(inner, dict) else graph.graph, nodes, list(graph.edges(data=True)))


def read_graph(graph: Graph) -> tuple[Schema, list[Dependency]]:
    """The schema and the dependencies, not yet validated."""
    attributes = _unpacked(graph.attributes)
    nodes = {node: _unpacked(data) for node, data in graph.nodes.items()}
    ours = _SCHEMA in attributes
    try:
        frame = read_schema(parse_json(attributes[_SCHEMA])) if ours else plain_schema([])
    except (ValueError, LookupError, TypeError):
        raise InputError(f"the graph's {_SCHEMA} is damaged; export it again") from None
    if ours:
        variables = {node: _variable(frame, node, data) for node, data in nodes.items()}
    else:
        variables = {node: canonical(PLAIN_ENTITY, str(node)) for node in nodes}
    if len(set(variables.values())) < len(variables):
        raise InputError("two nodes of the graph have the same name when written as text")

    marks = {variables[node]: _marks(data) for node, data in nodes.items() if data}

    def filled(item: Item) -> Item:
        names = tuple(name for path, name in variables.values() if path.item == item.name)
        own = {name: said for (path, name), said in marks.items() if path.item == item.name}
        marked: Any = {mark: tuple(name for name in own if mark in own[name]) for mark in DAG_MARKS}
        return replace(item.narrowed(names), **marked)

    schema = frame.changed(filled)
    dependencies = []
    for tail, head, data in _taken(graph.edges) if ours else graph.edges:
        dependency = Dependency(variables[tail], variables[head])
        if ours or data:
            with located(f"the edge from {dependency.cause.attribute!r} to {dependency.effect.attribute!r}"):
                path = data.get("path") if ours else None
                dependency = _dependency(schema, *dependency, path, _unpacked(data).get("lag") or 0)
        dependencies.append(dependency)
    return schema, dependencies


def _taken(packed: list[Edge]) -> list[Edge]:
    """The edges of our own export, in order. An unoriented one goes both ways, until the user removes one."""
    edges = [(tail, head, _unpacked(data)) for tail, head, data in packed]
    orders = {None, *(data.get("order") for _, _, data in edges if data.get("taken", True))}
    taken = (edge for edge in edges if edge[2].get("taken", True) or edge[2].get("order") not in orders)
    return sorted(taken, key=lambda edge: edge[2].get("order", len(edges)))


def _unpacked(data: Attributes) -> Attributes:
    """Graphviz reads a backslash or an entity only when it draws, so both are still escaped."""
    if not data.get(OWN_ATTRIBUTE):
        return data
    text = str(data[OWN_ATTRIBUTE]).replace("\\\\", "\\").replace("&amp;", "&")
    try:
        return data | dict(parse_json(text))
    except (ValueError, TypeError):
        raise InputError(
            f"the attribute {OWN_ATTRIBUTE}={text!r} is damaged; export the graph again"
        ) from None


def _marks(data: Mapping[str, Any]) -> set[str]:
    """The marks of a node, in dagitty's words or ours."""
    said = {
        str(key).lower(): str(value).lower() not in ("false", "no", "0", "") for key, value in data.items()
    }
    said.setdefault("unobserved", data.get("observed") != "" and not said.get("observed", True))
    return {mark for word, mark in MARK_WORDS.items() if said.get(word)}


def _variable(frame: Schema, node: Hashable, data: Mapping[str, Any]) -> Variable:
    if "item" not in data and not frame.plain:
        raise InputError(f"the node {node!r} needs an `item` and an `attribute`")
    item = resolve_name(str(data.get("item", frame.entities[0].name)), frame.items, "item")
    return canonical(item, str(data.get("attribute", node)))


def _dependency(schema: Schema, cause: Variable, effect: Variable, path: object, lag: object) -> Dependency:
    if path:
        return parse_dependency(schema, f"{path}.{quote(cause.attribute)} -> {effect}")
    if cause.path != effect.path:
        raise InputError("it joins two items, and so needs a `path`")
    if not str(lag).removesuffix(".0").isdecimal():
        raise InputError(f"its lag must be a whole number of at least 0, not {lag!r}")
    if not (steps := int(float(str(lag)))):
        return Dependency(cause, effect)
    item = quote(cause.path.item)
    return _dependency(schema, cause, effect, f"[{item}, {item}(t-{steps})]", lag)
