"""What can be measured of a table before there is a schema, and the time column that this suggests."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import SchemaFile
from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.read.dates import looks_like_date
from trcd_asp.tables.read.keys import Coded, ranks, read_texts
from trcd_asp.tables.read.moments import read_moments
from trcd_asp.tables.read.numbers import matching, scan_numbers
from trcd_asp.tables.read.periods import count_periods
from trcd_asp.tables.read.sheet import Sheet, fold
from trcd_asp.tables.read.sources import Constraints

_KEY_WORD = re.compile(r"(?:^|[\W_])(?i:id|key|code|no|nr|number)$|[a-z](?:ID|Id)$")
_FIRST_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Survey:
    """One table, read whole."""

    name: str
    table: str
    """What the store calls it."""
    sheet: Sheet
    constraints: Constraints

    @cached_property
    def discrete(self) -> dict[str, Coded]:
        """The columns that could be keys or times: those without fractions."""
        columns = {}
        for name in self.sheet.columns:
            with suppress(InputError):
                values, words = scan_numbers(self.sheet.cells(name))
                if words is not None or not (np.nan_to_num(values) % 1).any():
                    columns[name] = read_texts(self.sheet.cells(name))
        return {name: coded for name, coded in columns.items() if len(coded.names)}

    def distinct(self, column: str) -> int:
        return len(self.discrete[column].names)

    def whole_numbers(self, column: str) -> bool:
        return bool(matching(self.discrete[column].names, r"-?\d+").all())

    def dates(self, column: str) -> bool:
        names = self.discrete[column].names[:5].to_pylist()
        return all(map(looks_like_date, names))

    def years(self, column: str) -> bool:
        return bool(matching(self.discrete[column].names, r"(18|19|20)\d\d").all())

    def codes(self, columns: Sequence[str]) -> list[Integers]:
        return [(self.discrete.get(name) or read_texts(self.sheet.cells(name))).codes for name in columns]

    def unique(self, columns: Sequence[str], time: Integers | None = None) -> bool:
        """Whether no two rows of one period agree in these columns. Blanks agree with nothing."""
        codes = self.codes(columns) + ([] if time is None else [time])
        if not codes:
            return len(self.sheet) < 2
        filled = np.flatnonzero(np.min(codes, axis=0) >= 0)
        return all(
            ranks(*(column[rows] for column in codes)).max(initial=-1) + 1 == len(rows)
            for rows in (filled[:_FIRST_ROWS], filled)
        )

    def filled(self, column: str) -> bool:
        return bool((self.discrete[column].codes >= 0).all())

    def named_by(self, column: str) -> bool:
        """Whether a column is named after this table, as student_id is after students."""
        stem, table = fold(re.sub(r"(?i)[\W_]*(id|key|code)$", "", column)), fold(self.name)
        return bool(stem) and table in (fold(column), stem, f"{stem}s", f"{stem}es", f"{stem[:-1]}ies")

    def periods(self, column: str, period: object = None) -> Integers:
        """Each row's period, as `load_data` would count it."""
        file = SchemaFile(entities={}, period=period)
        return count_periods([read_moments(self.sheet, [column], file)], period, [])[0]


def key_like(column: str) -> bool:
    return bool(_KEY_WORD.search(column))


def guess_time(surveys: Sequence[Survey]) -> str | None:
    """The column that best tells apart the rows of one instance. Its name plays no part in its favour."""
    scores: dict[str, tuple[int, bool, int, int]] = {}
    for survey in surveys:
        for column in survey.discrete:
            calendar = survey.dates(column) or survey.years(column)
            if (calendar or _may_count_time(survey, column, surveys)) and _orders_instances(survey, column):
                votes = scores.get(column, (0,))[0] + 1
                tables = sum(other.sheet.has([column]) for other in surveys)
                scores[column] = votes, calendar, tables, -survey.distinct(column)
    return max(sorted(scores), key=scores.__getitem__, default=None)


def _may_count_time(survey: Survey, column: str, surveys: Sequence[Survey]) -> bool:
    """Whole numbers that are not some table's key."""
    return (
        survey.whole_numbers(column)
        and not key_like(column)
        and not any((column,) == key.columns for key in survey.constraints.foreign)
        and not any(other.named_by(column) for other in surveys)
    )


def _orders_instances(survey: Survey, column: str) -> bool:
    """Whether it is a regular series of dates, or completes a key in a way that chance would not."""
    if not survey.filled(column) or survey.distinct(column) < 2:
        return False
    if survey.unique([column]):
        with suppress(InputError):
            regular = np.mean(np.diff(np.sort(survey.periods(column))) == 1) > 0.5
            return bool(regular and (survey.dates(column) or survey.years(column)))
        return False
    primary, rows = survey.constraints.primary, len(survey.sheet)
    return (column in primary and len(primary) > 1) or any(
        rows <= survey.distinct(other) * survey.distinct(column) <= rows**2 / 4
        and not survey.unique([other])
        and survey.unique([other, column])
        for other in survey.discrete
    )
