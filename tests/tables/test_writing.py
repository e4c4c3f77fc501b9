import csv

import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import NAN, contents, load_school, school_frames

ODD_NAMES = [
    "2B",
    "carry matches",
    "gr\u00f6\u00dfe",
    'a "b", c',
    "=1+1",
    "x",
    "X",
    "time",
    "Unit",
    "two\nlines",
]
ODD_LABELS = ["=cmd()", "-1", "@x", "'+quoted", "a,b", 'say "no"', "NA", "007", "two\nlines", None]

CASES = {
    "plain": load_school,
    "types": lambda: load_school(
        {"Student": school_frames()["Student"].assign(ok=[True, None, False, True], kind=[1, 2, 1, 2])},
        Student={"attributes": {"gpa": {"aggregate": "max"}, "ok": {}, "kind": "category"}, "fixed": "kind"},
        Takes={"attributes": {"n": "size"}},
        knowledge={"tiers": [["difficulty"], ["gpa"]], "forbidden": ["ok -> gpa"]},
    ),
    "timeless entity": lambda: load_school({"Course": {"course": [7, 8, 9], "difficulty": [1, NAN, 3]}}),
    "timeless links": lambda: load_school({"Takes": {"student": ["ann", "bob"], "course": [7, 8]}}),
    "no links": lambda: load_school({"Takes": {"term": [], "student": [], "course": []}}),
    "repeated, blank and unknown keys": lambda: load_school(
        {
            "Takes": {
                "term": [1, 1, 2, 5],
                "student": "ann",
                "course": [7, 7, None, 99],
                "hours": [1, 2, 3, 4],
            }
        },
        Takes={"key": False, "attributes": "hours"},
    ),
    "odd names": lambda: trcd.load_data(pd.DataFrame({name: [0.1, 1 / 3, 1e300] for name in ODD_NAMES})),
    "odd labels": lambda: trcd.load_data(pd.DataFrame({"=label": ODD_LABELS, "x": range(10)})),
}


def by_participants(data):
    """The contents, but for the order of a relationship's rows."""
    tables = contents(data)
    for item in data.schema.relationships:
        _, time, links, columns = tables[item.name]
        rows = zip(time, *links.values(), *(column[0] for column in columns.values()), strict=True)
        tables[item.name] = sorted(rows), data.tables[item.name].instance.max(initial=0)
    return tables


@pytest.mark.parametrize("build", CASES.values(), ids=CASES)
def test_written_tables_load_back(tmp_path, build):
    data = build()
    again = trcd.load_data(trcd.write_tables(data, tmp_path / "new" / "folder"))
    assert (again.schema, again.knowledge, again.temporal) == (data.schema, data.knowledge, data.temporal)
    assert by_participants(again) == by_participants(data)


def test_simulated_tables_load_back_with_their_model(tmp_path, university):
    data = trcd.simulate(university, periods=5)
    path = trcd.write_tables(data, tmp_path, university.dependencies)
    assert trcd.load_model(path).dependencies == university.dependencies
    assert contents(trcd.load_data(path))["Student"] == contents(data)["Student"]


def test_no_cell_is_a_formula(tmp_path):
    trcd.write_tables(CASES["odd labels"](), tmp_path)
    with open(tmp_path / "Unit.csv", newline="", encoding="utf-8") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=cmd()" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_an_item_name_stays_inside_the_folder(tmp_path):
    schema = {"entities": {name: {"attributes": "x"} for name in ("../a", "b", "B")}}
    data = trcd.load_data(
        schema, {name: pd.DataFrame({"x": [len(name) + name.isupper()]}) for name in schema["entities"]}
    )
    assert contents(trcd.load_data(trcd.write_tables(data, tmp_path / "out"))) == contents(data)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_an_existing_file_is_never_changed(tmp_path):
    (tmp_path / "Takes.csv").write_text("mine")
    with pytest.raises(trcd.InputError, match=r"Takes\.csv exists already"):
        trcd.write_tables(load_school(), tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"Takes.csv": "mine"}


def test_writing_the_same_again_is_harmless(tmp_path):
    assert trcd.write_tables(load_school(), tmp_path) == trcd.write_tables(load_school(), tmp_path)
