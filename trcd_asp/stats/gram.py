"""The Gram matrix of some terms. Once it is built, any regression among them needs no pass over the rows."""

from collections.abc import Iterable, Sequence

import numpy as np

from trcd_asp.stats.least_squares import orthonormal, residuals, slices, whitening
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Term
from trcd_asp.tables.dataset import Floats


class Gram:
    """A term is known by its place. Its columns are orthonormal, and free of the `held` orthonormal columns.

    A term with nothing left has a rank of 0, and one column of zeros.
    """

    def __init__(self, space: Space, held: Floats, terms: Iterable[Term] = ()) -> None:
        self.space, self.held, self.free = space, held, space.free - len(held)
        self.terms: list[Term] = []
        self.places: dict[Term, int] = {}
        self.columns: list[list[int]] = []
        self.starts, self.ranks = np.zeros((2, 0), int)
        self.shares = np.zeros(0)
        """Of each term's variance, what the space and the held columns leave."""
        self.matrix = np.zeros((0, 0))
        self._stacks: list[Floats] = []
        self._blocks: list[Floats] = []
        self.extend(terms)

    def extend(self, terms: Iterable[Term]) -> None:
        """Add those that are new. All others keep their places."""
        new = [term for term in dict.fromkeys(terms) if term not in self.places]
        if not new:
            return
        rows, raw = len(self.space.frame), self.space.blocks(new)
        left = residuals(np.concatenate(raw), self.held)
        shares = [np.vdot(left[at], left[at]) / max(left[at].size, 1) for at in slices(raw)]
        bases = [orthonormal(left[at]) for at in slices(raw)]
        blocks = [basis if len(basis) else np.zeros((1, rows)) for basis in bases]
        stack, places = np.concatenate(blocks), slices(blocks, len(self.matrix))

        self.places.update(zip(new, range(len(self.terms), len(self.terms) + len(new)), strict=True))
        self.terms += new
        self.columns += [[*range(at.start, at.stop)] for at in places]
        self.starts = np.append(self.starts, [at.start for at in places])
        self.ranks = np.append(self.ranks, [*map(len, bases)])
        self.shares = np.append(self.shares, shares)
        border = np.concatenate([np.zeros((0, len(stack))), *(each @ stack.T for each in self._stacks)])
        self.matrix = np.block([[self.matrix, border], [border.T, stack @ stack.T]])
        self._stacks.append(stack)
        self._blocks += [stack[at] for at in slices(blocks)]

    def basis(self, places: Sequence[int]) -> Floats:
        """Orthonormal columns for these terms together."""
        columns = [column for place in places for column in self.columns[place]]
        return whitening(self.matrix.take(columns, axis=0).take(columns, axis=1), 1) @ self.rows(places)

    def rows(self, places: Sequence[int]) -> Floats:
        """The columns of these terms, row by row."""
        return np.concatenate([self.held[:0], *(self._blocks[each] for each in places)])
