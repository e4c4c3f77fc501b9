"""Every p-value that `explain` prints is repeated by `ci_test`, with the options that it names."""

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise


def curved():
    a, b, c, d = noise(0, 4, 500)
    c = c + a**2 + b
    return pd.DataFrame({"a": a, "b": np.where(d > 2, np.nan, b), "c": c, "d": c + d > 1})


def factor():
    hidden, own = noise(1, 600), noise(2, 12, 600)
    own[2] += 0.7 * (own[0] + own[1])
    own[3] += own[2]
    return pd.DataFrame((own + hidden).T, columns=[*"abcdefghijkl"])


def panel():
    (x, y), level = noise(3, 2, 12, 80), noise(4, 80)
    for period in range(1, 12):
        x[period] += 0.6 * x[period - 1]
        y[period] += 0.5 * x[period - 1]
    frame = pd.DataFrame({"x": (x + level).ravel(), "y": (y + level).ravel(), "trait": np.tile(level, 12)})
    return trcd.load_data(frame.assign(t=frame.index // 80, k=frame.index % 80), time="t", key="k")


def linked():
    return trcd.random_case(seed=3, instances=60, periods=12)[1]


@pytest.mark.parametrize(
    ("tables", "settings", "options"),
    [
        (curved, {}, {"test": "adaptive"}),
        (curved, {"test": "paper"}, {"test": "paper"}),
        (factor, {}, {"test": "adaptive", "context": ("factor",)}),
        (panel, {}, {"test": "adaptive"}),
        (panel, {"test": "linear", "context": ["period"]}, {"test": "linear", "context": ("period",)}),
        (linked, {}, {"test": "adaptive"}),
    ],
)
def test_every_test_of_a_result_is_repeated(tables, settings, options):
    data = trcd.load_data(tables())
    result = trcd.load_result(trcd.learn(data, **settings).to_dict())
    assert result.test_options == options
    candidates = [*(edge.dependency for edge in result.dependencies), *result.rejected]
    trials = {trial for each in candidates for trial in trcd.explain(result, each).trials}
    assert len(trials) > len(result.dependencies) > 0
    for x, y, given, outcome in trials:
        assert trcd.ci_test(data, x, y, given, **result.test_options).p_value == outcome.p_value


def test_the_call_that_explain_prints_runs():
    data = factor()
    told = trcd.explain(trcd.learn(data), "c -> d")
    assert "nominal false discovery rate of 0.01" in str(told)
    call = told.reasons[-1].partition("as in ")[2]
    assert eval(call, {"ci_test": trcd.ci_test, "data": data}).p_value == told.trials[0].outcome.p_value
