"""The sections of a drafted schema file, as commented TOML."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from trcd_asp.support.toml import toml_comment, toml_key, toml_line
from trcd_asp.tables.draft.attributes import Form, drafted_form, indicator_forms
from trcd_asp.tables.draft.structure import Outline, Reference
from trcd_asp.tables.draft.ties import Ties, as_ties
from trcd_asp.tables.read.files import table_kind
from trcd_asp.tables.read.workbooks import WORKBOOKS
from trcd_asp.tables.writing import unused_name

GUESS = "GUESS: "


def _dialect(outline: Outline) -> dict[str, Any]:
    keys = {"header", "skip"} if table_kind(Path(outline.survey.table)) in WORKBOOKS else None
    return outline.survey.sheet.dialect.model_dump(include=keys, exclude_none=True)


def common_dialect(outlines: Sequence[Outline]) -> dict[str, Any]:
    """How most of the text files are written. A decimal mark and rows to skip are stated file by file."""
    dialects = Counter(
        tuple(item for item in _dialect(each).items() if item[0] not in ("decimal", "skip"))
        for each in outlines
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
    entities, relationships, places = [], [], _places(outlines, prefix, time)
    for outline in outlines:
        name, table = outline.survey.name, _place_lines(places[outline])
        if outline in links:
            relationships += ["", f"[relationships.{toml_key(name)}]", *table, *_key(outline)]
            if outline.survey.matrix:
                relationships.append(toml_line("matrix", True, f"{GUESS}rows and columns match"))
            if tie := as_ties(outline):
                relationships.append(toml_line("symmetric", True, GUESS + tie.grounds))
            relationships += _attributes(outline, [], places, missing)
            relationships += _participants(name, outline, outline.references, by_name, tie)
        elif outline not in supplements:
            own = [other for other in supplements if other.references[0].entity == name]
            entities += [
                "",
                f"[entities.{toml_key(name)}]",
                *table,
                *_key(outline),
                *_attributes(outline, own, places, missing),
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
    if outline.key or outline.survey.waves or outline.survey.indicator or len(outline.references) != 1:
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
    if outline.is_group or outline.survey.indicator:
        yield toml_line("merge", "same")
    if outline.is_group:
        yield toml_line("key", outline.key[0])
    elif outline.key:
        grounds = "the primary key" if outline.key_declared else f"{GUESS}no two rows share it{period}"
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
        offered: dict[str, Form] = {
            column: place | {"column": column} if place else {} for column in source.spare
        }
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
    return lines + [
        f"attributes.{toml_line(name, form, _marks_guessed(form))}" for name, form in forms.items()
    ]


def _guess(text: str) -> str:
    return toml_comment(GUESS + text)


def _marks_guessed(form: Form) -> str:
    meanings = {"missing": "these stand for no value", "flags": "these only qualify a number"}
    guesses = [f"`{key}`: {meaning}" for key, meaning in meanings.items() if key in form]
    return GUESS + "; ".join(guesses) if guesses else ""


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
