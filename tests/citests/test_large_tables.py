"""What keeps a test cheap on many rows or labels, and that it stays right."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import trcd_asp as trcd
from benchmarks.calibration import panel
from benchmarks.speed.workloads import visits
from tests.samples import noise, pairs
from trcd_asp.stats import sampling

ROWS = 30_000


def test_a_faint_effect_has_its_slope_from_all_rows():
    x, y = noise(1, 2, ROWS)
    y += 0.03 * x
    verdict, expected = trcd.ci_test(pd.DataFrame({"x": x, "y": y}), "x", "y"), stats.linregress(x, y)
    assert (verdict.rows, verdict.slope.estimate) == (ROWS, pytest.approx(expected.slope, rel=1e-4))
    assert np.log(verdict.p_value) == pytest.approx(np.log(expected.pvalue), rel=0.1)


def test_a_spread_that_few_rows_share_widens_the_interval():
    x, y = noise(2, 2, ROWS) * np.where(np.arange(ROWS) % 500, 1, 8)
    _, low, high = trcd.ci_test(pd.DataFrame({"x": x, "y": y}), "x", "y", test="linear").slope
    assert high - low > 2 * 3.92 / ROWS**0.5


def test_a_costly_question_uses_a_sample_of_whole_instances_and_says_so(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_CELLS", 1)
    x, y = noise(3, 2, 10, 3000) + noise(4, 3000)
    data = panel(x=x, y=y + 0.2 * x)
    (edge,) = trcd.learn(data, lag=0).dependencies
    verdict = trcd.ci_test(data, edge.trial.x, edge.trial.y)
    assert (verdict.rows, verdict.p_value) == (10_000, edge.trial.outcome.p_value)
    _, low, high = trcd.ci_test(data, "x", "y").slope
    assert low < 0.2 < high


def test_a_column_of_very_many_labels_still_separates_and_collides():
    town, (a, b, c) = np.arange(5000) % 500, noise(5, 3, 5000)
    level = noise(6, 500)[town]
    frame = pd.DataFrame(
        {"town": pd.Categorical(town.astype(str)), "a": a, "b": a + level + b, "c": level + c}
    )
    result = trcd.learn(frame)
    assert pairs(result) == {"a-b", "b-town", "c-town"}
    assert "500 labels, so its tests use only the 2,000 rows with the 200 most frequent" in str(result)


def test_items_that_are_sampled_unevenly_keep_their_weight_in_the_order(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_CELLS", 1)
    model, data = visits(40_000, seed=1)
    assert trcd.evaluate(trcd.learn(data, lag=1), model).skeleton.f1 == 1


def test_rows_without_any_value_change_no_test():
    x, y = noise(5, 2, 30, 400)
    x[:, 10:] = y[:, 10:] = np.nan
    whole, narrowed = (
        trcd.ci_test(panel(x=x[:, :n], y=(y + 0.3 * x)[:, :n]), "x", "y", given="y(t-1)", context=["period"])
        for n in (400, 10)
    )
    assert (narrowed.rows, narrowed.slope.estimate) == (whole.rows, pytest.approx(whole.slope.estimate, 1e-5))


def test_a_table_of_labels_alone_is_learned():
    codes = np.random.default_rng(6).integers(3, size=(2, 600))
    frame = pd.DataFrame({"a": codes[0], "b": np.maximum(*codes)}).astype("category")
    assert len(trcd.learn(frame).dependencies) == 1
