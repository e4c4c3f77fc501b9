import json

import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise


@pytest.fixture(scope="module")
def result():
    model = trcd.load_model("A -> B <- C; B -> D; E -> F")
    return trcd.learn(model, knowledge={"required": ["D -> F"], "not_adjacent": ["A -> E"]})


@pytest.mark.parametrize(
    ("candidate", "fate", "reason"),
    [
        ("A -> B", "kept", "by collider"),
        ("D -> B", "kept", "oriented as B -> D, by KNC"),
        ("E -- F", "kept", "nothing separates it"),
        ("A -> D", "rejected", "given {B}"),
        ("D -> F", "assumed", "knowledge requires it"),
        ("A -> E", "not searched", "background knowledge"),
        ("A(t-1) -> B", "not searched", "lag 1"),
    ],
)
def test_each_fate_has_its_reason(result, candidate, fate, reason):
    explanation = trcd.explain(result, candidate)
    assert explanation.fate == fate
    assert reason in str(explanation)


def test_the_command_explains_a_saved_result(result, cli, tmp_path):
    trcd.save(result, tmp_path / "result.json")
    _, output, _ = cli("explain", tmp_path / "result.json", "A -> B", "--json")
    assert json.loads(output) == trcd.explain(result, "A -> B").to_dict()


@pytest.mark.parametrize(("asked", "turned"), [("D -> B", True), ("B -> D", False), ("D -- B", False)])
def test_the_first_line_says_if_the_arrow_points_the_other_way(result, asked, turned):
    explanation = trcd.explain(result, asked)
    tail = ", but the arrow points the other way: B -> D"
    assert str(explanation).splitlines()[0] == f"{asked}: kept" + tail * turned
    assert explanation.to_dict()["reversed"] == turned


@pytest.fixture(scope="module")
def overruling():
    a, b, c, d = noise(0, 4, 400)
    frame = pd.DataFrame({"a": a, "b": a + b, "c": c, "d": d})
    return trcd.learn(frame, knowledge={"required": ["c -> d"], "not_adjacent": ["a -> b", "a -> c"]})


def test_a_required_edge_that_was_never_tested_says_so(overruling):
    assert str(overruling).startswith("1 dependency: 1 assumed\n")
    assert " assumed cause (untested): c -> d\n" in str(overruling)
    assert "it is untested" in str(trcd.explain(overruling, "c -> d"))


def test_an_edge_that_knowledge_bars_has_its_test_and_no_direction(overruling):
    for result in (overruling, trcd.load_result(overruling.to_dict())):
        assert [*map(str, result.clashes)] == ["[Unit].a -- [Unit].b"]
        assert "a -- b is ruled out" in str(result)
        explanation = trcd.explain(result, "b -> a")
        assert explanation.fate == trcd.explain(result, "a -> c").fate == "ruled out"
        assert explanation.trials[0].outcome.p_value < 1e-9


@pytest.mark.parametrize("statement", ["exogenous", "no_causes"])
def test_a_premise_names_the_statement_that_the_user_wrote(statement):
    (edge,) = trcd.learn("A -> B", knowledge={statement: ["A"]}).dependencies
    assert edge.premises == (f"stated under {statement}",)
