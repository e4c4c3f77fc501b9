"""Hidden factors that many columns share.

Hiding a factor makes a sparse precision matrix dense (Chandrasekaran, Parrilo and Willsky 2012). So a
factor is taken as real if giving it to the columns leaves far fewer ties among them. It is fitted by
expectation-maximisation, with a sparse regression of each column on the factors and the other columns.
"""

from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from itertools import compress

import numpy as np
from scipy.linalg import eigh

from trcd_asp.model.paths import Path, Step, Variable
from trcd_asp.regression.design import INSTANCE, PERIOD, Context, Term
from trcd_asp.regression.moments import STILL, Gram, Layout, Moments
from trcd_asp.regression.screen import Screen
from trcd_asp.regression.shapes import line
from trcd_asp.regression.stepwise import MOST_TERMS, Chosen, Stepwise
from trcd_asp.regression.whitening import TINY, partial_shares, ridged_root
from trcd_asp.tables.dataset import Floats

COLUMNS_PER_FACTOR = 7
MOST_FACTORS = 4
ROUNDS = 5
FEW = 12
PRICE = 11.0
"""What a tie between two columns must gain."""

PROMISING = 0.25
"""A first guess at the factors is refined only if each takes away so many ties for each column."""

SPARSER = 0.65
"""With its own tie to each of n columns, a factor must leave fewer ties by a share of this over sqrt(n)."""


def common_factors(screen: Screen, attributes: Iterable[Variable], held: Set[Context]) -> list[Context]:
    """Those of an item's numbers. One must show beyond the last period's values, lest mere wandering pass."""
    places = screen.places
    numbers = [
        y for y in attributes if len(screen.columns[places[y]]) == 1 and screen.twins[places[y]] == places[y]
    ]
    if len(numbers) < COLUMNS_PER_FACTOR:
        return []
    past = Path((Step(screen.item), Step(screen.item, 1)))
    pasts = [x for y in numbers if (x := Variable(past, y.attribute)) in places]
    rows = screen.designs.regressors.known((pasts or numbers)[0])
    gram, free = screen.gram(screen.designs.frame(screen.item, rows, held & {INSTANCE, PERIOD}))
    if free - len(pasts) < 2 * COLUMNS_PER_FACTOR:
        return []
    own, cycles = screen.columns_of(map(line, numbers)), sorted(each for each in held if each.kind == "cycle")

    def beyond(terms: Iterable[Term]) -> Floats:
        return Gram([(1, gram)], gram[:0], screen.columns_of(terms), free).rows(own)[:, own]

    shocks = beyond([*cycles, *map(line, pasts)])
    varies = shocks.diagonal() > STILL * free
    if not varies.any() or not len(_weights(shocks[varies][:, varies], free - len(pasts))):
        return []
    weights = _weights(beyond(cycles)[varies][:, varies], free).round(6).tolist()
    return [
        Context("factor", (number, tuple(zip(compress(numbers, varies), each, strict=True))))
        for number, each in enumerate(weights)
    ]


