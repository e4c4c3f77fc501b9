"""Terminal sets, and the values on them, for all base rows and time points at once."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from trcd_asp.model.paths import Path, Step
from trcd_asp.tables.dataset import Column, Data, Floats, Integers, Table
from trcd_asp.tables.reach import Crowded, Reach

MOST_PAIRS = 2_000_000
"""The pairs held at once, beyond a few for each row. Work that needs more is split into blocks."""

Levels = list[tuple[Step, Reach]]


class Summary(NamedTuple):
    """What a path finds for each base row."""

    size: Integers
    observed: NDArray[np.bool_]
    """False where the path visits a period that the data do not cover."""
    values: Mapping[str, Floats]
    """For each attribute, one column, or one for each label. NaN where no member has a value."""


class TerminalSets:
    """Follows paths on one data set. Paths asked in sorted order share the work on their prefixes.

    Where a method takes `rows`, it answers for those base rows alone.
    """

    def __init__(self, data: Data, most_pairs: int | None = None) -> None:
        self.data = data
        self._most_pairs = most_pairs or MOST_PAIRS + 4 * max(map(len, data.tables.values()))
        self._trail: Levels = []
        self._chosen: tuple[Integers, Levels] = np.empty(0, np.int64), []
        self._shifts: dict[tuple[str, int], Integers] = {}

    def summary(
        self, path: Path, attributes: Iterable[str] | None = None, rows: Integers | None = None
    ) -> Summary:
        """The size of each set, and its aggregate of these attributes (all by default)."""
        table = self.data.tables[path.item]
        columns = {
            name: table.columns[name] for name in (table.columns if attributes is None else attributes)
        }
        chosen = slice(None) if rows is None else rows
        observed = self._observed(self.data.tables[path.base].time[chosen], path)
        if not path.hops:
            values = {name: _numbers(column)[chosen] for name, column in columns.items()}
            return Summary(np.ones(len(observed), np.int64), observed, values)
        blocks = [
            (reach.size, {name: _aggregate(reach, column) for name, column in columns.items()})
            for reach in self.blocks(path, rows)
        ]
        values = {name: np.concatenate([block[name] for _, block in blocks]) for name in columns}
        return Summary(np.concatenate([size for size, _ in blocks]), observed, values)

    def matrix(self, path: Path, rows: Integers | None = None) -> csr_array:
        """A 1 for each base row and each member of its set. Through a hub, these are very many."""
        blocks = [reach.pairs for reach in self.blocks(path, rows)]
        return blocks[0] if len(blocks) == 1 else vstack(blocks, format="csr")

    def blocks(self, path: Path, rows: Integers | None = None) -> Iterator[Reach]:
        """The path's sets, for one run of base rows after another."""
        if rows is None:
            rows, levels = np.arange(len(self.data.tables[path.base])), self._trail
        else:
            if not np.array_equal(rows, self._chosen[0]):
                self._chosen = rows.copy(), []
            levels = self._chosen[1]
        try:
            self._walk(levels, path, rows)
        except Crowded as crowded:
            for block in np.array_split(rows, min(math.ceil(1.5 * crowded.excess), len(rows))):
                yield from self.blocks(path, block)
        else:
            yield levels[path.hops][1]

    def _walk(self, levels: Levels, path: Path, rows: Integers) -> None:
        """Make `levels` start with those of the path, keeping any that already do."""
        for depth, step in enumerate(path.steps):
            if depth < len(levels) and levels[depth][0] == step:
                continue
            del levels[depth:]
            if levels:
                levels.append((step, self._next(levels, step)))
            else:
                levels.append((step, Reach.start(rows, len(self.data.tables[step.item]), self._most_pairs)))

    def _next(self, levels: Levels, step: Step) -> Reach:
        """The level after these, less all that they hold."""
        left, reach = levels[-1]
        if step.lag != left.lag:
            reach = self._moved(reach, left, step)
        elif self.data.schema[step.item].participants:
            reach = self._to_links(reach, step.item, step.role)
        else:
            reach = self._to_members(reach, left.item, step)
        for earlier, burned in levels:
            if (earlier.item, earlier.lag) == (step.item, step.lag):
                reach = reach.without(burned)
        return reach

    def _to_links(self, reach: Reach, relationship: str, role: str) -> Reach:
        """The links in which these instances fill the role. A tie is reached through either of its ends."""
        table = self.data.tables[relationship]
        if not self.data.schema[relationship].symmetric:
            return reach.pull(table.links[role])
        ties, members = _ends(table)
        return reach.pull(members).push(ties, len(table))

    def _to_members(self, reach: Reach, relationship: str, step: Step) -> Reach:
        """The instances that fill the step's role in these links."""
        table, width = self.data.tables[relationship], len(self.data.tables[step.item])
        if not self.data.schema[relationship].symmetric:
            return reach.push(table.links[step.role], width)
        ties, members = _ends(table)
        return reach.pull(ties).push(members, width)

    def _moved(self, reach: Reach, start: Step, end: Step) -> Reach:
        """The same instances at the time of `end`."""
        periods = end.lag - start.lag
        if (end.item, periods) not in self._shifts:
            self._shifts[end.item, periods] = self.data.tables[end.item].shifted(periods)
        return reach.pull(self._shifts[end.item, periods])

    def _observed(self, time: Integers, path: Path) -> NDArray[np.bool_]:
        """Whether, from each time, the data cover every past period that the path visits."""
        observed = np.ones(len(time), bool)
        for lag in path.past:
            observed &= np.isin(time - lag, self._periods)
        return observed

    @cached_property
    def _periods(self) -> Integers:
        """The times that have any row of an item that is not timeless."""
        dated = [
            table.time for name, table in self.data.tables.items() if not self.data.schema[name].timeless
        ]
        return np.unique(np.concatenate([np.empty(0, np.int64), *dated]))


def _ends(ties: Table) -> tuple[Integers, Integers]:
    """For each end of a symmetric relationship's rows: the row of its tie, and that of its member."""
    return np.tile(np.arange(len(ties)), 2), np.concatenate([*ties.links.values()])


def _numbers(column: Column) -> Floats:
    """The values as one column, or as a 0 or 1 for each label. A missing value is NaN throughout."""
    values = column.values[:, None]
    if not column.labels:
        return values
    return np.where(np.isnan(values), np.nan, values == np.arange(len(column.labels)))


def _aggregate(reach: Reach, column: Column) -> Floats:
    """The aggregate over those members of each set that have a value."""
    numbers, present = _numbers(column), ~np.isnan(column.values)
    complete = present.all()
    count = reach.size if complete else reach.total(present.astype(float))
    if column.aggregate in ("max", "min"):
        sign = 1 if column.aggregate == "max" else -1
        ranked = np.where(present[:, None], sign * numbers, -np.inf)
        result = sign * np.column_stack([reach.largest(values) for values in ranked.T])
    else:
        result = reach.total(numbers if complete else np.where(present[:, None], numbers, 0))
    result[count == 0] = np.nan
    return result / count[:, None] if column.aggregate == "mean" else result
