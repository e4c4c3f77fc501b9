"""Evidence on triples from separating sets, for any test of independence."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from trcd_asp.citests.evidence import Evidence, Weigh
from trcd_asp.citests.protocol import IndependenceTest, Trial
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.pc import find_separators
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.orientation.triples import Triple
from trcd_asp.support.parallel import Workers

_SMALLEST_P = 1e-300


def weigh_by_separation(
    test: IndependenceTest, adjacencies: Adjacencies, *, alpha: float, workers: Workers = 1
) -> Weigh:
    """A middle is a collider if a set without it separates the ends. Phase I's sets are used again."""

    def weigh(triples: Sequence[Triple]) -> list[Evidence]:
        neighbours = _neighbours(adjacencies)
        # An oracle's set may hold a variable that is no neighbour, and stands in for a middle.
        known = {
            (trial.x, trial.y): trial
            for trial in adjacencies.rejected.values()
            if not trial.outcome.certain or all(z in neighbours.get(trial.y, ()) for z in trial.given)
        }
        settled = {triple.adjacencies for triple in triples if (triple.x, triple.y) in known}
        pairs = {
            Dependency(triple.x, triple.y).adjacency
            for triple in triples
            if triple.adjacencies not in settled
        }
        if pairs:
            found = find_separators(test, sorted(pairs), neighbours, alpha, workers)
            known |= {
                (trial.x, trial.y): trial for trial in found.values() if trial.outcome.independent(alpha)
            }
        return [_evidence(test, triple, known.get((triple.x, triple.y))) for triple in triples]

    return weigh


def _neighbours(adjacencies: Adjacencies) -> dict[Variable, list[Variable]]:
    neighbours: dict[Variable, list[Variable]] = {}
    for adjacency in sorted(adjacencies.kept):
        for cause, effect in adjacency.readings:
            neighbours.setdefault(effect, []).append(cause)
    return neighbours


def _evidence(test: IndependenceTest, triple: Triple, separation: Trial | None) -> Evidence:
    """A set counts only as far as adding or removing the middle makes the ends dependent."""
    if separation is None:
        return Evidence()
    x, middle, y, _ = triple
    collider = middle not in separation.given
    given = tuple(sorted({*separation.given} ^ {middle}))
    contrast = Trial(x, y, given, test(x, y, given))
    if contrast.outcome.p_value is None or separation.outcome.p_value is None:
        return Evidence(trials=(separation, contrast))
    if separation.outcome.certain and contrast.outcome.certain:
        return Evidence() if contrast.outcome.p_value else Evidence(collider, math.inf, (separation,))
    weight = _surprise(contrast.outcome.p_value) - _surprise(separation.outcome.p_value)
    return Evidence(collider == (weight > 0), abs(weight), (separation, contrast))


def _surprise(p_value: float) -> float:
    """The log likelihood ratio of dependence at which a test with one degree of freedom gives this p."""
    return NormalDist().inv_cdf(max(p_value, _SMALLEST_P) / 2) ** 2 / 2
