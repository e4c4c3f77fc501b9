"""Attributes that are copies or exact functions of other variables."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.regression.family import Family
from trcd_asp.regression.stepwise import Chosen
from trcd_asp.tables.dataset import Finding, Floats

EXACT = 1e-9
"""An attribute with a smaller share of unexplained variance is a function of others."""

NEARLY_EXACT = 0.02
"""Or this, if rounding to the last digits shown would leave as much."""

_TOTAL = 0.9
"""A total's squared correlations with its parts add up to 1 or more, unless the parts offset each other."""

_UNTRENDED = 0.1
_SAMPLE = 64
_LEAST_STEPS = 12
_MOST_ROWS = 20_000


class Identity(NamedTuple):
    """An effect that follows exactly from some parts, which are places in its screen."""

    effect: Variable
    parts: list[int]
    derived: bool
    """Whether the effect was plainly computed from the parts, and not one of them from the rest."""
    members: frozenset[Variable]
    finding: Finding
    closed: bool = False
    """Whether the members are shares of a constant total, which ties each to every other."""


def identities(blankets: Sequence[tuple[Family, Chosen]]) -> list[Identity]:
    """Those of one item's attributes, each once."""
    copies = [identity for family, _ in blankets for identity in _copy(family)]
    linear = sorted(filter(None, (_linear(*blanket) for blanket in blankets)), reverse=True)
    monotone = [identity for family, _ in blankets for identity in _monotone(family)]
    distinct: dict[frozenset[Variable], Identity] = {}
    for identity in (*copies, *(identity for *_, identity in linear), *monotone):
        distinct.setdefault(identity.members, identity)
    return list(distinct.values())


def _identity(family: Family, parts: list[int], kind: str, message: str, derived: bool) -> Identity:
    variables = family.variables(parts)
    finding = Finding(kind, str(family.effect), message.format(", ".join(map(str, variables))))
    return Identity(family.effect, parts, derived, frozenset([family.effect, *variables]), finding)


def _copy(family: Family) -> Iterator[Identity]:
    screen = family.screen
    original = screen.twins[own := screen.places[family.effect]]
    if original < own and original in family.causes:
        yield _identity(family, [original], "copy", "it repeats {}, which stands for both", derived=True)


def _correlations(family: Family) -> Floats:
    """The squared correlation of each variable with the effect."""
    return np.asarray(-np.expm1(-family.moments.alone.gains / max(family.moments.free, 1)))


def _linear(family: Family, blanket: Chosen) -> tuple[float, int, Identity] | None:
    """An exact regression, after the signs that the effect is the computed one: closeness, a long name."""
    parts, moments = sorted(blanket), family.moments
    if not parts or moments.scan(parts).unexplained > NEARLY_EXACT * moments.alone.unexplained:
        return None
    if (weights := _exact(family, parts)) is None:
        return None
    closeness = round(float(_correlations(family)[parts].sum()), 4)
    local = all(each.canonical for each in family.variables(parts))
    closed = local and closeness <= _TOTAL and len(weights) > 2 and np.allclose(weights, 1, atol=0.05)
    message = "it is an exact linear function of {}" + ": together they make a constant total" * closed
    identity = _identity(family, parts, "function", message, local and closeness > _TOTAL)
    return closeness, len(family.effect.attribute), identity._replace(closed=closed)


def _exact(family: Family, parts: list[int]) -> Floats | None:
    """The weights under which the effect and its parts are constant but for rounding, if there are any."""
    regressors = family.screen.designs.regressors
    blocks = [regressors.summary(each)[2] for each in (family.effect, *family.variables(parts))]
    if blocks[0].shape[1] > 1:
        return np.zeros(0) if family.moments.scan(parts).unexplained <= EXACT else None
    values = np.hstack(blocks)[:: len(blocks[0]) // _MOST_ROWS + 1]
    values = np.unique(values[~np.isnan(values).any(axis=1)], axis=0)
    if len(values) < values.shape[1] + _LEAST_STEPS:  # so few distinct rows may fit by chance
        return None
    centred = values - values.mean(axis=0)
    scales = np.where(np.ptp(values, axis=0) > 0, centred.std(axis=0), 1)
    weights = np.append(1, -np.linalg.lstsq(centred[:, 1:] / scales[1:], centred[:, 0])[0] / scales[1:])
    rounding = np.vdot(weights**2, [_last_digit(column) ** 2 for column in values.T]) / 12
    return weights if (centred @ weights).var() <= max(1.5 * rounding, EXACT * scales[0] ** 2) else None


def _last_digit(values: Floats) -> float:
    """The unit to which the values were rounded; 0 if they were not, or are too few to be a measurement."""
    if len(np.unique(values)) < _LEAST_STEPS:
        return 0
    for unit in 10.0 ** np.arange(6, -9, -1):
        if np.abs(values / unit - np.round(values / unit)).max() < 1e-6 < np.abs(values / unit).max():
            return float(unit)
    return 0


def _monotone(family: Family) -> Iterator[Identity]:
    """The close correlates, or their sums, that the effect rises or falls with without exception."""
    if not family.moments.width or family.moments.alone.unexplained < _UNTRENDED:
        return  # any two series that only rise are in step
    screen, causes = family.screen, np.array(family.causes, int)
    variables, shares = screen.variables, _correlations(family)[causes].round(6)
    causes = causes[np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]]
    ranked, near = (
        (cause for cause in map(int, some) if not variables[cause].path.lag)
        for some in (causes, causes[(screen.hops[causes] > 0) & (screen.hops[causes] <= 2)])
    )
    for cause in dict.fromkeys([*islice(ranked, 1), *islice(near, 3)]):
        summary = screen.designs.regressors.summary
        (size, _, first), (_, _, second) = summary(variables[cause]), summary(family.effect)
        if first.shape[1] == second.shape[1] == 1:
            if _in_step(first[:, 0], second[:, 0]):
                yield _identity(family, [cause], "function", "it is an exact function of {}", derived=False)
            elif size.max() > 1 and _in_step(first[:, 0] * size, second[:, 0]):
                message = "it is an exact function of the sum of {}"
                yield _identity(family, [cause], "function", message, derived=True)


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
