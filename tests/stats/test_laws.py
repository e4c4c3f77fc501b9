"""The laws of the statistics, on a random table of each layout. `benchmarks.laws` adds real tables."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import load_long, long_table, noise, pairs
from tests.stats.cases import RANDOM
from tests.stats.laws import LAWS, one_slope
from trcd_asp.stats.settings import FEWEST_CLUSTERS, HARDLY, INTERACTING, MOST_LABELS

CASES = {name: draw(0) for name, draw in RANDOM.items()}


def broken(*values, reason):
    return pytest.param(*values, marks=pytest.mark.xfail(reason=reason, strict=True, raises=AssertionError))


@pytest.mark.parametrize(
    ("law", "name"),
    [
        *(each for each in product(LAWS, CASES) if each != (one_slope, "panel")),
        broken(
            one_slope, "panel", reason="an effect always holds the periods, and a test only if they matter"
        ),
    ],
)
def test_a_law_holds(law, name):
    assert CASES[name].learned.dependencies
    assert [*law(CASES[name])] == []


# No result depends on which side of a constant the data fall.


def effect(model, data):
    return trcd.effect(model, data, "x", "y").steps[0].targeted


def alike(first, second):
    """Two estimates are within a standard error, and their intervals within a quarter."""
    width = first.high - first.low
    assert second.estimate == pytest.approx(first.estimate, abs=width / 4)
    assert second.high - second.low == pytest.approx(width, rel=0.25)


@pytest.mark.parametrize("outcomes", [5, 6, 9])
def test_a_treatment_with_any_number_of_outcomes(outcomes):
    x = noise(0, 400) > 0
    frame = pd.DataFrame(noise(1, 400, outcomes) + 2 * x[:, None]).add_prefix("y").assign(x=x)
    assert pairs(trcd.learn(frame)) == {f"x-y{place}" for place in range(outcomes)}


@pytest.mark.parametrize("columns", [15, 16])
def test_a_panel_of_any_number_of_noise_columns(columns):
    grids = noise(0, columns, 6, 60) + noise(1, columns, 1, 60)
    frame = long_table(**{f"x{place}": grid for place, grid in enumerate(grids)})
    assert pairs(trcd.learn(load_long(frame))) == set()


def confounded(codes, rows=2000):
    """By a code whose levels are in no order."""
    z = np.arange(rows) % codes
    level = noise(0, codes)[z]
    x = level + noise(1, rows)
    return pd.DataFrame({"x": x, "y": x + level + noise(2, rows), "z": z})


@pytest.mark.parametrize("codes", [12, 50, 120])
def test_one_more_value_of_a_coded_confounder(codes):
    frame = confounded(codes + 1)
    alike(*(effect("z -> x -> y <- z", each) for each in (frame[frame.z < codes], frame)))


def test_one_more_label_of_a_confounder():
    frame = confounded(MOST_LABELS + 1)
    tables = (each.astype({"z": "category"}) for each in (frame[frame.z < MOST_LABELS], frame))
    alike(*(trcd.ci_test(each, "x", "y", "z").slope for each in tables))


@pytest.mark.parametrize("firms", [broken(FEWEST_CLUSTERS, reason="fewer clusters count as none"), 20])
def test_one_firm_fewer_where_each_has_its_own_slope(firms):
    x, y = noise(0, 2, 60, firms)
    frame = long_table(x=x, y=y + x * np.linspace(0, 2, firms))
    for rows in (frame, frame[frame.key != firms // 2]):
        figure = effect("x -> y", load_long(rows))
        assert figure.high - figure.low > 2 / firms**0.5  # the slopes have a standard deviation near 0.6


def test_one_school_fewer_where_each_has_its_own_dose():
    school = np.arange(20 * 51) // 20
    x, level = noise(0, 2, 51)[:, school]
    frame = pd.DataFrame({"school": school, "x": x, "y": 0.3 * x + level + noise(1, len(x))})
    alike(*(effect("x -> y", each) for each in (frame, frame[:-20])))


def test_one_row_fewer_in_two_waves():
    treated, level = np.outer([0, 1], np.arange(200) < 100), 2 * noise(0, 200) + 3 * (np.arange(200) < 100)
    frame = long_table(x=treated, y=treated + level + noise(1, 2, 200))
    alike(*(effect("x -> y", load_long(each)) for each in (frame, frame[1:])))


def test_a_cause_that_moves_a_little_more_or_less_within_instances():
    level, moves, rest = noise(0, 100), noise(1, 8, 100), noise(2, 8, 100) + noise(3, 100)
    moves -= moves.mean(axis=0)
    slopes = []
    for share in (0.95 * HARDLY, 1.05 * HARDLY):
        x = level / level.std() * (1 - share) ** 0.5 + moves / moves.std() * share**0.5
        slopes.append(trcd.ci_test(load_long(long_table(x=x, y=x + rest)), "x", "y").slope)
    alike(*slopes)


@pytest.mark.parametrize("names", ["ab", "yz"])
def test_a_limit_on_interactions_ranks_by_evidence_and_not_by_name(names):
    frame = pd.DataFrame(noise(0, 600, INTERACTING + 4)).add_prefix("m")
    first, second, rest = noise(1, 3, 600)
    frame = frame.assign(**{names[0]: first, names[1]: second}, out=first * second + rest)
    assert pairs(trcd.learn(frame)) == {"-".join(sorted([name, "out"])) for name in names}
