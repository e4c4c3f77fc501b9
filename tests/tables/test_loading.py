import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trcd_asp as trcd
from tests.frames import contents, load_school, reported, school, school_frames, values

SCHEMA = """
Time = "term"
[Entities.Student]
table = "students.tsv"
key = "student"
attributes = ["gpa"]
[Entities.Course]
key = "course"
attributes = ["difficulty"]
[relationships.Takes]
participants = { student = "Many", course = "many" }
[knowledge]
no_causes = ["difficulty"]
"""


@pytest.fixture
def folder(tmp_path):
    frames = school_frames()
    frames["Student"].to_csv(tmp_path / "students.tsv", sep="\t")
    frames["Course"].set_index("course").to_parquet(tmp_path / "Course.parquet")
    frames["Takes"].to_csv(tmp_path / "takes.CSV", index=False)
    (tmp_path / "schema.toml").write_text(SCHEMA)
    return tmp_path


def test_files_beside_the_schema_file_read_as_dataframes_do(folder):
    data = trcd.load_data(folder / "schema.toml")
    assert contents(data) == contents(load_school())
    assert list(map(str, data.knowledge.no_causes)) == ["[Course].difficulty"]
    assert trcd.load_data(data) is data


def test_a_dataframe_takes_the_place_of_a_file(folder):
    data = trcd.load_data(
        folder / "schema.toml", {"student": school_frames()["Student"].assign(gpa=[1, 2, 3, 4])}
    )
    assert values(data, "Student", "gpa") == [1, 2, 3, 4]


def test_a_missing_file_is_named(folder):
    (folder / "students.tsv").rename(folder / "student.tsv")
    with pytest.raises(trcd.InputError, match=r"no table 'students\.tsv'.*did you mean 'student\.tsv'"):
        trcd.load_data(folder / "schema.toml")


def test_a_damaged_parquet_file_is_named(folder):
    (folder / "Course.parquet").write_text("course,difficulty")
    with pytest.raises(trcd.InputError, match=r"Course\.parquet: cannot read it as Parquet"):
        trcd.load_data(folder / "schema.toml")


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((school(), school_frames(Studnet={})), {}, "unknown table 'Studnet'; did you mean 'Student'"),
        ((school(), school_frames() | {"Takes": [1]}), {}, "must be a pandas DataFrame"),
        ((school(), pd.DataFrame()), {}, "tables go with a schema"),
        ((school(),), {"time": "term"}, "go with one flat table"),
        ((np.zeros((2, 2, 2)),), {}, "a 2-D array"),
        (("survey.sav",), {}, "this format is not read"),
        (([1, 2],), {}, "not a list"),
        ((pd.DataFrame({"x": []}),), {}, "no rows"),
        ((pd.DataFrame([[1, 2]], columns=["x", "x"]),), {}, "may mean any of the columns"),
        ((pd.DataFrame({"t": [1, 1], "x": [1, 2]}),), {"time": "t"}, "has several rows"),
    ],
)
def test_a_wrong_call_is_refused(arguments, options, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.load_data(*arguments, **options)


def test_each_row_of_a_flat_table_is_an_instance():
    data = trcd.load_data(pd.DataFrame([[1, 5], [1, 5], [2, 6]]))
    assert data.tables["Unit"].instance.tolist() == [0, 1, 2]
    assert sorted(zip(values(data, "Unit", "0"), values(data, "Unit", "1"), strict=True)) == [
        (1, 5),
        (1, 5),
        (2, 6),
    ]


@pytest.mark.parametrize("name", ["day", None])
def test_a_series_is_one_instance_whose_time_may_be_its_index(name):
    frame = pd.DataFrame(
        {"x": [3, 1, 2]}, pd.DatetimeIndex(["2024-01-04", "2024-01-01", "2024-01-02"], name=name)
    )
    data = trcd.load_data(frame, time=name or "index")
    assert contents(data) == {"Unit": ([0, 0, 0], [0, 1, 3], {}, {"x": ([1, 2, 3], (), "mean")})}
    longer = pd.DataFrame({"x": range(9)}, pd.date_range("2024", periods=9, name=name))
    assert contents(trcd.load_data(longer)) == contents(trcd.load_data(longer, time=name or "index"))
    assert not trcd.load_data(longer, time=False).temporal
    repeated = trcd.load_data(pd.concat([longer, longer]))
    assert not repeated.temporal
    assert f"time='{name or 'index'}'" in reported(repeated, "time")["Unit"]


@pytest.mark.parametrize("times", [[2019, 2020], [1, 2], ["w1", "w2"], pd.period_range("2020", periods=2)])
@pytest.mark.parametrize("names", [["firm", "year"], None])
def test_a_panel_in_the_index_is_never_taken_as_static_in_silence(times, names):
    frame = pd.DataFrame({"x": [1, 2, 3, 4]}, pd.MultiIndex.from_product([["a", "b"], times], names=names))
    key, time = names or ["level_0", "level_1"]
    if names or times[0] not in (1, "w1"):
        with pytest.raises(trcd.InputError, match=f"time='{time}', key='{key}'"):
            trcd.load_data(frame)
    else:  # as after pd.concat with keys
        assert f"time='{time}', key='{key}'" in reported(trcd.load_data(frame), "time")["Unit"]
    assert values(trcd.load_data(frame, time=time, key=key), "Unit", "x") == [1, 3, 2, 4]
    assert not trcd.load_data(frame, time=False).temporal


def test_an_index_of_names_is_static():
    index = pd.MultiIndex.from_product([["north", "south"], ["town", "country"]])
    assert not trcd.load_data(pd.DataFrame({"x": [1, 2, 3, 4]}, index)).temporal


def test_the_data_are_a_copy_of_the_frame():
    frame = pd.DataFrame({"x": [1.0]})
    data = trcd.load_data(frame)
    frame.iloc[0, 0] = 2
    assert values(data, "Unit", "x") == [1]


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.sampled_from([{"merge": "mean"}, {"key": False}]))
def test_any_order_of_rows_columns_and_tables_gives_the_same_arrays(seed, repeats):
    random = np.random.default_rng(seed)
    grid = pd.MultiIndex.from_product([range(4), range(5)], names=["term", "id"]).to_frame(index=False)
    frames = {
        "Student": grid.rename(columns={"id": "student"}).assign(gpa=random.normal(size=20)),
        "Course": pd.DataFrame({"course": range(4), "difficulty": random.choice(["low", "high"], 4)}),
        "Takes": pd.DataFrame(random.integers(0, 6, (150, 3)), columns=["term", "student", "course"]),
    }
    frames["Takes"]["hours"] = random.normal(size=150)
    frames["Takes"]["course"] = frames["Takes"]["course"].where(random.random(150) < 0.9)
    schema = school(Takes={"attributes": {"hours": {"transform": "standardise"}}} | repeats)
    shuffled = {
        name: frame.sample(frac=1, random_state=random).sample(frac=1, axis=1, random_state=random)
        for name, frame in reversed(frames.items())
    }
    first, second = trcd.load_data(schema, frames), trcd.load_data(schema, shuffled)
    assert (contents(first), first.findings) == (contents(second), second.findings)
    first, second = trcd.load_data(frames["Takes"]), trcd.load_data(shuffled["Takes"])
    assert (contents(first), first.schema) == (contents(second), second.schema)


