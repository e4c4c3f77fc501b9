"""Many small tests of lines at once. Alone, each would spend most of its time between array operations."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from trcd_asp.citests.bending import NEEDED
from trcd_asp.citests.covariance import least, students, widenings
from trcd_asp.citests.fit import BENT_SHARE
from trcd_asp.citests.protocol import Outcome
from trcd_asp.model.paths import Path, Variable
from trcd_asp.regression.design import Context, Designs, Frame
from trcd_asp.regression.regressors import Mask
from trcd_asp.regression.shapes import Shape, line
from trcd_asp.regression.stepwise import FEWEST_FREE
from trcd_asp.regression.whitening import BLOCK_CELLS, inner_products, slices
from trcd_asp.tables.dataset import Floats, Integers

DISTINCT = 1e-4
"""A column with a smaller share of its variance beyond the earlier ones needs the care of a `Fit`."""

PAIRS_PER_TEST = 200
"""Tests share one Gram matrix as long as it has no more entries for each."""


class Kind(NamedTuple):
    """What the tests of one block have in common."""

    ties: Path
    """The path through which their causes tie the rows."""
    curve: int | None
    """How many columns the curve of each cause has; None if no bend is tried."""


class LineTest(NamedTuple):
    """One test."""

    number: int
    kind: Kind
    terms: tuple[Variable | Context, ...]
    """Its design, and then a cause and an effect of one column each."""


def line_outcomes(designs: Designs, frame: Frame, tests: Sequence[LineTest]) -> Iterator[tuple[int, Outcome]]:
    """What a `Fit` would say, with each test's number.

    A test that needs one is left out: its columns repeat each other, or a bend of its cause shows promise.
    """
    terms = dict.fromkeys(chain.from_iterable(test.terms for test in tests))
    if len(terms) ** 2 > PAIRS_PER_TEST * len(tests) and len(tests) > 1:
        for half in (tests[: len(tests) // 2], tests[len(tests) // 2 :]):
            yield from line_outcomes(designs, frame, half)
        return
    blocks = designs.blocks(frame, [line(each) if isinstance(each, Variable) else each for each in terms])
    places = {term: range(at.start, at.stop) for term, at in zip(terms, slices(blocks), strict=True)}
    alike = defaultdict[tuple[Kind, int], list[tuple[LineTest, list[int]]]](list)
    for test in tests:
        columns = [*chain.from_iterable(map(places.__getitem__, test.terms))]
        alike[test.kind, len(columns)].append((test, columns))
    table = _Table(designs, frame, np.concatenate(blocks))
    for (kind, _), some in alike.items():
        yield from table.outcomes(kind, [test for test, _ in some], np.array([each for _, each in some]))


class _Table:
    """The columns of some tests."""

    def __init__(self, designs: Designs, frame: Frame, columns: Floats) -> None:
        self._designs, self._frame, self._columns = designs, frame, columns
        self._gram, self._space = inner_products(columns), designs.space(frame)
        self._scale = cache(lambda variable: designs.regressors[variable].scaling.item())
        self._curve = cache(lambda variable: designs.raw(frame.item, Shape("curve", (variable,))))

    def outcomes(self, kind: Kind, tests: list[LineTest], places: Integers) -> Iterator[tuple[int, Outcome]]:
        """Of tests with equally many columns, at these places."""
        rows, width = self._space.count, places.shape[1]
        if (free := rows - self._space.absorbed - width + 1) < FEWEST_FREE:
            return
        roots, sound = _roots(self._gram[places[:, :, None], places[:, None]], rows)
        maps, spreads = np.linalg.inv(roots), np.hypot(roots[:, -1, -2], roots[:, -1, -1])
        correlations, units = roots[:, -1, -2] / spreads, spreads / roots[:, -2, -2]
        units *= [self._scale(test.terms[-2]) / self._scale(test.terms[-1]) for test in tests]
        step, (remaining,) = BLOCK_CELLS // (width * self._columns.shape[1]) + 1, sound.nonzero()
        for block in (remaining[start : start + step] for start in range(0, len(remaining), step)):
            basis = maps[block] @ (columns := self._columns.take(places[block], axis=0))
            if kind.curve is not None:
                curves = np.array([self._curve(tests[at].terms[-2]) for at in block])
                if not (plain := ~_promising(columns, curves, basis[:, -1:], rows)).any():
                    continue
                basis, block = basis[plain], block[plain]
            leverage = np.einsum("tcr,tcr->tr", basis[:, :-2], basis[:, :-2])
            found = widenings(self._designs, self._frame, kind.ties, basis[:, -2:-1], basis[:, -1:], leverage)
            outcomes = students(correlations[block], rows, free, found, units[block])
            for at, outcome in zip(block.tolist(), outcomes, strict=True):
                yield tests[at].number, outcome if kind.curve is None else least([(outcome, 1 - BENT_SHARE)])


def _roots(grams: Floats, rows: int) -> tuple[Floats, Mask]:
    """Their Cholesky factors, and which are sound."""
    with suppress(np.linalg.LinAlgError):
        roots = np.asarray(np.linalg.cholesky(grams))
        return roots, roots.diagonal(0, 1, 2).min(axis=1) ** 2 > DISTINCT * rows
    regular = np.linalg.eigvalsh(grams)[:, :1, None] > 1e-10 * rows
    return _roots(np.where(regular, grams, np.eye(grams.shape[1]) * DISTINCT), rows)


def _promising(columns: Floats, curves: Floats, noise: Floats, rows: int) -> Mask:
    """Whether the noise calls for the cause's curve, or for its product with itself or the design."""
    products = columns[:, :-1] * columns[:, -2:-1]
    spreads = np.vecdot(products, products) - products.sum(axis=2) ** 2 / rows
    statistics = np.vecdot(products, noise) ** 2 * rows / np.maximum(spreads, DISTINCT * rows)
    curved = chdtrc(max(curves.shape[1], 1), np.square(np.vecdot(curves, noise)).sum(axis=1))
    return np.asarray(np.minimum(chdtrc(1, statistics.max(axis=1)), curved) < NEEDED)
