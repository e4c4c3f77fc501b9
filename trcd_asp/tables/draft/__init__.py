"""`draft_schema`: a commented schema file for files of tables or a SQL database."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from trcd_asp.errors import InputError, suggest
from trcd_asp.support.files import FilePath
from trcd_asp.support.printing import readable
from trcd_asp.support.toml import toml_comment, toml_line
from trcd_asp.tables.draft.sections import GUESS, common_dialect, draft_sections, one_or_list
from trcd_asp.tables.draft.stores import SQLITE_SUFFIXES, Skipped, survey_database, survey_files
from trcd_asp.tables.draft.structure import Outline, find_structure
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.draft.timing import Clock, choose_clock, guess_time, own_date, periods
from trcd_asp.tables.draft.waves import WAVE, are_plain, find_waves, wave_columns
from trcd_asp.tables.read.files import table_kind
from trcd_asp.tables.read.sources import open_database

Times = tuple[str, ...]

_MEANINGS = {
    "time": "it orders the rows; if it is not time, draft again with --time or --static",
    "period": "the length of one step, or all periods in order",
    "time_format": "the day or the month may come first",
}


@readable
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
    source: FilePath,
    *,
    time: str | Sequence[str] | Literal[False] | None = None,
    period: Any = None,
    folder: FilePath = ".",
) -> Draft:
    """Draft a schema file for a folder of tables, one file or a database's URL, to be saved in `folder`.

    `time` names the time columns, or is False for static data, and `period` is one step. Otherwise they are
    guessed from the rows. Each guess is marked in the text, which holds no password.
    """
    skipped: Skipped = {}
    surveys, prefix, address = _survey(source, folder, skipped)
    notes = [f"{name!r} is skipped: {reason}" for name, reason in skipped.items()]
    if not surveys:
        raise InputError("\n    ".join(["found no table with rows there", *notes]))
    times = guess_time(surveys) if time is None else (time,) if isinstance(time, str) else tuple(time or ())
    if time is not False and len(times) < 2:
        times, surveys = _with_waves(surveys, times, guessed=time is None)
    if not times and period is not None:
        raise InputError("`period` needs `time`, the name of the time column")
    timed = [survey for survey in surveys if survey.sheet.has(times)]
    if times and not timed:
        names = list(dict.fromkeys(name for survey in surveys for name in survey.sheet.header))
        raise InputError(
            f"no table has the time column {' and '.join(map(repr, times))}{suggest(times[0], names)}"
        )
    clock = choose_clock(timed, times[0], period) if len(times) == 1 else {"period": period} if period else {}
    outlines = [_outline(survey, times, clock) for survey in surveys]
    find_structure(outlines)
    lines = [
        "# A draft. Confirm each GUESS, keep only the attributes that you need, then run `trcd-asp check`.",
        *address,
        *_time_lines(surveys, times, guessed=time is None),
        *(
            toml_line(key, value, "" if value == period else GUESS + _MEANINGS[key])
            for key, value in clock.items()
        ),
        *([toml_line("dialect", dialect)] if (dialect := common_dialect(outlines)) else []),
        *(toml_comment(GUESS + note) for note in notes),
    ]
    return Draft("\n".join([*lines, *draft_sections(outlines, prefix, times), ""]))


def _relative(path: FilePath, folder: FilePath) -> str:
    return Path(os.path.relpath(Path(path).resolve(), Path(folder).resolve())).as_posix()


def _survey(source: FilePath, folder: FilePath, skipped: Skipped) -> tuple[list[Survey], str, list[str]]:
    """The tables, what leads from the schema file to their files, and the line that leads to a database."""
    path, address = Path(source), str(source)
    if os.path.exists(source):
        whole = path.is_dir() and not table_kind(path)
        entries = [entry for entry in path.glob("[!.~]*") if entry.suffix != ".toml"] if whole else [path]
        databases = [entry for entry in entries if entry.suffix.lower() in SQLITE_SUFFIXES]
        if len(databases) != 1 or any(map(table_kind, entries)):
            home = path if whole else path.parent
            relative = _relative(home, folder)
            return survey_files(home, entries, skipped), "" if relative == "." else f"{relative}/", []
        address = f"sqlite:///{databases[0]}"
    if "://" not in address:
        shown = "the source" if set(address) & set("@=") else repr(address)  # it may hold a password
        raise InputError(
            f"{shown} is neither a folder nor a database URL such as postgresql://user@host/name"
        )
    database = open_database(address, Path())
    url = database.public_url
    if url.get_backend_name() == "sqlite":
        line = toml_line("database", f"sqlite:///{_relative(url.database or '', folder)}")
    else:
        line = toml_line("database", str(url), database.password_advice)
    return survey_database(database, skipped), "", [line]


def _with_waves(surveys: list[Survey], times: Times, *, guessed: bool) -> tuple[Times, list[Survey]]:
    """Stack the wide tables that have no time column. Their waves go before a guess at one table's count."""
    timed = [survey for survey in surveys if survey.sheet.has(times)]
    weak = len(timed) < 2 and not any(survey.calendar(times[0]) for survey in timed if guessed)
    if guessed and weak and any(map(_is_wide, surveys)):
        times = (WAVE,)
    stacked = []
    for survey in surveys:
        if times and not survey.sheet.has(times) and (waves := find_waves(survey.sheet.columns, times[0])):
            sheet, wide = survey.sheet.stack(waves, times[0]), wave_columns(waves)
            columns = {name: array for name, array in sheet.columns.items() if name not in wide}
            survey = replace(survey, sheet=replace(sheet, columns=columns), waves=waves)
        stacked.append(survey)
    return times, stacked


def _is_wide(survey: Survey) -> bool:
    return are_plain(find_waves(survey.sheet.columns), survey.sheet.columns)


def _outline(survey: Survey, times: Times, clock: Clock) -> Outline:
    """Where the periods are lengths of the calendar, an event without the time column has its own date."""
    if not survey.sheet.has(times):
        own = own_date(survey) if isinstance(clock.get("period"), str) else None
        times = (own,) if own else ()
    return Outline(survey, times, periods(survey, times, clock) if times else None)


def _time_lines(surveys: Sequence[Survey], times: Times, *, guessed: bool) -> list[str]:
    if not times:
        dated = sorted({name for survey in surveys for name in survey.discrete if survey.dates(name)})
        hint = f" (these hold dates: {', '.join(dated)})" if dated else ""
        return [
            toml_comment(f"{GUESS}no time column; if there is one, draft again with --time{hint}")
        ] * guessed
    return [toml_line("time", one_or_list(times), GUESS + _MEANINGS["time"] if guessed else "")]
