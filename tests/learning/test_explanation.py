import json

import pytest

import trcd_asp as trcd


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
