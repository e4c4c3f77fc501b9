import json
from itertools import combinations
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from tests.reference.ground import random_grounds, refuted
from tests.reference.models import random_model, restless_model
from trcd_asp.model.candidates import candidates
from trcd_asp.model.paths import Dependency


def is_fixed(model, dependency):
    return all(variable.attribute in model.schema[variable.path.item].fixed for variable in dependency)


def screened_off(model, x, y):
    return trcd.separated(model, x, y, [cause for cause, effect in model.dependencies if effect == y])


@pytest.mark.parametrize("seed", range(10))
def test_each_missing_edge_of_a_dag_is_listed_once(seed):
    graph = nx.DiGraph(Random(seed).sample(list(combinations("FBDACE", 2)), 7))
    pairs = []
    for found in trcd.implications(graph):
        x, given = ({variable.attribute for variable in part} for part in (found.x, found.given))
        assert nx.is_d_separator(graph, x, found.y.attribute, given)
        pairs += [sorted((name, found.y.attribute)) for name in x]
    assert sorted(pairs) == sorted(map(sorted, nx.non_edges(graph.to_undirected())))


@pytest.mark.parametrize("seed", range(20))
def test_no_ground_graph_refutes_one_and_no_missing_dependency_is_left_out(seed):
    rng = Random(seed)
    model = random_model(rng, fixed=seed % 2)
    grounds = random_grounds(rng, model, 4, size=2)
    listed = list(trcd.implications(model, hops=4))
    assert not any(refuted(grounds, found.x, (found.y,), found.given) for found in listed)
    covered = {Dependency(x, found.y).adjacency for found in listed for x in found.x}
    present = {dependency.adjacency for dependency in model.dependencies}
    possible = candidates(model.schema, 4, model.lag)
    for missing in {Dependency(x, y).adjacency for y in possible for x in possible[y]} - present - covered:
        assert any(
            not screened_off(model, *reading) for reading in missing.readings if is_fixed(model, reading)
        )


@pytest.mark.parametrize("seed", range(20))
def test_none_is_refuted_where_links_change_hands_and_instances_come_and_go(seed):
    rng = Random(seed)
    model = restless_model(rng)
    grounds = random_grounds(rng, model, 4, size=2, times=2 + model.lag, absence=0.2, handover=0.5, gaps=True)
    for found in trcd.implications(model):
        assert not refuted(grounds, found.x, (found.y,), found.given), found


def test_a_complete_dag_has_none():
    assert list(trcd.implications("A -> B -> C <- A")) == []


def test_the_limit():
    chain = " -> ".join("ABCDEF")
    assert list(trcd.implications(chain, limit=2)) == list(trcd.implications(chain))[:2]
    with pytest.raises(trcd.InputError, match="limit"):
        trcd.implications(chain, limit=-1)


def test_the_command(cli):
    code, output, _ = cli("implications", "A -> B -> C", "--json")
    assert code == 0
    assert json.loads(output) == {
        "implications": [{"x": ["[Unit].A"], "y": "[Unit].C", "given": ["[Unit].B"]}]
    }
    assert cli("implications", "A -> B -> C")[1] == "C _||_ A | B\n"
    assert "no independence" in cli("implications", "A -> B")[1]
