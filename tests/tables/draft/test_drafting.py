import json
import tomllib

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents


def draft(folder, tables, **options):
    """The drafted file's content and text. It must load."""
    folder.mkdir(exist_ok=True)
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


def links(content):
    """Each relationship's entities."""
    return {
        name: [
            form.get("entity", role) if isinstance(form, dict) else role
            for role, form in section["participants"].items()
        ]
        for name, section in content.get("relationships", {}).items()
    }


@pytest.mark.parametrize("number", ["id", "rownames", "Unnamed: 0", "obs"])
@pytest.mark.parametrize("firms", [list("abcde"), [3, 14, 15, 92, 65]])
def test_a_row_number_is_neither_the_key_of_a_panel_nor_an_attribute(tmp_path, number, firms):
    table = panel("firm", firms, "year", range(2000, 2004)).rename_axis(number).reset_index()
    content, _ = draft(tmp_path, {"t": table})
    assert (content["time"], content["entities"]["t"]) == (
        "year",
        {"table": "t.csv", "key": "firm", "attributes": ["x"]},
    )


def test_a_row_number_is_not_the_key_of_a_series(tmp_path):
    content, _ = draft(tmp_path, {"t": {"id": range(12), "year": range(2000, 2012), "x": np.arange(12) / 7}})
    assert content["entities"]["t"] == {"table": "t.csv", "attributes": ["x"]}


@pytest.mark.parametrize("ends", [("ego", "alter"), ("Source", "Target"), ("person_id", "friend_id")])
@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("nodes", [False, True])
def test_an_edge_list_is_a_relationship_with_two_roles(tmp_path, ends, timed, nodes):
    random = np.random.default_rng(0)
    ties = pd.DataFrame(random.integers(0, (3, 30, 30), (400, 3)), columns=["wave", *ends])
    ties = ties[ties[ends[0]] != ties[ends[1]]].drop(columns=[] if timed else "wave").drop_duplicates()
    people = panel("id", range(30), "wave", range(3)) if timed else {"id": range(30), "x": random.random(30)}
    content, _ = draft(tmp_path, {"ties": ties} | ({"people": people} if nodes else {}))
    assert links(content) == {"ties": ["people" if nodes else "ties_node"] * 2}
    assert content.get("time") == ("wave" if timed else None)
    assert content["relationships"]["ties"]["attributes"] == []


def shop():
    random = np.random.default_rng(0)
    days = pd.to_datetime("2020-01-01") + pd.to_timedelta(random.integers(0, 720, 200), "D")
    return {
        "Employees": {
            "EmployeeID": range(1, 10),
            "HireDate": [f"199{n}-05-01" for n in (1, 2, 3, 4, 5, 5, 6, 7, 8)],
            "Country": ["UK", "US"] * 4 + ["UK"],
            "Extension": range(5001, 5100, 11),
        },
        "Orders": {
            "OrderID": range(1, 201),
            "EmployeeID": random.integers(1, 10, 200),
            "RequiredDate": days + pd.Timedelta(days=9),
            "OrderDate": days,
            "box_number": random.integers(1, 5, 200),
            "carrier_id": random.integers(1, 4, 200),
        },
        "Products": {"ProductID": range(1, 21), "price": random.random(20)},
        "Lines": {
            "OrderID": np.arange(400) // 2 + 1,
            "ProductID": np.arange(400) % 20 + 1,
            "n": random.integers(1, 9, 400),
        },
    }


def test_events_give_the_time_and_small_numbers_give_no_link(tmp_path):
    content, _ = draft(tmp_path, shop())
    assert (content["time"], content["period"]) == ("OrderDate", "month")
    assert links(content) == {"Lines": ["Orders", "Products"], "Orders_Employee": ["Orders", "Employees"]}
    assert list(map(str, trcd.load_data(tmp_path).schema.attributes)) == [
        "[Employees].Country",
        "[Products].price",
        "[Lines].n",
    ]
    assert not trcd.load_data(tmp_path).schema["Lines"].timeless
    assert draft(tmp_path, {}, period="year")[0]["period"] == "year"


