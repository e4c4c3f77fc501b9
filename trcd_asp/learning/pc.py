"""PC-stable, for any test: a pair stays adjacent unless some set of neighbours separates it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, count

from trcd_asp.citests.protocol import IndependenceTest, Outcome, SearchingTest, Trial
from trcd_asp.errors import InputError, LimitError
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.support.parallel import Workers, parallel_map
from trcd_asp.support.progress import track

MOST_TESTS = 100_000_000
"""For one size of conditioning set."""

_MOST_JOBS = 32
"""Each job carries a copy of the test, and so of its data, to a worker."""

Neighbours = Mapping[Variable, Sequence[Variable]]
"""For each canonical variable, other variables of its base item."""


def eliminate(
    test: IndependenceTest, candidates: Neighbours, alpha: float, workers: Workers = 1
) -> Adjacencies:
    """Test every candidate, from both ends, given ever larger sets of the remaining ones.

    Neighbours are updated only between sizes, so the order of the candidates does not matter.
    """
    pairs = dict.fromkeys(Dependency(x, y).adjacency for y, xs in candidates.items() for x in xs)
    kept, rejected, untestable = {}, {}, {}
    for pair, trial in _search(test, [*pairs], candidates, alpha, workers, shrink=True).items():
        if trial.outcome.p_value is None:
            untestable[pair] = trial.outcome.reason or "the test gave no p-value"
        elif trial.outcome.independent(alpha):
            rejected[pair] = trial
        else:
            kept[pair] = trial
    return Adjacencies(kept, rejected, untestable)


def find_separators(
    test: IndependenceTest,
    pairs: Iterable[Dependency],
    neighbours: Neighbours,
    alpha: float,
    workers: Workers = 1,
) -> dict[Dependency, Trial]:
    """For each pair, a trial that separates it by some neighbours of its effect, or else the nearest miss.

    A same-time pair is tried from both ends, so its trial may be that of its reverse.
    """
    return _search(test, [*pairs], neighbours, alpha, workers, shrink=False)


def _search(
    test: IndependenceTest,
    pairs: Sequence[Dependency],
    neighbours: Neighbours,
    alpha: float,
    workers: Workers,
    *,
    shrink: bool,
) -> dict[Dependency, Trial]:
    pools = {y: sorted({*xs}, key=lambda x: (x.path.hops, x)) for y, xs in neighbours.items()}
    if isinstance(test, SearchingTest):
        return _all_sets_at_once(test, pairs, pools, alpha)
    trials: dict[Dependency, Trial] = {}
    for size in count():
        if not pairs:
            break
        closed = set[Dependency]()
        for pair, trial in (found := _sets_of(size, test, pairs, pools, alpha, workers)).items():
            trials[pair] = best = max(trials.get(pair, trial), trial, key=_p_value)
            if best.outcome.p_value is None or best.outcome.independent(alpha):
                closed.update(pair.readings)
        pairs = [pair for pair in found if pair not in closed]
        if shrink:
            pools = {y: [x for x in xs if (x, y) not in closed] for y, xs in pools.items()}
    return trials


def _all_sets_at_once(
    test: SearchingTest, pairs: Sequence[Dependency], pools: Neighbours, alpha: float
) -> dict[Dependency, Trial]:
    """One question for each canonical variable, about those of its pairs that are not yet separated."""
    ends: dict[Variable, dict[Variable, Dependency]] = {}
    for pair in pairs:
        for x, y in pair.readings:
            ends.setdefault(y, {})[x] = pair
    trials: dict[Dependency, Trial] = {}
    # The later name is asked first, so that a trial tends to read in the order of the names.
    for y in track(sorted(ends, reverse=True), "separating sets"):
        xs = [
            x
            for x, pair in ends[y].items()
            if pair not in trials or not trials[pair].outcome.independent(alpha)
        ]
        for trial in test.separating_trials(xs, y, pools.get(y, ())):
            trials[ends[y][trial.x]] = trial
    return {pair: trials[pair] for pair in pairs}


def _sets_of(
    size: int,
    test: IndependenceTest,
    pairs: Sequence[Dependency],
    pools: Neighbours,
    alpha: float,
    workers: Workers,
) -> dict[Dependency, Trial]:
    """The best trial of each pair that has a set of this size."""
    tests = sum(math.comb(len(pools.get(y, ())), size) for pair in pairs for _, y in pair.readings)
    if tests > MOST_TESTS:
        raise LimitError(f"sets of {size} variables would take {tests:,} tests; lower hops or lag")
    step = 1 if workers == 1 else math.ceil(len(pairs) / _MOST_JOBS)
    jobs = [pairs[start : start + step] for start in range(0, len(pairs), step)]
    found = parallel_map(partial(_best_trials, test, pools, size, alpha), jobs, workers, f"sets of {size}")
    return {pair: trial for trials in found for pair, trial in trials.items()}


def _best_trials(
    test: IndependenceTest, pools: Neighbours, size: int, alpha: float, pairs: Sequence[Dependency]
) -> dict[Dependency, Trial]:
    """For each pair, the first set that separates it, or else the one with the highest p-value."""
    best: dict[Dependency, Trial] = {}
    for pair in pairs:
        for trial in _trials(test, pair, pools, size):
            best[pair] = max(best.get(pair, trial), trial, key=_p_value)
            if trial.outcome.independent(alpha):
                break
    return best


def _trials(test: IndependenceTest, pair: Dependency, pools: Neighbours, size: int) -> Iterator[Trial]:
    for x, y in pair.readings:
        for given in combinations([other for other in pools.get(y, ()) if other != x], size):
            outcome = test(x, y, given)
            if not isinstance(outcome, Outcome):
                raise InputError(f"a test must return an Outcome, such as Outcome(0.3), not {outcome!r}")
            if outcome.p_value is not None and math.isnan(outcome.p_value):
                outcome = Outcome(None, rows=outcome.rows, reason="the test's p-value is not a number")
            yield Trial(x, y, given, outcome)


def _p_value(trial: Trial) -> float:
    return -1.0 if trial.outcome.p_value is None else trial.outcome.p_value
