"""Plain regressions of one effect on many terms at once, from Gram matrices.

They take the rows to be independent, so they only say which questions deserve the test.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from trcd_asp.regression.regressors import Mask
from trcd_asp.regression.whitening import TINY, independent, mapped, ridged_root, whitening
from trcd_asp.tables.dataset import Floats

STILL = 1e-6
"""A column with a smaller share of its variance left is constant within the context."""


class Gram(dict[int, Floats]):
    """A weighted sum of shared Gram matrices, with a border of further columns, less some held columns.

    Each effect has its own, so only the rows that a search asks for are built.
    """

    def __init__(
        self, parts: Sequence[tuple[float, Floats]], border: Floats, held: Sequence[int], rows: int
    ) -> None:
        self._parts, self._border = parts, border
        self._shared = border.shape[1] - len(border)
        self._basis = border[:0]
        self.diagonal = np.append(
            sum(w * gram.diagonal() for w, gram in parts), border.diagonal(self._shared)
        )
        if held:
            products = np.array([self._whole(column) for column in held])
            self._basis = whitening(products[:, held], rows / TINY * STILL) @ products
            self.diagonal -= (self._basis**2).sum(axis=0)
        self.held = len(self._basis)
        self._plain = None if self.held or len(border) or len(parts) > 1 or parts[0][0] != 1 else parts[0][1]

    def __missing__(self, column: int) -> Floats:
        row = self._whole(column)
        self[column] = row - self._basis[:, column] @ self._basis if self.held else row
        return self[column]

    def rows(self, columns: Sequence[int]) -> Floats:
        if self._plain is not None:
            return self._plain.take(columns, axis=0)
        return np.array([*map(self.__getitem__, columns)]) if columns else self._border[:0]

    def _whole(self, column: int) -> Floats:
        if column >= self._shared:
            return np.asarray(self._border[column - self._shared])
        (first, gram), *others = self._parts
        row = sum((w * each[column] for w, each in others), first * gram[column])
        return np.append(row, self._border[:, column]) if len(self._border) else np.asarray(row)


class Layout:
    """The columns of each term."""

    def __init__(self, columns: Sequence[Sequence[int]]) -> None:
        self.columns = columns
        self._flat = np.array([*chain.from_iterable(term or [0] for term in columns)])
        self._starts = np.array([*accumulate((len(term) or 1 for term in columns[:-1]), initial=0)])
        self.filled = np.array([*map(bool, columns)])
        self._among: dict[bytes, list[list[int]]] = {}

    def totals(self, values: Floats) -> Floats:
        """The sum over each term's columns. That of a term with none means nothing."""
        values = values.take(self._flat, axis=-1)
        return (
            np.add.reduceat(values, self._starts, axis=-1) if len(self._flat) > len(self._starts) else values
        )

    def among(self, wanted: Mask) -> list[list[int]]:
        """Those of each term's columns that are wanted."""
        if (key := wanted.tobytes()) not in self._among:
            self._among[key] = [[each for each in term if key[each]] for term in self.columns]
        return self._among[key]


class Scan(NamedTuple):
    """The regression on some terms, and what each other term would add to it."""

    misfit: float
    """Twice the negative log-likelihood, up to a constant."""
    unexplained: float
    """The share of the effect's variance that is left."""
    free: int
    """The degrees of freedom that are left."""
    gains: Floats
    """About how much misfit each term would take away."""
    losses: dict[int, float]
    """For each given term, a lower bound on the misfit that leaving it out would add."""
    spreads: Floats
    """The sum of squares that is left of each column."""


