"""The terms and the link of one regression, all chosen by the engine's criterion.

A term of the given variables is held if it predicts the attribute, a cause or an instrument. A cause's own
curves and interactions enter if they are worth their price under the sandwich variance. A yes or no may get a
logit link, and an amount that cannot be negative a log link, where that fits better by the price of a column.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.plan import Recipe
from trcd_asp.effects.quantity import Clusters, Quantity
from trcd_asp.effects.result import CURVED
from trcd_asp.effects.treatment import amounts
from trcd_asp.model.paths import short
from trcd_asp.stats.absorb import Groupings
from trcd_asp.stats.covariance import ErrorPart
from trcd_asp.stats.estimating import LOG, LOGIT, Fit, Link, LinkedFit
from trcd_asp.stats.least_squares import extended, leverage, orthonormal, residuals
from trcd_asp.stats.nuisance import CONTEXTS, Nuisance
from trcd_asp.stats.offers import Offers, Residuals
from trcd_asp.stats.settings import RANK_TOLERANCE, ROUNDS, ROWS_PER_COLUMN, TREND_DEGREES
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Term, flags, interaction, line
from trcd_asp.tables.dataset import Floats

FREE, UNLINKED, STRAIGHT, DECIDED, BY_ARM = "free", "unlinked", "straight", "decided", "by arm"
"""The forms of a regression: any; with no link; with the causes in lines too; where the given variables
decide the causes, with only those terms that the attribute needs beside them; and with each arm's slopes."""

_NAMES = {
    "spline": "a curve in {}",
    "levels": "the levels of {}",
    "slope break": "a break in the slope of {}",
}


class Specification(NamedTuple):
    held: list[Term]
    shapes: list[Term]
    """The nonlinear terms of the causes."""
    link: Link | None = None

    def remarks(self) -> Iterator[str]:
        if self.shapes or self.link:
            yield CURVED
        if self.link:
            yield f"{self.link.name} link"
        for term in dict.fromkeys(each._replace(detail=None) for each in (*self.shapes, *self.held)):
            if term.kind == "interaction":
                yield " * ".join(map(short, term.variables))
            elif term.kind == "index":
                yield "a curve in the sum of the given"
            elif term.kind in _NAMES:
                yield _NAMES[term.kind].format(short(term.variables[0]))


