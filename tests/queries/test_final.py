"""A final attribute has the parents of its instance's whole life."""

from random import Random

import pytest

import trcd_asp as trcd
from tests.reference.ground import GroundGraph
from tests.reference.models import random_model, random_query
from tests.reference.skeletons import Skeleton
from tests.reference.witnesses import check_witness
from trcd_asp.model.schema import Item, Schema


def patients(*dependencies, **marks):
    section = {"attributes": ["dose", "lab", "mood", "died", "paid"], "final": ["died", "paid"]} | marks
    return trcd.load_model({"entities": {"Patient": section}, "dependencies": [*dependencies]})


@pytest.mark.parametrize(
    ("dependencies", "x", "y", "given"),
    [
        pytest.param(["lab -> died"], "lab(t-1)", "died", ["lab"], id="an earlier parent"),
        pytest.param(["lab(t-1) -> died"], "lab", "died", [], id="a later row"),
        pytest.param(["dose(t-1) -> lab", "lab -> died"], "dose", "died", ["lab"], id="through the future"),
        pytest.param(
            ["lab(t-2) -> mood", "lab -> died"], "mood", "died", ["lab", "lab(t-1)"], id="through the past"
        ),
        pytest.param(
            ["lab -> died", "mood -> died", "died -> paid"], "lab(t-1)", "mood", ["paid"], id="given"
        ),
    ],
)
def test_other_times_connect(dependencies, x, y, given):
    model = patients(*dependencies)
    answer = trcd.separated(model, x, y, given)
    check_witness(model, answer.query.x, answer.query.y, answer.query.given, answer.witness().to_dict())


@pytest.mark.parametrize(
    ("dependencies", "x", "y", "given"),
    [
        (["dose -> lab", "lab -> died"], "dose", "died", ["lab"]),
        (["lab -> died", "mood -> died", "lab(t-1) -> lab"], "lab(t-1)", "mood", []),
        (["lab -> died", "died -> paid", "lab(t-1) -> lab"], "lab", "paid", ["died"]),
        (["lab -> died", "mood(t-1) -> mood"], "mood", "died", []),
    ],
)
def test_what_no_time_connects_is_proved(dependencies, x, y, given):
    assert trcd.separated(patients(*dependencies), x, y, given)


def test_a_trait_reaches_an_outcome_through_the_rows_that_are_not_given():
    model = patients("dose -> lab", "lab -> died", fixed="dose")
    assert trcd.separated(model, "died", "dose", "lab").verdict == "dependent"


@pytest.mark.parametrize("seed", range(20))
def test_one_long_life_refutes_no_proof(seed):
    rng = Random(seed)
    schema = Schema((Item("A", (*"fwxyzd",), fixed=("f",), final=("d",)),))
    model = random_model(rng, schema=schema, hops=1, lag=1 + seed % 2, dependencies=rng.randint(4, 9))
    ground = GroundGraph(model, Skeleton(schema, [("A", "a", time) for time in range(-20, 20)]))
    for x, y, given in (random_query(rng, model, most_given=5) for _ in range(40)):
        connected = ground.nodes(("A", "a", 0), x) & ground.reachable(("A", "a", 0), y, given)
        assert not (connected and trcd.separated(model, x, y, given).independent), (x, y, given)


def test_the_walk_names_the_future():
    answer = trcd.separated(patients("dose(t-1) -> lab", "lab -> died"), "dose", "died", ["lab"])
    assert "this Patient(later).lab" in str(answer.walk)


@pytest.mark.parametrize(
    ("dependency", "marks", "message"),
    [
        ("died -> lab", {}, "the cause is final"),
        ("died(t-1) -> paid", {}, "the cause is final"),
        ("lab -> died", {"fixed": "died"}, "'died' is listed under `fixed` too"),
        ("lab -> died", {"final": "dead"}, "'dead' is not one of its attributes"),
    ],
)
def test_what_a_model_may_not_hold(dependency, marks, message):
    with pytest.raises(trcd.InputError, match=message):
        patients(dependency, **marks)


def test_being_final_directs_an_edge():
    (edge,) = trcd.learn(patients("lab -> died")).dependencies
    assert (str(edge.dependency), edge.rule) == ("[Patient].lab -> [Patient].died", "final attribute")
