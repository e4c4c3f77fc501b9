"""The sections of a drafted schema file, as commented TOML."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import AttributeSection, SchemaFile
from trcd_asp.support.toml import toml_comment, toml_key, toml_line, toml_value
from trcd_asp.tables.draft.structure import Outline, Reference
from trcd_asp.tables.draft.survey import key_like
from trcd_asp.tables.draft.ties import Ties, as_ties
from trcd_asp.tables.read.files import WORKBOOKS, table_kind
from trcd_asp.tables.read.sheet import fold
from trcd_asp.tables.read.values import read_attribute
from trcd_asp.tables.writing import unused_name

GUESS = "GUESS: "
_MOST_LABELS = 12


def _dialect(outline: Outline) -> dict[str, Any]:
    dialect = outline.survey.sheet.dialect.model_dump(exclude_none=True)
    return {"header": dialect["header"]} if table_kind(Path(outline.survey.table)) in WORKBOOKS else dialect


def common_dialect(outlines: Sequence[Outline]) -> dict[str, Any]:
    """How most of the text files are written. A decimal mark is stated file by file."""
    dialects = Counter(
        tuple(item for item in _dialect(each).items() if item[0] != "decimal") for each in outlines
    )
    return dict(dialects.most_common(1)[0][0])


def _places(outlines: Sequence[Outline], prefix: str, time: tuple[str, ...]) -> dict[Outline, dict[str, Any]]:
    """Where each table is, and how it is read if that is not as for the others."""
    common, places = common_dialect(outlines), {}
    for outline in outlines:
        place = {
            "table": prefix + outline.survey.table,
            "dialect": {key: value for key, value in _dialect(outline).items() if value != common.get(key)},
            "time": outline.time_columns != time and one_or_list(outline.time_columns),
            "waves": outline.survey.waves,
        }
        places[outline] = {key: value for key, value in place.items() if value}
    return places


def _place_lines(place: dict[str, Any]) -> list[str]:
    grounds = {"time": "this table's own date", "dialect": "how this file is written"}
    lines = [
        toml_line(key, value, GUESS + grounds[key] if key in grounds else "")
        for key, value in place.items()
        if key != "waves"
    ]
    return lines + [
        f"waves.{toml_line(label, columns, f'{GUESS}their names show the time')}"
        for label, columns in place.get("waves", {}).items()
    ]


def draft_sections(outlines: Sequence[Outline], prefix: str, time: tuple[str, ...]) -> list[str]:
    """Entities, then relationships. `prefix` leads from the schema file to the tables."""
    referenced = {reference.entity for outline in outlines for reference in outline.references}
    by_name = {outline.survey.name: outline for outline in outlines}
    names = [*by_name, *referenced]
    free = [outline for outline in outlines if outline.survey.name not in referenced]
    links = [outline for outline in free if len(outline.references) > 1]
    supplements = [outline for outline in free if _is_supplement(outline, by_name)]
    entities, relationships, places = [], [], _places(outlines, prefix, time)
    for outline in outlines:
        name, table = outline.survey.name, _place_lines(places[outline])
        if outline in links:
            relationships += ["", f"[relationships.{toml_key(name)}]", *table, *_key(outline)]
            if tie := as_ties(outline):
                relationships.append(toml_line("symmetric", True, GUESS + tie.grounds))
            relationships += _attributes(outline, [], places)
            relationships += _participants(name, outline, outline.references, by_name, tie)
        elif outline not in supplements:
            own = [other for other in supplements if other.references[0].entity == name]
            entities += [
                "",
                f"[entities.{toml_key(name)}]",
                *table,
                *_key(outline),
                *_attributes(outline, own, places),
            ]
            for reference in outline.references:
                names.append(unused_name(f"{name}_{_role(reference)}", names))
                relationships += ["", f"[relationships.{toml_key(names[-1])}]", *table]
                relationships += _participants(
                    names[-1], outline, [Reference(outline.key, name), reference], by_name
                )
    for name in sorted(referenced - set(by_name)):
        entities += ["", f"[entities.{toml_key(name)}]  # it has no table"]
    return entities + relationships


def _is_supplement(outline: Outline, by_name: dict[str, Outline]) -> bool:
    """Whether a table only holds more attributes of another's instances."""
    if outline.key or outline.survey.waves or len(outline.references) != 1:
        return False
    reference = outline.references[0]
    return (
        reference.entity in by_name
        and reference.referred == by_name[reference.entity].key
        and outline.unique(reference.columns)
    )


