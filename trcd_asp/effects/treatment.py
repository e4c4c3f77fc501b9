"""The change whose effect is asked for."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from trcd_asp.errors import InputError, resolve_name
from trcd_asp.model.paths import Variable, short
from trcd_asp.stats.frame import Frame, Frames
from trcd_asp.stats.least_squares import Mask
from trcd_asp.tables.dataset import Floats

MOST_LISTED = 20
"""With so many labels, the user must choose two."""


class Contrast(NamedTuple):
    """Two worlds, which differ in the treatment's attribute."""

    name: str
    step: Floats
    """From the first world to the second, in the attribute's `amounts`."""
    start: Floats | None = None
    """What all rows are set to in the first world. None leaves them as they were."""
    far: bool = False
    """Whether it takes most rows beyond all values in the data, where no curve is known."""
    arms: bool = False
    """Whether each world is one that some rows are in: two labels, or the only two values."""

    def in_arm(self, values: Floats, treated: bool) -> Mask:
        """The rows whose amounts are those of the second world, or else of the first."""
        assert self.start is not None
        return np.asarray(np.isclose(values.T, self.start + self.step * treated).all(axis=1))


def amounts(frame: Frame, variable: Variable) -> Floats:
    """The columns in which a variable changes: its number, or the chance of each label but the first."""
    values = frame.aggregate(variable).values
    return values[1:] if len(values) > 1 else values


def everyone(frames: Frames, item: str) -> Frame:
    """All rows of an item."""
    return frames.on(item, np.arange(len(frames.source.data.tables[item])))


def contrasts(owners: Frame, x: Variable, change: Any) -> list[Contrast]:
    """The one that was asked for. For labels by default, each against the first, from the last on."""
    labels = owners.source.column(x).labels
    if not len(owners[x.owner].values):
        raise InputError(f"{short(x)} never varies, so these data cannot show its effect")
    pair = isinstance(change, Sequence) and not isinstance(change, str) and len(change) == 2
    if not labels:
        values = amounts(owners, x.owner)[0]
        numbers = [*map(_number, change if pair else [1 if change is None else change])]
        return [_of_numbers(values[~np.isnan(values)], numbers)]
    if change is None and len(labels) < MOST_LISTED:
        pairs = [[labels[0], label] for label in labels[:0:-1]]
    elif pair:
        pairs = [[resolve_name(str(each), labels, f"label of {short(x)}") for each in change]]
    else:
        raise InputError(f"{short(x)} has labels, so change must name two, such as {[*labels[:2]]}")
    chances = dict(zip(labels, np.eye(len(labels))[:, 1:], strict=True))
    return [
        Contrast(f"from {old} to {new}", chances[new] - chances[old], chances[old], arms=old != new)
        for old, new in pairs
    ]


def _of_numbers(values: Floats, numbers: list[float]) -> Contrast:
    low, high = values.min(), values.max()
    two_valued = bool(np.isin(values, (low, high)).all())
    if len(numbers) == 2:
        name, start, step = f"from {numbers[0]:g} to {numbers[1]:g}", numbers[0], numbers[1] - numbers[0]
    elif two_valued:  # a yes or no cannot rise from yes
        start, step = low if numbers[0] > 0 else high, numbers[0]
        name = f"from {start:g} to {start + step:g}"
    else:
        name, start, step = f"by {numbers[0]:+g}", None, numbers[0]
    ends = values + step if start is None else np.array([start, start + step])
    far = bool(np.mean((ends < low) | (ends > high)) >= 0.5)
    arms = two_valued and np.allclose(np.sort(ends), (low, high))
    return Contrast(name, np.array([step]), None if start is None else np.array([start]), far, arms)


def _number(value: Any) -> float:
    try:
        if isinstance(value, Real | str) and math.isfinite(float(value)):
            return float(value)
    except ValueError:
        pass
    raise InputError(f"change must be a number, or the two values to compare, not {value!r}")
