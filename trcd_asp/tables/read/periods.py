"""One count of periods for all tables, in which a skipped period leaves a gap."""

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trcd_asp.errors import InputError, LimitError, resolve_name
from trcd_asp.tables.dataset import Finding, Floats, Integers, PeriodNames
from trcd_asp.tables.read.dates import Stamps
from trcd_asp.tables.read.keys import read_texts
from trcd_asp.tables.read.moments import Times
from trcd_asp.tables.read.numbers import matching

MOST_PERIODS = 2_000_000_000

DAY = 86_400
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_WEEKDAY = "weekday"
_FIRST_MONDAY = 4 * DAY
_PACKED_DATE = re.compile(r"(?:18|19|20)\d\d(?:[1-4]|[0-4]\d|5[0-3]|(?:0[1-9]|1[0-2])[0-3]\d)")


class Period(NamedTuple):
    length: int
    unit: str

    def __str__(self) -> str:
        return self.unit if self.length == 1 else f"{self.length} {self.unit}s"


def count_periods(
    sheets: Sequence[Times], period: object, findings: list[Finding]
) -> tuple[list[Integers], PeriodNames]:
    """For each sheet, each row's periods since the first of all; -1 where it has no time. And their names."""
    dated = [sheet.values for sheet in sheets if isinstance(sheet.values, Stamps)]
    numbered = [sheet.values for sheet in sheets if not isinstance(sheet.values, Stamps)]
    if dated and any(map(len, numbered)):
        odd = next(sheet for sheet in sheets if not isinstance(sheet.values, Stamps) and len(sheet.values))
        raise odd.cells.error("is a number, while another table's times are dates", odd.codes >= 0)
    counts: Floats | Integers
    if dated:
        stamps = Stamps(*map(np.concatenate, zip(*dated, strict=True)))
        step = _declared(period) if period is not None else _evident(sheets[0], stamps, findings)
        counts, names = _count_dates(sheets[0], stamps, step), _date_names(stamps, step)
    else:
        names = np.concatenate(numbered)
        counts = _count_numbers(sheets[0], names, period)
    if len(counts) and np.ptp(counts) > MOST_PERIODS:
        raise LimitError(f"the times span over {MOST_PERIODS:,} periods; set a longer `period`")
    counts = (counts - (counts.min() if len(counts) else 0)).astype(np.int64)
    order = np.lexsort((stamps.wall if dated else names, counts))
    earliest = order[np.diff(counts[order], prepend=-1) > 0]
    _report_gaps(counts[earliest], findings)
    if len(labels := [sheet.labels for sheet in sheets if sheet.labels is not None]) == len(sheets):
        names = np.concatenate(labels)
    years = names.dtype == float and ((names >= 1500) & (names < 2200)).all()
    unit = "" if years else sheets[0].cells.name
    sizes = [len(sheet.values.wall if isinstance(sheet.values, Stamps) else sheet.values) for sheet in sheets]
    pieces = np.split(counts, np.cumsum(sizes)[:-1])
    periods = [np.append(piece, -1)[sheet.codes] for sheet, piece in zip(sheets, pieces, strict=True)]
    return periods, PeriodNames(counts[earliest].astype(np.int32), names[earliest], unit)


def _date_names(stamps: Stamps, period: Period) -> NDArray[Any]:
    """The dates, no more exact than the period."""
    unit = {"year": "Y", "quarter": "M", "month": "M", "hour": "m", "minute": "m", "second": "s"}
    return stamps.wall.astype("datetime64[s]").astype(f"datetime64[{unit.get(period.unit, 'D')}]")


def _count_numbers(sheet: Times, numbers: Floats, period: object) -> Floats:
    if period is None:
        _refuse_unclear_numbers(sheet, np.unique(numbers))
    step = 1 if period is None or isinstance(period, list | tuple) else period
    if isinstance(step, bool) or not isinstance(step, Real) or not 0 < float(step) < np.inf:
        raise InputError(f"period: the times are numbers, so it must be a positive number, not {period!r}")
    return np.floor(numbers / float(step) + 1e-6)  # 0.3 / 0.1 falls just short of 3


