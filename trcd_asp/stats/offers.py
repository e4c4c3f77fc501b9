"""Which terms of the dictionary join a Gram matrix.

The dictionary is too large to hold, so it is searched as in column generation: every term is scored against
the residuals of the present fit, and those that promise to be worth their price are added. The criterion
then chooses among all that the matrix holds.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy.fft import next_fast_len, rfft

from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND
from trcd_asp.stats.criterion import Criterion, gains
from trcd_asp.stats.least_squares import orthonormal, slices
from trcd_asp.stats.settings import (
    INTERACTING,
    KNOTS,
    NEW_TERMS,
    RANK_TOLERANCE,
    ROWS_PER_COLUMN,
    TREND_DEGREES,
)
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import CALENDAR, DETERMINISTIC, Term, curves, interaction
from trcd_asp.tables.dataset import Floats, Integers


class Residuals(NamedTuple):
    """A fit as it stands."""

    basis: Floats
    """Orthonormal columns for its terms."""
    noise: Floats
    """Orthonormal columns for what they leave of the target."""
    free: int
    terms: Sequence[Term] = ()


class Promise(NamedTuple):
    profit: float
    """About how far the term would lower the criterion."""
    term: Term


class Offers:
    """The nonlinear terms of some variables, and the deterministic terms of some kinds of context."""

    def __init__(
        self,
        space: Space,
        criterion: Criterion,
        variables: Sequence[Variable],
        contexts: Collection[str] = (),
    ) -> None:
        self._frame, self._criterion = space.frame, criterion
        self._space = Space(space.frame, space.groupings)
        self._variables = [each for each in variables if len(space.frame[each].values)]
        varies = space.frame.timed and space.frame.time[0] < space.frame.time[-1]
        self._breaks = varies and not space.correction  # Nickell's bias differs by period, as a break would
        self._contexts = contexts if varies and {*space.groupings} <= {INSTANCE, OWN_TREND} else ()

    def promising(self, fit: Residuals, allowed: Collection[Variable] | None = None) -> list[Term]:
        """The best of the terms that are worth their price, and read only allowed variables."""
        if not len(fit.noise):
            return []
        variables = self._variables if allowed is None else [z for z in self._variables if z in allowed]
        found = [*self._scored([*self._deterministic(fit), *_refinements(fit)], fit)]
        if variables:
            found += self._curves.promises(fit, self._criterion)
            found += self.products(fit, variables, variables)
        usable = (each for each in found if allowed is None or all(z in allowed for z in each.term.variables))
        return best_terms(each for each in usable if each.term not in fit.terms)

    def shapes(self, fit: Residuals, cause: Variable) -> list[Term]:
        """The same for one further variable: its curves, and its interactions with the others."""
        if not len(fit.noise):
            return []
        own = self._scored(curves(self._frame, cause), fit)
        return best_terms([*own, *self.products(fit, [cause], [cause, *self._variables])])

    def products(self, fit: Residuals, firsts: list[Variable], seconds: list[Variable]) -> Iterator[Promise]:
        """Interactions, and breaks in the first variables' slopes. What the fit holds of each is ignored."""
        firsts, seconds = self._interacting(fit, firsts), self._interacting(fit, seconds)
        if not (firsts and seconds):
            return
        (left, rows), (right, columns) = self._stacked(firsts), self._stacked(seconds)
        explained = np.sum([np.square((left * each) @ right.T) for each in fit.noise], axis=0)
        spreads = np.square(left) @ np.square(right).T - np.square(left @ right.T) / len(self._frame)

        def by_pair(values: Floats) -> Floats:
            return np.add.reduceat(np.add.reduceat(values, rows[:-1], axis=0), columns[:-1], axis=1)

        ranks = np.outer(np.diff(rows), np.diff(columns))
        found = gains(by_pair(explained), by_pair(spreads), ranks, len(fit.noise), fit.free)
        least = self._criterion.price(self._criterion.attributes**2) + ranks * len(fit.noise) - 1
        for row, column in np.argwhere((found > least) & (ranks * ROWS_PER_COLUMN < fit.free)).tolist():
            if firsts[row] != seconds[column] or ranks[row, column] == 1:
                term = interaction(firsts[row], seconds[column])
                yield self._promise(term, found[row, column], ranks[row, column] * len(fit.noise))
        if self._breaks and len(fit.noise) == 1:
            numbers = np.flatnonzero(np.diff(rows) == 1)
            for number, (gain, period) in zip(
                numbers, self._best_breaks(left[rows[numbers]], fit), strict=True
            ):
                yield self._promise(Term("slope break", (firsts[number],), period), gain, 1)

    def _promise(self, term: Term, gain: float, freedom: int) -> Promise:
        return Promise(gain - self._criterion.price(self._criterion.rivals(term), int(freedom)), term)

    def _stacked(self, variables: Sequence[Variable]) -> tuple[Floats, Integers]:
        """Their columns, and where those of each start."""
        blocks = [self._frame[each].values for each in variables]
        return np.concatenate(blocks), np.cumsum([0, *map(len, blocks)])

    def _interacting(self, fit: Residuals, variables: list[Variable]) -> list[Variable]:
        """All of them or, if they are many, those of the fit and those that go with the residuals' spread."""
        widths = [len(self._frame[each].values) for each in variables]
        if sum(widths) <= INTERACTING:
            return variables
        spread = np.square(fit.noise).sum(axis=0)
        spread -= spread.mean()
        fitted = {each for term in fit.terms for each in term.variables}
        evidence = [
            (each in fitted, abs(np.einsum("cr,cr,r", values, values, spread)) / width)
            for each, width in zip(variables, widths, strict=True)
            for values in [self._frame[each].values]
        ]
        chosen, room = [], INTERACTING
        for number in sorted(range(len(variables)), key=evidence.__getitem__, reverse=True):
            if widths[number] <= room:
                chosen.append(variables[number])
                room -= widths[number]
        return chosen

    @cached_property
    def _curves(self) -> "_Blocks":
        return _Blocks(self._space, [term for each in self._variables for term in curves(self._frame, each)])

    def _scored(self, terms: Sequence[Term], fit: Residuals) -> list[Promise]:
        return _Blocks(self._space, terms).promises(fit, self._criterion)

    def _deterministic(self, fit: Residuals) -> Iterator[Term]:
        """Trends and the calendar's seasons; and the cycle and the shift that these residuals show best."""
        if not self._contexts:
            return
        terms = [Term("trend", (), degree) for degree in TREND_DEGREES]
        terms += [Term("season", (), cycle) for cycle in CALENDAR]
        terms += [*self._best_cycles(fit), self._best_shift(fit)]
        yield from (term for term in terms if DETERMINISTIC[term.kind] in self._contexts)

    def _best_cycles(self, fit: Residuals) -> Iterator[Term]:
        """The highest peak of the periodogram, and the whole seasons of which it may be a harmonic."""
        time = self._frame.time - self._frame.time[0]
        span = int(time[-1]) + 1
        size = next_fast_len(8 * span, real=True)
        transforms = rfft([np.bincount(time, each) for each in fit.noise], size)
        power = (transforms.real**2 + transforms.imag**2).sum(axis=0)
        slowest = 3 * size // span  # anything that turns less than three times is a trend
        if slowest >= len(power):
            return
        frequency = Fraction(slowest + int(power[slowest:].argmax()), size)
        yield Term("wave", (), round(float(1 / frequency), 6))
        for length in sorted({round(1 / frequency), frequency.limit_denominator(isqrt(span)).denominator}):
            if 1 < length <= INTERACTING * 2:
                yield Term("season", (), length)

    def _best_shift(self, fit: Residuals) -> Term:
        """The one with the largest likelihood ratio (Quandt 1960), from cumulative sums."""
        time = self._frame.time
        ends = np.flatnonzero(np.diff(time))
        explained, held = (
            np.square(each.cumsum(axis=1)[:, ends]).sum(axis=0) for each in (fit.noise, fit.basis)
        )
        left = (ends + 1) * (1 - (ends + 1) / len(time)) - held
        return Term(
            "shift", (), int(time[ends[np.argmax(explained / np.maximum(left, RANK_TOLERANCE**0.5))] + 1])
        )

    def _best_breaks(self, columns: Floats, fit: Residuals) -> Iterator[tuple[float, int]]:
        """For each column, the same for a break in its slope: its gain and its period."""
        time = self._frame.time
        ends = np.flatnonzero(np.diff(time))
        weight, cross = np.square(columns).cumsum(axis=1), (columns * fit.noise).cumsum(axis=1)
        shares = weight[:, ends] / weight[:, -1:]
        explained = np.square(cross[:, ends] - shares * cross[:, -1:])
        found = explained / np.maximum(weight[:, -1:] * shares * (1 - shares), 1) * fit.free
        return zip(found.max(axis=1).tolist(), time[ends[found.argmax(axis=1)] + 1].tolist(), strict=True)


