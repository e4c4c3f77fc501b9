"""Moran's mean and variance (Cliff and Ord 1981), for an attribute against its peers' values of the same.

With peers' values W y, the inner product y'W y has the variance tr(WW') + tr(WW), since a pair of peers may
count from both ends. And what was taken out of the rows, P y, holds each row's own value, which lowers its
mean by tr(PW). Both traces come from random probes, as W may be too large to hold.
"""

from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.stats.least_squares import residuals, share_of
from trcd_asp.stats.settings import PROBES, RANK_TOLERANCE
from trcd_asp.stats.space import Space
from trcd_asp.tables.dataset import Floats


class Moran(NamedTuple):
    bias: Floats
    """To add to each correlation."""
    factor: float
    """Of the variance."""


def among_peers(space: Space, basis: Floats, x: Variable, scaling: Floats, effect: Floats) -> Moran | None:
    """None unless `x` is the value of a row's peers. It counts as far as the effect shares in that.

    `scaling` makes the residuals of `x` orthonormal, and `effect` holds those of the effect.
    """
    frame, path = space.frame, x.path
    if x.canonical or path.lag or path.item != path.base:
        return None
    values = frame.aggregate(x.owner).values
    if len(values) != frame[x].scaling.shape[1]:
        values = np.concatenate([1 - values, values])
    own = np.nan_to_num(frame[x].standardised(values))
    own = scaling @ residuals(space.absorb(own), basis)
    shared = own @ effect.T
    inside, mutual = frame.keep(("Moran", space.groupings, x), lambda: _traces(space, x))
    share = share_of(shared, own)
    return Moran(shared * inside / max(space.free, 1), float(1 + mutual * share))


def _traces(space: Space, x: Variable) -> tuple[float, float]:
    """tr(PW), and tr(WW) over tr(WW')."""
    frame, summed = space.frame, space.frame.source.column(x).aggregate == "sum"
    blocks = [*frame.source.sets.blocks(x.path, frame.rows)]

    def peers(columns: Floats) -> Floats:
        table = np.zeros((len(frame.table), len(columns)))
        table[frame.rows] = columns.T
        totals = (each.total(table) / (1 if summed else np.maximum(each.size, 1)[:, None]) for each in blocks)
        return np.concatenate([*totals]).T

    probes = np.random.default_rng(0).choice([-1.0, 1.0], (PROBES, len(frame)))
    present, once, taken = frame[x].present, peers(probes), np.zeros_like(probes)
    absorb = Space(frame.where(present), space.groupings).absorb  # an empty set has no part in the means
    taken[:, present] = probes[:, present] - absorb(probes[:, present])
    inside = absorb.rank * np.vdot(taken, peers(taken)) / max(np.vdot(taken, taken), RANK_TOLERANCE)
    mutual = np.vdot(probes, peers(once)) / max(np.vdot(once, once), RANK_TOLERANCE)
    return float(inside), float(np.clip(mutual, 0, 1))
