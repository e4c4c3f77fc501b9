"""The default test keeps its level, and needs each of its corrections to do so."""

import numpy as np
import pytest

from benchmarks.calibration import LEVEL, SIMULATED, p_values
from trcd_asp.citests import regression, statistic
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.stats import covariance, peers

NONE = covariance.DesignEffect.estimated(np.ones((1, 1)))
GROUPINGS = RegressionTest.groupings


def keeps_its_level(null):
    """A test of level 0.05 fails either bound about once in a thousand seeds."""
    draws = 160 if null == "peers' mean, pairs" else 40  # counting each pair twice only doubles the variance
    found, error = p_values(SIMULATED[null], draws, seed=0), draws**-0.5
    return np.mean(found < LEVEL) <= LEVEL + 0.8 * error and -np.log(found + 1e-300).mean() < 1 + 3.5 * error


def without(*kinds):
    return (
        RegressionTest,
        "groupings",
        lambda *each: tuple(g for g in GROUPINGS(*each) if g.kind not in kinds),
    )


def moran(**changes):
    return statistic, "among_peers", lambda *each: peers.among_peers(*each)._replace(**changes)


@pytest.mark.parametrize("null", SIMULATED)
def test_keeps_its_level(null):
    assert keeps_its_level(null)


@pytest.mark.parametrize(
    ("null", "removal"),
    [
        ("uncorrelated, but spread out on the same rows", (covariance, "_unequal_spread", lambda *_: NONE)),
        ("several shared neighbours, static", (covariance, "ties", lambda *_: None)),
        ("two series of 200, autocorrelation 0.9", (covariance, "ties", lambda *_: None)),
        ("peers' mean, pairs", moran(factor=1)),
        ("peers' mean, with shared shocks", moran(bias=0)),
        (
            "a hidden trait beside lags, 5 periods",
            (regression, "without_nickell_bias", lambda space, _: space),
        ),
        ("a hidden trait beside lags, 10 periods", without("instance", "own trend")),
        ("shared shocks, 3 instances", without("period")),
        ("a shared cycle, one series", (regression, "CONTEXTS", ("trend", "break"))),
    ],
)
def test_loses_its_level_without_a_correction(monkeypatch, null, removal):
    monkeypatch.setattr(*removal)
    assert not keeps_its_level(null)
