"""Where each table comes from: a DataFrame, a database or a file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from trcd_asp.errors import InputError, match_name, resolve_name, suggest
from trcd_asp.support.extras import require_extra
from trcd_asp.tables.read.delimited import read_delimited
from trcd_asp.tables.read.sheet import Sheet, frame_sheet, select

if TYPE_CHECKING:
    from trcd_asp.tables.read.database import Database

PARQUET_SUFFIXES = (".parquet", ".pq")
TABLE_SUFFIXES = (".csv", ".tsv", *PARQUET_SUFFIXES)
_SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods")


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    table: str
    referred: tuple[str, ...]


class Constraints(NamedTuple):
    """The keys that a database declares for a table."""

    primary: tuple[str, ...] = ()
    foreign: tuple[ForeignKey, ...] = ()


class Store(Protocol):
    """A place that holds tables by name."""

    def names(self) -> list[str]: ...

    def find(self, table: str) -> str | None:
        """The store's own name for a table, if it has it."""

    def read(self, table: str, wanted: Collection[str] | None) -> Sheet:
        """The columns that the wanted names may mean, or all of them."""


@dataclass(frozen=True, eq=False)
class Frames:
    """The DataFrames that the caller passed."""

    frames: Mapping[str, Any]

    def names(self) -> list[str]:
        return list(self.frames)

    def find(self, table: str) -> str | None:
        return match_name(table, self.frames)

    def read(self, table: str, wanted: Collection[str] | None) -> Sheet:
        return frame_sheet(f"the DataFrame {table!r}", self.frames[table], wanted)


@dataclass(frozen=True, eq=False)
class OneSheet:
    """A flat table that was read whole."""

    sheet: Sheet

    def names(self) -> list[str]:
        return []

    def find(self, table: str) -> str | None:
        return table

    def read(self, table: str, wanted: Collection[str] | None) -> Sheet:
        return self.sheet


@dataclass(frozen=True, eq=False)
class Folder:
    """Files, by their paths from a folder. A suffix may be left out."""

    path: Path

    def names(self) -> list[str]:
        files = self.path.glob("[!.]*")
        return sorted(file.name for file in files if file.suffix.lower() in TABLE_SUFFIXES and file.is_file())

    def find(self, table: str) -> str | None:
        if (self.path / table).is_file():
            return str(Path(table))
        names = self.names()
        found = [name for suffix in ("", *TABLE_SUFFIXES) if (name := match_name(table + suffix, names))]
        if len(found) > 1:
            raise InputError(f"{table!r} may mean any of the files {found}; say which with `table`")
        return found[0] if found else None

    def read(self, table: str, wanted: Collection[str] | None) -> Sheet:
        path = self.path / table
        if path.suffix.lower() in _SPREADSHEET_SUFFIXES:
            raise InputError(f"{path}: save the sheet as CSV (UTF-8), or pass it as a DataFrame")
        return (_read_parquet if path.suffix.lower() in PARQUET_SUFFIXES else read_delimited)(path, wanted)


def _read_parquet(path: Path, wanted: Collection[str] | None) -> Sheet:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            header = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
            table = file.read([header[place] for place in select(header, wanted)], use_threads=False)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot read it as Parquet: {error}") from None
    columns = {
        name: column.combine_chunks() for name, column in zip(table.column_names, table.columns, strict=True)
    }
    return Sheet(str(path), tuple(header), columns, np.arange(len(table)))


def open_database(address: str, folder: Path) -> "Database":
    require_extra("sqlalchemy", "sql")
    from trcd_asp.tables.read.database import Database

    return Database(address, folder)


class Source(NamedTuple):
    """One table of a store."""

    store: Store
    table: str


class Catalogue:
    """Finds the tables of a schema file. A DataFrame stands in for the table of the item of its name."""

    def __init__(
        self, store: Store, frames: Mapping[str, Any], declared: Mapping[str, str], others: set[str]
    ):
        """`declared` gives each item's table, and `others` the tables that only attributes name."""
        self._store, self._declared = store, declared
        known = list(dict.fromkeys([*declared, *declared.values(), *sorted(others)]))
        self._frames = Frames({resolve_name(str(name), known, "table"): frames[name] for name in frames})

    def of_item(self, item: str) -> Source | None:
        if item in self._frames.frames:
            return Source(self._frames, item)
        table = self._declared[item]
        return self.named(self._declared.get(table, table) if table not in self._frames.frames else table)

    def named(self, table: str) -> Source | None:
        for name in [table, *(item for item, declared in self._declared.items() if declared == table)]:
            if name in self._frames.frames:
                return Source(self._frames, name)
        found = self._store.find(table)
        return Source(self._store, found) if found else None

    def missing(self, table: str) -> InputError:
        names = self._frames.names() + self._store.names()
        return InputError(f"found no table {table!r} (set `table` to say where it is){suggest(table, names)}")
