"""The sections of a drafted schema file, as commented TOML."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from trcd_asp.support.toml import toml_comment, toml_key, toml_line
from trcd_asp.tables.draft.attributes import Form, drafted_form, indicator_forms
from trcd_asp.tables.draft.names import without_id
from trcd_asp.tables.draft.structure import Outline, Reference
from trcd_asp.tables.draft.ties import exclusive, ties
from trcd_asp.tables.read.files import table_kind
from trcd_asp.tables.read.workbooks import WORKBOOKS
from trcd_asp.tables.writing import unused_name

GUESS = "GUESS: "

_GROUNDS = {
    "time": "this table's own date",
    "dialect": "how this file is written",
    "missing": "these stand for no value",
    "flags": "these only qualify a number",
}


def _dialect(outline: Outline) -> dict[str, Any]:
    keys = {"header", "skip"} if table_kind(Path(outline.survey.table)) in WORKBOOKS else None
    return outline.survey.sheet.dialect.model_dump(include=keys, exclude_none=True)


def common_dialect(outlines: Sequence[Outline]) -> dict[str, Any]:
    """How the first file is written. A decimal mark and rows to skip are stated file by file."""
    return {key: value for key, value in _dialect(outlines[0]).items() if key not in ("decimal", "skip")}


def _place(outline: Outline, common: dict[str, Any], prefix: str, time: tuple[str, ...]) -> Form:
    """Where a table is, and how it is read if that is not as for the others."""
    place = {
        "table": prefix + outline.survey.table,
        "dialect": {key: value for key, value in _dialect(outline).items() if value != common.get(key)},
        "time": outline.time_columns != time and one_or_list(outline.time_columns),
    }
    return {key: value for key, value in place.items() if value}


def _heading(kind: str, name: str, outline: Outline, place: Form) -> Iterator[str]:
    yield f"\n[{kind}.{toml_key(name)}]"
    for key, value in place.items():
        yield toml_line(key, value, GUESS + _GROUNDS[key] if key in _GROUNDS else "")
    for label, columns in outline.survey.waves.items():
        yield f"waves.{toml_line(label, columns, f'{GUESS}their names show the time')}"


def draft_sections(
    outlines: Sequence[Outline], prefix: str, time: tuple[str, ...], missing: Any
) -> list[str]:
    """Entities, then relationships. `prefix` leads from the schema file to the tables."""
    referenced = {reference.entity for outline in outlines for reference in outline.references}
    by_name = {outline.survey.name: outline for outline in outlines}
    names = [*by_name, *referenced]
    free = [outline for outline in outlines if outline.survey.name not in referenced]
    groups = {outline.survey.name for outline in outlines if outline.is_group}
    links = [outline for outline in free if sum(each.entity not in groups for each in outline.references) > 1]
    supplements = [outline for outline in free if _is_supplement(outline, by_name)]
    places = {outline: _place(outline, common_dialect(outlines), prefix, time) for outline in outlines}
    entities, relationships = list[str](), list[str]()
    for outline, place in places.items():
        name = outline.survey.name
        if outline in links:
            relationships += [*_heading("relationships", name, outline, place), *_key(outline)]
            if outline.survey.matrix:
                relationships.append(toml_line("matrix", True, f"{GUESS}rows and columns match"))
            if grounds := ties(outline):
                relationships.append(toml_line("symmetric", True, GUESS + grounds))
            relationships += _attributes(outline, [], places, missing)
            relationships += _participants(name, outline, outline.references, by_name, bool(grounds))
        elif outline not in supplements:
            own = [other for other in supplements if other.references[0].entity == name]
            entities += [*_heading("entities", name, outline, place), *_key(outline)]
            entities += _attributes(outline, own, places, missing)
            for reference in outline.references:
                names.append(link := unused_name(f"{name}_{_role(reference)}", names))
                relationships += _heading("relationships", link, outline, place)
                ends = [Reference(outline.key, name), reference]
                relationships += _participants(link, outline, ends, by_name)
    for name in sorted(referenced - set(by_name)):
        entities.append(f"\n[entities.{toml_key(name)}]  # it has no table")
    return entities + relationships


def _is_supplement(outline: Outline, by_name: dict[str, Outline]) -> bool:
    """Whether a table only holds more attributes of another's instances."""
    if outline.key or outline.survey.waves or outline.survey.indicator or len(outline.references) != 1:
        return False
    columns, entity, referred, _ = outline.references[0]
    return entity in by_name and referred == by_name[entity].key and outline.unique(columns)


