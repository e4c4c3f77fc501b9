"""The terminal sets of one path for many base rows, factored so that hubs cost no more than their links.

Base rows that reach the same rows form a group, and rows that are always reached together form a
bundle. A small `core` says which group reaches which bundle. What burned bridges take from a single
base row, such as the row itself in `[R, E, R]`, is a correction to that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from trcd_asp.tables.dataset import Floats, Integers
from trcd_asp.tables.levels import Level


class Crowded(Exception):
    """A step needs `excess` times the pairs that may be held at once."""

    def __init__(self, excess: float) -> None:
        self.excess = excess


@dataclass(frozen=True, eq=False)
class Reach:
    """Base row b reaches row r where `core[group[b], bundle[r]] + corrections[b, r]` is 1."""

    group: Integers
    core: csr_array
    bundle: Integers
    """-1 for a row in no bundle."""
    corrections: csr_array
    most_pairs: float

    @classmethod
    def start(cls, count: int, most_pairs: float) -> "Reach":
        """Each of so many rows reaches itself."""
        rows = np.arange(count)
        return cls(rows, selection(rows, count), rows, csr_array((count, count)), most_pairs)

    def follow(self, level: Level, earlier: Sequence["Reach"]) -> "Reach":
        """The sets one step on, less all that the earlier levels of the path hold."""
        reach = self if level.source is None else self._pull(level.source)
        reach = reach if level.target is None else reach._push(level.target, len(level.rows))
        for depth, positions in level.burned:
            reach = reach._without(earlier[depth]._pull(positions))
        return reach

    def _pull(self, source: Integers) -> "Reach":
        """Step to rows that each have one `source` among the present ones, or -1."""
        corrections = csr_array((len(self.group), len(source)))
        if self.corrections.nnz:
            corrections = self._product(self.corrections, selection(source, len(self.bundle)).T.tocsr())
        return replace(self, bundle=np.append(self.bundle, -1)[source], corrections=corrections)

    def _push(self, target: Integers, width: int) -> "Reach":
        """Step from each present row to its one `target`, or -1. Rows with the same target give it once."""
        merged, step = self._merged, selection(target, width)
        routes = self._product(merged.core, self._members.tocsr() @ step)
        corrections = csr_array((len(self.group), width))
        if self.corrections.nnz:
            change = (self.corrections @ step).tocoo()
            shared = _lookup(routes, merged.group[change.row], change.col)
            gained = np.sign(shared + change.data) - np.sign(shared)
            corrections = _sparse(gained, change.row, change.col, change.shape)
        return Reach(merged.group, routes.sign(), np.arange(width), corrections, self.most_pairs)

    def _without(self, burned: "Reach") -> "Reach":
        """Take out what an earlier level of the path holds."""
        if burned.size.sum() > 4 * (len(self.group) + len(self.bundle)):
            return self._merged._without_shared(burned._merged)
        held = burned.pairs.tocoo()
        again = _sparse(self._holds(held.row, held.col), held.row, held.col, held.shape)
        return replace(self, corrections=self.corrections - again)

    @cached_property
    def size(self) -> Integers:
        """How many rows each base row reaches."""
        return self.total(np.ones(len(self.bundle))).astype(np.int64)

    @cached_property
    def pairs(self) -> csr_array:
        """The whole matrix, base rows by reached rows."""
        return self.core[self.group] @ self._members.tocsr() + self.corrections

    def total(self, values: Floats | csr_array) -> Floats:
        """The matrix times `values`: each base row's sum over its set."""
        totals = dense(self.core @ (self._members @ values)).take(self.group, axis=0)
        return totals + dense(self.corrections @ values) if self.corrections.nnz else totals

    def spread(self, values: Floats) -> Floats:
        """The transposed matrix times `values`: each row's sum over the base rows that reach it."""
        by_group = selection(self.group, self.core.shape[0]).T @ values
        totals: Floats = self._members.T @ (self.core.T @ by_group)
        return totals + self.corrections.T @ values if self.corrections.nnz else totals

    def largest(self, values: Floats) -> Floats:
        """Each base row's maximum over its set, or minus infinity."""
        group, core, bundles = self._merged.group, self._merged.core.sorted_indices(), self.core.shape[1]
        change = self.corrections.tocoo()
        lost, gained = change.data < 0, change.data > 0
        # A bundle that lost members to a base row is searched apart for that row, and left out of its group.
        broken, asker = np.unique(
            change.row[lost].astype(np.int64) * bundles + self.bundle[change.col[lost]], return_inverse=True
        )
        base, bundle = np.divmod(broken, max(bundles, 1))
        best = _best(self.bundle, values, np.append(bundle, np.arange(bundles)), asker, change.col[lost])
        remains, whole = np.split(best, [len(broken)])
        entry, _ = _find(core, group[base], bundle)
        result = _best(core.tocoo().row, whole[core.indices], group, base, entry)
        np.maximum.at(result, base, remains)
        np.maximum.at(result, change.row[gained], values[change.col[gained]])
        return result

    @cached_property
    def _members(self) -> csc_array:
        """Bundles by rows."""
        return selection(self.bundle, self.core.shape[1]).T

    @cached_property
    def _merged(self) -> "Reach":
        """The same sets, with one group for all that reach the same bundles, told by a 64-bit fingerprint."""
        marks = np.random.default_rng(0).integers(2**64, size=self.core.shape[1], dtype=np.uint64)
        running = np.append(np.uint64(0), np.cumsum(marks[self.core.indices]))
        kept, group = _distinct(np.diff(running[self.core.indptr]))
        return replace(self, group=group[self.group], core=self.core[kept])

    def _without_shared(self, burned: "Reach") -> "Reach":
        """Burn a large level in the core, after splitting groups and bundles until they fit both."""
        bases, group = _distinct(self.group * burned.core.shape[0] + burned.group)
        rows, bundle = _distinct(self.bundle * (burned.core.shape[1] + 1) + burned.bundle)
        core = self._product(selection(self.group[bases], self.core.shape[0]), self.core)
        core = self._product(core, self._members[:, rows].tocsr()).tocoo()
        fresh = 1 - burned._shares(bases[core.row], rows[core.col])
        shared = replace(
            self, group=group, core=_sparse(fresh, core.row, core.col, core.shape), bundle=bundle
        )
        base, row = (abs(self.corrections) + abs(burned.corrections)).nonzero()
        change = self._holds(base, row) * (1 - burned._holds(base, row)) - shared._shares(base, row)
        return replace(shared, corrections=_sparse(change, base, row, self.corrections.shape))

    def _shares(self, base: Integers, row: Integers) -> Floats:
        return _lookup(self.core, self.group[base], self.bundle[row]) * (self.bundle[row] >= 0)

    def _holds(self, base: Integers, row: Integers) -> Floats:
        shared = self._shares(base, row)
        return shared + _lookup(self.corrections, base, row) if self.corrections.nnz else shared

    def _product(self, left: csr_array, right: csr_array) -> csr_array:
        pairs = np.diff(right.indptr)[left.indices].sum(dtype=np.int64)
        if pairs > self.most_pairs and len(self.group) > 1:
            raise Crowded(pairs / self.most_pairs)
        return left @ right