class _Blocks:
    """Some terms, each with orthonormal columns."""

    def __init__(self, space: Space, terms: Sequence[Term]) -> None:
        def basis(term: Term) -> Floats:
            return space.frame.keep((_Blocks, space.groupings, term), lambda: orthonormal(space[term]))

        blocks = {term: block for term, block in zip(terms, map(basis, terms), strict=True) if len(block)}
        self._terms, self._ranks = [*blocks], np.array([*map(len, blocks.values())], int)
        self._starts = [at.start for at in slices(blocks.values())]
        self._columns = np.concatenate([*blocks.values()]) if blocks else np.zeros((0, 0))

    def promises(self, fit: Residuals, criterion: Criterion) -> list[Promise]:
        if not self._terms:
            return []
        explained, held = (
            np.add.reduceat(np.square(self._columns @ each.T).sum(axis=1), self._starts)
            for each in (fit.noise, fit.basis)
        )
        found = gains(explained, self._ranks - held, self._ranks, len(fit.noise), fit.free)
        freedoms = self._ranks * len(fit.noise)
        likely = (found > criterion.base + freedoms - 1) & (self._ranks * ROWS_PER_COLUMN < fit.free)
        return [
            Promise(
                found[at] - criterion.price(criterion.rivals(self._terms[at]), freedoms[at]), self._terms[at]
            )
            for at in np.flatnonzero(likely).tolist()
        ]


def best_terms(promises: Iterable[Promise]) -> list[Term]:
    profitable = sorted((each for each in promises if each.profit > 0), key=lambda each: -each.profit)
    return [*dict.fromkeys(each.term for each in profitable)][:NEW_TERMS]


def _refinements(fit: Residuals) -> list[Term]:
    """A spline of the fit offers one with twice the knots."""
    return [term._replace(detail=2 * (term.detail or KNOTS)) for term in fit.terms if term.kind == "spline"]
