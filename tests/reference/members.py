"""The models that a result allows, by trying every orientation. Of a result, only its saved form is read."""

from itertools import combinations, product

import networkx as nx

import trcd_asp as trcd
from tests.reference.equivalence import orientations, unshielded_colliders
from tests.reference.skeletons import random_skeleton
from trcd_asp.model.model import Model
from trcd_asp.model.paths import canonical


def with_doubts(rng, result, count):
    """The saved result, as if the tests had conflicted on some of its same-time edges."""
    saved = result.to_dict()
    same_time = [at for at, edge in enumerate(result.dependencies) if not edge.dependency.lagged]
    for at in rng.sample(same_time, min(count, len(same_time))):
        saved["dependencies"][at] |= {"status": "conflict", "oriented": False, "mark": None}
    return trcd.load_result(saved)


def dag_members(result):
    """As networkx graphs. No triple of two unidentifiable edges may become a collider."""
    status = {frozenset(end.attribute for end in e.dependency): e.status for e in result.dependencies}
    arrows = [(cause.attribute, effect.attribute) for cause, effect in result.member]
    choices = [
        [arrow] if status[frozenset(arrow)] == "oriented" else [arrow, arrow[::-1]] for arrow in arrows
    ]
    for edges in product(*choices):
        graph = nx.DiGraph(edges)
        graph.add_nodes_from(each.attribute for each in result.schema.attributes)
        if nx.is_directed_acyclic_graph(graph) and not any(
            {status[frozenset((one, node))], status[frozenset((other, node))]} == {"unidentifiable"}
            for node in graph
            for one, other in combinations(graph.pred[node], 2)
            if frozenset((one, other)) not in status
        ):
            yield graph


def linked_members(rng, result, skeletons=30):
    """Those that keep the result's arrows, and in which no ground collider joins two unidentifiable edges."""
    own = trcd.load_model(result)
    arrows = {edge.dependency for edge in result.dependencies if edge.oriented}
    pairs = {
        frozenset(end.owner for end in edge.dependency)
        for edge in result.dependencies
        if edge.status == "unidentifiable"
    }
    members = [each for each in orientations(own) if arrows <= each]

    def unidentifiable(end, middle):
        owners = frozenset(canonical(node[0], node[-1]) for node in (end, middle))
        return owners in pairs and (end[2] == middle[2] or None in (end[2], middle[2]))

    for _ in range(skeletons * (len(members) > 1)):
        skeleton = random_skeleton(rng, own.schema, times=2 + own.lag)
        known = unshielded_colliders(own.schema, own.dependencies, skeleton)
        members = [
            each
            for each in members
            if not any(
                all(unidentifiable(end, middle) for end in ends)
                for ends, middle in unshielded_colliders(own.schema, each, skeleton) - known
            )
        ]
    return [Model(own.schema, tuple(sorted(each))) for each in members]


def deciding_edges(members, answers):
    """The edges on which alone some two members with different answers differ."""
    return {
        frozenset(difference.pop())
        for (one, first), (other, second) in combinations(zip(members, answers, strict=True), 2)
        if first != second and len(difference := set(one.edges) - set(other.edges)) == 1
    }


def open_at_worst(members, nodes):
    """How many edges stay open, under the worst outcome of randomising each of these nodes."""
    outcomes = {}
    for graph in members:
        outcome = frozenset(edge for edge in graph.edges if not set(nodes).isdisjoint(edge))
        outcomes.setdefault(outcome, set()).update(graph.edges)
    return max(len(edges) - members[0].number_of_edges() for edges in outcomes.values())
