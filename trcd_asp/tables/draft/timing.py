"""A guess at the time column of some tables, and at how it counts periods."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.formats.schema_file import SchemaFile
from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.survey import Survey, key_like
from trcd_asp.tables.draft.waves import wave_period
from trcd_asp.tables.read.dates import usual_formats
from trcd_asp.tables.read.moments import read_moments
from trcd_asp.tables.read.numbers import scan_numbers
from trcd_asp.tables.read.periods import count_periods
from trcd_asp.tables.read.sheet import fold

Clock = dict[str, Any]
"""A schema file's `period` and `time_format`, where they are needed."""

_ENOUGH_PERIODS = 20
_COUNTS_TIME = re.compile(
    r"t|.*(time|period|wave|visit|season|year|quarter|month|week).*"
    r"|(.*\b)?(term|round|step|day)s?(\b.*|no|num\w*)?"
)
_PARTS_OF_A_DATE = ("year", "month", "day")
_OWN_DATE = re.compile(r"(?P<of>.*?)(date|datetime|timestamp|at|on)")


def periods(survey: Survey, time: Sequence[str], clock: Clock) -> Integers:
    """Each row's period, as `load_data` would count it."""
    file = SchemaFile(entities={}, **clock)
    return count_periods([read_moments(survey.sheet, time, file)], file.period, [])[0][0]


def guess_time(surveys: Sequence[Survey]) -> tuple[str, ...]:
    """The time's column, or its columns if the year goes with a month."""
    column = _guess_column(surveys)
    dated = [survey for survey in surveys if survey.sheet.has(["year"])]
    for parts in (_PARTS_OF_A_DATE[:2], _PARTS_OF_A_DATE):
        if dated and fold(column or "year") in parts and all(survey.sheet.has(parts) for survey in dated):
            survey = dated[0]
            with suppress(TrcdError):
                time = periods(survey, parts, {})
                keys = (name for name in survey.discrete if survey.unique([name], time))
                if survey.unique([], time) or any(_is_grid(survey, key, time) for key in keys):
                    return tuple(survey.sheet.cells(part).name for part in parts)
    return (column,) if column else ()


def _is_grid(survey: Survey, key: str, time: Integers) -> bool:
    """Whether the rows of an instance mostly follow each other one step apart."""
    instance = survey.discrete[key].codes
    order = np.lexsort((time, instance))
    steps = np.diff(time[order])[np.diff(instance[order]) == 0]
    return bool(4 * len(steps) > len(time) and np.mean(steps == np.gcd.reduce(steps)) > 0.6)


def _guess_column(surveys: Sequence[Survey]) -> str | None:
    """The column that best tells apart the rows of one instance, else the date of the commonest event."""
    events = [survey for survey in surveys if own_date(survey) and _is_linked(survey, surveys)]
    scores: dict[str, tuple[int, bool, int, bool, int]] = {}
    for survey in surveys:
        # Within a dated event, a count such as a lap or a place is not the time.
        dated = any(_refers(survey, event) for event in events if event.has_own_key)
        for column in survey.discrete:
            calendar = survey.calendar(column)
            counts = not dated and _may_count_time(survey, column, surveys)
            if (calendar or counts) and _orders_instances(survey, column):
                votes = scores.get(column, (0,))[0] + 1
                tables = sum(other.sheet.has([column]) for other in surveys)
                scores[column] = votes, calendar, tables, is_called_time(column), -survey.distinct(column)
    best = max(sorted(scores), key=scores.__getitem__, default=None)
    if best and (scores[best][1] or scores[best][2] > 1):
        return best
    return own_date(max(events, key=lambda survey: len(survey.sheet))) if events else best


def own_date(survey: Survey) -> str | None:
    """The column that says when each row happened: `date`, `created_at`, or in Orders `OrderDate`."""
    for column in survey.discrete:
        match = _OWN_DATE.fullmatch(fold(column))
        if match and survey.dates(column) and survey.distinct(column) > 1:
            subject = match["of"]
            if subject in ("", "created") or survey.named_by(subject) or survey.named_by(subject[:-2]):
                return column
    return None


def _refers(survey: Survey, other: Survey) -> bool:
    declared = any(key.table == other.table for key in survey.foreign)
    return other is not survey and (declared or any(map(other.named_by, survey.discrete)))


