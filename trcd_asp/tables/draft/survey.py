"""What can be measured of a table before there is a schema."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa

from trcd_asp.errors import InputError
from trcd_asp.tables.dataset import Floats, Integers
from trcd_asp.tables.draft.names import is_part_of_time, key_like, names_an_id, without_id
from trcd_asp.tables.draft.waves import Waves, find_waves, wave_names
from trcd_asp.tables.read.dates import looks_like_date
from trcd_asp.tables.read.keys import Coded, ranks, read_texts
from trcd_asp.tables.read.numbers import MISSING_WORDS, matching, scan_numbers
from trcd_asp.tables.read.sheet import Cells, ForeignKey, Sheet, fold
from trcd_asp.tables.read.values import FEW_LABELS, MOST_LABELS

FIRST_ROWS = 2000
MOSTLY = 0.9
"""A time or a panel's key may be blank in a few rows, such as the notes under a table."""

_ENDS = re.compile(
    r"ego alter|source target|src dst|from to|sender (receiver|recipient)|follower followe[de]|i j|u v"
    r"|(?P<node>node|id|actor|person|user)(1 (?P=node)2|a (?P=node)b)"
)
_INDICATOR = re.compile(r"(indicator|series|variable|measure|metric|statistic|parameter|naitem)(name|code)?")
_VALUE = re.compile(r"(obs|data)?val(ue)?|amount|estimate|result")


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
    _coded: dict[str, Coded | None] = field(default_factory=dict, init=False)

    def narrowed(self, columns: Iterable[str]) -> "Survey":
        arrays = {name: self.sheet.columns[name] for name in columns}
        return replace(self, sheet=replace(self.sheet, columns=arrays))

    def stacked(self, times: Sequence[str]) -> "Survey":
        """A wide table that lacks the time column, with a row for each of its waves."""
        wide = len(times) == 1 and not self.sheet.has(times)
        waves = find_waves(self.sheet.columns, times[0]) if wide else {}
        return replace(self, sheet=self.sheet.stack(waves, times[0]), waves=waves) if waves else self

    def head(self, column: str) -> Cells:
        """Its first rows, which settle most questions at little cost."""
        cells = self.sheet.cells(column)
        return replace(cells, array=cells.array[:FIRST_ROWS])

    def coded(self, column: str) -> Coded | None:
        """The column if it could be a key or a time, as it holds mostly words, or no fractions."""
        if column not in self._coded:
            self._coded[column] = None
            with suppress(InputError):
                if _is_discrete(self.head(column)) and _is_discrete(cells := self.sheet.cells(column)):
                    self._coded[column] = texts if len((texts := read_texts(cells)).names) else None
        return self._coded[column]

    @cached_property
    def discrete(self) -> dict[str, Coded]:
        return {name: coded for name in self.sheet.columns if (coded := self.coded(name))}

    def texts(self, column: str) -> pa.Array:
        """Its different values, if it is discrete."""
        return coded.names if (coded := self.coded(column)) else pa.array([], pa.string())

    def distinct(self, column: str) -> int:
        return len(self.texts(column))

    def first_numbers(self, column: str) -> Floats:
        """Those of its first rows, unless these hold anything else."""
        with suppress(InputError):
            values, words = scan_numbers(self.head(column))
            if words is None:
                return values[~np.isnan(values)]
        return np.empty(0)

    def whole_numbers(self, column: str) -> bool:
        return bool(matching(self.texts(column), r"-?\d+|na|null|\\n").all())

    def wordy(self, column: str) -> bool:
        """Whether most of its different values are no numbers."""
        words = scan_numbers(replace(self.sheet.cells(column), array=self.texts(column))).words
        return words is not None and bool(words.mean() > 0.5)

    def dates(self, column: str) -> bool:
        if pa.types.is_temporal(self.sheet.columns[column].type):
            return True
        names = [] if len(self.first_numbers(column)) else self.texts(column)[:5].to_pylist()
        names = [name for name in names if name.lower() not in MISSING_WORDS]
        return bool(names) and all(map(looks_like_date, names))

    def recurs(self, column: str) -> bool:
        """Whether its values could stand for groups of rows."""
        most = len(self.sheet) / 2
        return 1 < self.distinct(column) <= self.filled(column) * most and not self.calendar(column)

    def years(self, column: str) -> bool:
        first = self.first_numbers(column)
        return len(first) > 0 and bool(np.isin(first, range(1800, 2100)).all())

    def calendar(self, column: str) -> bool:
        return self.years(column) or self.dates(column)

    def codes(self, columns: Sequence[str]) -> list[Integers]:
        return [(self.coded(name) or read_texts(self.sheet.cells(name))).codes for name in columns]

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
        return float(np.mean(self.codes([column])[0] >= 0))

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
                filled = [name for name in others if self.filled(name) > MOSTLY]
                rest = self.codes([name for name in filled if not self.follows(name, own)])
                if rest and not _all_differ(rest) and _all_differ(rest + own):
                    return column
        return ""

    def all_differ(self, column: str) -> bool:
        return self.distinct(column) == len(self.sheet)

    def looks_like_key(self, column: str) -> bool:
        """Whether it is called as one, or numbers the rows."""
        if not (self.all_differ(column) and len(self.sheet) >= 10 and self.whole_numbers(column)):
            return key_like(column) and bool(self.coded(column))
        return key_like(column) or bool((np.diff(scan_numbers(self.sheet.cells(column)).values) == 1).all())

    def panel_key(self, time: Integers, keys: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
        """The first key whose values recur, and tell apart the rows of each period as chance would not."""
        rows, periods = np.count_nonzero(time >= 0), ranks(time[time >= 0]).max(initial=0) + 1
        # Where each row is a thing of its own, only a well filled grid is a panel.
        most = min(rows / 1.5, (4 * rows if self.has_own_key else rows**2 / 4) / periods)
        for key in keys if 1.5 * periods <= rows else ():
            filled = min(map(self.filled, key)) > MOSTLY and not any(map(is_part_of_time, key))
            if filled and self.unique(key, time) and ranks(*self.codes(key)).max() + 1 <= most:
                return key
        return ()

    def refers_to(self, other: "Survey") -> bool:
        """Whether a foreign key or the name of a column points to another table."""
        declared = any(table == other.table for _, table, _ in self.foreign)
        return other is not self and (declared or any(map(other.named_by, self.discrete)))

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
        if not all(names_an_id(name) or self.wordy(name) for name in (first, second)):
            return False
        apart = not (shared == left.codes)[shared >= 0].any()
        return bool(apart and np.mean(shared >= 0) >= 0.5 and FEW_LABELS < len(left.names) < len(shared) / 2)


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
