"""Whether a flat table that was given no time is static."""

import math
from contextlib import suppress
from typing import Any

import numpy as np

from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.paths import PLAIN_ENTITY
from trcd_asp.tables.dataset import Finding
from trcd_asp.tables.draft.layout import lay_out
from trcd_asp.tables.draft.names import is_called_time
from trcd_asp.tables.draft.sections import one_or_list
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.draft.timing import guess_time, periods
from trcd_asp.tables.draft.waves import are_plain, find_waves
from trcd_asp.tables.read.numbers import matching
from trcd_asp.tables.read.tidying import LEAST_ROWS


def _question(survey: Survey, doubt: str, advice: str, plain: bool, findings: list[Finding]) -> None:
    """Refuse to take a table as static if it plainly is not, and otherwise say what else it may be."""
    doubt = f"{doubt}; read it with {advice}, or as it is with time=False (--static)"
    if plain:
        raise InputError(f"{survey.sheet.name}: {doubt}")
    findings.append(Finding("time", PLAIN_ENTITY, f"the rows were taken as static, though {doubt}"))


def question_static(survey: Survey, chosen: list[str], all_columns: bool, findings: list[Finding]) -> None:
    """Say so if `init` would draft the table as one over time."""
    if waves := find_waves(chosen):
        first, second, *_ = (next(iter(wave.values())) for wave in waves.values())
        doubt = f"columns such as {first!r} and {second!r} look like the waves of a panel"
        _question(survey, doubt, 'time="wave" (--time wave)', are_plain(waves, chosen), findings)
    survey = survey.narrowed(name for name in survey.sheet.columns if name not in survey.sheet.index)
    if waves or len(survey.sheet) < LEAST_ROWS or not (times := guess_time([survey], any_name=False)):
        return
    _, clock, (outline,) = lay_out([survey], times)
    dates = survey.dates(times[0])
    if outline.time is None or not outline.unique(outline.key) or any(map(survey.all_differ, outline.key)):
        return
    if not (outline.key or dates or is_called_time(times[0])):
        return
    settings = {"time": one_or_list(list(times)), "key": one_or_list(list(outline.key)), **clock}
    advice = ", ".join(f"{name}={value!r}" for name, value in settings.items() if value)
    rows = " and ".join(map(repr, [*outline.key, *times]))
    doubt = f"it has one row for each {rows}, as a {'panel' if outline.key else 'series'} has"
    # Years that do not repeat may well be an attribute, while dates cannot be one.
    cells = len(np.unique(outline.time)) * math.prod(map(survey.distinct, outline.key))
    filled = cells <= 1.5 * len(outline.time)
    plain = dates or (len(outline.key) == len(times) == 1 and is_called_time(times[0]))
    _question(survey, doubt, advice, all_columns and filled and plain, findings)


def time_in_index(survey: Survey, keys: list[str], period: Any, findings: list[Finding]) -> list[str]:
    """An index of evenly spaced times is the time of a series. Any other that may hold one is questioned."""
    levels = survey.sheet.index
    plain = [name for name in levels if _is_time(survey, name)]
    if plain and len(levels) == 1:
        with suppress(TrcdError):
            time = periods(survey, plain, {"period": period})
            if time.min() == 0 and survey.unique(keys, time) and 2 * len(np.unique(time)) > time.max() > 0:
                message = "the index was taken as the time; time=False says that the rows are static"
                findings.append(Finding("time", PLAIN_ENTITY, message))
                return plain
    counts = [
        name for name in levels[1:] if survey.recurs(name) and matching(survey.texts(name), r"\D*\d+").all()
    ]
    if times := plain or counts:
        others = [name for name in levels if name != times[-1]]
        advice = f"time={times[-1]!r}" + (f", key={one_or_list(others)!r}" if others else "")
        _question(survey, "its index may hold a time", advice, bool(plain and others), findings)
    return []


def _is_time(survey: Survey, level: str) -> bool:
    """Years count only where they repeat, since any rows may be numbered 1950 to 1990."""
    years = survey.years(level) and len(survey.sheet.index) > 1 and not survey.all_differ(level)
    return survey.dates(level) or years or is_called_time(level)
