from datetime import date

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import load_school, reported, school_frames, values


def load(times, **options):
    frame = pd.DataFrame(times if isinstance(times, dict) else {"t": times})
    time = list(frame)
    frame["Unit"] = range(len(frame))
    return trcd.load_data({"time": time, "entities": {"Unit": {}}} | options, {"Unit": frame})


def periods(times, **options):
    table = load(times, **options).tables["Unit"]
    return table.time[table.instance.argsort()].tolist()


@pytest.mark.parametrize(
    ("times", "options", "expected"),
    [
        ([2003, 2000, 2001], {}, [3, 0, 1]),
        ([-2, 0, 2], {}, [0, 2, 4]),
        ([2000, 2004, 2012], {"period": 4}, [0, 1, 3]),
        ([0.1, 0.2, 0.3, 0.7], {"period": 0.1}, [0, 1, 2, 6]),
        ([202311, 202312, 202401], {"period": "month"}, [0, 1, 2]),
        ([20233, 20234, 20241], {"period": "quarter"}, [0, 1, 2]),
        ([202052, 202053, 202101], {"period": "week"}, [0, 1, 2]),
        ([20231231, 20240101], {"period": "day"}, [0, 1]),
        ([202312, 202401], {"period": 1}, [0, 89]),
        (["spring", "Winter", "fall"], {"period": ["fall", "winter", "spring"]}, [2, 1, 0]),
        (pd.Categorical(["late", "early"], ["early", "middle", "late"], ordered=True), {}, [2, 0]),
        (["t9", "t10", "T12"], {}, [0, 1, 3]),
        (["2024-02-28", "2024-02-29", "2024-03-02"], {}, [0, 1, 3]),
        ([date(2024, 1, 1), date(2024, 1, 8), date(2024, 1, 22)], {}, [0, 1, 3]),
        (["2024-01-31", "2024-02-29", "2024-04-30"], {}, [0, 1, 3]),
        (["2023-12", "2024-01", "2024-03"], {}, [0, 1, 3]),
        (["2010-11", "2011-12", "2013-14"], {}, [0, 1, 3]),
        (["1999/00", "2000/2001"], {"period": "year"}, [0, 1]),
        (["2011-11", "2011-12"], {}, [0, 1]),
        (["2023Q4", "2024-Q1", "Q3 2024"], {}, [0, 1, 3]),
        (["2020-W53", "2021-W01"], {}, [0, 1]),
        (pd.period_range("2023-11", periods=3, freq="M"), {}, [0, 1, 2]),
        (pd.date_range("2024-01-01 23:30", periods=3, freq="15min"), {}, [0, 1, 2]),
        (pd.date_range("2024-03-30", periods=3, tz="Europe/Berlin"), {}, [0, 1, 2]),
        (pd.date_range("2024-10-27 01:00", periods=4, freq="h", tz="Europe/Berlin"), {}, [0, 1, 2, 3]),
        (["31/01/2024", "01/02/2024"], {}, [0, 1]),
        (["1/31/2024", "2/1/2024"], {}, [0, 1]),
        (["01.02.2024", "02.02.2024"], {}, [0, 1]),
        (["2024/01/02", "2024/01/03"], {}, [0, 1]),
        (["31 Jan 2024", "1 FEB 2024"], {}, [0, 1]),
        (["Dec-19", "Jan-20", "Mar-20"], {}, [0, 1, 3]),
        (["2024-01-01 10:00:00 UTC", "2024-01-01 11:00:00 UTC"], {}, [0, 1]),
        (["10:00:00 UTC", "10:15:00 UTC", "10:45:00 UTC"], {}, [0, 1, 3]),
        (pd.date_range("2024-01-03", periods=4, freq="14D"), {}, [0, 1, 2, 3]),
        (pd.date_range("2024-01-03", periods=4, freq="10D"), {}, [0, 1, 2, 3]),
        (pd.date_range("2024-01-01", periods=12, freq="BME"), {}, list(range(12))),
        (pd.date_range("2024-01-01", periods=6, freq="BQS"), {}, list(range(6))),
        (["2023-01-01", "2023-07-01", "2024-01-01"], {}, [0, 1, 2]),
        (pd.to_timedelta([0, 5, 15], unit="min"), {}, [0, 1, 3]),
        (pd.to_timedelta([0, 4, 12], unit="ms"), {"period": 0.004}, [0, 1, 3]),
        (["0 days 00:00:00", "1 days 00:00:00", "3 days"], {"period": "day"}, [0, 1, 3]),
        (np.array([2000.1, 2000.2, 2000.4], np.float32), {"period": 0.1}, [0, 1, 3]),
        (["Dec 2023", "Jan 2024"], {}, [0, 1]),
        (["01/02/2024", "01/03/2024"], {"time_format": "%d/%m/%Y", "period": "day"}, [0, 29]),
        (["2024-01-05", "2024-01-08", "2024-01-10"], {"period": "weekday"}, [0, 1, 3]),
        (["2024-01-07 23:59", "2024-01-08 00:01", "2024-01-14 12:00"], {"period": "Week"}, [0, 1, 1]),
        (["2024-01-01T23:00Z", "2024-01-02T08:30+05:30"], {"period": "day"}, [0, 1]),
        (
            ["2024-01-01T23:00Z", "2024-01-02T03:00Z"],
            {"period": "day", "timezone": "America/New_York"},
            [0, 0],
        ),
        ({"Year": [2023, 2024], "month": [12, 1], "day": [31, 2]}, {"period": "day"}, [0, 2]),
        ({"mo": [12, 1], "yr": [2023, 2024]}, {"time_format": "%m %Y"}, [0, 1]),
        ({"date": ["2024-01-01", "2024-01-02"], "clock": ["23:00", "00:00"]}, {"period": "hour"}, [0, 1]),
        (
            {"year": [2023, 2024, 2024], "term": ["fall", "spring", "fall"]},
            {"period": ["spring", "fall"]},
            [0, 1, 2],
        ),
    ],
)
def test_times_become_periods_with_their_gaps(times, options, expected):
    assert periods(times, **options) == expected


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        ([202311, 202312, 202401], {}, "look like a year followed by a part of it"),
        ([0.25, 0.5], {}, "give the length of a step"),
        (["fall", "spring"], {}, "list every period in order"),
        (
            ["fall", "sprnig"],
            {"period": ["fall", "spring"]},
            "row 2, column 't': 'sprnig' is not in the list",
        ),
        (["2024-01-01", "today"], {"period": "day"}, "row 2, column 't': 'today' is not a date"),
        (["01/31/2024", "now"], {"time_format": "%m/%d/%Y"}, "row 2, column 't': 'now' does not fit"),
        (["Jan-30", "Jan-31", "Feb-01"], {}, "time_format"),
        ([1, 2, "soon"], {}, "row 3, column 't': 'soon'"),
        (["2024-01-01", "2024-02-30"], {}, "row 2, column 't': '2024-02-30' is not a date"),
        (["01/02/2024", "01/03/2024"], {}, "may have the day or the month first"),
        (["2024-01-01 10:00:07", "2024-01-01 13:41:00", "2024-01-03 09:12:31"], {}, "not evenly spaced"),
        (["2024-01-01T10:00Z", "2024-01-01T11:00"], {}, "has no offset"),
        (["2024-01-06"], {"period": "weekday"}, "2024-01-06 is on a weekend"),
        (["2024-01-01"], {"period": "mnth"}, "did you mean 'month'"),
        (["2024-01-01"], {"period": 7}, "the times are dates"),
        ([1, 2], {"period": "day"}, "is a number, not a date"),
        ([1, 2], {"period": 0}, "must be a positive number"),
        (["2024-01-01"], {"timezone": "New York"}, "is not a time zone"),
        ({"year": [2023], "quarter": [4]}, {}, "say how the columns"),
    ],
)
def test_an_unclear_time_is_never_guessed(times, options, message):
    with pytest.raises(trcd.InputError, match=message):
        load(times, **options)


