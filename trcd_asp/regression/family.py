"""One effect and its possible causes, ready for a search by penalised likelihood."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache, reduce

import numpy as np
from scipy.special import chdtri

from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import GROUPINGS, INSTANCE, Context, Frame
from trcd_asp.regression.moments import Gram, Layout, Moments
from trcd_asp.regression.screen import FEWEST_ROWS, Screen
from trcd_asp.regression.shapes import Shape, line
from trcd_asp.regression.stepwise import MOST_TERMS, Chosen
from trcd_asp.regression.whitening import inner_products, slices, whitening
from trcd_asp.tables.dataset import Floats

HOP_COST = 2.0
"""In units of misfit. It makes the shorter of two rival paths win unless the data prefer the longer."""


class Family:
    """A term is known by its place: those of the screen come first, and then the bends.

    `causes` are places in the screen. Differences between the groups of a held period or neighbour count
    with the weight `between`, as under random effects, so that a cause that a group shares can be found.
    """

    def __init__(
        self,
        screen: Screen,
        effect: Variable,
        causes: Iterable[int],
        held: Collection[Context] = (),
        between: float = 0.0,
        bends: Sequence[Shape] = (),
    ) -> None:
        self.screen, self.effect, self.held, self.between = screen, effect, tuple(held), between
        self.bends, self.terms = tuple(bends), [*screen.terms, *bends]
        self.frame = screen.frame(effect, held)
        pooled = self.frame._replace(groupings=tuple(each for each in held if each == INSTANCE))
        frames = [(1.0, self.frame)]
        if between and pooled != self.frame:
            frames = [(1 - between, self.frame), (between, pooled)]
        grams = [(weight, screen.gram(frame)[0]) for weight, frame in frames]
        border = reduce(np.add, (weight * screen.border(frame, bends) for weight, frame in frames))
        layout = screen.layout
        if bends:
            further = slices([screen.designs.raw(screen.item, bend) for bend in bends], screen.width)
            layout = Layout([*screen.columns, *(range(each.start, each.stop) for each in further)])
        self._fixed = [each for each in held if each.kind not in GROUPINGS]
        fixed = screen.columns_of(self._fixed)
        rows, free = screen.designs.space(self.frame).count, screen.gram(frames[-1][1])[1]
        self.moments = Moments(Gram(grams, border, fixed, rows), layout, screen.places[effect], rows, free)
        enough = (screen.together(effect) >= FEWEST_ROWS).tolist()
        self.causes = [cause for cause in causes if cause >= len(enough) or enough[cause]]

    @cached_property
    def coverage(self) -> list[float]:
        """On what share of the effect's rows each variable is not missing."""
        rows = self.screen.designs.space(self.frame).rows
        return [
            1 if part.complete else np.count_nonzero(part.usable & rows) / max(self.moments.rows, 1)
            for part in self.screen.parts
        ]

    def but(self, **changes: object) -> "Family":
        """The same, with other causes, context or bends."""
        settings = {name: getattr(self, name) for name in ("causes", "held", "between", "bends")}
        return Family(self.screen, self.effect, **settings | changes)  # type: ignore[arg-type]

    def variables(self, chosen: Iterable[int]) -> list[Variable]:
        """Those that enter these terms."""
        terms = [self.terms[place] for place in sorted(chosen)]
        found = [each for term in terms if isinstance(term, Shape) for each in term.variables]
        return [*dict.fromkeys(found)] if self.bends else found

    def prices(self, level: float) -> Floats:
        """What each term must gain: the chi-squared value of this level, and a little for each hop."""
        screen, sizes = self.screen, self.moments.sizes
        levels, hops = np.zeros(len(self.terms)), np.append(screen.hops, [*map(_hops, self.bends)])
        levels[self.causes] = levels[len(screen.terms) :] = level
        levels[len(screen.variables) :] /= [
            self.rivals(each.kind) for each in self.terms[len(screen.variables) :]
        ]
        prices = np.where(levels > 0, _price(1, level), np.inf)
        for term in np.flatnonzero((sizes != 1) | ((levels != level) & (levels > 0))).tolist():
            prices[term] = _price(int(sizes[term]), float(levels[term]))
        return np.asarray(prices + HOP_COST * hops)

    def rivals(self, kind: str) -> int:
        """How many times more terms of this kind there are than lines, or are tried for one."""
        return {"curve": 3, "product": 3 + len(self.causes) // 2, "change": 60, "break": 100}.get(kind, 1)

    def indispensable(self, prices: Floats) -> Chosen:
        """The lines that are worth their price even beside all others. A search saves a step for each."""
        own, shares = (
            self.screen.columns[self.screen.places[self.effect]],
            self.screen.partial_shares(self.frame),
        )
        if shares is None or len(own) != 1 or self.bends:
            return frozenset()
        gains = self.screen.layout.totals(self.moments.free * shares[own[0]])
        worth = np.flatnonzero((gains > 2 * prices) & (self.moments.sizes == 1))
        return frozenset(worth[worth < len(self.screen.variables)].tolist()[: MOST_TERMS // 2])

    def noise(self, chosen: Chosen, rows: slice) -> Floats:
        """What these terms and the context leave of the effect on some rows."""
        return self._left(self._effect(self.frame)[:, rows], chosen, self.frame, rows)[0]

    def residuals(self, chosen: Chosen, further: Floats) -> Floats:
        """What these terms and the context leave of the effect, and then of further columns."""
        effect = np.concatenate([self._effect(self.frame), self.screen.designs.within(self.frame, further)])
        return self._left(effect, chosen, self.frame)[0]

    def unexplained(self, chosen: Chosen, frame: Frame) -> tuple[Floats, int]:
        """What these terms leave of the effect in any space, and its degrees of freedom."""
        (left, rank), space = self._left(self._effect(frame), chosen, frame), self.screen.designs.space(frame)
        return left, space.count - space.absorbed - rank

    def _effect(self, frame: Frame) -> Floats:
        return self.screen.designs.columns(frame, line(self.effect))

    def _left(
        self, values: Floats, chosen: Chosen, frame: Frame, rows: slice = slice(None)
    ) -> tuple[Floats, int]:
        """The residuals of some columns, and the rank of the design."""
        terms = [*self._fixed, *(self.terms[place] for place in sorted(chosen))]
        columns = self.screen.designs.matrix(frame, terms, self.variables(chosen), rows)
        scaling = whitening(inner_products(columns), 1e3 * self.moments.rows)
        return values - values.dot(columns.T).dot(scaling.T).dot(scaling).dot(columns), len(scaling)


@lru_cache(maxsize=1024)
def _price(size: int, level: float) -> float:
    return float(chdtri(size, level)) if size and level else np.inf


def _hops(bend: Shape) -> int:
    return max(each.path.hops for each in bend.variables)
