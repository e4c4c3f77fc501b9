"""Which terms of the dictionary join a Gram matrix.

The dictionary is too large to hold, so it is searched as in column generation: every term is scored against
the residuals of the present fit, and those that promise to be worth their price are added. The criterion
then chooses among all that the matrix holds.

A promise need not be exact, so it is worked out in single precision, on the smallest sample. A term that is
missed for both sides of a test shifts their correlation only by the product of two small ones.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND
from trcd_asp.stats.criterion import Criterion, gains
from trcd_asp.stats.deterministic import STANDING, best_breaks, best_cycles, best_shift
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import orthonormal
from trcd_asp.stats.settings import INTERACTING, NONLINEAR_COLUMNS, ROWS_PER_COLUMN, SMALLEST_SAMPLE
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import DETERMINISTIC, Term, columns, curves, distinct_values, interaction, line
from trcd_asp.tables.dataset import Floats, Integers

_Singles = NDArray[np.float32]


class Residuals(NamedTuple):
    """A fit as it stands."""

    basis: Floats
    """Orthonormal columns for its terms."""
    noise: Floats
    """Orthonormal columns for what they leave of the target."""
    free: int
    terms: Sequence[Term] = ()


class _Glimpse(NamedTuple):
    """A fit on the sample: its noise, and then its basis."""

    columns: _Singles
    outputs: int
    free: int


class _Promise(NamedTuple):
    profit: float
    """About how far the term would lower the criterion."""
    term: Term
    rank: int


class _Blocks:
    """Some terms, with their columns on the sample."""

    def __init__(self, terms: Sequence[Term], ranks: Sequence[int], columns: _Singles) -> None:
        self.terms, self.ranks, self.columns, self.size = terms, np.array(ranks, int), columns, columns.size
        self.starts = [*accumulate(ranks[:-1], initial=0)]

    @classmethod
    def of(cls, term: Term, columns: Floats) -> "_Blocks":
        return cls([term], [len(columns)], columns.astype(np.float32)) if len(columns) else cls.joined([])

    @classmethod
    def joined(cls, parts: Sequence["_Blocks"]) -> "_Blocks":
        parts = [each for each in parts if each.terms]
        if len(parts) <= 1:
            return parts[0] if parts else cls((), (), np.zeros((0, 0), np.float32))
        terms = [term for each in parts for term in each.terms]
        ranks = [rank for each in parts for rank in each.ranks.tolist()]
        return cls(terms, ranks, np.concatenate([each.columns for each in parts]))

    def summed(self, values: _Singles, axis: int = 0) -> _Singles:
        """From a value for each column to one for each term."""
        return values if len(self.terms) == len(self.columns) else np.add.reduceat(values, self.starts, axis)

    @cached_property
    def squares(self) -> _Singles:
        return np.square(self.columns)

    @cached_property
    def spreads(self) -> _Singles:
        """Of the products of its own terms."""
        return _spreads(self, self)


class Offers:
    """The nonlinear terms of some variables, and the deterministic terms of some kinds of context."""

    def __init__(
        self,
        space: Space,
        criterion: Criterion,
        variables: Sequence[Variable],
        contexts: Collection[str] = (),
    ) -> None:
        self._frame, self._criterion, self._groupings = space.frame, criterion, space.groupings
        self._sample = space.frame.sample(SMALLEST_SAMPLE)
        self._variables = [each for each in variables if len(self._sample[each].values)]
        varies = space.frame.timed and len(space.frame) > 0 and space.frame.time[0] < space.frame.time[-1]
        self._breaks = varies and not space.correction  # Nickell's bias differs by period, as a break would
        self._contexts = contexts if varies and {*space.groupings} <= {INSTANCE, OWN_TREND} else ()

    def promising(self, fit: Residuals, allowed: Collection[Variable] | None = None) -> list[Term]:
        """The best of the terms that are worth their price, and read only allowed variables."""
        room = NONLINEAR_COLUMNS - sum(self._width(term) for term in fit.terms if term.is_nonlinear)
        nonlinear = room > 0 and bool(self._variables)
        if not len(fit.noise) or not (nonlinear or self._contexts):
            return []
        glimpse = self._glimpse(fit)
        found = [*self._scored(_Blocks.joined([*map(self._basis, self._deterministic(fit))]), glimpse)]
        if nonlinear:
            refined = [term._replace(detail=2 * term.detail) for term in fit.terms if term.kind == "spline"]
            found += self._scored(self._curves, glimpse)
            found += self._scored(_Blocks.joined([*map(self._basis, refined)]), glimpse)
            found += self._levels(self._variables, glimpse)
            lines = self._interacting(fit, glimpse, allowed)
            found += [*self._products(glimpse, lines, lines), *self._slope_breaks(fit, lines)]
        usable = (each for each in found if allowed is None or all(z in allowed for z in each.term.variables))
        return _best((each for each in usable if each.term not in fit.terms), room)

    def shapes(self, fit: Residuals, cause: Variable) -> list[Term]:
        """The same for one further variable: its curves, and its interactions with the others."""
        if not len(fit.noise):
            return []
        glimpse, own = self._glimpse(fit), self._line(cause)
        found = [*self._scored(self._curves_of(cause), glimpse), *self._levels([cause], glimpse)]
        if 0 < len(own.columns) <= INTERACTING:
            found += self._products(glimpse, own, self._interacting(fit, glimpse))
            found += self._slope_breaks(fit, own)
        return _best(found, NONLINEAR_COLUMNS)

    def _scored(self, blocks: _Blocks, fit: _Glimpse) -> Iterator[_Promise]:
        if not blocks.terms:
            return
        squares = blocks.summed(np.square(blocks.columns @ fit.columns.T))
        explained, held = squares[:, : fit.outputs].sum(axis=1), squares[:, fit.outputs :].sum(axis=1)
        found = gains(explained, blocks.ranks - held, blocks.ranks, fit.outputs, fit.free)
        for at in np.flatnonzero(found > self._criterion.base + blocks.ranks * fit.outputs).tolist():
            if blocks.ranks[at] * ROWS_PER_COLUMN < fit.free:
                yield self._promise(blocks.terms[at], found[at], blocks.ranks[at], fit.outputs)

    def _levels(self, variables: Iterable[Variable], fit: _Glimpse) -> Iterator[_Promise]:
        """Levels are many and seldom needed, so each is scored by its sum alone. That is a lower bound."""
        for variable in variables:
            codes, roots = self._sample.keep((_codes, variable), partial(_codes, self._sample, variable))
            rank = len(roots) - 2
            if rank > 0 and rank * ROWS_PER_COLUMN < fit.free:
                sums = [np.bincount(codes, each)[: len(roots)] / roots for each in fit.columns[: fit.outputs]]
                found = gains(np.square(sums).sum(), np.array(rank), np.array(rank), fit.outputs, fit.free)
                if found > self._criterion.base + rank * fit.outputs:
                    yield self._promise(Term("levels", (variable,)), float(found), rank, fit.outputs)

    def _products(self, fit: _Glimpse, firsts: _Blocks, seconds: _Blocks) -> Iterator[_Promise]:
        """Interactions of two variables. What the fit holds of each is ignored."""
        if not (firsts.terms and seconds.terms):
            return
        noise = fit.columns[: fit.outputs, None]
        explained = np.square((firsts.columns * noise) @ seconds.columns.T).sum(axis=0)
        explained = seconds.summed(firsts.summed(explained), axis=1)
        spreads = firsts.spreads if firsts is seconds else _spreads(firsts, seconds)
        ranks = firsts.ranks[:, None] * seconds.ranks
        found = gains(explained, spreads, ranks, fit.outputs, fit.free)
        least = self._criterion.price(self._criterion.attributes**2) + ranks * fit.outputs
        for row, column in zip(*np.nonzero(found > least), strict=True):
            (first,), (second,) = firsts.terms[row].variables, seconds.terms[column].variables
            rank = ranks[row, column]
            if first != second and rank * ROWS_PER_COLUMN < fit.free:
                yield self._promise(interaction(first, second), found[row, column], rank, fit.outputs)

    def _slope_breaks(self, fit: Residuals, lines: _Blocks) -> Iterator[_Promise]:
        if not self._breaks or len(fit.noise) > 1:
            return
        numbers = [term.variables for term, rank in zip(lines.terms, lines.ranks, strict=True) if rank == 1]
        values = np.array([self._frame[each].values[0] for (each,) in numbers]).reshape(-1, len(self._frame))
        breaks = best_breaks(self._frame.time, fit.noise, values)
        for variables, (share, period) in zip(numbers, breaks, strict=True):
            if share * fit.free > self._criterion.base:
                yield self._promise(Term("slope break", variables, period), share * fit.free, 1, 1)

    def _deterministic(self, fit: Residuals) -> Iterator[Term]:
        """Trends and the calendar's seasons; and the cycle and the shift that these residuals show best."""
        if self._contexts:
            time = self._frame.time
            terms = [*STANDING, *best_cycles(time, fit.noise), best_shift(time, fit.noise, fit.basis)]
            yield from (term for term in terms if DETERMINISTIC[term.kind] in self._contexts)

    def _interacting(
        self, fit: Residuals, glimpse: _Glimpse, allowed: Collection[Variable] | None = None
    ) -> _Blocks:
        """All lines or, if they are many, those of the fit and those that go with the residuals' spread."""
        lines = self._lines
        if len(lines.columns) <= INTERACTING:
            return lines
        spread = np.square(glimpse.columns[: glimpse.outputs]).sum(axis=0)
        evidence = np.abs(lines.summed(lines.squares @ (spread - spread.mean()))) / lines.ranks
        fitted = {each for term in fit.terms for each in term.variables}
        ranked = [self._variables[at] for at in np.argsort(-evidence).tolist()]
        chosen, room = [], INTERACTING
        for variable in sorted(ranked, key=lambda each: each not in fitted):
            if room and (allowed is None or variable in allowed):
                block = self._line(variable)
                if len(block.columns) <= room:
                    chosen.append(block)
                    room -= len(block.columns)
        return _Blocks.joined(chosen)

    def _width(self, term: Term) -> int:
        return self._sample.keep(("width", term), lambda: len(columns(self._sample, term)))

    def _promise(self, term: Term, gain: float, rank: int, outputs: int) -> _Promise:
        price = self._criterion.price(self._criterion.rivals(term), int(rank * outputs))
        return _Promise(gain - price, term, rank)

    def _glimpse(self, fit: Residuals) -> _Glimpse:
        frame, sample, columns = self._frame, self._sample, [fit.noise, fit.basis]
        share = len(sample) / len(frame)
        if share < 1:
            rows = frame.keep(_Glimpse, lambda: np.searchsorted(frame.rows, sample.rows))
            columns = [each.take(rows, axis=1) / np.sqrt(share) for each in columns]
        return _Glimpse(np.concatenate(columns, dtype=np.float32), len(fit.noise), round(fit.free * share))

    @cached_property
    def _lines(self) -> _Blocks:
        return _Blocks.joined([*map(self._line, self._variables)])

    @cached_property
    def _curves(self) -> _Blocks:
        return _Blocks.joined([*map(self._curves_of, self._variables)])

    def _line(self, variable: Variable) -> _Blocks:
        return self._sample.keep(
            (_Blocks, variable), lambda: _Blocks.of(line(variable), self._sample[variable].values)
        )

    def _curves_of(self, variable: Variable) -> _Blocks:
        def build() -> _Blocks:
            smooth = (term for term in curves(self._sample, variable) if term.kind != "levels")
            return _Blocks.joined([*map(self._basis, smooth)])

        return self._sample.keep((_Blocks, self._groupings, variable), build)

    def _basis(self, term: Term) -> _Blocks:
        """Orthonormal columns. The residuals are free of all groups, so the largest grouping is enough."""

        def build() -> _Blocks:
            within = Space(self._sample, self._groupings).absorb.largest(columns(self._sample, term))
            return _Blocks.of(term, orthonormal(within))

        return self._sample.keep((_Blocks, self._groupings, term), build)


