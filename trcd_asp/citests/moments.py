"""Plain regressions of one effect on many variables at once, from one Gram matrix.

They take the rows to be independent, so they only say which variables deserve the calibrated test.
"""

import math
from collections.abc import Collection, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from trcd_asp.citests.whitening import TINY, inverse_cholesky, whitening
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Floats, Integers

_KEPT_SHARES = 4096
"""Later stages repeat some of the search's regressions, so the last few are kept."""

_TRUST = 0.7
"""How much of a rough inflation may count against a variable that gets no further test."""


class Layout:
    """Which columns of a Gram matrix belong to each variable. A constant has none, and reads as `blank`."""

    def __init__(self, columns: Sequence[Sequence[int]], blank: int) -> None:
        self.columns = columns
        self.widths = np.array([len(block) for block in columns])
        self.widest = int(self.widths.max())
        self.first = np.array([block[0] if block else blank for block in columns])
        self.blocks: list[tuple[Integers, Integers]] = []
        """The variables of each width above 1, and their columns."""
        for width in np.unique(self.widths[self.widths > 1]):
            members = np.flatnonzero(self.widths == width)
            self.blocks.append((members, np.array([columns[member] for member in members.tolist()])))


class Scan(NamedTuple):
    """The regression on some variables, and what each other variable would add to it."""

    misfit: float
    """Twice the negative log-likelihood, up to a constant."""
    unexplained: float
    """The share of the effect's variance that is left."""
    free: int
    """The degrees of freedom that are left."""
    shares: Floats
    """Each variable's squared partial correlation with the effect; NaN if either is determined."""
    losses: dict[int, float]
    """For each given variable, a lower bound on the misfit that leaving it out would add."""


class Moments:
    """A Gram matrix of residuals over `rows` rows, with `free` degrees of freedom, seen from one effect."""

    def __init__(self, gram: Floats, layout: Layout, effect: int, rows: int, free: int) -> None:
        self.gram, self.layout, self.rows, self.free = gram, layout, rows, free
        columns = list(layout.columns[effect])
        scaling = whitening(gram[columns][:, columns], rows)
        scaling /= np.linalg.norm(scaling, axis=1, keepdims=True)  # one column keeps its scale
        self._cross = scaling @ gram[columns]
        self._inner = self._cross[:, columns] @ scaling.T
        self._floor = TINY * rows
        self._scans: BoundedCache[tuple[int, ...], Scan] = BoundedCache(_KEPT_SHARES // len(layout.widths))
        self._variances = gram.diagonal().copy()
        self.width = len(scaling)
        self.ranks = np.minimum(layout.widths, self.width)
        self._weights = -1.0 * free * self.ranks
        self.sizes = layout.widths * self.width
        """The degrees of freedom of each variable's test."""
        self.inflations = np.ones(len(self.sizes))
        """Roughly, how many times the ties between rows overstate the evidence for each variable."""

    def towards(self, effect: int) -> "Moments":
        """The same matrix, seen from another variable."""
        return Moments(self.gram, self.layout, effect, self.rows, self.free)

    def scan(self, given: Collection[int]) -> Scan:
        members = tuple(sorted(given))
        return self._scans.get(members, lambda: self._scan(list(members)))

    def _scan(self, members: list[int]) -> Scan:
        columns = [column for member in members for column in self.layout.columns[member]]
        rows = self.gram.take(columns, axis=0)
        inverse = _inverse_root(rows.take(columns, axis=1), self.rows)
        basis, fitted = inverse.dot(rows), inverse.dot(self._cross.take(columns, axis=1).T)
        slopes = fitted.T.dot(inverse)
        # Rounding error in each given column counts too, so an exact relation scores alike from every side.
        floor = self._floor * (1 + float(np.vdot(slopes, slopes)))
        variances, scaling = self._left(self._inner - fitted.T.dot(fitted), floor)
        shares = self._shares(scaling.dot(self._cross - fitted.T.dot(basis)), basis)
        shares[members if max(variances, default=0) > floor else slice(None)] = np.nan
        slopes = scaling.dot(slopes)
        each = iter((np.vecdot(slopes.T, slopes.T) / np.vecdot(inverse.T, inverse.T)).tolist())
        worst = [max(islice(each, len(self.layout.columns[member])), default=0) for member in members]
        return Scan(
            self.free * sum(map(math.log, variances)),
            sum(variances) / max(self.rows * self.width, 1),
            self.free - len(columns),
            shares,
            {member: self.free * math.log1p(ratio) for member, ratio in zip(members, worst, strict=True)},
        )

    def gains(self, scan: Scan) -> Floats:
        """About how much misfit each variable would take away."""
        return np.asarray(self._weights * np.log1p(-scan.shares))

    def p_values(self, scan: Scan) -> Floats:
        """Of Pillai's test of each variable, allowing for most of its inflation; NaN where there is none."""
        free = scan.free - self.layout.widths - self.width + self.ranks
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = scan.shares / (1 - scan.shares) * self.ranks * free / self.sizes
        return np.asarray(
            fdtrc(self.sizes, self.ranks * free, ratio / np.maximum(self.inflations * _TRUST, 1))
        )

    def _left(self, gram: Floats, floor: float) -> tuple[list[float], Floats]:
        """The variances of the effect's residuals along their axes, and the map that whitens them."""
        if self.width == 1:
            variance = max(gram.item(), floor)
            return [variance], np.array([[variance**-0.5]])
        variances, directions = np.linalg.eigh(gram)
        variances = np.maximum(variances, floor)
        return variances.tolist(), (directions / np.sqrt(variances)).T

    def _shares(self, cross: Floats, basis: Floats) -> Floats:
        variances = self._variances - np.add.reduce(basis * basis)
        variances[variances <= self._floor] = np.nan
        shares = (np.add.reduce(cross * cross) / variances).take(self.layout.first)
        for members, columns in self.layout.blocks:
            known = basis.T[columns]
            spreads, directions = np.linalg.eigh(
                self.gram[columns[:, :, None], columns[:, None]] - known @ known.mT
            )
            parts = ((directions.mT @ cross.T[columns]) ** 2).sum(axis=2)
            varies = spreads > self._floor
            total = (parts / np.where(varies, spreads, np.inf)).sum(axis=1)
            shares[members] = np.where(varies.any(axis=1), total / np.maximum(self.ranks[members], 1), np.nan)
        return np.asarray(np.minimum(shares, 1 - TINY))


def _inverse_root(gram: Floats, rows: int) -> Floats:
    """As `whitening`, but with a row for every column."""
    if (root := inverse_cholesky(gram, rows)) is not None:
        return root
    variances, directions = np.linalg.eigh(gram)
    return np.asarray((directions / np.sqrt(np.maximum(variances, TINY * rows))).T)
