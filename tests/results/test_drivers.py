"""Drivers: their gain against the shares of variance that drew the data, and their replication."""

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise


def by_cause(result, effect="y"):
    return {each.cause.attribute: each for each in result.drivers if each.effect.attribute == effect}


def two_lags(periods=1500):
    """x acts at two lags, and adds 2/3.25 of the variance. z adds 0.25/3.25."""
    x, z, y = noise(0, 3, periods)
    y = y + np.roll(x, 1) - np.roll(x, 2) + 0.5 * np.roll(z, 1)
    return pd.DataFrame({"t": np.arange(periods), "x": x, "z": z, "y": y})


def test_a_driver_holds_all_its_lags_and_adds_its_share_of_the_variance():
    result = trcd.learn(trcd.load_data(two_lags(), time="t"))
    x, z = result.drivers
    assert (x.cause.attribute, z.cause.attribute, x.effect) == ("x", "z", z.effect)
    assert {edge.dependency.cause.path.lag for edge in x.edges} == {1, 2}
    assert (x.gain, z.gain) == pytest.approx((2 / 3.25, 0.25 / 3.25), abs=0.02)
    assert x.replicates and z.replicates
    assert trcd.load_result(result.to_dict()).drivers == result.drivers


def test_a_curve_and_labels_gain_what_they_explain():
    x, rest, chance = noise(1, 3, 3000)
    site = np.digitize(chance, [-0.43, 0.43])
    frame = pd.DataFrame({"x": x, "site": np.array([*"abc"])[site], "y": x**2 + 2 * (site == 1) + rest})
    found, total = by_cause(trcd.learn(frame, knowledge={"exogenous": ["x", "site"]})), 2 + 8 / 9 + 1
    assert (found["x"].gain, found["site"].gain) == pytest.approx((2 / total, 8 / 9 / total), abs=0.03)
    assert found["x"].replicates and found["site"].replicates


def test_an_effect_with_labels_has_drivers():
    x, rest = noise(2, 2, 1000)
    frame = pd.DataFrame({"x": x, "y": np.array([*"bca"])[np.digitize(x + rest, [-0.6, 0.6])]})
    (driver,) = trcd.learn(frame, knowledge={"exogenous": ["x"]}).drivers
    assert driver.replicates and 0.15 < driver.gain < 0.3


@pytest.mark.parametrize("later", [0, -0.4])
def test_a_driver_of_the_early_years_alone_does_not_replicate(later):
    x, z, y = noise(3, 3, 20, 80)
    y = y + z + np.where(np.arange(20) < 10, 1, later)[:, None] * x
    frame = pd.DataFrame({"x": x.ravel(), "z": z.ravel(), "y": y.ravel()})
    data = trcd.load_data(frame.assign(t=frame.index // 80, k=frame.index % 80), time="t", key="k")
    found = by_cause(trcd.learn(data))
    assert found["z"].replicates and found["x"].replicates is False


def test_a_sorted_table_replicates():
    rest = noise(4, 400)
    frame = pd.DataFrame({"x": np.arange(400) >= 200, "y": (np.arange(400) >= 200) + rest})
    assert trcd.learn(frame, knowledge={"exogenous": ["x"]}).drivers[0].replicates


def test_noise_that_knowledge_requires_gains_nothing_and_seldom_replicates():
    frames = (pd.DataFrame(noise(seed, 100, 2), columns=["x", "y"]) for seed in range(30))
    drivers = [trcd.learn(frame, knowledge={"required": ["x -> y"]}).drivers[0] for frame in frames]
    assert sum(each.replicates for each in drivers) <= 1
    assert np.mean([each.gain for each in drivers]) < 0.01


def test_names_order_units_and_signs_change_no_gain():
    frame = two_lags(300)
    other = pd.DataFrame({"a": 7 - 1e6 * frame.y, "t": frame.t, "q": frame.z / 50, "p": 3 - frame.x})
    first, second = (trcd.learn(trcd.load_data(each, time="t")).drivers for each in (frame, other))
    assert [each.gain for each in first] == pytest.approx([each.gain for each in second], rel=1e-5)
    assert [each.replicates for each in first] == [each.replicates for each in second]


def test_an_oracle_has_drivers_without_a_gain_and_an_edge_without_a_direction_is_none():
    result = trcd.learn("x(t-1) -> y; x(t-2) -> y; x(t-1) -> x; a -> b")
    assert {(each.cause.attribute, each.effect.attribute) for each in result.drivers} == {
        ("x", "y"),
        ("x", "x"),
    }
    driver = by_cause(result)["x"]
    assert (len(driver.edges), driver.mark, driver.gain, driver.replicates) == (2, "cause", None, None)
