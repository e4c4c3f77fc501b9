"""A few rows that stand for all those of a large table, in any straight regression among its columns."""

from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np

from trcd_asp.regression.whitening import TINY, slices
from trcd_asp.tables.dataset import Floats

K = TypeVar("K")

ROWS, ROWS_PER_COLUMN = 1_200, 5


def digest_rows(columns: int) -> int:
    """About how many rows stand for so many columns."""
    return ROWS + ROWS_PER_COLUMN * columns


class Digest(Generic[K]):
    """A weighted sample of the rows, adjusted so that its columns have the inner products of all rows.

    So slopes and correlations are exact, and only what is read from the residuals' spread is estimated. That
    rests most on the rows with extreme values, which are therefore the likeliest to be taken.
    """

    def __init__(self, blocks: Mapping[K, Floats], gram: Floats) -> None:
        columns = [column for block in blocks.values() for column in block]
        extremes, powers = np.ones((2, len(columns[0])))
        for column in columns:
            extremes += np.square(np.square(column, out=powers), out=powers)
        chances = np.minimum(extremes * (digest_rows(len(columns)) / extremes.sum()), 1)
        (rows,) = (np.random.default_rng(0).random(len(chances)) < chances).nonzero()
        self.chances: Floats = chances[rows]
        """That each row had to be taken."""
        sample, ridge = (
            np.array([column[rows] for column in columns]) / np.sqrt(self.chances),
            TINY * len(chances) / 100,
        )
        # The symmetric roots make the adjustment the same in any order of the columns.
        adjusted = _power(gram, 0.5, ridge) @ _power(sample @ sample.T, -0.5, ridge) @ sample
        self._columns: dict[K, Floats] = {
            key: adjusted[at] for key, at in zip(blocks, slices(blocks.values()), strict=True)
        }

    def __getitem__(self, key: K) -> Floats:
        return self._columns[key]


def _power(gram: Floats, power: float, least: float) -> Floats:
    """Within the directions that have more than the `least` variance."""
    variances, directions = np.linalg.eigh(gram)
    directions = directions[:, variances > least]
    return np.asarray(directions * variances[variances > least] ** power @ directions.T)
