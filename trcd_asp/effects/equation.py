"""One fitted equation: how its attribute responds to its carriers, and how sure that is."""

from collections.abc import Iterator
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, chdtri

from trcd_asp.citests.bending import NEEDED
from trcd_asp.citests.fit import MOST_FACTORS
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.bends import Bend, Curve, Product
from trcd_asp.effects.identification import Recipe, Unidentified
from trcd_asp.effects.variance import MANY_GROUPS, Sandwich, Spread
from trcd_asp.model.paths import Variable, short
from trcd_asp.regression.design import Context, Frame, Term
from trcd_asp.regression.regressors import Regressors
from trcd_asp.regression.shapes import ROWS_PER_COLUMN, line
from trcd_asp.regression.stepwise import FEWEST_FREE
from trcd_asp.regression.whitening import TINY, beyond, orthonormal, whitening
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Floats

WEAKEST_INSTRUMENT = 10
"""Below this F-statistic of the first stage, two-stage least squares is biased and its interval too short."""

PLAIN = 1e-4
"""A parabola that is needed at this level starts the search for bends, though the survey saw none."""


class Doubt(NamedTuple):
    """What one equation's noise means for one estimate."""

    spreads: list[Spread]
    reach: float
    """How far a confounder would move the estimate if it explained all the noise, and half the carriers."""


def amounts(regressors: Regressors, attribute: Variable) -> Floats:
    """The columns in which an attribute changes: its number, or the chance of each label but the first."""
    values = regressors.summary(attribute)[2].T
    return values[1:] if len(values) > 1 else values