def one_or_list(columns: Sequence[str]) -> str | Sequence[str]:
    return columns[0] if len(columns) == 1 else columns


def _key(outline: Outline) -> Iterator[str]:
    period = "" if outline.time is None else " in a period"
    if outline.is_group or outline.survey.indicator:
        yield toml_line("merge", "same")
    if outline.key:
        known = outline.is_group or outline.key == outline.timeless(outline.survey.primary)
        grounds = "" if known else f"{GUESS}no two rows share it{period}"
        yield toml_line("key", one_or_list(outline.key), grounds)
    elif len(outline.references) > 1 and outline.unique(outline.linking):
        return
    elif outline.survey.waves and len(outline.references) < 2:
        yield _guess("no key, so each row is one instance in all waves")
    elif outline.time is not None and not outline.references and outline.unique([]):
        yield _guess("no key, as one row in each period makes a single series")
    else:
        yield toml_line("key", False, f"{GUESS}no column tells the rows apart, so each is an instance")


def _attributes(
    outline: Outline, supplements: Iterable[Outline], places: dict[Outline, dict[str, Any]], missing: Any
) -> list[str]:
    lines, forms, clusters = [], dict[str, Form](), []
    for source in (outline, *supplements):
        survey = source.survey
        place = {} if source is outline else places[source] | {"key": one_or_list(source.linking)}
        offered: dict[str, Form] = {name: place and place | {"column": name} for name in source.spare}
        if survey.indicator:
            offered = indicator_forms(survey)
            lines.append(_guess(f"{survey.indicator!r} says what each row's {survey.value!r} measures"))
        for name, form in offered.items():
            drafted = drafted_form(source, form.get("column", name), form, missing)
            if isinstance(drafted, str):
                lines.append(_guess(f"{name!r} of {survey.name} is left out: {drafted}"))
                clusters += [name] if not form and survey.recurs(name) else []
            else:
                forms[unused_name(name, forms) if place else name] = drafted
        if place and (grounds := source.references[0].guess):
            lines.append(_guess(f"{survey.name} holds more attributes, as {grounds}"))
    if clusters:
        lines.append(toml_line("clusters", clusters, "rows that share one of these may be alike"))
    if not any(forms.values()):
        return [*lines, toml_line("attributes", list(forms))]
    for name, form in forms.items():
        guesses = "; ".join(f"`{key}`: {_GROUNDS[key]}" for key in ("missing", "flags") if key in form)
        lines.append(f"attributes.{toml_line(name, form, guesses and GUESS + guesses)}")
    return lines


def _guess(text: str) -> str:
    return toml_comment(GUESS + text)


def _role(reference: Reference) -> str:
    return without_id(columns := "_".join(reference.columns)) or columns


def _participants(
    name: str, outline: Outline, references: list[Reference], by_name: dict[str, Outline], tied: bool = False
) -> Iterator[str]:
    yield f"\n[relationships.{toml_key(name)}.participants]"
    entities = [reference.entity for reference in references]
    roles = [name]
    for reference in references:
        columns, entity, referred, guess = reference
        holder = reference not in outline.references
        alone = holder or entities.count(entity) == 1
        roles.append(entity if alone else unused_name(_role(reference), roles))
        cardinality = "one" if holder or (exclusive(outline) if tied else outline.unique(columns)) else "many"
        form: dict[str, Any] = {"entity": entity} if roles[-1] != entity else {}
        form["cardinality"] = cardinality
        if not holder and not columns == (referred or columns) == (roles[-1],):
            form["column"] = one_or_list(columns)
        if referred and referred != by_name[entity].key:
            form["references"] = one_or_list(referred)
        comment = "each row names one" if holder else f'"{cardinality}" is measured'
        comment += f"; {GUESS}{guess}" if guess else ""
        yield toml_line(roles[-1], form if len(form) > 1 else cardinality, comment)
