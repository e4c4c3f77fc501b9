"""The calibrated test's verdict on each candidate cause of one effect."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from trcd_asp.discovery.screening import Screen
from trcd_asp.independence.protocol import Outcome, Trial
from trcd_asp.independence.regression import FEWEST_ROWS, LEAST_WITHIN, SUPPORT, RegressionTest

NEARLY_COMPLETE = 0.8
"""A variable that is missing on more rows than this leaves is given only where it may explain something."""

RELATED = 0.01


class Confirmation:
    """Tests each proposed cause given the others, and then each candidate that they leave a chance."""

    def __init__(self, test: RegressionTest, screen: Screen, level: float) -> None:
        self._test, self._screen, self._level = test, screen, level
        self.kept: dict[int, Trial] = {}
        self.dropped: dict[int, Trial] = {}
        """Rejected or untestable."""

    def run(self, proposed: Collection[int], allowed: Sequence[int]) -> None:
        """Settle every allowed candidate."""
        self._prune(sorted(proposed))
        while True:
            waiting = [cause for cause in allowed if cause not in self.kept and cause not in self.dropped]
            hopeful, hopeless = self._sift(waiting)
            for cause in hopeful:
                trial = self._trial(cause, list(self.kept))
                if self._holds(trial):
                    self._prune(sorted([*self.kept, cause]))
                    break
                self.dropped[cause] = trial
            else:
                self.dropped.update(hopeless)
                return

    def _holds(self, trial: Trial) -> bool:
        return trial.outcome.p_value is not None and trial.outcome.p_value <= self._level

    def _prune(self, causes: list[int]) -> None:
        """Keep those that hold given each other. The weakest goes first, so two rivals never remove each other."""
        while True:
            self.kept = {cause: self._trial(cause, [c for c in causes if c != cause]) for cause in causes}
            failed = [cause for cause in reversed(causes) if not self._holds(self.kept[cause])]
            if not failed:
                return
            failed.sort(key=lambda cause: -(self.kept[cause].outcome.p_value or math.inf))
            for cause in failed:
                given = [other for other in causes if other != cause]
                trial = self.kept[cause] if cause == failed[0] else self._trial(cause, given)
                if not self._holds(trial):
                    self.dropped[cause], causes = trial, given

    def _trial(self, cause: int, others: Sequence[int]) -> Trial:
        screen = self._screen
        given = [other for other in others if screen.usable[other] >= NEARLY_COMPLETE]
        for other in set(others) - set(given):
            moments = screen.pooled.towards(other)
            if not moments.p_values(moments.scan(given))[cause] > RELATED:
                given = [*given, other]
        x, variables = screen.variables[cause], tuple(screen.variables[other] for other in sorted(given))
        return Trial(x, screen.effect, variables, self._test(x, screen.effect, variables))

    def _sift(self, waiting: list[int]) -> tuple[list[int], Iterator[tuple[int, Trial]]]:
        """Those that need the full test, the strongest first, and the plain regression's verdict on the rest."""
        screen, level = self._screen, self._level
        scan = screen.pooled.scan(self.kept)
        p_values, shares = screen.pooled.p_values(scan), scan.shares
        hopeful = ~(p_values > level)
        if screen.within and screen.within.width:
            inside = screen.within.scan(self.kept)
            inner = screen.within.p_values(inside)
            first = screen.pooled.layout.first
            varies = (
                screen.within.gram.diagonal()[first] > LEAST_WITHIN * screen.pooled.gram.diagonal()[first]
            )
            refuted = hopeful & varies & (inner > SUPPORT)
            hopeful = hopeful & ~refuted | (inner <= level)
            p_values, shares = np.where(refuted, inner, p_values), np.where(refuted, inside.shares, shares)
        hopeful |= screen.usable < NEARLY_COMPLETE
        hopeful |= screen.together < 2 * FEWEST_ROWS
        given = tuple(screen.variables[cause] for cause in self.kept)
        needed = hopeful.tolist()

        def verdicts() -> Iterator[tuple[int, Trial]]:
            chances, strengths = p_values.round(12).tolist(), np.sqrt(shares).round(6).tolist()
            for cause in waiting:
                if not needed[cause]:
                    outcome = Outcome(chances[cause], strengths[cause], rows=screen.pooled.rows)
                    yield cause, Trial(screen.variables[cause], screen.effect, given, outcome)

        strength = np.nan_to_num(shares).round(9)
        return sorted(
            (cause for cause in waiting if needed[cause]), key=lambda cause: -strength[cause]
        ), verdicts()
