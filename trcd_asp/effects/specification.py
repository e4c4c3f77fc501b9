"""The terms and the link of one regression, all chosen by the engine's criterion.

A term of the given variables is held if it predicts the attribute, a cause or an instrument. A cause's own
curves and interactions enter if they are worth their price under the sandwich variance. A yes or no may get a
logit link, and an amount that cannot be negative a log link, where that fits better by the price of a column.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.statistic import pillai
from trcd_asp.effects.fit import LOG, LOGIT, Fit, Link, LinkedFit
from trcd_asp.effects.plan import Recipe
from trcd_asp.effects.result import CURVED
from trcd_asp.effects.treatment import amounts
from trcd_asp.model.paths import short
from trcd_asp.stats.absorb import Groupings
from trcd_asp.stats.covariance import design_effect
from trcd_asp.stats.criterion import Criterion
from trcd_asp.stats.least_squares import extended, leverage, orthonormal, residuals
from trcd_asp.stats.nuisance import CONTEXTS, Nuisance
from trcd_asp.stats.offers import Offers, Residuals
from trcd_asp.stats.settings import NEW_TERMS, RANK_TOLERANCE, TREND_DEGREES
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Term, flags, line
from trcd_asp.tables.dataset import Floats

FREE, UNLINKED, STRAIGHT, DECIDED = "free", "unlinked", "straight", "decided"
"""The forms of a regression: any; with no link; with the causes in lines too; and, where the given variables
decide the causes, with only those terms that the attribute needs beside them."""

_NAMES = {"spline": "a curve in {}", "levels": "the levels of {}", "slope break": "a break in the slope of {}"}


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
        for term in (*self.shapes, *self.held):
            if term.kind == "interaction":
                yield " * ".join(map(short, term.variables))
            elif term.kind == "index":
                yield "a curve in the sum of the given"
            elif term.kind in _NAMES:
                yield _NAMES[term.kind].format(short(term.variables[0]))


def specify(
    space: Space, recipe: Recipe, loose: Groupings, kinds: Collection[str] | None, form: str
) -> Specification:
    """Between the `loose` groupings, the given variables act freely (Mundlak 1978)."""
    lines = [*map(line, recipe.causes)]
    held = [*map(line, recipe.given), *flags(space.frame, recipe.variables)]
    held += [Term("mean", (z,), each) for each in loose for z in recipe.given]
    if kinds and "trend" in kinds and space.frame.timed:
        held.append(Term("trend", (), TREND_DEGREES[1]))
    contexts = [each for each in CONTEXTS if kinds is None or each in kinds]
    nuisance = Nuisance(space, held, recipe.given, contexts)

    def spares_causes(terms: list[Term]) -> bool:
        before, after = (extended(nuisance.basis, space.matrix(each)) for each in (terms, [*terms, *lines]))
        return len(after) - len(before) == len(orthonormal(residuals(space.matrix(lines), nuisance.basis)))

    chosen = [] if form == DECIDED else nuisance.held([recipe.effect, *recipe.causes, *recipe.instruments]).terms
    if form == DECIDED or not spares_causes(chosen):
        needed = Nuisance(space, [*held, *lines], recipe.given, contexts).held([recipe.effect]).terms
        return Specification([*held, *(term for term in needed if spares_causes([term]))], [])
    if form == STRAIGHT or recipe.instruments:
        return Specification([*held, *chosen], [])

    def cost(terms: Specification) -> float:
        basis = orthonormal(space.matrix(terms.held))
        fit = fitted(space, recipe, [*lines, *terms.shapes], basis, terms.link)
        spread = fit.errors.var() / amounts(space.frame, recipe.effect).var() + RANK_TOLERANCE
        return float(len(space.frame) * np.log(spread) + len(fit.basis) * nuisance.criterion.price(1))

    options = [_shaped(space, recipe, Specification([*held, *chosen], []), nuisance.criterion)]
    link = _link(space, recipe) if form == FREE else None
    if not link or cost(Specification(held, [], link)) >= cost(Specification(held, [])):
        return options[0]
    for terms in (held, [*held, *chosen]):
        options.append(_shaped(space, recipe, Specification(terms, [], link), nuisance.criterion))
    best = min(options, key=cost)
    return options[-1] if best.link else best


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


def _shaped(space: Space, recipe: Recipe, start: Specification, criterion: Criterion) -> Specification:
    """With the causes' nonlinear terms, one by one, the most promising first."""
    offers = Offers(space, criterion, [*recipe.causes, *recipe.given])
    held, terms = orthonormal(space.matrix(start.held)), [*map(line, recipe.causes)]
    for _ in range(NEW_TERMS):
        fit, basis = fitted(space, recipe, terms, held, start.link), extended(held, space.matrix(terms))
        spread = np.vdot(fit.noise, fit.noise)
        state = Residuals(basis, orthonormal(fit.noise, spread), space.free - len(basis))
        offered = (term for cause in recipe.causes for term in offers.shapes(state, cause))
        needed = next((term for term in offered if _is_needed(space, fit, term, criterion)), None)
        if needed is None:
            break
        terms.append(needed)
    return start._replace(shapes=terms[len(recipe.causes) :])


def _is_needed(space: Space, fit: Fit, term: Term, criterion: Criterion) -> bool:
    """By the score test."""
    novel = orthonormal(residuals(space[term] * fit.roots, fit.basis))
    noise, free = orthonormal(fit.noise, np.vdot(fit.noise, fit.noise)), space.free - len(fit.basis) - len(novel)
    if not len(novel):
        return False
    paths, hat = [each.path for each in term.variables], fit.leverage + leverage(novel)
    widened = design_effect(space, paths, novel, residuals(noise, novel), hat, free)
    p_value = pillai(novel @ noise.T, widened, len(space.frame), free).p_value
    return p_value is not None and p_value < criterion.level(criterion.rivals(term))
