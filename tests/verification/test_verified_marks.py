"""The marks against every DAG with hidden causes that fits."""

import pytest

import trcd_asp as trcd
from benchmarks.marks import affects, model_with_hidden_parts
from trcd_asp.learning import marks
from trcd_asp.model.paths import brief
from trcd_asp.solver.terms import AspTerm


def test_verify_reports_the_causes_that_hold_whatever_is_hidden():
    report = trcd.verify("A -> C <- B; C -> D")
    assert [*map(brief, report.marks.causes)] == ["C -> D"]
    assert report.to_dict()["marks"]["complete"]
    assert "the marks of learn are sound and complete" in str(report)


def deny(monkeypatch, *kinds):
    """Deny these marks of every reading, and no others."""
    denied = {(number, AspTerm(kind)) for number in range(100) for kind in kinds}
    monkeypatch.setattr(marks, "_denied", lambda *_: denied)


def test_a_cause_without_its_mark_is_missed(monkeypatch):
    deny(monkeypatch, "cause", "suspect")
    assert [*map(brief, trcd.verify_marks("A -> C <- B; C -> D").missed)] == ["C -> D"]


def test_a_mark_that_a_hidden_cause_could_fake_is_wrong(monkeypatch):
    deny(monkeypatch, "suspect")
    assert [*map(brief, trcd.verify_marks("A -> C <- B; C -> D").wrong)] == ["A -> C", "B -> C"]


@pytest.mark.parametrize("seed", range(0, 40, 4))
def test_what_is_certain_holds_in_the_model_itself(seed):
    model = model_with_hidden_parts(seed)
    report = trcd.verify_marks(model)
    assert report.sound
    assert all(affects(model, each) for each in report.causes + report.missed)


def test_other_models_are_refused_or_left_out():
    assert trcd.verify("x(t-1) -> y").marks is None
    with pytest.raises(trcd.InputError, match="plain DAGs only"):
        trcd.verify_marks("x(t-1) -> y")
    with pytest.raises(trcd.InputError, match="this model has 13"):
        trcd.verify_marks(" -> ".join(f"x{i}" for i in range(13)))
