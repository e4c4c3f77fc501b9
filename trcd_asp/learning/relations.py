"""Attributes that are copies or exact functions of other variables."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.screening import Screen
from trcd_asp.learning.stepwise import Stepwise
from trcd_asp.model.paths import Variable
from trcd_asp.tables.dataset import Finding, Floats

EXACT = 1e-9
"""An attribute with a smaller share of unexplained variance is a function of others."""

NEARLY_EXACT = 1e-3
"""Or this, if rounding to its own last digit would leave as much."""

_TOTAL = 0.9
"""A total's squared correlations with its parts add up to 1 or more, unless the parts offset each other."""

_UNTRENDED = 0.1
_SAMPLE = 64
_LEAST_STEPS = 12


class Relation(NamedTuple):
    """An effect that follows exactly from some parts, which are places in its screen."""

    effect: Variable
    parts: list[int]
    derived: bool
    """Whether the effect was plainly computed from the parts, and not one of them from the rest."""
    members: frozenset[Variable]
    finding: Finding


def relations(test: RegressionTest, searches: Sequence[Stepwise]) -> list[Relation]:
    """Those of one item's attributes, each once."""
    copies = [
        _relation(each, [each.original], "copy", "it repeats {}, which stands for both", derived=True)
        for each in (search.screen for search in searches)
        if each.original is not None
    ]
    linear = sorted(filter(None, (_linear(test, search) for search in searches)), reverse=True)
    monotone = [relation for search in searches for relation in _monotone(test, search)]
    distinct: dict[frozenset[Variable], Relation] = {}
    for relation in (*copies, *(relation for *_, relation in linear), *monotone):
        distinct.setdefault(relation.members, relation)
    return list(distinct.values())


def _relation(each: Screen, parts: list[int], kind: str, message: str, derived: bool) -> Relation:
    variables = [each.variables[part] for part in parts]
    finding = Finding(kind, str(each.effect), message.format(", ".join(map(str, variables))))
    return Relation(each.effect, parts, derived, frozenset([each.effect, *variables]), finding)


def _linear(test: RegressionTest, search: Stepwise) -> tuple[float, int, Relation] | None:
    """An exact regression, after the signs that the effect is the computed one: closeness, a long name."""
    each, parts = search.screen, sorted(search.blanket)
    if not parts or each.original is not None or (left := each.pooled.scan(parts).unexplained) > NEARLY_EXACT:
        return None
    if left > EXACT:
        values = test.regressors.effect(each.effect)
        if left > np.diff(np.unique(values.values[0, values.usable])).min() ** 2 / 8:
            return None
    closeness = round(float(each.pooled.scan(()).shares[parts].sum()), 4)
    derived = closeness > _TOTAL and all(each.variables[part].canonical for part in parts)
    relation = _relation(each, parts, "function", "it is an exact linear function of {}", derived)
    return closeness, len(each.effect.attribute), relation


def _monotone(test: RegressionTest, search: Stepwise) -> Iterator[Relation]:
    """The close correlates, or their sums, that the effect rises or falls with without exception."""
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
                yield _relation(each, [cause], "function", "it is an exact function of {}", derived=False)
            elif size.max() > 1 and _in_step(first[:, 0] * size, second[:, 0]):
                yield _relation(
                    each, [cause], "function", "it is an exact function of the sum of {}", derived=True
                )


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