def _codes(frame: Frame, variable: Variable) -> tuple[Integers, Floats]:
    """Each row's level, with one more for no value; and the root of each level's count, if it offers any."""
    if Term("levels", (variable,)) not in curves(frame, variable):
        return np.zeros(0, int), np.zeros(0)
    distinct, regressor = distinct_values(frame, variable), frame[variable]
    codes = np.searchsorted(distinct, regressor.values[0], "right") - 1
    return np.where(regressor.present, codes, len(distinct)), np.sqrt(np.bincount(codes[regressor.present]))


def _spreads(firsts: _Blocks, seconds: _Blocks) -> _Singles:
    """For each pair of terms, the sum of squares of their products about the means."""
    means = np.square(firsts.columns @ seconds.columns.T) / firsts.columns.shape[1]
    return seconds.summed(firsts.summed(firsts.squares @ seconds.squares.T - means), axis=1)


def _best(promises: Iterable[_Promise], room: int) -> list[Term]:
    """The most profitable, while there is room for nonlinear columns. A variable's curves are rivals."""
    chosen: dict[object, Term] = {}
    for profit, term, rank in sorted(promises, key=lambda each: -each.profit):
        key = frozenset(term.variables) if term.is_nonlinear and term.kind != "slope break" else term
        if profit > 0 and key not in chosen and (room > 0 or not term.is_nonlinear):
            chosen[key] = term
            room -= rank if term.is_nonlinear else 0
    return [*chosen.values()]
