import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents, drafted, linked, reported


def pupils(schools=30, size=4):
    random = np.random.default_rng(0)
    school = np.arange(schools * size) // size
    frame = pd.DataFrame(
        {"school": [f"s{each}" for each in school], "budget": random.normal(size=schools)[school]}
    )
    return frame.assign(score=frame.budget + random.normal(size=len(school)))


def test_each_group_is_an_entity_with_the_columns_that_it_fixes():
    frame = pupils()
    data = trcd.load_data(frame, groups="school")
    assert list(map(str, data.schema.attributes)) == ["[Unit].score", "[school].budget"]
    pairs = zip(
        linked(data, "Unit_school", "Unit", "score"),
        linked(data, "Unit_school", "school", "budget"),
        strict=True,
    )
    assert sorted(pairs) == sorted(zip(frame.score, frame.budget, strict=True))
    assert contents(trcd.load_data(frame[::-1], groups=["School"])) == contents(data)


def test_a_column_goes_to_the_largest_group_that_fixes_it():
    frame = pupils().assign(state=np.arange(120) // 20, tax=np.arange(120) // 20 / 7, one=1.5)
    schema = trcd.load_data(frame, groups=["school", "state"]).schema
    assert {item.name: item.attributes for item in schema.entities} == {
        "Unit": ("one", "score"),
        "school": ("budget",),
        "state": ("tax",),
    }


@pytest.mark.parametrize("key", ["pupil", None])
def test_groups_change_over_time_with_or_without_a_key(key):
    years = [pupils().assign(year=2000 + n, pupil=range(120), rate=n / 7) for n in range(3)]
    frame = pd.concat([each.assign(budget=each.budget + each.year) for each in years], ignore_index=True)
    data = trcd.load_data(frame, time="year", key=key, groups="school", columns=["budget", "rate", "score"])
    assert data.schema["school"].attributes == ("budget",) and len(data.tables["school"]) == 90
    assert data.tables["Unit"].instance.max() + 1 == (120 if key else 360)


def test_a_wide_panel_has_groups_too(tmp_path):
    frame = pupils().rename(columns={"score": "score_t1"}).assign(score_t2=0.5)
    for data in (trcd.load_data(frame, time="wave", groups="school"), drafted(tmp_path, Unit=frame)):
        assert list(map(str, data.schema.attributes)) == ["[Unit].score", "[school].budget"]
        assert len(data.tables["Unit_school"]) == 240


def test_a_row_without_a_group_stays():
    frame = pupils()
    frame.loc[0, ["school", "budget"]] = None
    assert len(trcd.load_data(frame, groups="school").tables["Unit"]) == 120


def test_init_proposes_the_groups_that_load_data_takes(tmp_path, cli):
    assert contents(drafted(tmp_path, Unit=pupils())) == contents(trcd.load_data(pupils(), groups="school"))
    assert "GUESS: its values are groups of rows" in (tmp_path / "schema.toml").read_text()
    pupils(5).to_csv(table := tmp_path / "few.csv", index=False)
    assert "entities.school" not in cli("init", table, "-o", "-")[1]
    assert "entities.school" in cli("init", table, "-o", "-", "--groups", "school")[1]
    assert "school: 5 instances" in cli("check", table, "--groups", "school")[1]
    assert "did you mean 'school'" in cli("init", table, "-o", "-", "--groups", "shcool")[2]


def test_years_of_school_are_no_group(tmp_path):
    frame = {"school": np.arange(200) % 18, "wage": np.arange(200) / 7}
    assert not drafted(tmp_path, t=frame).schema.relationships


@pytest.mark.parametrize(
    ("name", "cells", "reason", "cluster"),
    [
        ("publisher", [f"Press{n % 150}" for n in range(300)], "names", True),
        ("title", [f"Journal {n % 280} of things" for n in range(300)], "names", False),
        ("school_id", np.arange(300) % 20, "ids", True),
        ("seen", pd.Timestamp("2020") + pd.to_timedelta(np.arange(300) ** 2 % 977, "D"), "dates", False),
    ],
)
def test_names_ids_and_dates_are_left_out_and_groups_stay_as_clusters(tmp_path, name, cells, reason, cluster):
    frame = pd.DataFrame({name: cells, "x": np.arange(300) / 8})
    frame.to_csv(tmp_path / "t.csv", index=False)
    for source in (frame, tmp_path / "t.csv"):
        data = trcd.load_data(source)
        assert data.schema["Unit"].attributes == ("x",)
        assert f"{name!r} was left out, as it holds {reason}" in reported(data, "dropped")["Unit"]
        assert list(data.tables["Unit"].clusters) == ([name] if cluster else [])


def test_clusters_follow_their_rows_and_are_written(tmp_path):
    frame = pupils()
    data = trcd.load_data(frame, columns=["budget", "score"])
    for each in (data, trcd.load_data(trcd.write_tables(data, tmp_path))):
        codes, budgets = each.tables["Unit"].clusters["school"], each.tables["Unit"].columns["budget"].values
        assert len({*codes}) == len({*zip(codes, budgets, strict=True)}) == 30


def test_a_series_of_dates_is_not_taken_as_static():
    frame = pd.DataFrame({"day": pd.date_range("2024", periods=30), "x": 0.5})
    with pytest.raises(trcd.InputError, match="as a series has; read it with time='day'"):
        trcd.load_data(frame)


def test_a_declared_category_stays_whatever_its_labels_look_like():
    frame = pd.DataFrame(
        {"cohort": ["2020-01", "2020-02"] * 150, "town": [f"t{n % 120}" for n in range(300)]}
    )
    assert trcd.load_data(frame.astype("category")).schema["Unit"].attributes == ("cohort", "town")