def one_or_list(columns: Sequence[str]) -> str | Sequence[str]:
    return columns[0] if len(columns) == 1 else columns


def _key(outline: Outline) -> Iterator[str]:
    period = "" if outline.time is None else " in a period"
    if outline.key:
        grounds = "the primary key" if outline.key_declared else f"{GUESS}no two rows share it{period}"
        yield toml_line("key", one_or_list(outline.key), grounds)
    elif len(outline.references) > 1 and outline.unique(outline.linking):
        return
    elif outline.survey.waves and len(outline.references) < 2:
        yield toml_comment(f"{GUESS}no key, so each row is one instance in all waves")
    elif outline.time is not None and not outline.references and outline.unique([]):
        yield toml_comment(f"{GUESS}no key, as one row in each period makes a single series")
    else:
        yield toml_line("key", False, f"{GUESS}no column tells the rows apart, so each is an instance")


def _attributes(
    outline: Outline, supplements: Iterable[Outline], places: dict[Outline, dict[str, Any]]
) -> list[str]:
    lines, forms = [], dict[str, dict[str, Any]]()
    for source in (outline, *supplements):
        for column in source.spare:
            if reason := _objection(source, column):
                lines.append(toml_comment(f"{GUESS}{column!r} of {source.survey.name} is left out: {reason}"))
            elif source is outline:
                forms[column] = {}
            else:
                place = places[source] | {"key": one_or_list(source.linking)}
                forms[unused_name(column, forms)] = place | {"column": column}
        if source is not outline and (guess := source.references[0].guess):
            lines.append(toml_comment(f"{GUESS}{source.survey.name} holds more attributes, as {guess}"))
    if not any(forms.values()):
        return [*lines, toml_line("attributes", list(forms))]
    return lines + [f"attributes.{toml_key(name)} = {toml_value(form)}" for name, form in forms.items()]


def _objection(outline: Outline, column: str) -> str:
    """Why a column would make a poor attribute, if it would."""
    survey = outline.survey
    if (column in survey.discrete and key_like(column)) or survey.numbers_the_rows(column):
        return "it looks like a key"
    if column in (*survey.primary, *(name for key in survey.foreign for name in key.columns)):
        return "it is a key"
    if column in survey.discrete and survey.years(column) and fold(column) == "year" and outline.time_columns:
        return "it repeats the time"
    if column in survey.discrete and survey.dates(column):
        return "it holds dates"
    try:
        read = read_attribute(survey.sheet, column, AttributeSection(), SchemaFile(entities={}))
    except InputError as error:
        problem = str(error).removeprefix(f"{survey.sheet.name}, ").removeprefix(f"column {column!r}: ")
        return problem.partition("; ")[0]
    if len(read.labels) > min(_MOST_LABELS, max(2, np.count_nonzero(~np.isnan(read.values)) / 2)):
        return f"it has {len(read.labels)} different labels"
    return "it is empty" if np.isnan(read.values).all() else ""


def _role(reference: Reference) -> str:
    return re.sub(r"(?<=.)(?:[\W_]+(?i:id|key)|ID|Id)$", "", "_".join(reference.columns))


def _participants(
    name: str,
    outline: Outline,
    references: Sequence[Reference],
    by_name: dict[str, Outline],
    tie: Ties | None = None,
) -> Iterator[str]:
    yield from ("", f"[relationships.{toml_key(name)}.participants]")
    entities = [reference.entity for reference in references]
    roles = [name]
    for reference in references:
        columns, entity, referred, guess = reference
        holder = reference not in outline.references
        roles.append(
            entity if holder or entities.count(entity) == 1 else unused_name(_role(reference), roles)
        )
        cardinality = "one" if holder or (tie.exclusive if tie else outline.unique(columns)) else "many"
        form: dict[str, Any] = {"entity": entity} if roles[-1] != entity else {}
        form["cardinality"] = cardinality
        if not holder and not columns == (referred or columns) == (roles[-1],):
            form["column"] = one_or_list(columns)
        if referred and referred != by_name[entity].key:
            form["references"] = one_or_list(referred)
        comment = "each row names one" if holder else f'"{cardinality}" is measured'
        comment += f"; {GUESS}{guess}" if guess else ""
        yield toml_line(roles[-1], form if len(form) > 1 else cardinality, comment)
