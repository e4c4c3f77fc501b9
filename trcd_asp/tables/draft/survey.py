"""What can be measured of a table before there is a schema."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from trcd_asp.errors import InputError
from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.waves import Waves
from trcd_asp.tables.read.dates import looks_like_date
from trcd_asp.tables.read.keys import Coded, ranks, read_texts
from trcd_asp.tables.read.numbers import matching, scan_numbers
from trcd_asp.tables.read.sheet import Sheet, fold

FIRST_ROWS = 2000

_ID = re.compile(
    r"(?:^|[\W_])(?i:id|key|uuid)$|[a-z](?:ID|Id|Key)$|^(?i:unnamed: \d+|row_?(?:names?|num\w*)?|index)$"
)
_CODE = re.compile(
    r"(?:^|[\W_])(?i:code|no|nr|number|zip|fips|by|via|reports_to)$|[a-z](?:Code|No|Number|To|By|Via)$"
    r"|(?i:(zip|post|postal)code|phone|^fax|^extension)$"
)
_ENDS = re.compile(
    r"ego alter|source target|src dst|from to|sender (receiver|recipient)|follower followe[de]|i j|u v"
    r"|(?P<node>node|id|actor|person|user)(1 (?P=node)2|a (?P=node)b)"
)


class ForeignKey(NamedTuple):
    columns: tuple[str, ...]
    table: str
    referred: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Survey:
    """One table, read whole."""

    name: str
    table: str
    """What the store calls it."""
    sheet: Sheet
    primary: tuple[str, ...] = ()
    """As a database declares it, like the foreign keys."""
    foreign: tuple[ForeignKey, ...] = ()
    waves: Waves = field(default_factory=dict)
    """If it has any, the sheet is stacked by them."""

    @cached_property
    def discrete(self) -> dict[str, Coded]:
        """The columns that could be keys or times: those without fractions."""
        columns = {}
        for name in self.sheet.columns:
            with suppress(InputError):
                values, words = scan_numbers(self.sheet.cells(name))
                if words is not None or (np.floor(values) == values)[~np.isnan(values)].all():
                    columns[name] = read_texts(self.sheet.cells(name))
        return {name: coded for name, coded in columns.items() if len(coded.names)}

    def distinct(self, column: str) -> int:
        return len(self.discrete[column].names)

    def whole_numbers(self, column: str) -> bool:
        return bool(matching(self.discrete[column].names, r"-?\d+|na|null|\\n").all())

    def dates(self, column: str) -> bool:
        names = self.discrete[column].names[:5].to_pylist()
        return all(map(looks_like_date, names))

    def years(self, column: str) -> bool:
        return bool(matching(self.discrete[column].names, r"(18|19|20)\d\d").all())

    def calendar(self, column: str) -> bool:
        return self.years(column) or self.dates(column)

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
            for rows in (filled[:FIRST_ROWS], filled)
        )

    def filled(self, column: str) -> bool:
        return bool((self.discrete[column].codes >= 0).all())

    def all_differ(self, column: str) -> bool:
        return column in self.discrete and self.distinct(column) == len(self.sheet)

    def numbers_the_rows(self, column: str) -> bool:
        if not (self.all_differ(column) and len(self.sheet) >= 10 and self.whole_numbers(column)):
            return False
        return bool((np.diff(scan_numbers(self.sheet.cells(column)).values) == 1).all())

    def named_by(self, column: str) -> bool:
        """Whether a column is named after this table, as student_id is after students."""
        stem, table = fold(without_id(column)), fold(self.name)
        return bool(stem) and table in (fold(column), stem, f"{stem}s", f"{stem}es", f"{stem[:-1]}ies")

    @cached_property
    def has_own_key(self) -> bool:
        """Whether each row is plainly a thing of its own."""
        named = (name for name in self.discrete if self.named_by(name) or fold(name) == "id")
        return len(self.primary) == 1 or any(map(self.all_differ, named))

    @cached_property
    def ends(self) -> tuple[str, ...]:
        """The two columns of an edge list: they name the same kind of thing, and seldom the same one."""
        columns = [name for name in self.discrete if not self.calendar(name)]
        return next((pair for pair in pairwise(columns) if self._are_ends(*pair)), ())

    def _are_ends(self, first: str, second: str) -> bool:
        left, right = self.discrete[first], self.discrete[second]
        shared = right.among(left.names)
        if _ENDS.fullmatch(" ".join(fold(without_id(name) or name) for name in (first, second))):
            return bool((shared >= 0).any())
        if np.mean(shared >= 0) < 0.5 or (shared == left.codes)[shared >= 0].any() or len(left.names) <= 12:
            return False
        by_chance = np.bincount(left.codes[left.codes >= 0])[shared[shared >= 0]].sum() / len(shared)
        return by_chance >= 5 and all(
            names_an_id(name) or not self.whole_numbers(name) for name in (first, second)
        )


def without_id(column: str) -> str:
    return re.sub(r"(?i)[\W_]*(id|key|code)$", "", column)


def names_an_id(column: str) -> bool:
    return bool(_ID.search(column))


def key_like(column: str) -> bool:
    return names_an_id(column) or bool(_CODE.search(column))
