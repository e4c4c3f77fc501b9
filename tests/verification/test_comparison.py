"""`equivalent` on models with hidden or selected attributes."""

from itertools import combinations
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from tests.reference.dags import Dag


def friends(*dependencies):
    ends = {end: {"entity": "P", "cardinality": "many"} for end in "ab"}
    hidden = ["u"] * any(".u" in each for each in dependencies)
    return {
        "entities": {"P": {"attributes": ["y", *hidden], "hidden": hidden, "fixed": hidden}},
        "relationships": {"F": {"symmetric": True, "participants": ends}},
        "dependencies": dependencies,
    }


def test_contagion_is_told_from_a_trait_that_friends_share():
    contagion = friends("[P, P(t-1), F(t-1), P(t-1)].y -> [P].y")
    found = trcd.equivalent(contagion, friends("[P].u -> [P].y", "[P, F, P].u -> [P].y"))
    assert found.only_in == "first" and trcd.separated(contagion, *found.independence[:3])


def test_linked_models_may_stay_undecided():
    found = trcd.equivalent(friends("[P].u -> [P].y"), friends("[P].u -> [P].y", "[P, P(t-1)].y -> [P].y"))
    assert not found and not found.decided
    assert trcd.equivalent(friends("[P].u -> [P].y"), friends("[P].u -> [P].y"))


@pytest.mark.parametrize("seed", range(25))
def test_plain_dags_are_decided(seed):
    rng = Random(seed)
    edges = rng.sample([*combinations("uabcds", 2)], 7)
    rival = [*edges[1:], edges[0][::-1]]
    graphs = [
        nx.DiGraph(each)
        for each in (edges, rival if nx.is_directed_acyclic_graph(nx.DiGraph(rival)) else rival[:-1])
    ]
    for graph in graphs:
        graph.add_nodes_from("uabcds")
    dags = [Dag(graph, {"u"}, {"s"}) for graph in graphs]
    one, other = ([dag.separates(*pair, z) for pair in dag.pairs for z in dag.subsets(*pair)] for dag in dags)
    found = trcd.equivalent(*(dag.text for dag in dags))
    assert found.decided and found.equivalent == (one == other)