def _refuse_unclear_numbers(sheet: Times, numbers: Floats) -> None:
    if len(fractions := numbers[numbers != np.floor(numbers)]):
        raise sheet.cells.error(
            f"the time {fractions[0]} is not whole; give the length of a step, as in period = 0.25"
        )
    wraps = len(numbers) > 2 and (numbers[0], numbers[-1]) == (0, 99) and np.diff(numbers).max() > 20
    if wraps and matching(read_texts(sheet.cells).names, r"\D*00").any():
        raise sheet.cells.error(
            "the times 99 and 00 look like years of two digits; write the years in full, "
            'or set time_format = "%y", or period = 1 if they are plain numbers'
        )
    if (np.diff(numbers) > 1).any() and all(_PACKED_DATE.fullmatch(f"{number:.0f}") for number in numbers):
        raise sheet.cells.error(
            f"times such as {numbers[-1]:.0f} look like a year followed by a part of it; set period to "
            '"quarter", "month", "week" or "day", or to 1 if they are plain numbers'
        )


def _declared(period: object) -> Period:
    match = re.fullmatch(r"\s*([1-9]\d{0,8})?\s*([a-z]+?)s?\s*", str(period).lower())
    if match is None:
        raise InputError(
            f'period: the times are dates, so it must be like "day" or "15 minutes", not {period!r}'
        )
    return Period(int(match[1] or 1), resolve_name(match[2], [*_SECONDS, _WEEKDAY, *_MONTHS], "period"))


def _evident(sheet: Times, stamps: Stamps, findings: list[Finding]) -> Period:
    """The period that the dates plainly keep to. Irregular timestamps have none."""
    wall = np.unique(stamps.wall)
    step = int(np.gcd.reduce(np.diff(wall), initial=0))
    days = wall.astype("datetime64[s]").astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    # A day may be an hour short, where the clocks change.
    daily = len(np.unique(days)) == len(wall) and len(np.unique(wall % DAY)) <= 2
    # One date a month, at about the same place in it: its last working day, say.
    places = ((days - bound).astype(np.int64) for bound in (months, months + np.timedelta64(1, "M")))
    if daily and len(np.unique(months)) == len(wall) > 1 and any(np.ptp(place) < 7 for place in places):
        units, step = _MONTHS, int(np.gcd.reduce(np.diff(months).astype(np.int64)))
    else:
        units = _SECONDS
        step = DAY * int(np.gcd.reduce(np.diff(days).astype(np.int64), initial=0) or 1) if daily else step
    unit = next(unit for unit in reversed(units) if step % units[unit] == 0)
    period = Period(step // units[unit], unit)
    steps = np.diff(np.unique(_count_dates(sheet, stamps, period)))
    if len(steps) and np.mean(steps == 1) < 0.5:
        raise sheet.cells.error(
            'the times are not evenly spaced; say what one step is, as in period = "day" or "month"'
        )
    findings.append(Finding("time", "time", f'the dates keep to period = "{period}", so that is one step'))
    return period


def _count_dates(sheet: Times, stamps: Stamps, period: Period) -> Integers:
    moments = stamps.wall.astype("datetime64[s]")
    if period.unit in _MONTHS:
        months = moments.astype("datetime64[M]").astype(np.int64) + 1970 * 12
        return np.asarray(months // (period.length * _MONTHS[period.unit]))
    if period.unit == _WEEKDAY:
        days = moments.astype("datetime64[D]")
        if len(weekend := days[~np.is_busday(days)]):
            raise sheet.cells.error(f'{weekend.min()} is on a weekend, which period = "weekday" leaves out')
        return np.asarray(np.busday_count("1970-01-01", days), np.int64) // period.length
    seconds = period.length * _SECONDS[period.unit]
    # Hours run on evenly when the clocks change, while longer periods follow the local clock.
    shift = stamps.offset - stamps.offset % seconds if seconds <= _SECONDS["hour"] else 0
    return np.asarray((stamps.wall - shift - _FIRST_MONDAY) // seconds)


def _report_gaps(periods: Integers, findings: list[Finding]) -> None:
    steps = np.diff(periods)
    if len(periods) == 1:
        message = "all rows are in one period, so no lag can be tested"
    elif len(steps) and steps.min() > 1:
        advice = "the times are irregular, so list them in order as `period`, or set a longer one"
        if (step := np.gcd.reduce(steps)) > 1:
            advice = f"if {step:,} of them make one step, set `period` accordingly"
        message = f"no two periods are adjacent, so no lag can be tested; {advice}"
    elif skipped := int((steps - 1).sum()):
        message = f"{skipped:,} of {periods[-1] + 1:,} periods have no rows; no lag reaches across such a gap"
    else:
        return
    findings.append(Finding("time", "time", message))
