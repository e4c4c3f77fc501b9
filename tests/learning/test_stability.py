import numpy as np
import pandas as pd
import pytest
from scipy import stats

import trcd_asp as trcd
from tests.samples import chain, league, noise
from trcd_asp.learning.stability import resample


def test_a_strong_edge_is_stabler_than_a_weak_one():
    a, b, c, d = noise(0, 4, 400)
    frame = pd.DataFrame({"a": a, "b": a + b + c, "c": c, "d": d + 0.2 * a})
    edges = trcd.learn(frame, bootstrap=20).dependencies
    weak, *strong = sorted(edge.stability for edge in edges)
    assert 0 < weak.adjacency < 1
    assert [(adjacency, direction > 0.9, reverse) for adjacency, direction, reverse in strong] == [
        (1, True, 0)
    ] * 2


def test_the_seed_decides_and_the_workers_do_not():
    frame = chain(rows=40)
    first, same, other = (
        trcd.learn(frame, bootstrap=8, seed=seed, workers=workers).dependencies
        for seed, workers in ((0, 1), (0, 2), (1, 1))
    )
    assert first == same != other


def test_whole_periods_are_drawn_in_runs_for_all_tables(university):
    data = trcd.simulate(university, periods=125, instances=5)
    sample = resample(data, np.random.default_rng(0))
    periods = np.unique(data.tables["Student"].time[sample["Student"]])
    for name, table in data.tables.items():
        assert np.array_equal(sample[name], np.flatnonzero(np.isin(table.time, periods)))
    assert 50 < len(periods) < 110
    assert np.mean(np.diff(periods) == 1) > 0.8


def test_links_are_drawn_with_their_entity():
    data = league(np.arange(200) % 40, {"wins": noise(0, 40)}, {"skill": noise(1, 200)})
    sample = resample(data, np.random.default_rng(0))
    teams = data.tables["PlaysFor"].links["Team"]
    assert np.array_equal(sample["PlaysFor"], np.flatnonzero(np.isin(teams, sample["Team"])))


def test_the_papers_test_and_a_users_own_are_resampled_too():
    a, b = noise(0, 2, 300)
    frame = pd.DataFrame({"a": a, "b": 0.17 * a + b})

    def own(x, y, given, rows=slice(None)):
        return trcd.Outcome(stats.pearsonr(frame.a.iloc[rows], frame.b.iloc[rows]).pvalue)

    (paper,), (mine,) = (
        trcd.learn(frame, test=test, alpha=0.01, bootstrap=12).dependencies for test in ("paper", own)
    )
    assert 0 < paper.stability.adjacency == mine.stability.adjacency < 1


def test_a_test_that_cannot_be_told_the_rows_is_refused():
    with pytest.raises(trcd.InputError, match="rows=None"):
        trcd.learn(chain(), test=lambda x, y, given: trcd.Outcome(0.5), bootstrap=2)
