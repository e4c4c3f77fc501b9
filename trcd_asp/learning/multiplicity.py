"""The one rule for many tests: a weighted step-up rule that controls the false discovery rate.

With k edges kept among m candidates, Benjamini and Hochberg test at alpha k / m. On average over the
candidates, the level here is never higher.
"""

from collections.abc import Iterable, Mapping

from trcd_asp.learning.adjacencies import Levels

SURE, SURE_WEIGHT = 1e-8, 0.15
"""An edge with a smaller p-value counts only so much: it says little about whether doubtful ones are real."""

FEW = 5
"""Fewer edges than this get a lower rate, so that data with no edge at all seldom show one."""


class FalseDiscoveries:
    """`candidates` and `rows` count those of each item. One with few rows gets more of the level."""

    def __init__(self, candidates: Mapping[str, int], rows: Mapping[str, int], alpha: float) -> None:
        weights = {item: max(count, 1) ** -0.5 for item, count in rows.items()}
        total = sum(weights[item] * count for item, count in candidates.items()) or 1
        self._alpha, self._shares = alpha, {item: weight / total for item, weight in weights.items()}

    def levels(self, p_values: Iterable[float]) -> Levels:
        """Those at which the edges with these p-values may all be kept."""
        kept = max(sum(1 if p_value > SURE else SURE_WEIGHT for p_value in p_values), 1)
        rate = self._alpha * min(kept / FEW, 1)
        return {item: float(f"{rate * min(kept * share, 1):.3g}") for item, share in self._shares.items()}
