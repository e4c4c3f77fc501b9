"""The one criterion: the extended BIC (Chen and Chen, Biometrika 95, 2008), and stepwise selection by it.

The cost of a set of terms is n log det(residual covariance), plus the price of each term. One column among
m rivals costs log n + 2 log m. A block of columns costs the chi-squared quantile of the same tail.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, chdtri

from trcd_asp.model.paths import Variable
from trcd_asp.stats.gram import Gram
from trcd_asp.stats.kernels import ties
from trcd_asp.stats.least_squares import inverse_cholesky, residuals
from trcd_asp.stats.settings import NONLINEAR_COLUMNS, NONLINEAR_RIVALS, RANK_TOLERANCE, ROWS_PER_COLUMN
from trcd_asp.stats.terms import Term
from trcd_asp.tables.dataset import Floats

Chosen = frozenset[int]
"""Terms, by their places in a Gram matrix."""

Allowed = Callable[[int], object]

_Array = NDArray[np.number]

_NOISE = RANK_TOLERANCE**0.5
"""The share of its variance that a target always keeps, so that an exact fit has a finite cost."""


class Criterion(NamedTuple):
    """The prices of terms."""

    base: float
    """Of one column without rivals."""
    attributes: int
    periods: int

    @classmethod
    def bic(cls, rows: int, attributes: int, periods: int = 1) -> "Criterion":
        return cls(math.log(max(rows, 2)), max(attributes, 1), max(periods, 1))

    def at(self, level: float) -> "Criterion":
        """The criterion that admits the line of an attribute at this p-value."""
        return self._replace(base=float(chdtri(1, level)) - 2 * math.log(self.attributes))

    def level(self, rivals: float) -> float:
        """The p-value at which a term is worth its price."""
        return float(chdtrc(1, self.price(rivals)))

    def price(self, rivals: float, freedom: int = 1) -> float:
        """Of a block with so many degrees of freedom."""
        return _quantile(self.base + 2 * math.log(rivals), freedom)

    def rivals(self, term: Term) -> float:
        """How many terms like this one are on offer."""
        lines = math.prod(self.attributes * depth(each) for each in term.variables)
        match term.kind:
            case "line" | "memory":
                return lines
            case "wave" | "shift":
                return max(self.periods, NONLINEAR_RIVALS * self.attributes)
            case "slope break":
                return self.periods * lines
            case "spline" | "levels" | "interaction":
                return NONLINEAR_RIVALS * lines
        return NONLINEAR_RIVALS * self.attributes

    def prices(self, gram: Gram, target: int) -> Floats:
        """Of each term of a Gram matrix, as a cause of one of them."""
        freedoms = (gram.ranks * gram.ranks[target]).tolist()
        return np.array([*map(self.price, map(self.rivals, gram.terms), freedoms)])


@lru_cache(maxsize=2**16)
def depth(variable: Variable) -> int:
    """A variable at lag l has 2 l^2 times the rivals, and one that crosses h links h^2 times."""
    links = sum(bool(step.role) for step in variable.path.steps)
    return max(2 * variable.path.depth**2, 1) * max(links**2, 1)


@lru_cache(maxsize=2**14)
def _quantile(single: float, freedom: int) -> float:
    return float(chdtri(freedom, chdtrc(1, max(single, 0)))) if freedom else math.inf


def gains(explained: _Array, left: _Array, ranks: _Array, outputs: int, free: int) -> Floats:
    """About how far each block of columns would lower the deviance.

    Summed over its columns, `explained` is the squared inner product with the orthonormal residuals, and
    `left` the sum of squares that the fit leaves. It is exact for one column.
    """
    dimensions = np.minimum(np.maximum(ranks, 1), outputs) if outputs > 1 else 1
    shares = explained * ranks / np.maximum(left, _NOISE) / dimensions
    return np.asarray(-free * dimensions * np.log1p(-np.minimum(shares, 1 - _NOISE)))


class Scored(NamedTuple):
    """The regression of a target on some terms."""

    cost: float
    deviance: float
    """n log det of the share of the target's covariance that is left."""
    additions: list[int]
    removals: list[int]
    """Both are the steps that may lower the cost, the most promising first."""
    losses: dict[int, float]
    """For each term, a lower bound on the deviance that leaving it out would add."""


