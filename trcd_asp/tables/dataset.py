"""Tables as arrays: the temporal skeleton and the values on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trcd_asp.errors import InputError
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.paths import Variable
from trcd_asp.model.schema import Schema
from trcd_asp.passwords import without_passwords
from trcd_asp.support.printing import readable

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

FLAT_FRAME = "the DataFrame"
JOINT = "\x1f"
"""What holds the columns of a key apart."""
SLOT_BITS = 32


def shown_key(key: str) -> str:
    """A key as messages write it."""
    return repr(key.replace(JOINT, ", "))


@dataclass(frozen=True, eq=False)
class Column:
    """One attribute's value on each row. NaN is a missing value."""

    values: Floats
    labels: tuple[str, ...] = ()
    """Given for a categorical or boolean attribute, whose values are then positions in it."""
    aggregate: Literal["mean", "sum", "max", "min"] = "mean"
    """How a terminal set becomes one number. For labels, the mean is each label's share."""
    declared: bool = False
    """Whether the user declared it a category. Other labels may be the names of people."""


class Origin(NamedTuple):
    """A file, a frame or a SQL table, and how its user counts the rows."""

    name: str
    numbers: range | Integers
    """The number of the row at each position."""


class PeriodNames(NamedTuple):
    """What the user calls each period that has rows."""

    periods: NDArray[np.int32]
    names: NDArray[Any]
    """Numbers, dates or texts."""
    unit: str = ""
    """The word before a number, as in `wave 3`."""


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of one item, each an instance at one time, sorted by time and then instance.

    A timeless item needs rows only at the times at which a link reaches it.
    """

    instance: Integers
    """A code from 0 that an instance keeps over time."""
    time: Integers
    """Periods since the first, so a skipped period leaves a gap. All 0 for static data."""
    links: Mapping[str, Integers] = field(default_factory=dict)
    """For each role, the row of the participant's table at the same time; -1 where the key is blank."""
    columns: Mapping[str, Column] = field(default_factory=dict)
    keys: Any = None
    """For an entity that was read with a key, an Arrow array of each instance's key as text."""
    origin: Origin | None = None
    positions: NDArray[np.int32] | None = None
    """Each row's position in the source, from 0; -1 where no single row of the source gave it."""
    clusters: Mapping[str, Integers] = field(default_factory=dict)
    """The columns that group its rows but are no attributes: a code for each row, or -1."""

    def __len__(self) -> int:
        return len(self.instance)

    def shifted(self, periods: int, rows: Integers | slice = slice(None)) -> Integers:
        """For each row, the row of the same instance that many periods later; -1 where there is none."""
        return within(slots_of(self.time[rows] + periods, self.instance[rows]), self._slots)

    @cached_property
    def _slots(self) -> Integers:
        return slots_of(self.time, self.instance)


def slots_of(time: Integers, instance: Integers) -> Integers:
    """One number for an instance at a time, which sorts by time and then instance."""
    return time << SLOT_BITS | instance


def within(slots: Integers, among: Integers) -> Integers:
    """Each slot's position in a sorted array, or -1."""
    at = np.searchsorted(among, slots)
    return np.where(among.take(at, mode="clip") == slots, at, -1) if len(among) else at - 1


class Definition(NamedTuple):
    """What ties a derived attribute to others of its item."""

    parts: tuple[str, ...]
    """The attributes that it is made from."""
    determined: bool
    """Whether it is made from nothing else."""


@readable
class Preparation(NamedTuple):
    """Something that the schema file had done to an attribute or, where that is empty, to an item's rows."""

    item: str
    attribute: str
    done: str

    def __str__(self) -> str:
        return f"{'.'.join(filter(None, self[:2]))}: {self.done}"


ASKED_FOR = "asked for"
"""The topic of a finding that only says what the schema file told the reader to do."""


@readable
class Finding(NamedTuple):
    """Something about the tables that the user should know."""

    kind: str
    place: str
    message: str
    example: str = ""
    """The words of the message that quote a key, a row or a cell. A report leaves them out."""
    topic: str = ""
    """Tells apart findings of one kind. Many that share both are said once."""

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """Linked tables, ready to learn from. `load_data` and `simulate` build one."""

    schema: Schema
    tables: Mapping[str, Table]
    temporal: bool
    knowledge: Knowledge = field(default_factory=Knowledge)
    findings: tuple[Finding, ...] = ()
    period_names: PeriodNames | None = None
    derived: Mapping[Variable, Definition] = field(default_factory=dict)
    preparation: tuple[Preparation, ...] = ()

    def __post_init__(self) -> None:
        # A finding may quote a cell, and a cell may hold an address.
        safe = tuple(
            each._replace(message=without_passwords(each.message), example=without_passwords(each.example))
            for each in self.findings
        )
        object.__setattr__(self, "findings", safe)

    def period_name(self, period: int) -> str:
        """The user's name for a period of `Table.time`, such as `1983-02` or `wave 3`."""
        if self.period_names is None:
            return f"period {period + 1}"
        periods, names, unit = self.period_names
        at = max(int(np.searchsorted(periods, np.int32(period), "right")) - 1, 0)
        name = f"{unit} {names[at]:.15g}".strip() if isinstance(names[at], float) else str(names[at])
        return name if periods[at] == period else f"the gap after {name}"

    def row_name(self, item: str, row: int) -> str:
        """How the user finds a row of an item's table, as in `row 17 of pupils.csv ('ann', 2019)`."""
        table = self.tables[item]
        instance, position = int(table.instance[row]), int(self.source_rows(item, np.array([row]))[0])
        about = [] if table.keys is None else [shown_key(table.keys[instance].as_py())]
        if not about and position < 0 and (table.instance.any() or not self.temporal):
            about = [f"instance {instance + 1}"]
        if self.temporal and not self.schema[item].timeless:
            about.append(self.period_name(int(table.time[row])))
        if table.origin is None or position < 0:
            return without_passwords(" in ".join(about))
        name, numbers = table.origin
        place = f"row {numbers[position]}" + f" of {name}" * (name != FLAT_FRAME)
        return without_passwords(f"{place} ({', '.join(about)})" if about else place)

    def source_rows(self, item: str, rows: Integers) -> Integers:
        """Where rows of an item's table are in its frame or file, from 0; -1 where none is a single row."""
        positions = self.tables[item].positions
        return np.full(len(rows), -1) if positions is None else positions[rows].astype(np.int64)

    def checked_lag(self, lag: int) -> int:
        """A lag to search, unless these data cannot honour it."""
        if lag and not self.temporal:
            raise InputError(f"lag={lag} needs data over time; name the time column with `time`")
        span = max(int(table.time.max(initial=0)) for table in self.tables.values())
        if lag > max(span, 1):
            raise InputError(
                f"lag={lag} reaches past the data, whose first and last periods are {span:,} apart"
            )
        return lag

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}: {len(table):,} rows" for name, table in self.tables.items())
        return f"Data({sizes})"
