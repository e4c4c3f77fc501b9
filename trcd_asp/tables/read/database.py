"""Tables from a SQL database, which is only ever read. Its password appears in no message."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import sqlalchemy as sql
from sqlalchemy.dialects.postgresql.base import PGInspector
from sqlalchemy.exc import SQLAlchemyError

from trcd_asp.errors import InputError, match_name
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.passwords import PASSWORD_VARIABLE, without_passwords
from trcd_asp.tables.read.sheet import ForeignKey, Sheet, select, to_array

_SECRET_OPTION = re.compile("(?i)pass|pwd|secret|token|credential|private|odbc_connect|conninfo|dsn")


class Database:
    """The tables and views at a SQLAlchemy URL. A file of SQLite or DuckDB is found from `folder`."""

    def __init__(self, address: str, folder: Path) -> None:
        url = _parse(address)
        hidden = list(filter(_SECRET_OPTION.search, url.query))
        self.public_url = url.difference_update_query(hidden)._replace(password=None)
        """The URL without anything secret."""
        in_a_file = url.get_backend_name() in ("sqlite", "duckdb")
        self.file = (folder / (url.database or "")).resolve() if in_a_file else None
        if self.file and not os.path.isfile(self.file):
            raise InputError(f"{self.public_url}: there is no file {self.file}")
        if url.password is None and not self.file and PASSWORD_VARIABLE in os.environ:
            url = url.set(password=os.environ[PASSWORD_VARIABLE])
        self._address = address
        self.password_advice = f"the password goes in {PASSWORD_VARIABLE}" if url.password or hidden else ""
        with self._worded_errors():
            self._engine = _read_only_engine(url, self.file)

    @contextmanager
    def _worded_errors(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, ImportError, TypeError, ValueError) as error:
            message = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
            if isinstance(error, ImportError):
                message += "; install this database's driver"
            elif "password" in message and not self.password_advice:
                message += f"; put the password in the environment variable {PASSWORD_VARIABLE}"
            raise InputError(without_passwords(f"{self.public_url}: {message}", self._address)) from None

    @cached_property
    def _inspector(self) -> sql.Inspector:
        """It connects for each question, and remembers the answers."""
        return sql.inspect(self._engine)

    def names(self, schema: str | None = None) -> list[str]:
        with self._worded_errors():
            names = self._inspector.get_table_names(schema)
            if isinstance(self._inspector, PGInspector):
                names = names + self._inspector.get_foreign_table_names(schema)
        return sorted(names)

    def find(self, table: str) -> str | None:
        """A table or view, perhaps written `schema.table`."""
        if found := match_name(table, self._readable(None)):
            return found
        schema, _, name = table.partition(".")
        with self._worded_errors():
            known = bool(name) and schema in self._inspector.get_schema_names()
        return f"{schema}.{found}" if known and (found := match_name(name, self._readable(schema))) else None

    def _readable(self, schema: str | None) -> list[str]:
        with self._worded_errors():
            views = self._inspector.get_view_names(schema)
            if self._engine.name == "postgresql":
                views = views + self._inspector.get_materialized_view_names(schema)
        return self.names(schema) + views

    def locate(self, table: str) -> tuple[str | None, str]:
        """Its schema, unless that is the default, and its name there."""
        schema, dot, name = table.partition(".")
        return (schema, name) if dot and table not in self._readable(None) else (None, table)

    def read(self, table: str, wanted: Collection[str] | None, dialect: Dialect) -> Sheet:
        schema, name = self.locate(table)
        with self._worded_errors():
            kinds = {column["name"]: column["type"] for column in self._inspector.get_columns(name, schema)}
            header = tuple(kinds)
            chosen = [header[place] for place in select(header, wanted)]
            query: Any = sql.select(*(self._column(column, kinds[column]) for column in chosen))
            source = sql.table(sql.quoted_name(name, True), schema=schema and sql.quoted_name(schema, True))
            with self._engine.connect() as connection:
                rows = connection.execute(query.select_from(source)).all() if chosen else []
        arrays = (to_array([row[place] for row in rows]) for place in range(len(chosen)))
        columns = {name: _typed(array, kinds[name]) for name, array in zip(chosen, arrays, strict=True)}
        return Sheet(f"the table {table!r}", header, columns, np.arange(len(rows)))

    def _column(self, name: str, kind: object) -> Any:
        """Without a type, it gives the driver's values as they are, whatever a SQLite column declares."""
        column: Any = sql.column(sql.quoted_name(name, True))
        if self._engine.name != "postgresql" or not isinstance(kind, sql.Date | sql.DateTime):
            return column
        ends = {"'infinity'": "'9999-12-31'", "'-infinity'": "'0001-01-02'"}  # Python has no infinite date
        cases = ((column == sql.text(end), sql.text(day)) for end, day in ends.items())
        return sql.case(*cases, else_=column)

    def keys(self, table: str) -> tuple[tuple[str, ...], list[ForeignKey]]:
        """The primary key and the foreign keys."""
        schema, name = self.locate(table)
        with self._worded_errors():
            primary = self._inspector.get_pk_constraint(name, schema)["constrained_columns"]
            declared = self._inspector.get_foreign_keys(name, schema)
        foreign = []
        for key in declared:
            target = ".".join(filter(None, [key["referred_schema"], key["referred_table"]]))
            foreign.append((key["constrained_columns"], self.find(target) or target, key["referred_columns"]))
        return tuple(primary), sorted(foreign)

    def pieces(self) -> set[str]:
        """PostgreSQL's partitions, which are read with their parent, and SQLite's indexes of full text."""
        with self._worded_errors(), self._engine.connect() as link:
            if self._engine.name == "postgresql":
                query = "SELECT parse_ident(inhrelid::regclass::text) FROM pg_inherits"
                return set(map(".".join, link.scalars(sql.text(query))))
            kinds = link.execute(sql.text("PRAGMA table_list")) if self._engine.name == "sqlite" else None
            rows = kinds.all() if kinds and kinds.returns_rows else []  # before 3.37, SQLite has no such list
        return {row.name for row in rows if row.type in ("shadow", "virtual")}


