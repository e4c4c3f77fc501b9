"""Effects under hidden causes, and from learned results."""

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd


def draw(model, rows=5_000, weights=None):
    """Every weight is 0.8 unless given, and the hidden columns are dropped."""
    model, rng = trcd.load_model(model), np.random.default_rng(0)
    noise = {each.attribute: rng.normal(size=rows) for each in model.schema.attributes}
    values = dict(noise)
    for _ in noise:
        before, values = values, dict(noise)
        for (_, cause), (_, effect) in model.dependencies:
            values[effect] = values[effect] + (weights or {}).get(cause + effect, 0.8) * before[cause]
    return pd.DataFrame({each.attribute: values[each.attribute] for each in model.schema.observed.attributes})


@pytest.mark.parametrize(
    ("model", "method", "truth"),
    [
        ("x -> y; w -> x; w <-> y", "adjustment", 0.8),
        ("x -> y; x <-> w -> v <-> y; w -> y", "adjustment", 0.8),
        ("x -> m -> y; x <-> y", "front door", 0.64),
        ("x -> m -> y <- x; m <-> y; x <- w -> y", "adjustment", 1.44),
        ("x -> h -> y; x <- w -> h; h [latent]", "adjustment", 0.64),
        ("z -> x -> y; x <-> y", "instrument", 0.8),
        ("z -> x -> y; x <-> y; z <- w -> v; v <-> y; w -> y", "instrument", 0.8),
        ("z -> x -> m -> y <- x; x <-> y; m <-> y", "instrument", 1.44),
    ],
)
def test_a_hidden_cause_is_got_round(model, method, truth):
    found = trcd.effect(model, draw(model), "x", "y").to_dict()
    figure = found["steps"][0]["targeted"]
    assert (found["identified"], found["method"]) == (True, method)
    assert abs(figure["estimate"] - truth) < 0.77 * (figure["high"] - figure["low"]) < 0.25


@pytest.mark.parametrize(
    "model",
    [
        "x -> y; x <-> y",
        "z -> x -> y <- z; x <-> y",
        "z -> x -> y; x <-> y; z <-> y",
        "x -> m -> y; x <-> y; m <-> y; x -> y",
        "x -> y -> s; s [selected]",
        "x -> y; x <-> y; x -> z",
    ],
)
def test_no_number_is_given_where_nothing_is_proved(model):
    found = trcd.effect(model, draw(model), "x", "y")
    assert not found.identified and "not identified" in str(found)
    assert {*found.to_dict()["steps"][0]["targeted"].values()} == {None}


def test_a_weak_instrument_gives_no_number():
    model = "z -> x -> y; x <-> y"
    assert "too weak" in trcd.effect(model, draw(model, weights={"zx": 0.01}), "x", "y").reason


def test_open_directions_give_each_rival_answer(tmp_path):
    frame = draw("a -> b -> c")
    trcd.save(result := trcd.learn(frame), tmp_path / "result.json")
    found = trcd.effect(result, frame, "b", "c")
    assert not found.identified
    answers = sorted(each.steps[0].targeted.estimate for each in found.rivals)
    assert answers == pytest.approx([0, 0.8], abs=0.03)
    span = found.steps[0].targeted
    assert span.estimate is None and span.low <= 0 < 0.8 < span.high
    assert trcd.effect(tmp_path / "result.json", frame, "b", "c", workers=2) == found


def test_a_rival_answer_names_only_the_arrows_that_tell_it_apart():
    frame = draw("a -> b -> c")
    found = trcd.effect(trcd.learn(frame), frame, "b", "c")
    assert {each.directions for each in found.rivals} == {("b -> c",), ("c -> b",)}


def test_open_directions_that_change_nothing_leave_one_answer():
    frame = draw("a -> b -> d <- c; d -> e")
    result = trcd.learn(frame)
    assert not all(edge.oriented for edge in result.dependencies)
    found = trcd.effect(result, frame, "b", "e")
    assert found.identified and found.steps[0].targeted.estimate == pytest.approx(0.64, abs=0.03)


def test_a_cause_that_was_not_kept_is_still_fitted():
    frame = draw("x -> y; a -> y <- b", rows=400, weights={"xy": 0.02})
    result = trcd.learn(frame)
    assert trcd.effect(result.to_model(), frame, "x", "y").steps[0].targeted[:3] == (0, 0, 0)
    found = trcd.effect(result, frame, "x", "y")
    assert found.steps == trcd.effect("x -> y; a -> y <- b", frame, "x", "y").steps
    assert found.estimates.equations == ("y on x; given a, b (400 rows)",)
