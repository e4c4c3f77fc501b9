"""The fast sums, against the slow and plain ones."""

import numpy as np
import pytest

from benchmarks.calibration import lasting
from tests.samples import noise
from trcd_asp.regression import lag_sums
from trcd_asp.regression.echo import Echo
from trcd_asp.regression.lag_sums import LagSums
from trcd_asp.regression.moments import Gram, Layout, Moments
from trcd_asp.regression.space import Space
from trcd_asp.regression.whitening import whitening


@pytest.mark.parametrize("seed", range(30))
def test_whitening_stays_orthonormal_where_columns_nearly_repeat_each_other(seed):
    random = np.random.default_rng(seed)
    columns = random.normal(size=(36, 200))
    for at in random.choice(36, 30):
        weights = random.normal(size=36) * (random.random(36) < 0.2)
        columns[at] = weights @ columns + random.choice([0, 1e-5, 1e-3]) * random.normal(size=200)
    columns /= np.maximum(columns.std(axis=1, keepdims=True), 1e-9)
    white = whitening(columns @ columns.T, 200) @ columns
    assert white @ white.T == pytest.approx(np.eye(len(white)), abs=0.01)


def test_whitening_drops_repeated_columns():
    first, second = noise(0, 2, 100)
    columns = np.array([first, 2 * first, second, first - second, 0 * first])
    white = whitening(columns @ columns.T, 100) @ columns
    assert white @ white.T == pytest.approx(np.eye(2))


@pytest.mark.parametrize("count", [15, 60, 100])
@pytest.mark.parametrize("bands", [[0, 1, 4, 19], [0, 1, 2], [0, 3, 40]])
def test_lag_sums_are_sums_over_pairs(count, bands):
    instance, time = np.divmod(np.random.default_rng(0).choice(100, count, replace=False), 20)
    values, band = noise(1, 1, count), np.searchsorted(bands, abs(time[:, None] - time))
    products = values.T * values * (instance[:, None] == instance)
    expected = [products[band == each].sum() for each in range(len(bands))]
    assert LagSums(instance, time, np.array(bands))(values)[:, 0] == pytest.approx(expected)


def test_lag_sums_of_a_sample_stand_for_all(monkeypatch):
    time, instance = np.indices((5, 20_000)).reshape(2, -1)
    monkeypatch.setattr(lag_sums, "MOST_VALUES", 20_000)
    sums = LagSums(instance, time, np.array([0, 1, 4]))(np.ones((1, len(time))))
    assert sums[:, 0] / 20_000 == pytest.approx([5, 8, 12], rel=0.05)


def test_a_space_takes_out_what_dummies_would():
    values, rows = noise(0, 2, 120), np.random.default_rng(1).random(120) < 0.7
    time, instance = np.divmod(np.arange(120), 12)
    dummies = np.hstack([np.eye(10)[time], np.eye(12)[instance]])[rows]
    expected = values[:, rows].T - dummies @ np.linalg.lstsq(dummies, values[:, rows].T)[0]
    space = Space(rows, [instance, time])
    assert space.within(values)[:, rows] == pytest.approx(expected.T, abs=1e-4)
    assert not space.within(values)[:, ~rows].any()
    assert space.absorbed == np.linalg.matrix_rank(dummies)


@pytest.mark.parametrize("share", [1, 0.7])
def test_the_echo_takes_the_bias_out_of_demeaning(share):
    series = 3 * noise(0, 1, 4000) + lasting(np.random.default_rng(1), 6, 4000, 0.5)
    time, instance = np.indices(series.shape).reshape(2, -1)
    kept = time < np.where(instance < share * 4000, 6, 4)
    now, past = (each.reshape(1, -1)[:, kept] for each in (series, np.roll(series, 1, axis=0)))
    space = Space(time[kept] > 0, [instance[kept]])
    correct = Echo(now, instance[kept], time[kept]).correction(space)
    now, past = space.within(now), space.within(past)
    assert np.vdot(now, past) / np.vdot(past, past) < 0.25
    now, past = now + correct(now), past + correct(past)
    assert np.vdot(now, past) / np.vdot(past, past) == pytest.approx(0.5, abs=0.03)


def test_a_scan_gives_what_each_term_would_add():
    columns = noise(0, 6, 6) @ noise(1, 6, 80)

    def misfit(given):
        return 79 * np.log(np.linalg.lstsq(columns[[5, *given]].T, columns[0])[1].item())

    shared = columns[:4] @ columns[:4].T
    gram = Gram([(0.25, shared), (0.75, shared)], columns[4:] @ columns.T, held=[5], rows=80)
    scan = Moments(gram, Layout([[column] for column in range(5)]), 0, 80, 80).scan({1, 2})
    assert scan.misfit == pytest.approx(misfit([1, 2]))
    assert scan.gains[1:] == pytest.approx([0, 0, *(scan.misfit - misfit([1, 2, each]) for each in (3, 4))])
    assert scan.losses[1] == pytest.approx(misfit([2]) - scan.misfit)


def test_exchanges_are_the_gains_without_each_given_term():
    columns = noise(5, 6, 80).cumsum(axis=0)
    gram = Gram([(1, columns @ columns.T)], columns[:0, :6], held=[], rows=80)
    moments = Moments(gram, Layout([[column] for column in range(6)]), 2, 80, 80)
    for member, gains in zip((0, 3, 5), moments.exchanges({0, 3, 5}), strict=True):
        others = [1, 4, member]
        assert gains[others] == pytest.approx(moments.scan({0, 3, 5} - {member}).gains[others], rel=1e-6)
