"""The default test keeps its level, and needs each of its corrections to do so."""

import numpy as np
import pytest
from trcd_asp.citests.covariance import Widening

from benchmarks.calibration import LEVEL, SIMULATED, p_values
from trcd_asp.citests import covariance, fit
from trcd_asp.context.survey import ContextSurvey
from trcd_asp.regression.echo import Echo

NONE = Widening(np.ones((1, 1)))
AMONG_PEERS = fit.Fit._among_peers


def keeps_its_level(null):
    """A test of level 0.05 fails either bound about once in a thousand seeds."""
    draws = 160 if null == "peers' mean, pairs" else 40  # counting each pair twice only doubles the variance
    found, error = p_values(SIMULATED[null], draws, seed=0), draws**-0.5
    return np.mean(found < LEVEL) <= LEVEL + 0.8 * error and -np.log(found + 1e-300).mean() < 1 + 3.5 * error


def without(kind):
    return ContextSurvey, "_wanted", lambda _, wanted: wanted != kind


@pytest.mark.parametrize("null", SIMULATED)
def test_keeps_its_level(null):
    assert keeps_its_level(null)


@pytest.mark.parametrize(
    ("null", "removal"),
    [
        ("uncorrelated, but spread out on the same rows", (covariance, "by_spread", lambda *_: NONE)),
        ("several shared neighbours, static", (covariance, "by_ties", lambda _: NONE)),
        ("two series of 200, autocorrelation 0.9", (covariance, "by_ties", lambda _: NONE)),
        ("peers' mean, pairs", (fit.Fit, "_among_peers", lambda *each: (AMONG_PEERS(*each)[0], NONE))),
        (
            "peers' mean, with shared shocks",
            (fit.Fit, "_among_peers", lambda *each: (0, AMONG_PEERS(*each)[1])),
        ),
        ("a hidden trait beside lags, 5 periods", (Echo, "correction", lambda *_: np.zeros_like)),
        ("a hidden trait beside lags, 10 periods", (ContextSurvey, "_holds_instances", lambda *_: False)),
        ("shared shocks, 3 instances", without("period")),
        ("a hidden neighbour", without("neighbour")),
        ("a shared trend, one series", without("trend")),
        ("a shared cycle, one series", without("cycle")),
        ("a shared break, one series", without("break")),
    ],
)
def test_loses_its_level_without_a_correction(monkeypatch, null, removal):
    monkeypatch.setattr(*removal)
    assert not keeps_its_level(null)
