"""A guess at the time column of some tables, and at how it counts periods."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.formats.schema_file import SchemaFile
from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.names import is_called_time, key_like
from trcd_asp.tables.draft.survey import MOSTLY, Survey
from trcd_asp.tables.draft.waves import wave_period
from trcd_asp.tables.read.dates import usual_formats
from trcd_asp.tables.read.keys import ranks
from trcd_asp.tables.read.moments import read_moments
from trcd_asp.tables.read.numbers import scan_numbers
from trcd_asp.tables.read.periods import count_periods
from trcd_asp.tables.read.sheet import fold

Clock = dict[str, Any]
"""A schema file's `period` and `time_format`, where they are needed."""

_ENOUGH_PERIODS = 20
_PARTS_OF_A_DATE = ("year", "month", "day", "hour")
_OWN_DATE = re.compile(r"(?P<of>.*?)(date|datetime|timestamp|at|on)")


def periods(survey: Survey, time: Sequence[str], clock: Clock) -> Integers:
    """Each row's period, as `load_data` would count it."""
    file = SchemaFile(entities={}, **clock)
    return count_periods([read_moments(survey.sheet, time, file)], file.period, [])[0][0]


def guess_time(surveys: Sequence[Survey], *, any_name: bool = True) -> tuple[str, ...]:
    """The time's column, or its columns if the year goes with a part of it.

    To try a count of `any_name` as well takes a look at every pair of columns.
    """
    column = _guess_column(surveys, any_name)
    dated = [survey for survey in surveys if survey.sheet.has(["year"])]
    for parts in (*(_PARTS_OF_A_DATE[:count] for count in (2, 3, 4)), ("year", "quarter")):
        if dated and fold(column or "year") in parts and all(survey.sheet.has(parts) for survey in dated):
            survey, names = dated[0], tuple(dated[0].sheet.cells(part).name for part in parts)
            with suppress(TrcdError):
                time = periods(survey, names, choose_clock(dated, names))
                key = () if survey.unique([], time) else _key(survey, names, time)
                if survey.unique(key, time) and _runs_on(survey, key, time):
                    return names
    return (column,) if column else ()


def _key(survey: Survey, times: Sequence[str], time: Integers) -> tuple[str, ...]:
    return survey.panel_key(time, ((name,) for name in survey.discrete if name not in times))


def _runs_on(survey: Survey, key: Sequence[str], time: Integers) -> bool:
    """Whether the rows of an instance mostly follow each other one step apart."""
    instance, time = np.unique([ranks(0 * time, *survey.codes(key)), time], axis=1)
    steps = np.diff(time)[np.diff(instance) == 0]
    return bool(len(steps) and np.mean(steps == np.gcd.reduce(steps)) > 0.6)


def _guess_column(surveys: Sequence[Survey], any_name: bool) -> str | None:
    """The column that best tells apart the rows of one instance, else the date of the commonest event."""
    events = [survey for survey in surveys if _is_linked(survey, surveys) and own_date(survey)]
    scores: dict[str, tuple[int, bool, int, bool, int]] = {}
    for survey in surveys:
        # Within a dated event, a count such as a lap or a place is not the time.
        dated = any(_refers(survey, event) for event in events if event.has_own_key)
        for column in survey.sheet.columns:
            calendar, named = survey.calendar(column), any_name or is_called_time(column)
            likely = calendar or (named and not dated and _may_count_time(survey, column, surveys))
            if likely and survey.coded(column) and _orders_instances(survey, column):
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
    """Whether it is a regular series of dates, or the time of a panel or of a changing network."""
    if survey.filled(column) <= MOSTLY or survey.distinct(column) < 2:
        return False
    if survey.unique([column]):
        with suppress(TrcdError):
            if survey.calendar(column):
                time = periods(survey, [column], choose_clock([survey], [column], events=False))
                steps = np.diff(np.unique(time[time >= 0]))
                return survey.unique([], time) and bool(np.mean(steps == 1) > 0.5)
        return False
    if column in survey.primary and len(survey.primary) > 1:
        return True
    if survey.ends and not survey.unique(survey.ends) and survey.unique([*survey.ends, column]):
        return survey.distinct(column) <= len(survey.sheet) / 10
    key = _key(survey, [column], survey.discrete[column].codes)
    if not key or survey.calendar(column) or is_called_time(column):
        return bool(key)
    # A count with any other name must run on evenly within many instances, as a measurement would not.
    time = np.nan_to_num(scan_numbers(survey.sheet.cells(column)).values).clip(-1e15, 1e15).astype(np.int64)
    return survey.distinct(key[0]) >= 10 and _runs_on(survey, key, time)


def choose_clock(
    timed: Sequence[Survey], times: Sequence[str], period: object = None, *, events: bool = True
) -> Clock:
    """The first likely settings under which the time can be read. Events get longer periods."""
    survey, column = timed[0], times[-1]
    sample = survey.sheet.cells(column).name
    formats: list[str | None] = [None]
    lengths: list[object] = [None]
    texts = (each.discrete.get(each.sheet.cells(column).name) for each in timed)
    labels = (name for coded in texts if coded for name in coded.names.to_pylist())
    if len(times) > 1:
        order = list(dict.fromkeys(labels))
        lengths.append(sorted(order, key=int) if all(map(str.isdecimal, order)) else order)
    elif survey.waves:
        lengths = [wave_period(survey.waves)]
    elif sample in survey.discrete and survey.whole_numbers(sample):
        digits = len(survey.discrete[sample].names[0].as_py())
        lengths += {5: ["quarter"], 6: ["month", "week"]}.get(digits, ["day"])
    elif sample in survey.discrete and survey.dates(sample):
        formats += usual_formats(survey.discrete[sample].names[0].as_py())
        sparse = events and survey.has_own_key and not _orders_instances(survey, sample)
        lengths = ["year", "quarter", "month", "week", "day"] if sparse else [None, "day"]
    else:
        lengths.append(list(dict.fromkeys(labels)))
    lengths = lengths if period is None else [period]
    readable = []
    for length in lengths:
        for form in formats:
            clock = {
                key: value for key, value in (("period", length), ("time_format", form)) if value is not None
            }
            with suppress(InputError):
                counts = np.unique(np.concatenate([periods(each, times, clock) for each in timed]))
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
