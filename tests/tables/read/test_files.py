import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import trcd_asp as trcd
from tests.frames import contents, load_school, school, school_frames, values

PANEL = pd.DataFrame(
    {"firm": ["Müller", "Café €"] * 2, "year": [2019, 2019, 2020, 2020], "x": [1.617, 987, None, -2.5]}
).assign(town=["Köln", "Lyon", "Köln", "Nîmes"])


def with_title(frame, path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame([["Firms, by year"]]).to_excel(book, header=False, index=False)
        frame.to_excel(book, index=False, startrow=2, startcol=1)


SAVED = {
    **{
        f"t.csv.{end}": lambda frame, path: frame.to_csv(path, index=False)
        for end in ("gz", "bz2", "xz", "zip")
    },
    "t.txt": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "windows.csv": lambda frame, path: frame.to_csv(
        path, sep=";", decimal=",", encoding="cp1252", index=False
    ),
    "unicode.txt": lambda frame, path: frame.to_csv(path, sep="\t", encoding="utf-16", index=False),
    "t.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "merged.xlsx": lambda frame, path: frame.set_index(["year", "firm"]).to_excel(path),
    "title.xlsx": with_title,
    "t.dta": lambda frame, path: frame.astype({"town": "category"}).to_stata(
        path, write_index=False, version=118
    ),
    "indexed.parquet": lambda frame, path: frame.set_index(["firm", "year"]).to_parquet(path),
    "periods.parquet": lambda frame, path: frame.assign(
        year=pd.PeriodIndex(frame.year.astype(str), freq="Y")
    ).to_parquet(path),
    "by_year": lambda frame, path: frame.to_parquet(path, partition_cols=["year"]),
    "arrow.parquet": lambda frame, path: pq.write_to_dataset(pa.table(frame.to_dict("list")), path, ["town"]),
}


def load(source):
    return contents(trcd.load_data(source, time="year", key="firm"))


@pytest.mark.parametrize("name", SAVED)
def test_each_format_reads_as_the_frame_flat_and_through_a_draft(tmp_path, name):
    SAVED[name](PANEL, tmp_path / name)
    assert load(tmp_path / name) == load(PANEL)
    (tmp_path / "schema.toml").write_text(trcd.draft_schema(tmp_path, folder=tmp_path).text, encoding="utf-8")
    (table,) = trcd.load_data(tmp_path).tables.values()
    assert table.keys.to_pylist() == ["Müller", "Café €"]
    np.testing.assert_array_equal(table.columns["x"].values, PANEL.x)


@pytest.mark.parametrize(
    "name", [name for name in SAVED if "." in name and not name.endswith((".txt", ".csv"))]
)
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_text("firm,year\n")
    with pytest.raises(trcd.InputError, match=f"{name}: cannot read it"):
        load(tmp_path / name)


@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        lambda frame: pl.from_pandas(frame).cast({"town": pl.Categorical}).lazy(),
        lambda frame: pa.table(frame.to_dict("list")),
        lambda frame: pa.Table.from_pandas(frame.set_index("firm")),
        lambda frame: pa.RecordBatch.from_pandas(frame),
        lambda frame: frame.to_records(index=False),
    ],
)
def test_frames_of_other_libraries(convert):
    assert load(convert(PANEL)) == load(PANEL)
    frames = school_frames()
    assert contents(
        trcd.load_data(school(), frames | {"Takes": pl.from_pandas(frames["Takes"])})
    ) == contents(load_school())


def test_the_columns_of_an_array_are_numbered():
    assert values(trcd.load_data(np.array([[1, 5], [2, 6]]), time=0), "Unit", "1") == [5, 6]


def test_an_index_that_parquet_keeps_only_in_its_metadata(tmp_path):
    pd.DataFrame({"x": [3, 1, 2]}, pd.RangeIndex(2000, 2003, name="year")).to_parquet(tmp_path / "t.parquet")
    assert values(trcd.load_data(tmp_path / "t.parquet", time="year"), "Unit", "x") == [3, 1, 2]


def test_each_sheet_of_a_workbook_is_a_table(tmp_path):
    with pd.ExcelWriter(tmp_path / "school.xlsx") as book:
        for name, frame in school_frames().items():
            frame.to_excel(book, sheet_name=name, index=False)
    (tmp_path / "schema.toml").write_text(trcd.draft_schema(tmp_path, time="term", folder=tmp_path).text)
    assert contents(trcd.load_data(tmp_path)) == contents(load_school())
    with pytest.raises(trcd.InputError, match=r"name one, as in school\.xlsx/Student"):
        trcd.load_data(tmp_path / "school.xlsx")
    assert len(trcd.load_data(tmp_path / "school.xlsx" / "takes").tables["Unit"]) == 3


def test_a_csv_file_is_meant_before_a_workbook_of_its_name(tmp_path):
    (tmp_path / "A.csv").write_text("x\n1\n2\n")
    (tmp_path / "A.xlsx").write_text("")
    (tmp_path / "schema.toml").write_text('[entities.A]\nattributes = ["x"]\n')
    assert len(trcd.load_data(tmp_path).tables["A"]) == 2


def test_learn_tells_a_table_from_a_model_in_a_txt_file(tmp_path):
    trcd.write_tables(trcd.simulate("A -> B", seed=0), tmp_path)
    pd.read_csv(tmp_path / "Unit.csv")[["A", "B"]].to_csv(tmp_path / "t.txt", sep="\t", index=False)
    assert len(trcd.learn(tmp_path / "t.txt").dependencies) == 1


def test_a_column_that_only_a_later_part_has_is_read(tmp_path):
    for number, write in enumerate(
        [pd.DataFrame.to_parquet, lambda frame, path: pq.write_table(pa.table(frame.to_dict("list")), path)]
    ):
        (folder := tmp_path / str(number)).mkdir()
        write(pd.DataFrame({"t": [1], "x": [1]}), folder / "part-0.parquet")
        write(pd.DataFrame({"t": [2], "x": [2.5], "later": [7]}), folder / "part-1.parquet")
        data = trcd.load_data(folder, time="t")
        assert (values(data, "Unit", "x"), values(data, "Unit", "later")) == ([1, 2.5], [None, 7])


def test_text_that_is_no_unicode_is_named():
    with pytest.raises(trcd.InputError, match=r"column 'x': .* is not valid Unicode"):
        trcd.load_data(pd.DataFrame({"x": pd.Series(["a", "\ud800"], dtype=object)}))
