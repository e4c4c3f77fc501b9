"""One fitted equation: how its attribute responds to its carriers, and each row's influence on that.

A term of the given variables enters if it predicts the attribute, a carrier or an instrument. A carrier's own
curves and interactions enter if they are worth the criterion's price under the sandwich variance. A yes or
no may get a logit link, and an amount that cannot be negative a log link, where that is worth a column.
"""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.statistic import Regression, partial_test, pillai
from trcd_asp.effects.fit import LOG, LOGIT, Fit, Link, LinkedFit
from trcd_asp.effects.holding import Holding, hold, searched
from trcd_asp.effects.identification import Recipe, Unidentified
from trcd_asp.model.paths import Variable, short
from trcd_asp.stats.covariance import Influence, design_effect
from trcd_asp.stats.dynamic_panel import without_nickell_bias
from trcd_asp.stats.frame import Frame, Frames
from trcd_asp.stats.least_squares import extended, leverage, orthonormal, residuals, slices
from trcd_asp.stats.nuisance import CONTEXTS, Nuisance
from trcd_asp.stats.offers import Offers, Residuals
from trcd_asp.stats.settings import FEWEST_ROWS, NEW_TERMS, RANK_TOLERANCE, WEAKEST_INSTRUMENT
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import DETERMINISTIC, Term, columns, flags, line
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Floats


def amounts(frame: Frame, attribute: Variable) -> Floats:
    """The columns in which an attribute changes: its number, or the chance of each label but the first."""
    values = frame.aggregate(attribute).values
    return values[1:] if len(values) > 1 else values


def everyone(frames: Frames, item: str) -> Frame:
    """All rows of an item."""
    return frames.on(item, np.arange(len(frames.source.data.tables[item])))


class Secant(NamedTuple):
    """How an equation responds to one carried column between two worlds, on each of its rows."""

    slopes: Floats
    """Outputs by rows."""
    own: Floats
    """How the slopes move with the coefficients of the carriers' terms."""
    level: Floats | None
    """Under a link, how they move with the linear predictor."""


