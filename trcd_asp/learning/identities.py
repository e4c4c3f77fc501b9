"""Attributes that are copies or exact functions of other variables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.stats.criterion import Chosen
from trcd_asp.stats.equations import Equations
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import coefficients
from trcd_asp.stats.settings import FEWEST_ROWS, HARDLY, RANK_TOLERANCE
from trcd_asp.tables.dataset import Finding, Floats


class Identity(NamedTuple):
    """An effect that follows exactly from the other members."""

    effect: Variable
    members: frozenset[Variable]
    finding: Finding
    computed: bool
    """Whether the effect is taken to be computed from the others."""
    closed: bool = False
    """Whether the members are shares of a constant total, which ties each to every other."""


def identities(equations: Equations, blankets: Mapping[Variable, Chosen]) -> list[Identity]:
    """Those of the effects, each once. The parts of one are among its blanket."""
    frame = equations.frame.frames.on(equations.frame.item, equations.frame.rows, equations.frame.unit)
    parts = {y: equations.variables_in(chosen) for y, chosen in blankets.items()}
    copies = [identity for y in blankets for identity in _copy(equations, y)]
    linear = sorted(filter(None, (_linear(frame, y, xs) for y, xs in parts.items())), reverse=True)
    # A total may be far from the mean of its parts, which then need not be in its blanket.
    linked = {
        y: sorted(x for x in equations.causes[y] if x.path.linked and x not in xs) for y, xs in parts.items()
    }
    monotone = [identity for y, xs in parts.items() for identity in _monotone(frame, y, xs + linked[y])]
    distinct: dict[frozenset[Variable], Identity] = {}
    for identity in (*copies, *(identity for *_, identity in linear), *monotone):
        distinct.setdefault(identity.members, identity)
    return [*distinct.values()]


def _identity(
    effect: Variable, parts: Sequence[Variable], kind: str, message: str, computed: bool
) -> Identity:
    finding = Finding(kind, str(effect), message.format(", ".join(map(str, parts))))
    return Identity(effect, frozenset([effect, *parts]), finding, computed)


def _copy(equations: Equations, effect: Variable) -> Iterator[Identity]:
    original = equations.variables[equations.twins[equations.places[effect]]]
    if original in equations.causes[effect]:
        yield _identity(effect, [original], "copy", "it repeats {}, which stands for both", computed=True)


def _linear(frame: Frame, effect: Variable, parts: list[Variable]) -> tuple[float, int, Identity] | None:
    """An exact regression, after the signs that the effect is the computed one: closeness, a long name."""
    if not parts:
        return None
    frame = frame.where(np.logical_and.reduce([frame[each].present for each in (effect, *parts)]))
    outputs, blocks = frame[effect].values, [frame[each].values for each in parts]
    inputs = np.concatenate(blocks)
    if not len(outputs) or len(frame) < len(inputs) + FEWEST_ROWS:
        return None
    slopes = coefficients(outputs, inputs)
    left = float(np.square(outputs - slopes @ inputs).mean())
    if left > HARDLY:
        return None
    owners = np.repeat(range(len(parts)), [*map(len, blocks)])
    sizes = np.bincount(owners, np.square(slopes).sum(axis=0), len(parts))
    rounding = _rounding(frame, effect) + sum(
        size * _rounding(frame, x) for x, size in zip(parts, sizes, strict=True)
    )
    if (
        left > max(2 * rounding, RANK_TOLERANCE)
        or len(np.unique(inputs, axis=1).T) < len(inputs) + FEWEST_ROWS
    ):
        return None
    needed = sizes > max(left, RANK_TOLERANCE)
    parts, kept = [x for x, wanted in zip(parts, needed, strict=True) if wanted], needed[owners]
    closeness = round(float(np.square(outputs @ inputs[kept].T / len(frame)).sum()), 4)
    local = all(each.canonical for each in parts)
    closed = local and len(parts) > 1 and _are_shares(frame, effect, parts, slopes[:, kept])
    message = "it is an exact linear function of {}" + (
        ": together they make a constant total" if closed else ""
    )
    identity = _identity(effect, parts, "function", message, computed=local and not closed)
    return closeness, len(effect.attribute), identity._replace(closed=closed)


def _are_shares(frame: Frame, effect: Variable, parts: Sequence[Variable], slopes: Floats) -> bool:
    """Whether, in the data's units, the effect falls by as much as any part rises."""
    if not all(frame[each].is_number for each in (effect, *parts)):
        return False
    units = np.array([frame[each].scaling.item() for each in parts]) / frame[effect].scaling.item()
    return bool(np.allclose(slopes * units, -1, atol=HARDLY))


def _rounding(frame: Frame, variable: Variable) -> float:
    """The share of a measurement's variance that rounding to its smallest step adds (Sheppard's correction).

    Values that are not rounded have a smallest step of next to nothing.
    """
    if not frame[variable].is_number:
        return 0
    steps = np.diff(np.sort(frame[variable].values[0]))
    steps = steps[steps > RANK_TOLERANCE]
    return float(steps.min() ** 2 / 12) if len(steps) >= FEWEST_ROWS else 0


def _monotone(frame: Frame, effect: Variable, parts: Sequence[Variable]) -> Iterator[Identity]:
    """The parts, or their sums, that the effect rises or falls with without exception."""
    if not frame[effect].is_number:
        return
    own = frame.aggregate(effect).values[0]
    for part in parts:
        if part.path.lag or not frame[part].is_number:
            continue
        values = frame.aggregate(part).values[0]
        if _in_step(values, own):
            if not _in_step(frame.time.astype(float), own):  # any two series that only rise are in step
                yield _identity(effect, [part], "function", "it is an exact function of {}", computed=False)
        elif part.path.linked and _in_step(
            values * frame.source.sets.summary(part.path, (), frame.rows).size, own
        ):
            yield _identity(
                effect, [part], "function", "it is an exact function of the sum of {}", computed=True
            )


def _in_step(first: Floats, second: Floats) -> bool:
    """Whether the second changes only when the first does, and always the same way."""
    for rows in (slice(FEWEST_ROWS**2), slice(None)):  # a glimpse rules most pairs out
        sample = np.array([first[rows], second[rows]])
        sample = sample.compress(~np.isnan(sample).any(axis=0), axis=1)
        steps = np.diff(sample[:, sample[0].argsort()])
        moves = np.sign(steps) * (
            np.abs(steps) > RANK_TOLERANCE * np.abs(sample).max(axis=1, keepdims=True, initial=0)
        )
        ways = moves.prod(axis=0)[moves[1] != 0]
        if abs(ways.sum()) < len(ways):
            return False
    return len(ways) > FEWEST_ROWS
