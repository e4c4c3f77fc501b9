"""Where each table comes from: a DataFrame, a database or a file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from trcd_asp.errors import InputError, match_name, resolve_name, suggest
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.support.extras import require_extra
from trcd_asp.tables.read.sheet import Sheet, frame_sheet

if TYPE_CHECKING:
    from trcd_asp.tables.read.database import Database


class Store(Protocol):
    """A place that holds tables by name."""

    def names(self) -> list[str]: ...

    def find(self, table: str) -> str | None:
        """The store's own name for a table, if it has it."""

    def read(self, table: str, wanted: Collection[str] | None, dialect: Dialect) -> Sheet:
        """The columns that the wanted names may mean, or all of them."""


@dataclass(frozen=True, eq=False)
class Frames:
    """The DataFrames that the caller passed, or a flat table that has been read."""

    frames: Mapping[str, Any]

    def names(self) -> list[str]:
        return list(self.frames)

    def find(self, table: str) -> str | None:
        return match_name(table, self.frames)

    def read(self, table: str, wanted: Collection[str] | None, dialect: Dialect) -> Sheet:
        frame = self.frames[table]
        return frame if isinstance(frame, Sheet) else frame_sheet(f"the DataFrame {table!r}", frame, wanted)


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
