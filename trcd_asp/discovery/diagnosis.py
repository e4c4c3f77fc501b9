"""Attributes that no test can say much about: constants, copies, exact functions and rare values."""

from collections.abc import Iterator, Sequence

import numpy as np

from trcd_asp.data.dataset import Data, Finding, Floats
from trcd_asp.discovery.screening import Screen, allow_for_ties, by_item, screen
from trcd_asp.discovery.stepwise import Stepwise
from trcd_asp.independence.regression import FEWEST_ROWS, RegressionTest, obstacle
from trcd_asp.model.paths import Variable
from trcd_asp.reasoning.candidates import Candidates, candidates

EXACT = 1e-9
"""An attribute with a smaller share of unexplained variance is a function of others, up to rounding."""

_STRONG = 0.1
_SAMPLE = 64
_LEAST_STEPS = 12


def diagnose(data: Data, *, hops: int = 3, lag: int = 1) -> tuple[Finding, ...]:
    """What `learn` would find wrong with the attributes, without its search."""
    test, possible = RegressionTest(data), candidates(data.schema, hops, lag if data.temporal else 0)
    return tuple(finding for group in by_item(possible) for finding in survey(test, 0.01, group)[1])


def survey(test: RegressionTest, alpha: float, possible: Candidates) -> tuple[list[Stepwise], list[Finding]]:
    """Start the search of each effect of one item, and say what stands in its way."""
    searches: list[Stepwise] = []
    profiles: dict[int, list[Floats]] = {}
    for each in screen(test, possible):
        search = Stepwise(each, alpha / max(len(each.causes), 1))
        tied = allow_for_ties(test, each, search.blanket, profiles)
        searches.append(Stepwise(each, search.level) if tied else search)
    findings = [finding for search in searches for finding in _rare(test, search.screen)]
    ties: dict[frozenset[Variable], Finding] = {}
    for variables, finding in (*_linear(searches), *_monotone(test, searches)):
        ties.setdefault(frozenset(variables), finding)
    return searches, findings + list(ties.values())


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
        for cause in np.array(each.causes, int)[each.together[each.causes] < FEWEST_ROWS]:
            other = each.variables[cause]
            if other.canonical and other < effect and len(test.regressors.effect(other).values):
                yield Finding("untestable", str(effect), obstacle(other, effect, each.together[cause]))


def _linear(searches: Sequence[Stepwise]) -> Iterator[tuple[list[Variable], Finding]]:
    """Copies, and attributes that a regression on others at the same time fits exactly."""
    for search in searches:
        each, effect = search.screen, search.screen.effect
        if each.original is not None:
            original = each.variables[each.original]
            yield (
                [effect, original],
                Finding("copy", str(effect), f"it repeats {original}, which stands for both"),
            )
    for search in searches:
        each, effect = search.screen, search.screen.effect
        if search.blanket and each.pooled.scan(search.blanket).unexplained < EXACT:
            parts = [each.variables[cause] for cause in sorted(search.blanket)]
            if not all(part.path.lag for part in parts) or len(parts) == 1:
                message = f"it is an exact linear function of {', '.join(map(str, parts))}"
                yield [effect, *parts], Finding("function", str(effect), message)


def _monotone(test: RegressionTest, searches: Sequence[Stepwise]) -> Iterator[tuple[list[Variable], Finding]]:
    """Attributes that rise or fall with their strongest cause, or with its sum, without exception."""
    for search in searches:
        each, effect = search.screen, search.screen.effect
        alone = np.nan_to_num(each.pooled.scan(()).shares)
        strongest = sorted(search.blanket, key=lambda cause: (-round(alone[cause], 6), cause))[:1]
        for cause in (each.variables[cause] for cause in strongest if alone[cause] > _STRONG):
            size, _, first = test.regressors.summary(cause)
            second = test.regressors.summary(effect)[2]
            for words, count in [("", 1), ("the sum of ", size)][: 1 + bool(cause.path.hops)]:
                if first.shape[1] == second.shape[1] == 1 and _in_step(first[:, 0] * count, second[:, 0]):
                    message = f"it is an exact function of {words}{cause}"
                    yield [effect, cause], Finding("function", str(effect), message)


def _in_step(first: Floats, second: Floats) -> bool:
    """Whether the second changes only when the first does, and always the same way."""
    pairs = np.array([first, second])
    pairs = pairs.compress(~np.isnan(pairs).any(axis=0), axis=1)
    for sample in (pairs[:, :_SAMPLE], pairs):
        steps = np.diff(sample[:, sample[0].argsort()])
        moves = np.sign(steps) * (
            np.abs(steps) > EXACT * np.abs(sample).max(axis=1, keepdims=True, initial=0)
        )
        ways = moves.prod(axis=0)[moves[1] != 0]
        if abs(ways.sum()) < len(ways):
            return False
    return len(ways) >= _LEAST_STEPS
