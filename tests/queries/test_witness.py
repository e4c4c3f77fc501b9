import json
from itertools import pairwise
from random import Random

import pytest

import trcd_asp as trcd
from tests.reference.ground import random_grounds, refuted
from tests.reference.models import random_model, random_query
from tests.reference.witnesses import check_witness
from trcd_asp.model.statements import Statement
from trcd_asp.model.validity import read_query
from trcd_asp.queries import witness as search
from trcd_asp.solver import solve

FOLLOWS = {
    "entities": {"Person": {"attributes": ["mood", "posts"]}},
    "relationships": {
        "Follows": {
            "participants": {
                "fan": {"entity": "Person", "cardinality": "many"},
                "idol": {"entity": "Person", "cardinality": "many"},
            }
        }
    },
}


def find(model, x, y, given=(), time_limit=60):
    model = trcd.load_model(model)
    query = read_query(model.schema, x, y, given)
    witness = search.find_witness(model, Statement(*query), time_limit=time_limit)
    if witness:
        check_witness(model, *query, json.loads(json.dumps(witness.to_dict())))
    return witness


@pytest.mark.parametrize("seed", range(30))
def test_whatever_a_random_skeleton_connects_has_a_witness(seed):
    rng = Random(seed)
    model = random_model(rng, fixed=seed % 2, keyed=seed % 3 == 0)
    grounds = random_grounds(rng, model, 3, size=2)
    queries = (random_query(rng, model) for _ in range(200))
    query = next(query for query in queries if refuted(grounds, *query))
    assert find(model, *query)


def test_the_tables_and_the_path(university):
    witness = find(university, "[Student, Student(t-1)].gpa", "[Student].gpa")
    assert witness.to_dict()["base"] == {"time": 0, "Student": "s1"}
    assert witness.to_dict()["tables"] == {
        "Student": [{"time": -1, "Student": "s1"}, {"time": 0, "Student": "s1"}],
        "Course": [{"time": -1, "Course": "c1"}],
        "Takes": [{"time": -1, "Student": "s1", "Course": "c1"}],
    }
    assert witness.edges == tuple(pairwise(witness.path))
    assert str(witness).endswith(
        "Takes\n  time  Student  Course\n    -1       s1      c1\n\n"
        "Seen from Student(s1), this path is open:\n"
        "     Student(s1, t-1).gpa  (in x)\n"
        "  -> Course(c1, t-1).difficulty\n"
        "  -> Student(s1).gpa  (in y)"
    )


def test_a_collider_is_opened_by_going_down_and_back():
    witness = find("A -> C <- B; C -> D", "A", "B", "D")
    assert [node.attribute for node in witness.path] == list("ACDCB")
    assert [cause.attribute + effect.attribute for cause, effect in witness.edges] == ["AC", "CD", "BC"]


def test_a_cause_in_the_distant_past():
    witness = find("w(t-5) -> x; x(t-5) -> x; w(t-7) -> y; y(t-7) -> y", "x", "y")
    assert witness.instances[0].time == -35


def test_an_independent_query_has_none():
    assert find("A -> B -> C", "A", "C", "B") is None


def test_nobody_is_linked_to_themselves_without_need():
    witness = find(FOLLOWS, "[Follows, Person:fan].mood", "[Follows, Person:idol].mood")
    assert witness.path == witness.x == witness.y
    witness = find(
        FOLLOWS, "[Person, Follows:fan, Person:idol].mood", "[Person, Follows:idol, Person:fan].mood"
    )
    assert all(row["fan"] != row["idol"] for row in witness.to_dict()["tables"]["Follows"])


def test_only_links_with_a_key_of_their_own_run_in_parallel():
    def model(**key):
        visit = {"participants": {"A": "many", "B": "many"}, **key}
        return {"entities": {"A": {"attributes": ["x"]}, "B": {}}, "relationships": {"Visit": visit}}

    query = "[Visit, B, Visit, A].x", "[Visit, A].x"
    assert find(model(), *query, time_limit=0.3) is None
    rows = find(model(key="ticket"), *query).to_dict()["tables"]["Visit"]
    assert rows == [{"time": 0, "A": "a1", "B": "b1", "Visit": name} for name in ("v1", "v2")]


def test_an_entity_named_time_keeps_its_key():
    model = trcd.load_model({"entities": {"time": {"attributes": ["a", "b"]}}, "dependencies": ["a -> b"]})
    witness = search.find_witness(model, Statement(*read_query(model.schema, "a", "b")), time_limit=60)
    assert witness.to_dict()["base"] == {"time": 0, "time (key)": "t1"}


def test_a_large_search_runs_in_a_child_process(monkeypatch):
    monkeypatch.setattr(solve, "QUICK_SIZE", 0)
    assert find("A -> B", "A", "B")
    assert find("A -> B", "A", "B", time_limit=1e-3) is None


def test_no_time_means_no_witness():
    assert find("A -> B", "A", "B", time_limit=0) is None
