import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents, reported, values

LONG = pd.DataFrame(
    {"id": [1, 2] * 3, "wave": [1, 1, 2, 2, 3, 3], "x": [1, 2, 3, 4, 5, 6], "y": [6, 5, 4, 3, 1, 2]}
)


def wide(name):
    frame = LONG.pivot(index="id", columns="wave")
    return frame.set_axis([name(*column) for column in frame.columns], axis=1).reset_index()


MARKED = [
    lambda name, wave: f"{name}_{2018 + wave}",
    lambda name, wave: f"{name}{2010 + 2 * wave}",
    lambda name, wave: f"{2000 + wave**2} {name}",
    lambda name, wave: f"{name}.t{wave}",
    lambda name, wave: f"W{wave}_{name}",
]


@pytest.mark.parametrize("name", [*MARKED, lambda name, wave: f"{name}{wave}"])
def test_waves_as_columns_read_as_the_long_panel(name, tmp_path):
    expected = contents(trcd.load_data(LONG, time="wave", key="id"))
    assert contents(trcd.load_data(wide(name), time="wave", key="id")) == expected
    keyless = wide(name).drop(columns="id")
    data = trcd.load_data(keyless, time="wave")
    assert contents(data) == contents(trcd.load_data(keyless[::-1], time="wave"))
    rows = data.source_rows("Unit", np.arange(6))
    assert values(data, "Unit", "x") == list(LONG.x[2 * data.tables["Unit"].time + rows])
    wide(name).to_csv(tmp_path / "Unit.csv", index=False)
    draft = trcd.draft_schema(tmp_path, time=None if name in MARKED else "wave", folder=tmp_path)
    (tmp_path / "schema.toml").write_text(draft.text)
    assert contents(trcd.load_data(tmp_path)) == expected


@pytest.mark.parametrize("frame", [*map(wide, MARKED), pd.DataFrame({"x_2019": [1, 2], "y_2020": [3, 4]})])
def test_waves_are_never_taken_as_static_in_silence(frame):
    with pytest.raises(trcd.InputError, match='waves of a panel; read it with time="wave"'):
        trcd.load_data(frame)
    assert len(trcd.load_data(frame, time=False).schema.attributes) == frame.shape[1]


@pytest.mark.parametrize(
    "names",
    [
        "G1958 G2089 G4156",
        "V2001 V2005",
        "gene_1958 gene_2089 gene_77",
        "x_t x_t_1 x_t_2",
        "a b c x_1990 y_2010",
    ],
)
def test_serial_numbers_and_lags_are_not_waves(names, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((30, len(names.split()))), columns=names.split())
    assert len(trcd.load_data(frame).schema.attributes) == frame.shape[1]
    frame.to_csv(tmp_path / "Unit.csv", index=False)
    assert "waves" not in trcd.draft_schema(tmp_path).text


@pytest.mark.parametrize("name", [None, "id", "subject", "background"])
def test_an_index_that_numbers_the_rows_is_no_time(name):
    data = trcd.load_data(pd.DataFrame({"x": range(3000)}).rename_axis(name)[1950:1990])
    assert not data.temporal
    assert not data.findings


def test_whole_numbers_that_measure_something_stay():
    frame = pd.DataFrame({"age": range(30), "index": np.arange(30) ** 2, "region_id": np.arange(30) // 6})
    assert len(trcd.load_data(frame).schema.attributes) == 3


def test_numbered_variables_are_not_waves():
    frame = pd.DataFrame({"x1": [1, 2], "x2": [3, 4], "gdp_1990": [5, 6]})
    assert len(trcd.load_data(frame).schema.attributes) == 3
    with pytest.raises(trcd.InputError, match="no column 'tiem'"):
        trcd.load_data(frame, time="tiem")


def test_columns_choose_the_attributes():
    frame = LONG.assign(unit=list("abcdef"), note=pd.Timestamp("2024"))
    data = trcd.load_data(frame[frame.id == 1], time="wave", columns=["X"])
    assert contents(data) == {"Unit": ([0, 0, 0], [0, 1, 2], {}, {"x": ([1, 3, 5], (), "mean")})}
    data = trcd.load_data(wide(MARKED[0]), time="year", key="id", columns="y")
    assert values(data, "Unit", "y") == list(LONG.y)
    with pytest.raises(trcd.InputError, match="no column 'notes'; did you mean 'note'"):
        trcd.load_data(frame, columns="notes")


@pytest.mark.parametrize(
    "column",
    [
        {"rownames": range(30)},
        {"Unnamed: 0": range(30)},
        {"patient_id": np.arange(30) ** 2},
        {"patient": [f"P{n:03}" for n in range(30)]},
        {"name": [first + second for first in "abcde" for second in "uvwxyz"]},
    ],
)
def test_a_column_that_names_the_rows_is_left_out_and_reported(column):
    frame = pd.DataFrame(column | {"rank": range(30)})
    data = trcd.load_data(frame)
    assert data.schema["Unit"].attributes == ("rank",)
    assert repr(next(iter(column))) in reported(data, "dropped")["Unit"]
    assert len(trcd.load_data(frame, columns=list(frame)).schema.attributes) == 2


@pytest.mark.parametrize("heading", ["", "[knowledge]\n"])
def test_a_file_of_knowledge(tmp_path, heading):
    (tmp_path / "known.toml").write_text(f'{heading}no_causes = ["x"]\n')
    data = trcd.load_data(LONG, knowledge=tmp_path / "known.toml")
    assert list(map(str, data.knowledge.no_causes)) == ["[Unit].x"]
    with pytest.raises(trcd.InputError, match=r"known\.toml: .*unknown attribute 'x'"):
        trcd.load_data(LONG, columns="y", knowledge=tmp_path / "known.toml")


def test_amounts_are_not_taken_for_names():
    data = trcd.load_data(pd.DataFrame({"pay": [f"USD{n}" for n in range(30)]}))
    assert sorted(values(data, "Unit", "pay")) == list(range(30))


def test_a_kept_zero_beside_whole_numbers_may_end_a_group_of_thousands(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n87,1\n1.617,2\n12.450,3\n")
    with pytest.raises(trcd.InputError, match="decimal point or a thousands point"):
        trcd.load_data(tmp_path / "t.csv")


def test_a_panel_is_not_taken_as_static_unasked():
    frame = pd.DataFrame(
        {"shop": [*"abcde"] * 6, "year": sorted([*range(2000, 2006)] * 5), "sales": range(30)}
    )
    with pytest.raises(trcd.InputError, match="time='year', key='shop'"):
        trcd.load_data(frame)
    assert not trcd.load_data(frame, time=False).findings
    assert not trcd.load_data(frame.drop(columns="shop")).temporal


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        ([f"02:{n}:38" for n in range(10, 58)], False),
        ([f"{n}{suit}" for n in range(12) for suit in "CDHS"], False),
        ([f"{n}{suit}" for n in range(4) for suit in "CDHS"] * 3, True),
        (["0.0cwt", "0.2cwt", "0.4cwt"] * 16, True),
        (["08:00", "12:30"] * 24, True),
    ],
)
def test_clock_times_and_codes_are_labels_if_they_recur_and_else_left_out(cells, kept):
    data = trcd.load_data(pd.DataFrame({"odd": cells, "x": np.arange(48) / 7}))
    assert ("odd" in data.schema["Unit"].attributes) == kept
    assert kept or "'odd' was left out" in reported(data, "dropped")["Unit"]
