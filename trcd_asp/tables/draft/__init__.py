"""`draft_schema`: a commented schema file for files of tables or a SQL database."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from trcd_asp.errors import InputError, suggest
from trcd_asp.model.formats.schema_file import read_schema_file
from trcd_asp.support.files import FilePath
from trcd_asp.support.printing import readable
from trcd_asp.support.toml import toml_comment, toml_line
from trcd_asp.tables.draft.groups import likely_groups, split_off
from trcd_asp.tables.draft.layout import column_names, lay_out
from trcd_asp.tables.draft.sections import GUESS, common_dialect, draft_sections, one_or_list
from trcd_asp.tables.draft.stores import SQLITE_SUFFIXES, Skipped, survey_database, survey_files
from trcd_asp.tables.draft.structure import Outline
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.read.files import table_kind
from trcd_asp.tables.read.sources import open_database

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
    missing: Any = None,
    groups: str | Sequence[str] | None = None,
    folder: FilePath = ".",
) -> Draft:
    """Draft a schema file for a folder of tables, one file or a database's URL, to be saved in `folder`.

    `time` names the time columns, or is False for static data, and `period` is one step. `missing` and
    `groups` are as for `load_data`. What is not given is guessed from the rows.
    Each guess is marked in the text, which holds no password.
    """
    skipped: Skipped = {}
    surveys, prefix, address = _survey(source, folder, skipped)
    notes = [f"{name!r} is skipped: {reason}" for name, reason in skipped.items()]
    if not surveys:
        raise InputError("\n    ".join(["found no table with rows there", *notes]))
    times, clock, outlines = lay_out(surveys, time, period)
    outlines += _groups(outlines, groups)
    missing = read_schema_file({"entities": {}, "missing": missing}).missing
    lines = [
        "# A draft. Confirm each GUESS, keep only the attributes that you need, then run `trcd-asp check`.",
        *address,
        *_time_lines(surveys, times, guessed=time is None),
        *([] if missing is None else [toml_line("missing", missing)]),
        *(toml_line(key, clock[key], (GUESS + _MEANINGS[key]) * (clock[key] != period)) for key in clock),
        *([toml_line("dialect", dialect)] if (dialect := common_dialect(outlines)) else []),
        *(toml_comment(GUESS + note) for note in notes),
    ]
    return Draft("\n".join([*lines, *draft_sections(outlines, prefix, times, missing), ""]))


def _relative(path: FilePath, folder: FilePath) -> str:
    try:
        return Path(os.path.relpath(Path(path).resolve(), Path(folder).resolve())).as_posix()
    except ValueError:  # no relative path leads to another drive of Windows
        return Path(path).resolve().as_posix()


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
        raise InputError(f"{shown} is neither a folder nor a database URL such as postgresql://user@host/db")
    database = open_database(address, Path())
    url = database.public_url
    if database.file:
        line = toml_line("database", f"{url.drivername}:///{_relative(database.file, folder)}")
    else:
        line = toml_line("database", str(url), database.password_advice)
    return survey_database(database, skipped), "", [line]


def _groups(outlines: list[Outline], groups: Any) -> list[Outline]:
    """The entities of the stated groups, or else the likely ones of a table that stands alone."""
    first, taken = outlines[0], [outline.survey.name for outline in outlines]
    if groups is None:
        alone = len(outlines) == 1 and not first.references
        return split_off(first, likely_groups(first) if alone else [], "its values are groups of rows", taken)
    stated = defaultdict[Outline, list[str]](list)
    for name in column_names(groups):
        holders = [outline for outline in outlines if outline.survey.sheet.find(name) in outline.spare]
        if len(holders) != 1:
            hint = suggest(name, [column for outline in outlines for column in outline.spare])
            raise InputError(f"groups: {name!r} must be a column of one table, and no key or time{hint}")
        stated[holders[0]].append(holders[0].survey.sheet.cells(name).name)
    return [group for outline, names in stated.items() for group in split_off(outline, names, "", taken)]


def _time_lines(surveys: Sequence[Survey], times: Sequence[str], *, guessed: bool) -> list[str]:
    if not times:
        dated = sorted({name for survey in surveys for name in survey.discrete if survey.dates(name)})
        hint = f" (these hold dates: {', '.join(dated)})" if dated else ""
        advice = f"{GUESS}no time column; if there is one, draft again with --time{hint}"
        return [toml_comment(advice)] if guessed else []
    return [toml_line("time", one_or_list(times), GUESS + _MEANINGS["time"] if guessed else "")]
