"""Which curves and products a regression needs, by plain score tests."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import Designs, Frame
from trcd_asp.regression.shapes import ROWS_PER_COLUMN, Shape, product
from trcd_asp.regression.space import Space
from trcd_asp.regression.whitening import TINY, beyond, inner_products, slices, whitening
from trcd_asp.tables.dataset import Floats

NEEDED = 0.01
"""The level at which a bend joins the design."""

Pair = tuple[Variable, Variable]


class Bending(NamedTuple):
    """A regression as it stands: the orthonormal columns of its design, and of what is left of the effect."""

    designs: Designs
    frame: Frame
    space: Space
    basis: Floats
    effect: Floats

    def promises(
        self, bends: Sequence[Shape], pairs: Iterable[Pair], further: Floats
    ) -> list[tuple[float, Shape]]:
        """The bends and products that are needed beyond the design and further columns, with their p-values.

        The groups' means stay in their columns, which is quicker and understates them.
        """
        columns, plain, blocks = self._stacked(bends, pairs)
        if not len(columns):
            return []
        weights, rows, width = self.space.weights, self.space.count, len(self.effect)
        if rows < len(weights):
            columns *= weights
        probes = np.concatenate([beyond(further, self.effect), further, weights[None] / np.sqrt(rows)])
        products = np.concatenate([columns.dot(probes.T), columns.dot(self.basis.T)], axis=1)
        cross, shared, first = products[:, :width], products[:, width:], slice(len(plain))
        spreads = np.vecdot(columns[first], columns[first]) - np.vecdot(shared[first], shared[first])
        spreads[spreads <= 1e3 * TINY * rows] = np.inf
        p_values = chdtrc(width, self.free * np.vecdot(cross[first], cross[first]) / spreads).tolist()
        found = [(p, product(*pair)) for p, pair in zip(p_values, plain, strict=True) if p < NEEDED]
        for bend, at in zip(blocks, slices(blocks.values(), len(plain)), strict=True):
            gram = inner_products(columns[at]) - shared[at].dot(shared[at].T)
            if (p_value := self._chance(whitening(gram, 1e3 * rows).dot(cross[at]))) < NEEDED:
                found.append((p_value, bend))
        return found

    def additions(self, blocks: Sequence[Floats]) -> Floats:
        """Orthonormal columns for the blocks that are needed beyond those before them, and can be spared."""
        width, rows, columns = len(self.effect), self.space.count, np.concatenate([*blocks, self.effect])
        shared = columns.dot(self.basis.T)
        left = gram = inner_products(columns) - shared.dot(shared.T)
        noise, taken = whitening(gram[-width:, -width:], 1), list[int]()
        for at in slices(blocks):
            if self.spares(len(taken) + at.stop - at.start):
                products = whitening(left[at, at], 1e3 * rows).dot(left[at])
                if self._chance(products[:, -width:].dot(noise.T)) < NEEDED:
                    taken += range(at.start, at.stop)
                    left = left - products.T.dot(products)
                    noise = whitening(left[-width:, -width:], 1)
        scaling = whitening(gram[taken][:, taken], 1e3 * rows)
        new = scaling.dot(columns[taken])
        new -= scaling.dot(shared[taken]).dot(self.basis)
        return np.asarray(new)

    def spares(self, columns: int) -> bool:
        """Whether the rows are enough for so many more columns."""
        return 4 * (len(self.basis) + columns) < self.space.free

    @property
    def free(self) -> int:
        """The degrees of freedom that are left."""
        return self.space.free - 1 - len(self.basis)

    def _chance(self, cross: Floats) -> float:
        """The plain p-value of some correlations with the effect."""
        return float(chdtrc(cross.size, self.free * np.vdot(cross, cross))) if cross.size else 1.0

    def _stacked(
        self, bends: Sequence[Shape], pairs: Iterable[Pair]
    ) -> tuple[Floats, list[Pair], dict[Shape, Floats]]:
        """The columns of the products of two numbers, and then of the other bends; and which these are.

        The first are many, and quicker to multiply afresh than to look up.
        """
        lines = cache(lambda variable: self.designs.regressors[variable].values)
        plain, factors, others = list[Pair](), list[tuple[Floats, Floats]](), [*bends]
        most = self.space.count / ROWS_PER_COLUMN / max(len(self.effect), 1)
        for pair in pairs if self.space.count >= ROWS_PER_COLUMN else ():
            first, second = map(lines, pair)
            if (size := len(first) * len(second)) == 1:
                plain.append(pair)
                factors.append((first[0], second[0]))
            elif size <= most:
                others.append(product(*pair))
        blocks = {bend: block for bend in others if len(block := self.designs.raw(self.frame.item, bend))}
        columns = np.empty((len(plain) + sum(map(len, blocks.values())), len(self.space.rows)))
        for (first, second), column in zip(factors, columns, strict=False):
            np.multiply(first, second, column)
        np.concatenate([columns[:0], *blocks.values()], out=columns[len(plain) :])
        return columns, plain, blocks
