"""The fast sums, against the slow and plain ones."""

import numpy as np
import pytest

from tests.samples import noise
from trcd_asp.citests import design, lags
from trcd_asp.citests.design import Design, Periods
from trcd_asp.citests.lags import LagSums
from trcd_asp.citests.moments import Layout, Moments
from trcd_asp.citests.regressors import Regressor
from trcd_asp.citests.whitening import whitening


def test_whitening_drops_repeated_columns():
    first, second = noise(0, 2, 100)
    columns = np.array([first, 2 * first, second, first - second, 0 * first])
    white = whitening(columns @ columns.T, 100) @ columns
    assert white @ white.T == pytest.approx(np.eye(2))


def test_lag_sums_are_sums_over_pairs():
    instance, time = np.divmod(np.random.default_rng(0).choice(100, 60, replace=False), 20)
    values, bands = noise(1, 1, 60), np.array([0, 1, 4, 19])
    band = np.searchsorted(bands, abs(time[:, None] - time))
    products = values.T * values * (instance[:, None] == instance)
    expected = [products[band == each].sum() for each in range(4)]
    assert LagSums(instance, time, bands)(values)[:, 0] == pytest.approx(expected)


def test_lag_sums_of_a_sample_stand_for_all(monkeypatch):
    time, instance = np.indices((5, 20_000)).reshape(2, -1)
    monkeypatch.setattr(lags, "MOST_VALUES", 20_000)
    sums = LagSums(instance, time, np.array([0, 1, 4]))(np.ones((1, len(time))))
    assert sums[:, 0] / 20_000 == pytest.approx([5, 8, 12], rel=0.05)


@pytest.mark.parametrize("cells", [50, 10**6])
def test_the_gram_matrix_within_periods(monkeypatch, cells):
    monkeypatch.setattr(design, "MOST_CELLS", cells)
    values, time, rows = noise(0, 2, 60), np.arange(60) // 6, np.arange(60) % 5 > 0
    gram = Design([Regressor(values, rows, None, np.eye(2), values[:0])], Periods(time, rows)).gram(
        within=True
    )
    periods = [values[:, rows & (time == period)] for period in range(10)]
    centred = np.hstack([each - each.mean(axis=1, keepdims=True) for each in periods])
    assert gram == pytest.approx(centred @ centred.T)


def test_a_scan_gives_each_partial_r_squared():
    columns = noise(0, 6, 6) @ noise(1, 6, 80)
    blocks = [[0], [1], [2], [3, 4], [5]]

    def left(given):
        return np.linalg.lstsq(columns[given].T, columns[0])[1].item()

    moments = Moments(columns @ columns.T, Layout(blocks, blank=0), 0, 80, 80)
    scan = moments.scan({1, 2})
    assert scan.shares[3:] == pytest.approx([1 - left([1, 2, *block]) / left([1, 2]) for block in blocks[3:]])
    assert np.isnan(scan.shares[1:3]).all()
    assert scan.losses[1] == pytest.approx(moments.scan({2}).misfit - scan.misfit)