def test_gaps_are_reported():
    assert "1 of 4 periods have no rows" in reported(load([1, 2, 4]), "time")["time"]
    assert "no two periods are adjacent" in reported(load([2000, 2004, 2008]), "time")["time"]


def test_too_long_a_span_is_refused():
    with pytest.raises(trcd.LimitError, match="longer `period`"):
        load([0, 10**15])


def test_all_tables_share_one_count_of_periods():
    data = load_school(
        {"Course": {"semester": [0, 1, 1, 2], "course": [7, 7, 8, 7], "difficulty": [1, 2, 3, 4]}},
        Course={"time": "semester"},
    )
    assert data.tables["Student"].time.tolist() == [1, 1, 2, 2]


def test_dates_and_numbers_do_not_mix():
    takes = school_frames()["Takes"].assign(term=["2024-01-01", "2024-01-01", "2024-01-02"])
    with pytest.raises(trcd.InputError, match="another table's times are dates"):
        load_school({"Takes": takes})


def test_a_row_without_a_time_is_left_out_and_reported():
    data = load_school({"Takes": school_frames()["Takes"].assign(term=[1, None, 2])})
    assert reported(data, "dropped") == {"Takes": "1 of 3 rows (33%) were left out: their time is blank"}


def test_the_time_column_is_never_guessed_by_name():
    data = trcd.load_data(pd.DataFrame({"time": [1, 2], "x": [3, 4]}))
    assert not data.temporal
    assert sorted(values(data, "Unit", "time")) == [1, 2]


