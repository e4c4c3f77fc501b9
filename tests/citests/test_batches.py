"""A test in a batch says what it would say with a regression of its own."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
from trcd_asp.citests.batches import Batches

import trcd_asp as trcd
from benchmarks.calibration import panel
from tests.samples import noise
from trcd_asp.citests import lines
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.model.paths import Variable, canonical, own_path


def table(rows=400):
    a, b, c, d = noise(0, 4, rows)
    frame = pd.DataFrame({"a": a, "b": b * np.exp(a / 3) + a, "c": c + a, "d": d > 0})
    return frame.assign(e=pd.Categorical(np.arange(rows) % 3))


def with_gaps():
    return table().mask(np.random.default_rng(1).random((400, 5)) < 0.05).astype({"d": "boolean"})


def over_time(instances):
    a, b, c = noise(2, 3, 240 // instances + 10, instances).cumsum(axis=1) * 0.3 + noise(3, 3, 1, instances)
    return panel(a=a, b=b + a, c=c)


def questions(data):
    (item,) = data.schema.items.values()
    own = [canonical(item.name, name) for name in item.attributes]
    past = [Variable(own_path(item.name, 1), name) for name in item.attributes[:2]] * data.temporal
    return [
        (x, y, given)
        for x, y in permutations(own + past, 2)
        for size in range(3)
        for given in combinations(sorted({*own, *past} - {x, y}), size)
        if y.canonical
    ]


def figures(outcome):
    return [outcome.p_value, outcome.strength, outcome.sign, outcome.rows, outcome.statistic, *outcome.slope]


@pytest.mark.parametrize(
    ("source", "context"),
    [
        (table(), None),
        (table(6000), None),
        (with_gaps(), None),
        (over_time(1), ["trend"]),
        (over_time(20), []),
        (over_time(20), ["instance", "period"]),
    ],
)
def test_a_batch_agrees_with_one_regression_for_each_question(monkeypatch, source, context):
    test = RegressionTest(trcd.load_data(source), "linear", context)
    asked = questions(test.data)
    batched = {question: said for question, said in zip(asked, test.outcomes(asked), strict=True) if said}
    assert len(batched) > len(asked) / 3
    monkeypatch.setattr(lines, "PAIRS_PER_TEST", 1)
    in_parts = dict(zip(asked, test.outcomes(asked), strict=True))
    monkeypatch.setattr(Batches, "outcomes", lambda _, some: [None] * len(some))
    for question, outcome in batched.items():
        assert figures(outcome) == pytest.approx(figures(test(*question)), rel=1e-4)
        assert figures(outcome) == pytest.approx(figures(in_parts[question]), rel=1e-5)


def test_a_repeated_column_leaves_its_batch_and_the_others_stay():
    test = RegressionTest(trcd.load_data(table().assign(f=lambda frame: 2 * frame.a)), "linear")
    a, b, c, f = (canonical("Unit", name) for name in "abcf")
    repeated, sound = test.outcomes([(a, c, (f,)), (a, c, (b,))])
    assert repeated is None
    assert sound.p_value < 1e-6
    assert "determined by the given variables" in test(a, c, [f]).reason


@pytest.mark.parametrize(("shape", "effect"), [("curve", lambda x, _: x * x), ("product", np.multiply)])
def test_a_bend_at_a_lag_beyond_the_survey_is_found(shape, effect):
    x, y, z = noise(4, 3, 600, 1)
    y[3:] += 0.5 * effect(x[:-3], z[3:])
    verdict = trcd.ci_test(panel(x=x, y=y, z=z), "x(t-3)", "y", given="z")
    assert verdict.p_value < 1e-10
    assert verdict.shape.startswith(shape)