class Equation:
    """Least squares, in two stages if it has instruments. `straight` keeps the carriers to lines."""

    def __init__(
        self, test: RegressionTest, recipe: Recipe, frame: Frame, terms: list[Term], straight: bool
    ) -> None:
        self.recipe, self._designs, self._frame = recipe, test.designs, frame
        self.context = [*frame.groupings, *(each for each in terms if isinstance(each, Context))]
        y, carriers, given, instruments, _ = recipe
        regressors, causes, self._space = (
            test.designs.regressors,
            (*carriers, *given),
            test.designs.space(frame),
        )
        self.rows = self._space.count
        ends = [0, *accumulate(len(regressors[each].values) for each in causes)]
        self.places = {each: range(*ends) for each, ends in zip(causes, pairwise(ends), strict=True)}
        """Where each cause's columns are among the inputs."""
        self.inputs = np.concatenate([regressors[each].values for each in causes])
        self.carried = ends[len(carriers)]
        """So many of the inputs are the carriers'."""
        self.bends: list[tuple[Bend, slice]] = []
        """Those that involve a carrier, each with the place of its coefficients."""
        self._require_rows(len(self.inputs) + len(terms))

        outputs = np.nan_to_num(amounts(regressors, y))
        self._scale = float(outputs[:, self._space.rows].std()) or 1.0
        held = test.designs.matrix(frame, [*terms, *map(line, given)], (*causes, *instruments))
        self._held = orthonormal(held, self.rows)
        self._outputs = self._left(outputs / self._scale)
        self._terms = self._left(self.inputs[: self.carried])
        self._sandwich = Sandwich(test, frame, causes)
        self._solve()
        if not instruments:
            self._bend(test.may_bend([y, *causes]), straight)

    def slopes(self, low: Floats, high: Floats) -> Floats:
        """Outputs by carried inputs by rows, between two values of the inputs. For lines, one row."""
        slopes = self.coefficients[:, : self.carried, None]
        if self.bends:
            slopes = slopes.repeat(low.shape[1], axis=2)
        for bend, place in self.bends:
            for each, bent in bend.slopes(self.coefficients[:, place], low, high):
                if each < self.carried:
                    slopes[:, each] += bent
        return slopes

    def secants(self, low: Floats, high: Floats) -> Iterator[tuple[int, range, Floats]]:
        """A carried input, some coefficients of a bend, and how their columns move with it on each row."""
        for bend, place in self.bends:
            for each, columns, slopes in bend.secants(low, high):
                if each < self.carried:
                    yield each, range(len(self._terms))[place][columns], slopes

    def doubt(self, gradient: Floats) -> Doubt:
        """For an estimate that moves so with the coefficients."""
        weights = gradient @ self._whitening.T
        # A bend's column that repeats others, as a curve's does a parabola, is simply not in the equation.
        lost = (weights @ self._whitening @ self._gram - gradient)[:, : self.carried]
        if np.abs(lost).max(initial=0) > 1e-3 * np.abs(gradient).max():
            names = ", ".join(map(short, self.recipe.carriers))
            raise Unidentified(f"the data hold no variation of {names} apart from what must be held fixed")
        turn = np.linalg.eigh(self._noise @ self._noise.T)[1].T  # to outputs whose noise is uncorrelated
        spreads, reach = [], 0.0
        for each, noise in zip(turn @ weights * self._scale, turn @ self._noise, strict=True):
            if size := float(each @ each):
                (spread,) = self._sandwich(
                    (each @ self._basis)[None] / size**0.5, noise, self._leverage, self._free
                )
                spreads.append(spread._replace(variance=size * spread.variance))
                reach += size * float(noise @ noise)
        return Doubt(spreads, reach**0.5)

    def _left(self, columns: Floats) -> Floats:
        return beyond(self._held, self._designs.within(self._frame, columns))

    def _require_rows(self, terms: int) -> None:
        if self.rows - self._space.absorbed - terms < FEWEST_FREE:
            raise Unidentified(f"{counted(self.rows, 'complete row')} cannot fit {self.recipe}")

    def _solve(self) -> None:
        terms = self._first_stage() if self.recipe.instruments else self._terms
        self._gram = terms @ terms.T
        self._whitening = whitening(self._gram, 1e3 * self.rows)
        self._basis = self._whitening @ terms
        coefficients = self._outputs @ self._basis.T @ self._whitening
        self._noise = self._outputs - coefficients @ self._terms
        self.coefficients: Floats = coefficients * self._scale
        """Outputs by terms, in the outputs' own units."""
        self._leverage = _leverage(self._held) + _leverage(self._basis)
        self._free = max(self.rows - self._space.absorbed - len(self._held) - len(self._basis), 1)

    def _first_stage(self) -> Floats:
        """The carriers as the instruments predict them."""
        columns = np.concatenate([self._designs.regressors[each].values for each in self.recipe.instruments])
        basis = orthonormal(self._left(columns), 1e3 * self.rows)
        cross = orthonormal(self._terms, 1e3 * self.rows) @ basis.T
        share = float(np.linalg.eigvalsh(cross @ cross.T).min(initial=1))
        free = self.rows - self._space.absorbed - len(self._held) - len(basis)
        statistic = max(share, 0) / max(1 - share, TINY) * free / max(len(basis), 1)
        if statistic < WEAKEST_INSTRUMENT:
            names = ", ".join(map(short, self.recipe.instruments))
            raise Unidentified(
                f"it needs an instrument, and {names} is too weak in these data (F = {statistic:.1f})"
            )
        return np.asarray(self._terms @ basis.T @ basis)

    def _bend(self, likely: bool, straight: bool) -> None:
        """Add the bends that the data need, the most promising first."""
        # The survey's cautious scan can miss a plain parabola in a skewed carrier.
        places = (self.places[each] for each in self.recipe.carriers if not straight)
        parabolas = (Product(self.inputs, each, each) for each in places if len(each) == 1)
        likely = likely or any(self._is_needed(self._left(each.columns()), PLAIN) for each in parabolas)
        offers = [*self._chance(), *(self._offers() if likely else ())]
        offers = [each for each in offers if not (straight and min(each.inputs) < self.carried)]
        noise = orthonormal(self._noise, 1e3 * self.rows)
        promises = [self._promise(self._novel(self._left(bend.columns())), noise) for bend in offers]
        for place in np.argsort(promises, kind="stable"):
            if promises[place] < NEEDED and self._is_needed(columns := self._left(offers[place].columns())):
                self._add(offers[place], columns)

    def _add(self, bend: Bend, columns: Floats) -> None:
        if min(bend.inputs) < self.carried:
            self.bends.append((bend, slice(len(self._terms), len(self._terms) + len(columns))))
            self._terms = np.concatenate([self._terms, columns])
        else:
            columns = orthonormal(columns, 1e3 * self.rows)
            self._held = np.concatenate([self._held, columns])
            self._terms, self._outputs = beyond(columns, self._terms), beyond(columns, self._outputs)
        self._solve()

    def _chance(self) -> Iterator[Bend]:
        """The chance of a yes is a curve in a sum of its causes, as under a logistic link."""
        outcome = self._designs.regressors[self.recipe.effect]
        if (
            len(self.inputs) > 1
            and len(outcome.values) == 1
            and len(np.unique(outcome.values[0, outcome.present])) == 2
        ):
            inputs, outputs = (
                self._designs.within(self._frame, each) for each in (self.inputs, outcome.values)
            )
            weights = np.linalg.lstsq(inputs.T, outputs[0])[0]
            if (spread := (weights @ self.inputs)[self._space.rows].std()) > TINY:
                yield Curve(self.inputs, weights / spread, self._space.rows)

    def _offers(self) -> Iterator[Bend]:
        places = {each: place for each, place in self.places.items() if 0 < len(place) < MANY_GROUPS - 1}
        for cause, place in places.items():
            if len(place) == 1:
                yield Product(self.inputs, place, place)
                yield Curve(
                    self.inputs, np.eye(len(self.inputs))[place[0]], self._designs.regressors[cause].present
                )
        for left, right in combinations([*places.values()][:MOST_FACTORS], 2):
            if len(left) * len(right) * ROWS_PER_COLUMN <= self.rows:
                yield Product(self.inputs, left, right)

    def _novel(self, columns: Floats) -> Floats:
        """Orthonormal columns for what these add."""
        return orthonormal(beyond(self._basis, columns), 1e3 * self.rows)

    def _promise(self, columns: Floats, noise: Floats) -> float:
        """The p-value of further columns, were the rows independent. Both are orthonormal."""
        cross = columns @ noise.T
        return float(chdtrc(cross.size, self._free * np.vdot(cross, cross))) if cross.size else 1.0

    def _is_needed(self, columns: Floats, level: float = NEEDED) -> bool:
        """Whether the rows can spare further columns, and need them once their ties are allowed for."""
        columns, noises = self._novel(columns), orthonormal(self._noise, 1e3 * self.rows)
        if (
            self._promise(columns, noises) >= level
            or 4 * (len(self._held) + len(self._basis) + len(columns)) > self._space.free
        ):
            return False
        statistic, enough = 0.0, chdtri(len(columns) * len(noises), level)
        leverage = self._leverage + _leverage(columns)
        for noise in noises:
            cross = columns @ noise
            rest = noise - cross @ columns
            # Each column takes a pass over the ties, and the strongest alone often settles it.
            for some in filter(len, np.split(np.argsort(-np.abs(cross)), [1])):
                spreads = self._sandwich(columns[some], rest, leverage, self._free)
                statistic += float(np.sum(cross[some] ** 2 / [max(each.variance, TINY) for each in spreads]))
                if statistic > enough:
                    return True
        return False


def _leverage(basis: Floats) -> Floats:
    return np.asarray(np.einsum("cr,cr->r", basis, basis))
