"""Comparing rows within two crossed groupings."""

import numpy as np
import pytest

from trcd_asp.regression import space


@pytest.mark.parametrize("most_dense", [0, 1000])
def test_columns_are_their_residuals_on_the_dummies_of_both_groupings(monkeypatch, most_dense):
    monkeypatch.setattr(space, "MOST_DENSE", most_dense)
    random = np.random.default_rng(0)
    codes, rows = [random.integers(count, size=400) for count in (30, 50)], random.random(400) < 0.9
    values = np.vstack([random.standard_normal((2, 400)), np.zeros(400), *codes])
    dummies = np.hstack([np.eye(50)[each[rows]] for each in codes])
    expected = values[:, rows].T - dummies @ np.linalg.lstsq(dummies, values[:, rows].T)[0]
    within = space.Space(rows, codes).within(values)
    assert np.allclose(within[:, rows].T, expected, atol=1e-4)
    assert not within[:, ~rows].any()
