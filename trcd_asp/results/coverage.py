"""Which data a result describes: summaries, and never a row or a key."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Variable, canonical
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import FLAT_FRAME, Data, Integers, Preparation, Table


@readable
class Extent(NamedTuple):
    """The size of one item's table."""

    item: str
    source: str
    """The name of its file, without the folder, or of its SQL table. A frame has none."""
    rows: int
    instances: int

    def __str__(self) -> str:
        return f"{self.item}: {counted(self.instances, 'instance')} in {counted(self.rows, 'row')}"


@readable
class Values(NamedTuple):
    """How much the tables say about one attribute."""

    known: int
    """The rows that have a value or, if it has one for life, the instances."""
    deviation: float

    def __str__(self) -> str:
        return f"{counted(self.known, 'value')}, with a standard deviation of {self.deviation:g}"


@readable
class Coverage(NamedTuple):
    tables: tuple[Extent, ...]
    periods: tuple[str, ...]
    """The first and the last. Static data have none."""
    preparation: tuple[Preparation, ...]
    values: Mapping[Variable, Values]

    def __str__(self) -> str:
        return "; ".join(filter(None, [*map(str, self.tables), " to ".join(self.periods)]))


def coverage_of(data: Data) -> Coverage:
    tables = [(item, data.tables[item]) for item in data.schema.items]
    last = max(int(table.time.max(initial=0)) for _, table in tables)
    return Coverage(
        tuple(_extent(item, table) for item, table in tables),
        (*dict.fromkeys(map(data.period_name, (0, last))),) if data.temporal else (),
        data.preparation,
        {
            canonical(item, name): _values(table, name, name in data.schema[item].lifelong)
            for item, table in tables
            for name in data.schema[item].observed
        },
    )


def _extent(item: str, table: Table) -> Extent:
    name = table.origin.name if table.origin else ""
    source = "" if name.startswith(FLAT_FRAME) else PurePath(name).name
    # An instance also gets a blank row in a period in which only a link names it.
    known = [~np.isnan(column.values) for column in table.columns.values()]
    instances = table.instance[np.any(known, axis=0)] if known and not table.links else table.instance
    return Extent(item, source, len(instances), _distinct(instances))


def _distinct(instances: Integers) -> int:
    return int(np.count_nonzero(np.bincount(instances)))


def _values(table: Table, attribute: str, lifelong: bool) -> Values:
    known = ~np.isnan(values := table.columns[attribute].values)
    if not len(values := values[known]):
        return Values(0, 0.0)
    scale = np.abs(values).max() or 1  # squares of the values may overflow
    deviation = float(f"{scale * (values / scale).std():.4g}")
    return Values(_distinct(table.instance[known]) if lifelong else len(values), deviation)
