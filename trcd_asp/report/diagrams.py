"""The graphs that hold no findings to weigh: a model as DOT text, a tAGG and a witness."""

from collections import defaultdict
from typing import TYPE_CHECKING

from trcd_asp.model.formats.graphs import (
    OWN_ATTRIBUTE,
    UNTAKEN,
    Attributes,
    edge_attributes,
    graph_attributes,
    node_attributes,
)
from trcd_asp.model.model import Model
from trcd_asp.model.paths import canonical, short
from trcd_asp.queries.witness_tables import Witness
from trcd_asp.report.dot import Dot
from trcd_asp.report.structure import Structure
from trcd_asp.report.styles import (
    ATTRIBUTE,
    BLUE,
    GREY,
    RED,
    SHADE,
    attribute_remark,
    attribute_style,
    edge_remark,
    edge_style,
)

if TYPE_CHECKING:
    import networkx as nx

_LINK = {"dir": "none", "color": GREY, "fontcolor": GREY, "fontsize": 9}


def attribute_diagram(structure: Structure, holding: Model) -> Dot:
    """One node for each attribute. An edge is labelled with its path, unless it has none to speak of.

    The text also holds all that is needed to load the model `holding` again.
    """

    def own(attributes: Attributes) -> Attributes:
        return {OWN_ATTRIBUTE: attributes}

    places = edge_attributes(holding)
    dot = Dot(pad=0.2, **own(graph_attributes(structure.schema)))
    for variable in structure.schema.attributes:
        label = variable.attribute if structure.glossary.flat else str(variable)
        look = attribute_style(structure.schema, variable) | own(node_attributes(structure.schema, variable))
        dot.node(variable, label + attribute_remark(structure.schema, variable), **look)
    for edge in structure.edges:
        taken = places.get(edge.dependency, {}).get("taken", True)  # no model holds a mutual edge
        cause, effect = dependency = edge.dependency if taken else edge.dependency.reverse()
        path = "" if cause.canonical else short(cause) if structure.glossary.flat else str(cause.path)
        look = edge_style(edge) | own(places.get(dependency, UNTAKEN))
        dot.edge(cause.owner, effect, label=f"{path}{edge_remark(edge)}", fontsize=9, **look)
    return dot


def tagg_diagram(graph: "nx.DiGraph[str]") -> Dot:
    """As in Figure 7: intersections are dashed, and nodes without an edge are left out."""
    title = f"tAGG from the perspective of {graph.graph['perspective']}"
    dot = Dot(rankdir="LR", pad=0.2, nodesep=0.12, ranksep=0.7, label=title, labelloc="t")
    for node in graph:
        if (members := graph.nodes[node].get("members")) and graph.degree(node):
            label = f"{members[0]}\n\u2229 {members[1]}"
            dot.node(node, label, **ATTRIBUTE | {"style": "rounded,dashed", "color": GREY})
        elif graph.degree(node):
            dot.node(node, node, **ATTRIBUTE)
    for cause, effect in graph.edges:
        inherited = "members" in graph.nodes[cause] or "members" in graph.nodes[effect]
        dot.edge(cause, effect, color=GREY if inherited else BLUE, arrowsize=0.8)
    return dot


def witness_diagram(witness: Witness) -> Dot:
    """The skeleton in grey, and over it the ground nodes of the query and the path that connects them."""
    dot = Dot(pad=0.2, rankdir="LR", label=f"Seen from {witness.base}, the red path is open", labelloc="t")
    nodes = defaultdict(list)
    for node in dict.fromkeys([*witness.path, *witness.x, *witness.y, *witness.given]):
        nodes[node.instance].append(node)
    for instance in witness.instances:
        item = witness.schema[instance.item]
        participants = item.participants
        look = {"shape": "hexagon" if participants else "box", "height": 0.3, "color": GREY, "fontsize": 9}
        dot.node(instance, str(instance), penwidth=2.5 if instance == witness.base else 1, **look)
        for (role, entity, _), key in zip(participants, instance.key, strict=False):
            member = instance._replace(item=entity, key=(key,))
            dot.edge(member, instance, label="" if role == entity or item.symmetric else role, **_LINK)
    for node in (node for group in nodes.values() for node in group):
        parts = [name for name in ("x", "y", "given") if node in getattr(witness, name)]
        fill = SHADE if "given" in parts else "#fdf0c8" if parts else "white"
        marked = attribute_style(witness.schema, canonical(node.instance.item, node.attribute))
        marked |= {"fillcolor": fill, "color": RED if node in witness.path else "black"}
        dot.node(node, f"{node}\n{', '.join(parts)}" if parts else str(node), **marked)
        dot.edge(node.instance, node, style="dotted", **_LINK)
    for cause, effect in dict.fromkeys(witness.edges):
        dot.edge(cause, effect, color=RED, penwidth=2, weight=3)
    return dot
