"""The schema of one flat table: a draft that the user does not see."""

from dataclasses import replace
from typing import Any

from trcd_asp.model.formats.schema_file import SchemaFile, read_schema_file
from trcd_asp.model.paths import PLAIN_ENTITY
from trcd_asp.tables.dataset import Finding
from trcd_asp.tables.draft.attributes import indicator_forms, no_measurement
from trcd_asp.tables.draft.groups import group_attributes
from trcd_asp.tables.draft.layout import column_names
from trcd_asp.tables.draft.static import question_static, time_in_index
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.draft.timing import periods
from trcd_asp.tables.draft.waves import wave_columns, wave_period
from trcd_asp.tables.read.sheet import Sheet
from trcd_asp.tables.writing import unused_name


def flat_schema(sheet: Sheet, findings: list[Finding], **options: Any) -> tuple[SchemaFile, Sheet]:
    """One entity and its groups, by the options of `load_data`, and the part of the sheet that they use."""
    survey, period = Survey("", "", sheet), options["period"]
    keys = [sheet.cells(name).name for name in column_names(options["key"])]
    groups = [sheet.cells(name).name for name in column_names(options["groups"])]
    times = column_names(options["time"])
    if options["time"] is None:
        times = time_in_index(survey, keys, period, findings)
    survey = survey.stacked(times)
    times = [survey.sheet.cells(name).name for name in times]
    spare = [name for name in survey.sheet.columns if name not in (*times, *keys, *groups)]
    if options["columns"] is None:
        chosen = _attributes(survey, [name for name in spare if name not in sheet.index], findings)
    else:
        asked = {survey.sheet.cells(name).name for name in column_names(options["columns"])}
        chosen = [name for name in spare if name in asked]
    if options["time"] is None and not times:
        question_static(survey, chosen, options["columns"] is None, findings)
    period = period or (wave_period(survey.waves) if survey.waves else None)
    clusters = [name for name in spare if name not in (*chosen, "index") and survey.recurs(name)]
    entity: Any = {"attributes": chosen, "key": keys or None, "waves": survey.waves, "clusters": clusters}
    if times and survey.indicator in chosen and survey.value in chosen:
        entity |= {"attributes": indicator_forms(survey), "merge": "same"}
        message = f"each label of the column {survey.indicator!r} is an attribute, and no other column is"
        findings.append(Finding("merged", PLAIN_ENTITY, message))
    content = {"time": times, "period": period, "missing": options["missing"]}
    content |= {"entities": {PLAIN_ENTITY: entity}, "relationships": {}}
    if groups:
        _add_groups(content, survey, groups, chosen)
    used = {*chosen, *times, *keys, *groups, *clusters, *wave_columns(survey.waves)}
    header = tuple(name for name in sheet.header if name in used)
    columns = {name: sheet.columns[name] for name in header}
    return read_schema_file(content), replace(sheet, header=header, columns=columns)


def _attributes(survey: Survey, columns: list[str], findings: list[Finding]) -> list[str]:
    reasons = {name: no_measurement(survey, name) for name in columns}
    for name in filter(reasons.get, columns):
        option = "name it as `time`" if survey.dates(name) else "list it in `columns`"
        option += " or `groups`" if survey.recurs(name) else ""
        message = f"the column {name!r} was left out, as {reasons[name]}; {option} to use it"
        findings.append(Finding("dropped", PLAIN_ENTITY, message, topic="columns left out"))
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
