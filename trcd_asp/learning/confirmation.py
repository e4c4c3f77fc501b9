"""The calibrated test's verdict on each candidate cause of one effect."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.moments import Moments
from trcd_asp.citests.protocol import Outcome, Trial
from trcd_asp.citests.regression import (
    LEAST_WITHIN,
    SUPPORT,
    Regression,
    RegressionTest,
    obstacle,
)
from trcd_asp.learning.screening import Screen
from trcd_asp.learning.stepwise import HOP_COST
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Floats

NEARLY_COMPLETE = 0.8
"""A variable with values on a smaller share of the rows is held fixed only where it may explain something."""

RELATED = 0.01


class _Glance(NamedTuple):
    """What the screen says of each variable, given some causes."""

    p_values: Floats
    shares: Floats
    promise: Floats

    @classmethod
    def at(cls, moments: Moments, causes: Sequence[int]) -> "_Glance":
        scan = moments.scan(causes)
        return cls(
            moments.p_values(scan), scan.shares, moments.gains(scan) / moments.inflations - moments.sizes
        )


class Confirmation:
    """Tests each proposed cause given the others, and then each candidate that they leave a chance."""

    def __init__(self, test: RegressionTest, screen: Screen, level: float) -> None:
        self._test, self._screen, self._level = test, screen, level
        self._regressions: BoundedCache[frozenset[int], Regression] = BoundedCache(2)
        self._trials: dict[int, Trial] = {}

    def run(self, proposed: Collection[int], allowed: Sequence[int]) -> tuple[list[Trial], list[Trial]]:
        """The trials of the allowed candidates that hold, and of the others."""
        screen, causes, testable = self._screen, sorted(proposed), self._screen.testable.tolist()
        for cause in allowed:
            if not (testable[cause] and screen.pooled.width):
                self._trials[cause] = self._untestable(cause)
        while True:
            causes = self._pruned(causes)
            glance = self._glance(causes)
            grown = self._grown(causes, glance, allowed)
            if grown == causes:
                break
            causes = grown
        given = tuple(screen.variables[cause] for cause in causes)
        chances, strengths = glance.p_values.round(12).tolist(), np.sqrt(glance.shares).round(6).tolist()
        for cause in allowed:
            if cause not in self._trials:
                outcome = Outcome(chances[cause], strengths[cause], rows=screen.pooled.rows)
                self._trials[cause] = Trial(screen.variables[cause], screen.effect, given, outcome)
        return [self._trials.pop(cause) for cause in causes], list(self._trials.values())

    def _pruned(self, causes: list[int]) -> list[int]:
        """Those that hold given each other. The weakest goes first, so two rivals never remove each other."""
        while failed := [cause for cause in reversed(causes) if not self._holds(cause, causes)]:
            failed.sort(key=lambda cause: -(self._trials[cause].outcome.p_value or math.inf))
            for cause in failed:
                if not self._holds(cause, causes):
                    causes = [other for other in causes if other != cause]
        return causes

    def _grown(self, causes: list[int], glance: _Glance, allowed: Sequence[int]) -> list[int]:
        """The causes and the untried candidates that hold, the most promising taken first."""
        screen = self._screen
        while True:
            hopeful = (~(glance.p_values > self._level) | (screen.usable < NEARLY_COMPLETE)).tolist()
            promise = np.nan_to_num(glance.promise).round(4)
            queue = [cause for cause in allowed if hopeful[cause] and cause not in self._trials]
            queue.sort(key=lambda cause: HOP_COST * screen.variables[cause].path.hops - promise[cause])
            found = next((cause for cause in queue if self._holds(cause, causes)), None)
            if found is None:
                return causes
            causes = sorted([*causes, found])
            glance = self._glance(causes)

    def _holds(self, cause: int, causes: Sequence[int]) -> bool:
        """Run the calibrated test of one candidate given the others, unless it has just been run."""
        screen = self._screen
        given = [other for other in causes if other != cause and screen.usable[other] >= NEARLY_COMPLETE]
        for other in sorted(set(causes) - {cause, *given}):
            if not _Glance.at(screen.pooled.towards(other), given).p_values[cause] > RELATED:
                given.append(other)
        x, others = screen.variables[cause], tuple(screen.variables[other] for other in sorted(given))
        if cause not in self._trials or self._trials[cause].given != others:
            regression = self._regressions.get(
                frozenset([cause, *given]), lambda: Regression(self._test, screen.effect, (x, *others))
            )
            self._trials[cause] = Trial(x, screen.effect, others, regression.outcome(x, others))
        p_value = self._trials[cause].outcome.p_value
        return p_value is not None and p_value <= self._level

    def _glance(self, causes: Sequence[int]) -> _Glance:
        """Pooled or within periods, whichever the test would go by."""
        screen = self._screen
        pooled = _Glance.at(screen.pooled, causes)
        if not (screen.within and screen.within.width):
            return pooled
        within, first = _Glance.at(screen.within, causes), screen.pooled.layout.first
        varies = screen.within.gram.diagonal()[first] >= LEAST_WITHIN * screen.pooled.gram.diagonal()[first]
        refutes = varies & (within.p_values > SUPPORT) & ~(pooled.p_values > self._level)
        return _Glance(*np.where(refutes | (within.p_values <= self._level), within, pooled))

    def _untestable(self, cause: int) -> Trial:
        screen, x = self._screen, self._screen.variables[cause]
        together, still = int(screen.together[cause]), x if screen.pooled.width else screen.effect
        reason = obstacle(x, screen.effect, together) or f"{still} has no variation to test"
        return Trial(x, screen.effect, (), Outcome(None, rows=together, reason=reason))
