"""Many small tests of lines at once. Alone, each would spend most of its time between array operations."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from trcd_asp.citests.covariance import least, students, widenings
from trcd_asp.citests.fit import BENT_SHARE, NEEDED
from trcd_asp.citests.protocol import Outcome
from trcd_asp.model.paths import Path, Variable
from trcd_asp.regression.design import Context, Designs, Frame
from trcd_asp.regression.regressors import Mask
from trcd_asp.regression.shapes import Shape, line
from trcd_asp.regression.stepwise import FEWEST_FREE
from trcd_asp.regression.whitening import BLOCK_CELLS
from trcd_asp.tables.dataset import Floats

DISTINCT = 1e-4
"""A column with a smaller share of its variance beyond the earlier ones needs the care of a `Fit`."""


class Batch(NamedTuple):
    """What the tests of one batch have in common."""

    frame: Frame
    ties: Path
    """The path through which their causes tie the rows."""
    width: int
    """How many columns each has."""
    curve: int | None
    """How many the curve of each cause has; None if no bend is tried."""


Lines = tuple[Variable | Context, ...]
"""One test: its design, and then a cause and an effect of one column each."""


def line_outcomes(
    designs: Designs, batch: Batch, tests: Mapping[int, Lines]
) -> Iterator[tuple[int, Outcome]]:
    """What a `Fit` would say, with each test's number.

    A test that needs one is left out: its columns repeat each other, or a bend of its cause shows promise.
    """
    frame, space = batch.frame, designs.space(batch.frame)
    rows, free = space.count, space.count - space.absorbed - batch.width + 1
    if free < FEWEST_FREE:
        return
    columns_of = cache(
        lambda each: designs.columns(frame, line(each) if isinstance(each, Variable) else each)
    )
    curve_of = cache(lambda each: designs.raw(frame.item, Shape("curve", (each,))))
    scale_of = cache(lambda each: designs.regressors[each].scaling.item())
    numbers = np.array([*tests])
    shape = -1, batch.width, columns_of(tests[numbers[0]][-1]).shape[1]
    for start in range(0, len(tests), step := BLOCK_CELLS // (shape[1] * shape[2]) + 1):
        block = [*map(tests.__getitem__, numbers[start : start + step].tolist())]
        columns = np.concatenate([*map(columns_of, chain(*block))]).reshape(shape)
        roots, sound = _roots(np.vecdot(columns[:, None], columns[:, :, None]), rows)
        basis = np.linalg.inv(roots) @ columns
        if batch.curve is not None:
            curves = np.array([curve_of(test[-2]) for test in block])
            sound &= ~_promising(columns, curves, basis[:, -1:], rows)
        if not sound.all():
            basis, roots, block = basis[sound], roots[sound], [*compress(block, sound)]
        if not block:
            continue
        leverage = np.einsum("tcr,tcr->tr", basis[:, :-2], basis[:, :-2])
        found = widenings(designs, frame, batch.ties, basis[:, -2:-1], basis[:, -1:], leverage)
        spreads = np.hypot(roots[:, -1, -2], roots[:, -1, -1])
        units = spreads / roots[:, -2, -2] * [scale_of(test[-2]) / scale_of(test[-1]) for test in block]
        outcomes = students(roots[:, -1, -2] / spreads, rows, free, found, units)
        if batch.curve is not None:
            outcomes = (least([(outcome, 1 - BENT_SHARE)]) for outcome in outcomes)
        yield from zip(numbers[start : start + step][sound].tolist(), outcomes, strict=True)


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
