"""Tables as statistical offices and other programs lay them out."""

import os
import tomllib

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents, drafted, linked, values

YEARS, COUNTRIES = range(2010, 2014), [f"C{n}" for n in range(6)]
VALUES = np.arange(24).reshape(6, 4) + 0.5
BY_YEAR = VALUES.T.ravel().tolist()


@pytest.mark.parametrize("name", ["{0} [YR{0}]", "{0} (est.)", "{0}*", "FY{0}", "GDP {0} (USD)", "{0} GDP"])
def test_years_with_more_text_are_waves(tmp_path, name):
    frame = pd.DataFrame(VALUES, COUNTRIES, [name.format(year) for year in YEARS])
    data = drafted(tmp_path, t=frame.rename_axis("country").reset_index())
    assert [values(data, "t", each) for each in data.schema["t"].attributes] == [BY_YEAR]


def test_remarks_that_tell_columns_apart_lose_none():
    frame = pd.DataFrame([[1, 2, 3, 4]], columns=["2010 (men)", "2010 (women)", "2011 (men)", "2011 (women)"])
    assert len(trcd.load_data(frame, time="year").schema.attributes) == 2


@pytest.mark.parametrize("labels", [("99", "00"), ("95", "05"), ("98", "10"), ("01", "02"), ("12", "48")])
def test_waves_of_two_digits_run_forwards(labels):
    frame = pd.DataFrame({f"ads{labels[1]}": [2], f"ads{labels[0]}": [1]})
    assert values(trcd.load_data(frame, time="wave"), "Unit", "ads") == [1, 2]


def test_marks_and_flags_among_numbers_are_drafted(tmp_path):
    cells = pd.DataFrame(VALUES, COUNTRIES, YEARS).astype(str)
    cells.iloc[0, :3], cells.iloc[1, 0], cells.iloc[:, 3] = [":", ": c", ".."], "4.5 be", cells[2013] + " p"
    data = drafted(tmp_path, t=cells.rename_axis("geo\\time").reset_index())
    assert values(data, "t", "value") == [None if value < 3 else value for value in BY_YEAR]
    line = 'value = { missing = ["..", ":"], flags = ["b", "c", "e", "p"] }  # GUESS'
    assert line in (tmp_path / "schema.toml").read_text()


@pytest.mark.parametrize("odd", ["<5", "5 k", "5 m"])
def test_a_number_with_another_sign_is_not_guessed_away(tmp_path, odd):
    assert not drafted(tmp_path, t={"x": [*VALUES.ravel(), odd]}).schema.attributes


def indicators():
    frames = [pd.DataFrame(sign * VALUES, COUNTRIES, YEARS) for sign in (1, -1)]
    frame = pd.concat(
        frames, keys=["spending", "deficit"], names=["Indicator Name", "Country Code"]
    ).reset_index()
    return frame.assign(**{"Indicator Code": frame["Indicator Name"].str.upper()})


@pytest.mark.parametrize("long", [False, True])
def test_each_indicator_is_an_attribute(tmp_path, long):
    frame, names = indicators(), ["Indicator Name", "Indicator Code", "Country Code"]
    frame = frame.melt(names, var_name="year") if long else frame
    flat = trcd.load_data(frame, time="year", key="Country Code")
    for data, item in [(drafted(tmp_path, t=frame), "t"), (flat, "Unit")]:
        assert data.schema[item].attributes == ("deficit", "spending")
        assert values(data, item, "spending") == BY_YEAR == [-each for each in values(data, item, "deficit")]


def test_a_measure_that_tells_no_rows_apart_stays_an_attribute(tmp_path):
    frame = {"id": range(24), "measure": ["left", "right"] * 12, "sex": [*"ffm"] * 8, "value": BY_YEAR}
    assert drafted(tmp_path, t=frame).schema["t"].attributes == ("measure", "sex", "value")


def test_a_few_rows_without_key_and_time_leave_a_panel(tmp_path):
    frame = pd.DataFrame({"firm": COUNTRIES * 4, "year": np.repeat(YEARS, 6), "x": BY_YEAR})
    data = drafted(tmp_path, t=pd.concat([frame, pd.DataFrame({"x": [0.25, 0.75]})]))
    assert data.temporal and values(data, "t", "x") == BY_YEAR