def _is_linked(survey: Survey, surveys: Sequence[Survey]) -> bool:
    return any(_refers(survey, other) or _refers(other, survey) for other in surveys)


def is_called_time(column: str) -> bool:
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", column).lower()
    return bool(_COUNTS_TIME.fullmatch(words))


def _may_count_time(survey: Survey, column: str, surveys: Sequence[Survey]) -> bool:
    """Whole numbers that are not some table's key."""
    return (
        survey.whole_numbers(column)
        and not key_like(column)
        and column not in survey.ends
        and not any((column,) == key.columns for key in survey.foreign)
        and not any(other.named_by(column) for other in surveys)
        and (is_called_time(column) or survey.distinct(column) > 2)
    )


def _orders_instances(survey: Survey, column: str) -> bool:
    """Whether it is a regular series of dates, or completes a key in a way that chance would not."""
    if not survey.filled(column) or survey.distinct(column) < 2:
        return False
    if survey.all_differ(column):
        with suppress(TrcdError):
            if survey.calendar(column):
                steps = np.diff(
                    np.sort(periods(survey, [column], choose_clock([survey], column, events=False)))
                )
                return bool(np.mean(steps == 1) > 0.5)
        return False
    rows, times = len(survey.sheet), survey.distinct(column)
    if column in survey.primary and len(survey.primary) > 1:
        return True
    if survey.ends and not survey.unique(survey.ends) and survey.unique([*survey.ends, column]):
        return times <= rows / 10
    # Where each row is a thing of its own, only a well filled grid is a panel.
    most = min(rows**2 / 4, (2 * rows if 2 * times <= rows else 0) if survey.has_own_key else np.inf)
    return any(
        rows <= survey.distinct(other) * times <= most
        and not survey.unique([other])
        and survey.unique([other, column])
        and (survey.calendar(column) or is_called_time(column) or _counts_steps(survey, column, other))
        for other in survey.discrete
    )


def _counts_steps(survey: Survey, column: str, key: str) -> bool:
    """A count with any other name must run on evenly within many instances, as a measurement would not."""
    time = np.nan_to_num(scan_numbers(survey.sheet.cells(column)).values).clip(-1e15, 1e15).astype(np.int64)
    return survey.distinct(key) >= 10 and _is_grid(survey, key, time)


def choose_clock(
    timed: Sequence[Survey], column: str, period: object = None, *, events: bool = True
) -> Clock:
    """The first likely settings under which the time column can be read. Events get longer periods."""
    survey = timed[0]
    sample = survey.sheet.cells(column).name
    formats: list[str | None] = [None]
    lengths: list[object] = [None]
    if survey.waves:
        lengths = [wave_period(survey.waves)]
    elif sample in survey.discrete and survey.whole_numbers(sample):
        digits = len(survey.discrete[sample].names[0].as_py())
        lengths += {5: ["quarter"], 6: ["month", "week"]}.get(digits, ["day"])
    elif sample in survey.discrete and survey.dates(sample):
        formats += usual_formats(survey.discrete[sample].names[0].as_py())
        sparse = events and survey.has_own_key and not _orders_instances(survey, sample)
        lengths = ["year", "quarter", "month", "week", "day"] if sparse else [None, "day"]
    else:
        texts = (each.discrete.get(each.sheet.cells(column).name) for each in timed)
        lengths.append(
            list(dict.fromkeys(name for coded in texts if coded for name in coded.names.to_pylist()))
        )
    lengths = lengths if period is None else [period]
    readable = []
    for length in lengths:
        for form in formats:
            clock = {
                key: value for key, value in (("period", length), ("time_format", form)) if value is not None
            }
            with suppress(InputError):
                counts = np.unique(np.concatenate([periods(each, [column], clock) for each in timed]))
                # Of day first and month first, the reading that leaves fewer gaps is the likelier.
                readable.append((len(counts) / (np.ptp(counts) + 1), len(counts), clock))
                if form is None:
                    break
        if readable:
            _, count, clock = max(readable, key=lambda reading: reading[0])
            if lengths[0] != "year" or count >= _ENOUGH_PERIODS or length == lengths[-1]:
                return clock
            readable.clear()
    return {} if lengths[-1] in (None, []) else {"period": lengths[-1]}
