"""The paper's phase I, for any test: a candidate stays unless some set of neighbours separates it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count
from typing import Protocol, runtime_checkable

from trcd_asp.citests.oracle import Neighbours
from trcd_asp.citests.protocol import IndependenceTest, Outcome, Trial
from trcd_asp.errors import InputError, LimitError
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.support.progress import track

MOST_TESTS = 100_000_000
"""For one size of conditioning set."""

Pairs = Mapping[Dependency, Sequence[Dependency]]
"""Each pair, and its readings from the ends that it can be tested from."""


@runtime_checkable
class Screening(Protocol):
    """A test that can settle many pairs at once."""

    def screen(self, targets: Neighbours, neighbours: Neighbours) -> Iterable[Trial]:
        """Trials of each y against its targets. Each holds a separating set among the neighbours of y,
        or says that there is none. A pair that is left out is searched set by set."""


def eliminate(
    test: IndependenceTest, candidates: Candidates, *, alpha: float, depth: int | None = None
) -> Adjacencies:
    """Test every candidate given ever larger sets of the remaining ones, up to `depth` of them.

    Neighbours are updated only between sizes, so the order of the candidates does not matter.
    """
    trials = _Search(test, _pairs(candidates), candidates, alpha).run(depth, shrink=True)
    kept, rejected, untestable = {}, {}, {}
    for pair, trial in trials.items():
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
    *,
    alpha: float,
    depth: int | None = None,
) -> dict[Dependency, Trial]:
    """For each pair, a trial that separates it by some neighbours of its effect, or else the nearest miss.

    A same-time pair is tried from both ends, so its trial may be that of its reverse.
    """
    return _Search(test, {pair: pair.readings for pair in pairs}, neighbours, alpha).run(depth, shrink=False)


def _pairs(candidates: Candidates) -> Pairs:
    """Each adjacency once, though both its ends may list it."""
    pairs, seen = {}, set[Dependency]()
    for y, causes in candidates.items():
        for x in causes:
            if (x, y) not in seen:
                readings = sorted({*Dependency(x, y).readings})
                pairs[readings[0]] = readings
                seen.update(readings)
    return pairs


class _Search:
    def __init__(self, test: IndependenceTest, pairs: Pairs, neighbours: Neighbours, alpha: float) -> None:
        self._test, self._alpha = test, alpha
        self._pairs, self._open = pairs, dict(pairs)
        self._neighbours = {y: neighbours.get(y, ()) for ends in self._open.values() for _, y in ends}
        self._trials: dict[Dependency, Trial] = {}

    def run(self, depth: int | None, *, shrink: bool) -> dict[Dependency, Trial]:
        if isinstance(self._test, Screening):
            self._screen(self._test)
        for size in count() if depth is None else range(depth + 1):
            if not self._open:
                break
            if shrink:
                self._drop_neighbours()
            self._try_sets_of(size)
        return {pair: self._trials[pair] for pair in self._pairs}

    def _screen(self, test: Screening) -> None:
        pair_of = {reading: pair for pair, ends in self._open.items() for reading in ends}
        targets: dict[Variable, list[Variable]] = {}
        for x, y in pair_of:
            targets.setdefault(y, []).append(x)
        for trial in test.screen(targets, self._neighbours):
            if self._open.pop(pair := pair_of[Dependency(trial.x, trial.y)], None):
                self._trials[pair] = trial

    def _drop_neighbours(self) -> None:
        gone = {end for pair, trial in self._trials.items() if self._ends(trial) for end in self._pairs[pair]}
        self._neighbours = {y: [x for x in xs if (x, y) not in gone] for y, xs in self._neighbours.items()}

    def _ends(self, trial: Trial) -> bool:
        """Whether the pair is separated, or cannot be tested at all."""
        return trial.outcome.p_value is None or trial.outcome.independent(self._alpha)

    def _try_sets_of(self, size: int) -> None:
        pools = {y: sorted(xs, key=lambda x: (x.path.hops, x)) for y, xs in self._neighbours.items()}
        tests = sum(math.comb(len(pools[y]), size) for ends in self._open.values() for _, y in ends)
        if tests > MOST_TESTS:
            raise LimitError(f"sets of {size} variables would take {tests:,} tests; lower hops or lag")
        for pair, ends in track([*self._open.items()], f"sets of {size}"):
            trial = None
            for trial in self._trials_of(ends, pools, size):
                if pair not in self._trials or _p_value(trial) > _p_value(self._trials[pair]):
                    self._trials[pair] = trial
                if trial.outcome.independent(self._alpha):
                    break
            if trial is None or self._ends(self._trials[pair]):
                del self._open[pair]

    def _trials_of(self, ends: Sequence[Dependency], pools: Neighbours, size: int) -> Iterator[Trial]:
        for x, y in ends:
            for given in combinations([other for other in pools[y] if other != x], size):
                outcome = self._test(x, y, given)
                if not isinstance(outcome, Outcome):
                    raise InputError(f"a test must return an Outcome, such as Outcome(0.3), not {outcome!r}")
                if outcome.p_value is not None and math.isnan(outcome.p_value):
                    outcome = Outcome(None, rows=outcome.rows, reason="the test's p-value is not a number")
                yield Trial(x, y, given, outcome)


def _p_value(trial: Trial) -> float:
    return -1.0 if trial.outcome.p_value is None else trial.outcome.p_value