def test_a_time_column_that_no_table_has_is_an_error():
    with pytest.raises(trcd.InputError, match="no table has the time column 'trem'; did you mean 'term'"):
        load_school(time="trem")


@pytest.mark.parametrize(
    ("times", "first"),
    [
        (["Nov-68", "Dec-68", "Jan-69"], "1968-11"),
        (["Dec-49", "Jan-50", "Feb-50"], "1949-12"),
        (["30/12/99", "31/12/99", "01/01/00"], "1999-12-30"),
    ],
)
def test_years_of_two_digits_keep_their_order(times, first):
    data = trcd.load_data(pd.DataFrame({"t": times, "x": [1, 2, 3]}), time="t")
    assert data.tables["Unit"].time.tolist() == [0, 1, 2]
    assert data.period_name(0) == first


@pytest.mark.parametrize("prefix", ["", "FY"])
def test_bare_years_that_pass_00_need_a_format(prefix):
    frame = pd.DataFrame({"t": [prefix + year for year in ("98", "99", "00")], "x": [1, 2, 3]})
    with pytest.raises(trcd.InputError, match="years of two digits"):
        trcd.load_data(frame, time="t")
    schema = {"time": "t", "time_format": f"{prefix}%y", "entities": {"Unit": {"attributes": "x"}}}
    assert trcd.load_data(schema, {"Unit": frame}).tables["Unit"].columns["x"].values.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("times", "advice"), [([0, 3, 10], "irregular"), ([0, 4, 12], "if 4 of them make one step")]
)
def test_times_that_are_never_adjacent_get_advice_that_fits(times, advice):
    data = trcd.load_data(pd.DataFrame({"t": times, "x": [1, 2, 3]}), time="t")
    assert advice in reported(data, "time")["time"]


def test_the_prompts_of_a_diary_need_not_cross_the_night():
    frame = pd.DataFrame({"id": 1, "day": [1, 1, 2, 2], "beep": [1, 2, 1, 2], "x": [1, 2, 3, 4]})
    with pytest.raises(trcd.InputError, match=r"over a night, set key=\['id', 'day'\] and time='beep'"):
        trcd.load_data(frame, key="id", time=["day", "beep"])
