"""The slopes of tests and of learned edges, against least squares."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import trcd_asp as trcd


def collider(rows=600):
    rng = np.random.default_rng(0)
    dose, smoker = 40 * rng.normal(size=rows), rng.random(rows) < 0.4
    pulse = 70 + 0.1 * dose - 5 * smoker + 3 * rng.normal(size=rows)
    return pd.DataFrame({"dose": dose, "smoker": smoker, "pulse": pulse, "site": rng.choice([*"abc"], rows)})


@pytest.mark.parametrize("test", ["adaptive", "nonlinear", "paper"])
def test_a_slope_and_its_interval_are_those_of_least_squares(test):
    frame = collider()
    line = stats.linregress(frame.dose, frame.pulse)
    slope = trcd.ci_test(frame, "dose", "pulse", test=test).slope
    assert slope.estimate == pytest.approx(line.slope, rel=1e-4)
    assert slope.high - slope.low == pytest.approx(2 * 1.964 * line.stderr, rel=0.05)
    assert trcd.ci_test(frame, "site", "pulse", test=test).slope is None


@pytest.mark.parametrize("arrow", [("dose", "pulse"), ("pulse", "dose")])
def test_an_edge_has_the_slope_of_its_own_direction(arrow):
    frame = collider()[["dose", "pulse"]]
    result = trcd.learn(frame, knowledge={"required": [" -> ".join(arrow)]})
    (edge,) = result.to_dict()["dependencies"]
    assert edge["slope"] == pytest.approx(stats.linregress(*(frame[each] for each in arrow)).slope, rel=1e-4)
    assert f"slope {edge['slope']:+.3g} for each unit" in result.full_text()
    assert trcd.load_result(result.to_dict()) == result


def test_a_yes_counts_as_one():
    edges = trcd.to_frame(trcd.learn(collider())).set_index("cause")
    assert edges.slope_low["[Unit].smoker"] < -5 < edges.slope_high["[Unit].smoker"] < -4
