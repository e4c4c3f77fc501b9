from random import Random

import pytest

import trcd_asp as trcd
from tests.reference.ground import GroundGraph, random_grounds
from tests.reference.models import all_variables, random_model, random_query, restless_model
from tests.reference.refutations import rarely_refuted
from tests.reference.skeletons import Skeleton, random_skeleton
from tests.reference.witnesses import check_witness
from trcd_asp.model.candidates import candidates
from trcd_asp.model.validity import read_query, validate

BRIDGES = {
    "entities": {"A": {"attributes": ["y"]}, "B": {"attributes": ["w"]}},
    "relationships": {"AB": {"participants": {"A": "many", "B": "many"}, "attributes": ["x"]}},
    "dependencies": ["[B, AB, A, AB].x -> [B].w", "[A, AB, B].w -> [A].y"],
}


@pytest.mark.parametrize("seed", range(20))
def test_random_input_is_valid_and_bayes_ball_agrees_with_networkx(seed):
    rng = Random(seed)
    model = random_model(rng, fixed=seed % 2, keyed=seed % 3 == 0)
    validate(model.schema, model.dependencies)
    (ground,) = random_grounds(rng, model, 1, size=2)
    assert not ground.skeleton.problems()
    for _ in range(5):
        x, y, given = random_query(rng, model)
        bases = ground.skeleton.of(y[0].path.base, 0)
        connecting = (base for base in bases if ground.connects(base, x, y, given))
        assert ground.connecting_base(x, y, given) == next(connecting, None)


@pytest.mark.parametrize("seed", range(10))
def test_restless_input_is_valid_and_networkx_confirms_its_refutations(seed):
    rng = Random(seed)
    model = restless_model(rng)
    validate(model.schema, model.dependencies)
    assert not random_skeleton(rng, model.schema, absence=0.3, handover=0.5, gaps=True).problems()
    assert all(found.confirmed() for found in rarely_refuted(rng, model, 5))


@pytest.mark.parametrize("seed", range(10))
def test_the_encodings_find_the_same_paths(seed):
    schema = random_model(Random(seed)).schema
    for effect, causes in candidates(schema, 4, 1).items():
        own = {cause for cause in all_variables(schema, effect.path.base, 4, 1) if cause.owner == effect}
        expected = set(all_variables(schema, effect.path.base, 4, 1))
        assert set(causes) == expected - {cause for cause in own if cause.path.lag == 0}


def test_terminal_sets_burn_bridges():
    model = trcd.load_model(BRIDGES)
    rows = [("A", "a1", 0), ("A", "a2", 0), ("B", "b", 0), ("AB", ("a1", "b"), 0), ("AB", ("a2", "b"), 0)]
    (peers,) = read_query(model.schema, "[A, AB, B, AB, A].y")
    assert GroundGraph(model, Skeleton(model.schema, rows)).nodes(rows[0], peers) == {("A", "a2", 0, "y")}


def test_the_check_accepts_a_witness_and_refuses_a_near_miss():
    model = trcd.load_model(BRIDGES)
    query = read_query(model.schema, "[A, AB, B, AB].x", "[A].y", [])
    tables = {
        "A": [{"time": 0, "A": a} for a in "12"],
        "B": [{"time": 0, "B": b} for b in "12"],
        "AB": [{"time": 0, "A": a, "B": b} for a in "12" for b in "12"],
    }
    check_witness(model, *query, {"tables": tables, "base": tables["A"][0]})
    tables["AB"].pop()
    with pytest.raises(AssertionError, match="separates"):
        check_witness(model, *query, {"tables": tables, "base": tables["A"][0]})
