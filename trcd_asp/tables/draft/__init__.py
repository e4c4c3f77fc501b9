"""`draft_schema`: a commented schema file for a folder of tables or a SQL database."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from trcd_asp.errors import InputError, suggest
from trcd_asp.support.files import FilePath
from trcd_asp.support.toml import toml_comment, toml_line
from trcd_asp.tables.draft.sections import GUESS, draft_sections
from trcd_asp.tables.draft.structure import Outline, find_structure
from trcd_asp.tables.draft.survey import Survey, guess_time
from trcd_asp.tables.read.filters import without_blank_rows
from trcd_asp.tables.read.sources import Constraints, Folder, open_database
from trcd_asp.tables.writing import unused_name


@dataclass(frozen=True)
class Draft:
    """A schema file's text."""

    text: str

    @property
    def guesses(self) -> list[str]:
        """The lines that the user should confirm."""
        return [line for line in self.text.splitlines() if GUESS in line]

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "guesses": self.guesses}

    def __str__(self) -> str:
        return self.text


def draft_schema(
    source: FilePath, *, time: str | Literal[False] | None = None, folder: FilePath = "."
) -> Draft:
    """Draft a schema file for a folder of tables, or for a database's URL, to be saved in `folder`.

    `time` names the time column, or is False for static data. Otherwise it is guessed from the rows. Each
    guess is marked in the text, which holds no password.
    """
    lines = [
        "# A draft. Confirm each GUESS, keep only the attributes that you need, then run `trcd-asp check`."
    ]
    if os.path.isdir(source):
        surveys, relative = _survey_folder(Path(source)), _relative(source, folder)
        prefix = "" if relative == "." else f"{relative}/"
    else:
        surveys, address = _survey_database(str(source), folder)
        lines, prefix = [*lines, address], ""
    if not surveys:
        raise InputError("found no table with rows there; a folder needs CSV, TSV or Parquet files")
    column = guess_time(surveys) if time is None else time or None
    period = _choose_period(surveys, column) if column else None
    lines += _time_lines(surveys, column, period, guessed=time is None)
    outlines = [
        Outline(survey, column, survey.periods(column, period))
        if column and survey.sheet.has([column])
        else Outline(survey, None, None)
        for survey in surveys
    ]
    find_structure(outlines)
    return Draft("\n".join([*lines, *draft_sections(outlines, prefix), ""]))


def _relative(path: FilePath, folder: FilePath) -> str:
    return Path(os.path.relpath(Path(path).resolve(), Path(folder).resolve())).as_posix()


def _survey_folder(path: Path) -> list[Survey]:
    store, surveys = Folder(path), list[Survey]()
    for table in store.names():
        if len(sheet := without_blank_rows(store.read(table, None))):
            name = unused_name(Path(table).stem, [survey.name for survey in surveys])
            surveys.append(Survey(name, table, sheet, Constraints()))
    return surveys


def _survey_database(address: str, folder: FilePath) -> tuple[list[Survey], str]:
    """Its tables, and the schema file's line that leads to it."""
    if os.path.isfile(address) and Path(address).suffix.lower() in (".db", ".sqlite", ".sqlite3"):
        address = f"sqlite:///{address}"
    if "://" not in address:
        shown = "the source" if set(address) & set("@=") else repr(address)  # it may hold a password
        raise InputError(
            f"{shown} is neither a folder nor a database URL such as postgresql://user@host/name"
        )
    database = open_database(address, Path())
    sheets = {table: without_blank_rows(database.read(table, None)) for table in database.names()}
    surveys = [
        Survey(table, table, sheet, database.constraints(table))
        for table, sheet in sheets.items()
        if len(sheet)
    ]
    url = database.public_url
    if url.get_backend_name() == "sqlite":
        return surveys, toml_line("database", f"sqlite:///{_relative(url.database or '', folder)}")
    return surveys, toml_line("database", str(url), database.password_advice)


def _choose_period(surveys: Sequence[Survey], column: str) -> object:
    """None if the time column can be read as it is, else the first likely period under which it can."""
    timed = [survey for survey in surveys if survey.sheet.has([column])]
    if not timed:
        names = list(dict.fromkeys(name for survey in surveys for name in survey.sheet.header))
        raise InputError(f"no table has the time column {column!r}{suggest(column, names)}")
    sample = timed[0].sheet.find(column) or column
    choices: list[object] = [None]
    if sample in timed[0].discrete and timed[0].whole_numbers(sample):
        digits = len(timed[0].discrete[sample].names[0].as_py())
        choices += {5: ["quarter"], 6: ["month", "week"]}.get(digits, ["day"])
    elif sample in timed[0].discrete and timed[0].dates(sample):
        choices.append("day")
    else:
        texts = (survey.discrete.get(survey.sheet.find(column) or column) for survey in timed)
        choices.append(
            list(dict.fromkeys(name for coded in texts if coded for name in coded.names.to_pylist()))
        )
    for period in choices[:-1]:
        with suppress(InputError):
            for survey in timed:
                survey.periods(column, period)
            return period
    return choices[-1]


def _time_lines(surveys: Sequence[Survey], column: str | None, period: object, *, guessed: bool) -> list[str]:
    if column is None:
        dated = sorted({name for survey in surveys for name in survey.discrete if survey.dates(name)})
        hint = f" (these hold dates: {', '.join(dated)})" if dated else ""
        return [
            toml_comment(f"{GUESS}no time column; if there is one, draft again with --time{hint}")
        ] * guessed
    grounds = (
        f"{GUESS}it orders the rows of an instance; if it is not time, draft again with --time or --static"
    )
    lines = [toml_line("time", column, grounds if guessed else "")]
    if period is not None:
        meaning = (
            "the periods in the order of the rows" if isinstance(period, list) else "the length of one step"
        )
        lines.append(toml_line("period", period, GUESS + meaning))
    return lines