def _weights(gram: Floats, rows: int) -> Floats:
    """For each factor, the columns' weights in its mean, given which it has variance 1."""
    scales, width = np.sqrt(gram.diagonal() / rows), len(gram)
    correlation, found = gram / rows / np.outer(scales, scales), np.zeros((0, width))
    spectrum, plain = np.linalg.eigvalsh(correlation)[::-1], _Ties(correlation, found, rows)
    best = plain
    for count in range(1, min(MOST_FACTORS, width // COLUMNS_PER_FACTOR, rows // (2 * width)) + 1):
        if spectrum[count - 1] < 1.5 * (1 + (width / rows) ** 0.5) ** 2:  # well past the edge of noise
            break
        ties = _Ties(correlation, _factor_analysis(correlation, count), rows)
        # A few columns, from the most loaded to the least, are enough to show that a guess only adds ties.
        loaded = np.argsort(-np.square(ties.cross).sum(axis=0).round(9), kind="stable").tolist()
        few = loaded[:: max(width // FEW, 1)]
        if (
            plain.count(few) < ties.count(few)
            or plain.count(loaded) - ties.count(loaded) < PROMISING * ties.cross.size
        ):
            break
        for _ in range(ROUNDS):
            ties = _Ties(correlation, ties.better_weights(), rows, ties.chosen)
        if ties.count(loaded) + ties.cross.size <= (best.count(loaded) + best.cross.size) * (
            1 - SPARSER / width**0.5
        ):
            found, best = ties.better_weights(), ties
    return np.asarray(found * np.sign((found**3).sum(axis=1, keepdims=True)) / scales)


def _factor_analysis(correlation: Floats, count: int) -> Floats:
    """The weights if the columns had no ties of their own, by principal axes."""
    unique, largest = np.full(len(correlation), 0.5), (len(correlation) - count, len(correlation) - 1)
    for _ in range(5):
        values, vectors = eigh(correlation - np.diag(unique), subset_by_index=largest)
        loadings = (vectors * np.sqrt(np.maximum(values, 0))).T[::-1]
        unique = np.clip(1 - (loadings**2).sum(axis=0), 0.1, 1)
    return _normalised(loadings / unique, np.eye(count) + loadings / unique @ loadings.T)


class _Ties:
    """The other columns that each one needs beside some factors. A search starts from `earlier` ones."""

    def __init__(
        self, correlation: Floats, weights: Floats, rows: int, earlier: Mapping[int, Chosen] | None = None
    ) -> None:
        self._rows, self._width, self._earlier = rows, len(correlation), earlier or {}
        self.chosen: dict[int, Chosen] = {}
        self.cross = weights @ correlation
        self._spread = self.cross @ weights.T + np.eye(len(weights))
        self._joint = np.block([[correlation, self.cross.T], [self.cross, self._spread]])
        self._factors = [*range(self._width, len(self._joint))]
        self._gram = Gram([(1, rows * self._joint)], self._joint[:0], self._factors, rows)
        self._layout = Layout([[each] for each in range(self._width)])

    def count(self, columns: Iterable[int]) -> int:
        return sum(len(self._of(column)) for column in columns)

    def better_weights(self) -> Floats:
        pulls = np.zeros_like(self.cross)
        for column in range(self._width):
            members = [*self._factors, *self._of(column), column]
            last = ridged_root(self._joint[members][:, members], 1e3 * TINY)[-1]
            pulls[:, column] = -last[-1] * last[: len(pulls)]
        precision = (np.eye(len(pulls)) + pulls @ self.cross.T) @ np.linalg.inv(self._spread)
        return _normalised(pulls, (precision + precision.T) / 2)

    def _of(self, column: int) -> Chosen:
        if column not in self.chosen:
            moments = Moments(self._gram, self._layout, column, self._rows, self._rows - 1)
            search = Stepwise(moments, np.where(np.arange(self._width) == column, np.inf, PRICE))
            start = self._earlier[column] if column in self._earlier else self._indispensable(column)
            self.chosen[column] = search.best(chosen=start)
        return self.chosen[column]

    def _indispensable(self, column: int) -> Chosen:
        """Without earlier ones, it starts from the ties that show even beside all other columns."""
        gains = (self._rows - self._width) * self._shares[column, : self._width]
        clear = frozenset(np.flatnonzero(gains > 2 * PRICE).tolist()) - {column}
        return clear if len(clear) < MOST_TERMS / 2 else frozenset()

    @cached_property
    def _shares(self) -> Floats:
        return partial_shares(self._joint, 1e-6)


def _normalised(pulls: Floats, precision: Floats) -> Floats:
    """The weights of factors with these entries in the joint precision matrix."""
    values, vectors = np.linalg.eigh(precision)
    return np.asarray((vectors / np.sqrt(np.maximum(values, 1e-9))).T[::-1] @ pulls)