class Equation:
    """`straight` keeps the carriers to lines."""

    def __init__(
        self, frames: Frames, recipe: Recipe, kinds: Collection[str] | None, echoed: bool, straight: bool
    ) -> None:
        y, carriers, given, instruments, _ = self.recipe = recipe
        self.frame = frame = frames.of([y]).complete([y, *carriers, *given, *instruments])
        self._echoed, self._kinds = echoed, kinds
        self._require_rows(len(frame))
        self._scale = 1.0 if self._is_binary else float(amounts(frame, y).std()) or 1.0
        self._holding = hold(frame, recipe, echoed, kinds)
        self.space = self._space_of(frame, self._holding)
        self.places = dict(zip(carriers, slices(frame[each].values for each in carriers), strict=True))
        self.carried = sum(len(frame[each].values) for each in carriers)
        self._require_rows(self.space.free - sum(len(frame[each].values) for each in (*carriers, *given)))
        sample = self._space_of(searched(frame, len(carriers) + len(given) + 1), self._holding)
        self.held, shapes, link = self._choose(sample, straight or bool(instruments))
        self.terms = [*map(line, carriers), *shapes]
        self._held = orthonormal(self.space.matrix(self.held))
        self.fit = self._fitted(self.space, self.terms, self._held, link)
        self.curved = bool(shapes or link)
        if instruments:
            self._require_strength()

    def __str__(self) -> str:
        kinds = [each.kind for each in self.space.groupings]
        kinds += dict.fromkeys(DETERMINISTIC[each.kind] for each in self.held if each.kind in DETERMINISTIC)
        remarks = [f"{len(self.frame):,} rows"]
        if self.curved:
            remarks.append("curved")
        if self.fit.link:
            remarks.append(f"{self.fit.link.name} link")
        if kinds:
            remarks.append(f"holding {' and '.join(kinds)}")
        return f"{self.recipe} ({', '.join(remarks)})"

    @cached_property
    def slopes(self) -> Floats:
        """Outputs by carried columns, where it is not curved."""
        return self.fit.coefficients[:, : self.carried] * self._scale

    def scaling(self, carrier: Variable) -> Floats:
        """From a carrier's amounts to its columns. The first label's chance falls as the others rise."""
        scaling = self.frame[carrier].scaling
        return scaling[:, 1:] - scaling[:, :1] if scaling.shape[1] > 1 else scaling

    def secants(self, low: Floats, high: Floats) -> list[Secant]:
        """For each carried column, as they move in turn from one distance off their values to another."""
        moves, found = low.copy(), []
        for column in range(self.carried):
            step = high[column] - low[column]
            step = np.where(np.abs(step) < RANK_TOLERANCE**0.5, RANK_TOLERANCE**0.5, step)
            before = self._respond(moves)
            moves[column] += step
            after = self._respond(moves)
            slopes, own, level = ((new - old) / step for old, new in zip(before, after, strict=True))
            found.append(Secant(slopes * self._scale, own, level[0] if self.fit.link else None))
        return found

    def gradient(self, secant: Secant, exposure: Floats) -> Floats:
        """Of the sum of a secant's slopes times `exposure`, which is anything by outputs by rows."""
        own = exposure @ secant.own.T
        if secant.level is None:
            return np.asarray(own)
        whole = (exposure * secant.level) @ self.fit.columns.T
        whole[..., : len(secant.own)] += own
        return np.asarray(whole)

    def influences(self, gradient: Floats) -> list[Influence]:
        """On an estimate that moves so with the coefficients, for each output."""
        fit, paths = self.fit, [each.path for each in (*self.recipe.carriers, *self.recipe.instruments)]
        if not fit.determines(gradient):
            names = ", ".join(map(short, self.recipe.carriers))
            raise Unidentified(f"the data hold no variation of {names} apart from what must be held fixed")
        return [
            Influence(self.space, paths, weights * self._scale, noise, fit.basis, fit.leverage)
            for weights, noise in zip(fit.weights(gradient), fit.noise, strict=True)
        ]

    def _respond(self, moves: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean after these moves, and its derivatives in the own coefficients and in the predictor."""
        at = {each: self.frame[each].values + moves[place] for each, place in self.places.items()}
        changes = self._columns(at) - self._observed
        predictor = self.fit.coefficients[:, : len(changes)] @ changes
        if not isinstance(self.fit, LinkedFit):
            return predictor, changes, np.zeros(1)
        mean = self.fit.link.mean(self.fit.predictor + predictor)
        slope = self.fit.link.slope(mean)
        return mean, changes * slope, slope

    def _columns(self, at: Mapping[Variable, Floats]) -> Floats:
        return np.concatenate([columns(self.frame, term, at) for term in self.terms])

    @cached_property
    def _observed(self) -> Floats:
        return self._columns({})

    @cached_property
    def _is_binary(self) -> bool:
        values = amounts(self.frame, self.recipe.effect)
        return bool(np.isin(values, (0, 1)).all())

    def _require_rows(self, free: int) -> None:
        if free < FEWEST_ROWS / 2:
            raise Unidentified(f"{counted(len(self.frame), 'complete row')} cannot fit {self.recipe}")

    def _space_of(self, frame: Frame, holding: Holding) -> Space:
        space, recipe = Space(frame, holding.absorbed), self.recipe
        variables = (recipe.effect, *recipe.carriers, *recipe.given)
        return without_nickell_bias(space, variables) if self._echoed else space

    def _choose(self, space: Space, straight: bool) -> tuple[list[Term], list[Term], Link | None]:
        """The terms that are held, the carriers' nonlinear terms, and the link."""
        y, carriers, given, instruments, _ = self.recipe
        held = [*map(line, given), *flags(space.frame, (*given, *carriers, *instruments))]
        held += [Term("mean", (z,), each) for each in self._holding.loose for z in given]
        contexts = [each for each in CONTEXTS if self._kinds is None or each in self._kinds]
        nuisance = Nuisance(space, held, given, contexts)
        chosen = nuisance.held([y, *carriers, *instruments])
        lines, shapes = [*map(line, carriers)], list[Term]()
        if straight:
            return [*held, *chosen.terms], [], None
        link = self._link(space, lines, nuisance)
        offers = Offers(space, nuisance.criterion, [*carriers, *given])
        for _ in range(NEW_TERMS):
            basis = extended(chosen.basis, space.matrix([*lines, *shapes]))
            noise = orthonormal(self._fitted(space, [*lines, *shapes], chosen.basis, link).noise)
            state = Residuals(basis, noise, space.free - len(basis))
            offered = [term for cause in carriers for term in offers.shapes(state, cause)]
            for term in offered:
                if term not in shapes and self._is_needed(space, basis, noise, term, nuisance):
                    shapes.append(term)
                    break
            else:
                break
        return [*held, *chosen.terms], shapes, link

    def _is_needed(self, space: Space, basis: Floats, noise: Floats, term: Term, nuisance: Nuisance) -> bool:
        novel = orthonormal(residuals(space[term], basis))
        if not len(novel):
            return False
        left, free = residuals(noise, novel), space.free - len(basis) - len(novel)
        hat = leverage(basis) + leverage(novel)
        widened = design_effect(space, [each.path for each in term.variables], novel, left, hat, free)
        p_value = pillai(novel @ noise.T, widened, len(space.frame), free).p_value
        return p_value is not None and p_value < nuisance.criterion.level(nuisance.criterion.rivals(term))

    def _link(self, space: Space, lines: list[Term], nuisance: Nuisance) -> Link | None:
        outputs = amounts(space.frame, self.recipe.effect)
        if space.groupings or len(outputs) > 1 or outputs.min() < 0 or not outputs.any():
            return None
        link = LOGIT if self._is_binary else LOG
        plain, linked = (self._fitted(space, lines, nuisance.basis, each).errors for each in (None, link))
        gain = len(space.frame) * np.log((plain.var() + RANK_TOLERANCE) / (linked.var() + RANK_TOLERANCE))
        return link if gain > nuisance.criterion.price(1) else None

    def _fitted(self, space: Space, terms: list[Term], held: Floats, link: Link | None) -> Fit:
        y, instruments = self.recipe.effect, self.recipe.instruments
        outputs = amounts(space.frame, y) / self._scale
        if link:
            return LinkedFit(outputs, space.matrix(terms), held, link)
        units = outputs @ space.frame[y].values.T / len(space.frame)
        moving = space.matrix(map(line, instruments)) if instruments else None
        return Fit(units @ space[line(y)], space.matrix(terms), held, moving)

    def _require_strength(self) -> None:
        held = Regression(self.space, self._held, self.recipe.given)
        first, *others = self.recipe.instruments
        outcomes = [partial_test(held, first, each, *map(line, others)) for each in self.recipe.carriers]
        statistic = min(each.statistic or 0 for each in outcomes) / len(self.recipe.instruments)
        if statistic < WEAKEST_INSTRUMENT:
            names = ", ".join(map(short, self.recipe.instruments))
            raise Unidentified(
                f"it needs an instrument, and {names} is too weak in these data (F = {statistic:.1f})"
            )
