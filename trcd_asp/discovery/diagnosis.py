"""Attributes that no test can say much about: constants, copies, exact functions and rare values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from trcd_asp.data.dataset import Data, Finding, Floats
from trcd_asp.discovery.screening import Screen, allow_for_ties, by_item, screen
from trcd_asp.discovery.stepwise import Stepwise, level
from trcd_asp.independence.regression import FEWEST_ROWS, RegressionTest, obstacle
from trcd_asp.model.paths import Variable
from trcd_asp.reasoning.candidates import Candidates, candidates

EXACT = 1e-9
"""An attribute with a smaller share of unexplained variance is a function of others, up to rounding."""

_UNTRENDED = 0.1
_SAMPLE = 64
_LEAST_STEPS = 12


def diagnose(data: Data, *, hops: int = 3, lag: int = 1) -> tuple[Finding, ...]:
    """What `learn` would find wrong with the attributes, without its search."""
    test, possible = RegressionTest(data), candidates(data.schema, hops, lag if data.temporal else 0)
    return tuple(finding for group in by_item(possible) for finding in survey(test, 0.01, group)[1])


def survey(test: RegressionTest, alpha: float, possible: Candidates) -> tuple[list[Stepwise], list[Finding]]:
    """Start the search of each effect of one item, and say what stands in its way."""
    searches: dict[Variable, Stepwise] = {}
    profiles: dict[int, list[Floats]] = {}
    for each in screen(test, possible):
        search = Stepwise(each, level(alpha, each))
        tied = allow_for_ties(test, each, search.blanket, profiles)
        searches[each.effect] = Stepwise(each, search.level) if tied else search
    findings = [finding for search in searches.values() for finding in _rare(test, search.screen)]
    relations = dict(_linear(list(searches.values()))[::-1])
    for effect, search in searches.items():
        for cause, summed in _monotone(test, search):
            variable = search.screen.variables[cause]
            message = f"it is an exact function of {'the sum of ' * summed}{variable}"
            relations.setdefault(frozenset([effect, variable]), Finding("function", str(effect), message))
            if summed:  # no regression on the mean could tell that it has no other cause
                searches[effect] = Stepwise(replace(search.screen, original=cause), search.level)
    return list(searches.values()), findings + sorted(relations.values())


def _rare(test: RegressionTest, each: Screen) -> Iterator[Finding]:
    effect, own = each.effect, test.regressors.effect(each.effect)
    column = test.data.tables[effect.path.base].columns[effect.attribute]
    values = int(np.count_nonzero(own.usable))
    if values < FEWEST_ROWS:
        yield Finding("untestable", str(effect), f"it has {values} values; a test needs {FEWEST_ROWS}")
    elif not len(own.values):
        if column.aggregate != "sum":  # a constant that is summed counts the members of a set
            yield Finding("constant", str(effect), "it never varies, so it gets no edge")
    elif not each.pooled.width:
        yield Finding("untestable", str(effect), "it follows time alone, so it gets no edge")
    else:
        yield from _seldom_together(each)


def _seldom_together(each: Screen) -> Iterator[Finding]:
    """Each attribute of the same item that is too seldom seen with the effect, and a count of other causes."""
    effect, rare = each.effect, (each.together < FEWEST_ROWS).tolist()
    obstacles = {
        each.variables[c]: obstacle(each.variables[c], effect, each.together[c])
        for c in each.causes
        if rare[c]
    }
    for cause, reason in obstacles.items():
        if cause.canonical and cause < effect:
            yield Finding("untestable", str(effect), reason)
    if far := [reason for cause, reason in obstacles.items() if not cause.canonical]:
        message = f"{len(far)} of its {len(each.causes)} candidate causes cannot be tested; for one, {far[0]}"
        yield Finding("untestable", str(effect), message)


def _linear(searches: Sequence[Stepwise]) -> list[tuple[frozenset[Variable], Finding]]:
    """Copies, then attributes that a regression fits exactly. Of one relation, the likeliest total comes first."""
    copies, functions = [], []
    for search in searches:
        each, effect = search.screen, search.screen.effect
        if each.original is not None:
            original = each.variables[each.original]
            message = f"it repeats {original}, which stands for both"
            copies.append((frozenset([effect, original]), Finding("copy", str(effect), message)))
        elif search.blanket and each.pooled.scan(search.blanket).unexplained < EXACT:
            parts = [each.variables[cause] for cause in sorted(search.blanket)]
            finding = Finding(
                "function", str(effect), f"it is an exact linear function of {', '.join(map(str, parts))}"
            )
            closeness = round(each.pooled.scan(()).shares[sorted(search.blanket)].sum(), 6)
            functions.append((-closeness, finding, frozenset([effect, *parts])))
    return copies + [(variables, finding) for _, finding, variables in sorted(functions)]


def _monotone(test: RegressionTest, search: Stepwise) -> Iterator[tuple[int, bool]]:
    """Each close correlate that the effect rises or falls with without exception; and whether it takes a sum."""
    each, alone = search.screen, search.screen.pooled.scan(())
    if alone.unexplained < _UNTRENDED:  # any two series that only rise are in step
        return
    shares = np.nan_to_num(alone.shares).round(6).tolist()
    ranked = sorted(
        (c for c in each.causes if shares[c] and not each.variables[c].path.lag), key=lambda c: -shares[c]
    )
    near = [cause for cause in ranked if 0 < each.variables[cause].path.hops <= 2]
    for cause in dict.fromkeys(ranked[:1] + near[:3]):
        (size, _, first), (_, _, second) = map(test.regressors.summary, (each.variables[cause], each.effect))
        if first.shape[1] == second.shape[1] == 1:
            if _in_step(first[:, 0], second[:, 0]):
                yield cause, False
            elif size.max() > 1 and _in_step(first[:, 0] * size, second[:, 0]):
                yield cause, True


def _in_step(first: Floats, second: Floats) -> bool:
    """Whether the second changes only when the first does, and always the same way."""
    for rows in (slice(_SAMPLE), slice(None)):
        sample = np.array([first[rows], second[rows]])
        sample = sample.compress(~np.isnan(sample).any(axis=0), axis=1)
        steps = np.diff(sample[:, sample[0].argsort()])
        moves = np.sign(steps) * (
            np.abs(steps) > EXACT * np.abs(sample).max(axis=1, keepdims=True, initial=0)
        )
        ways = moves.prod(axis=0)[moves[1] != 0]
        if abs(ways.sum()) < len(ways):
            return False
    return len(ways) >= _LEAST_STEPS