@pytest.mark.parametrize("shops", [1, 3])
@pytest.mark.parametrize(
    ("step", "parts"),
    [("D", ["year", "month", "day"]), ("h", ["year", "month", "day", "hour"]), ("QS", ["year", "quarter"])],
)
def test_a_part_of_a_date_is_no_key(tmp_path, shops, step, parts):
    times = pd.date_range("1995-07-01", periods=100, freq=step).repeat(shops)
    frame = pd.DataFrame({part: getattr(times, part) for part in parts[::-1]})
    table = drafted(tmp_path, t=frame.assign(shop=[*"abc"[:shops]] * 100, x=0.5)).tables["t"]
    assert (table.instance.max() + 1, table.time.max() + 1) == (shops, 100)


@pytest.mark.parametrize("corner", ["id", ""])
@pytest.mark.parametrize("keys", [list("abcdef"), range(1, 7)])
@pytest.mark.parametrize("mutual", [False, True])
def test_a_matrix_is_a_relationship(tmp_path, corner, keys, mutual):
    ties = (
        np.eye(6, k=1, dtype=int) * 3
        if not mutual
        else np.eye(6, k=1, dtype=int) + np.eye(6, k=-1, dtype=int)
    )
    matrix = pd.DataFrame(ties, keys, keys).rename_axis(corner).reset_index()
    data = drafted(tmp_path, people={"id": keys, "x": np.arange(6) / 2}, advice=matrix)
    assert data.schema["advice"].symmetric == mutual
    assert [linked(data, "advice", role, "x") for role in ("from", "to")] == [
        [0, 0.5, 1, 1.5, 2],
        [0.5, 1, 1.5, 2, 2.5],
    ]


@pytest.mark.parametrize(
    ("name", "cells", "link"),
    [
        ("manager_id", [None] + [1 + n // 5 for n in range(59)], True),
        ("ReportsTo", [0] + [1 + n // 5 for n in range(59)], True),
        ("coach_id", [None] + [1 + n // 5 for n in range(59)], True),
        ("office_id", [1 + n % 5 for n in range(60)], False),
        ("manager", [0, 1] * 30, False),
        ("children", [None] + [1 + n // 5 for n in range(59)], False),
    ],
)
def test_a_whole_number_may_name_a_row_of_its_own_table(tmp_path, name, cells, link):
    data = drafted(tmp_path, staff={"staff_id": range(1, 61), name: pd.array(cells, "Int64"), "x": 0.5})
    assert bool(data.schema.relationships) == link


def test_the_path_to_another_drive_is_absolute(tmp_path, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    (tmp_path / "t.csv").write_text("x\n1\n")
    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert tomllib.loads(trcd.draft_schema(tmp_path).text)["entities"]["t"]["table"] == f"{tmp_path}/t.csv"


def test_a_unit_stays_with_its_attribute(tmp_path):
    schema = {
        "entities": {"A": {"attributes": {"x": {"formula": "y / 1000", "unit": "thousand seats"}, "y": {}}}}
    }
    data = trcd.load_data(schema, {"A": pd.DataFrame({"y": [1000, 3000]})})
    again = trcd.load_data(trcd.write_tables(data, tmp_path))
    trcd.save(trcd.learn(again), tmp_path / "result.json")
    trcd.save(tmp_path / "result.json", tmp_path / "model.toml")
    assert contents(again) == contents(data)
    assert trcd.load_model(tmp_path / "model.toml").schema["A"].units == {"x": "thousand seats"}


@pytest.mark.parametrize("keys", [["a", "b"], [0, 1]])
@pytest.mark.parametrize("in_index", [False, True])
def test_a_matrix_may_be_a_frame(keys, in_index):
    matrix = pd.DataFrame([[0, 4], [None, 0]], keys, keys)
    ends = {role: {"entity": "Person", "cardinality": "many"} for role in ("from", "to")}
    schema = {
        "entities": {"Person": {"key": "id", "attributes": ["x"]}},
        "relationships": {"Asks": {"matrix": True, "attributes": ["value"], "participants": ends}},
    }
    people = pd.DataFrame({"id": keys, "x": [1, 2]})
    data = trcd.load_data(
        schema, {"Person": people, "Asks": matrix if in_index else matrix.reset_index(names="id")}
    )
    assert (linked(data, "Asks", "to", "x"), values(data, "Asks", "value")) == ([2], [4])


def test_the_timestamps_of_answers_are_no_series(tmp_path):
    times = [f"2024-03-{1 + n % 20:02} 10:{n:02}:00" for n in range(50)]
    assert not drafted(tmp_path, t={"StartDate": times, "x": np.arange(50) / 7}).temporal
