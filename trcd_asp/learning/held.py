"""The context that the score's equations hold, in words."""

from collections import defaultdict
from collections.abc import Iterator

from scipy.special import chdtrc

from trcd_asp.citests.choice import KINDS
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.score import ScoreSearch
from trcd_asp.model.glossary import Glossary
from trcd_asp.model.paths import Variable, short
from trcd_asp.results.records import Held
from trcd_asp.stats.absorb import Grouping
from trcd_asp.stats.terms import DETERMINISTIC, Term
from trcd_asp.support.wording import listed
from trcd_asp.tables.dataset import Data

_GROUPINGS = {
    "instance": ("each instance's own level", "instances differ lastingly"),
    "own trend": ("each instance's own trend", "instances drift apart"),
    "period": ("the period", "whole periods move"),
    "neighbour": ("", "rows that share it are alike"),
}

_SEASONS = {"hour": "the hour of the day", "weekday": "the day of the week", "month": "the month of the year"}


def describe_context(test: RegressionTest, score: ScoreSearch) -> tuple[Held, ...]:
    """Each context once, with the attributes that it was held for."""
    needs: dict[tuple[str, str], dict[Variable, tuple[float, str]]] = defaultdict(dict)
    for effect in sorted(score.families):
        for kind, name, p_value, reason in _contexts(test, score, effect):
            needs[kind, name][effect] = p_value, reason if test.kinds is None else "as asked"
    return tuple(
        Held(kind, name, tuple(map(short, found)), min(found.values())[1])
        for (kind, name), found in sorted(needs.items(), key=lambda each: (KINDS.index(each[0][0]), each[0]))
    )


def _contexts(
    test: RegressionTest, score: ScoreSearch, effect: Variable
) -> Iterator[tuple[str, str, float, str]]:
    """The kind and the name of each, with the p-value that showed the need and that reason in words."""
    equations = score.families[effect].equations
    for grouping, p_value in equations.groupings.items():
        reason = f"{_GROUPINGS[grouping.kind][1]}, beyond what the past and linked rows explain"
        yield grouping.kind, _grouping_name(test.data, grouping), p_value or 0, _with_p_value(reason, p_value)
    search, chosen = equations.selection(effect), score.chosen[effect]
    for place in sorted(chosen):
        term = equations.gram.terms[place]
        if term.kind == "level":
            reason = f"it explains {short(effect)} better than further lags do"
            yield "level", "a slowly moving hidden level", 0, reason
        if term.kind == "reading":
            reason = f"it explains {short(effect)} better than further causes do"
            yield "level", f"the level behind noisy readings of {short(term.variables[0].owner)}", 0, reason
        if term.kind in DETERMINISTIC:
            gain = max(search[chosen - {place}].deviance - search[chosen].deviance, 0)
            p_value = float(chdtrc(equations.gram.ranks[place], gain))
            reason = _with_p_value(f"it shows in {short(effect)}, beyond what its causes explain", p_value)
            yield DETERMINISTIC[term.kind], _term_name(test.data, term), p_value, reason
    if test.kinds and "trend" in test.kinds and equations.frame.timed:
        yield "trend", _term_name(test.data, Term("trend")), 0, ""
    for number, factor in enumerate(test.held_factors(effect), 1):
        leading = listed([*map(short, factor.detail.leading)], 4)
        yield (
            "factor",
            f"common factor {number}",
            0,
            f"a hidden factor moves many columns, most of all {leading}",
        )


def _with_p_value(reason: str, p_value: float | None) -> str:
    return f"{reason} (p = {p_value:.2g})" if p_value else reason


def _grouping_name(data: Data, grouping: Grouping) -> str:
    if grouping.path:
        return Glossary(data.schema).holders(grouping.path)[0].replace("this", "each", 1)
    return _GROUPINGS[grouping.kind][0]


def _term_name(data: Data, term: Term) -> str:
    if term.kind == "trend":
        return "a smooth trend"
    if term.kind == "shift":
        return f"a break at {data.period_name(term.detail)}"
    if term.detail in _SEASONS:
        return f"a seasonal cycle by {_SEASONS[term.detail]}"
    return f"a seasonal cycle of {term.detail:.3g} periods"
