import json
import tomllib

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents


def draft(folder, tables, **options):
    """The drafted file's content and text. It must load."""
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(folder / f"{name}.csv", index=False)
    text = trcd.draft_schema(folder, folder=folder, **options).text
    (folder / "schema.toml").write_text(text, encoding="utf-8")
    trcd.load_data(folder / "schema.toml")
    return tomllib.loads(text), text


def panel(key, instances, time, periods):
    frame = pd.MultiIndex.from_product([instances, periods], names=[key, time]).to_frame(index=False)
    return frame.assign(x=np.arange(len(frame)) / 7)


def test_a_draft_of_written_tables_loads_the_same_data(tmp_path, university, cli):
    original = trcd.write_tables(trcd.simulate(university, periods=6), tmp_path / "tables", time="term")
    code, output, messages = cli("init", tmp_path / "tables", "--output", tmp_path / "draft.toml", "--json")
    assert code == 0
    assert contents(trcd.load_data(tmp_path / "draft.toml")) == contents(trcd.load_data(original))
    assert json.loads(output)["guesses"][0].startswith('time = "term"  # GUESS')
    assert 'time = "term"  # GUESS' in messages


def test_an_existing_schema_file_is_kept(tmp_path, cli):
    (tmp_path / "a.csv").write_text("x\n1.5\n2.5\n")
    (tmp_path / "schema.toml").write_text("mine")
    code, _, message = cli("init", tmp_path)
    assert (code, (tmp_path / "schema.toml").read_text()) == (2, "mine")
    assert "exists already" in message
    assert "[entities.a]" in cli("init", tmp_path, "--output", "-")[1]


def test_foreign_keys_and_cardinalities_are_found(tmp_path):
    staff = {"id": [1, 2, 3, 4], "name": list("wxyz"), "office_id": [1, 1, 2, 2], "pay": [1.5, 2, 3, 4]}
    tables = {
        "employees": staff,
        "offices": {"id": [1, 2], "rent": [5.5, 6]},
        "heads": {"office_id": [1, 2], "employee_id": [1, 3]},
    }
    content, text = draft(tmp_path, tables)
    assert content["entities"]["employees"] == {"table": "employees.csv", "key": "id", "attributes": ["pay"]}
    assert content["relationships"]["employees_office"]["participants"] == {
        "employees": "one",
        "offices": {"cardinality": "many", "column": "office_id"},
    }
    assert [form["cardinality"] for form in content["relationships"]["heads"]["participants"].values()] == [
        "one"
    ] * 2
    assert "GUESS: 'name' of employees is left out" in text
    assert "GUESS: no time column" in text


def test_roles_and_further_tables_of_an_entity(tmp_path):
    tables = {
        "airports": {"faa": ["EWR", "JFK", "LGA"], "altitude": [5.5, 4, 6]},
        "weather": panel("origin", ["EWR", "JFK"], "day", pd.date_range("2024-01-01", periods=6)),
        "flights": {
            "day": "2024-01-01",
            "origin": ["EWR", "EWR", "JFK"],
            "dest": "LGA",
            "delay": [1.5, 2, 3],
        },
    }
    content, _ = draft(tmp_path, tables)
    assert content["time"] == "day"
    assert content["entities"]["airports"]["attributes"]["x"]["table"] == "weather.csv"
    assert list(content["relationships"]["flights"]["participants"]) == ["origin", "dest"]
    assert content["relationships"]["flights"]["key"] is False


def test_an_entity_without_a_table(tmp_path):
    tables = {"students": {"student": [1, 2]}, "takes": {"student": [1, 1, 2], "course": ["a", "b", "a"]}}
    assert draft(tmp_path, tables)[0]["entities"]["course"] == {}


@pytest.mark.parametrize(
    ("table", "options", "time", "period"),
    [
        (panel("firm", list("abcd"), "wave", [1, 2, 3]), {}, "wave", None),
        (panel("firm", list("abcd"), "wave", [1, 2, 3]), {"time": False}, None, None),
        (panel("firm", list("abcd"), "month", [202311, 202312, 202401]), {}, "month", "month"),
        (
            panel("firm", list("abcd"), "term", ["fall", "spring"]),
            {"time": "term"},
            "term",
            ["fall", "spring"],
        ),
        ({"on": pd.date_range("2024-01-01", periods=5), "x": [3, 1, 4, 1, 5]}, {}, "on", None),
        ({"id": [1, 2, 3], "time": [12, 15, 12], "year": [1990, 1971, 2003]}, {}, None, None),
    ],
)
def test_the_time_column_is_given_or_guessed_from_the_rows_and_marked(tmp_path, table, options, time, period):
    content, text = draft(tmp_path, {"table": table}, **options)
    assert (content.get("time"), content.get("period")) == (time, period)
    assert ("GUESS" in text.splitlines()[1]) == (not options)


def test_odd_names_stay_text(tmp_path):
    content, _ = draft(tmp_path, {'a.b "c"': {"2B": [1.5, 2], "x = [1] #": [2.5, 1]}})
    assert content["entities"]['a.b "c"']["attributes"] == ["2B", "x = [1] #"]


def test_a_wrong_source_is_refused(tmp_path):
    with pytest.raises(trcd.InputError, match="found no table"):
        trcd.draft_schema(tmp_path)
    with pytest.raises(trcd.InputError, match="neither a folder nor a database URL"):
        trcd.draft_schema(tmp_path / "absent")
