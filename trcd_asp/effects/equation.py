"""One fitted regression: how its attribute responds to its causes, and each row's influence on that."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.holding import hold
from trcd_asp.effects.plan import Recipe, Unidentified
from trcd_asp.effects.quantity import Clusters, Quantity
from trcd_asp.effects.specification import Specifier, fitted
from trcd_asp.model.paths import Variable, short
from trcd_asp.stats.absorb import INSTANCE, Groupings
from trcd_asp.stats.covariance import ErrorPart
from trcd_asp.stats.dynamic_panel import without_nickell_bias
from trcd_asp.stats.estimating import Fit, LinkedFit
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import orthonormal, slices
from trcd_asp.stats.sampling import budget, sample_size, sampled
from trcd_asp.stats.settings import FEWEST_ROWS, RANK_TOLERANCE
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import DETERMINISTIC, columns, line
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Floats


class Response(NamedTuple):
    """How an equation's mean differs between two worlds, on each of its rows."""

    slopes: Floats
    """Outputs by rows."""
    own: Floats
    """How they move with the coefficients of the causes' terms."""
    level: Floats
    """How they move with the linear predictor, under a link."""


class Equation:
    """The `test` has the data, and the context that the user chose. `form` is as in `Specifier`."""

    def __init__(self, test: RegressionTest, recipe: Recipe, form: str, clusters: Clusters) -> None:
        self.recipe, self.frame = recipe, test.frames.of([recipe.effect]).complete(recipe.variables)
        self._require_rows(len(self.frame))
        self.sample = self._sample()
        """The rows on which its terms are chosen."""
        absorbed, loose = hold(self.frame, self.sample, recipe, test.kinds)
        if INSTANCE in absorbed:  # an instance with one row says nothing, and would only blur the variance
            self.frame, self.sample = (
                each.where(np.bincount(each.instance)[each.instance] > 1)
                for each in (self.frame, self.sample)
            )
        blocks = [self.frame[each].values for each in recipe.causes]
        self.places = dict(zip(recipe.causes, slices(blocks), strict=True))
        self.width = sum(map(len, blocks))
        """The columns of the causes' lines, which come first."""
        given = sum(len(self.frame[each].values) for each in recipe.given)
        self._require_rows(Space(self.frame, absorbed).free - self.width - given)
        self._specified = Specifier(test, self._space(self.sample, absorbed), recipe, loose, clusters).best(
            form
        )
        self.held, shapes, link = self._specified
        self.terms, self.curved = [*map(line, recipe.causes), *shapes], bool(shapes or link)
        self.absorbing(absorbed)

    def absorbing(self, groupings: Groupings) -> None:
        """Fit its terms within these groupings."""
        self.space = self._space(self.frame, groupings)
        self._basis = orthonormal(self.space.matrix(self.held))
        self.fit = fitted(self.space, self.recipe, self.terms, self._basis, self._specified.link)
        self._noises = [*self.fit.noise], [*self.fit.reduced]

    def refitted(self, outputs: Floats) -> Fit:
        """Its terms on other outputs."""
        return Fit(self.space.absorb(outputs - outputs.mean()), self.fit.columns, self._basis)

    def scaling(self, cause: Variable) -> Floats:
        """From a cause's amounts to its columns. The first label's chance falls as the others rise."""
        scaling = self.frame[cause].scaling
        if not len(scaling):
            raise Unidentified(f"{short(cause)} never varies on the rows that can fit {self.recipe}")
        return scaling[:, 1:] - scaling[:, :1] if scaling.shape[1] > 1 else scaling

    def moved_terms(self, moves: Floats) -> Floats:
        """How far the causes' terms move with their lines."""
        if len(self.terms) == len(self.places):
            return moves
        at = {each: self.frame[each].values + moves[place] for each, place in self.places.items()}
        shapes = [columns(self.frame, term, at) for term in self._specified.shapes]
        return np.concatenate([moves, np.concatenate(shapes) - self._observed_shapes])

    def difference(self, low: Floats, high: Floats) -> Response:
        """Between two moves of the causes' lines."""
        return Response(*(new - old for old, new in zip(self._at(low), self._at(high), strict=True)))

    def secants(self, low: Floats, high: Floats) -> Iterator[Response]:
        """For each unit of each of those columns, as they make that way in turn."""
        moves, before = low.copy(), self._at(low)
        for column, step in enumerate(high - low):
            step[np.abs(step) < RANK_TOLERANCE**0.5] = RANK_TOLERANCE**0.5
            moves[column] += step
            after = self._at(moves.copy())
            yield Response(*((new - old) / step for old, new in zip(before, after, strict=True)))
            before = after

    def gradient(self, response: Response, exposure: Floats) -> Floats:
        """Of the sum of a response times `exposure`, which is anything by outputs by rows."""
        own = exposure @ response.own.T
        if not self.fit.link:
            return np.asarray(own)
        whole = (exposure * response.level) @ self.fit.columns.T
        whole[..., : len(response.own)] += own
        return np.asarray(whole)

    def quantity(self, value: float, gradient: Floats) -> Quantity:
        """An estimate that moves so with the coefficients."""
        if not self.fit.determines(gradient):
            names = ", ".join(map(short, self.recipe.causes))
            raise Unidentified(f"the data hold no variation of {names} apart from what must be held fixed")
        weights = self.fit.weights(gradient)
        influences, exposed = (map(self.influence, weights, each) for each in self._noises)
        return Quantity(value, tuple(influences), tuple(exposed))

    def influence(self, weights: Floats, noise: Floats) -> ErrorPart:
        paths = [each.path for each in (*self.recipe.causes, *self.recipe.instruments)]
        return ErrorPart(self.space, paths, weights, noise, self.fit.basis, self.fit.leverage)

    def describe(self, rows: str = "") -> str:
        """Its variables, its rows, and all that it has beyond lines."""
        kinds = [each.kind for each in self.space.groupings]
        kinds += dict.fromkeys(DETERMINISTIC[each.kind] for each in self.held if each.kind in DETERMINISTIC)
        remarks = [rows or f"{len(self.frame):,} rows", *self._specified.remarks()]
        if kinds:
            remarks.append(f"holding {' and '.join(kinds)}")
        return f"{self.recipe} ({', '.join(remarks)})"

    def _at(self, moves: Floats) -> Response:
        moved = self.moved_terms(moves)
        predictor = self.fit.coefficients[:, : len(moved)] @ moved
        if not isinstance(self.fit, LinkedFit):
            return Response(predictor, moved, np.zeros(1))
        mean = self.fit.link.mean(self.fit.predictor + predictor)
        slope = self.fit.link.slope(mean) * self.fit.unit
        return Response(mean * self.fit.unit, moved * slope, slope)

    @cached_property
    def _observed_shapes(self) -> Floats:
        return np.concatenate([columns(self.frame, term) for term in self._specified.shapes])

    def _sample(self) -> Frame:
        """All rows, or as many as the budget for their products allows if that loses no label."""
        frame, variables = self.frame, self.recipe.variables
        size = sample_size(len(frame), budget((2 * len(variables)) ** 2))
        sample = frame.frames.on(frame.item, sampled(frame.table, frame.rows, size), frame.unit)
        return sample if all(len(sample[z].values) == len(frame[z].values) for z in variables) else frame

    def _space(self, frame: Frame, groupings: Groupings) -> Space:
        space = Space(frame, groupings)
        return without_nickell_bias(space, self.recipe.variables) if self.recipe.dynamic else space

    def _require_rows(self, free: int) -> None:
        if len(self.frame) < FEWEST_ROWS or free < 2:
            raise Unidentified(f"{counted(len(self.frame), 'complete row')} cannot fit {self.recipe}")
