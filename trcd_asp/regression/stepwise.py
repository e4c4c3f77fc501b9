"""Grow-shrink selection: the terms that explain one effect best, for their price."""

from collections.abc import Callable
from itertools import chain, islice
from typing import NamedTuple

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


class Stepwise:
    """Grows and shrinks a set of terms. Every set is judged once, however many searches pass through it."""

    def __init__(self, moments: Moments, prices: Floats) -> None:
        self._moments, self._prices = moments, prices
        self._widest = int(moments.widths.max())
        self._visits: dict[Chosen, _Visit] = {}

    def cost(self, chosen: Chosen) -> float:
        """The misfit, and the price of each term."""
        return self._visit(chosen).cost

    def best(self, allowed: Allowed = lambda _: True, chosen: Chosen = frozenset()) -> Chosen:
        """Add the strongest term, or else drop the weakest, until neither helps."""
        while True:
            cost, additions, removals = self._visit(chosen)
            for step in chain(filter(allowed, additions), removals):
                if self._visit(chosen ^ {step}).cost < cost:
                    chosen ^= {step}
                    break
            else:
                return chosen

    def polished(self, allowed: Allowed = lambda _: True, chosen: Chosen = frozenset()) -> Chosen:
        """As `best`, but a term also gives way to a better rival."""
        chosen = self.best(allowed, chosen)
        while True:
            rests = [chosen - {member} for member in sorted(chosen)]
            swaps = [rest | {*islice(filter(allowed, self._visit(rest).additions), 1)} for rest in rests]
            better = self.best(allowed, min([chosen, *swaps], key=self.cost))
            if better == chosen:
                return chosen
            chosen = better

    def _visit(self, chosen: Chosen) -> _Visit:
        if chosen not in self._visits:
            moments, prices = self._moments, self._prices
            scan = moments.scan(chosen)
            losses = (prices - scan.gains).round(4)  # equal rivals keep their order
            additions = (losses < 0).nonzero()[0]
            additions = additions[losses[additions].argsort(kind="stable")]
            if scan.free - FEWEST_FREE < self._widest:
                additions = additions[moments.widths[additions] <= scan.free - FEWEST_FREE]
            paid = {member: prices.item(member) for member in scan.losses}
            savings = sorted((loss - paid[member], -member) for member, loss in scan.losses.items())
            self._visits[chosen] = _Visit(
                round(scan.misfit + sum(paid.values()), 4),
                additions.tolist() if len(chosen) < MOST_TERMS else [],
                [-member for loss, member in savings if loss < 0],
            )
        return self._visits[chosen]
