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
_OWN_DATE = re.compile(r"(created|(?P<of>.*?))(ed)?(date|datetime|timestamp|at|on)")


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
                if _runs_on(survey, key, time):
                    return names
    return (column,) if column else ()


def _key(survey: Survey, times: Sequence[str], time: Integers) -> tuple[str, ...]:
    return survey.panel_key(time, ((name,) for name in survey.discrete if name not in times))


def _runs_on(survey: Survey, key: Sequence[str], time: Integers) -> bool:
    """Whether each instance has one row a period, and its rows mostly follow each other one step apart."""
    instance, ordered = np.unique([ranks(0 * time, *survey.codes(key)), time], axis=1)
    steps = np.diff(ordered)[np.diff(instance) == 0]
    return survey.unique(key, time) and bool(len(steps) and np.mean(steps == np.gcd.reduce(steps)) > 0.6)


def _guess_column(surveys: Sequence[Survey], any_name: bool) -> str | None:
    """The column that best tells apart the rows of one instance, else the date of the commonest event."""
    linked = [one for one in surveys if any(one.refers_to(each) or each.refers_to(one) for each in surveys)]
    events = [survey for survey in linked if own_date(survey)]
    scores: dict[str, tuple[int, bool, int, bool, int]] = {}
    for survey in surveys:
        # Within a dated event, a count such as a lap or a place is not the time.
        dated = any(survey.refers_to(event) for event in events if event.has_own_key)
        for column in survey.sheet.columns:
            calendar, named = survey.calendar(column), any_name or is_called_time(column)
            likely = calendar or (named and not dated and _may_count_time(survey, column, surveys))
            if likely and survey.coded(column) and _orders_instances(survey, column):
                votes = scores.get(column, (0,))[0] + 1
                tables = sum(other.sheet.has([column]) for other in surveys)
                scores[column] = votes, calendar, tables, is_called_time(column), -survey.distinct(column)
    best = max(sorted(scores), key=scores.__getitem__, default=None)
    if not events or (best and (scores[best][1] or scores[best][2] > 1)):
        return best
    return own_date(max(events, key=lambda survey: len(survey.sheet)))


def own_date(survey: Survey) -> str | None:
    """The column that says when each row happened: `date`, `created_at`, or in Orders `OrderDate`."""
    for column in filter(survey.dates, survey.discrete):
        match = _OWN_DATE.fullmatch(fold(column))
        if match and survey.distinct(column) > 1 and (not match["of"] or survey.named_by(match["of"])):
            return column
    return None


def _may_count_time(survey: Survey, column: str, surveys: Sequence[Survey]) -> bool:
    """Whole numbers that are not some table's key."""
    keys = [*survey.ends, *(columns[0] for columns, _, _ in survey.foreign if len(columns) == 1)]
    is_key = key_like(column) or column in keys or any(other.named_by(column) for other in surveys)
    return not is_key and survey.whole_numbers(column)


def _orders_instances(survey: Survey, column: str) -> bool:
    """Whether it is a regular series of dates, or the time of a panel or of a changing network."""
    if survey.filled(column) <= MOSTLY or survey.distinct(column) < 2:
        return False
    if survey.unique([column]):
        with suppress(TrcdError):
            clock = choose_clock([Survey("", "", survey.narrowed([column]).sheet)], [column])
            return survey.calendar(column) and _runs_on(survey, (), periods(survey, [column], clock))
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
    return survey.distinct(column) > 2 and survey.distinct(key[0]) >= 10 and _runs_on(survey, key, time)


def choose_clock(timed: Sequence[Survey], times: Sequence[str], period: object = None) -> Clock:
    """The first likely settings under which the time can be read."""
    lengths, formats = _likely_lengths(timed, times) if period is None else [period], list[str]()
    if len(times) == 1 and timed[0].dates(column := timed[0].sheet.cells(times[0]).name):
        formats += (form for text in timed[0].texts(column)[:1].to_pylist() for form in usual_formats(text))
    for length in lengths:
        clock: Clock = {} if length is None else {"period": length}
        if _coverage(timed, times, clock):
            return clock
        # Of day first and month first, the reading that leaves fewer gaps is the likelier.
        spelt = [clock | {"time_format": form} for form in formats]
        best = max(spelt, key=lambda each: _coverage(timed, times, each), default=clock)
        if _coverage(timed, times, best):
            return best
    return clock


def _likely_lengths(timed: Sequence[Survey], times: Sequence[str]) -> list[object]:
    """What one step may be, where None is what the times keep to."""
    survey, column = timed[0], timed[0].sheet.cells(times[-1]).name
    texts = (each.texts(each.sheet.cells(column).name).to_pylist() for each in timed)
    labels = list(dict.fromkeys(label for own in texts for label in own))
    if survey.waves or not labels:
        return [wave_period(survey.waves) if survey.waves else None]
    if len(times) > 1:
        return [None, sorted(labels, key=int) if survey.whole_numbers(column) else labels]
    if survey.whole_numbers(column):
        return [None, *{5: ["quarter"], 6: ["month", "week"]}.get(len(labels[0]), ["day"])]
    if not survey.dates(column):
        return [None, labels]
    if not survey.has_own_key or _orders_instances(survey, column):
        return [None, "day"]
    # Events get the longest period that gives enough of them.
    clocks = (choose_clock(timed, times, length) for length in ("year", "quarter", "month", "week"))
    enough = (each for each in clocks if len(np.unique(periods(survey, times, each))) >= _ENOUGH_PERIODS)
    return [next(enough, {"period": "day"})["period"]]


def _coverage(timed: Sequence[Survey], times: Sequence[str], clock: Clock) -> float:
    """The share of the periods that have rows, or 0 if the times cannot be read so."""
    try:
        counts = np.unique(np.concatenate([periods(each, times, clock) for each in timed]))
    except InputError:
        return 0.0
    return float(len(counts) / (np.ptp(counts) + 1))
