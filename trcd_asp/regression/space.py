"""The rows of a regression, and the groups within which they are compared."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csc_array, csr_array, diags_array

from trcd_asp.regression.regressors import Mask
from trcd_asp.regression.whitening import BLOCK_CELLS, TINY
from trcd_asp.tables.dataset import Floats, Integers

MOST_DENSE = 2_000
"""Where two groupings cross, so many groups of the smaller are solved for directly, and more by iteration."""

MOST_STEPS = 200


class Partition:
    """A partition of the chosen rows."""

    def __init__(self, codes: Integers, rows: Mask) -> None:
        self._rows = rows
        self.codes, self.sizes = codes, np.bincount(codes, rows)
        self.count = int(np.count_nonzero(self.sizes))
        self.shares = 1 / np.maximum(self.sizes, 1)

    @cached_property
    def members(self) -> csr_array:
        """Groups by rows."""
        return csr_array(csc_array((self._rows.astype(float), self.codes, np.arange(len(self.codes) + 1))))

    def totals(self, values: Floats) -> Floats:
        """Of each column in each group. scipy would first transpose them all, which takes longer."""
        return np.array([self.members @ column for column in values]).reshape(len(values), len(self.sizes))

    def means(self, values: Floats) -> Floats:
        """Each column's mean in the group of each row; 0 off the chosen rows."""
        return np.asarray((self.totals(values) * self.shares).take(self.codes, axis=1) * self._rows)


class Space:
    """Where a regression takes place: on chosen rows, less their mean or those of up to two groupings."""

    def __init__(self, rows: Mask, codes: Sequence[Integers] = ()) -> None:
        self.rows = rows
        self.count = int(np.count_nonzero(rows))
        self.groups = [Partition(each, rows) for each in codes]
        self.absorbed = 1 + sum(groups.count - 1 for groups in self.groups)
        """The degrees of freedom that the means take."""
        self.free = self.count - self.absorbed + 1

    def _centred(self, values: Floats, out: Floats | None) -> Floats:
        """They are not copied if they are so already."""
        if self.count == len(self.rows):
            means = np.add.reduce(values, axis=1, keepdims=True) / max(self.count, 1)
            return np.subtract(values, means, out=out) if np.vdot(means, means) > TINY**2 else values
        values = np.subtract(values, (values @ self.weights)[:, None] / max(self.count, 1), out=out)
        return np.multiply(values, self.weights, out=values)

    def within(self, values: Floats, out: Floats | None = None) -> Floats:
        """The residuals on a dummy for each group; 0 off the chosen rows. They may go in `out`."""
        if not self.groups:
            return self._centred(values, out)
        effects = self._effects([groups.totals(values) for groups in self._by_size])
        residuals = np.empty(values.shape) if out is None else out
        for start in range(0, len(values), step := BLOCK_CELLS // len(self.rows) + 1):
            block, rest = residuals[start : start + step], values[start : start + step]
            for groups, each in zip(self._by_size, effects, strict=True):
                rest = np.subtract(rest, each[start : start + step].take(groups.codes, axis=1), out=block)
            block *= self.weights
        return residuals

    @cached_property
    def weights(self) -> Floats:
        """1 on the chosen rows, and 0 off them."""
        return self.rows.astype(float)

    @cached_property
    def _by_size(self) -> list[Partition]:
        return sorted(self.groups, key=lambda groups: -len(groups.sizes))

    def _effects(self, totals: Sequence[Floats]) -> list[Floats]:
        """The least-squares effect of each group of each grouping, from their totals."""
        means = totals[0] * self._by_size[0].shares
        if len(self.groups) == 1:
            return [means]
        shared, spread, solve = self._crossing
        effects = solve(totals[1].T - shared @ means.T)
        return [means - (spread @ effects).T, np.ascontiguousarray(effects.T)]

    @cached_property
    def _crossing(self) -> tuple[csr_array, csr_array, Callable[[Floats], Floats]]:
        """The rows that two groups share, as counts and as shares; and a solver for the smaller grouping."""
        larger, smaller = self._by_size
        shared = smaller.members @ larger.members.T
        sizes = np.maximum(smaller.sizes, 1)
        # The ridge settles the constant that either grouping could take.
        ridged, spread = sizes * (1 + 1e-10), diags_array(larger.shares) @ shared.T
        if len(sizes) <= MOST_DENSE:
            factor = cho_factor((diags_array(ridged) - shared @ spread).toarray(), check_finite=False)
            return shared, spread, partial(cho_solve, factor, check_finite=False)
        return shared, spread, partial(_iterate, lambda x: ridged[:, None] * x - shared @ (spread @ x), sizes)


def _iterate(system: Callable[[Floats], Floats], diagonal: Floats, totals: Floats) -> Floats:
    """Preconditioned conjugate gradients. scipy's take one column at a time, which is far slower."""
    solution, left = np.zeros_like(totals), totals.copy()
    direction = left / diagonal[:, None]
    error = np.einsum("gc,gc->c", left, direction)
    enough = 1e-12 * error + 1e-16
    for _ in range(MOST_STEPS):
        if not (unsolved := error > enough).any():
            break
        image = system(direction)
        step = unsolved * error / np.where(unsolved, np.einsum("gc,gc->c", direction, image), 1)
        solution += step * direction
        left -= step * image
        scaled = left / diagonal[:, None]
        before, error = error, np.einsum("gc,gc->c", left, scaled)
        direction = scaled + direction * (unsolved * error / np.maximum(before, enough))
    return solution
