import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents, reported


@pytest.fixture(params=["frame", "csv"])
def load(request, tmp_path):
    def loaded(frame):
        frame.to_csv(tmp_path / "t.csv", index=False)
        return trcd.load_data(frame if request.param == "frame" else tmp_path / "t.csv")

    return loaded


@pytest.mark.parametrize("label", ["Average", "Total", "Mean", "sum"])
@pytest.mark.parametrize("rows", [12, 3000])
def test_a_label_that_ordinary_rows_have_marks_no_summary(load, label, rows):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"grade": random.choice(["Poor", label, "Good"], rows), "n": random.poisson(2, rows)}
    )
    assert len(load(frame).tables["Unit"]) == rows


@pytest.mark.parametrize(
    "columns",
    [
        {"grade": ["Poor", "Fair", "Average", "Good", "Best"], "points": [1, 2, 3, 4, 5]},
        {"firm": ["Shell", "BP", "Total"], "wells": [2, 3, 5], "price": [7.5, 1.5, 3.25]},
        {"firm": ["Shell", "BP", "Total"], "country": ["NL", "UK", "FR"], "year": 2020},
        {"a": [1, 2, 3], "b": [2, 4, 6]},
    ],
)
def test_a_row_that_sums_up_others_by_chance_stays(load, columns):
    assert len(load(frame := pd.DataFrame(columns)).tables["Unit"]) == len(frame)


@pytest.mark.parametrize("label", ["Total", "Insgesamt", None])
def test_a_last_row_of_sums_goes_under_any_label(load, label):
    frame = pd.DataFrame(np.random.default_rng(0).normal(10, size=(40, 2)), columns=["x", "y"])
    frame["kind"] = ["a", "b"] * 20
    summed = pd.concat([frame, pd.DataFrame([{"x": frame.x.sum(), "y": frame.y.sum(), "kind": label}])])
    data = load(summed)
    assert contents(data) == contents(load(frame))
    assert "totals or means of other rows were left out: row 4" in reported(data, "dropped")["Unit"]


def test_a_total_beside_a_true_average_goes_alone(load):
    frame = pd.DataFrame({"grade": ["Poor", "Average", "Good", "Average", "Total"], "n": [1, 7, 2, 9, 19]})
    assert load(frame).tables["Unit"].columns["grade"].labels == ("Average", "Good", "Poor")


def test_the_index_may_label_a_summary():
    frame = pd.DataFrame({"x": [1.5, 2, 4]})
    frame.loc["Mean"] = frame.mean()
    assert len(trcd.load_data(frame).tables["Unit"]) == 3
