from decimal import Decimal
from uuid import UUID

import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import NAN, linked, load_school, reported, school, school_frames, values


def load(schema, **tables):
    return trcd.load_data(schema, {name: pd.DataFrame(columns) for name, columns in tables.items()})


@pytest.mark.parametrize(
    ("own", "foreign", "expected"),
    [
        (["007", "7", "NA"], ["7", "NA", "007"], [1, 2, 0]),
        ([7, 8], [8.0, 7.0], [1, 0]),
        (["7", "8"], ["8.0", " 7 "], [1, 0]),
        ([10**15, 10**15 + 1], [1e15 + 1], [1]),
        ([2**60, 2**60 + 1], [str(2**60 + 1)], [1]),
        ([Decimal("7.0000"), Decimal("10.0000"), Decimal("7.5000")], ["10", "7.5", "7"], [1, 2, 0]),
        ([Decimal(f"{10**30 + n}.0000") for n in (0, 1)], [str(10**30 + 1)], [1]),
        (["1.1", "1.10"], ["1.10"], [1]),
        (["007", "012"], [12, 7], [1, 0]),
        (["007", "012"], ["007", "7"], [0, None]),
        (["cs", "Math"], ["CS", "cs", "math"], [0, 0, 1]),
        (["ab", "AB"], ["AB", "Ab"], [1, None]),
        (["caf\u00e9"], ["cafe\u0301"], [0]),
        (["Joe's bar"], ["Joe\u2019s\u00a0bar"], [0]),
        ([UUID(int=1), UUID(int=2)], [str(UUID(int=2))], [1]),
        (["a"], ["a", None, "NA"], [0, "blank", "blank"]),
    ],
)
def test_keys_match_as_a_user_would_expect(own, foreign, expected):
    takes = {"term": 1, "student": "ann", "course": foreign, "id": range(len(foreign)), "hours": 1}
    courses = {"term": 1, "course": own, "difficulty": range(len(own))}
    data = load_school({"Course": courses, "Takes": takes}, Takes={"key": "id", "attributes": "hours"})
    assert linked(data, "Takes", "Course", "difficulty") == expected


def test_rows_with_unknown_keys_stay_and_are_counted():
    data = load_school({"Takes": {"term": [1, 1, 2], "student": "ann", "course": [7, 99, 8]}})
    assert linked(data, "Takes", "Course", "difficulty") == [1.5, None, None]
    report = " ".join(finding.message for finding in data.findings)
    assert "1 of 3 rows (33%) have a key that matches no Course, such as '99'" in report
    assert "their Course has no row" in report


def test_keys_that_differ_only_in_letter_case_are_kept_apart_and_reported():
    data = load_school({"Student": school_frames()["Student"].assign(student=["ann", "bob", "Ann", "bob"])})
    assert data.tables["Student"].instance.max() == 2
    assert list(reported(data, "spelling")) == ["Student"]


def test_keys_that_all_match_nothing_are_the_wrong_column():
    with pytest.raises(trcd.InputError, match="none of its keys, such as 'x', is among those of"):
        load_school({"Takes": {"term": [1], "student": "ann", "course": "x"}})


def test_no_lag_crosses_instances_or_gaps():
    frame = pd.DataFrame({"who": list("babab"), "t": [4, 2, 2, 1, 3], "x": [24, 12, 22, 11, 23]}).drop(4)
    data = trcd.load_data(frame, time="t", key="who")
    x = [*values(data, "Unit", "x"), None]
    earlier = [x[row] for row in data.tables["Unit"].shifted(-1)]
    assert dict(zip(x, earlier, strict=False)) == {11: None, 12: 11, 22: None, 24: None}


def test_a_key_of_several_columns():
    data = load_school(
        {
            "Course": {"term": 1, "subject": ["a", "a1", "a"], "number": [11, 1, 2], "difficulty": [1, 2, 3]},
            "Takes": {"term": [1], "student": "ann", "subject": "a1", "number": 1.0},
        },
        Course={"key": ["subject", "number"]},
    )
    assert linked(data, "Takes", "Course", "difficulty") == [2]


@pytest.mark.parametrize("key", [{"key": "id"}, {}], ids=["with a key", "without"])
def test_a_foreign_key_in_an_entity_table(key):
    schema = {
        "entities": {"Pupil": {"attributes": "score", **key}, "School": {"attributes": "budget"}},
        "relationships": {"Attends": {"table": "Pupil", "participants": {"Pupil": "one", "School": "many"}}},
    }
    pupils = {"id": [1, 2, 3, 4], "score": [5, 6, 6, 7], "school": ["n", "s", "n", None]}
    data = load(schema, Pupil=pupils, School={"School": ["n", "s"], "budget": [10, 20]})
    pairs = zip(
        linked(data, "Attends", "Pupil", "score"), linked(data, "Attends", "School", "budget"), strict=True
    )
    assert sorted(pairs) == [(5, 10), (6, 10), (6, 20)]
    assert len(data.tables["Pupil"]) == 4


