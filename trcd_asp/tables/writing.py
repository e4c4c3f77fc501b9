"""`write_tables`: data as a schema file and CSV files that load back to the same data."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_text import declaration, schema_text
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, canonical
from trcd_asp.model.schema import Item
from trcd_asp.support.files import FilePath, read_bytes, read_text, refuse_address, replacing, require_folder
from trcd_asp.tables.dataset import Column, Data, Integers
from trcd_asp.tables.read.codes import far_codes
from trcd_asp.tables.read.sheet import fold
from trcd_asp.tables.read.values import BOOLEAN_LABELS

SCHEMA_FILE = "schema.toml"


def write_tables(
    data: Data, folder: FilePath, dependencies: Sequence[Dependency] | Model = (), *, time: str = "time"
) -> Path:
    """Write schema.toml and a CSV file for each item, and return the schema file's path.

    Instances are numbered and periods counted from 0, under the column `time`. With `dependencies`, the
    schema file is a model too; a whole `Model` also brings its hidden and selected attributes.
    No existing file is changed.
    """
    schema = data.schema
    if isinstance(dependencies, Model):
        modelled, dependencies = dependencies.schema, dependencies.dependencies
        schema = schema.changed(lambda item: item.with_unobserved(modelled.items.get(item.name, item)))
    items = schema.items.values()
    time = unused_name(time, [*data.schema.items, *(name for item in items for name in item.attributes)])
    files: dict[str, bytes] = {}
    sections = {}
    for item in items:
        stem = unused_name(re.sub(r"[^\w -]", "_", item.name)[:100], [Path(name).stem for name in files])
        section, columns = _lay_out(data, item, time)
        files[f"{stem}.csv"] = _csv(columns)
        sections[item.name] = {"table": f"{stem}.csv"} | section
    knowledge = _knowledge(data.knowledge, files)
    text = schema_text(schema, sections, dependencies, time=time * data.temporal, knowledge=knowledge)
    return write_new_files(folder, files | {SCHEMA_FILE: text.encode()}) / SCHEMA_FILE


def require_room(path: Path, holding: Iterable[str] = ()) -> None:
    """Refuse before long work what `write_new_files` would refuse after it, given pieces of the new text."""
    require_folder(path, path.parent, existing=False)
    if os.path.exists(path) and not all(piece.encode() in read_bytes(path) for piece in holding):
        raise _taken(path)


def _taken(path: Path) -> InputError:
    return InputError(f"{path} exists already; remove it, or choose another place")


def write_new_files(folder: FilePath, files: Mapping[str, bytes]) -> Path:
    """Write all the files, unless one of them would change a file that exists."""
    refuse_address(folder)
    folder = Path(folder)
    try:
        new = {folder / name: content for name, content in files.items() if not (folder / name).exists()}
        for name, content in files.items():
            if folder / name not in new and (folder / name).read_bytes() != content:
                raise _taken(folder / name)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{error.filename}: cannot write there: {error.strerror}") from None
    for path, content in new.items():
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    return folder


def unused_name(name: str, taken: Iterable[str]) -> str:
    """A name for a column or file that fits on a line, and that no other can be mistaken for."""
    base = candidate = " ".join(name.split()) or "column"
    folded, number = set(map(fold, taken)), 1
    while fold(candidate) in folded:
        number += 1
        candidate = f"{base}_{number}"
    return candidate


def _lay_out(data: Data, item: Item, time: str) -> tuple[dict[str, Any], dict[str, pa.Array]]:
    """The item's section of the schema file, and its table's columns."""
    table = data.tables[item.name]
    section = declaration(item)
    columns: dict[str, pa.Array] = {}

    def add(name: str, array: pa.Array) -> str:
        name = unused_name(name, [*columns, time])
        columns[name] = array
        return name

    if data.temporal and not item.timeless:
        columns[time] = pa.array(table.time)
    if item.keyed or not item.participants:
        section["key"] = add(unused_name(item.name, item.attributes), _keys(table.instance))
    for role, entity, _ in item.participants:
        members = np.append(data.tables[entity].instance, -1)[table.links[role]]
        column = add(unused_name(role, item.attributes), _keys(members))
        form = section["participants"][role]
        short = role == entity == column
        section["participants"][role] = form["cardinality"] if short else form | {"column": column}
    attributes: dict[str, dict[str, Any]] = {name: {} for name in item.attributes}
    for name in item.observed:
        values = table.columns[name]
        uncaused = canonical(item.name, name) in data.knowledge.no_causes
        if uncaused and values.aggregate == "sum" and (values.values == 1).all():
            attributes[name] = {"type": "size"}
        else:
            written = add(name, _cells(values))
            attributes[name] = ({} if written == name else {"column": written}) | _options(values)
        if name in item.units:
            attributes[name]["unit"] = item.units[name]
    if table.clusters:
        section["clusters"] = [add(name, _keys(codes)) for name, codes in table.clusters.items()]
    section["attributes"] = attributes if any(attributes.values()) else list(attributes)
    if item.timeless:
        section.pop("fixed", None)
        once = np.unique(table.instance, return_index=True)[1]
        columns = {name: array.take(once) for name, array in columns.items()}
    return section, columns


def _keys(instance: Integers) -> pa.Array:
    return pa.array(instance + 1, mask=instance < 0)


def _options(column: Column) -> dict[str, Any]:
    options: dict[str, Any] = {"missing": []} if not column.labels and far_codes(column.values) else {}
    if column.declared or column.labels == BOOLEAN_LABELS:
        options["type"] = "category" if column.declared else "boolean"
    return options if column.aggregate == "mean" else options | {"aggregate": column.aggregate}


def _cells(column: Column) -> pa.Array:
    values = pa.array(column.values, from_pandas=True)
    return pa.array(map(_as_text, column.labels)).take(values.cast(pa.int64())) if column.labels else values


def _as_text(text: str) -> str:
    """A cell that a spreadsheet shows as text and never runs."""
    text = f"'{text}" if text.lstrip().startswith(tuple("-+=@'")) else text
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;|"\s]', text) else text


def _csv(columns: Mapping[str, pa.Array]) -> bytes:
    cells = [array.cast(pa.string()).fill_null("") for array in columns.values()]
    lines = pc.binary_join_element_wise(*cells, ",").to_pylist()
    return "\n".join([",".join(map(_as_text, columns)), *lines, ""]).encode()


def _knowledge(knowledge: Knowledge, files: dict[str, bytes]) -> dict[str, Any]:
    """The [knowledge] table. Files of constraints are copied into `files`."""
    statements: dict[str, Any] = knowledge.to_dict() | {"constraints": []}
    for path in knowledge.constraints:
        name = unused_name(Path(path).stem, [Path(name).stem for name in files]) + ".lp"
        files[name] = read_text(path).encode()
        statements["constraints"].append(name)
    return {key: value for key, value in statements.items() if value}
