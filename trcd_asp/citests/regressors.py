"""Relational variables as standardised columns, with empty sets told from missing values."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trcd_asp.citests.whitening import TINY, whitening
from trcd_asp.model.paths import Variable
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Data, Floats, Integers
from trcd_asp.tables.terminal_sets import TerminalSets

Mask = NDArray[np.bool_]
Sample = Mapping[str, Integers]
"""For some items, the sorted rows that count as effects. Their causes still come from all rows."""

CACHED_BYTES = 640 * 2**20
RANK_DEGREE = 4
OFTEN = 0.05


class Regressor(NamedTuple):
    """One variable on every row of its base item."""

    values: Floats
    """Columns by rows: centred, scaled, and 0 where there is no value. A constant has no column."""
    usable: Mask
    """False where the value is missing. An empty terminal set is a fact, so its row is usable."""
    empty: Mask | None
    """Where the terminal set is empty; None if it never is."""
    scaling: Floats
    """How `values` move with the aggregate's own columns."""
    drift: Floats
    """Columns by periods: the values' mean. There is none unless sets are often empty and periods differ.

    A period's shock reaches only the sets with members, so to hold the variable fixed is to hold this too.
    """

    @property
    def present(self) -> Mask:
        """Where there is a value."""
        return self.usable if self.empty is None else self.usable & ~self.empty


class Regressors:
    """Builds the regressors of one data set, or of a sample of its rows, and keeps those used last."""

    def __init__(self, data: Data, curved: bool = False, sample: Sample | None = None) -> None:
        self.sample = sample or {}
        self.data = data
        self.curved = curved
        self.sets = TerminalSets(data)
        self._cache: BoundedCache[tuple[Variable, bool], Regressor] = BoundedCache(
            CACHED_BYTES, lambda regressor: regressor.values.nbytes + 2 * regressor.usable.nbytes
        )

    def cause(self, variable: Variable) -> Regressor:
        """The variable, with the columns of a smooth curve in it if the regressors are curved."""
        return self._cache.get((variable, self.curved), lambda: self._build(variable, self.curved))

    def effect(self, variable: Variable) -> Regressor:
        """The variable as it is."""
        return self._cache.get((variable, False), lambda: self._build(variable, False))

    def layout(self, item: str) -> tuple[Integers, Integers]:
        """The instance and the time of each row."""
        table, rows = self.data.tables[item], self.sample.get(item, slice(None))
        return table.instance[rows], table.time[rows]

    def summary(self, variable: Variable) -> tuple[Integers, Mask, Floats]:
        """For each row: the size of its set, whether the data cover its past, and its aggregate."""
        path, rows = variable.path, self.sample.get(variable.path.base)
        # Paths followed from all rows share their prefixes, which pays unless the sample is small.
        few = rows is not None and 2 * len(rows) < len(self.data.tables[path.base])
        size, observed, values = self.sets.summary(path, [variable.attribute], rows if few else None)
        chosen = slice(None) if few or rows is None else rows
        return size[chosen], observed[chosen], values[variable.attribute][chosen]

    def own(self, variable: Variable) -> Floats | None:
        """For an attribute of a row's peers: what the row's own value adds to theirs, on their scale."""
        path, peers = variable.path, self.cause(variable)
        if variable.canonical or path.lag or path.item != path.base:
            return None
        values = self._free(variable, self.summary(variable.owner)[2]).T
        values = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
        if self.data.tables[path.item].columns[variable.attribute].aggregate == "sum":
            values *= self.summary(variable)[0]
        return np.asarray(np.dot(peers.scaling, values))

    def _build(self, variable: Variable, curved: bool) -> Regressor:
        column = self.data.tables[variable.path.item].columns[variable.attribute]
        size, observed, aggregates = self.summary(variable)
        values, empty = self._free(variable, aggregates).T, (size == 0) & observed
        if column.aggregate == "sum":  # the sum of nothing is 0, so it needs no flag
            values, empty = np.where(empty, 0, values), np.zeros_like(empty)
        present = observed & ~np.isnan(values[0])
        known = values if present.all() else values[:, present]
        known, scaling = _standardised(known, curved and not column.labels)
        if not present.all():
            values = np.zeros((len(known), len(present)))
            values[:, present] = known
            known = values
        if not empty.any():
            return Regressor(known, present, None, scaling, known[:0])
        drift = _drift(
            known[: len(known) * (empty.mean() > OFTEN)], present, self.layout(variable.path.base)[1]
        )
        return Regressor(known, present | empty, empty, scaling, drift)

    def _free(self, variable: Variable, values: Floats) -> Floats:
        """Of two shares that add up to 1 only the second, so that a boolean's effect has a sign."""
        column = self.data.tables[variable.path.item].columns[variable.attribute]
        shares = column.aggregate == "mean" or variable.canonical
        return values[:, 1:] if len(column.labels) == 2 and shares else values


def _drift(values: Floats, present: Mask, time: Integers) -> Floats:
    """The period means of those columns that differ between periods at least twice as much as by chance."""
    starts = np.flatnonzero(np.diff(time, prepend=-1))
    counts = np.add.reduceat(present, starts, dtype=float)
    means = np.add.reduceat(values, starts, axis=1) / np.maximum(counts, 1)
    between, periods = means**2 @ counts, np.count_nonzero(counts)
    left = counts.sum() - between
    differ = (left > TINY * len(time)) & (between * (counts.sum() - periods) > 2 * left * periods)
    return np.asarray(means[differ])


def _standardised(values: Floats, curved: bool) -> tuple[Floats, Floats]:
    """Uncorrelated columns of mean 0 and variance 1, and the map that gave them."""
    rows = values.shape[1]
    low, high = (values.min(), values.max()) if rows else (0.0, 0.0)
    if high - low <= TINY * max(abs(low), abs(high)):
        return values[:0], np.zeros((0, len(values)))
    values = (values - low) / (high - low)
    if curved:
        values = _curve(values[0])
    values -= values.mean(axis=1, keepdims=True)
    scaling = whitening(values @ values.T, 1) * np.sqrt(rows)
    linear = np.eye(len(scaling), 1) * scaling[0, 0] if curved else scaling
    return np.dot(scaling, values), linear / (high - low)


def _curve(values: Floats) -> Floats:
    """A parabola in the value, and a polynomial in its rank, which no outlier can bend."""
    _, position, counts = np.unique(values.round(12), return_inverse=True, return_counts=True)
    ranks = (2 * counts.cumsum() - counts)[position] / len(values) - 1
    return np.vstack([values, values**2, np.polynomial.legendre.legvander(ranks, RANK_DEGREE).T[1:]])
