"""A confounder as strong as the robustness value, once listed, brings the estimate to zero."""

import numpy as np
import pandas as pd
import pytest

import trcd_asp as trcd
from tests.samples import noise

ROWS = 3_000


def left(frame, column, given):
    design = np.c_[frame[given], np.ones(len(frame))]
    rest = frame[column] - design @ np.linalg.lstsq(design, frame[column])[0]
    return rest / np.linalg.norm(rest)


def confounder(frame, cause, effect, given, share):
    """It explains this share of what is unexplained in both."""
    rest = left(frame.assign(u=noise(9, 1, len(frame))[0]), "u", [*frame])
    own, outcome = left(frame, cause, given), left(frame, effect, [cause, *given])
    return share**0.5 * own + (share * (1 - share)) ** 0.5 * outcome + (1 - share) * rest


def table(kind):
    z, hidden, x, m, y = noise(0, 5, ROWS)
    hidden *= kind != "adjustment"
    x += z + hidden
    m += x
    y += hidden + {"adjustment": 0.3 * x + z, "instrument": 0.3 * x}.get(kind, 0.2 * m)
    return pd.DataFrame({"z": z, "x": x, "m": m, "y": y})


@pytest.mark.parametrize(
    ("kind", "model", "cause", "given"),
    [
        ("adjustment", "z -> x -> y <- z", "x", ["z"]),
        ("instrument", "z -> x -> y; x <-> y", "z", []),
        ("front door", "x -> m -> y; x <-> y", "m", ["x"]),
    ],
)
def test_the_constructed_confounder_cancels_the_effect(kind, model, cause, given):
    frame = table(kind)
    before = trcd.effect(model, frame, "x", "y").steps[0].targeted
    frame["u"] = confounder(frame, cause, "y", given, before.robustness) * ROWS**0.5
    after = trcd.effect(f"{model}; {cause} <- u -> y", frame, "x", "y").steps[0].targeted
    assert before.low > 0
    assert abs(after.estimate) < 0.01 * before.estimate


def test_along_equations_it_cancels_the_weakest_link():
    x, m, y = noise(0, 3, ROWS)
    m += x
    y[1:] += 0.15 * m[:-1]
    frame, model = pd.DataFrame({"t": range(ROWS), "x": x, "m": m, "y": y}), "x -> m; m(t-1) -> y"

    def estimate(model):
        return trcd.effect(model, trcd.load_data(frame, time="t"), "x", "y", after=1).steps[1].targeted

    before, pairs = estimate(model), pd.DataFrame({"m": m[:-1], "y": y[1:]})
    frame["u"] = np.append(confounder(pairs, "m", "y", [], before.robustness) * ROWS**0.5, 0)
    after = estimate(f"{model}; u -> m; u(t-1) -> y")
    assert before.low > 0
    assert abs(after.estimate) < 0.1 * before.estimate, (before, after)
