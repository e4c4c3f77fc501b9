"""Fixed effects: the residuals of columns on a dummy for each group, without building the dummies.

The grouping with most groups, Q, is taken out exactly. The others, R, then solve the small system
(R R' - R Q' Q R') a = R (y - Q'Q y) by Cholesky's factor or, if that would be too large, by conjugate
gradients (Gaure, OLS with multiple high dimensional category variables, 2013).
"""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve, lapack
from scipy.sparse import csc_array, csr_array, vstack

from trcd_asp.model.paths import Path
from trcd_asp.stats.frame import Frame, compact
from trcd_asp.stats.least_squares import Mask
from trcd_asp.stats.settings import MOST_CELLS, RANK_TOLERANCE
from trcd_asp.tables.dataset import Floats, Integers


class Grouping(NamedTuple):
    """Rows that share something that no table lists."""

    kind: str
    """`instance`, `own trend`, `period` or `neighbour`."""
    path: Path | None = None
    """To a neighbour."""


INSTANCE, OWN_TREND, PERIOD = Grouping("instance"), Grouping("own trend"), Grouping("period")

Groupings = tuple[Grouping, ...]


def ordered(groupings: Iterable[Grouping]) -> Groupings:
    """Each once. An own trend comes with its instance, and a neighbour's groups hold the period."""
    found = {*groupings}
    if OWN_TREND in found:
        found.add(INSTANCE)
    if any(each.path for each in found):
        found.discard(PERIOD)
    return tuple(sorted(found))


def group_codes(frame: Frame, grouping: Grouping) -> Integers | None:
    """The group of each row. None for a neighbour of which a row may have several."""

    def build() -> Integers | None:
        if grouping.path is None:
            return compact(frame.time) if grouping == PERIOD else frame.instance
        size = frame.source.sets.summary(grouping.path, (), frame.rows).size
        if size.max(initial=0) != 1:
            return None
        codes = frame.time.copy()  # the rows without a neighbour form one group in each period
        codes[size > 0] = codes.max() + 1 + frame.source.sets.matrix(grouping.path, frame.rows).indices
        return compact(codes)

    return frame.keep(grouping, build)


def group_basis(frame: Frame, grouping: Grouping, roots: Floats | None = None) -> Floats:
    """Each row's entry in its group's column of length 1: a dummy or, for an own trend, its centred time."""
    codes = group_codes(frame, grouping)
    assert codes is not None
    entries = np.ones(len(frame)) if roots is None else roots
    if grouping == OWN_TREND:
        centres = np.bincount(codes, frame.time * entries**2) / np.bincount(codes, entries**2)
        entries = entries * (frame.time - centres[codes])
    lengths = np.sqrt(np.bincount(codes, entries**2))
    return np.asarray(entries / np.where(lengths > 0, lengths, np.inf)[codes])


def group_means(columns: Floats, codes: Integers, present: Mask | None = None) -> Floats:
    """Each row's group mean, over the rows that are present. The columns are 0 on the others."""
    counts = np.maximum(np.bincount(codes, present), 1)
    means = np.array([np.bincount(codes, each) / counts for each in columns]).reshape(-1, len(counts))
    return means.take(codes, axis=1)


