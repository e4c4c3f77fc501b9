"""Relational variables as standardised columns, with empty sets told from missing values."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import reduce
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trcd_asp.model.paths import Path, Step, Variable, canonical
from trcd_asp.model.schema import Schema
from trcd_asp.regression.whitening import TINY, inner_products, whitening
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Data, Floats, Integers
from trcd_asp.tables.terminal_sets import TerminalSets

Mask = NDArray[np.bool_]
Sample = Mapping[str, Integers]
"""For some items, the sorted rows that count as effects. Their causes still come from all rows."""

CACHED_BYTES = 320 * 2**20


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
    complete: bool
    """Whether every row is usable."""

    @property
    def present(self) -> Mask:
        """Where there is a value."""
        return self.usable if self.empty is None else self.usable & ~self.empty


class Regressors:
    """Builds the regressors of one data set, or of a sample of its rows, and keeps those used last."""

    def __init__(self, data: Data, sample: Sample | None = None) -> None:
        self.sample = sample or {}
        self.data = data
        self.sets = TerminalSets(data)
        self._layouts = {
            item: (np.unique(table.instance[rows], return_inverse=True)[1], table.time[rows])
            for item, rows in self.sample.items()
            for table in [data.tables[item]]
        }
        self.room = CACHED_BYTES // (4 if sample else 1)
        """How many bytes of columns are worth keeping. Several samples may be in use at once."""
        self._cache: BoundedCache[Variable, Regressor] = BoundedCache(
            self.room, lambda regressor: regressor.values.nbytes + 2 * regressor.usable.nbytes
        )
        self._shocks: BoundedCache[Variable, Floats] = BoundedCache(256)
        self._telling: BoundedCache[Variable, float] = BoundedCache(10_000)
        self._owns: BoundedCache[Variable, Floats] = BoundedCache(4)
        self._places: dict[str, Floats] = {}
        self._common: dict[Variable, bool] = {}
        self._pasts: BoundedCache[tuple[str, int], Mask] = BoundedCache(16)

    def __getitem__(self, variable: Variable) -> Regressor:
        return self._cache.get(variable, lambda: self._build(variable))

    def unit(self, x: Variable, y: Variable) -> float:
        """What turns a slope between their columns into the data's units; 0 unless each is one number."""
        cause, effect = self[x].scaling, self[y].scaling
        return float(cause.item() / effect.item()) if cause.size == effect.size == 1 else 0.0

    def usable(self, effect: Variable, others: Iterable[Variable]) -> Mask:
        """The rows that count for an effect, and on which no other variable is missing."""
        masks = (part.usable for part in map(self.__getitem__, others) if not part.complete)
        return self.counted(effect, reduce(np.logical_and, masks, self[effect].usable))

    def affordable(self, paths: Collection[Path]) -> float:
        """From how many rows of their base item all these paths can be followed in a bounded time."""
        return min(self.sets.affordable(path) * len(self.data.tables[path.base]) for path in paths)

    def telling(self, variable: Variable) -> float:
        """The share of the rows that say something of a variable: they count, and have an unusual value."""

        def share() -> float:
            part = self[variable]
            rows = self.counted(variable, part.present) if variable.canonical else part.present
            values = part.values[:, rows]
            if len(values) != 1 or not values.size:
                return float(rows.mean())
            return np.count_nonzero(np.abs(values - np.median(values)) > TINY) / len(rows)

        return self._telling.get(variable, share)

    def layout(self, item: str) -> tuple[Integers, Integers]:
        """The instance and the time of each row."""
        table = self.data.tables[item]
        return self._layouts.get(item) or (table.instance, table.time)

    def thinned(self, item: str, count: float) -> Sample:
        """A sample with about so many of the item's rows: of whole instances, or else of runs of periods."""
        instance, time = self.layout(item)
        units = (
            instance if count * instance.max() >= 100 * len(time) else time // min(len(time) // 500 + 1, 50)
        )
        sizes = np.bincount(units)
        order = np.random.default_rng(0).permutation(len(sizes))
        taken = np.zeros(len(sizes), bool)
        taken[order] = sizes[order].cumsum() - sizes[order] < count
        return self._with(item, np.flatnonzero(taken[units]))

    def narrowed(self, item: str) -> Sample | None:
        """The rows that count for some attribute of the item, if they are few. So are an airport's days with
        weather among all that a flight reaches, or a plane's first row among those of its life.
        """
        own, needed = self.data.schema[item], np.zeros(len(self.layout(item)[0]), bool)
        if own.final or own.unchanging:
            return None  # these are set against the means over a life
        for effect in (canonical(item, name) for name in own.attributes):
            usable = self[effect].usable
            needed |= usable if self.varies(effect) else self.counted(effect, usable)
            if np.count_nonzero(needed) > len(needed) / 2:
                return None
        return self._with(item, np.flatnonzero(needed)) if needed.any() else None

    def _with(self, item: str, rows: Integers) -> Sample:
        return {**self.sample, item: self.sample[item][rows] if item in self.sample else rows}

    def varies(self, effect: Variable) -> bool:
        """Whether an attribute may change over time."""
        item = self.data.schema[effect.path.base]
        return self.data.temporal and effect.attribute not in item.lifelong

    def counted(self, effect: Variable, usable: Mask) -> Mask:
        """The rows that count for this effect: one an instance or period, if it is constant in those."""
        if not self.data.temporal or (self.varies(effect) and not self.common(effect)):
            return usable
        instance, time = self.layout(effect.path.base)
        chosen, rows = np.flatnonzero(usable), np.zeros_like(usable)
        if effect.attribute not in self.data.schema[effect.path.base].fixed and not self.varies(effect):
            chosen = chosen[::-1]  # an outcome has its history behind it
        rows[chosen[np.unique((time if self.varies(effect) else instance)[chosen], return_index=True)[1]]] = (
            True
        )
        return rows

    def common(self, effect: Variable) -> bool:
        """Whether periods have several rows, which all share one value of this attribute."""
        if effect not in self._common:
            part = self[effect]
            same = np.diff(self.layout(effect.path.base)[1][part.usable]) == 0
            self._common[effect] = same.any() and not np.diff(part.values[:, part.usable])[:, same].any()
        return self._common[effect]

    def summary(self, variable: Variable) -> tuple[Integers, Mask, Floats]:
        """For each row: the size of its set, whether the data cover its past, and its aggregate."""
        path, rows = variable.path, self.sample.get(variable.path.base)
        # Paths followed from all rows share their prefixes, which pays unless the sample is small.
        few = rows is not None and 2 * len(rows) < len(self.data.tables[path.base])
        size, observed, values = self.sets.summary(path, [variable.attribute], rows if few else None)
        chosen = slice(None) if few or rows is None else rows
        observed, base = observed[chosen], self.data.schema[path.base]
        if path.hops and (lag := path.steps[1].lag) and not (base.participants or base.timeless):
            # A link that has no earlier row did not exist. An entity did, and its past is unknown.
            table = self.data.tables[path.base]
            recorded = self._pasts.get((path.base, lag), lambda: table.shifted(-lag) >= 0)
            observed = observed & (recorded if rows is None else recorded[rows])
        return size[chosen], observed, values[variable.attribute][chosen]

    def shocks(self, variable: Variable) -> Floats:
        """The attribute's mean over all instances in the period that each set comes from; 0 for no set."""

        def means() -> Floats:
            time = self.data.tables[variable.path.item].time
            values = self.sets.summary(variable.owner.path, [variable.attribute]).values[variable.attribute]
            known = ~np.isnan(values[:, 0])
            totals = [np.bincount(time, np.where(known, each - each[known].mean(), 0)) for each in values.T]
            return np.asarray(np.array(totals) / np.maximum(np.bincount(time, known), 1))

        part, times = self[variable], self.layout(variable.path.base)[1] - variable.path.lag
        shocks = self._free(variable, self._shocks.get(variable.owner, means).T).T
        return np.asarray((part.scaling @ shocks).take(times, axis=1, mode="clip") * part.present)

    def known(self, variable: Variable) -> Mask:
        """Whether the data say what each row's set is."""
        return self.summary(variable)[1]

    def own(self, variable: Variable) -> Floats | None:
        """For an attribute of a row's peers: what the row's own value adds to theirs, on their scale."""
        path = variable.path
        if variable.canonical or path.lag or path.item != path.base:
            return None
        return self._owns.get(variable, lambda: self._own(variable))

    def _own(self, variable: Variable) -> Floats:
        path = variable.path
        values = self._free(variable, self.summary(variable.owner)[2]).T
        values = np.nan_to_num(values - np.nanmean(values, axis=1, keepdims=True))
        if self.data.tables[path.item].columns[variable.attribute].aggregate == "sum":
            values *= self.summary(variable)[0]
        values *= self.summary(variable._replace(path=path.reverse()))[0] > 0  # some rows are no one's peer
        return np.asarray(np.dot(self[variable].scaling, values))

    def set_means(self, path: Path, values: Floats) -> Floats:
        """For a path back to the base item: the mean of these columns over each row's set."""
        rows = self.sample.get(path.base)
        table = np.zeros((len(self.data.tables[path.base]), len(values)))
        table[slice(None) if rows is None else rows] = values.T
        blocks = (
            each.total(table) / np.maximum(each.size, 1)[:, None] for each in self.sets.blocks(path, rows)
        )
        return np.concatenate([*blocks]).T

    def _build(self, variable: Variable) -> Regressor:
        path = variable.path
        size, observed, aggregates = self.summary(variable)
        values, empty = self._free(variable, aggregates).T, (size == 0) & observed
        if self.data.tables[path.item].columns[variable.attribute].aggregate == "sum":
            values, empty = np.where(empty, 0, values), np.zeros_like(empty)  # the sum of nothing is 0
        present = observed & ~np.isnan(values[0])
        whole = bool(present.all())
        out = self._place(variable) if whole and variable.canonical and len(values) == 1 else None
        known, scaling = _standardised(values if whole else values[:, present], out)
        if not whole:
            values = np.zeros((len(known), len(present)))
            values[:, present] = known
            known = values
        usable = present | empty
        return Regressor(known, usable, empty if empty.any() else None, scaling, bool(usable.all()))

    def _place(self, variable: Variable) -> Floats:
        """For the column of an item's own attribute. One large array is quicker to get than many."""
        item, names = variable.path.base, [*self.data.tables[variable.path.base].columns]
        if item not in self._places:
            self._places[item] = np.empty((len(names), 1, len(self.layout(item)[0])))
        return np.asarray(self._places[item][names.index(variable.attribute)])

    def _free(self, variable: Variable, values: Floats) -> Floats:
        """Of two shares that add up to 1 only the second, so that a boolean's effect has a sign."""
        column = self.data.tables[variable.path.item].columns[variable.attribute]
        shares = column.aggregate == "mean" or variable.canonical
        return values[:, 1:] if len(column.labels) == 2 and shares else values


