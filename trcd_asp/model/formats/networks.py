"""The graphs in GML and BIF files."""

import re

from trcd_asp.errors import InputError
from trcd_asp.model.formats.graphs import Graph, from_networkx

_BIF_NOISE = re.compile(r'("[^"]*")|//.*|/\*(?s:.*?)\*/|\bproperty\s(?:"[^"]*"|[^;{}"])*+;')
_BIF_NAME = r'"[^"]+"|[^\s"(){}|,]+'


def parse_gml(text: str) -> Graph:
    """A node is named by its `label` or `name`, else by its `id`."""
    import networkx as nx

    lines = [line or " " for line in text.splitlines()]  # networkx fails on an empty line in a string
    try:
        graph = nx.parse_gml(lines, label=None)  # type: ignore[call-overload]
    except (nx.NetworkXError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"this is not valid GML: {error}") from None
    names = {node: str(data.get("label", data.get("name", node))) for node, data in graph.nodes(data=True)}
    if broken := [name for name in names.values() if re.search("[\ud800-\udfff]", name)]:
        raise InputError(f"the label {broken[0]!r} is not valid Unicode text")
    if len(set(names.values())) < len(names):
        raise InputError("two nodes of the graph have the same label")
    return from_networkx(nx.relabel_nodes(graph, names))


def parse_bif(text: str) -> Graph:
    """The variables, and the parents in the heading of each table. The probabilities are passed over."""
    text = _BIF_NOISE.sub(r"\1", text)
    names = re.findall(rf"\bvariable\s+({_BIF_NAME})\s*\{{", text)
    graph = Graph({}, {name.strip('"'): {} for name in names}, [])
    families = {}
    for heading in re.findall(r'\bprobability\s*\(((?:"[^"]*"|[^")])+)\)', text):
        family = [name.strip('"') for name in re.findall(_BIF_NAME, heading)]
        if not family or not graph.nodes.keys() >= set(family):
            raise InputError(f"the table of ({heading.strip()}) names a variable that is not declared")
        families[family[0]] = family[1:]
    if not names:
        raise InputError("this is not BIF text, which declares variables as in `variable rain { ... }`")
    if lacking := [name for name in graph.nodes if name not in families]:
        raise InputError(f"{lacking[0]!r} has no `probability` table, so its parents are unknown")
    return graph._replace(edges=[(parent, child, {}) for child in families for parent in families[child]])
