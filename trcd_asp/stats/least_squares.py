"""Least squares by projection, with one tolerance for rank.

By the theorem of Frisch, Waugh and Lovell, a coefficient is the slope between what the other columns leave
of each side. So a fit is an orthonormal basis Q of those columns, and the residuals X - X Q'Q.
"""

from collections.abc import Iterable, Sized
from itertools import accumulate, pairwise, starmap

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf, dtrtri

from trcd_asp.stats.settings import RANK_TOLERANCE
from trcd_asp.tables.dataset import Floats

Mask = NDArray[np.bool_]


def whitening(gram: Floats, scale: float) -> Floats:
    """The map that makes columns with this Gram matrix orthonormal. It has a row for each of their rank.

    `scale` is a column's sum of squares before anything was taken out of it.
    """
    least = RANK_TOLERANCE * scale
    if len(gram) <= 1:
        return gram**-0.5 if gram.sum() > least else gram[:0]
    root = inverse_cholesky(gram)
    if root is not None and np.vdot(root, root) * least < 1:
        return root
    variances, directions = np.linalg.eigh(gram)
    kept = variances > least
    return np.asarray((directions[:, kept] / np.sqrt(variances[kept])).T)


def inverse_cholesky(gram: Floats) -> Floats | None:
    """The inverse of the lower Cholesky factor; None unless the matrix is positive definite."""
    factor, failed = dpotrf(gram, lower=True)
    return None if failed else np.asarray(dtrtri(factor, lower=True)[0])


def orthonormal(columns: Floats, scale: float | None = None) -> Floats:
    """A basis of these columns. Without a `scale`, they are taken to have had a variance of 1."""
    return whitening(columns @ columns.T, columns.shape[1] if scale is None else scale) @ columns


def residuals(columns: Floats, basis: Floats) -> Floats:
    """What an orthonormal basis leaves of some columns."""
    return columns - (columns @ basis.T) @ basis if len(basis) else columns


def extended(basis: Floats, columns: Floats, scale: float | None = None) -> Floats:
    """An orthonormal basis, and then one for what further columns add to it."""
    return np.concatenate([basis, orthonormal(residuals(columns, basis), scale)]) if len(columns) else basis


def coefficients(outputs: Floats, inputs: Floats) -> Floats:
    """Outputs by inputs. Where inputs of variance 1 repeat each other, the solution of least length."""
    scaling = whitening(inputs @ inputs.T, inputs.shape[1])
    return outputs @ inputs.T @ scaling.T @ scaling


def leverage(basis: Floats) -> Floats:
    """The diagonal of the hat matrix."""
    return np.asarray(np.einsum("cr,cr->r", basis, basis))


def share_of(part: Floats, whole: Floats) -> float:
    """The ratio of two sums of squares."""
    return float(np.vdot(part, part)) / max(float(np.vdot(whole, whole)), RANK_TOLERANCE)


def slices(blocks: Iterable[Sized], start: int = 0) -> list[slice]:
    """Where each block of columns lies once they are stacked."""
    return [*starmap(slice, pairwise(accumulate(map(len, blocks), initial=start)))]
