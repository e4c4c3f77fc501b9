"""The one sandwich variance, for tests and effects.

An estimate is a weighted sum w'y of the outcome's rows, where w has length 1. Its variance is the classical
s^2, times a design effect for each way in which the rows fall short of being alike and independent:

- unequal spread, by MacKinnon and White's HC3 (1985): sum of w_i^2 e_i^2 / (1 - h_i)^2, over s^2;
- tied rows, by the dependence kernel;
- the correction for Nickell's bias, which is itself estimated.

None counts as less than 1. Each is estimated, so Satterthwaite's approximation (1946) gives the degrees of
freedom: a design effect f with u of its own adds (1 - 1/f)^2 / u to their inverse.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Path
from trcd_asp.stats.kernels import ties
from trcd_asp.stats.settings import FEWEST_UNITS, NICKELL_INFLATION, RANK_TOLERANCE, SPENT_UNITS
from trcd_asp.stats.space import Space
from trcd_asp.tables.dataset import Floats


class DesignEffect(NamedTuple):
    """How many times a variance exceeds the classical one, for each column of weights and of residuals."""

    factor: Floats
    doubt: Floats
    """What estimating it adds to the inverse of the degrees of freedom."""

    @classmethod
    def estimated(cls, factor: Floats, units: Floats | float = np.inf) -> "DesignEffect":
        """From so many independent units."""
        return cls(factor, (1 - 1 / factor) ** 2 / units)

    def times(self, other: "DesignEffect") -> "DesignEffect":
        return DesignEffect(self.factor * other.factor, self.doubt + other.doubt)

    def freedom(self, free: int) -> Floats:
        """Satterthwaite's degrees of freedom, where the classical variance has so many."""
        return np.asarray(np.minimum(1 / (self.doubt + (1 - (1 - 1 / self.factor) ** 2) / free), free))


def design_effect(
    space: Space,
    paths: Iterable[Path],
    weights: Floats,
    noise: Floats,
    leverage: Floats,
    free: int,
    corrections: Floats | None = None,
) -> DesignEffect:
    """For columns of weights, each of length 1, that come from variables on these paths.

    `noise` holds the residuals of the whole fit, `leverage` its hat values and `free` its degrees of freedom.
    `corrections` is the part of the weights that was added against Nickell's bias.
    """
    found = _unequal_spread(space, weights, noise, leverage, free)
    if tied := ties(space.frame, paths, weights, noise, space.free + 1):
        spare = np.maximum(tied.units - SPENT_UNITS, tied.units / 3)[:, None]
        factor = 1 + tied.excess * tied.units[:, None] / spare
        found = found.times(DesignEffect.estimated(factor, np.maximum(spare, FEWEST_UNITS)))
    if corrections is not None:
        share = np.vecdot(corrections, corrections)[:, None]
        found = found.times(DesignEffect.estimated(1 + NICKELL_INFLATION * share))
    return found


def _unequal_spread(
    space: Space, weights: Floats, noise: Floats, leverage: Floats, free: int
) -> DesignEffect:
    """Absorbed groups shrink each residual. That is undone once, on average, and not twice as HC3 would."""
    rows, squares = len(space.frame), np.square(weights)
    kept = (space.free + 1) / rows
    jackknifed = np.square(noise / np.maximum(1 - 1 / rows - leverage / kept, RANK_TOLERANCE**0.5))
    classical = np.maximum(np.vecdot(noise, noise), RANK_TOLERANCE) / free
    factor = np.maximum(squares @ jackknifed.T / classical / kept, 1)
    return DesignEffect.estimated(factor, 1 / np.vecdot(squares, squares)[:, None])
