"""Score tests of every product of a term and a factor, against the residuals of many effects at once."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from trcd_asp.regression.whitening import slices
from trcd_asp.tables.dataset import Integers

Singles = NDArray[np.float32]
Numbers = NDArray[np.floating[Any]]

BLOCK_CELLS = 500_000
"""The effects are taken in groups, whose products with their factors have about this size."""


class Stack:
    """Some columns, and which of them belong to each term."""

    def __init__(self, values: Numbers, columns: Sequence[range | slice]) -> None:
        self.values: Singles = values.astype(np.float32, copy=False)
        self.columns = [range(each.start, each.stop) for each in columns]
        self.starts = np.array([each.start for each in columns], int)
        self.widths = np.array([*map(len, self.columns)], int)

    @cached_property
    def squares(self) -> Singles:
        return np.square(self.values)


class Asked(NamedTuple):
    """What to try against one effect."""

    noise: Singles
    terms: Integers
    factors: Sequence[int]
    level: float
    largest: float
    """The most degrees of freedom that a product may take."""


def notable(
    terms: Stack, factors: Stack, asked: Mapping[int, Asked]
) -> Iterator[tuple[int, int, int, float]]:
    """The effect, term and factor of each product that reaches its level, and the p-value.

    That rests on White's variance, which is found only for effects that have a product under the plain one.
    """
    columns = {key: [*chain(*map(factors.columns.__getitem__, each.factors))] for key, each in asked.items()}
    if not (len(terms.values) and (used := sorted({*chain(*columns.values())}))):
        return
    spreads = dict(zip(used, factors.squares[used] @ terms.squares.T + 1e-20, strict=True))
    for weights in _groups(factors, asked, columns):
        squares = np.square(np.concatenate([*weights.values()]) @ terms.values.T)
        for key, at in zip(weights, slices(weights.values()), strict=True):
            each, shape = asked[key], (-1, len(columns[key]), len(terms.values))
            variances = np.vecdot(each.noise, each.noise)[:, None, None] / each.noise.shape[1] + 1e-20
            plain = squares[at].reshape(shape) / variances / np.array([*map(spreads.get, columns[key])])
            if _reaching(plain, terms, factors, each):
                robust = squares[at] / (np.square(weights[key]) @ terms.squares.T + 1e-20)
                yield from ((key, *found) for found in _reaching(robust.reshape(shape), terms, factors, each))


def _groups(
    factors: Stack, asked: Mapping[int, Asked], columns: Mapping[int, list[int]]
) -> Iterator[dict[int, Singles]]:
    """Each column of an effect's noise times each of its factors, for a few effects at a time."""
    group, cells = dict[int, Singles](), 0
    for key, each in asked.items():
        if columns[key]:
            group[key] = (each.noise[:, None] * factors.values[columns[key]]).reshape(-1, each.noise.shape[1])
            if (cells := cells + group[key].size) > BLOCK_CELLS:
                yield group
                group, cells = {}, 0
    if group:
        yield group


def _reaching(
    statistics: Numbers, terms: Stack, factors: Stack, asked: Asked
) -> list[tuple[int, int, float]]:
    """The term, factor and p-value of each, given the squared z-scores by noise, factor and column."""
    rows, columns = factors.widths[asked.factors], terms.widths[asked.terms]
    totals = _totals(statistics.sum(axis=0), rows.cumsum() - rows, rows)
    totals = _totals(totals.T, terms.starts[asked.terms], columns)
    sizes = np.outer(columns * len(statistics), rows)
    found = ((totals > sizes + 6) & (sizes <= asked.largest)).nonzero()  # no other needs a p-value
    p_values = chdtrc(sizes[found], totals[found])
    return [
        (int(asked.terms[found[0][at]]), asked.factors[found[1][at]], float(p_values[at]))
        for at in np.flatnonzero(p_values < asked.level)
    ]


def _totals(values: Numbers, starts: Integers, widths: Integers) -> Numbers:
    """The sums of these runs of rows."""
    if (widths == 1).all():
        return values[starts]
    running = np.concatenate([np.zeros((1, *values.shape[1:])), values.cumsum(axis=0, dtype=float)])
    return np.asarray(running[starts + widths] - running[starts])
