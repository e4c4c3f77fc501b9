"""Terminal sets, and the values on them, for all base rows and time points at once."""

import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from trcd_asp.errors import LimitError
from trcd_asp.model.paths import Path, Step
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.blocks import Block
from trcd_asp.tables.dataset import Column, Data, Floats, Integers
from trcd_asp.tables.levels import Level, next_level
from trcd_asp.tables.reach import Crowded, Reach

MOST_PAIRS = 2_000_000
"""The pairs held at once, beyond a few for each row. Work that needs more is split into blocks."""

MOST_OVERRUN = 500
"""A path is refused for more than so many times the rows that it affords, which would take minutes."""

SHORT = 3
"""A path of so many hops needs only a few pairs for each row, unless it goes on to a symmetric tie."""

MOST_PROBED = 250_000
"""No other path affords more base rows than these."""

_Trail = list[tuple[Step, Level, Reach]]


class Summary(NamedTuple):
    """What a path finds for each base row."""

    size: Integers
    observed: NDArray[np.bool_]
    """False where the path visits a period that the data do not cover."""
    values: Mapping[str, Floats]
    """For each attribute, one column, or one for each label. NaN where no member has a value."""


class TerminalSets:
    """Follows paths on one data set. Paths asked in sorted order share the work on their prefixes.

    Where a method takes `rows`, they are distinct and in order, and it answers for those base rows alone.
    """

    def __init__(self, data: Data, most_pairs: int | None = None) -> None:
        self.data = data
        self._most_pairs = most_pairs or MOST_PAIRS + 4 * max(map(len, data.tables.values()))
        self._trails: BoundedCache[bytes | None, _Trail] = BoundedCache(2)
        self._whole: BoundedCache[Path, Block] = BoundedCache(
            8 * self._most_pairs, lambda block: len(block.size) + block.sets.core.nnz
        )
        self._shares: dict[Path, float] = {}

    def __reduce__(self) -> tuple[type["TerminalSets"], tuple[Data, int]]:
        """A worker gets the data, and follows the paths that it needs."""
        return TerminalSets, (self.data, self._most_pairs)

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
            values = {name: _numbers(column, column.values[chosen]) for name, column in columns.items()}
            return Summary(np.broadcast_to(np.int64(1), len(observed)), observed, values)
        sizes, parts = [], {name: list[Floats]() for name in columns}
        for block in self.blocks(path, rows):
            sizes.append(block.size)
            for name, column in columns.items():
                parts[name].append(block.aggregate(column))
        return Summary(np.concatenate(sizes), observed, {name: np.vstack(parts[name]) for name in columns})

    def matrix(self, path: Path, rows: Integers | None = None) -> csr_array:
        """A 1 for each base row and each member of its set. Through a hub, these are very many."""
        return vstack([block.pairs for block in self.blocks(path, rows)], format="csr")

    def blocks(self, path: Path, rows: Integers | None = None) -> Iterator[Block]:
        """The path's sets, for one run of base rows after another."""
        try:
            block = self._walk(path, rows)
        except Crowded as crowded:
            excess, bases = crowded.excess, self._bases(path, rows)
        else:
            yield block
            return
        if len(bases) > MOST_OVERRUN * self.affordable(path) * len(self.data.tables[path.base]):
            raise LimitError(
                f"{path} reaches too many rows to follow it from all {len(bases):,} rows of {path.base}; "
                "lower hops, or choose rows with `where`"
            )
        for run in np.array_split(bases, min(math.ceil(1.5 * excess), len(bases))):
            yield from self.blocks(path, run)

    def affordable(self, path: Path) -> float:
        """The share of the base rows, drawn evenly, for which a path takes a bounded amount of work.

        That is about a second at most, or a few passes over the tables if they are large. 1.0 is all rows.
        """
        onward_ties = any(step.role and self.data.schema[step.item].symmetric for step in path.steps[2:])
        if path.hops <= SHORT and not onward_ties:
            return 1.0
        if path not in self._shares:
            self._shares[path] = self._estimate_share(path)
        return self._shares[path]

    def _estimate_share(self, path: Path) -> float:
        """The first of ever smaller shares that does not crowd a `Reach`."""
        bases = self._bases(path, None)
        share = MOST_PROBED / max(len(bases), MOST_PROBED)
        while True:
            rows = np.sort(np.random.default_rng(0).choice(bases, math.ceil(share * len(bases)), False))
            try:
                self._walk(path, None if share == 1 else rows)
            except Crowded as crowded:
                share /= 1.5 * crowded.excess
            else:
                return len(rows) / len(bases) if len(bases) else 1.0

    def _bases(self, path: Path, rows: Integers | None) -> Integers:
        return np.arange(len(self.data.tables[path.base])) if rows is None else rows

    def _walk(self, path: Path, rows: Integers | None) -> Block:
        """The sets of all base rows are kept, and serve any of them."""
        if rows is not None and path not in self._whole:
            return self._follow(path, rows)
        whole = self._whole.get(path, partial(self._follow, path, None))
        return whole if rows is None else whole.of(rows)

    def _follow(self, path: Path, rows: Integers | None) -> Block:
        """Follow a path, from the levels that it shares with the last one from the same rows."""
        trail = self._trails.get(None if rows is None else rows.tobytes(), list)
        for depth, step in enumerate(path.steps):
            if depth < len(trail) and trail[depth][0] == step:
                continue
            del trail[depth:]
            if trail:
                _, levels, reaches = zip(*trail, strict=True)
                level = next_level(self.data, path, levels)
                trail.append((step, Level(level.rows), reaches[-1].follow(level, reaches)))
            else:
                level = Level(self._bases(path, rows))
                trail.append((step, level, Reach.start(len(level.rows), self._most_pairs)))
        _, level, reach = trail[path.hops]
        return Block(reach, level.rows, len(self.data.tables[path.item]))

    def _observed(self, time: Integers, path: Path) -> NDArray[np.bool_]:
        """Whether, from each time, the data cover every past period that the path visits."""
        observed = np.ones(len(time), bool)
        for lag in path.past:
            observed &= np.isin(time - lag, self._periods)
        return observed

    @cached_property
    def _periods(self) -> Integers:
        """The times that have any row of an item that is not timeless."""
        dated = [table for name, table in self.data.tables.items() if not self.data.schema[name].timeless]
        return np.unique(np.concatenate([np.empty(0, np.int64), *(each.time for each in dated)]))


def _numbers(column: Column, values: Floats) -> Floats:
    """Some of its values as one column, or as a 0 or 1 for each label. A missing value is NaN throughout."""
    if not column.labels:
        return values[:, None]
    numbers, known = np.zeros((len(values), len(column.labels))), ~np.isnan(values)
    numbers[known, values[known].astype(np.int64)] = 1
    numbers[~known] = np.nan
    return numbers
