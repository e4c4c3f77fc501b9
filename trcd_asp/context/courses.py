"""The trends, cycles and breaks that a series may follow."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len, rfft
from scipy.special import fdtrc

from trcd_asp.regression.design import Context, course_columns
from trcd_asp.regression.regressors import Mask
from trcd_asp.regression.whitening import TINY, beyond, orthonormal
from trcd_asp.tables.dataset import Floats, Integers

PERIODS_PER_DEGREE = 15
HIGHEST_DEGREE = 6
FEWEST_PERIODS = 16
MOST_PERIODS = 20_000
"""A longer series is examined twice: its start, and the means of so many stretches."""

MOST_COURSES = 6
MOST_HARMONICS = 12
LEVEL = 1e-4

CALENDAR = (365.25, 365.25 / 7, 365.25 / 12, 365.25 * 24)
"""The lengths of cycles that are no whole number of days, weeks or hours."""


def trend(periods: int) -> list[Context]:
    """The parts of a polynomial whose degree grows with the series."""
    degree = min(1 + periods // PERIODS_PER_DEGREE, HIGHEST_DEGREE) * (periods > 2)
    parts = (range(low, min(high, degree) + 1) for low, high in ((1, 1), (2, 3), (4, HIGHEST_DEGREE)))
    return [Context("trend", tuple(part)) for part in parts if part]


def courses(values: Floats, present: Mask, time: Integers) -> Iterator[Context]:
    """The cycles and breaks in the period means of one column, beyond a trend and their own past."""
    span = int(time.max(initial=0))
    for stretch in {1, span // MOST_PERIODS + 1}:
        early = time < MOST_PERIODS * stretch
        sums, counts = (np.bincount(time[early] // stretch, each[early]) for each in (values, present))
        for course in _search(sums / np.maximum(counts, 1), counts > 0):
            if course.kind == "break":
                yield Context("break", course.detail * stretch)
            else:
                yield from _harmonics(course.detail[0] * stretch, span)


def whole(chosen: Context, offered: Collection[Context]) -> list[Context]:
    """A cycle is held with all its harmonics, and a trend with its lower degrees."""
    parts = (each for each in offered if course_name(each) == course_name(chosen))
    return sorted(each for each in parts if each.kind != "trend" or each <= chosen)


def course_name(course: Context) -> Context:
    """What the parts of one trend or cycle have in common."""
    return (
        course
        if course.kind == "break"
        else Context(course.kind, course.detail[0] * (course.kind == "cycle"))
    )


def _harmonics(length: float, span: int) -> list[Context]:
    highest = min(int(length / 2), MOST_HARMONICS, span // 6)
    return [Context("cycle", (length, each)) for each in ((1,), tuple(range(2, highest + 1))) if each]


class _Design(NamedTuple):
    """Orthonormal columns, and how much of each step and each wave lies beyond them."""

    basis: Floats
    steps: Floats
    waves: Floats

    @classmethod
    def empty(cls, rows: Floats) -> "_Design":
        return cls(np.zeros((0, len(rows))), _later(rows), np.full_like(_power(rows), rows.sum()))

    def beside(self, columns: Floats, count: int) -> "_Design":
        new = orthonormal(beyond(self.basis, columns), 1e3 * count)
        steps, waves = self.steps - np.square(_later(new)).sum(axis=0), self.waves - _power(new).sum(axis=0)
        return _Design(np.concatenate([self.basis, new]), steps, waves)


def _later(values: Floats) -> Floats:
    """The sum from each period on."""
    return values[..., ::-1].cumsum(axis=-1)[..., ::-1]


def _power(values: Floats) -> Floats:
    """The periodogram, at twice the usual resolution."""
    transform = rfft(values, 2 * next_fast_len(values.shape[-1], real=True))
    return np.asarray(transform.real**2 + transform.imag**2)


@lru_cache(maxsize=2)
def _trending(known: bytes) -> _Design:
    """On these periods, which most series of a table share."""
    rows = np.frombuffer(known)
    time, count = np.arange(len(rows)), int(rows.sum())
    columns = [np.ones_like(rows), *(course_columns(each, time, len(rows) - 1) for each in trend(count))]
    return _Design.empty(rows).beside(np.vstack(columns) * rows, count)


def _search(series: Floats, known: Mask) -> Iterator[Context]:
    """Forward selection in an autoregression of order 2."""
    rows = np.zeros(len(series))
    rows[2:] = known[2:] * known[1:-1] * known[:-2]
    if (count := int(rows.sum())) < FEWEST_PERIODS:
        return
    design, time = _trending(rows.tobytes()), np.arange(len(series))
    columns = series.take([time - 1, time - 2])
    for _ in range(MOST_COURSES):
        design = design.beside(columns * rows, count)
        noise, free = beyond(design.basis, series * rows), count - len(design.basis)
        if (left := float(np.vdot(noise, noise))) <= 1e3 * TINY * count or free < 6:
            return
        p_value, course = min(
            best(noise / left**0.5, rows, design, free) for best in (_best_break, _best_cycle)
        )
        if p_value > LEVEL:
            return
        yield course
        parts = _harmonics(course.detail[0], len(series)) if course.kind == "cycle" else [course]
        lags = range(3 if course.kind == "break" else 1)
        columns = np.vstack(
            [time[:0, None] * rows, *(course_columns(each, time - lag, 0) for each in parts for lag in lags)]
        )


def _best_break(noise: Floats, rows: Floats, design: _Design, free: int) -> tuple[float, Context]:
    later = _later(rows)
    inside = (later >= 3) & (later <= later[0] - 3) & (design.steps > 1e-6)
    shares = _later(noise) ** 2 / np.where(inside, design.steps, np.inf)
    return 50 * _p_value(shares.max(), 1, free), Context("break", int(shares.argmax()))


def _best_cycle(noise: Floats, rows: Floats, design: _Design, free: int) -> tuple[float, Context]:
    """The highest peak of the periodogram, moved to a whole or calendar length if one fits as well."""
    periods, count, size = len(rows), rows.sum(), 2 * (len(design.waves) - 1)

    def shares(power: Floats, left: Floats) -> Floats:
        return np.asarray(2 * power / np.maximum(left, 0.01 * count))

    slowest = int(2.5 * size / periods) + 1
    peaks = shares(_power(noise), design.waves)[slowest:]
    peak = slowest + peaks.argmax()
    if _p_value(peaks.max(), 2, free) * periods > 0.03:  # no length between those tried would reach the level
        return 1.0, Context("cycle")
    near = size / np.minimum(peak + np.linspace(-1, 1, 33), size / 2)
    named = [each for each in (round(size / peak), *CALENDAR) if abs(size / each - peak) <= 1.5]
    lengths = np.concatenate([named, near])
    waves = np.exp(np.outer(np.arange(periods), -2j * np.pi / lengths))
    found = shares(np.abs(noise @ waves) ** 2, count - (np.abs(design.basis @ waves) ** 2).sum(axis=0))
    best = np.argmax(found + (np.arange(len(found)) < len(named)) * (0.02 * found.max() + 8 / free))
    return _p_value(found[best], 2, free) * periods / 10, Context(
        "cycle", (round(float(lengths[best]), 4), (1,))
    )


def _p_value(share: float, size: int, free: int) -> float:
    share = min(share, 1 - TINY)
    return float(fdtrc(size, free - size, share / (1 - share) * (free - size) / size))
