"""An attribute against the same attribute of its peers."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise

PEOPLE = 1500
MUTUAL = "[Person, Friend, Person].y -- [Person].y"
ENDS = {role: {"entity": "Person", "cardinality": "many"} for role in "ab"}


def friends(influence=0.0, shared=0.0, peer_effect=0.0, seed=0):
    graph = nx.random_regular_graph(4, PEOPLE, seed=seed)
    mean = nx.to_numpy_array(graph, nodelist=range(PEOPLE)) / 4
    x, own, hidden = noise(seed, 3, PEOPLE)
    y = x + peer_effect * mean @ x + own + shared * (hidden + 2 * mean @ hidden)
    people = pd.DataFrame(
        {"Person": range(PEOPLE), "x": x, "y": np.linalg.solve(np.eye(PEOPLE) - influence * mean, y)}
    )
    schema = {
        "entities": {"Person": {"attributes": ["x", "y"]}},
        "relationships": {"Friend": {"symmetric": True, "participants": ENDS}},
    }
    return trcd.load_data(schema, {"Person": people, "Friend": pd.DataFrame(graph.edges, columns=["a", "b"])})


def paths(result):
    return sorted((edge.dependency.cause.path.hops, edge.status == "mutual") for edge in result.dependencies)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [(0, False)]),
        ({"peer_effect": 1}, [(0, False), (2, False)]),
        ({"influence": 0.5}, [(0, False), (2, True)]),
        ({"shared": 0.7}, [(0, False), (2, True)]),
        ({"influence": 0.3, "peer_effect": 2}, [(0, False), (2, False), (2, True)]),
    ],
)
def test_peers_that_move_together_get_one_mutual_edge(options, expected, seed):
    assert paths(trcd.learn(friends(**options, seed=seed))) == expected


@pytest.fixture(scope="module")
def result():
    return trcd.learn(friends(influence=0.5))


def test_it_has_no_direction_and_the_stand_in_is_explained(result):
    assert f"{MUTUAL} (mutual" in str(result)
    assert "influence or a shared cause" in str(trcd.explain(result, MUTUAL))
    assert "may only reflect" in str(trcd.explain(result, "[Person, Friend, Person].x -> [Person].y"))


def test_its_model_has_feedback_and_connects_the_peers(result):
    with pytest.warns(UserWarning, match=r"picks one direction for \[Person\].x -- \[Person\].y;"):
        assert result.to_model().feedback
    assert not trcd.separated(result, "[Person, Friend, Person].y", "[Person].y", "[Person].x").independent


def test_it_is_saved_and_exported(result, tmp_path):
    for ending in ("json", "csv", "dot", "svg", "toml", "lp"):
        trcd.save(result, tmp_path / f"result.{ending}")
    assert trcd.load_result(tmp_path / "result.json") == result
    assert len(trcd.load_model(trcd.to_networkx(result)).dependencies) == 2
    assert "mutual" in (tmp_path / "result.svg").read_text()
    assert {
        len(trcd.load_model(tmp_path / f"result.{ending}").dependencies) for ending in ("json", "toml", "dot")
    } == {2}
