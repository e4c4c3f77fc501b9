"""What can be measured of a table before there is a schema."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from trcd_asp.errors import InputError
from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.waves import Waves, find_waves, wave_names
from trcd_asp.tables.read.dates import looks_like_date
from trcd_asp.tables.read.keys import Coded, ranks, read_texts
from trcd_asp.tables.read.numbers import MISSING_WORDS, matching, scan_numbers
from trcd_asp.tables.read.sheet import Cells, Sheet, fold
from trcd_asp.tables.read.values import MOST_LABELS

FIRST_ROWS = 2000
MOSTLY = 0.9
"""A time or a panel's key may be blank in a few rows, such as the notes under a table."""
FEW_LABELS = 12
"""A column with more different ones is not drafted as a category."""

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
_COUNTS_TIME = re.compile(
    r"t|.*(time|period|wave|visit(?!or)|season|year|quarter|month|week).*"
    r"|(.*\b)?(term|round|step|day)s?(\b.*|no|num\w*)?"
)
_INDICATOR = re.compile(r"(indicator|series|variable|measure|metric|statistic|parameter|naitem)(name|code)?")
_VALUE = re.compile(r"(obs|data)?val(ue)?|amount|estimate|result")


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

    matrix: bool = False
    """Whether the sheet lists the filled cells of a matrix."""

    def narrowed(self, columns: Sequence[str], rows: int | None = None) -> "Survey":
        arrays = {name: self.sheet.columns[name][:rows] for name in columns}
        return replace(self, sheet=replace(self.sheet, columns=arrays, positions=self.sheet.positions[:rows]))

    def stacked(self, times: Sequence[str]) -> "Survey":
        """A wide table that lacks the time column, with a row for each of its waves."""
        if (
            len(times) != 1
            or self.sheet.has(times)
            or not (waves := find_waves(self.sheet.columns, times[0]))
        ):
            return self
        return replace(self, sheet=self.sheet.stack(waves, times[0]), waves=waves)

    @cached_property
    def discrete(self) -> dict[str, Coded]:
        """The columns that could be keys or times: mostly words, or without fractions."""
        columns = {}
        for name in self.sheet.columns:
            with suppress(InputError):
                cells = self.sheet.cells(name)
                if _is_discrete(replace(cells, array=cells.array[:FIRST_ROWS])) and _is_discrete(cells):
                    columns[name] = read_texts(cells)
        return {name: coded for name, coded in columns.items() if len(coded.names)}

    def distinct(self, column: str) -> int:
        return len(self.discrete[column].names)

    def whole_numbers(self, column: str) -> bool:
        return bool(matching(self.discrete[column].names, r"-?\d+|na|null|\\n").all())

    def wordy(self, column: str) -> bool:
        """Whether most of its different values are no numbers."""
        words = scan_numbers(replace(self.sheet.cells(column), array=self.discrete[column].names)).words
        return words is not None and bool(words.mean() > 0.5)

    def dates(self, column: str) -> bool:
        if pa.types.is_temporal(self.sheet.columns[column].type):
            return True
        names = self.discrete[column].names[:5].to_pylist() if column in self.discrete else []
        names = [name for name in names if name.lower() not in MISSING_WORDS]
        return bool(names) and all(map(looks_like_date, names))

    def recurs(self, column: str) -> bool:
        """Whether its values could stand for groups of rows."""
        groups = self.distinct(column) if column in self.discrete else 0
        return 1 < groups <= len(self.sheet) / 2 and not self.calendar(column)

    def years(self, column: str) -> bool:
        return column in self.discrete and bool(
            matching(self.discrete[column].names, r"(18|19|20)\d\d").all()
        )

    def calendar(self, column: str) -> bool:
        return self.years(column) or self.dates(column)

    def codes(self, columns: Sequence[str]) -> list[Integers]:
        return [(self.discrete.get(name) or read_texts(self.sheet.cells(name))).codes for name in columns]

    def unique(self, columns: Sequence[str], time: Integers | None = None) -> bool:
        """Whether no two rows of one period and indicator agree in these columns."""
        codes = self.codes([*columns, self.indicator] if self.indicator else columns)
        codes += [] if time is None else [time]
        return _all_differ(codes) if codes else len(self.sheet) < 2

    def follows(self, column: str, codes: Sequence[Integers]) -> bool:
        """Whether many rows agree in these codes, and then always in the column too."""
        (own,) = self.codes([column])
        filled = np.min([own, *codes], axis=0) >= 0
        groups = ranks(0 * own[filled], *(each[filled] for each in codes))
        count = groups.max(initial=0) + 1
        return bool(2 * count <= len(groups) and ranks(groups, own[filled]).max() < count)

    def filled(self, column: str) -> float:
        """The share of the rows that have a value."""
        return float(np.mean(self.discrete[column].codes >= 0))

    @cached_property
    def value(self) -> str:
        """The one column of values, if the table seems to have only one."""
        names = wave_names(self.waves) or [
            name for name in self.sheet.columns if _VALUE.fullmatch(fold(name))
        ]
        return names[0] if len(names) == 1 else ""

    @cached_property
    def indicator(self) -> str:
        """The column that says what each `value` measures, where only it tells the rows apart."""
        for column in self.discrete if self.value else ():
            if _INDICATOR.fullmatch(fold(column)) and 1 < self.distinct(column) <= MOST_LABELS:
                own = self.codes([column])
                rows = len(self.sheet) / max(len(self.waves), 1)
                others = [name for name in self.discrete if name != self.value and self.distinct(name) < rows]
                rest = self.codes(
                    [name for name in others if self.filled(name) > MOSTLY and not self.follows(name, own)]
                )
                if rest and not _all_differ(rest) and _all_differ(rest + own):
                    return column
        return ""

    def all_differ(self, column: str) -> bool:
        return column in self.discrete and self.distinct(column) == len(self.sheet)

    def numbers_the_rows(self, column: str) -> bool:
        if not (self.all_differ(column) and len(self.sheet) >= 10 and self.whole_numbers(column)):
            return False
        return bool((np.diff(scan_numbers(self.sheet.cells(column)).values) == 1).all())

    def panel_key(self, time: Integers, keys: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        """The first key whose values recur, and tell apart the rows of each period as chance would not."""
        rows, periods = np.count_nonzero(time >= 0), np.count_nonzero(np.bincount(ranks(time[time >= 0])))
        # Where each row is a thing of its own, only a well filled grid is a panel.
        most = (4 * rows if 2 * periods <= rows else 0) if self.has_own_key else rows**2 / 4
        for key in keys:
            parts_of_time = any(_is_part_of_time(name) for name in key)
            if not parts_of_time and self.unique(key, time) and min(map(self.filled, key)) > MOSTLY:
                instances = ranks(*self.codes(key)).max() + 1
                if 1.5 * instances <= rows and instances * periods <= most:
                    return key
        return ()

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


def _is_discrete(cells: Cells) -> bool:
    values, words = scan_numbers(cells)
    numbers = values[~np.isnan(values)]
    return bool((words is not None and words.sum() > len(numbers)) or (np.floor(numbers) == numbers).all())


def _all_differ(codes: Sequence[Integers]) -> bool:
    """Whether no two rows agree in all of these. Blanks agree with nothing."""
    for rows in (FIRST_ROWS, None):
        filled = np.min([each[:rows] for each in codes], axis=0) >= 0
        if ranks(*(each[:rows][filled] for each in codes)).max(initial=-1) + 1 < filled.sum():
            return False
    return True


def is_called_time(column: str) -> bool:
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", column).lower()
    return bool(_COUNTS_TIME.fullmatch(words))


def _is_part_of_time(column: str) -> bool:
    return fold(column) in ("hour", "minute") or (is_called_time(column) and not key_like(column))


def without_id(column: str) -> str:
    return re.sub(r"(?i)[\W_]*(id|key|code)$", "", column)


def names_an_id(column: str) -> bool:
    return bool(_ID.search(column))


def key_like(column: str) -> bool:
    return names_an_id(column) or bool(_CODE.search(column))
