"""`load_data`: from a schema file and its tables, or from one flat table, to `Data`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from trcd_asp.errors import InputError, located
from trcd_asp.model.formats.knowledge_table import read_knowledge
from trcd_asp.model.formats.schema_file import SchemaFile, read_schema_file
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.paths import PLAIN_ENTITY, canonical
from trcd_asp.model.schema import Item, Schema
from trcd_asp.model.validity import validate
from trcd_asp.support.files import FilePath
from trcd_asp.tables.dataset import Data, Finding
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.read.instances import identify
from trcd_asp.tables.read.linking import link_tables
from trcd_asp.tables.read.merging import Rows, merge_rows
from trcd_asp.tables.read.numbers import is_numeric, matching
from trcd_asp.tables.read.parts import open_parts
from trcd_asp.tables.read.sheet import Sheet, frame_sheet
from trcd_asp.tables.read.sources import TABLE_SUFFIXES, Constraints, Folder, OneSheet, Store, open_database
from trcd_asp.tables.writing import SCHEMA_FILE


def load_data(
    source: Any,
    tables: Mapping[str, Any] | None = None,
    *,
    time: str | Sequence[str] | Literal[False] | None = None,
    key: str | Sequence[str] | None = None,
    period: Any = None,
) -> Data:
    """Read and link tables.

    `source` is the path of a schema file or of a folder that has a `schema.toml`, or a dict of the same
    form. `tables` holds DataFrames by the name of their item, which take the place of its file.

    `source` may also be one flat table, as a DataFrame or a CSV, TSV or Parquet file. Every column is then
    an attribute, except `time` and, for many series in one table, `key`. Both may name levels of the
    index, and `time=False` says that an index holds no time. A `Data` is returned as it is.
    """
    is_path = isinstance(source, str | os.PathLike)
    if is_path and os.path.isdir(source):
        source = _schema_file_in(source)
    flat = Path(source).suffix.lower() in TABLE_SUFFIXES if is_path else hasattr(source, "iloc")
    if not flat and any(option is not None for option in (time, key, period)):
        raise InputError("time, key and period go with one flat table; otherwise they belong in the schema")
    if tables is not None and (flat or isinstance(source, Data) or not isinstance(tables, Mapping)):
        raise InputError('tables go with a schema, as in load_data(schema, {"Student": frame})')
    if isinstance(source, Data):
        return source
    if flat:
        sheet = (
            Folder(Path()).read(str(source), None) if is_path else frame_sheet("the DataFrame", source, None)
        )
        file = _flat_schema(sheet, time, key, period)
        return _load(file, file.to_schema(), OneSheet(sheet), {})
    if not is_path and not isinstance(source, Mapping):
        raise InputError(f"expected a schema file, a dict or a DataFrame, not a {type(source).__name__}")
    file = read_schema_file(source)
    schema, folder = file.to_schema(), Path(source).parent if is_path else Path()
    with located(source if is_path else ""):
        validate(schema)
    store = Folder(folder) if file.database is None else open_database(file.database, folder)
    data = _load(file, schema, store, tables or {})
    with located(source if is_path else ""):
        return replace(data, knowledge=_knowledge(file, data.schema, folder))


def _schema_file_in(folder: FilePath) -> Path:
    if not (path := Path(folder, SCHEMA_FILE)).exists():
        raise InputError(f"{folder}: this folder has no {SCHEMA_FILE}; `trcd-asp init` drafts one")
    return path


def _flat_schema(sheet: Sheet, time: Any, key: Any, period: Any) -> SchemaFile:
    """One entity. Its attributes are sorted, so that the order of the columns is immaterial."""
    if time is None:
        _refuse_index_of_times(sheet)
    time, key = (
        [] if names is None or names is False else list(names) if isinstance(names, list | tuple) else [names]
        for names in (time, key)
    )
    reserved = {sheet.cells(str(name)).name for name in time + key}
    entity: dict[str, Any] = {"attributes": sorted(set(sheet.columns) - reserved - set(sheet.index))}
    if key:
        entity["key"] = list(map(str, key))
    return read_schema_file(
        {"time": list(map(str, time)), "period": period, "entities": {PLAIN_ENTITY: entity}}
    )


def _refuse_index_of_times(sheet: Sheet) -> None:
    """An index of dates or years, or of several levels of which one may count time, is not static data."""
    index = {
        name: sheet.columns[name]
        for name in sheet.index
        if name != "index" or not is_numeric(sheet.columns[name])
    }
    survey = Survey("", "", replace(sheet, columns=index), Constraints())
    levels = [name for name in sheet.index if name in survey.discrete]
    times = [name for name in levels if survey.dates(name) or survey.years(name)]
    if len(sheet.index) > 1:
        times = times or [name for name in levels if matching(survey.discrete[name].names, r"\D*\d+").all()]
    if times:
        others = [name for name in sheet.index if name != times[-1]]
        key = f", key={others[0] if len(others) == 1 else others!r}" if others else ""
        raise InputError(
            f"{sheet.name}: its index may hold a time; load it with time={times[-1]!r}{key}, "
            "or with time=False if the rows are static"
        )


def _load(file: SchemaFile, schema: Schema, store: Store, frames: Mapping[str, Any]) -> Data:
    findings: list[Finding] = []
    temporal = bool(file.time)
    parts = open_parts(file, schema, store, frames, findings)
    keys = identify(file, schema, parts, findings)
    rows: dict[str, list[Rows]] = {name: [] for name in schema.items}
    for part in parts:
        if not len(part.sheet):
            if not part.item.participants:
                causes = "".join(f"; {each.message}" for each in findings if each.place == part.item.name)
                raise InputError(f"{part.sheet.name}: it has no rows for {part.item.name}{causes}")
            findings.append(Finding("empty", part.item.name, "its table has no rows"))
        rows[part.item.name].append(merge_rows(part, temporal, findings))

    schema = Schema(*(_as_read(items, rows, temporal) for items in (schema.entities, schema.relationships)))
    tables = link_tables(schema, rows, keys, findings)
    return Data(schema, tables, temporal, findings=tuple(sorted(set(findings))))


def _as_read(items: Sequence[Item], rows: Mapping[str, list[Rows]], temporal: bool) -> tuple[Item, ...]:
    """The items with what their tables show to be fixed. All is sorted, so no result depends on an order."""
    read = []
    for item in sorted(items, key=lambda item: item.name):
        timeless = temporal and all(part.time is None for part in rows[item.name])
        fixed = set(item.attributes if timeless else item.fixed).union(
            *(part.fixed for part in rows[item.name])
        )
        attributes, participants = tuple(sorted(item.attributes)), tuple(sorted(item.participants))
        read.append(Item(item.name, attributes, participants, tuple(sorted(fixed)), timeless, item.keyed))
    return tuple(read)


def _knowledge(file: SchemaFile, schema: Schema, folder: Path) -> Knowledge:
    """What the file states, and that nothing causes a size."""
    knowledge = read_knowledge(schema, file.knowledge or None, folder)
    sizes = [
        canonical(item, name)
        for item, section in (file.entities | file.relationships).items()
        for name, form in section.attributes.items()
        if form.type == "size"
    ]
    return replace(knowledge, no_causes=tuple(dict.fromkeys([*knowledge.no_causes, *sizes])))
