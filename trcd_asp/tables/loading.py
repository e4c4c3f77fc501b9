"""`load_data`: from a schema file and its tables, or from one flat table, to `Data`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from trcd_asp.errors import InputError, located
from trcd_asp.model.formats.knowledge_table import read_knowledge
from trcd_asp.model.formats.schema_file import Dialect, SchemaFile, read_schema_file
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.paths import PLAIN_ENTITY, Variable, canonical
from trcd_asp.model.schema import MARKS, Item, Schema
from trcd_asp.model.validity import validate
from trcd_asp.support.files import FilePath
from trcd_asp.tables.dataset import FLAT_FRAME, Data, Definition, Finding
from trcd_asp.tables.draft.flat import flat_schema
from trcd_asp.tables.draft.stores import SQLITE_SUFFIXES
from trcd_asp.tables.preparation import preparation
from trcd_asp.tables.read.definitions import Formulas
from trcd_asp.tables.read.deriving import derive
from trcd_asp.tables.read.events import date_by_events
from trcd_asp.tables.read.files import Folder, table_kind
from trcd_asp.tables.read.instances import identify
from trcd_asp.tables.read.linking import link_tables
from trcd_asp.tables.read.merging import merge_rows
from trcd_asp.tables.read.parts import Part, open_parts
from trcd_asp.tables.read.sheet import frame_sheet, is_frame
from trcd_asp.tables.read.sources import Catalogue, open_database
from trcd_asp.tables.read.tidying import tidied
from trcd_asp.tables.writing import SCHEMA_FILE

_UNREAD_SUFFIXES = (".sav", ".sas7bdat", ".rds", ".rda", ".rdata", ".feather", ".arrow", ".jsonl", ".npy")


def load_data(
    source: Any,
    tables: Mapping[str, Any] | None = None,
    *,
    time: str | Sequence[str] | Literal[False] | None = None,
    key: str | Sequence[str] | None = None,
    period: Any = None,
    columns: str | Sequence[str] | None = None,
    groups: str | Sequence[str] | None = None,
    missing: Any = None,
    knowledge: FilePath | Mapping[str, Any] | None = None,
) -> Data:
    """Read and link tables.

    `source` is the path of a schema file or of a folder that has a `schema.toml`, or a dict of the same
    form. `tables` holds DataFrames by the name of their item, which take the place of its file.

    `source` may also be one flat table: a file, a frame of pandas, polars or Arrow, or an array. `time` names
    its time column and, for many series in one table, `key` tells them apart. Both may name levels of the
    index, and `time=False` says that there is no time. The attributes are `columns`, by default all the
    others but those of names, ids and dates. Each of `groups`, such as a school, becomes an entity.

    `missing` lists further values that stand for a missing one, and `missing=[]` says that every number is
    real. It joins any list that a schema file has.

    `knowledge`, a TOML file or a dict of the form of `[knowledge]`, joins any that the source has.
    """
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        source = _in_folder(Path(source))
    is_path = isinstance(source, str | os.PathLike)
    flat = table_kind(Path(source)) if is_path else is_frame(source)
    options = {"time": time, "key": key, "period": period, "columns": columns, "groups": groups}
    if not flat and (given := [name for name, option in options.items() if option is not None]):
        raise InputError(f"options such as `{given[0]}` go with one flat table; otherwise use the schema")
    if missing is not None and isinstance(source, Data):
        raise InputError("`missing` goes with tables that are yet to be loaded")
    if tables is not None and (flat or isinstance(source, Data) or not isinstance(tables, Mapping)):
        raise InputError('tables go with a schema, as in load_data(schema, {"Student": frame})')
    if flat:
        source = _load_flat(source, missing=missing, **options)
    elif is_path or isinstance(source, Mapping):
        source = _load_schema_file(source, tables or {}, missing)
    if not isinstance(source, Data):
        raise InputError(f"expected a schema file, a dict or a DataFrame, not a {type(source).__name__}")
    pa.default_memory_pool().release_unused()  # or the text of the files would stay with the process
    known = read_knowledge(source.schema, knowledge, adding_to=source.knowledge)
    return source if knowledge is None else replace(source, knowledge=known)


def _load_flat(source: Any, **options: Any) -> Data:
    folder, findings = Folder(Path()), list[Finding]()
    if is_frame(source):
        sheet = frame_sheet(FLAT_FRAME, source, None)
    else:
        sheet = folder.read(str(source), None, Dialect())
    file, sheet = flat_schema(tidied(sheet, Dialect()), findings, **options)
    return _load(file, file.to_schema(), Catalogue(folder, {PLAIN_ENTITY: sheet}, file), findings)


def _load_schema_file(source: Any, tables: Mapping[str, Any], missing: Any) -> Data:
    is_path = not isinstance(source, Mapping)
    if is_path and Path(source).suffix.lower() in SQLITE_SUFFIXES:
        raise InputError(f"{source}: a database needs a schema file; `trcd-asp init` drafts one")
    if is_path and Path(source).suffix.lower() in _UNREAD_SUFFIXES:
        raise InputError(f"{source}: this format is not read; save it as CSV or Parquet, or pass a DataFrame")
    file = read_schema_file(source)
    if (further := read_schema_file({"entities": {}, "missing": missing}).missing) is not None:
        file = file.model_copy(update={"missing": (file.missing or ()) + further})
    schema, folder = file.to_schema(), Path(source).parent if is_path else Path()
    with located(source if is_path else ""):
        validate(schema)
    store = Folder(folder) if file.database is None else open_database(file.database, folder)
    data = _load(file.observed(), schema.observed, Catalogue(store, tables, file), [])
    with located(source if is_path else ""):
        whole = data.schema.changed(lambda item: item.with_unobserved(schema[item.name]))
        return replace(data, knowledge=_knowledge(file, whole, folder).among(whole.observes))


def _in_folder(folder: Path) -> Path:
    """Its schema file, or itself if it is one Parquet table."""
    if (path := folder / SCHEMA_FILE).exists():
        return path
    if not table_kind(folder):
        raise InputError(f"{folder}: this folder has no {SCHEMA_FILE}; `trcd-asp init` drafts one")
    return folder


def _load(file: SchemaFile, schema: Schema, catalogue: Catalogue, findings: list[Finding]) -> Data:
    temporal = bool(file.time)
    parts, period_names = open_parts(file, schema, catalogue, findings)
    keys = identify(file, schema, parts, findings)
    if temporal:
        date_by_events(parts, findings)
    for part in parts:
        if not len(part.sheet):
            if not part.item.participants:
                causes = "".join(f"; {each.message}" for each in findings if each.place == part.item.name)
                raise InputError(f"{part.sheet.name}: it has no rows for {part.item.name}{causes}")
            findings.append(Finding("empty", part.item.name, "its table has no rows"))
        merge_rows(part, temporal, findings)
    derived: dict[Variable, Definition] = {}
    for name, section in (file.entities | file.relationships).items():
        own = [part for part in parts if part.item.name == name]
        definitions = derive(Formulas(section.attributes), own, temporal, findings)
        derived |= {canonical(name, attribute): each for attribute, each in definitions.items()}
    schema = Schema(*(_as_read(items, parts, temporal) for items in (schema.entities, schema.relationships)))
    tables = link_tables(schema, parts, keys, findings)
    found, prepared = tuple(sorted(set(findings))), tuple(sorted(preparation(file)))
    return Data(schema, tables, temporal, Knowledge(), found, period_names, derived, prepared)


def _as_read(items: Sequence[Item], parts: Sequence[Part], temporal: bool) -> tuple[Item, ...]:
    """The items with what never changes in their tables. All is sorted, so no result depends on an order."""
    read = []
    for item in sorted(items, key=lambda item: item.name):
        own = [part for part in parts if part.item.name == item.name]
        timeless = temporal and all(part.time is None for part in own)
        undated = {name for part in own if part.time is None for name in part.lifelong}
        fixed = {*(item.attributes if timeless else item.fixed), *undated} - {*item.final}
        unchanging = {name for part in own for name in part.lifelong} - fixed - {*item.final}
        categories = [name for part in own for name, column in part.columns.items() if column.declared]
        item = replace(item, timeless=timeless, fixed=(*fixed,), unchanging=(*unchanging,))
        lists: Any = {
            name: (*sorted(getattr(item, name)),) for name in ("attributes", "participants", *MARKS)
        }
        lists["categories"] = (*sorted(categories),)
        read.append(replace(item, **lists))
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