class Moments:
    """A Gram matrix over `rows` rows with `free` degrees of freedom, seen from one of its terms."""

    def __init__(self, gram: Gram, layout: Layout, effect: int, rows: int, free: int) -> None:
        self.gram, self.rows, self.free, self._layout = gram, rows, free - gram.held, layout
        self._varies, self._ridge = gram.diagonal > STILL * rows, TINY * max(rows, 1)
        self._diagonal = gram.diagonal * self._varies
        self.columns = layout.among(self._varies).__getitem__
        """Those of a term that vary."""
        self._own = self.columns(effect)
        if len(self._own) > 1:
            self._own = [self._own[at] for at in independent(gram.rows(self._own)[:, self._own], 1e3 * rows)]
        self.width = len(self._own)
        self.widths = layout.totals(self._varies.astype(float)).astype(int) * layout.filled
        self.sizes = self.widths * self.width
        """The degrees of freedom of each term's test."""
        ranks = np.maximum(np.minimum(self.widths, self.width), 1)
        self._scales, self._weights = -1 / ranks, -1.0 * self.free * ranks * (self.widths > 0)
        self._least, self._most = np.array(100 * self._ridge), np.array(TINY - 1)

    @cached_property
    def alone(self) -> Scan:
        """Given nothing."""
        return self.scan(())

    def towards(self, effect: int) -> "Moments":
        """The same matrix, seen from another term."""
        return Moments(self.gram, self._layout, effect, self.rows, self.free + self.gram.held)

    def scan(self, given: Iterable[int]) -> Scan:
        members, blocks, root, crossed = self._factored(given)
        count = len(root) - self.width
        squares, weights = np.square(crossed, out=crossed), np.square(root, out=root)
        before = _leading(len(root), count)
        spreads = self._diagonal - before.dot(squares)
        gains = self._gains(np.add.reduce(squares[count:]) if self.width != 1 else squares[count], spreads)
        own, variances, exact = weights[count:].tolist(), [], 0
        for at, row in enumerate(own, count):
            # Where the ridge is most of what is left, it is taken for all, so an exact fit has no noise.
            ridge = self._ridge * sum(row)
            variances.append((ridge if ridge > 0.5 else 1) / row[at])
            exact += ridge > 0.5
        if exact == self.width:
            gains.fill(0)
        slopes = own[0] if self.width == 1 else np.add.reduce(weights[count:]).tolist()
        inverses, losses, at = before.dot(weights).tolist(), {}, 0
        for member, block in zip(members, blocks, strict=True):
            ratio = gains[member] = 0.0
            for _ in block:
                if slopes[at] > ratio * inverses[at]:
                    ratio = slopes[at] / inverses[at]
                at += 1
            losses[member] = self.free * math.log1p(ratio)
        return Scan(
            self.free * sum(map(math.log, variances)),
            sum(variances) / (self.rows * self.width or 1),
            self.free - count,
            gains,
            losses,
            spreads,
        )

    def exchanges(self, given: Iterable[int]) -> Floats | None:
        """The gains of all terms as each given one makes way; None unless each is one column."""
        _, blocks, root, crossed = self._factored(given)
        if self.width != 1 or any(len(block) != 1 for block in blocks):
            return None
        (own,), inverse = self._own, root[:-1, :-1]
        # What each given column has in common with all columns, beyond the other given ones.
        unique = (inverse / np.sqrt(np.vecdot(inverse.T, inverse.T))).T.dot(crossed[:-1])
        covariances = crossed[-1] / root[-1, -1] + unique[:, own, None] * unique
        spreads = self._diagonal - np.vecdot(crossed[:-1].T, crossed[:-1].T) + unique * unique
        return self._gains(covariances**2 / (root[-1, -1] ** -2 + unique[:, own, None] ** 2), spreads)

    def _factored(self, given: Iterable[int]) -> tuple[list[int], list[list[int]], Floats, Floats]:
        """The terms; their columns; the map that makes those and the effect's orthonormal; and the
        inner products of the results with all columns.
        """
        members = sorted(given)
        blocks = [*map(self.columns, members)]
        columns = sum(blocks, []) + self._own  # noqa: RUF017
        rows = self.gram.rows(columns)
        root = ridged_root(rows.take(columns, axis=1), self._ridge)
        return members, blocks, root, mapped(root, rows)

    def _gains(self, squares: Floats, spreads: Floats) -> Floats:
        """A term's columns are taken to stay uncorrelated, so a scan must confirm its gain."""
        shares = squares / np.maximum(spreads, self._least)
        shares *= spreads > self._least
        shares = self._layout.totals(shares)
        shares *= self._scales
        np.log1p(np.maximum(shares, self._most, out=shares), out=shares)
        shares *= self._weights
        return shares


@cache
def _leading(length: int, count: int) -> Floats:
    """Ones and then zeros. A product with them is quicker than numpy's sum of a few rows."""
    return np.asarray(np.arange(length) < count, float)
