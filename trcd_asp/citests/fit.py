"""One effect regressed on given variables and its context, against which any number of causes are tested."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import accumulate, combinations

import numpy as np

from trcd_asp.citests.bending import Bending
from trcd_asp.citests.covariance import Widening, pillai, widenings
from trcd_asp.citests.protocol import Outcome
from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import INSTANCE, Context, Designs, Frame, Term
from trcd_asp.regression.shapes import Shape, curve, line
from trcd_asp.regression.stepwise import FEWEST_FREE
from trcd_asp.regression.whitening import TINY, beyond, inner_products, orthonormal, whitening
from trcd_asp.tables.dataset import Floats

BENT_SHARE = 0.25
"""The share of the level that goes to a cause's bends; its line has the rest."""

MOST_FACTORS = 12
"""Products are tried among so many of the given variables."""

SHARP = 0.5
"""If the bends leave a smaller share of what the lines left, a curve's own error may pass for a cause. So
curves of twice the degree are tried as well."""

PANEL = 150
"""Needed bends are judged in groups of about so many columns, as a Gram matrix grows with their square."""

PROBES = 12
"""Draws of the random signs that place a row's peers."""


class Fit:
    """The design holds `terms`, and a flag for each of the `flagged` variables that is ever empty."""

    def __init__(
        self,
        designs: Designs,
        frame: Frame,
        y: Variable,
        terms: Sequence[Term],
        flagged: Sequence[Variable],
    ) -> None:
        self._designs, self._frame, self._y = designs, frame, y
        self._space = designs.space(frame)
        self.rows = self._space.count
        self._given = [term.variables[0] for term in terms if isinstance(term, Shape) and term.kind == "line"]
        self._courses = sum(len(designs.raw(frame.item, term)) for term in terms if isinstance(term, Context))
        self._last: tuple[Variable, Floats] | None = None
        self._basis = orthonormal(designs.matrix(frame, terms, flagged), self.rows)
        self._leverage = np.einsum("cr,cr->r", self._basis, self._basis)
        self._effect = orthonormal(self._residuals([line(y)]), self.rows)

    def beside(self, terms: Sequence[Shape]) -> "Fit":
        """The same with more terms."""
        wider = copy(self)
        wider._add(orthonormal(beyond(self._basis, self._designs.matrix(self._frame, terms)), self.rows))
        return wider

    def bend(self, further: Sequence[Shape]) -> None:
        """Add those curves and products of the given variables that the effect needs, and of `further`."""
        bends = [Shape("curve", (z,)) for z in self._given] + [*further]
        promises = self._bending.promises(
            bends, combinations(self._given[:MOST_FACTORS], 2), self._effect[:0]
        )
        straight, needed = self._effect, [bend for _, bend in sorted(promises)]
        self._extend(self._designs.blocks(self._frame, needed))
        if np.square(straight.dot(self._effect.T)).sum() < SHARP * len(straight):
            finer = [bend._replace(detail=2) for bend in needed if bend.kind == "curve"]
            self._extend(self._designs.blocks(self._frame, finer))
        effect = self._designs.regressors[self._y]
        if len(self._given) > 1 and len(effect.values) == 1 and _two_valued(effect.values[0, effect.present]):
            # A chance is a curve in the sum of its causes, as under a logistic link.
            index = effect.values.dot(self._basis.T).dot(self._basis)
            bent = curve(index / (index.std() + TINY), self._space.rows)
            self._extend([self._space.within(bent)])

    def best(self, x: Variable, bends: Sequence[Shape], factors: Iterable[Variable]) -> Shape | None:
        """What adds most to the line of a cause: one of these bends, or its product with a factor."""
        promises = self._bending.promises(
            bends, ((x, z) for z in factors), orthonormal(self._line(x), self.rows)
        )
        return min(promises)[1] if promises else None

    def test(self, x: Variable, bends: Sequence[Shape] = (), wary: bool = False) -> Outcome:
        """Whether the line of `x`, with these bends, adds to the design."""
        cause = np.concatenate([self._line(x), self._residuals(bends)]) if bends else self._line(x)
        scaling = whitening(inner_products(cause), self.rows)
        for variable, columns in ((x, scaling), (self._y, self._effect)):
            if not len(columns):
                return Outcome(None, rows=self.rows, reason=self._stillness(variable))
        terms = self._space.absorbed + len(self._basis) + len(scaling)
        if (free := self.rows - terms - len(self._effect) + 1) < FEWEST_FREE:
            reason = f"{self.rows} rows are too few for {terms} terms"
            return Outcome(None, rows=self.rows, reason=reason)
        cause = scaling.dot(cause)
        cross = cause.dot(self._effect.T)
        # A curve can soak up the very noise that ties the rows, so with `wary` only the line is taken out.
        fitted = slice(len(self._designs.regressors[x].values) if wary else None)
        noise, found = self._effect - cross[fitted].T.dot(cause[fitted]), []
        if np.vdot(noise, noise) > TINY:
            found = widenings(self._designs, self._frame, x.path, cause, noise, self._leverage, bool(bends))
        if x.owner not in self._given and (own := self._designs.regressors.own(x)) is not None:
            own = beyond(self._basis, self._designs.within(self._frame, own))
            bias, twice = self._among_peers(x, scaling[:, : len(own)].dot(own))
            cross, found = cross + bias, [*found, twice]
        unit = 0.0 if bends else self._designs.regressors.unit(x, self._y)
        if unit:
            unit *= scaling.item() * np.vdot(self._effect, self._designs.columns(self._frame, line(self._y)))
        return pillai(cross, self.rows, free, found, unit)

    @property
    def _bending(self) -> Bending:
        return Bending(self._designs, self._frame, self._space, self._basis, self._effect)

    def _residuals(self, shapes: Sequence[Shape]) -> Floats:
        return beyond(self._basis, self._designs.matrix(self._frame, shapes))

    def _line(self, x: Variable) -> Floats:
        """The residuals of a cause, which each of its tests needs."""
        if not self._last or self._last[0] != x:
            self._last = x, self._residuals([line(x)])
        return self._last[1]

    def _extend(self, blocks: Sequence[Floats]) -> None:
        """Add each block of columns in turn, if it is still needed and the rows can spare it."""
        while blocks and len(self._effect):
            bending = self._bending
            if not (blocks := [each for each in blocks if bending.spares(len(each))]):
                return
            count = bisect_left([*accumulate(map(len, blocks))], PANEL) + 1
            if len(new := bending.additions(blocks[:count])):
                self._add(new)
            blocks = blocks[count:]

    def _add(self, columns: Floats) -> None:
        """Orthonormal columns, beyond those of the design."""
        self._basis, self._last = np.concatenate([self._basis, columns]), None
        self._leverage = self._leverage + np.einsum("cr,cr->r", columns, columns)
        self._effect = orthonormal(beyond(columns, self._effect), 1)

    def _among_peers(self, x: Variable, own: Floats) -> tuple[Floats, Widening]:
        """Moran's mean and variance, for the peers' values of an attribute that `y` shares in.

        Each row's own value is in the mean taken out of its peers', and each pair of peers counts twice.
        """
        space, shared = self._space, own.dot(self._effect.T)
        groups = [
            each for each, name in zip(space.groups, self._frame.groupings, strict=True) if name != INSTANCE
        ]
        if groups:
            # Random signs, one to a group, show how much of each row's set lies in its own group.
            means, members = groups[0].count, groups[0].members.T
            signs = np.random.default_rng(0).choice([-1.0, 1.0], (members.shape[1], PROBES))
            reached = self._designs.regressors.set_means(x.path, (members @ signs).T)
            inside = np.vdot(reached.T, members @ (signs * groups[0].shares[:, None])) / PROBES
        else:
            means = 1 + self._courses
            inside = means * np.count_nonzero(self._designs.regressors[x].present & space.rows) / self.rows
        twice = 1 + np.vdot(shared, shared) / (np.vdot(own, own) + TINY)
        return shared * inside / (self.rows - means), Widening(np.full((1, 1), twice))

    def _stillness(self, variable: Variable) -> str:
        """Why nothing is left of a variable."""
        if not len(self._designs.regressors[variable].values):
            return f"{variable} never varies"
        if not len(orthonormal(self._designs.columns(self._frame, line(variable)), self.rows)):
            return f"{variable} does not vary on these rows"
        return f"{variable} is determined by the given variables" + " and the context" * bool(self._courses)


def _two_valued(values: Floats) -> bool:
    if len({*values[:9].tolist()}) > 2:  # a glimpse rules most columns out
        return False
    return bool(np.all((values == values.min()) | (values == values.max())))
