"""The terminal sets of some base rows, and the aggregates of an attribute over them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from trcd_asp.tables.dataset import Column, Floats, Integers
from trcd_asp.tables.reach import Reach, selection


@dataclass(frozen=True, eq=False)
class Block:
    """A matrix of base rows by the rows of a table, which holds only the columns that are ever reached."""

    sets: Reach
    rows: Integers
    """Those that the columns of `sets` stand for."""
    width: int

    @property
    def size(self) -> Integers:
        """How many rows each base row reaches."""
        return self.sets.size

    @property
    def pairs(self) -> csr_array:
        """The whole matrix."""
        pairs = self.sets.pairs
        return csr_array((pairs.data, self.rows[pairs.indices], pairs.indptr), (len(self.size), self.width))

    def of(self, bases: Integers) -> "Block":
        """The sets of these base rows alone."""
        sets = replace(self.sets, group=self.sets.group[bases], corrections=self.sets.corrections[bases])
        return replace(self, sets=sets)

    def total(self, values: Floats) -> Floats:
        """The matrix times `values`: each base row's sum over its set."""
        return self.sets.total(self._reached(values))

    def spread(self, values: Floats) -> Floats:
        """The transposed matrix times `values`: each row's sum over the base rows that reach it."""
        totals = np.zeros((self.width, *values.shape[1:]))
        totals[self.rows] = self.sets.spread(values)
        return totals

    def aggregate(self, column: Column) -> Floats:
        """Over those members of each set that have a value: one column, or one for each label."""
        values = self._reached(column.values)
        blank = np.isnan(values)
        count = (self.sets.total(1.0 - blank) if blank.any() else self.size)[:, None]
        if column.labels:
            codes = np.where(blank, -1, values).astype(np.int64)
            found = self.sets.total(selection(codes, len(column.labels)))
            result = {"max": found > 0, "min": found == count}.get(column.aggregate, found)
        elif column.aggregate in ("mean", "sum"):
            result = self.sets.total(np.where(blank, 0, values))[:, None]
        else:
            sign = 1 if column.aggregate == "max" else -1
            result = sign * self.sets.largest(np.fmax(sign * values, -np.inf))[:, None]
        return np.asarray(result / np.where(count, count if column.aggregate == "mean" else 1, np.nan))

    def _reached(self, values: Floats) -> Floats:
        return values if len(self.rows) == self.width else values.take(self.rows, axis=0)
