import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import NAN, load_school, reported, values

STATES = pd.DataFrame(
    {
        "State": list("ababab"),
        "year": [2000, 2000, 2001, 2001, 2002, 2003],
        "deaths": [2, 3, 4, 6, 8, 9],
        "pop": [4, 0, 8, 3, NAN, 9],
        "net income": [-2, 1, -1, 2, 1, 4],
        "kind": list("uvuvuu"),
    }
)


def load(attributes, frames=None, top=None, **section):
    schema = {"time": "year", "entities": {"State": {"attributes": attributes, **section}}} | (top or {})
    return trcd.load_data(schema, {"State": STATES} | (frames or {}))


@pytest.mark.parametrize(
    ("formula", "expected", "finding"),
    [
        (
            "100 * Deaths / pop",
            [50, None, 50, 200, None, 100],
            "1 of 6 rows (17%) have no value, as the formula div",
        ),
        ("-(deaths - 'net income') + 1", [-3, -1, -4, -3, -6, -4], None),
        ("diff(deaths)", [None, None, 2, 3, 4, None], "3 of 6 rows (50%) have no value, as the earlier"),
        ("growth('net income')", [None, None, 0.5, 1, 2, None], "earlier period"),
        ("lag(deaths, 2)", [None, None, None, None, 2, 6], "earlier period"),
        ("diff(diff(deaths))", [None, None, None, None, 2, None], "earlier period"),
        ("log(pop / pop - 1 + 'net income') * 0", [None, None, None, 0, None, 0], "log of 0 or less"),
    ],
)
def test_a_formula_of_columns(formula, expected, finding):
    data = load({"x": {"formula": formula}})
    assert data.schema["State"].attributes == tuple(data.tables["State"].columns) == ("x",)
    assert values(data, "State", "x") == expected
    messages = [each.message for each in data.findings if each[:2] == ("derived", "State.x")]
    assert any(finding in message for message in messages) if finding else not messages


def test_where_missing_and_merge_come_before_the_formula_and_transform_after():
    attributes = {
        "n": {"column": "deaths", "transform": "log"},
        "x": {"formula": "n / pop", "missing": 0, "transform": "sqrt"},
    }
    data = load(attributes, top={"period": 10}, merge="sum", where={"year": {"max": 2001}})
    assert values(data, "State", "x") == pytest.approx(np.sqrt([6 / 12, 9 / 3]))
    with pytest.raises(trcd.InputError, match="would multiply two sums"):
        load({"x": {"formula": "deaths * pop"}}, top={"period": 10}, merge="sum")


def test_a_name_may_mean_another_table_another_formula_or_its_own_column():
    attributes = {
        "area": {"table": "areas"},
        "change": {"formula": "diff(deaths)"},
        "deaths": {"formula": "deaths / area"},
        "half": {"formula": "area / 2"},
    }
    data = load(attributes, {"areas": pd.DataFrame({"State": ["b", "a"], "area": [3, 2]})})
    assert values(data, "State", "deaths") == [1, 1, 2, 2, 4, 3]
    assert values(data, "State", "change") == [None, None, 1, 1, 2, None]
    assert data.schema["State"].fixed == ("area", "half")
    assert list(reported(data, "function")) == ["State.half"]
    assert {variable.attribute: tuple(made) for variable, made in data.derived.items()} == {
        "change": (("area", "deaths", "half"), False),
        "deaths": (("area", "half"), False),
        "half": (("area",), True),
    }


def test_a_formula_of_a_relationship_and_of_a_declared_fixed_attribute():
    data = load_school(Takes={"attributes": {"x": {"formula": "2 * course"}}, "fixed": "x"})
    assert values(data, "Takes", "x") == [14, 16, 14]
    assert not reported(data, "derived")
    with pytest.raises(trcd.InputError, match="'x' is declared fixed, but it changes"):
        load({"x": {"formula": "2 * deaths"}}, fixed="x")


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"formula": "__import__('os').getcwd()"}, "cannot read"),
        ({"formula": "deaths ** 9 ** 9"}, "cannot read 'deaths"),
        ({"formula": "income.pc"}, "in quotes"),
        ({"formula": "yield / pop"}, "in quotes"),
        ({"formula": "lag(deaths, -1)"}, "cannot read"),
        ({"formula": "-" * 400 + "deaths"}, "cannot read"),
        ({"formula": "deaths + " * 100 + "1"}, "over 500 characters"),
        ({"formula": "1 + 2"}, "names no column"),
        ({"formula": "daeths / pop"}, "no column 'daeths'; did you mean 'deaths'"),
        ({"formula": "kind / pop"}, "column 'kind': it holds labels"),
        ({"formula": "y + 1"}, r"formulas of \['x', 'y'\] refer to each other"),
        ({"formula": "deaths / n"}, "the size 'n'"),
        ({"formula": "pop", "column": "pop"}, "takes no `column`"),
        ({"formula": "deaths - 3", "transform": "log"}, "(?s)'x' comes to -1, which has no log.*row 1"),
    ],
)
def test_a_bad_formula_is_refused(form, message):
    with pytest.raises(trcd.InputError, match=message):
        load({"x": form, "y": {"formula": "x"}, "n": "size"})


def test_static_data_have_no_growth():
    with pytest.raises(trcd.InputError, match=r"State\.x: growth\(\) needs a table over time"):
        load({"x": {"formula": "growth(pop)"}}, top={"time": False}, key=False)
