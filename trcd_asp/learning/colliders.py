"""What the test says about each unshielded triple."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import starmap
from statistics import NormalDist
from typing import NamedTuple

from trcd_asp.citests.protocol import IndependenceTest, Question, Trial
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.asking import ask_all
from trcd_asp.learning.pc import Neighbours, neighbours_in
from trcd_asp.model.paths import Dependency
from trcd_asp.orientation.triples import Triple
from trcd_asp.stats.settings import SEPARATED
from trcd_asp.support.parallel import Workers

_SMALLEST_P = 1e-300
_NORMAL = NormalDist()


class Evidence(NamedTuple):
    """Whether the middle of a triple is a collider."""

    collider: bool | None = None
    """None where the tests cannot tell."""
    weight: float = 0.0
    """The natural log of the likelihood ratio for this verdict against the other; infinite if certain."""
    trials: tuple[Trial, ...] = ()


Weigh = Callable[[Sequence[Triple]], Sequence[Evidence]]
"""Gives the evidence on each triple, in order."""


def weigh(
    test: IndependenceTest,
    adjacencies: Adjacencies,
    separate: Callable[[Sequence[Dependency], Neighbours], Iterable[Trial]],
    workers: Workers,
    triples: Sequence[Triple],
) -> list[Evidence]:
    """A middle is a collider if a set without it separates the ends. Pruning's sets are used again."""
    neighbours = neighbours_in(adjacencies.kept)
    known = {
        (trial.x, trial.y): trial
        for trial in adjacencies.rejected.values()
        # An oracle's set may hold a variable that is no neighbour, and stands in for a middle.
        if not trial.outcome.certain or {*trial.given} <= {*neighbours.get(trial.y, ())}
    }
    settled = {triple.adjacencies for triple in triples if (triple.x, triple.y) in known}
    if pairs := {
        Dependency(triple.x, triple.y).adjacency for triple in triples if triple.adjacencies not in settled
    }:
        known |= {(trial.x, trial.y): trial for trial in separate(sorted(pairs), neighbours)}
    firsts = {triple: known[triple.x, triple.y] for triple in triples if (triple.x, triple.y) in known}
    seconds = ask_all(test, starmap(_toggled, firsts.items()), workers)
    return [
        _contrast(
            triple,
            firsts[triple],
            seconds[_toggled(triple, firsts[triple])],
            adjacencies.levels[triple.y.path.base],
        )
        if triple in firsts
        else Evidence()
        for triple in triples
    ]


def _toggled(triple: Triple, trial: Trial) -> Question:
    """The same question, with the middle added or taken out."""
    return trial.x, trial.y, tuple(sorted({*trial.given} ^ {triple.middle}))


def _contrast(triple: Triple, first: Trial, second: Trial, level: float) -> Evidence:
    """A set counts only as far as adding or removing the middle makes the ends dependent."""
    if first.outcome.p_value is None or second.outcome.p_value is None:
        return Evidence(trials=(first, second))
    if first.outcome.certain and second.outcome.certain:
        return (
            Evidence()
            if second.outcome.p_value
            else Evidence(triple.middle not in first.given, math.inf, (first,))
        )
    weight = surprise(second.outcome.p_value) - surprise(first.outcome.p_value)
    trials = (first, second) if weight > 0 else (second, first)
    if not trials[0].outcome.independent(max(level, SEPARATED)):
        return Evidence(trials=trials)
    return Evidence(triple.middle not in trials[0].given, abs(weight), trials)


def surprise(p_value: float) -> float:
    """The log likelihood ratio of dependence at which a test with one degree of freedom gives this p."""
    return _NORMAL.inv_cdf(max(p_value, _SMALLEST_P) / 2) ** 2 / 2
