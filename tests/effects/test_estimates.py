"""Effects under a stated model, against the truth of the process that drew the data."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import trcd_asp as trcd
from benchmarks.effects_known import OUTCOME, TREATMENTS, generate

ROWS = 4_000


@pytest.fixture
def noise():
    rng = np.random.default_rng(0)
    return lambda *shape: rng.normal(size=shape or ROWS)


def first(*question, **options):
    return trcd.effect(*question, **options).steps[0].targeted


def near(figure, truth, width):
    """Within three standard errors, and sure to `width`."""
    return abs(figure.estimate - truth) < 0.77 * (figure.high - figure.low) < 0.77 * width


def panel(**columns):
    """From arrays of periods by units."""
    period, unit = np.indices(next(iter(columns.values())).shape)
    frame = pd.DataFrame({name: each.ravel() for name, each in {"t": period, "id": unit, **columns}.items()})
    return trcd.load_data(frame, time="t", key="id")


@pytest.fixture(scope="module")
def world():
    model, frames, truth = generate(3)
    return model, trcd.load_data({k: v for k, v in model.items() if k != "dependencies"}, frames), truth


@pytest.mark.parametrize("x", TREATMENTS)
def test_a_change_spreads_through_links_and_time_as_in_the_world(world, x):
    model, data, truth = world
    found = trcd.effect(model, data, x, OUTCOME, after=2)
    for step, expected in zip(found.steps, truth[x], strict=True):
        assert all(near(getattr(step, kind), value, 0.5) for kind, value in expected.items())
    assert found.lasting.overall.estimate == pytest.approx(sum(s.overall.estimate for s in found.steps), 1e-4)


def test_a_treatment_in_the_past_is_a_delay(world):
    model, data, _ = world
    delayed = trcd.effect(model, data, "[Person].x", OUTCOME, after=1).steps[1]
    past = trcd.effect(model, data, "[Person, Person(t-1)].x", OUTCOME).steps[0]
    assert np.array(past) == pytest.approx(np.array(delayed), rel=0.02)


def test_one_equation_gives_least_squares_and_the_confounder_that_cancels_it(noise):
    z = noise()
    x = z + noise()
    y = 0.5 * x + z + noise()
    figure = first("z -> x -> y <- z", pd.DataFrame({"x": x, "y": y, "z": z}), "x", "y")
    design = np.c_[x, z, np.ones(ROWS)]
    slopes, (squares,), *_ = np.linalg.lstsq(design, y)
    error = np.sqrt(squares / (ROWS - 3) * np.linalg.inv(design.T @ design)[0, 0])
    assert figure.estimate == pytest.approx(slopes[0], rel=1e-5)
    assert figure.high - figure.low == pytest.approx(3.92 * error, rel=0.02)
    share = figure.robustness
    assert share / np.sqrt(1 - share) * error * np.sqrt(ROWS - 3) == pytest.approx(slopes[0], rel=1e-3)


def test_a_panel_without_feedback_gives_the_two_way_estimate(noise):
    trait, shock = noise(1, 60), noise(8, 1)
    x = trait + shock + noise(8, 60).cumsum(axis=0)
    y = 3 * trait - 2 * shock + 0.5 * x + noise(8, 60)
    a, b = (each - each.mean(axis=0) - each.mean(axis=1, keepdims=True) + each.mean() for each in (x, y))
    data = panel(x=x, y=y)
    assert first("x -> y", data, "x", "y").estimate == pytest.approx(np.vdot(a, b) / np.vdot(a, a), rel=1e-4)
    assert first("x -> y", data, "x", "y", context=[]).estimate == pytest.approx(
        np.polyfit(x.ravel(), y.ravel(), 1)[0], 1e-4
    )


def test_a_short_panel_with_feedback_has_no_nickell_bias(noise):
    trait, x, y = noise(800), noise(26, 800), noise(26, 800)
    for now in range(1, 26):
        y[now] += trait + x[now] + 0.5 * y[now - 1]
    found = trcd.effect("x -> y; y(t-1) -> y", panel(x=x[-6:], y=y[-6:]), "x", "y", after=1)
    assert near(found.steps[1].targeted, 0.5, 0.15)


def test_a_fixed_treatment_is_compared_between_instances(noise):
    treated = np.tile(noise(1, 200) > 0, (6, 1))
    data = panel(treated=treated, y=2 * treated + 2 * noise(1, 200) + noise(6, 200))
    figure = first("treated -> y", data, "treated", "y")
    assert near(figure, 2, 1.5) and figure.high - figure.low > 1  # 200 instances, and not 1,200 rows


@pytest.mark.parametrize("change", [1, -0.5])
def test_a_curve_is_followed_through_a_mediator(noise, change):
    x = noise(ROWS, 1)
    before = np.roll(x, 1)
    m, rest = before + noise(ROWS, 1), noise(ROWS, 1)
    y = m**2 + np.tanh(2 * before) + rest
    truth = np.mean((m + change) ** 2 + np.tanh(2 * (before + change)) + rest - y)
    found = trcd.effect("x(t-1) -> m -> y <- x(t-1)", panel(x=x, m=m, y=y), "x", "y", change=change, after=1)
    assert near(found.steps[1].targeted, truth, 0.3)


def test_a_change_far_beyond_the_data_follows_the_best_line(noise):
    x = noise() / 100
    frame = pd.DataFrame({"x": x, "y": x + 20 * x**2 + noise() / 100})
    found = trcd.effect("x -> y", frame, "x", "y")
    assert near(found.steps[0].targeted, 1, 0.2) and "beyond" in str(found)


def test_a_yes_no_treatment_is_averaged_over_those_it_helps_more(noise):
    z = noise()
    x = z + noise() > 1
    frame = pd.DataFrame({"x": x, "z": z, "y": x * (1 + 2 * z) + z + noise()})
    for table in (frame, frame.astype({"x": int})):
        assert near(first("z -> x -> y <- z", table, "x", "y", on="all"), 1 + 2 * z.mean(), 0.3)
        assert near(first("z -> x -> y <- z", table, "x", "y", on="treated"), 1 + 2 * z[x].mean(), 0.3)


def test_a_yes_no_outcome_changes_its_chance(noise):
    z = noise()
    x = z / 2 + noise()
    chance = expit(x + z - 2)
    frame = pd.DataFrame({"x": x, "z": z, "y": np.random.default_rng(1).random(ROWS) < chance})
    assert near(first("z -> x -> y <- z", frame, "x", "y"), np.mean(expit(x + z - 1) - chance), 0.05)


def test_labels_are_compared_and_pass_a_change_on(noise):
    arm, score = np.random.default_rng(1).integers(3, size=ROWS), noise()
    tier = np.digitize(score + arm, [0.5, 1.5])
    frame = pd.DataFrame(
        {"arm": np.array([*"abc"])[arm], "tier": np.array([*"pqr"])[tier], "y": tier**2 + noise()}
    )
    a, b, c = (np.mean(np.digitize(score + each, [0.5, 1.5]) ** 2) for each in range(3))
    found = trcd.effect("arm -> tier -> y", frame, "arm", "y")
    assert found.change == "from a to c" and near(found.steps[0].targeted, c - a, 0.3)
    assert near(found.other_labels[0].steps[0].targeted, b - a, 0.3)
    assert near(first("arm -> tier -> y", frame, "arm", "y", change=("c", "b")), b - c, 0.3)


def test_missing_values_cost_only_their_rows(noise):
    z = noise()
    x = z + noise()
    frame = pd.DataFrame({"x": x, "z": z, "y": x + 2 * z + noise(), "other": noise()}).mask(
        noise(ROWS, 4) > 1
    )
    found = trcd.effect("z -> x -> y <- z", frame, "x", "y")
    assert near(found.steps[0].targeted, 1, 0.1)
    assert f"{len(frame[[*'xyz']].dropna()):,} rows" in str(found)


def test_what_the_model_or_the_data_cannot_show(noise):
    frame = pd.DataFrame({"x": noise(), "y": noise()}).eval("z = 2 * x")
    assert first("y -> x", frame, "x", "y")[:3] == (0, 0, 0)
    assert "no variation" in trcd.effect("z -> x -> y <- z", frame, "x", "y").reason
    assert "3 complete rows" in trcd.effect("x -> y", frame[:3], "x", "y").reason


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ("x", "y", {"after": 1}, "needs data over time"),
        ("x", "y", {"change": "much"}, "not 'much'"),
        ("site", "y", {"change": 1}, "must name two"),
        ("site", "y", {"change": ["a", "d"]}, "label of site"),
        ("x", "site", {}, "has 3 labels"),
        ("one", "y", {}, "never varies"),
    ],
)
def test_a_bad_question_is_refused(noise, x, y, options, message):
    frame = pd.DataFrame({"x": noise(30), "y": noise(30), "site": [*"abc"] * 10, "one": 1.0})
    with pytest.raises(trcd.InputError, match=message):
        trcd.effect("x -> site -> y <- one", frame, x, y, **options)


def test_the_command_prints_what_the_function_returns(noise, cli, tmp_path):
    frame = pd.DataFrame({"x": noise(200)}).eval("y = 2 * x") + noise(200, 2) / 10
    frame.to_csv(path := tmp_path / "table.csv", index=False)
    status, output, _ = cli("effect", "x -> y", str(path), "--static", "x", "y", "--change", "-2", "--json")
    assert (status, json.loads(output)) == (0, trcd.effect("x -> y", path, "x", "y", change=-2).to_dict())
    assert json.loads(output)["steps"][0]["targeted"]["estimate"] == pytest.approx(-4, abs=0.2)


def test_a_yes_that_is_held_does_not_also_persist(noise):
    x = noise(12, 300) > 0
    for now in range(1, 12):
        x[now] = np.where(noise(300) > -0.5, x[now - 1], x[now])
    found = trcd.effect("x(t-1) -> x -> y", panel(x=x, y=2 * x + noise(12, 300)), "x", "y", after=3)
    assert near(found.steps[1].targeted, 2 * 0.69, 0.3) and near(found.lasting.targeted, 2, 0.3)


def test_a_hidden_trait_drops_out_within_instances(noise):
    trait = noise(1, 100)
    x = trait + noise(8, 100)
    data = panel(x=x, y=x + 2 * trait + noise(8, 100))
    model = {
        "entities": {"Unit": {"attributes": ["x", "y", "u"], "hidden": ["u"], "fixed": ["u"]}},
        "dependencies": ["u -> x", "u -> y", "x -> y"],
    }
    assert near(first(model, data, "x", "y"), 1, 0.2)
    assert not trcd.effect(model, data, "x", "y", context=[]).identified


@pytest.mark.parametrize("skew", [0.5, 0.8])
def test_a_parabola_and_a_curve_are_found_together_in_a_skewed_cause(noise, skew):
    x = np.exp(noise(300) * skew)
    frame = pd.DataFrame({"x": x, "y": x**2 + np.tanh(3 * x - 3) + noise(300) / 4})
    found = trcd.effect("x -> y", frame, "x", "y", change=0.01)
    truth = 0.01 * np.mean(2 * x + 3 / np.cosh(3 * x - 3) ** 2)
    assert found.steps[0].targeted.estimate == pytest.approx(truth, abs=0.001)
    assert "curved: the slope differs between rows" in str(found)


@pytest.mark.parametrize(
    ("sizes", "context"), [([1] * 900 + [6] * 150, "instance"), ([3] * 6_000, "own trend")]
)
def test_rows_that_their_groups_fit_closely_do_not_widen_the_interval(noise, sizes, context):
    key, time = np.repeat(range(len(sizes)), sizes), np.concatenate([*map(np.arange, sizes)])
    frame = pd.DataFrame({"id": key, "t": time, "x": noise(len(key)), "y": noise(len(key))})
    verdict = trcd.ci_test(trcd.load_data(frame, time="t", key="id"), "x", "y", context=[context])
    free = len(frame) - len(sizes) * (1 + (context == "own trend"))
    assert verdict.slope.high - verdict.slope.low == pytest.approx(3.92 / free**0.5, rel=0.12)
