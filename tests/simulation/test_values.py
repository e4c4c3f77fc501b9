import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import kurtosis

import trcd_asp as trcd
from tests.reference.models import random_model
from trcd_asp.simulation.values import ExplosionError
from trcd_asp.tables.terminal_sets import TerminalSets

DOUBLING = "A(t-1) -> A; B(t-1) -> A; A(t-1) -> B; B(t-1) -> B"


def values(data, item, attribute):
    return data.tables[item].columns[attribute].values


@pytest.mark.parametrize("seed", range(20))
def test_any_model_gets_a_valid_skeleton_and_steady_fixed_attributes(seed):
    model = random_model(random.Random(seed), fixed=True)
    data = trcd.simulate(model, seed=seed, periods=6, skeleton=["varied", "poisson"][seed % 2])
    for name, item in model.schema.items.items():
        table = data.tables[name]
        assert (np.diff(table.time * 10**6 + table.instance) > 0).all()
        for role, entity, many in item.participants:
            assert_array_equal(data.tables[entity].time[table.links[role]], table.time)
            assert many or len(set(table.links[role])) == len(table)
        for attribute in item.fixed:
            pairs = set(zip(table.instance, values(data, name, attribute).round(9), strict=True))
            assert len(pairs) == len(set(table.instance))


@pytest.mark.parametrize("seed", range(5))
def test_the_papers_effects_are_sums_of_means_plus_a_little_noise(seed):
    model, data = trcd.random_case(3, 8, seed=seed, generator="paper", periods=100)
    sets = TerminalSets(data)
    for effect in {effect for _, effect in model.dependencies}:
        causes = [cause for cause, other in model.dependencies if other == effect]
        means = [sets.summary(cause.path).values[cause.attribute][:, 0] for cause in causes]
        noise = values(data, effect.path.base, effect.attribute) - np.nansum(means, axis=0)
        assert noise.std() == pytest.approx(0.1, rel=0.2)


@pytest.mark.parametrize(("generator", "lasting"), [("paper", 0), ("stable", 0.7)])
def test_links_last_as_the_generator_says(university, generator, lasting):
    tables = trcd.simulate(university, generator=generator, periods=10, instances=500).tables
    assert len(tables["Student"]) == pytest.approx(0.9 * 5000, rel=0.03)
    kept = tables["Takes"].shifted(1)[tables["Takes"].time < 9] >= 0
    assert kept.mean() == pytest.approx(lasting * 0.9**2, abs=0.03)


def test_the_papers_skeleton_has_poisson_counts(university):
    tables = trcd.simulate(university, generator="paper", skeleton="poisson", periods=1000).tables
    counts = np.bincount(tables["Student"].time) - 1
    assert 5 < counts.mean() < 10
    assert counts.var() == pytest.approx(counts.mean(), rel=0.2)
    assert len(set(tables["Takes"].links["Student"])) == len(tables["Student"])


def test_entities_can_differ_in_size(university):
    tables = trcd.simulate(university, periods=9, instances={"Student": 50, "course": 2}).tables
    assert [len(set(tables[name].instance)) for name in ("Student", "Course")] == [50, 2]


def test_a_plain_dag_gives_independent_rows_with_a_moderate_weight():
    data = trcd.simulate("A -> B", instances=20_000)
    assert not data.temporal
    assert 0.27 < abs(np.polyfit(values(data, "Unit", "A"), values(data, "Unit", "B"), 1)[0]) < 0.83


def test_noise_and_link_can_be_chosen():
    assert kurtosis(values(trcd.simulate("A -> B", noise="heavy", instances=5000), "Unit", "A")) > 3
    data = trcd.simulate("A -> B", link="square", instances=5000)
    cause, effect = values(data, "Unit", "A"), values(data, "Unit", "B")
    assert abs(np.corrcoef(cause, effect)[0, 1]) < 0.1
    assert abs(np.corrcoef((cause - cause.mean()) ** 2, effect)[0, 1]) > 0.3


def test_the_seed_decides_the_data(university):
    first, again, other = (trcd.simulate(university, seed=seed, periods=5) for seed in (1, 1, 2))
    assert_array_equal(values(first, "Student", "gpa"), values(again, "Student", "gpa"))
    assert values(first, "Student", "gpa")[0] != values(other, "Student", "gpa")[0]


def test_weights_that_explode_are_redrawn_with_a_finding():
    drawn = [trcd.simulate(DOUBLING, seed=seed, instances=1) for seed in range(8)]
    assert all(np.ptp(values(data, "Unit", "A")) <= 200 for data in drawn)
    assert {finding.kind for data in drawn for finding in data.findings} == {"redrawn"}


def test_a_model_that_must_explode_is_refused():
    with pytest.raises(ExplosionError, match="past 1,000,000"):
        trcd.simulate(DOUBLING, generator="paper", instances=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"generator": "stabel"}, "did you mean 'stable'"),
        ({"periods": 1}, "periods must be a whole number of at least 2"),
        ({"degree": 0}, "degree must be a number above 0"),
        ({"instances": 10**9}, "lower periods, instances or degree"),
    ],
)
def test_bad_options_are_refused(university, options, message):
    with pytest.raises(trcd.TrcdError, match=message):
        trcd.simulate(university, **options)
