"""The one guess at the time, the keys and the links of tables: `init` writes it, and `load_data` heeds it."""

from collections.abc import Sequence
from typing import Any

from trcd_asp.tables.draft.structure import Outline, find_structure
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.draft.timing import Clock, choose_clock, guess_time, own_date, periods
from trcd_asp.tables.draft.waves import WAVE, are_plain, find_waves
from trcd_asp.tables.read.parts import refuse_untimed


def column_names(given: Any) -> list[str]:
    """An option that names one column, several or none."""
    several = hasattr(given, "__iter__") and not isinstance(given, str)
    return [] if given is None or given is False else list(map(str, given if several else [given]))


def lay_out(
    surveys: Sequence[Survey], time: Any = None, period: Any = None
) -> tuple[tuple[str, ...], Clock, list[Outline]]:
    """The time columns, their clock, and each table's place. What is not stated is guessed."""
    times = guess_time(surveys) if time is None else tuple(column_names(time))
    timed = [survey for survey in surveys if survey.sheet.has(times)]
    # Waves go before a guess at one table's count.
    weak = time is None and len(timed) < 2 and not any(survey.calendar(times[0]) for survey in timed)
    if weak and any(are_plain(find_waves(each.sheet.columns), each.sheet.columns) for each in surveys):
        times = (WAVE,)
    surveys = [survey.stacked(times) for survey in surveys]
    timed = [survey for survey in surveys if survey.sheet.has(times)]
    if not timed:
        refuse_untimed(times, period, [survey.sheet for survey in surveys])
    clock = choose_clock(timed, times, period) if times else {}
    outlines = [_outline(survey, times, clock) for survey in surveys]
    find_structure(outlines)
    return times, clock, outlines


def _outline(survey: Survey, times: tuple[str, ...], clock: Clock) -> Outline:
    """Where the periods are lengths of the calendar, an event without the time column has its own date."""
    if not survey.sheet.has(times):
        own = own_date(survey) if isinstance(clock.get("period"), str) else None
        times = (own,) if own else ()
    return Outline(survey, times, periods(survey, times, clock) if times else None)