def follows(**columns):
    participants = {role: {"entity": "User", "cardinality": "many"} for role in ("follower", "followed")}
    schema = {
        "entities": {"User": {"key": "id", "attributes": "age"}},
        "relationships": {"Follows": {"participants": participants}},
    }
    return load(schema, User={"id": [1, 2], "age": [30, 40]}, Follows=columns)


def test_an_entity_in_two_roles():
    data = follows(follower=[1], followed=[2])
    assert [linked(data, "Follows", role, "age") for role in ("follower", "followed")] == [[30], [40]]


def test_two_participants_never_fall_back_on_one_column():
    with pytest.raises(trcd.InputError, match="would share the column 'id'"):
        follows(id=[1])


def test_a_participant_may_reference_another_column_of_its_period():
    data = load_school(
        {
            "Course": {
                "term": [1, 1, 2],
                "course": [7, 8, 7],
                "room": ["a", "b", "b"],
                "difficulty": [1, 2, 3],
            },
            "Takes": {"term": [1, 2, 2], "student": "ann", "room": ["b", "b", "a"]},
        },
        Takes={"participants": {"Student": "many", "Course": {"cardinality": "many", "references": "room"}}},
    )
    assert linked(data, "Takes", "Course", "difficulty") == [2, 3, None]


def test_an_entity_without_a_table():
    frames = school_frames()
    del frames["Course"]
    data = trcd.load_data(school(Course={"attributes": []}), frames)
    assert data.schema["Course"].timeless
    assert data.tables["Course"].instance[data.tables["Takes"].links["Course"]].tolist() == [0, 1, 0]
    assert not data.findings


def test_an_entity_with_one_instance_needs_no_key():
    data = load_school(
        {"Course": {"term": [1, 2], "difficulty": [5, 6]}, "Takes": {"term": [1, 2], "student": "ann"}},
        Course={"key": None},
    )
    assert linked(data, "Takes", "Course", "difficulty") == [5, 6]


def test_an_attribute_is_not_taken_for_the_key():
    data = load(
        {"time": "t", "entities": {"Rain": {"attributes": "rain"}}}, Rain={"t": [1, 2], "rain": [3, 4]}
    )
    assert data.tables["Rain"].instance.tolist() == [0, 0]


def test_a_key_that_links_need_must_be_there():
    with pytest.raises(trcd.InputError, match="no key column 'Course'"):
        load_school({"Course": {"term": 1, "id": [7, 8], "difficulty": 1}}, Course={"key": None})


def test_a_table_without_the_time_column_is_fixed():
    data = load_school({"Course": {"course": [7, 8, 9], "difficulty": [1, 2, 3]}})
    assert (data.schema["Course"].timeless, data.schema["Course"].fixed) == (True, ("difficulty",))
    assert linked(data, "Takes", "Course", "difficulty") == [1, 2, 1]
    assert set(values(data, "Course", "difficulty")) == {1, 2, 3}


def test_links_without_a_time_hold_while_their_participants_exist():
    data = load_school({"Takes": {"student": ["ann", "bob"], "course": [7, 8]}})
    assert data.schema["Takes"].timeless
    assert linked(data, "Takes", "Student", "gpa") == [3.5, 2.25, 3.75]
    assert linked(data, "Takes", "Course", "difficulty") == [1.5, 2, 1250.5]


def test_attributes_from_several_tables():
    attributes = {"gpa": {}, "born": {"table": "people", "key": "name"}, "job": {"table": "jobs"}}
    tables = {
        "people": {"name": ["bob", "cy"], "born": [1990, 1991]},
        "jobs": {"student": "ann", "term": [2, 3], "job": [8, 9]},
    }
    data = load_school(tables, Student={"attributes": attributes})
    assert values(data, "Student", "born") == [None, 1990, None, 1990, None]
    assert values(data, "Student", "job") == [None, None, 8, None, 9]
    assert data.schema["Student"].fixed == ("born",)


def test_another_table_may_reference_a_column_and_be_summed():
    cost = {"table": "bills", "references": "room", "merge": "sum"}
    tables = {
        "Course": school_frames()["Course"].assign(room=["a", "b", "b"]),
        "bills": {"term": [1, 1, 2], "room": "b", "cost": [1, 2, 4]},
    }
    assert values(load_school(tables, Course={"attributes": {"cost": cost}}), "Course", "cost") == [
        None,
        3,
        4,
    ]