def test_each_skipped_file_is_named(tmp_path):
    (tmp_path / "notes.pdf").write_text("x")
    (tmp_path / "README.txt").write_text("Some words\nabout the tables\n")
    (tmp_path / "torn.csv").write_text("a,b\n1,2\n3\n4,5\n")
    (tmp_path / "bare.csv").write_text("a,b\n")
    pd.DataFrame({"x": [1.5, 2]}).to_parquet(tmp_path / "t.parquet")
    content, text = draft(tmp_path, {"t": {"x": [1.5, 2]}})
    assert list(content["entities"]) == ["t"]
    for name in ("notes.pdf", "README.txt", "torn.csv", "bare.csv", "t.parquet"):
        assert f"GUESS: {name!r} is skipped" in text


def test_guesses_at_the_dialect_and_the_dates_are_written_down(tmp_path):
    (tmp_path / "t.csv").write_text("Sales\nday;x\n01/02/2024;987\n02/02/2024;1.617\n03/02/2024;5\n")
    content, _ = draft(tmp_path, {})
    assert content["dialect"] == {"separator": ";", "header": 2, "quoted": True}
    assert (content["time_format"], content["entities"]["t"]["dialect"]) == ("%d/%m/%Y", {"decimal": ","})
    assert trcd.load_data(tmp_path).tables["t"].columns["x"].values.tolist() == [987, 1617, 5]


def test_numbers_of_rows_and_counts_are_no_links(tmp_path):
    tables = {
        "shops": {"rownames": range(1, 13), "orders": [1, 2, 3] * 4, "x": np.arange(12) / 7},
        "orders": {"rownames": range(1, 25), "y": np.arange(24) / 7},
    }
    assert links(draft(tmp_path, tables)[0]) == {}


def test_a_panel_about_the_instances_of_another_table_joins_it(tmp_path):
    tables = {
        "people": {"id": range(12), "height": np.arange(12) / 7},
        "visits": panel("id", range(12), "wave", [1, 2]),
    }
    assert list(draft(tmp_path, tables)[0]["entities"]["people"]["attributes"]) == ["height", "x"]


@pytest.mark.parametrize(("firms", "key"), [(["a"], None), (["a", "b", "c"], "firm")])
def test_a_year_and_a_month_make_one_time(tmp_path, firms, key):
    rows = pd.MultiIndex.from_product([firms, [2020, 2021], range(1, 13)], names=["firm", "Year", "Month"])
    content, _ = draft(tmp_path, {"t": rows.to_frame(index=False).assign(x=0.5)})
    assert (content["time"], content["entities"]["t"].get("key")) == (["Year", "Month"], key)


def test_a_measurement_that_happens_to_complete_a_key_is_not_the_time(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"club": random.integers(0, 12, 60), "goals": random.integers(0, 40, 60)}
    ).drop_duplicates()
    assert "time" not in draft(tmp_path, {"t": table})[0]
    assert draft(tmp_path / "steps", {"t": panel("club", range(12), "runde", range(5))})[0]["time"] == "runde"


RING = [(n, (n + step) % 30, n / 4) for n in range(30) for step in (1, 3)]
RING_BACK = [(b, a, weight) for a, b, weight in RING]


@pytest.mark.parametrize(
    ("name", "ends", "rows", "symmetric"),
    [
        ("friends", ["ego", "alter"], RING, True),
        ("links", ["person1", "person2"], RING, True),
        ("links", ["from", "to"], RING + RING_BACK, True),
        ("friends", ["ego", "alter"], RING + RING_BACK[:20], False),
        ("trade", ["from", "to"], RING + [(a, b, weight + 1) for a, b, weight in RING_BACK], False),
        ("messages", ["sender", "receiver"], RING, False),
    ],
)
def test_an_edge_list_is_symmetric_only_if_it_plainly_has_no_direction(tmp_path, name, ends, rows, symmetric):
    people = {"id": range(30), "x": np.arange(30) / 7}
    content, text = draft(tmp_path, {"people": people, name: pd.DataFrame(rows, columns=[*ends, "weight"])})
    assert content["relationships"][name].get("symmetric", False) is symmetric
    assert ("symmetric = true  # GUESS" in text) is symmetric
    assert len(trcd.load_data(tmp_path).tables[name]) == len(RING if symmetric else rows)
