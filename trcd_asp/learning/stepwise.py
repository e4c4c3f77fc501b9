"""The causes that explain one effect best, for their number and the lengths of their paths."""

import math
from collections.abc import Callable
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, fdtrc

from trcd_asp.citests.moments import Moments
from trcd_asp.citests.regression import FEWEST_FREE
from trcd_asp.learning.screening import Screen

HOP_COST = 2.0
"""In units of misfit. It makes the shorter of two rival paths win unless the data prefer the longer."""

AMPLE_ROWS = 300
MOST_TIGHTENING = 5
SHOCK_LEVEL = 0.001
MOST_CAUSES = 25
"""The search stops there. Tests of single candidates can add more."""

Chosen = frozenset[int]
Allowed = Callable[[int], object]


def level(alpha: float, screen: Screen) -> float:
    """The level of each test of one effect. Ample rows can afford a stricter one."""
    return (
        alpha
        / max(len(screen.causes), 1)
        / min(max(math.sqrt(screen.pooled.rows / AMPLE_ROWS), 1), MOST_TIGHTENING)
    )


class _Visit(NamedTuple):
    cost: float
    additions: list[int]
    removals: list[int]
    """Both are the steps that may lower the cost, the most promising first."""


class Stepwise:
    """Grows and shrinks a set of causes. Every set is judged once, however many searches pass through it."""

    def __init__(self, screen: Screen, level: float) -> None:
        self.screen = screen
        self.level = level
        self._start(screen.pooled)
        self.blanket = self.best(lambda _: True)
        """The best set among all candidates, whatever their direction."""
        self.within = self._shocks()
        """Whether whole periods move the effect, so that only differences within them are searched."""
        if self.within and screen.within:
            self._start(screen.within)
            self.blanket = self.best(lambda _: True)

    def cost(self, chosen: Chosen) -> float:
        return self._visit(chosen).cost

    def best(self, allowed: Allowed, chosen: Chosen = frozenset()) -> Chosen:
        """Add the strongest cause, or else drop the weakest, until neither helps."""
        while True:
            cost, additions, removals = self._visit(chosen)
            for step in chain(filter(allowed, additions), removals):
                if self._visit(chosen ^ {step}).cost < cost:
                    chosen ^= {step}
                    break
            else:
                return chosen

    def polished(self, allowed: Allowed) -> Chosen:
        """As `best`, but a cause also gives way to a better rival."""
        chosen = self.best(allowed)
        while True:
            rests = [chosen - {member} for member in sorted(chosen)]
            swaps = [rest | {*islice(filter(allowed, self._visit(rest).additions), 1)} for rest in rests]
            better = self.best(allowed, min([chosen, *swaps], key=self.cost))
            if better == chosen:
                return chosen
            chosen = better

    def _start(self, moments: Moments) -> None:
        screen = self.screen
        causes = np.array(screen.searched, int)
        causes = causes[screen.testable[causes] & (moments.sizes[causes] > 0)]
        hops = np.array([screen.variables[cause].path.hops for cause in causes])
        self._moments = moments
        self._prices = np.full(len(moments.sizes), np.inf)
        self._prices[causes] = (
            chdtri(moments.sizes[causes], self.level) + HOP_COST * hops
        ) * moments.inflations[causes]
        self._visits: dict[Chosen, _Visit] = {}

    def _visit(self, chosen: Chosen) -> _Visit:
        if chosen not in self._visits:
            moments, prices = self._moments, self._prices
            scan = moments.scan(chosen)
            losses = (prices - moments.gains(scan)).round(4)  # equal rivals keep their order
            additions = losses.argsort(kind="stable")[: np.count_nonzero(losses < 0)]
            if scan.free - FEWEST_FREE < moments.layout.widest:
                additions = additions[moments.layout.widths[additions] <= scan.free - FEWEST_FREE]
            paid = {member: prices.item(member) for member in scan.losses}
            savings = sorted((loss - paid[member], -member) for member, loss in scan.losses.items())
            self._visits[chosen] = _Visit(
                round(scan.misfit + sum(paid.values()), 4),
                additions.tolist() if len(chosen) < MOST_CAUSES else [],
                [-member for loss, member in savings if loss < 0],
            )
        return self._visits[chosen]

    def _shocks(self) -> bool:
        """The F-test of a mean for each period."""
        if self.screen.within is None or not self.screen.within.width:
            return False
        pooled, within = (moments.scan(self.blanket) for moments in (self.screen.pooled, self.screen.within))
        periods = pooled.free - within.free
        if within.free < FEWEST_FREE or periods < 1:
            return False
        ratio = (pooled.unexplained / within.unexplained - 1) * within.free / periods
        return bool(fdtrc(periods, within.free, max(ratio, 0)) < SHOCK_LEVEL)
