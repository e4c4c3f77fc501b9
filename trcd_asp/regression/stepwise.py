"""Grow-shrink selection: the terms that explain one effect best, for their price."""

from collections.abc import Callable
from itertools import chain, compress, islice
from typing import NamedTuple

import numpy as np

from trcd_asp.regression.moments import Moments
from trcd_asp.tables.dataset import Floats

FEWEST_FREE = 3
"""Degrees of freedom."""

MOST_TERMS = 30

Chosen = frozenset[int]
Allowed = Callable[[int], object]


class _Visit(NamedTuple):
    cost: float
    additions: list[int]
    removals: list[int]
    """Both are the steps that may lower the cost, the most promising first."""


class _Visits(dict[Chosen, _Visit]):
    """Every set is judged once, however many searches pass through it."""

    def __init__(self, moments: Moments, prices: Floats) -> None:
        self._moments, self._prices, self._paid = moments, prices, prices.tolist()
        self._least = prices + 5e-5
        self._widest = int(moments.widths.max())

    def __missing__(self, chosen: Chosen) -> _Visit:
        scan, paid = self._moments.scan(chosen), self._paid
        (additions,) = (scan.gains > self._least).nonzero()
        if len(additions) > 1:
            losses = np.rint(
                (self._prices - scan.gains).take(additions) * 1e4
            )  # equal rivals keep their order
            additions = additions.take(losses.argsort(kind="stable"))
        if scan.free - FEWEST_FREE < self._widest:
            additions = additions[self._moments.widths[additions] <= scan.free - FEWEST_FREE]
        savings = [(loss - paid[each], -each) for each, loss in scan.losses.items() if loss < paid[each]]
        visit = self[chosen] = _Visit(
            round(scan.misfit + sum(map(paid.__getitem__, scan.losses)), 4),
            additions.tolist() if len(chosen) < MOST_TERMS else [],
            [-member for _, member in sorted(savings)] if savings else [],
        )
        return visit


class Stepwise:
    """Grows and shrinks a set of terms."""

    def __init__(self, moments: Moments, prices: Floats) -> None:
        self._moments, self._prices, self.visits = moments, prices, _Visits(moments, prices)

    def cost(self, chosen: Chosen) -> float:
        """The misfit, and the price of each term."""
        return self.visits[chosen].cost

    def worth(self, chosen: Chosen, times: float) -> list[int]:
        """The members that gain so many times their price."""
        return [
            each
            for each, loss in self._moments.scan(chosen).losses.items()
            if loss > times * self._prices[each]
        ]

    def best(self, allowed: Allowed = lambda _: True, chosen: Chosen = frozenset()) -> Chosen:
        """Add the strongest term, or else drop the weakest, until neither helps."""
        while True:
            cost, additions, removals = self.visits[chosen]
            for step in chain(filter(allowed, additions), removals):
                if self.visits[chosen ^ {step}].cost < cost:
                    chosen ^= {step}
                    break
            else:
                return chosen

    def polished(self, allowed: Allowed = lambda _: True, chosen: Chosen = frozenset()) -> Chosen:
        """As `best`, but a term also gives way to a better rival."""
        chosen = self.best(allowed, chosen)
        while True:
            rests = [chosen - {member} for member in self._contested(chosen)]
            swaps = [rest | {*islice(filter(allowed, self.visits[rest].additions), 1)} for rest in rests]
            better = self.best(allowed, min([chosen, *swaps], key=self.cost))
            if better == chosen:
                return chosen
            chosen = better

    def _contested(self, chosen: Chosen) -> list[int]:
        """The members that may not be the best term beside the others."""
        members = sorted(chosen)
        if not members or (gains := self._moments.exchanges(members)) is None:
            return members
        profits = gains - self._prices
        own = profits[range(len(members)), members]
        profits[:, members] = -np.inf
        return [*compress(members, ~(profits.max(axis=1) < own - 1e-3))]
