"""An estimate with each row's influence on it, so that sums and differences carry their covariances.

Its robustness value is that of Cinelli and Hazlett (2020). A confounder that explains the share r of the
weights w and of the noise e of a regression moves the estimate by |w| |e| r / sqrt(1 - r). For several
regressions, |w| |e| becomes the largest singular value of the sum of w e'.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from trcd_asp.citests.statistic import rounded
from trcd_asp.effects.result import Figure
from trcd_asp.stats.covariance import ErrorPart, Spread, sandwich
from trcd_asp.tables.dataset import Integers

Clusters = Callable[[str], Mapping[str, Integers]]
"""For an item, the ways to group its rows, by name."""


@dataclass(frozen=True)
class Quantity:
    value: float = 0.0
    influences: tuple[ErrorPart, ...] = ()
    exposed: tuple[ErrorPart, ...] = ()
    """The same as a confounder would act on them."""
    simulation: tuple[Spread, ...] = ()
    """The error of random signs."""

    def __add__(self, other: "Quantity") -> "Quantity":
        influences, exposed = (
            _merged(self.influences + other.influences),
            _merged(self.exposed + other.exposed),
        )
        return Quantity(self.value + other.value, influences, exposed, self.simulation + other.simulation)

    def __sub__(self, other: "Quantity") -> "Quantity":
        negated = tuple(each._replace(weights=-each.weights) for each in other.influences)
        return self + Quantity(-other.value, negated)

    def spread(self, clusters: Clusters) -> Spread:
        items = {each.space.frame.item for each in self.influences}
        codes = {item: [*clusters(item).values()] for item in items}
        return Spread.of_sum([sandwich(self.influences, codes), *self.simulation])

    def figure(self, clusters: Clusters) -> Figure:
        if not self.influences:
            return Figure(0.0, 0.0, 0.0)
        margin, items = self.spread(clusters).margin, {each.space.frame.item for each in self.exposed}
        reach = max((self._reach(item) for item in items), default=0.0)
        share = 2 / (1 + math.hypot(1, 2 * reach / self.value)) if self.value else 0.0
        return Figure(*map(rounded, (self.value, self.value - margin, self.value + margin, share)))

    def _reach(self, item: str) -> float:
        parts = [each for each in self.exposed if each.space.frame.item == item]
        weights, noise = np.zeros((2, len(parts), len(parts[0].space.frame.table)))
        for number, part in enumerate(parts):
            weights[number, part.space.frame.rows] = part.weights
            noise[number, part.space.frame.rows] = part.noise
        return float(np.abs(np.linalg.eigvals(weights @ weights.T @ (noise @ noise.T))).max() ** 0.5)


def _merged(parts: tuple[ErrorPart, ...]) -> tuple[ErrorPart, ...]:
    """Those on the same noise of one regression become one."""
    merged: dict[int, ErrorPart] = {}
    for part in parts:
        same = merged.get(id(part.noise))
        merged[id(part.noise)] = part._replace(weights=same.weights + part.weights) if same else part
    return tuple(merged.values())
