"""The share of an item that one table holds: which columns it needs, and which rows it keeps."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trcd_asp.errors import InputError, located, suggest
from trcd_asp.model.formats.schema_file import (
    AttributeSection,
    Dialect,
    EntitySection,
    RelationshipSection,
    SchemaFile,
)
from trcd_asp.model.schema import Item, Schema
from trcd_asp.tables.dataset import ASKED_FOR, Column, Finding, Integers, Origin, PeriodNames, Table
from trcd_asp.tables.read.definitions import Formulas
from trcd_asp.tables.read.filters import meets
from trcd_asp.tables.read.keys import read_texts, sorted_names
from trcd_asp.tables.read.matrix import as_pairs
from trcd_asp.tables.read.moments import read_moments
from trcd_asp.tables.read.periods import count_periods
from trcd_asp.tables.read.sheet import Mask, Sheet
from trcd_asp.tables.read.sources import Catalogue, Source


@dataclass(eq=False)
class Part:
    """An item's own table, or another that some of its attributes name. Reading fills in the arrays."""

    item: Item
    section: EntitySection
    source: Source
    attributes: dict[str, AttributeSection]
    references: tuple[str, ...] = ()
    """The columns of the item's own table that this table's key matches, if not its key."""
    sheet: Sheet = field(init=False)
    time: Integers | None = None
    instance: Integers = field(init=False)
    """-1 until it is known."""
    members: dict[str, Integers] = field(default_factory=dict)
    """For each role, the participant's instance; -1 where the key is blank."""
    columns: dict[str, Column] = field(default_factory=dict)
    lifelong: set[str] = field(default_factory=set)
    first: Integers = field(init=False)
    """Once rows are merged, a row of the sheet for each."""
    positions: NDArray[np.int32] = field(init=False)
    """Then also each row's place in the source; -1 where several were merged."""

    @property
    def key(self) -> tuple[str, ...]:
        """The key's columns, if the table has a key."""
        if self.section.key is not None or self.item.participants:
            return self.section.key or ()
        column = self.sheet.find(self.item.name)
        taken = {self.sheet.find(form.column or name) for name, form in self.attributes.items()}
        return () if column is None or column in taken else (self.item.name,)

    def sourced(self, table: Table, rows: Integers) -> Table:
        """A table that was made of these rows, with their places and their clusters. -1 is no row."""
        positions, clusters = np.append(self.positions, np.int32(-1))[rows], {}
        for column in sorted(self.section.clusters):
            texts = read_texts(self.sheet.cells(column))
            codes = np.full(self.sheet.positions.max(initial=0) + 2, -1)
            codes[self.sheet.positions] = texts.among(sorted_names([texts]))
            clusters[column] = codes[positions]
        origin = Origin(self.sheet.name, self.sheet.lines)
        return replace(table, origin=origin, positions=positions, clusters=clusters)

    def drop(self, rows: Mask, reason: str, findings: list[Finding], topic: str = "") -> None:
        """Leave out some rows, and report it."""
        if not rows.any():
            return
        message = f"{share_of_rows(rows.sum(), len(rows))} were left out: {reason}"
        findings.append(Finding("dropped", self.item.name, message, topic=topic))
        self.sheet = self.sheet.keep(~rows)
        self.keep(~rows)

    def keep(self, rows: Mask | Integers) -> None:
        """Keep what was read from these rows, in this order."""
        self.time, self.instance = None if self.time is None else self.time[rows], self.instance[rows]
        self.members = {role: codes[rows] for role, codes in self.members.items()}
        for name, column in self.columns.items():
            self.columns[name] = replace(column, values=column.values[rows])


def share_of_rows(count: int | np.integer, total: int) -> str:
    percentage = f" ({count / total:.0%})" if 0.01 <= count / total <= 0.99 else ""
    return f"{count:,} of {total:,} rows{percentage}"


def open_parts(
    file: SchemaFile, schema: Schema, catalogue: Catalogue, findings: list[Finding]
) -> tuple[list[Part], PeriodNames | None]:
    """Read each table once, keep the rows that count, and give each its period."""
    parts = []
    for name, section in (file.entities | file.relationships).items():
        with located(name):
            parts += _find_parts(schema[name], section, catalogue)
    for source in dict.fromkeys(part.source for part in parts):
        _read([part for part in parts if part.source == source], file, catalogue)
    for part in parts:
        _filter(part, file, findings)
    return parts, _set_times(parts, file, findings)