class Absorber:
    """Takes the mean out of columns, or the effects of some groupings.

    For a weighted fit of those effects, give the `roots` of the rows' weights, and columns times those roots.
    """

    def __init__(self, frame: Frame, groupings: Groupings, roots: Floats | None = None) -> None:
        bases = {each: _sparse_basis(frame, each, roots) for each in groupings}
        if OWN_TREND in bases:  # it is orthogonal to the instances' levels
            bases[INSTANCE] = vstack([bases[INSTANCE], bases.pop(OWN_TREND)], format="csr")
        self._bases = sorted(bases.values(), key=lambda basis: -basis.shape[0])
        shared = len(groupings) if len(self._bases) > 1 else 1
        self.rank = sum(basis.shape[0] for basis in self._bases) - shared + 1 if groupings else 1
        """The degrees of freedom that the effects take, if no two groupings nest."""
        cells = sum(basis.shape[0] for basis in self._bases[1:]) ** 2
        self._factored = cells <= MOST_CELLS
        self.size = len(frame) * len(self._bases) + cells * self._factored
        """About how many numbers it keeps."""

    def __call__(self, columns: Floats) -> Floats:
        left = self.largest(columns)
        if len(self._bases) > 1 and len(columns):
            others, solve = self._others
            left -= self._beyond_largest(others.T @ solve(others @ left.T)).T
        return left

    def largest(self, columns: Floats) -> Floats:
        """Takes out only the grouping with most groups."""
        if not (self._bases and len(columns)):
            return np.asarray(columns - columns.sum(axis=1, keepdims=True) / max(columns.shape[1], 1))
        return np.ascontiguousarray(self._beyond_largest(np.ascontiguousarray(columns.T)).T)

    def _beyond_largest(self, rows: Floats) -> Floats:
        return np.asarray(rows - self._largest_transposed @ (self._bases[0] @ rows))

    @cached_property
    def _largest_transposed(self) -> csr_array:
        return self._bases[0].T.tocsr()

    @cached_property
    def _others(self) -> tuple[csr_array, Callable[[Floats], Floats]]:
        """R, and the map from a right-hand side of the small system to a solution.

        R is scaled so that the system's diagonal is 1. On sparse designs that saves nine iterations of ten.
        """
        others = vstack(self._bases[1:], format="csr")
        beyond = 1 - (others @ self._largest_transposed).power(2).sum(axis=1)
        kept = beyond > RANK_TOLERANCE
        others = csr_array(others[kept].multiply(beyond[kept, None] ** -0.5))
        own, shared = others @ others.T, others @ self._largest_transposed
        back = shared.T.tocsr()
        if self._factored and kept.any():
            return others, _cholesky_solver((own - shared @ back).toarray())
        return others, partial(
            _conjugate_gradients, lambda effects: own @ effects - shared @ (back @ effects), others.shape[1]
        )


def _sparse_basis(frame: Frame, grouping: Grouping, roots: Floats | None) -> csr_array:
    """Groups by rows, without the groups that have no column."""
    entries, codes = group_basis(frame, grouping, roots), group_codes(frame, grouping)
    assert codes is not None
    basis = csc_array((entries, codes, np.arange(len(frame) + 1))).tocsr()
    return basis[np.bincount(codes, entries**2) > 0]


def _cholesky_solver(system: Floats) -> Callable[[Floats], Floats]:
    """Pivoting leaves out the groups that the others determine, and their effects stay 0."""
    factor, order, rank, _ = lapack.dpstrf(system, tol=RANK_TOLERANCE)
    factor, kept = np.asfortranarray(factor[:rank, :rank]), order[:rank] - 1

    def solve(totals: Floats) -> Floats:
        effects = np.zeros_like(totals)
        effects[kept] = cho_solve((factor, False), totals[kept], check_finite=False)
        return effects

    return solve


def _conjugate_gradients(system: Callable[[Floats], Floats], rows: int, totals: Floats) -> Floats:
    """For all columns at once. scipy's take one at a time, which is far slower."""
    solution, left, direction = np.zeros_like(totals), totals.copy(), totals.copy()
    error = np.einsum("gc,gc->c", left, left)
    enough = rows * RANK_TOLERANCE**1.5
    for _ in range(2 * len(totals)):
        unsolved = error > enough
        if not unsolved.any():
            break
        image = system(direction)
        step = np.divide(error, np.einsum("gc,gc->c", direction, image), np.zeros_like(error), where=unsolved)
        solution += step * direction
        left -= step * image
        before, error = error, np.einsum("gc,gc->c", left, left)
        direction = left + direction * np.divide(error, before, np.zeros_like(error), where=unsolved)
    return solution
