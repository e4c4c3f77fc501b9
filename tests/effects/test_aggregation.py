"""A change passes through a path as through its whole matrix, in both directions."""

import numpy as np
import pytest

import trcd_asp as trcd
from trcd_asp.effects.aggregation import Aggregation
from trcd_asp.model.candidates import candidates
from trcd_asp.stats.source import Observed
from trcd_asp.tables.terminal_sets import TerminalSets


@pytest.mark.parametrize("most_pairs", [None, 200])
def test_forward_takes_means_and_backward_is_its_transpose(most_pairs):
    _, data = trcd.random_case(2, 3, seed=1, periods=4, instances=15)
    source, rng = Observed(data), np.random.default_rng(0)
    source.sets = TerminalSets(data, most_pairs)
    variables = sorted({x for xs in candidates(data.schema, 4, 1).values() for x in xs})[::5]
    assert max(x.path.hops for x in variables) == 4
    for x in variables:
        pairs = TerminalSets(data).matrix(x.path).toarray()
        means = pairs / np.maximum(pairs.sum(axis=1, keepdims=True), 1)
        weights, changes = (rng.normal(size=(1, count, 2)) for count in pairs.shape)
        assert Aggregation(source, x).forward(changes) == pytest.approx(means @ changes)
        assert Aggregation(source, x).backward(weights) == pytest.approx(means.T @ weights)
