"""`plan_experiments`. tests/queries/test_results.py holds it against a brute force."""

import json

import pytest

import trcd_asp as trcd

CHAIN = "a -> b -> c -> d -> e -> f -> g"
SPOUSES = {
    "entities": {"A": {"attributes": ["x", "z"]}, "B": {"attributes": ["y"]}},
    "relationships": {"AB": {"participants": {"A": "one", "B": "one"}}},
    "dependencies": ["[B, AB, A].x -> [B].y", "[A].x -> [A].z"],
}


def summary(plan):
    return plan.first.attribute, plan.open_at_worst, "".join(each.attribute for each in plan.attributes)


@pytest.mark.parametrize("source", [CHAIN, trcd.learn(CHAIN)], ids=["model", "result"])
def test_the_middle_of_a_chain_comes_first(source):
    assert summary(trcd.plan_experiments(source)) == ("d", 2, "bdf")


def test_costs_change_the_set():
    plan = trcd.plan_experiments(CHAIN, costs={"d": 5, "a": 0.25, "g": 0.5})
    assert (summary(plan), plan.cost) == (("d", 2, "aceg"), 2.75)


def test_knowledge_saves_experiments(tmp_path):
    result = trcd.learn(CHAIN)
    assert summary(trcd.plan_experiments(result, knowledge={"required": ["c -> d"]})) == ("b", 0, "b")
    (file := tmp_path / "mine.lp").write_text(':- arrow(("Unit", "d"), ("Unit", "c")).')
    assert summary(trcd.plan_experiments(result, knowledge={"constraints": [file]})) == ("b", 0, "b")
    with pytest.raises(trcd.InputError, match="no model that the result allows"):
        trcd.plan_experiments(result, knowledge={"required": ["a -> b", "c -> b"]})


def test_linked_and_temporal_models():
    assert summary(trcd.plan_experiments(trcd.learn(trcd.load_model(SPOUSES)))) == ("x", 0, "x")
    plan = trcd.plan_experiments(trcd.learn("x(t-1) -> x; x -> y"))
    assert (plan.first, plan.attributes, str(plan)) == (
        None,
        (),
        "No edge is open, so no experiment is needed.",
    )


@pytest.mark.parametrize("costs", [{"a": -1}, {"a": "dear"}, {"a": float("nan")}, {"q": 1}, ["a"]])
def test_bad_costs_are_named(costs):
    with pytest.raises(trcd.InputError, match=r"^costs: "):
        trcd.plan_experiments(CHAIN, costs=costs)


def test_the_command(cli):
    found = json.loads(cli("plan", "a -> b -> c", "--cost", "b=3", "--json")[1])
    assert (found["first"], found["attributes"]) == ("[Unit].b", ["[Unit].a", "[Unit].c"])