def _parse(address: str) -> sql.URL:
    """The URL. An error never repeats it, as no part of a malformed one is known to be public."""
    try:
        url = sql.make_url(address.strip())
    except (SQLAlchemyError, ValueError):
        url = None
    # With a bare @ in the password, the rest of it would be taken for the host.
    if url is None or (url.password is not None and address.count("@") > 1):
        raise InputError(
            "the database's address must be a URL such as postgresql://user@host/name or sqlite:///file.db, "
            "with any @ in a name or password written as %40"
        )
    return url


def sqlite_uri(file: PurePath) -> str:
    """With no host, which SQLite refuses, so that the server of a Windows share is part of the path."""
    path = file.as_posix()
    return "file://" + quote(path if path.startswith("/") else f"/{path}", safe="/:")


def _read_only_engine(url: sql.URL, file: Path | None) -> sql.Engine:
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if file and url.get_backend_name() == "sqlite":
        url = url.set(database=sqlite_uri(file), query={"mode": "ro", "uri": "true"})
    elif file:
        url = url.set(database=str(file)).update_query_dict({"access_mode": "read_only"})
    if url.get_driver_name().startswith("psycopg") and "connect_timeout" not in url.query:
        url = url.update_query_dict({"connect_timeout": "15"})
    return sql.create_engine(url, poolclass=sql.NullPool, execution_options={"postgresql_readonly": True})


def _typed(array: pa.Array, kind: object) -> pa.Array:
    if isinstance(kind, sql.Boolean) and set(array.unique().to_pylist()) <= {0, 1, None}:  # SQLite takes any
        return array.cast(pa.bool_())
    if pa.types.is_timestamp(array.type) and array.type.tz:  # the session's zone is no part of the data
        return array.cast(pa.timestamp(array.type.unit, "UTC"))
    return array
