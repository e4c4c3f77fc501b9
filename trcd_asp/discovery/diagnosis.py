"""Attributes that no test can say much about: constants, copies, exact functions and rare values."""

from collections.abc import Iterator, Sequence

import numpy as np

from trcd_asp.data.dataset import Data, Finding, Integers
from trcd_asp.data.terminal_sets import TerminalSets
from trcd_asp.discovery.screening import Screen, by_item, screen
from trcd_asp.discovery.stepwise import Stepwise
from trcd_asp.independence.regression import FEWEST_ROWS, RegressionTest, obstacle
from trcd_asp.model.paths import Variable
from trcd_asp.reasoning.candidates import Candidates, candidates

EXACT = 1e-9
"""An attribute with a smaller share of unexplained variance is a function of others, up to rounding."""

_SAMPLE = 64
_LEAST_STEPS = 12


def diagnose(data: Data, *, hops: int = 3, lag: int = 1) -> tuple[Finding, ...]:
    """What `learn` would find wrong with the attributes, without its search."""
    test, possible = RegressionTest(data), candidates(data.schema, hops, lag if data.temporal else 0)
    return tuple(finding for group in by_item(possible) for finding in survey(test, 0.01, group)[1])


def survey(test: RegressionTest, alpha: float, possible: Candidates) -> tuple[list[Stepwise], list[Finding]]:
    """Start the search of each effect of one item, and say what stands in its way."""
    searches = [Stepwise(each, alpha / max(len(each.causes), 1)) for each in screen(test, possible)]
    findings = [finding for search in searches for finding in _rare(test, search.screen)]
    ties: dict[frozenset[Variable], Finding] = {}
    for variables, finding in (*_linear(searches), *_monotone(test.regressors.sets, searches)):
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


def _monotone(sets: TerminalSets, searches: Sequence[Stepwise]) -> Iterator[tuple[list[Variable], Finding]]:
    """Attributes that rise or fall with one of their strongest causes, or with its sum, without exception."""
    for search in searches:
        effect = search.screen.effect
        rows = len(sets.data.tables[effect.path.base])
        sample = np.unique(np.linspace(0, rows - 1, min(rows, _SAMPLE)).astype(np.int64))
        for cause in (search.screen.variables[cause] for cause in sorted(search.blanket)):
            for summed in (False, True) if cause.path.hops else (False,):
                if all(_in_step(sets, cause, effect, summed, chosen) for chosen in (sample, None)):
                    message = f"it is an exact function of {'the sum of ' * summed}{cause}"
                    yield [effect, cause], Finding("function", str(effect), message)


def _in_step(
    sets: TerminalSets, cause: Variable, effect: Variable, summed: bool, rows: Integers | None
) -> bool:
    size, _, values = sets.summary(cause.path, [cause.attribute], rows)
    first = values[cause.attribute] * (size[:, None] if summed else 1)
    second = sets.summary(effect.path, [effect.attribute], rows).values[effect.attribute]
    pairs = np.hstack([first, second])
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    if pairs.shape[1] != 2 or len(pairs) <= _LEAST_STEPS:
        return False
    steps = np.diff(pairs[pairs[:, 0].argsort()], axis=0)
    moves = np.sign(steps) * (np.abs(steps) > EXACT * np.abs(pairs).max(axis=0))
    ways = moves[moves[:, 1] != 0].prod(axis=1)
    return len(ways) >= _LEAST_STEPS and bool(abs(ways.sum()) == len(ways))
