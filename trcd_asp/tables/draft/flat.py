"""The schema of one flat table: a draft that the user does not see."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.formats.schema_file import SchemaFile, read_schema_file
from trcd_asp.model.paths import PLAIN_ENTITY
from trcd_asp.tables.dataset import Finding
from trcd_asp.tables.draft.attributes import indicator_forms, no_measurement
from trcd_asp.tables.draft.groups import group_attributes
from trcd_asp.tables.draft.layout import column_names, lay_out
from trcd_asp.tables.draft.sections import one_or_list
from trcd_asp.tables.draft.survey import FIRST_ROWS, Survey, is_called_time
from trcd_asp.tables.draft.timing import guess_time, periods
from trcd_asp.tables.draft.waves import are_plain, find_waves, wave_columns, wave_period
from trcd_asp.tables.read.numbers import matching
from trcd_asp.tables.read.sheet import Sheet
from trcd_asp.tables.read.tidying import LEAST_ROWS
from trcd_asp.tables.writing import unused_name


def flat_schema(sheet: Sheet, findings: list[Finding], **options: Any) -> tuple[SchemaFile, Sheet]:
    """One entity and its groups, by the options of `load_data`, and the part of the sheet that they use."""
    survey, period = Survey("", "", sheet), options["period"]
    keys, groups = (
        [sheet.cells(name).name for name in column_names(options[of])] for of in ("key", "groups")
    )
    times = column_names(options["time"])
    if options["time"] is None:
        times = _time_in_index(survey, keys, period, findings)
    survey = survey.stacked(times)
    times = [survey.sheet.cells(name).name for name in times]
    spare = [name for name in survey.sheet.columns if name not in (*times, *keys, *groups)]
    if options["columns"] is None:
        chosen = _attributes(survey, [name for name in spare if name not in sheet.index], findings)
    else:
        asked = {survey.sheet.cells(name).name for name in column_names(options["columns"])}
        chosen = [name for name in spare if name in asked]
    if options["time"] is None and not times:
        _question_static(survey, chosen, options["columns"] is None, findings)
    period = period or (wave_period(survey.waves) if survey.waves else None)
    clusters = [name for name in spare if name not in chosen and survey.recurs(name)]
    entity: dict[str, Any] = {
        "attributes": chosen,
        "key": keys or None,
        "waves": survey.waves,
        "clusters": clusters,
    }
    if times and survey.indicator in chosen and survey.value in chosen:
        entity |= {"attributes": indicator_forms(survey), "merge": "same"}
        message = (
            f"each label of {survey.indicator!r} is an attribute, and only {survey.value!r} was read for it"
        )
        findings.append(Finding("merged", PLAIN_ENTITY, message))
    content = {"time": times, "period": period, "missing": options["missing"]}
    content |= {"entities": {PLAIN_ENTITY: entity}, "relationships": {}}
    if groups:
        _add_groups(content, survey, groups, chosen)
    used = {*chosen, *times, *keys, *groups, *clusters, *wave_columns(survey.waves)}
    header = tuple(name for name in sheet.header if name in used)
    return read_schema_file(content), replace(
        sheet, header=header, columns={name: sheet.columns[name] for name in header}
    )


def _attributes(survey: Survey, columns: list[str], findings: list[Finding]) -> list[str]:
    reasons = {name: no_measurement(survey, name) for name in columns}
    for name in filter(reasons.get, columns):
        option = "name it as `time`" if survey.dates(name) else "list it in `columns`"
        option += " or `groups`" if survey.recurs(name) else ""
        message = f"the column {name!r} was left out, as {reasons[name]}; {option} to use it"
        findings.append(Finding("dropped", PLAIN_ENTITY, message))
    return [name for name in columns if not reasons[name]]


def _add_groups(content: dict[str, Any], survey: Survey, groups: list[str], columns: list[str]) -> None:
    """Each group is an entity in the same table. Without a key, the rows of a period are a new sample."""
    unit, times = content["entities"][PLAIN_ENTITY], content["time"]
    time = periods(survey, times, {"period": content["period"]}) if times else None
    unit["key"] = unit["key"] or (None if survey.waves else False)
    for group, own in group_attributes(survey, groups, columns, time).items():
        name = unused_name(group, content["entities"])
        unit["attributes"] = [each for each in unit["attributes"] if each not in own]
        content["entities"][name] = {"table": PLAIN_ENTITY, "key": group, "merge": "same", "attributes": own}
        ends = {PLAIN_ENTITY: "one", name: {"cardinality": "many", "column": group}}
        link = unused_name(f"{PLAIN_ENTITY}_{name}", [*content["entities"], *content["relationships"]])
        content["relationships"][link] = {"table": PLAIN_ENTITY, "participants": ends}


def _question(survey: Survey, doubt: str, advice: str, plain: bool, findings: list[Finding]) -> None:
    """Refuse to take a table as static if it plainly is not, and otherwise say what else it may be."""
    doubt = f"{doubt}; read it with {advice}, or as it is with time=False (--static)"
    if plain:
        raise InputError(f"{survey.sheet.name}: {doubt}")
    findings.append(Finding("time", PLAIN_ENTITY, f"the rows were taken as static, though {doubt}"))


def _question_static(survey: Survey, chosen: list[str], all_columns: bool, findings: list[Finding]) -> None:
    """Say so if `init` would draft the table as one over time."""
    if waves := find_waves(chosen):
        first, second, *_ = (next(iter(wave.values())) for wave in waves.values())
        doubt = f"columns such as {first!r} and {second!r} look like the waves of a panel"
        _question(survey, doubt, 'time="wave" (--time wave)', are_plain(waves, chosen), findings)
    survey = survey.narrowed([name for name in survey.sheet.columns if name not in survey.sheet.index])
    if waves or len(survey.sheet) < LEAST_ROWS or not (times := guess_time([survey])):
        return
    _, clock, (outline,) = lay_out([survey], times)
    if outline.time is None or not (outline.key or survey.dates(times[0]) or is_called_time(times[0])):
        return
    settings = {"time": one_or_list(list(times)), "key": one_or_list(list(outline.key)), **clock}
    advice = ", ".join(f"{name}={value!r}" for name, value in settings.items() if value)
    rows = " and ".join(map(repr, [*outline.key, *times]))
    doubt = f"it has one row for each {rows}, as a {'panel' if outline.key else 'series'} has"
    # Years that do not repeat may well be an attribute, while dates cannot be one.
    cells = len(np.unique(outline.time)) * math.prod(map(survey.distinct, outline.key))
    grid = (
        len(outline.key) == len(times) == 1 and is_called_time(times[0]) and cells <= 1.5 * len(outline.time)
    )
    _question(survey, doubt, advice, all_columns and (grid or survey.dates(times[0])), findings)


def _time_in_index(survey: Survey, keys: list[str], period: Any, findings: list[Finding]) -> list[str]:
    """An index of evenly spaced times is the time of a series. Any other that may hold one is questioned."""
    levels, head = survey.sheet.index, survey.narrowed(survey.sheet.index, FIRST_ROWS)
    plain = [name for name in head.discrete if _is_time(head, name)]
    if plain and len(levels) == 1:
        with suppress(TrcdError):
            time = periods(survey, plain, {"period": period})
            if time.min() == 0 and survey.unique(keys, time) and 2 * len(np.unique(time)) > time.max() > 0:
                message = "the index was taken as the time; time=False says that the rows are static"
                findings.append(Finding("time", PLAIN_ENTITY, message))
                return plain
    counts = [
        name
        for name, coded in head.discrete.items()
        if name != levels[0] and not head.all_differ(name) and matching(coded.names, r"\D*\d+").all()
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
