"""The text of a result: plain words, units, and findings said once."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise
from trcd_asp.results.findings import said_once
from trcd_asp.results.units import glossary_of
from trcd_asp.tables.dataset import Finding


def test_edges_are_grouped_by_effect_and_no_rule_is_named():
    text = str(trcd.learn("A -> C <- B; C -> D; A(t-2) -> D"))
    assert text.count("What affects") == 2
    assert "What affects D:\n  A change in C affects D.\n      cause: C -> D\n" in text
    assert (
        "  A change in A 2 periods ago appears to affect D.\n      possibly confounded: A(t-2) -> D\n" in text
    )
    assert not any(word in text for word in ("KNC", "collider", "p ="))


def test_a_slope_names_its_units_also_once_saved():
    dose, chance, rest = noise(0, 3, 600)
    dose, smoker = (dose - dose.mean()) / dose.std(), chance > 0
    frame = pd.DataFrame({"dose": dose, "smoker": smoker, "pulse": 2000 * dose - 900 * smoker + rest})
    result = trcd.learn(frame.assign(pulse=frame.pulse + 500 * rest), knowledge={"exogenous": ["dose"]})
    assert "A rise of 1 SD in dose raises pulse by about " in str(result) and "slope" not in str(result)
    assert " for each SD, likely " in result.full_text() and " if the cause is yes, " in result.full_text()
    assert "Changing smoker to yes appears to directly lower" in str(trcd.explain(result, "smoker -> pulse"))
    assert "e+0" not in str(result)
    assert str(trcd.load_result(result.to_dict())) == str(result)


@pytest.mark.parametrize(
    ("column", "times", "period"),
    [
        ("when", np.arange(1990, 2020), "year"),
        ("Wave", np.arange(30), "wave"),
        ("t", np.arange(30), "period"),
        ("when", pd.date_range("2020-01-01", periods=30, freq="MS"), "month"),
        ("when", pd.date_range("2020-01-01", periods=30, freq="W"), "week"),
    ],
)
def test_a_period_is_called_what_the_time_column_counts(column, times, period):
    frame = pd.DataFrame({column: times, "x": noise(0, 30)})
    assert glossary_of(trcd.load_data(frame, time=column)).period == period


def test_steps_of_five_years_are_not_called_years():
    frame = pd.DataFrame({"year": np.arange(1900, 2020, 5), "x": noise(0, 24)})
    assert glossary_of(trcd.load_data(frame, time="year", period=5)).period == "period"


def test_a_repeated_finding_is_said_once_with_its_likely_cause():
    frame = pd.DataFrame({"x": noise(0, 50), **dict.fromkeys("abc", 1)})
    for found in (trcd.learn(frame), trcd.check(frame)):
        assert len(found.findings) == 3
        assert str(found).count("never varies") == str(found).count("Likely") == 1


def test_a_few_findings_keep_their_own_figures():
    dropped = [Finding("dropped", f"T{n}", f"{n} of 90 rows were left out") for n in range(2, 12)]
    assert [*said_once(dropped[:3])] == [*map(str, dropped[:3])]
    assert [*said_once(dropped)] == [f"{dropped[0]}. The like holds for T3, T4, T5, T6, T7, T8 and 3 more"]


def test_a_flat_table_is_not_told_of_hops_or_of_its_item():
    a, rest = noise(0, 2, 200)
    frame = pd.DataFrame({"a": a, "b": a + rest, "still": 1.0})
    text = str(trcd.learn(frame))
    assert "still: it never varies" in text and "no cause in the past" in text
    assert "Unit" not in text and "hops" not in text


def chain(columns):
    """Each series follows the one before, at two lags. `late` acts only in the second half."""
    *values, late = noise(0, columns + 1, 1200)
    for before, after in pairwise(values):
        after += 0.6 * np.roll(before, 1) + 0.3 * np.roll(before, 2)
    values[1] += 0.8 * np.roll(late, 1) * (np.arange(1200) > 600)
    frame = pd.DataFrame({f"v{number}": each for number, each in enumerate(values)})
    return trcd.learn(trcd.load_data(frame.assign(late=late, t=frame.index), time="t"))


def test_a_driver_that_does_not_replicate_is_folded_into_a_line():
    result = chain(2)
    assert "Found, but not in both halves of the data: late -> v1." in str(result)
    assert "late(t-1) -> v1" not in str(result) and "late(t-1) -> v1" in result.full_text()
    assert f"  fair    {result.drivers[0].gain:.0%}  A rise of 1 in v0 appears to raise v1 " in str(result)


def test_a_long_result_fits_a_screen():
    result = chain(9)
    assert len(result.dependencies) > 16 and len(str(result).splitlines()) < 30
    assert str(result).count("What affects") == 4 and "Other outcomes: " in str(result)
    assert all(edge.notation in result.full_text() for edge in result.dependencies)
