"""The terms of time alone that some residuals call for: trends, seasons, cycles and shifts."""

from collections.abc import Iterator
from fractions import Fraction
from math import isqrt

import numpy as np
from scipy.fft import next_fast_len, rfft

from trcd_asp.stats.settings import MOST_LABELS, RANK_TOLERANCE, TREND_DEGREES
from trcd_asp.stats.terms import CALENDAR, Term
from trcd_asp.tables.dataset import Floats, Integers

STANDING = (
    *(Term("trend", (), degree) for degree in TREND_DEGREES),
    *(Term("season", (), cycle) for cycle in CALENDAR),
)
"""Those that are on offer whatever the residuals."""


def best_cycles(time: Integers, noise: Floats) -> Iterator[Term]:
    """The highest peak of the periodogram, and the whole seasons of which it may be a harmonic."""
    time = time - time[0]
    span = int(time[-1]) + 1
    size = next_fast_len(8 * span, real=True)
    transforms = rfft([np.bincount(time, each) for each in noise], size)
    power = (transforms.real**2 + transforms.imag**2).sum(axis=0)
    slowest = 3 * size // span  # anything that turns less than three times is a trend
    if slowest >= len(power):
        return
    frequency = Fraction(slowest + int(power[slowest:].argmax()), size)
    yield Term("wave", (), round(float(1 / frequency), 6))
    for length in sorted({round(1 / frequency), frequency.limit_denominator(isqrt(span)).denominator}):
        if 1 < length <= MOST_LABELS:
            yield Term("season", (), length)


def best_shift(time: Integers, noise: Floats, basis: Floats) -> Term:
    """The one with the largest likelihood ratio (Quandt 1960), from cumulative sums."""
    ends = np.flatnonzero(np.diff(time))
    explained, held = (np.square(each.cumsum(axis=1)[:, ends]).sum(axis=0) for each in (noise, basis))
    left = (ends + 1) * (1 - (ends + 1) / len(time)) - held
    best = np.argmax(explained / np.maximum(left, RANK_TOLERANCE**0.5))
    return Term("shift", (), int(time[ends[best] + 1]))


def best_breaks(time: Integers, noise: Floats, columns: Floats) -> Iterator[tuple[float, int]]:
    """For each column, the same for a break in its slope: the share that it explains, and its period."""
    ends = np.flatnonzero(np.diff(time))
    weight, cross = np.square(columns).cumsum(axis=1), (columns * noise).cumsum(axis=1)
    shares = weight[:, ends] / np.maximum(weight[:, -1:], 1)
    explained = np.square(cross[:, ends] - shares * cross[:, -1:])
    found = explained / np.maximum(weight[:, -1:] * shares * (1 - shares), 1)
    return zip(found.max(axis=1).tolist(), time[ends[found.argmax(axis=1)] + 1].tolist(), strict=True)
