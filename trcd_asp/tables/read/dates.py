"""Dates and timestamps, however they are spelt."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import product
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd

from trcd_asp.errors import InputError
from trcd_asp.tables.dataset import Integers

_DAYS = (
    *("%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%d%b%Y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y"),
    *("%b %Y", "%B %Y", "%b-%Y", "%Y %b", "%Y %B", "%m/%Y", "%m.%Y", "%Y/%m", "%YM%m", "%b-%y", "%b %y"),
)
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p", " %H:%M:%S%z")
_LATEST_START = 2040
_OFFSET = r":\d\d(?:\.\d+)?\s?(?:Z|[-+]\d\d(?::?\d\d)?)$"
_QUARTER = re.compile(
    r"(?P<year>\d{4})\W?Q(?P<n>[1-4])|Q(?P<n_first>[1-4])\W?(?P<year_last>\d{4})", re.IGNORECASE
)
_WEEK = re.compile(r"(\d{4})\W?W(\d\d?)", re.IGNORECASE)

Fault = Callable[[int, str], InputError]
"""Words the error about the text at a position."""


class Stamps(NamedTuple):
    """Moments, in seconds since 1970."""

    wall: Integers
    """As the local clock shows them."""
    offset: Integers
    """How far that clock is ahead of UTC."""


def read_zone(name: str | None) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(
            f"timezone: {name!r} is not a time zone such as 'America/New_York' or 'UTC'"
        ) from None


def to_stamps(moments: Any, zone: ZoneInfo | None) -> Stamps:
    """Moments that state their zone move to `zone`; the others are taken to be in it."""
    index = pd.DatetimeIndex(moments)
    if index.tz is not None:
        index = index.tz_convert(zone or index.tz)
        wall = _seconds(index.tz_localize(None))
        return Stamps(wall, wall - _seconds(index.tz_convert(None)))
    wall = _seconds(index)
    if zone is None:
        return Stamps(wall, np.zeros_like(wall))
    local = index.tz_localize(zone, ambiguous=np.ones(len(index), bool), nonexistent="shift_forward")
    return Stamps(wall, wall - _seconds(local.tz_convert(None)))


def _seconds(index: Any) -> Integers:
    return np.asarray(index.to_numpy().astype("datetime64[s]").astype(np.int64))


def parse_dates(texts: list[str], spelling: str | None, zone: ZoneInfo | None, fault: Fault) -> Stamps:
    """Read texts by the declared format or as ISO 8601, else by the only usual format that fits them all."""
    series = pd.Series([_as_iso(text) for text in texts], dtype=object)
    zoned = series.str.contains(_OFFSET).to_numpy(bool)
    if zoned.any() and not zoned.all():
        raise fault(int(zoned.argmin()), "has no offset from UTC, while other rows have one")
    forms = [spelling, "ISO8601"] if spelling else ["ISO8601", *usual_formats(series[0])]
    if not spelling and "%b-%y" in forms and series.str.endswith(("-30", "-31")).any():
        forms.append("%b-%d")  # Jan-31 is more likely a day than a month of 2031
    series, readings = series.where(series.str.contains(r"\d")), {}  # pandas reads "today" in any format
    for form in forms:
        utc = zoned.any() or "%z" in form
        try:
            readings[form] = pd.to_datetime(series, format=form, errors="coerce", utc=utc)
        except (ValueError, re.error) as error:
            raise InputError(f"time_format: {error}") from None
        if "%y" in form and readings[form].notna().all():
            readings[form] = _in_one_century(readings[form])
        if form in (spelling, "ISO8601") and readings[form].notna().all():
            return to_stamps(readings[form], zone)
    whole = {form: moments for form, moments in readings.items() if moments.notna().all()}
    if not whole:
        best = max(readings.values(), key=lambda moments: moments.count())
        problem = f"does not fit time_format = {spelling!r}" if spelling else "is not a date like the others"
        raise fault(int(best.isna().argmax()), problem)
    first, *others = whole.values()
    if others and (differ := first != others[0]).any():
        choices = " or ".join(f'time_format = "{form}"' for form in whole)
        raise fault(int(differ.argmax()), f"may have the day or the month first; set {choices}")
    return to_stamps(first, zone)


def first_of_century(years: Any) -> Any:
    """Of sorted years that may wrap after 99, the one that follows the widest gap."""
    return years[np.diff(years, prepend=years[-1] - 100).argmax()]


def _in_one_century(moments: Any) -> Any:
    """Years of two digits, as close together as they can be. pandas puts 68 a century after 69."""
    years = np.unique(moments.dt.year)
    start = first_of_century(years)
    if start == years[0] < _LATEST_START:
        return moments
    return moments.where(moments.dt.year < start, moments - pd.DateOffset(years=100))


def looks_like_date(text: str) -> bool:
    return bool(re.match(r"\d{4}-\d\d?(-|$)", _as_iso(text))) or any(True for _ in usual_formats(text))


def usual_formats(sample: str) -> Iterator[str]:
    for day, clock in product(_DAYS, _CLOCKS[1:] if ":" in sample else _CLOCKS[:1]):
        with suppress(ValueError):
            datetime.strptime(sample, day + clock)
            yield day + clock


def _as_iso(text: str) -> str:
    """A quarter or an ISO week as its first day, and UTC as Z."""
    if quarter := _QUARTER.fullmatch(text):
        month = 3 * int(quarter["n"] or quarter["n_first"]) - 2
        return f"{quarter['year'] or quarter['year_last']}-{month:02}-01"
    if week := _WEEK.fullmatch(text):
        with suppress(ValueError):
            return date.fromisocalendar(int(week[1]), int(week[2]), 1).isoformat()
    return re.sub(r"(?<=\d) ?(UTC|GMT)$", "Z", text)
