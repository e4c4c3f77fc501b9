import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import plain, reported, values

SCALE = {1: "poor", 2: "fair", 3: "good", 9: "refused"}


def load(folder, codes, labels, section=None, **options):
    frame = pd.DataFrame({"id": range(len(codes)), "x": codes, "note": "long text"})
    frame.to_stata(folder / "t.dta", value_labels={"x": labels}, version=118, convert_strl=["note"])
    entity = {"table": str(folder / "t.dta"), "key": "id", "attributes": {"x": options}} | (section or {})
    return trcd.load_data({"entities": {"A": entity}})


@pytest.mark.parametrize(
    ("codes", "labels", "options", "expected"),
    [
        ([0, 1, 5, 0], {0: "none"}, {}, [0, 1, 5, 0]),
        ([0, 4, 10, None], {0: "not at all", 10: "fully"}, {}, [0, 4, 10, None]),
        ([3, 1, 2], SCALE, {}, ["good", "poor", "fair"]),
        ([3, 1, 2], SCALE, {"type": "number"}, [3, 1, 2]),
        ([3, 9, None], SCALE, {"missing": [9]}, ["good", None, None]),
        ([3, 9], SCALE, {"missing": ["Refused"]}, ["good", None]),
        ([3, 9], SCALE, {"missing": ["refused"], "type": "number"}, [3, None]),
        ([3, 8], SCALE, {"missing": [8]}, ["good", None]),
        ([30, 9], SCALE, {"missing": [9]}, [30, None]),
        ([3, 1], SCALE, {"label": "good"}, ["true", "false"]),
        ([1, 2, 3], {1: "farm", 2: "other", 3: "other"}, {}, ["farm", "other", "other"]),
        ([1, 2, 3], {1: "farm", 2: "other", 3: "other"}, {"type": "number"}, [1, 2, 3]),
        ([1.5, -1], {-1: "not asked"}, {"missing": -1}, [1.5, None]),
    ],
)
def test_labels_are_used_only_where_every_value_has_one(tmp_path, codes, labels, options, expected):
    column = load(tmp_path, codes, labels, **options).tables["A"].columns["x"]
    read = plain(column.values)
    assert [
        column.labels[int(each)] if column.labels and each is not None else each for each in read
    ] == expected


def test_the_labels_of_some_codes_are_reported(tmp_path):
    assert "(99 'refused')" in reported(load(tmp_path, [30, 41, 99], {99: "refused"}), "codes")["A.x"]


def test_rows_are_chosen_by_their_labels(tmp_path):
    data = load(tmp_path, [1, 3, 2], SCALE, {"where": {"x": ["good", "fair"]}}, type="number")
    assert values(data, "A", "x") == [3, 2]


def test_waves_keep_their_labels(tmp_path):
    labels = {"x_t1": SCALE, "x_t2": SCALE}
    pd.DataFrame({"x_t1": [1], "x_t2": [3]}).to_stata(
        tmp_path / "t.dta", write_index=False, value_labels=labels
    )
    assert trcd.load_data(tmp_path / "t.dta", time="wave").tables["Unit"].columns["x"].labels == (
        "good",
        "poor",
    )
