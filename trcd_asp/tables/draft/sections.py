"""The sections of a drafted schema file, as commented TOML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import AttributeSection, SchemaFile
from trcd_asp.support.toml import toml_comment, toml_key, toml_line, toml_value
from trcd_asp.tables.draft.structure import Outline, Reference
from trcd_asp.tables.draft.survey import key_like
from trcd_asp.tables.read.values import read_attribute
from trcd_asp.tables.writing import unused_name

GUESS = "GUESS: "
_MOST_LABELS = 12


def draft_sections(outlines: Sequence[Outline], prefix: str) -> list[str]:
    """Entities, then relationships. `prefix` leads from the schema file to the tables."""
    referenced = {reference.entity for outline in outlines for reference in outline.references}
    by_name = {outline.survey.name: outline for outline in outlines}
    names = [*by_name, *referenced]
    free = [outline for outline in outlines if outline.survey.name not in referenced]
    links = [outline for outline in free if len(outline.references) > 1]
    supplements = [outline for outline in free if _is_supplement(outline, by_name)]
    entities, relationships = [], []
    for outline in outlines:
        name, table = outline.survey.name, toml_line("table", prefix + outline.survey.table)
        if outline in links:
            relationships += ["", f"[relationships.{toml_key(name)}]", table, *_key(outline)]
            relationships += _attributes(outline, [], prefix)
            relationships += _participants(name, outline, outline.references, by_name)
        elif outline not in supplements:
            own = [other for other in supplements if other.references[0].entity == name]
            entities += [
                "",
                f"[entities.{toml_key(name)}]",
                table,
                *_key(outline),
                *_attributes(outline, own, prefix),
            ]
            for reference in outline.references:
                names.append(unused_name(f"{name}_{_role(reference)}", names))
                relationships += ["", f"[relationships.{toml_key(names[-1])}]", table]
                relationships += _participants(
                    names[-1], outline, [Reference(outline.key, name), reference], by_name
                )
    for name in sorted(referenced - set(by_name)):
        entities += ["", f"[entities.{toml_key(name)}]  # it has no table"]
    return entities + relationships


def _is_supplement(outline: Outline, by_name: dict[str, Outline]) -> bool:
    """Whether a table only holds more attributes of another's instances."""
    if outline.key or len(outline.references) != 1:
        return False
    reference = outline.references[0]
    return reference.referred == by_name[reference.entity].key and outline.unique(reference.columns)


def _one_or_list(columns: Sequence[str]) -> str | Sequence[str]:
    return columns[0] if len(columns) == 1 else columns


def _key(outline: Outline) -> Iterator[str]:
    period = "" if outline.time is None else " in a period"
    if outline.key:
        grounds = "the primary key" if outline.key_declared else f"{GUESS}no two rows share it{period}"
        yield toml_line("key", _one_or_list(outline.key), grounds)
    elif len(outline.references) > 1 and outline.unique(outline.linking):
        return
    elif outline.time is not None and not outline.references and outline.unique([]):
        yield toml_comment(f"{GUESS}no key, as one row in each period makes a single series")
    else:
        yield toml_line("key", False, f"{GUESS}no column tells the rows apart, so each is an instance")


def _attributes(outline: Outline, supplements: Iterable[Outline], prefix: str) -> list[str]:
    lines, forms = [], dict[str, dict[str, Any]]()
    for source in (outline, *supplements):
        for column in source.spare:
            if reason := _objection(source, column):
                lines.append(toml_comment(f"{GUESS}{column!r} of {source.survey.name} is left out: {reason}"))
            elif source is outline:
                forms[column] = {}
            else:
                place = {"table": prefix + source.survey.table, "key": _one_or_list(source.linking)}
                forms[unused_name(column, forms)] = place | {"column": column}
        if source is not outline and (guess := source.references[0].guess):
            lines.append(toml_comment(f"{GUESS}{source.survey.name} holds more attributes, as {guess}"))
    if not any(forms.values()):
        return [*lines, toml_line("attributes", list(forms))]
    return lines + [f"attributes.{toml_key(name)} = {toml_value(form)}" for name, form in forms.items()]


def _objection(outline: Outline, column: str) -> str:
    """Why a column would make a poor attribute, if it would."""
    survey = outline.survey
    if column in survey.discrete and (key_like(column) or column.startswith("Unnamed: ")):
        return "it looks like a key"
    if column in survey.discrete and survey.dates(column):
        return "it holds dates"
    try:
        labels = read_attribute(survey.sheet, column, AttributeSection(), SchemaFile(entities={})).labels
    except InputError as error:
        problem = str(error).removeprefix(f"{survey.sheet.name}, ").removeprefix(f"column {column!r}: ")
        return problem.partition("; ")[0]
    if len(labels) > min(_MOST_LABELS, max(2, len(survey.sheet) / 2)):
        return f"it has {len(labels)} different labels"
    return ""


def _role(reference: Reference) -> str:
    return re.sub(r"(?<=.)(?:[\W_]+(?i:id|key)|ID|Id)$", "", "_".join(reference.columns))


def _participants(
    name: str, outline: Outline, references: Sequence[Reference], by_name: dict[str, Outline]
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
        cardinality = "one" if holder or outline.unique(columns) else "many"
        form: dict[str, Any] = {"entity": entity} if roles[-1] != entity else {}
        form["cardinality"] = cardinality
        if not holder and not columns == (referred or columns) == (roles[-1],):
            form["column"] = _one_or_list(columns)
        if referred and referred != by_name[entity].key:
            form["references"] = _one_or_list(referred)
        comment = "each row names one" if holder else f'"{cardinality}" is measured'
        comment += f"; {GUESS}{guess}" if guess else ""
        yield toml_line(roles[-1], form if len(form) > 1 else cardinality, comment)