def test_a_fixed_attribute_has_one_value_for_life():
    students = school_frames()["Student"].assign(gpa=[1, NAN, NAN, 2])
    assert values(load_school({"Student": students}, Student={"fixed": "gpa"}), "Student", "gpa") == [
        1,
        2,
        1,
        2,
    ]
    with pytest.raises(trcd.InputError, match=r"declared fixed, but it changes:\n +row 1: .*\n +row 3: "):
        load_school(Student={"fixed": "gpa"})


def test_an_attribute_that_never_changes_is_found_but_not_taken_as_fixed():
    frame = pd.DataFrame(
        [{"id": n, "t": t, "height": n, "x": n * t, "one": 1} for n in range(6) for t in range(3)]
    )
    data = trcd.load_data(frame, time="t", key="id")
    assert (data.schema["Unit"].unchanging, data.schema["Unit"].fixed) == (("height",), ())
    assert list(reported(data, "fixed")) == ["Unit.height"]


REPEATED = {
    "term": 1,
    "student": ["ann", "bob", "ann", "ann"],
    "course": 7,
    "id": [1, 2, 3, 4],
    "hours": [1, 5, NAN, 3],
}


def test_several_rows_for_a_pair_are_an_error_that_shows_them():
    with pytest.raises(trcd.InputError, match=r"(?s)row 1: term=1, student=ann.*row 3.*row 4.*`key`.*merge"):
        load_school({"Takes": REPEATED})


@pytest.mark.parametrize("key", ["id", False])
def test_with_a_key_they_are_separate_instances(key):
    data = load_school({"Takes": REPEATED}, Takes={"key": key})
    assert (len(data.tables["Takes"]), data.schema["Takes"].keyed) == (4, True)


@pytest.mark.parametrize(("rule", "expected"), [("mean", 2), ("sum", 4), ("max", 3), ("min", 1)])
def test_or_they_are_merged_as_declared(rule, expected):
    data = load_school({"Takes": REPEATED}, Takes={"merge": rule, "attributes": "hours"})
    assert values(data, "Takes", "hours") == [expected, 5]
    assert "4 rows were merged into 2" in reported(data, "merged")["Takes"]


def test_labels_merge_to_the_commonest_and_booleans_to_a_share():
    takes = REPEATED | {"seat": ["b", "a", "c", "c"], "late": [True, True, None, False]}
    data = load_school({"Takes": takes}, Takes={"merge": "mean", "attributes": ["seat", "late"]})
    assert (values(data, "Takes", "seat"), values(data, "Takes", "late")) == ([2, 0], [0.5, 1])


def test_rows_merged_as_the_same_must_agree():
    with pytest.raises(trcd.InputError, match="different values of 'hours'"):
        load_school({"Takes": REPEATED}, Takes={"merge": "same", "attributes": "hours"})


def test_one_instance_of_a_relationship_has_one_set_of_participants():
    with pytest.raises(trcd.InputError, match="more than one Student"):
        load_school({"Takes": REPEATED | {"id": 1}}, Takes={"key": "id", "merge": "mean"})


def test_data_that_break_a_declared_one():
    declared = {"participants": {"Student": "one", "Course": "many"}}
    assert len(load_school(Takes=declared).tables["Takes"]) == 3  # bob has one course at a time
    with pytest.raises(trcd.InputError, match=r'(?s)row 1: .*course=7.*row 2: .*Declare Student = "many"'):
        load_school({"Takes": {"term": 1, "student": "bob", "course": [7, 8]}}, Takes=declared)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"kind": "A"}, [1, 4]),
        ({"kind": ["a", "b"], "x": {"min": 2}}, [2, 4]),
        ({"kind": {"exclude": "a"}}, [2, 3]),
        ({"x": 3.0}, [3]),
        ({"on": {"min": "2024-01-02", "max": "2024-01-03"}}, [2, 3]),
    ],
)
def test_where_chooses_rows(where, expected):
    table = {
        "x": [1, 2, 3, 4],
        "kind": ["a", "b", None, "a"],
        "on": pd.date_range("2024-01-01 12:00", periods=4),
    }
    data = load({"entities": {"A": {"attributes": "x", "where": where}}}, A=table)
    assert sorted(values(data, "A", "x")) == expected
    assert f"{4 - len(expected)} of 4 rows" in reported(data, "dropped")["A"]


def test_links_without_a_time_are_repeated_only_while_their_participants_live():
    students = {"term": range(20_000), "student": range(20_000), "gpa": 1.5}
    course = {"course": [7], "difficulty": [1]}
    links = {"student": range(20_000), "course": 7}
    data = load_school({"Student": students, "Course": course, "Takes": links}, Takes={"time": False})
    assert len(data.tables["Takes"]) == 20_000