def dense(matrix: Floats | csr_array) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


def selection(columns: Integers, width: int) -> csr_array:
    """The matrix with a 1 in each row at its column, or none at -1."""
    chosen = columns >= 0
    ends = np.append(0, np.cumsum(chosen))
    return csr_array((np.ones(ends[-1]), columns[chosen], ends), shape=(len(columns), width))


def _sparse(values: Floats, rows: Integers, columns: Integers, shape: tuple[int, int]) -> csr_array:
    kept = values != 0
    return csr_array((values[kept], (rows[kept], columns[kept])), shape=shape)


def _distinct(keys: NDArray[np.integer]) -> tuple[Integers, Integers]:
    """Where each distinct key first stands, and a code for every key that follows that order."""
    _, first, code = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(first)  # keeping the order of time keeps later steps in the processor's cache
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    return first[order], rank[code]


def _find(matrix: csr_array, rows: Integers, columns: Integers) -> tuple[Integers, NDArray[np.bool_]]:
    """Where these entries are stored, and whether they are. SciPy's indexing may scan a hub's whole row."""
    matrix.sort_indices()
    height, width = matrix.shape
    stored = np.repeat(np.arange(height) * width, np.diff(matrix.indptr)) + matrix.indices
    wanted = rows.astype(np.int64) * width + columns
    position = np.searchsorted(stored, wanted)
    return position, np.append(stored, height * width)[position] == wanted


def _lookup(matrix: csr_array, rows: Integers, columns: Integers) -> Floats:
    position, found = _find(matrix, rows, columns)
    values: Floats = np.append(matrix.data, 0)[position] * found
    return values


def _best(owner: Integers, values: Floats, asked: Integers, asker: Integers, barred: Integers) -> Floats:
    """The largest value of each `asked` owner, leaving out those `barred` to that `asker`."""
    order = np.lexsort((-values, owner))
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    first, end = np.searchsorted(owner[order], [asked, asked + 1])
    # Sorted by rank, an asker's i-th barred value has rank i only within an unbroken run from the top.
    by_rank = np.lexsort((place[barred], asker))
    asker, rank = asker[by_rank], (place[barred] - first[asker])[by_rank]
    on_top = rank == np.arange(len(asker)) - np.searchsorted(asker, asker)
    first += np.bincount(asker[on_top], minlength=len(asked))
    return np.where(first < end, np.append(values[order], -np.inf)[first], -np.inf)
