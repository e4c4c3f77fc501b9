"""Orthonormal columns from their Gram matrix, whether or not some columns repeat others."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import accumulate, pairwise, starmap

import numpy as np
from scipy.linalg.blas import dtrmm
from scipy.linalg.lapack import dpotrf, dtrtri

from trcd_asp.tables.dataset import Floats

TINY = 1e-12
"""A share of a column's variance below this is rounding error."""

BLOCK_CELLS = 120_000
"""Large arrays are taken in blocks of about this size, which stay in the processor's cache."""


def whitening(gram: Floats, rows: float) -> Floats:
    """The map that makes columns of variance 1 on so many rows orthonormal.

    Each new column is made of one column and those before it. One that only repeats them is dropped.
    """
    if (root := inverse_cholesky(gram, rows)) is not None:
        return root
    scaling, rank = np.zeros(gram.shape), 0
    for end in range(1, len(gram) + 1):
        before, leading, rest = scaling[:rank, :end], gram[:end, :end], np.zeros(end)
        rest[-1] = 1
        rest -= before @ leading[-1] @ before
        rest -= before @ (leading @ rest) @ before  # the rounding error, which near repeats make large
        if (variance := rest @ leading @ rest) > TINY * rows * (rest @ rest):
            scaling[rank, :end], rank = rest / np.sqrt(variance), rank + 1
    return scaling[:rank]


def independent(gram: Floats, rows: float) -> list[int]:
    """The columns that do not repeat those before them."""
    return [int(np.flatnonzero(weights)[-1]) for weights in whitening(gram, rows)]


def ridged_root(gram: Floats, ridge: float) -> Floats:
    """The inverse Cholesky factor once each column has this much noise, which keeps every column.

    The noise may be added to `gram` itself, and grows until it outweighs the rounding error.
    """
    gram = np.ascontiguousarray(gram)
    while len(gram):
        diagonal = gram.ravel()[:: len(gram) + 1]
        diagonal += ridge
        factor, failed = dpotrf(gram, 1)
        if not failed:
            return np.asarray(dtrtri(factor, 1, 0, 1)[0])
        ridge *= 10
    return gram


def partial_shares(gram: Floats, ridge: float) -> Floats:
    """The squared correlation of each two columns given all others."""
    root = ridged_root(gram.copy(), ridge)
    squares = np.square(root.T @ root)
    return np.asarray(squares / np.sqrt(np.outer(squares.diagonal(), squares.diagonal())))


def mapped(root: Floats, columns: Floats) -> Floats:
    """A lower triangular matrix times some columns, which may be overwritten."""
    if len(root) < 30:
        return np.asarray(root.dot(columns))
    return np.asarray(dtrmm(1.0, root, columns.T, side=1, lower=1, trans_a=1, overwrite_b=1).T)


def inner_products(columns: Floats) -> Floats:
    """Their Gram matrix. BLAS's routine for one is slow on a few columns."""
    if len(columns) <= 8 and columns.size <= BLOCK_CELLS:
        return np.asarray(np.vecdot(columns[:, None], columns))
    return np.asarray(columns.dot(columns.T))


def joint_products(blocks: Sequence[Floats]) -> Floats:
    """The same for several blocks of columns, which are never copied whole."""
    if len(blocks) == 1:
        return inner_products(blocks[0])
    step = max(BLOCK_CELLS // max(sum(map(len, blocks)), 1), 2_000)
    pieces = ([each[:, at : at + step] for each in blocks] for at in range(0, blocks[0].shape[1] + 1, step))
    return np.asarray(sum(inner_products(np.concatenate(piece)) for piece in pieces))


def orthonormal(columns: Floats, rows: float) -> Floats:
    """Orthonormal columns that span the same space."""
    return np.asarray(whitening(inner_products(columns), rows).dot(columns))


def beyond(basis: Floats, columns: Floats) -> Floats:
    """The residuals of columns on an orthonormal basis."""
    fitted = columns.dot(basis.T).dot(basis)
    return np.asarray(np.subtract(columns, fitted, out=fitted))


def slices(blocks: Iterable[Sized], start: int = 0) -> Iterator[slice]:
    """Where each block of columns lies once they are stacked."""
    return starmap(slice, pairwise(accumulate(map(len, blocks), initial=start)))


def inverse_cholesky(gram: Floats, rows: float) -> Floats | None:
    """The same map, found quickly; None if a column may repeat others."""
    if len(gram) <= 1:
        return gram**-0.5 if not len(gram) or gram.item() > TINY * rows else None
    factor, failed = dpotrf(gram, lower=True)
    if failed:
        return None
    root: Floats = dtrtri(factor, lower=True)[0]
    return root if np.vdot(root, root) * TINY * rows < 1 else None
