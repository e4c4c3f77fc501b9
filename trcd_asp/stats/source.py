"""The values of relational variables, and the rows that count as observations of an attribute."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from trcd_asp.model.paths import Path, Step, Variable, canonical
from trcd_asp.model.schema import Schema
from trcd_asp.stats.least_squares import Mask
from trcd_asp.stats.settings import MOST_LABELS
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Column, Data, Finding, Floats, Integers
from trcd_asp.tables.terminal_sets import TerminalSets

Sample = Mapping[str, Integers]
"""For some items, the sorted rows that count as effects. Their causes still come from all rows."""

Unit = Literal["row", "birth", "life", "period"]
"""What one observation of an attribute is: a row; an instance, as it is at first or over its whole life; or
a period, if all instances share the value."""


class Aggregate(NamedTuple):
    """One variable on some rows, in the data's units."""

    values: Floats
    """A number, the share of the second of two labels, or a column for each label. NaN for no value."""
    empty: Mask
    """Where the terminal set is empty. That is a fact, and no missing value."""
    known: Mask
    """Whether the data say what the terminal set is."""


class Observed:
    """One data set, or a bootstrap sample of it."""

    def __init__(self, data: Data, sample: Sample | None = None) -> None:
        self.data, self.findings = _without_rare_labels(data)
        self.sample = sample or {}
        self.sets = TerminalSets(self.data)
        self._units: dict[Variable, Unit] = {}
        self._whole: BoundedCache[Variable, Aggregate] = BoundedCache(2**24, lambda each: each.values.size)

    def column(self, variable: Variable) -> Column:
        return self.data.tables[variable.path.item].columns[variable.attribute]

    def unit(self, effect: Variable) -> Unit:
        if effect not in self._units:
            self._units[effect] = self._find_unit(effect)
        return self._units[effect]

    def observations(self, effects: Collection[Variable]) -> Integers:
        """The rows that hold any of these attributes of one item and unit, with one row for each unit."""
        first = next(iter(effects))
        table, unit = self.data.tables[first.path.base], self.unit(first)
        present = np.logical_or.reduce([~np.isnan(self.column(each).values) for each in effects])
        rows = self.sample.get(first.path.base, np.arange(len(table)))
        rows = np.asarray(rows[present[rows]])
        if unit == "row":
            return rows
        if unit == "life":  # an outcome has its history behind it
            rows = rows[::-1]
        codes = (table.time if unit == "period" else table.instance)[rows]
        return np.sort(rows[np.unique(codes, return_index=True)[1]])

    def affordable(self, paths: Collection[Path]) -> float:
        """From how many rows of their base item all these paths can be followed in a bounded time."""
        return min(self.sets.affordable(path) * len(self.data.tables[path.base]) for path in paths)

    def aggregate(self, variable: Variable, rows: Integers, unit: Unit = "row") -> Aggregate:
        """On these rows of the base item. For a life or a period, the mean over all its rows."""
        table = self.data.tables[variable.path.base]
        if unit in ("row", "birth") and 2 * len(rows) < len(table):
            return self._follow(variable, rows)
        whole = self._whole.get(variable, lambda: self._follow(variable, None))
        if unit in ("life", "period"):
            whole = _averaged(whole, table.instance if unit == "life" else table.time)
        if len(rows) == len(table):
            return whole
        return Aggregate(whole.values.take(rows, axis=1), whole.empty[rows], whole.known[rows])

    def _follow(self, variable: Variable, rows: Integers | None) -> Aggregate:
        path, column = variable.path, self.column(variable)
        size, known, found = self.sets.summary(path, [variable.attribute], rows)
        base = self.data.schema[path.base]
        if path.hops and path.steps[1].lag and not (base.participants or base.timeless):
            # A link that has no earlier row did not exist. An entity did, and its past is unknown.
            chosen = slice(None) if rows is None else rows
            known = known & (self.data.tables[path.base].shifted(-path.steps[1].lag, chosen) >= 0)
        values, empty = found[variable.attribute].T, (size == 0) & known
        if len(column.labels) == 2 and (column.aggregate == "mean" or variable.canonical):
            values = values[1:]
        if column.aggregate == "sum":  # the sum of nothing is 0
            values, empty = np.where(empty, 0, values), np.zeros_like(empty)
        return Aggregate(values if known.all() else np.where(known, values, np.nan), empty, known)

    def _find_unit(self, effect: Variable) -> Unit:
        item = self.data.schema[effect.path.base]
        if not self.data.temporal:
            return "row"
        if effect.attribute in item.lifelong:
            return "life" if effect.attribute in item.final + item.unchanging else "birth"
        values = self.column(effect).values
        present = ~np.isnan(values)
        together = np.diff(self.data.tables[item.name].time[present]) == 0
        return "period" if together.any() and not np.diff(values[present])[together].any() else "row"


def neighbour_paths(schema: Schema, item: str) -> Iterator[Path]:
    """The paths from an item to its nearest entities."""
    base = Step(item)
    for role, entity, _ in sorted(schema[item].roles):
        yield Path((base, Step(entity, 0, role)))
    for link in sorted(schema.relationships, key=lambda link: link.name):
        roles = link.roles * 2 if link.symmetric else link.roles
        for own, other in permutations(sorted(roles), 2):
            if own.entity == item:
                yield Path((base, Step(link.name, 0, own.role), Step(other.entity, 0, other.role)))


def _averaged(rows: Aggregate, codes: Integers) -> Aggregate:
    """Each row with the mean of its group."""
    present = ~np.isnan(rows.values[0])
    counts = np.bincount(codes, present)
    totals = np.array([np.bincount(codes, np.where(present, each, 0)) for each in rows.values])
    means = totals / np.where(counts > 0, counts, np.nan)
    known = np.bincount(codes, rows.known) > 0
    empty = (counts == 0) & (np.bincount(codes, rows.empty) > 0)
    return Aggregate(means[:, codes], empty[codes], known[codes])


def _without_rare_labels(data: Data) -> tuple[Data, tuple[Finding, ...]]:
    """The data with all but the most frequent labels of each attribute made missing.

    Pooling them would leave their differences in, as a hidden cause. A test on the other rows is exact.
    """
    tables, findings = dict(data.tables), []
    for item, table in data.tables.items():
        for name, column in table.columns.items():
            if len(column.labels) > MOST_LABELS:
                frequent = _frequent(column)
                tables[item] = replace(table, columns={**tables[item].columns, name: frequent})
                rows = np.count_nonzero(~np.isnan(frequent.values))
                message = (
                    f"it has {len(column.labels):,} labels, so its tests use only the {rows:,} rows "
                    f"with the {len(frequent.labels)} most frequent"
                )
                findings.append(Finding("labels", str(canonical(item, name)), message))
    return (replace(data, tables=tables) if findings else data), tuple(findings)


def _frequent(column: Column) -> Column:
    """Of equally frequent labels the earlier in the table is kept, so that no spelling matters."""
    present = column.values[~np.isnan(column.values)]
    codes, first, counts = np.unique(present, return_index=True, return_counts=True)
    kept = np.sort(codes[np.lexsort((first, -counts))[:MOST_LABELS]])
    values = np.where(np.isin(column.values, kept), np.searchsorted(kept, column.values), np.nan)
    return replace(column, values=values, labels=tuple(column.labels[int(code)] for code in kept))
