import pickle

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import load_school, values


@pytest.mark.parametrize(
    ("times", "period", "names"),
    [
        ([2019, 2020, 2022], None, ["2019", "2020", "the gap after 2020", "2022"]),
        ([2, 3, 4], None, ["wave 2", "wave 3", "wave 4"]),
        ([2000, 2004, 2008], 4, ["2000", "2004", "2008"]),
        (["w1", "w2", "w3"], None, ["w1", "w2", "w3"]),
        (["1983-01-31", "1983-02-28", "1983-03-31"], None, ["1983-01", "1983-02", "1983-03"]),
        (["2024-01-06", "2024-01-13", "2024-01-20"], None, ["2024-01-06", "2024-01-13", "2024-01-20"]),
        (["2015-16", "2016-17", "2017-18"], None, ["2015-16", "2016-17", "2017-18"]),
        (["fall", "spring", "summer"], ["spring", "summer", "fall"], ["spring", "summer", "fall"]),
        (["0:10", "0:20", "0:30"], None, ["0 days 00:10:00", "0 days 00:20:00"]),
    ],
)
def test_periods_have_the_users_names(times, period, names):
    data = trcd.load_data(pd.DataFrame({"wave": times, "x": [1, 2, 3]}), time="wave", period=period)
    assert [data.period_name(at) for at in range(len(names))] == names


def test_rows_without_a_key_keep_their_origin_in_any_order_and_under_any_names():
    frame = pd.DataFrame(np.random.default_rng(0).random((50, 2)), columns=["x", "y"])
    data = trcd.load_data(frame)
    rows = data.source_rows("Unit", np.arange(50))
    assert values(data, "Unit", "x") == list(frame.x[rows])
    assert data.row_name("Unit", 7) == f"row {rows[7] + 1}"
    other = trcd.load_data(frame[::-1].rename(columns={"x": "z"}))
    assert values(other, "Unit", "z") == values(data, "Unit", "x")


@pytest.mark.parametrize(("before", "line"), [("a,1\n", 3), ("a,1\n\n\n", 5), ('"a\nb",1\n# a remark\n', 5)])
def test_a_row_of_a_file_is_named_by_its_line(tmp_path, before, line):
    path = tmp_path / "pupils.csv"
    path.write_text(f"group,x\n{before}c,-555\n")
    data = pickle.loads(pickle.dumps(trcd.load_data(path)))
    path.unlink()
    assert data.row_name("Unit", values(data, "Unit", "x").index(-555)) == f"row {line} of {path}"


def test_a_row_is_named_by_its_key_and_period():
    data = load_school()
    assert data.row_name("Student", 3) == "row 4 of the DataFrame 'Student' ('bob', term 2)"
    assert data.row_name("Takes", 2) == "row 3 of the DataFrame 'Takes' (term 2)"
    merged = load_school(
        period=10, Student={"merge": "mean"}, Course={"merge": "mean"}, Takes={"merge": "mean"}
    )
    assert merged.row_name("Student", 1) == "'bob' in term 1"
    assert list(merged.source_rows("Course", np.arange(2))) == [-1, 1]