class Selection:
    """Stepwise selection of the terms that explain one term of a Gram matrix, as that stands now.

    A term with an infinite price is never chosen.
    """

    def __init__(self, gram: Gram, target: int, prices: Floats) -> None:
        self.gram, self.target, self.prices = gram, target, prices
        self._matrix, self._starts, self._ranks = gram.matrix, gram.starts, gram.ranks
        self._diagonal, self._paid = gram.matrix.diagonal().copy(), prices.tolist()
        self._widths = gram.ranks * [term.is_nonlinear for term in gram.terms]
        self._fits: dict[Chosen, Scored] = {}

    def __getitem__(self, chosen: Chosen) -> Scored:
        if chosen not in self._fits:
            self._fits[chosen] = self._fit(sorted(chosen))
        return self._fits[chosen]

    def cost(self, chosen: Chosen) -> float:
        return self[chosen].cost

    def best(self, allowed: Allowed = lambda _: True, chosen: Chosen = frozenset()) -> Chosen:
        """Add the strongest term, or else drop the weakest, until neither helps."""
        while True:
            fit = self[chosen]
            for step in chain(filter(allowed, fit.additions), fit.removals):
                if self[chosen ^ {step}].cost < fit.cost:
                    chosen ^= {step}
                    break
            else:
                return chosen

    def polished(self, allowed: Allowed = lambda _: True, chosen: Chosen = frozenset()) -> Chosen:
        """As `best`, but a term also gives way to a better rival."""
        chosen = self.best(allowed, chosen)
        while True:
            rests = [chosen - {member} for member in sorted(chosen)]
            swaps = [rest | {*islice(filter(allowed, self[rest].additions), 1)} for rest in rests]
            better = self.best(allowed, min([chosen, *swaps], key=self.cost))
            if better == chosen:
                return chosen
            chosen = better

    def despite_ties(self, allowed: Allowed, chosen: Chosen) -> Chosen:
        """Forward selection in which a term's gain is divided by its design effect, as rows may be tied."""
        gram, failed = self.gram, set[int]()
        while steps := [each for each in self[chosen].additions if allowed(each) and each not in failed]:
            step, fit = steps[0], self[chosen | {steps[0]}]
            term = residuals(gram.rows([step]), gram.basis(sorted(chosen)))
            noise = residuals(gram.rows([self.target]), gram.basis([*chosen, step]))
            tied = ties(
                gram.space.frame, [z.path for z in gram.terms[step].variables], term, noise, gram.free
            )
            design_effect = 1 + float(tied.excess.mean()) if tied else 1
            if self[chosen].deviance - fit.deviance > design_effect * self.prices[step]:
                chosen |= {step}
            else:
                failed.add(step)
        return chosen

    def _fit(self, members: list[int]) -> Scored:
        gram, free = self.gram, self.gram.free
        inputs = [column for member in members for column in gram.columns[member]]
        count, columns = len(inputs), inputs + gram.columns[self.target]
        rows = self._matrix.take(columns, axis=0)
        square = rows.take(columns, axis=1)
        diagonal = square.ravel()[:: len(columns) + 1]
        diagonal[:count] += RANK_TOLERANCE
        diagonal[count:] += _NOISE
        root = inverse_cholesky(square)
        if root is None:
            return Scored(math.inf, math.inf, [], members, dict.fromkeys(members, 0.0))
        deviance = -2 * free * sum(map(math.log, root.diagonal()[count:].tolist()))

        squares = np.square(root @ rows)
        left = np.add.reduceat(self._diagonal - squares[:count].sum(axis=0), self._starts)
        explained = np.add.reduceat(squares[count:].sum(axis=0), self._starts)
        profits = gains(explained, left, self._ranks, len(columns) - count, free) - self.prices
        profits[members] = profits[self.target] = 0
        (additions,) = ((profits > 0) & (self._ranks <= free / ROWS_PER_COLUMN - count)).nonzero()
        if len(additions) and self._widths[members].sum() >= NONLINEAR_COLUMNS:
            additions = additions[self._widths[additions] == 0]
        additions = additions[np.argsort(-profits[additions].round(4), kind="stable")]

        weights = np.square(root[:, :count])
        ratios = iter((weights[count:].sum(axis=0) / weights[:count].sum(axis=0)).tolist())
        losses = {each: free * math.log1p(max(islice(ratios, len(gram.columns[each])))) for each in members}
        savings = sorted((round(loss - self._paid[each], 4), -each) for each, loss in losses.items())
        cost = round(deviance + sum(self._paid[each] for each in members), 4)
        return Scored(cost, deviance, additions.tolist(), [-each for gap, each in savings if gap < 0], losses)
