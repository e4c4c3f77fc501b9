"""Equivalence classes by brute force: every orientation, compared on ground graphs."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations, product

import networkx as nx

from tests.reference.ground import GroundGraph
from tests.reference.models import _may_cause, random_model, random_schema
from tests.reference.skeletons import random_skeleton
from trcd_asp.model.model import Model


def orientations(model):
    """Every valid model with the same adjacencies, as a frozenset of dependencies."""
    lagged = [each for each in model.dependencies if each.lagged]
    between = defaultdict(list)
    for each in model.dependencies:
        if not each.lagged:
            between[each.cause.owner, each.effect].append(each)
    for choice in product(*((group, [each.reverse() for each in group]) for group in between.values())):
        directed = [each for group in choice for each in group]
        graph = nx.DiGraph([(cause.owner, effect) for cause, effect in directed])
        if nx.is_directed_acyclic_graph(graph) and all(_may_cause(model.schema, *each) for each in directed):
            yield frozenset(lagged + directed)


def unshielded_colliders(schema, dependencies, skeleton):
    parents = dict(GroundGraph(Model(schema, tuple(dependencies)), skeleton).parents)
    return {
        (frozenset((one, other)), middle)
        for middle, causes in parents.items()
        for one, other in combinations(causes, 2)
        if one not in parents.get(other, ()) and other not in parents.get(one, ())
    }


def brute_force_class(rng, model, skeletons=40):
    """The orientations that none of these random skeletons tells from the model."""
    own = frozenset(model.dependencies)
    rivals = set(orientations(model)) - {own}
    lifetime = any(item.final for item in model.schema.items.values())
    for _ in range(skeletons):
        if not rivals:
            break
        skeleton = random_skeleton(rng, model.schema, times=1 + model.lag + lifetime)
        colliders = unshielded_colliders(model.schema, own, skeleton)
        rivals = {
            rival for rival in rivals if unshielded_colliders(model.schema, rival, skeleton) == colliders
        }
    return rivals | {own}


def awkward_model(rng, hops=3, *, keyed=False):
    """A random model whose links are mostly one-to-one, since a many-valued path is always compelled."""
    schema = random_schema(rng, fixed=rng.random() < 0.2, keyed=keyed)
    if rng.random() < 0.7:
        relationships = [
            replace(
                item, participants=tuple(part._replace(many=rng.random() < 0.1) for part in item.participants)
            )
            for item in schema.relationships
        ]
        schema = replace(schema, relationships=tuple(relationships))
    return random_model(rng, schema=schema, hops=hops)


def all_dags(names):
    """Every DAG on these nodes, by its (skeleton, v-structures): each value is one class."""
    classes = defaultdict(list)
    for choice in product(*([(), [pair], [pair[::-1]]] for pair in combinations(names, 2))):
        graph = nx.DiGraph([edge for edges in choice for edge in edges])
        graph.add_nodes_from(names)
        if nx.is_directed_acyclic_graph(graph):
            skeleton = frozenset(map(frozenset, graph.edges))
            colliders = frozenset(
                (frozenset(ends), node)
                for node in graph
                for ends in combinations(graph.pred[node], 2)
                if frozenset(ends) not in skeleton
            )
            classes[skeleton, colliders].append(graph)
    return classes
