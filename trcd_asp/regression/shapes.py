"""The ways in which causes may enter a regression, and their columns."""

from typing import Any, Literal, NamedTuple

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.regression.regressors import Mask, Regressor, Regressors
from trcd_asp.regression.whitening import inner_products, whitening
from trcd_asp.tables.dataset import Floats

MOST_CODES = 12
"""A number with no more distinct values may be a code, so its curve can take any value at each."""

HIGHEST_DEGREE = 12
"""A curve gets more columns with more rows, up to about so many."""

ROWS_PER_COLUMN = 20
"""A product of labels needs this many rows for each of its columns and each of the effect's."""


class Shape(NamedTuple):
    """One term of a regression.

    All but a line add to the lines of their variables. A flag marks empty sets, and a shock is the
    mean of an attribute in the period that a set comes from.
    """

    kind: Literal["line", "curve", "product", "change", "mean", "flag", "shock"]
    variables: tuple[Variable, ...]
    detail: Any = None
    """The period from which a changed slope holds, the grouping of a mean, or the fineness of a curve."""


def line(variable: Variable) -> Shape:
    return Shape("line", (variable,))


def product(first: Variable, second: Variable) -> Shape:
    return Shape("product", tuple(sorted((first, second))))


def shape_columns(regressors: Regressors, shape: Shape, rows: slice = slice(None)) -> Floats:
    """The columns of a shape. It may have none."""
    first, last = regressors[shape.variables[0]], regressors[shape.variables[-1]]
    values = first.values[:, rows]
    match shape.kind:
        case "line":
            return values
        case "flag":
            return np.array([first.empty], float)[:, rows]
        case "shock":
            return regressors.shocks(shape.variables[0])[:, rows]
        case "curve":
            return curve(values, first.present[rows], shape.detail or 1)
        case "change":
            time = regressors.layout(shape.variables[0].path.base)[1]
            return np.asarray(values * (time[rows] >= shape.detail))
    if len(values) * len(last.values) * ROWS_PER_COLUMN > np.count_nonzero(first.usable & last.usable):
        return values[:0]
    return np.asarray((values[:, None] * last.values[:, rows]).reshape(-1, values.shape[1]))


def is_coded(part: Regressor) -> bool:
    """Whether an attribute has labels, or so few values that they may stand for labels."""
    return len(part.values) != 1 or len(_distinct(_known(part.values, part.present))) <= MOST_CODES


def _known(values: Floats, present: Mask) -> Floats:
    return np.asarray(values[0] if present.all() else values[0, present])


def _distinct(values: Floats) -> Floats:
    """Of standardised values, or of a glimpse of very many."""
    glimpse = np.sort(values[:: len(values) // 10_000 + 1])
    return np.concatenate([glimpse[:1], glimpse[1:][glimpse[1:] - glimpse[:-1] > 1e-9]])


def curve(values: Floats, present: Mask, fineness: int = 1) -> Floats:
    """For one standardised column: uncorrelated columns for what a smooth curve adds to a line.

    They span a parabola, and a polynomial in a bounded function of the value, which no outlier can bend.
    """
    if len(values) != 1 or not present.any():
        return values[:0]
    known = np.ascontiguousarray(_known(values, present))
    codes = _distinct(known)
    if len(codes) <= MOST_CODES:
        basis = np.vstack([np.ones_like(known), known, np.abs(known - codes[2:, None]) < 1e-9])
    else:
        low, middle, high = codes[[len(codes) // 6, len(codes) // 2, -len(codes) // 6]]
        scaled = (known - middle) * (1.5 / (high - low))
        degree = fineness * min(max(round(len(known) ** 0.2), 4), HIGHEST_DEGREE)
        basis = np.empty((degree + 3, len(known)))
        _chebyshev(scaled / np.sqrt(1 + scaled * scaled), basis[2:])
        basis[0], basis[1], basis[2] = 1, known, known * known
    spanned = (whitening(inner_products(basis), 1e3 * len(known))[2:] * np.sqrt(len(known))).dot(basis)
    if len(known) == len(present):
        return np.asarray(spanned)
    columns = np.zeros((len(spanned), len(present)))
    columns[:, present] = spanned
    return columns


def _chebyshev(values: Floats, polynomials: Floats) -> None:
    """Fill in those of degree 0, 1 and so on. numpy's own would copy them several times."""
    polynomials[0], polynomials[1], twice = 1, values, 2 * values
    for before, last, new in zip(polynomials, polynomials[1:], polynomials[2:], strict=False):
        np.subtract(np.multiply(twice, last, out=new), before, out=new)