def test_a_size_a_share_and_a_fixed_attribute_are_learned_as_causes():
    random = np.random.default_rng(0)
    takes = pd.DataFrame(random.integers(0, (20, 200, 60), (5000, 3)), columns=["term", "student", "course"])
    takes = takes.drop_duplicates()
    takes["mode"] = random.choice(["online", "hall", "lab"], len(takes))
    students = pd.DataFrame({"student": range(200), "gpa": random.normal(size=200)})
    takes = takes.merge(students).assign(online=lambda rows: rows["mode"] == "online")
    courses = takes.groupby(["term", "course"]).agg(
        n=("gpa", "size"), gpa=("gpa", "mean"), online=("online", "mean")
    )
    courses["difficulty"] = courses.eval("0.5 * n + gpa + 3 * online") + random.normal(size=len(courses))
    schema = school(Takes={"attributes": {"n": "size", "online": {"column": "mode", "label": "online"}}})
    data = trcd.load_data(schema, {"Student": students, "Course": courses, "Takes": takes})
    edges = {edge.dependency.adjacency for edge in trcd.learn(data).dependencies}
    assert {str(edge if edge.effect.attribute == "difficulty" else edge.reverse()) for edge in edges} == {
        f"{cause} -> [Course].difficulty"
        for cause in ("[Course, Takes].n", "[Course, Takes].online", "[Course, Takes, Student].gpa")
    }


def test_a_folder_stands_for_its_schema_file(tmp_path):
    (tmp_path / "A.csv").write_text("x\n1\n2\n")
    with pytest.raises(trcd.InputError, match="trcd-asp init"):
        trcd.load_data(tmp_path)
    (tmp_path / "schema.toml").write_text('[entities.A]\nattributes = ["x"]\n')
    assert len(trcd.load_data(tmp_path).tables["A"]) == 2


@pytest.mark.parametrize("index", [pd.to_timedelta([2, 1], "s"), pd.Index([2, 1], name="time")])
def test_an_index_of_times_needs_no_option(index):
    data = trcd.load_data(pd.DataFrame({"x": [1, 2]}, index))
    assert data.temporal
    assert values(data, "Unit", "x") == [2, 1]
