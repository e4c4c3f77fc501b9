from types import SimpleNamespace

import pytest

import trcd_asp as trcd
from trcd_asp.model.notation import parse_dependency

MODEL = trcd.load_model("A -> B -> C -> D; A(t-1) -> A")


def learned(oriented=(), unoriented=()):
    edges = [
        SimpleNamespace(dependency=parse_dependency(MODEL.schema, text), oriented=text in oriented)
        for text in [*oriented, *unoriented]
    ]
    return SimpleNamespace(dependencies=edges)


def test_direction_counts_only_for_the_oriented_score():
    scores = trcd.evaluate(learned(["A -> B", "C -> B"], ["D -> C"]), MODEL)
    assert scores.skeleton == pytest.approx((1, 3 / 4, 6 / 7))
    assert scores.oriented == pytest.approx((1 / 2, 1 / 4, 1 / 3))
    assert str(scores).splitlines()[0] == "skeleton: precision 1.000, recall 0.750, F1 0.857"


def test_another_path_is_another_dependency():
    assert trcd.evaluate(learned(["A(t-1) -> B"]), MODEL).skeleton == (0, 0, 0)


def test_finding_nothing_is_precise():
    assert trcd.evaluate(learned(), MODEL).to_dict()["oriented"] == {"precision": 1, "recall": 0, "f1": 0}
