"""The one rule for many tests: a weighted step-up rule that controls the false discovery rate.

With k edges kept among m candidates, Benjamini and Hochberg test at alpha k / m. On average over the
candidates, the level here is never higher.
"""

from collections.abc import Iterable, Mapping
from itertools import starmap

from trcd_asp.citests.protocol import PRODUCT, Outcome
from trcd_asp.learning.adjacencies import Levels
from trcd_asp.model.paths import Variable

SURE, SURE_WEIGHT = 1e-6, 0.15
"""An edge with a smaller p-value counts only so much, and so does an attribute's own past. Neither says
much about whether the doubtful edges are real."""

CLEAR = 100
"""Past this statistic an edge counts less in proportion. Where all edges are very strong, one that only just
shows is most likely chance."""

FEW = 5
"""Fewer edges than this get a lower rate, so that data with no edge at all seldom show one."""


class FalseDiscoveries:
    """`candidates` and `rows` count those of each item. One with few rows gets more of the level."""

    def __init__(self, candidates: Mapping[str, int], rows: Mapping[str, int], alpha: float) -> None:
        weights = {item: max(count, 1) ** -0.5 for item, count in rows.items()}
        total = sum(weights[item] * count for item, count in candidates.items()) or 1
        self._alpha, self._shares = alpha, {item: weight / total for item, weight in weights.items()}

    def levels(self, edges: Iterable[tuple[Variable, Variable, Outcome]]) -> Levels:
        """Those at which these edges, each with its test, may all be kept."""
        return self.for_doubtful(sum(starmap(_weight, edges)))

    def for_doubtful(self, kept: float) -> Levels:
        """Those at which so many doubtful edges may be kept."""
        kept = max(kept, 1)
        rate = self._alpha * min(kept / FEW, 1)
        return {item: float(f"{rate * min(kept * share, 1):.3g}") for item, share in self._shares.items()}


def _weight(x: Variable, y: Variable, outcome: Outcome) -> float:
    if (outcome.p_value or 0) <= SURE or x.owner == y:
        return SURE_WEIGHT * min(CLEAR / (outcome.statistic or CLEAR), 1)
    return 0.5 if outcome.shape.startswith(PRODUCT) else 1  # one product gives an edge for each factor
