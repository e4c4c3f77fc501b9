"""PC-stable, for any test: a pair stays adjacent unless some set of neighbours separates it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations, count

from trcd_asp.citests.protocol import IndependenceTest, SearchingTest, Trial
from trcd_asp.errors import LimitError
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.asking import ask, spread
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.support.parallel import Workers
from trcd_asp.support.progress import track

MOST_TESTS = 100_000_000
"""For one size of conditioning set."""

Neighbours = Mapping[Variable, Sequence[Variable]]
"""For each canonical variable, other variables of its base item."""


class AllCandidates:
    """The proposal that needs no score: every candidate, given every subset of its neighbours."""

    plausible, findings, context = (), (), ()

    def __init__(self, candidates: Neighbours, alpha: float) -> None:
        self._candidates, self._alpha = candidates, alpha

    def prune(self, test: IndependenceTest, workers: Workers) -> Adjacencies:
        """Neighbours change only between sizes of sets, so the order of the candidates does not matter."""
        pairs = dict.fromkeys(Dependency(x, y).adjacency for y, xs in self._candidates.items() for x in xs)
        trials = _search(test, [*pairs], self._candidates, self._alpha, workers, shrink=True)
        return Adjacencies.of(trials, {y.path.base: self._alpha for y in self._candidates})

    def separate(
        self, test: IndependenceTest, pairs: Iterable[Dependency], neighbours: Neighbours, workers: Workers
    ) -> Iterable[Trial]:
        """A same-time pair is tried from both ends, so its trial may be that of its reverse."""
        trials = _search(test, [*pairs], neighbours, self._alpha, workers, shrink=False)
        return [trial for trial in trials.values() if trial.outcome.independent(self._alpha)]


def neighbours_in(adjacencies: Iterable[Dependency]) -> Neighbours:
    neighbours: dict[Variable, list[Variable]] = {}
    for adjacency in sorted(adjacencies):
        for cause, effect in adjacency.readings:
            neighbours.setdefault(effect, []).append(cause)
    return neighbours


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
    found = spread(partial(_best_trial, test, pools, size, alpha), pairs, workers, f"sets of {size}")
    return {pair: trial for pair, trial in zip(pairs, found, strict=True) if trial}


def _best_trial(
    test: IndependenceTest, pools: Neighbours, size: int, alpha: float, pair: Dependency
) -> Trial | None:
    """The first set that separates a pair, or else the one with the highest p-value."""
    best = None
    for x, y in pair.readings:
        for given in combinations([other for other in pools.get(y, ()) if other != x], size):
            trial = ask(test, (x, y, given))
            if trial.outcome.independent(alpha):
                return trial
            best = max(best or trial, trial, key=_p_value)
    return best


def _p_value(trial: Trial) -> float:
    return -1.0 if trial.outcome.p_value is None else trial.outcome.p_value
