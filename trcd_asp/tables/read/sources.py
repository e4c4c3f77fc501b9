"""Where each table comes from: a DataFrame, a database or a file."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from trcd_asp.errors import InputError, resolve_name, suggest
from trcd_asp.model.formats.schema_file import Dialect, SchemaFile
from trcd_asp.support.extras import require_extra
from trcd_asp.tables.read.files import Folder
from trcd_asp.tables.read.sheet import Sheet, frame_sheet
from trcd_asp.tables.read.tidying import tidied

if TYPE_CHECKING:
    from trcd_asp.tables.read.database import Database


def open_database(address: str, folder: Path) -> "Database":
    require_extra("sqlalchemy", "sql")
    from trcd_asp.tables.read.database import Database

    return Database(address, folder)


class Source(NamedTuple):
    table: str
    is_frame: bool = False


class Catalogue:
    """Finds the tables of a schema file. A DataFrame stands in for the table of the item of its name."""

    def __init__(self, store: "Folder | Database", frames: Mapping[str, Any], file: SchemaFile) -> None:
        sections = file.entities | file.relationships
        self._store, self._declared = store, {name: each.table or name for name, each in sections.items()}
        others = [form.table for each in sections.values() for form in each.attributes.values() if form.table]
        known = list(dict.fromkeys([*self._declared, *self._declared.values(), *others]))
        self._frames = {resolve_name(str(name), known, "table"): frames[name] for name in frames}

    def of_item(self, item: str) -> Source | None:
        table = item if item in self._frames else self._declared[item]
        return self.named(table if table in self._frames else self._declared.get(table, table))

    def named(self, table: str) -> Source | None:
        for name in [table, *(item for item, declared in self._declared.items() if declared == table)]:
            if name in self._frames:
                return Source(name, is_frame=True)
        return Source(found) if (found := self._store.find(table)) else None

    def read(self, source: Source, wanted: Collection[str] | None, dialect: Dialect) -> Sheet:
        """The columns that the wanted names may mean, or all of them. A flat table has been read before."""
        if not source.is_frame:
            return tidied(self._store.read(source.table, wanted, dialect), dialect)
        if isinstance(frame := self._frames[source.table], Sheet):
            return frame
        return tidied(frame_sheet(f"the DataFrame {source.table!r}", frame, wanted), dialect)

    def missing(self, table: str) -> InputError:
        names = [*self._frames, *self._store.names()]
        return InputError(f"found no table {table!r} (set `table` to say where it is){suggest(table, names)}")
