import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import contents, load_column, plain, reported, values

AGES = list(range(18, 58))


def load(cells, **options):
    return trcd.load_data(pd.DataFrame({"t": range(len(cells)), "x": cells}), time="t", **options)


@pytest.mark.parametrize("code", [-99, -999, -9999, -999.9])
@pytest.mark.parametrize("count", [1, 10, 400])
@pytest.mark.parametrize("real", [AGES, [0, 1], [-40, 0.5, 40], [0, 90_000], []])
def test_a_far_negative_code_is_missing_at_any_share(code, count, real):
    data = load(real + [code] * count)
    assert values(data, "Unit", "x") == real + [None] * count
    assert (
        f"{code} is far below the rest, so it is missing in {count} row" in reported(data, "codes")["Unit.x"]
    )
    assert values(load([*real, code], missing=[]), "Unit", "x") == [*real, code]


def test_several_codes_and_a_float32_are_found():
    assert plain(load_column(np.array([1, -99, -999.9, 2], np.float32)).values) == [1, None, None, 2]


@pytest.mark.parametrize(
    "cells",
    [
        [0] * 10 + [500, 510] * 20,
        [*AGES, 1_000_000],
        [19, 29, 39, 49, 99] * 8,
        [*AGES, -1000, -9],
        [-99, -80, 0, 60],
        [-99, -50, 0, 50, 99],
        [-99, -5000, 4000],
        [199, 599, 799, 999],
        [997, 998, 999],
        [999] * 5,
    ],
)
def test_other_extremes_are_data(cells):
    data = load(cells)
    assert (values(data, "Unit", "x"), data.findings) == (cells, ())


@pytest.mark.parametrize("code", [999, 9999])
def test_a_far_positive_code_is_asked_about(code):
    with pytest.raises(
        trcd.InputError, match=rf"row 41, column 'x': '{code}' .*missing=\[{code}\].*missing=\[\]"
    ):
        load([*AGES, code], missing=["?"])
    assert values(load([*AGES, code], missing=[code]), "Unit", "x") == [*AGES, None]
    assert values(load([*AGES, code], missing=[]), "Unit", "x") == [*AGES, code]


def test_beside_listed_codes_a_positive_one_is_real_and_a_negative_one_is_not():
    data = load([1, 2, 999, 9999, -99], missing=999)
    assert values(data, "Unit", "x") == [1, 2, None, 9999, None]
    assert len(data.findings) == 2


def test_a_code_goes_before_a_merge_and_a_formula():
    section = {"key": "id", "merge": "mean", "attributes": {"twice": {"formula": "2 * x"}}}
    data = trcd.load_data(
        {"entities": {"A": section}}, {"A": pd.DataFrame({"id": [1, 1, 2], "x": [3, -99, 4]})}
    )
    assert values(data, "A", "twice") == [6, 8]
    assert "A.x" in reported(data, "codes")


def test_real_nines_are_written_so_that_they_load_back(tmp_path):
    data = load([1, 2, 999, -99], missing=[])
    assert contents(trcd.load_data(trcd.write_tables(data, tmp_path))) == contents(data)


def test_the_commands_take_missing_with_a_table_and_with_a_schema_file(tmp_path, cli):
    pd.DataFrame({"x": [*AGES[::-1], 999]}).to_csv(table := tmp_path / "t.csv", index=False)
    (tmp_path / "schema.toml").write_text('[entities.t]\nattributes = ["x"]\n')
    for source in (table, tmp_path):
        assert "--missing 999" in cli("check", source)[2]
        assert "18 to 57, 1 missing" in cli("check", source, "--missing", "999")[1]
        assert "18 to 999" in cli("check", source, "--no-missing")[1]
    assert 'attributes = ["x"]' in cli("init", table, "-o", "-")[1]
    assert "\nmissing = []\n" in cli("init", table, "-o", "-", "--no-missing")[1]
