"""A survey of each table in a folder or a database, and the name of whatever is skipped."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.read.files import Folder, reading, table_kind, table_stem
from trcd_asp.tables.read.matrix import as_pairs, is_matrix
from trcd_asp.tables.read.numbers import decimal_marks
from trcd_asp.tables.read.sheet import Sheet
from trcd_asp.tables.read.tidying import tidied
from trcd_asp.tables.read.workbooks import WORKBOOKS, sheets
from trcd_asp.tables.writing import unused_name

if TYPE_CHECKING:
    from trcd_asp.tables.read.database import Database

SQLITE_SUFFIXES = (".db", ".sqlite", ".sqlite3")

Skipped = dict[str, str]
"""For each file or table, why."""


@contextmanager
def _skipping(table: str, skipped: Skipped) -> Iterator[None]:
    try:
        yield
    except TrcdError as error:
        skipped[table] = str(error)


def _read(store: "Folder | Database", table: str) -> Sheet:
    sheet = tidied(store.read(table, None, Dialect()), Dialect())
    if not len(sheet):
        raise InputError("it has no rows")
    for name in sheet.columns:
        sheet.find(name)  # two columns of one name cannot be told apart
    columns = {name: array for name, array in sheet.columns.items() if name != "index"}
    return replace(sheet, columns=columns, index=()) if sheet.numbered else sheet


def survey_files(folder: Path, entries: list[Path], skipped: Skipped) -> list[Survey]:
    """Each sheet of a workbook is a table. A CSV file goes before a copy in another format."""
    store, tables, surveys = Folder(folder), list[str](), list[Survey]()
    for entry in sorted(entries, key=lambda each: (table_stem(each.name), table_kind(each) != ".csv", each)):
        with _skipping(entry.name, skipped):
            if entry.suffix.lower() in SQLITE_SUFFIXES:
                raise InputError("it is a database; give it to `init` by itself")
            if (kind := table_kind(entry)) is None:
                raise InputError("it is not a table of a known format")
            with reading(entry):
                names = list(sheets(entry)) if kind in WORKBOOKS else []
            tables += [f"{entry.name}/{name}" for name in names] if len(names) > 1 else [entry.name]
    for table in tables:
        with _skipping(table, skipped):
            sheet, stem = _read(store, table), table_stem(table)
            if table_kind(folder / table) in (".txt", *WORKBOOKS) and len(sheet.header) < 2:
                raise InputError("with one column, it looks like notes")
            for other in (other for other in surveys if other.name == stem):
                if len(other.sheet) == len(sheet) and {*other.sheet.columns} == {*sheet.columns}:
                    raise InputError(f"it looks like a copy of {other.table}")
            sheet, name = _with_decimal(sheet), unused_name(stem, [other.name for other in surveys])
            matrix = is_matrix(sheet)
            surveys.append(Survey(name, table, as_pairs(sheet) if matrix else sheet, matrix=matrix))
    return surveys


def _with_decimal(sheet: Sheet) -> Sheet:
    """Semicolons go with decimal commas, unless the numbers show otherwise."""
    separator = sheet.dialect.separator
    if separator and (decimal_marks(sheet) or {"," if separator == ";" else "."}) == {","}:
        return replace(sheet, dialect=Dialect(decimal=",").over(sheet.dialect))
    return sheet


def survey_database(database: "Database", skipped: Skipped) -> list[Survey]:
    """The tables of the default schema, and those of other schemas that they refer to."""
    surveys, pieces = list[Survey](), database.pieces()
    tables = [table for table in database.names() if table not in pieces]
    for table in tables:  # which grow
        with _skipping(table, skipped):
            sheet = _read(database, table)
            primary, foreign = database.keys(table)
            tables += sorted({target for _, target, _ in foreign} - {*tables, *pieces})
            name = unused_name(database.locate(table)[1], [survey.name for survey in surveys])
            surveys.append(Survey(name, table, sheet, primary, tuple(foreign)))
    return surveys
