"""The binned relation of each edge, against the functions that drew the data."""

import pickle

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise


def bins(frame, *arrows, **settings):
    """Of the first arrow."""
    result = trcd.learn(frame, knowledge={"required": arrows}, **settings)
    (edge,) = (each for each in result.dependencies if each.notation == arrows[0])
    relation = result.relations.get(edge.dependency)
    return relation and relation.bins


@pytest.mark.parametrize("test", ["adaptive", "paper"])
def test_another_cause_is_held_even_where_it_turns_the_sign(test):
    z, x, y = noise(0, 3, 3000)
    x = 50 + 10 * (x + z)
    frame = pd.DataFrame({"x": x, "z": z, "y": 7 + 0.2 * x - 9 * z + y})
    assert frame.x.corr(frame.y) < -0.4
    found = bins(frame, "x -> y", "z -> y", test=test)
    assert [each.y for each in found] == pytest.approx([7 + 0.2 * each.x for each in found], abs=0.5)
    assert sum(each.rows for each in found) == 3000


def test_a_curve_shows_and_each_instances_level_is_held():
    (x, y), level = noise(0, 2, 40, 60), noise(1, 60)
    frame = pd.DataFrame({"x": x.ravel(), "y": (x**2 + 20 * level + y).ravel()})
    data = trcd.load_data(frame.assign(t=frame.index // 60, k=frame.index % 60), time="t", key="k")
    found = bins(data, "x -> y")
    assert np.std([each.y - each.x**2 for each in found]) < 0.15


def test_a_label_gets_a_bin_unless_it_is_rare():
    site = np.array(["north"] * 150 + ["south"] * 147 + ["Ann's clinic"] * 3)
    found = bins(pd.DataFrame({"site": site, "y": 5 * (site == "south") + noise(0, 300)}), "site -> y")
    assert [(each.label, round(each.y)) for each in found] == [("north", 0), ("south", 5)]


def test_a_label_that_names_one_instance_gets_no_bin():
    frame = pd.DataFrame({"t": np.arange(200) // 5, "k": np.arange(200) % 5})
    frame = frame.assign(name=np.array([*"vwxyz"])[frame.k], y=frame.k + noise(0, 200))
    assert bins(trcd.load_data(frame, time="t", key="k"), "name -> y") is None


@pytest.mark.parametrize("rows", [9, 11, 40])
def test_no_bin_is_small_enough_to_show_a_row(rows):
    x, y = noise(0, 2, rows)
    found = bins(pd.DataFrame({"x": x, "y": x + y}), "x -> y")
    assert found is None if rows < 10 else min(each.rows for each in found) >= 5


@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_the_bins_follow_the_unit(unit):
    x, y = noise(0, 2, 200)
    plain, scaled = (bins(pd.DataFrame({"x": x, "y": x + y}) * each, "x -> y") for each in (1, unit))
    assert np.array([each[:2] for each in scaled]) / unit == pytest.approx(np.array([e[:2] for e in plain]))


def test_a_result_keeps_its_relations_when_its_table_changes_and_pickles_without_rows():
    x, y = noise(0, 2, 20_000)
    frame = pd.DataFrame({"x": x, "y": x + y})
    expected, result = trcd.learn(frame.copy()).to_dict(), trcd.learn(frame)
    frame.iloc[:10_000] = 0.0
    assert len(pickled := pickle.dumps(result)) < 20_000
    assert pickle.loads(pickled).to_dict() == expected
    assert expected["dependencies"][0]["relation"]