def shortest_first(variables: Iterable[Variable]) -> list[Variable]:
    return sorted(variables, key=lambda each: (each.path.hops, each.path.depth, len(each.attribute), each))


def count_periods(time: Integers) -> int:
    """How many have rows, given the rows' times in order."""
    return int(np.count_nonzero(np.diff(time, prepend=-1)))


def neighbour_paths(schema: Schema, item: str) -> Iterator[Path]:
    """The paths from an item to its nearest entities."""
    base = Step(item)
    for role, entity, _ in sorted(schema[item].roles):
        yield Path((base, Step(entity, 0, role)))
    for link in sorted(schema.relationships, key=lambda link: link.name):
        for own, other in permutations(sorted(link.roles * (1 + link.symmetric)), 2):
            if own.entity == item:
                yield Path((base, Step(link.name, 0, own.role), Step(other.entity, 0, other.role)))


def _standardised(values: Floats, out: Floats | None) -> tuple[Floats, Floats]:
    """Uncorrelated columns of mean 0 and variance 1, and the map that gave them."""
    rows = values.shape[1]
    low, high = (values.min(), values.max()) if rows else (0.0, 0.0)
    if high - low <= TINY * max(abs(low), abs(high)):
        return values[:0], np.zeros((0, len(values)))
    values = np.subtract(values, low, out=out)
    values /= high - low
    values -= np.add.reduce(values, axis=1, keepdims=True) / rows
    scaling = whitening(inner_products(values), 1) * np.sqrt(rows)
    values = np.multiply(values, scaling, out=values) if scaling.size == 1 else scaling @ values
    return values, scaling / (high - low)
