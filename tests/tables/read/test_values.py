from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.frames import NAN, load_column, load_school, plain, values

BOOLEAN = ("false", "true")


@pytest.mark.parametrize(
    ("cells", "options", "expected", "labels"),
    [
        (pd.array([1, None, 3], dtype="Int64"), {}, [1, None, 3], ()),
        (np.array([1.5, NAN], np.float32), {}, [1.5, None], ()),
        ([Decimal("0.1"), None, Decimal("2.675")], {}, [0.1, None, 2.675], ()),
        ([1, "2.5", None, "NA", " n/a "], {}, [1, 2.5, None, None, None], ()),
        (["1,234.5", "1e3", "2"], {}, [1234.5, 1000, 2], ()),
        (["1.234,5", "1\u00a0000,25"], {}, [1234.5, 1000.25], ()),
        ([1, -999, 3], {"missing": -999}, [1, None, 3], ()),
        (["1", "?", "3"], {"missing": ["?"]}, [1, None, 3], ()),
        (["$1,576.03", "$(12.50)", "($3)", "-$4", "$-5", "0"], {}, [1576.03, -12.5, -3, -4, -5, 0], ()),
        (["CHF 1576", "CHF 1\u2019200.50"], {}, [1576, 1200.5], ()),
        (["1.576,03 €", "2,50 €"], {}, [1576.03, 2.5], ()),
        (["4.3%", "-12 %", "0"], {}, [4.3, -12, 0], ()),
        (["1.5", ".", ".a", ".5"], {}, [1.5, None, None, 0.5], ()),
        (np.array([0.1, -999.9], np.float32), {"missing": -999.9}, [0.1, None], ()),
        ([None, None], {}, [None, None], ()),
        ([True, False], {}, [1, 0], BOOLEAN),
        (pd.array([True, None], dtype="boolean"), {}, [1, None], BOOLEAN),
        (["Yes", "NO", "yes", "NA"], {}, [1, 0, 1, None], BOOLEAN),
        ([1, 0], {"type": "boolean"}, [1, 0], BOOLEAN),
        (["red", "blue", "", "red "], {}, [1, 0, None, 1], ("blue", "red")),
        (["red", "Red", "blue"], {}, [1, 1, 0], ("blue", "Red")),
        (["red", "red.", "\uff52ed"], {}, [0, 0, 0], ("red",)),
        (["F", "N", "T"], {}, [0, 1, 2], ("F", "N", "T")),
        (["EU", "NA", "None"], {}, [0, 1, 2], ("EU", "NA", "None")),
        (["EU", "NA"], {"missing": "NA"}, [0, None], ("EU",)),
        (["AA", "Aa", "aa"], {"type": "category"}, [0, 1, 2], ("AA", "Aa", "aa")),
        ([3.0, 1.0, NAN], {"type": "category"}, [1, 0, None], ("1", "3")),
        (pd.Categorical([2, 1, 2], categories=[9, 2, 1]), {}, [1, 0, 1], ("1", "2")),
        (pd.cut([1, 5], [0, 2, 9]), {}, [0, 1], ("(0, 2]", "(2, 9]")),
        (["A", "B", None, "C"], {"label": ["a", "C"]}, [1, 0, None, 1], BOOLEAN),
        ([1, np.e, NAN], {"transform": "log"}, [0, 1, None], ()),
        ([0, 4, 4, 0], {"transform": ["sqrt", "Standardize"]}, [-1, 1, 1, -1], ()),
        ([70, 5, NAN], {"transform": "rank"}, [0.75, 0.25, None], ()),
    ],
)
def test_a_column_is_read_as_what_it_is(cells, options, expected, labels):
    column = load_column(cells, **options)
    assert (plain(column.values), column.labels) == (expected, labels)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ([1, 2, "oops", 4], {}, "row 3, column 'x': 'oops' is not a number"),
        (["1.5", "2.5", "3,5"], {}, "'3,5' is not a number"),
        (["a", "b"], {"type": "number"}, "'a' is not a number"),
        ([1, np.inf], {}, "row 2, column 'x': 'inf' is infinite"),
        ([f"{n} kg" for n in range(20)], {}, "'0 kg' is not a plain number"),
        (["$1.50", "$2.25", "€3.00"], {}, "row 3, column 'x': '€3.00' is not a number"),
        (["4%", "0.05", "0.06"], {}, "'4%' is not a number"),
        *(
            (
                [form.format(n) for n in range(10, 40)] * times,
                {},
                f"row 1, column 'x': '{form.format(10)}' is not",
            )
            for form, times in [("26:{}", 1), ("1:{}.5", 5), ("XAU 15{}", 1), ("5 ft {} in", 1), ("<{}", 5)]
        ),
        ([f"name{n}" for n in range(200)], {}, "200 different texts"),
        (["m", "M", "f"], {}, "only in letter case"),
        (pd.date_range("2024-01-01", periods=2), {}, "holds dates"),
        ([f"2024-01-{day:02}" for day in range(1, 20)], {}, "holds dates"),
        ([[1], [2]], {}, "neither numbers, text nor dates"),
        ([0, 2], {"type": "boolean"}, "'2' is neither true nor false"),
        ([1, 0], {"transform": "log"}, "row 2, column 'x': '0' has no log"),
        (["a", "b"], {"transform": "log"}, "needs numbers"),
        (["a", "b"], {"label": "c"}, "no row has the label 'c'"),
    ],
)
def test_a_doubtful_column_is_refused(cells, options, message):
    with pytest.raises(trcd.InputError, match=message):
        load_column(cells, **options)


def test_standardising_is_within_each_period():
    data = load_school(Course={"attributes": {"difficulty": {"transform": "standardise"}}})
    assert values(data, "Course", "difficulty") == [-1, 1, 0]


def test_an_attribute_declares_its_aggregate():
    assert load_column([1, 2], aggregate="Max").aggregate == "max"


def test_a_size_counts_a_terminal_set_and_has_no_causes():
    data = load_school(Takes={"attributes": {"n": "size"}})
    assert (values(data, "Takes", "n"), data.tables["Takes"].columns["n"].aggregate) == ([1, 1, 1], "sum")
    assert list(map(str, data.knowledge.no_causes)) == ["[Takes].n"]