class Specifier:
    """For one regression. Between the `loose` groupings, the given variables act freely (Mundlak 1978)."""

    def __init__(
        self, test: RegressionTest, space: Space, recipe: Recipe, loose: Groupings, clusters: Clusters
    ) -> None:
        self._space, self._recipe, self._clusters = space, recipe, clusters
        self._lines = [*map(line, recipe.causes)]
        self._held = [*map(line, recipe.given), *flags(space.frame, recipe.variables)]
        self._held += [Term("mean", (z,), each) for each in loose for z in recipe.given]
        self._held += test.held_factors(recipe.effect)
        if test.kinds and "trend" in test.kinds and space.frame.timed:
            self._held.append(Term("trend", (), TREND_DEGREES[1]))
        self._contexts = [each for each in CONTEXTS if test.kinds is None or each in test.kinds]
        self._nuisance = Nuisance(space, self._held, recipe.given, self._contexts)

    def best(self, form: str) -> Specification:
        recipe, held = self._recipe, self._held
        chosen = [] if form == DECIDED else self._confounding()
        if form == DECIDED or not self._spares_causes(chosen):
            beside = Nuisance(self._space, [*held, *self._lines], recipe.given, self._contexts)
            needed = beside.held([recipe.effect]).terms
            return Specification([*held, *(term for term in needed if self._spares_causes([term]))], [])
        if form == STRAIGHT or recipe.instruments:
            return Specification([*held, *chosen], [])
        arms = [interaction(recipe.causes[0], z) for z in recipe.given if form == BY_ARM]
        plain = self._shaped(Specification([*held, *chosen], arms))
        link = None if form == UNLINKED else _link(self._space, recipe)
        if not link or self._cost(Specification(held, [], link)) >= self._cost(Specification(held, [])):
            return plain
        # The terms that only stood in for the link must not count against it.
        linked = [self._shaped(Specification(terms, arms, link)) for terms in ([*held, *chosen], held)]
        return linked[0] if min(map(self._cost, linked)) < self._cost(plain) else plain

    def _confounding(self) -> list[Term]:
        """Where rows come in clusters, each term must also hold under the variance that allows for those."""
        space, recipe, kept = self._space, self._recipe, list[Term]()
        targets = [recipe.effect, *recipe.causes, *recipe.instruments]
        chosen = self._nuisance.held(targets).terms
        if not self._clusters(space.frame.item):
            return chosen
        for term in chosen:
            fit = Fit(space.matrix(map(line, targets)), space.matrix(kept), self._nuisance.basis)
            if self._is_needed(fit, term):
                kept.append(term)
        return kept

    def _spares_causes(self, terms: list[Term]) -> bool:
        """Whether the causes keep their rank beside these terms."""
        lines, basis = self._space.matrix(self._lines), self._nuisance.basis
        left = (residuals(lines, each) for each in (basis, extended(basis, self._space.matrix(terms))))
        return len({len(orthonormal(each)) for each in left}) == 1

    def _cost(self, terms: Specification) -> float:
        space, recipe = self._space, self._recipe
        basis = orthonormal(space.matrix(terms.held))
        fit = fitted(space, recipe, [*self._lines, *terms.shapes], basis, terms.link)
        spread = fit.errors.var() / amounts(space.frame, recipe.effect).var() + RANK_TOLERANCE
        return float(len(space.frame) * np.log(spread) + len(fit.basis) * self._nuisance.criterion.price(1))

    def _shaped(self, start: Specification) -> Specification:
        """With the causes' further nonlinear terms, one by one."""
        space, recipe, (held, [*shapes], link) = self._space, self._recipe, start
        offers = Offers(space, self._nuisance.criterion, [*recipe.causes, *recipe.given])
        fixed = orthonormal(space.matrix(held))
        for _ in range(2 * ROUNDS):
            fit = fitted(space, recipe, [*self._lines, *shapes], fixed, link)
            basis = extended(fixed, space.matrix([*self._lines, *shapes]))
            noise = orthonormal(fit.noise, float(np.vdot(fit.noise, fit.noise)))
            state = Residuals(basis, noise, space.free - len(basis))
            offered = (term for cause in recipe.causes for term in offers.shapes(state, cause))
            needed = next((t for t in offered if self._may_shape(t) and self._is_needed(fit, t)), None)
            if needed is None:
                break
            shapes.append(needed)
        return Specification(held, shapes, link)

    def _may_shape(self, term: Term) -> bool:
        """A slope that changes in time is left as its mean. And a level for each dose may be one for each
        cluster, which would leave none to compare."""
        if term.kind != "levels":
            return term.kind != "slope break"
        frame = self._space.frame
        counts = (len(np.unique(codes[frame.rows])) for codes in self._clusters(frame.item).values())
        return all(len(self._space[term]) * ROWS_PER_COLUMN < count for count in counts)

    def _is_needed(self, fit: Fit, term: Term) -> bool:
        """By the Wald test of what the term would add to the fit, for any output."""
        space, criterion = self._space, self._nuisance.criterion
        novel = orthonormal(residuals(space[term] * fit.roots, fit.basis))
        basis, paths = np.concatenate([fit.basis, novel]), [each.path for each in term.variables]
        for noise in fit.noise if len(novel) else ():
            added = novel @ noise @ novel
            influence = ErrorPart(space, paths, added, noise - added, basis, leverage(basis))
            variance, freedom = Quantity(0, (influence,)).spread(self._clusters)
            ratio = (added @ noise) ** 2 / len(novel) / variance if variance else np.inf
            if fdtrc(len(novel), min(freedom, space.free), ratio) < criterion.level(criterion.rivals(term)):
                return True
        return False


def fitted(space: Space, recipe: Recipe, terms: list[Term], held: Floats, link: Link | None) -> Fit:
    """Of the attribute's amounts, in their own units."""
    outputs, y = amounts(space.frame, recipe.effect), recipe.effect
    if link:
        return LinkedFit(outputs, space.matrix(terms), held, link)
    units = (outputs - outputs.mean(axis=1, keepdims=True)) @ space.frame[y].values.T / len(space.frame)
    instruments = space.matrix(map(line, recipe.instruments)) if recipe.instruments else None
    return Fit(units @ space[line(y)], space.matrix(terms), held, instruments)


def _link(space: Space, recipe: Recipe) -> Link | None:
    """The one that the attribute's values allow. Fixed effects would not drop out of it."""
    outputs = amounts(space.frame, recipe.effect)
    low, high = outputs.min(), outputs.max()
    if space.groupings or len(outputs) > 1 or low == high:
        return None
    if np.isin(outputs, (low, high)).all():
        return LOGIT
    return LOG if low >= 0 and np.mean((outputs - outputs.mean()) ** 3) > 0 else None