def _read(parts: list[Part], file: SchemaFile, catalogue: Catalogue) -> None:
    """Give their sheet to the parts that share a table."""
    dialect = Dialect(decimal=file.decimal)
    for stated in filter(None, [file.dialect, *(part.section.dialect for part in parts)]):
        dialect = stated.over(dialect)
    matrix = any(isinstance(part.section, RelationshipSection) and part.section.matrix for part in parts)
    wanted = None if matrix else {name for part in parts for name in _named_columns(part, file)}
    sheet = catalogue.read(parts[0].source, wanted, dialect)
    if matrix:
        sheet = as_pairs(sheet, file.missing or ())
    for part in parts:
        part.sheet = sheet
        if part.section.waves:
            if len(time := part.section.time or file.time) != 1:
                raise InputError(
                    f"{part.item.name} has `waves`, so `time` must give one name to their labels"
                )
            part.sheet = sheet.stack(part.section.waves, time[0], sheet.header)


def _find_parts(item: Item, section: EntitySection, catalogue: Catalogue) -> list[Part]:
    own: dict[str, AttributeSection] = {}
    elsewhere: dict[tuple[Any, ...], dict[str, AttributeSection]] = defaultdict(dict)
    for name, form in sorted(Formulas(section.attributes).to_read().items()):
        if form.type != "size":
            (elsewhere[form.table, form.key, form.time, form.references] if form.table else own)[name] = form
    if elsewhere and item.participants:
        raise InputError("a relationship's attributes must be in its own table")
    parts = []
    if source := catalogue.of_item(item.name):
        parts.append(Part(item, section, source, own))
    elif section.table or item.participants or own or any(place[-1] for place in elsewhere):
        raise catalogue.missing(section.table or f"{item.name}.csv")
    for (table, key, time, references), attributes in elsewhere.items():
        if (source := catalogue.named(table)) is None:
            raise catalogue.missing(table)
        dialect = next((form.dialect for form in attributes.values() if form.dialect), None)
        other = EntitySection(
            key=key or references or section.key, time=time, merge=section.merge, dialect=dialect
        )
        parts.append(Part(item, other, source, attributes, references))
    return parts


def _named_columns(part: Part, file: SchemaFile) -> set[str]:
    """Every name under which the schema file may mean a column of this table."""
    item, section = part.item, part.section
    names = {item.name, *(section.key or ()), *(section.time or file.time), *section.where, *section.clusters}
    names |= {column for wave in section.waves.values() for column in wave.values()}
    names |= {each for name, form in part.attributes.items() for each in (form.column or name, *form.where)}
    if isinstance(section, RelationshipSection):
        for (role, entity, _), form in zip(item.participants, section.participants.values(), strict=True):
            names |= set(form.column or (role, entity, *(form.references or file.entities[entity].key or ())))
    else:
        forms = (form for other in file.relationships.values() for form in other.participants.values())
        names |= {name for form in forms for name in form.references}
        names |= {name for form in file.entities[item.name].attributes.values() for name in form.references}
    return names


def _filter(part: Part, file: SchemaFile, findings: list[Finding]) -> None:
    for name, form in part.attributes.items():
        part.sheet.cells(form.column or name)
    findings += (Finding("dropped", part.item.name, note) for note in part.sheet.notes)
    part.instance, kept = np.full(len(part.sheet), -1), np.ones(len(part.sheet), bool)
    for column, condition in part.section.where.items():
        kept &= meets(part.sheet.cells(column), condition, file)
    part.drop(~kept, "they do not meet `where`", findings, ASKED_FOR)


def _time_columns(part: Part, file: SchemaFile) -> tuple[str, ...]:
    if part.section.time is not None:
        if part.section.time and not file.time:
            raise InputError(
                f"{part.item.name} has a `time`, so the file needs one too, above the first section"
            )
        return part.section.time
    found = [column for column in file.time if part.sheet.has([column])]
    if found and len(found) < len(file.time):
        raise InputError(
            f"{part.sheet.name}: of the time columns {list(file.time)} it has only {found}; "
            f"give {part.item.name} its own `time`, or time = false if the table does not change"
        )
    return tuple(found)


def refuse_untimed(time: Sequence[str], period: object, sheets: Sequence[Sheet]) -> None:
    """Where no table has a time, nothing may ask for one."""
    if time:
        hint = suggest(time[0], list(dict.fromkeys(name for sheet in sheets for name in sheet.header)))
        raise InputError(f"no table has the time column {' and '.join(map(repr, time))}{hint}")
    if period is not None:
        raise InputError("`period` needs `time`, the name of the time column")


def _set_times(parts: list[Part], file: SchemaFile, findings: list[Finding]) -> PeriodNames | None:
    timed = {part: columns for part in parts if (columns := _time_columns(part, file))}
    if not timed:
        refuse_untimed(file.time, file.period, [part.sheet for part in parts])
        return None
    moments = [read_moments(part.sheet, columns, file) for part, columns in timed.items()]
    times, period_names = count_periods(moments, file.period, findings)
    for part, time in zip(timed, times, strict=True):
        part.time = time
        part.drop(time < 0, "their time is blank", findings)
    return period_names
