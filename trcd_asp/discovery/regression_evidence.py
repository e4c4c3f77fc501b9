"""What the data say about each unshielded triple."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from trcd_asp.discovery.selection import Family, Selection
from trcd_asp.independence.evidence import Evidence, Weigh
from trcd_asp.independence.protocol import Trial
from trcd_asp.independence.regression import Regression, RegressionTest
from trcd_asp.reasoning.triples import Triple

MOST_ROWS = 1_000_000
"""For all triples of one item together. Their paths are long, so past this they use a sample of its rows."""

SMALLEST_SAMPLE = 10_000
DECISIVE = 10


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
    verdicts = {triple: _judge(test, selection.families[triple.y], triple) for triple in sorted(asked)}
    return [verdicts.get(triple, Evidence()) for triple in triples]


def _sampled(test: RegressionTest, counts: Counter[str]) -> RegressionTest:
    sample = {}
    for item, count in counts.items():
        rows = test.regressors.sample.get(item, np.arange(len(test.data.tables[item])))
        if len(rows) > 2 * (size := max(MOST_ROWS // count, SMALLEST_SAMPLE)):
            sample[item] = np.sort(np.random.default_rng(0).choice(rows, size, replace=False))
    return RegressionTest(test.data, test.curved, {**test.regressors.sample, **sample}) if sample else test


def _judge(test: RegressionTest, family: Family, triple: Triple) -> Evidence:
    x, middle, y = triple.x, triple.middle, triple.y
    others = tuple(variable for variable in family.given if variable not in (middle, x))
    regression = Regression(test, y, (x, *others, middle))
    sets = others, (*others, middle)
    # Where no instances are tied, no correction could overturn a wide gap.
    for quick in (True, False) if test.kinship(y.path.base).untied else (False,):
        outcomes = [
            regression.plain(x, given) if quick else regression.fit(x, given, family.within).outcome
            for given in sets
        ]
        trials = tuple(
            Trial(x, y, given, outcome) for given, outcome in zip(sets, outcomes, strict=True) if outcome
        )
        evidence = _verdict(trials, family.level)
        if evidence.weight > DECISIVE:
            break
    return evidence


def _verdict(trials: tuple[Trial, ...], level: float) -> Evidence:
    """From the trial without the middle, and the one with it."""
    statistics = [trial.outcome.statistic for trial in trials if trial.outcome.statistic is not None]
    if len(statistics) < 2:
        return Evidence(trials=trials)
    gap = statistics[1] - statistics[0]
    if not trials[0 if gap > 0 else 1].outcome.independent(level):
        return Evidence(trials=trials)
    return Evidence(gap > 0, abs(gap) / 2, trials)
