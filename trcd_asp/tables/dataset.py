"""Tables as arrays: the temporal skeleton and the values on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.schema import Schema
from trcd_asp.passwords import without_passwords
from trcd_asp.support.printing import readable

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Column:
    """One attribute's value on each row. NaN is a missing value."""

    values: Floats
    labels: tuple[str, ...] = ()
    """Given for a categorical or boolean attribute, whose values are then positions in it."""
    aggregate: Literal["mean", "sum", "max", "min"] = "mean"
    """How a terminal set becomes one number. For labels, the mean is each label's share."""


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

    def __len__(self) -> int:
        return len(self.instance)

    def shifted(self, periods: int) -> Integers:
        """For each row, the row of the same instance that many periods later; -1 where there is none."""
        instances = int(self.instance.max(initial=0)) + 1
        keys = self.time * instances + self.instance
        wanted = keys + periods * instances
        rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where(keys[rows] == wanted, rows, -1)


@readable
class Finding(NamedTuple):
    """Something about the tables that the user should know."""

    kind: str
    place: str
    message: str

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

    def __post_init__(self) -> None:
        # A finding may quote a cell, and a cell may hold an address.
        safe = tuple(each._replace(message=without_passwords(each.message)) for each in self.findings)
        object.__setattr__(self, "findings", safe)

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}: {len(table):,} rows" for name, table in self.tables.items())
        return f"Data({sizes})"
