"""Plain regressions of one effect on many terms at once, from Gram matrices.

They take the rows to be independent, so they only say which questions deserve the test.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np

from trcd_asp.regression.whitening import TINY, inverse_cholesky, whitening
from trcd_asp.tables.dataset import Floats

STILL = 1e-6
"""A column with a smaller share of its variance left is constant within the context."""


class Gram:
    """A weighted sum of shared Gram matrices, with a border of further columns, less some held columns.

    Each effect has its own, so only the rows that a search asks for are built.
    """

    def __init__(
        self, parts: Sequence[tuple[float, Floats]], border: Floats, held: Sequence[int], rows: int
    ) -> None:
        self._parts, self._border, self._rows = parts, border, dict[int, Floats]()
        self._shared = border.shape[1] - len(border)
        products = np.array([self._whole(column) for column in held]).reshape(len(held), border.shape[1])
        self._basis = whitening(products[:, held], rows / TINY * STILL) @ products
        shared = sum(weight * gram.diagonal() for weight, gram in parts)
        self.diagonal = np.append(shared, border.diagonal(self._shared)) - (self._basis**2).sum(axis=0)
        self.held = len(self._basis)

    def __getitem__(self, column: int) -> Floats:
        if (row := self._rows.get(column)) is None:
            row = self._rows[column] = self._whole(column) - self._basis[:, column] @ self._basis
        return row

    def _whole(self, column: int) -> Floats:
        if column >= self._shared:
            return np.asarray(self._border[column - self._shared])
        return np.append(sum(weight * gram[column] for weight, gram in self._parts), self._border[:, column])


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

    def __init__(
        self, gram: Gram, columns: Sequence[Sequence[int]], effect: int, rows: int, free: int
    ) -> None:
        varies = (gram.diagonal > STILL * rows).tolist()
        self.columns = [[column for column in term if varies[column]] for term in columns]
        self.gram, self.rows, self.free = gram, rows, free - gram.held
        own = self.columns[effect]
        products = np.array([gram[column] for column in own]).reshape(len(own), len(varies))
        scaling = whitening(products[:, own], rows)
        scaling /= np.linalg.norm(scaling, axis=1, keepdims=True)  # one column keeps its scale
        self._cross = scaling @ products
        self._inner = self._cross[:, own] @ scaling.T
        self.width = len(scaling)
        self.widths = np.array([len(term) for term in self.columns])
        self.sizes = self.widths * self.width
        """The degrees of freedom of each term's test."""
        self._ranks = np.maximum(np.minimum(self.widths, self.width), 1)
        self._weights = -1.0 * self.free * self._ranks * (self.widths > 0)
        self._flat = np.array([column for term in self.columns for column in term or [0]])
        self._starts = np.array([*accumulate(np.maximum(self.widths[:-1], 1), initial=0)])

    def towards(self, effect: int) -> "Moments":
        """The same matrix, seen from another term."""
        return Moments(self.gram, self.columns, effect, self.rows, self.free + self.gram.held)

    def scan(self, given: Iterable[int]) -> Scan:
        members = sorted(given)
        columns = [column for member in members for column in self.columns[member]]
        rows = np.array([self.gram[column] for column in columns]) if columns else self._cross[:0]
        inverse = _inverse_root(rows.take(columns, axis=1), self.rows)
        basis, fitted = inverse.dot(rows), self._cross.take(columns, axis=1).dot(inverse.T)
        slopes = fitted.dot(inverse)
        # Rounding error in each given column counts too, so an exact relation scores alike from every side.
        floor = TINY * self.rows * (1 + float(np.vdot(slopes, slopes)))
        variances, scaling = self._left(self._inner - fitted.dot(fitted.T), floor)
        cross, slopes = scaling.dot(self._cross - fitted.dot(basis)), scaling.dot(slopes)
        spreads = self.gram.diagonal - np.add.reduce(basis * basis)
        shares = np.add.reduce(cross * cross) / np.where(spreads > TINY * self.rows, spreads, np.inf)
        # A term's columns are taken to stay uncorrelated, so its gain is a guess that a scan must confirm.
        shares = shares.take(self._flat)
        if len(shares) > len(self._starts):
            shares = np.add.reduceat(shares, self._starts) / self._ranks
        gains = self._weights * np.log1p(-np.minimum(shares, 1 - TINY))
        gains[members if max(variances, default=0) > floor else slice(None)] = 0
        each = iter((np.add.reduce(slopes * slopes) / np.add.reduce(inverse * inverse)).tolist())
        worst = [max(islice(each, len(self.columns[member])), default=0) for member in members]
        return Scan(
            self.free * sum(map(math.log, variances)),
            sum(variances) / max(self.rows * self.width, 1),
            self.free - len(columns),
            gains,
            {member: self.free * math.log1p(ratio) for member, ratio in zip(members, worst, strict=True)},
            spreads,
        )

    def _left(self, gram: Floats, floor: float) -> tuple[list[float], Floats]:
        """The variances of the effect's residuals along their axes, and the map that whitens them."""
        if self.width == 1:
            variance = max(gram.item(), floor)
            return [variance], np.array([[variance**-0.5]])
        variances, directions = np.linalg.eigh(gram)
        variances = np.maximum(variances, floor)
        return variances.tolist(), (directions / np.sqrt(variances)).T


def _inverse_root(gram: Floats, rows: int) -> Floats:
    """As `whitening`, but with a row for every column."""
    if (root := inverse_cholesky(gram, rows)) is not None:
        return root
    variances, directions = np.linalg.eigh(gram)
    return np.asarray((directions / np.sqrt(np.maximum(variances, TINY * rows))).T)
