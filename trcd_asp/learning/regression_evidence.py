"""What the data say about each unshielded triple."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby

import numpy as np

from trcd_asp.citests.evidence import Evidence, Weigh
from trcd_asp.citests.protocol import Outcome, Trial
from trcd_asp.citests.regression import Regression, RegressionTest, rounded
from trcd_asp.learning.screening import COMPLETE
from trcd_asp.learning.selection import Family, Selection
from trcd_asp.model.paths import Variable
from trcd_asp.orientation.triples import Triple
from trcd_asp.tables.dataset import Floats

MOST_ROWS = 1_000_000
"""For all triples of one item together. Their paths are long, so past this they use a sample of its rows."""

SMALLEST_SAMPLE = 10_000
DECISIVE, NEGLIGIBLE = 4, 0.4


def weigh_by_regression(test: RegressionTest, selection: Selection) -> Weigh:
    """Test a triple's ends with and without its middle. It is a collider if they are independent without.

    The weight is the log of the likelihood ratio of the two independencies.
    """
    return partial(_weigh, test, selection)


def _weigh(test: RegressionTest, selection: Selection, triples: Sequence[Triple]) -> list[Evidence]:
    # Only the later end has a separating set among its own neighbours.
    places = {effect: place for place, effect in enumerate(selection.families)}
    asked = [each for each in triples if each.x.path.lag or places.get(each.x.owner, -1) <= places[each.y]]
    test = _sampled(test, Counter(triple.y.path.base for triple in asked))
    verdicts: dict[Triple, Evidence] = {}
    for y, group in groupby(sorted(asked, key=lambda triple: triple.y), key=lambda triple: triple.y):
        judge = _Judge(test, selection.families[y])
        verdicts |= {triple: judge.evidence(triple) for triple in sorted(group)}
    return [verdicts.get(triple, Evidence()) for triple in triples]


def _sampled(test: RegressionTest, counts: Counter[str]) -> RegressionTest:
    sample = {}
    for item, count in counts.items():
        rows = test.regressors.sample.get(item, np.arange(len(test.data.tables[item])))
        if len(rows) > 2 * (size := max(MOST_ROWS // count, SMALLEST_SAMPLE)):
            sample[item] = np.sort(np.random.default_rng(0).choice(rows, size, replace=False))
    return RegressionTest(test.data, test.curved, {**test.regressors.sample, **sample}) if sample else test


class _Judge:
    """Weighs the triples that end in one effect."""

    def __init__(self, test: RegressionTest, family: Family) -> None:
        self._test, self._family, self._screen = test, family, family.screen
        self._scans: dict[frozenset[int], tuple[Floats, Floats, Floats]] = {}

    def evidence(self, triple: Triple) -> Evidence:
        x, middle, y, _ = triple
        others = tuple(variable for variable in self._family.given if variable not in (middle, x))
        sets = others, (*others, middle)
        # Where no instances are tied, no correction could overturn a wide gap, or open one where none is.
        if self._test.kinship(y.path.base).untied and self._complete((x, middle, *others)):
            quick = _verdict(
                [Trial(x, y, given, self._plain(x, given)) for given in sets], self._family.level
            )
            if quick.weight > DECISIVE or (quick.collider is not None and quick.weight < NEGLIGIBLE):
                return quick
        regression = Regression(self._test, y, (x, *others, middle))
        trials = [Trial(x, y, given, regression.fit(x, given, self._family.within).outcome) for given in sets]
        return _verdict(trials, self._family.level)

    def _complete(self, variables: Sequence[Variable]) -> bool:
        places, usable = self._screen.places, self._screen.usable
        return all(each in places and usable[places[each]] >= COMPLETE for each in variables)

    def _plain(self, x: Variable, given: Sequence[Variable]) -> Outcome:
        """The screen's test, in which one regression on a set serves every x."""
        moments, places = self._screen.pooled, self._screen.places
        held = frozenset(places[each] for each in given)
        if held not in self._scans:
            scan = moments.scan(held)
            self._scans[held] = moments.p_values(scan), np.sqrt(scan.shares), moments.gains(scan)
        p_value, strength, statistic = (rounded(values[places[x]]) for values in self._scans[held])
        return (
            Outcome(None) if math.isnan(p_value) else Outcome(p_value, strength, 0, moments.rows, statistic)
        )


def _verdict(pair: Sequence[Trial], level: float) -> Evidence:
    """From the trial without the middle, and the one with it."""
    trials = tuple(pair)
    statistics = [trial.outcome.statistic for trial in trials if trial.outcome.statistic is not None]
    if len(statistics) < 2:
        return Evidence(trials=trials)
    gap = statistics[1] - statistics[0]
    if not trials[0 if gap > 0 else 1].outcome.independent(level):
        return Evidence(trials=trials)
    return Evidence(gap > 0, abs(gap) / 2, trials)
