"""What an instance's earlier rows say of it, as one weighted mean."""

import numpy as np
from scipy.linalg.lapack import dtbtrs

from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import PERIOD
from trcd_asp.stats.frame import Frame, compact
from trcd_asp.stats.least_squares import Mask
from trcd_asp.stats.space import Space
from trcd_asp.tables.dataset import Floats, Integers


def smoothed_pasts(frame: Frame, variable: Variable, decay: float) -> Floats:
    """Holders by columns by rows. The first holder is the row's instance, and a link's participants follow.

    A value k periods back has the weight decay^(k - 1), and one more value of 0 shrinks a mean of few.
    Where there are several instances, each value is taken from its period's mean.
    """

    def build() -> Floats:
        whole = frame.keep(smoothed_pasts, lambda: _whole_lives(frame))
        values = frame[variable].standardised(whole.aggregate(variable).values)
        present = np.asarray(~np.isnan(values).any(axis=0))
        values = np.where(present, values, 0)
        if whole.instance.any():
            values[:, present] = Space(whole.where(present), (PERIOD,)).absorb(values[:, present])
        means = [_smoothed(values, present, codes, whole.time, decay) for codes in _holders(whole)]
        return np.array(means)[:, :, np.searchsorted(whole.rows, frame.rows)]

    return frame.keep((smoothed_pasts, variable, decay), build)


def _whole_lives(frame: Frame) -> Frame:
    """A frame leaves out the rows without a past, which are the past of others."""
    if frame.unit == "period":
        return frame
    instance = frame.table.instance
    return frame.frames.on(frame.item, np.flatnonzero(np.isin(instance, instance[frame.rows])))


def _holders(frame: Frame) -> list[Integers]:
    data, holders = frame.source.data, [frame.instance]
    for role, entity, _ in data.schema[frame.item].participants:
        rows = frame.table.links[role][frame.rows]
        holders.append(compact(np.where(rows >= 0, data.tables[entity].instance[rows] + 1, 0)))
    return holders


def _smoothed(values: Floats, present: Mask, codes: Integers, time: Integers, decay: float) -> Floats:
    """A holder's rows of one period count as one value."""
    span = int(time[-1]) + 1
    slots, cells = np.unique(codes * span + time, return_inverse=True)
    counts = np.bincount(cells, present)
    totals = np.array([counts, *(np.bincount(cells, each) for each in values)]) / np.maximum(counts, 1)
    follows = np.diff(slots // span) == 0
    carried = np.where(follows, float(decay) ** (np.maximum(np.diff(slots), 1) - 1), 0)
    # s[k] = carried[k] (totals[k - 1] + decay s[k - 1]) is a banded triangular system.
    bands = np.array([np.ones(len(slots)), np.append(-decay * carried, 0)])
    sums = dtbtrs(bands, np.pad(totals[:, :-1] * carried, ((0, 0), (1, 0))).T, uplo="L")[0].T
    return np.asarray(sums[1:] / (sums[0] + 1))[:, cells]
