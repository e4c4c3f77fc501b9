"""The one budget of rows. A sample takes whole instances or runs of periods, so that rows keep their ties."""

import math

import numpy as np

from trcd_asp.stats.settings import MOST_CELLS, SMALLEST_SAMPLE
from trcd_asp.tables.dataset import Integers, Table


def budget(columns: float) -> float:
    """The rows that a regression with so many columns may have."""
    return max(MOST_CELLS / max(columns, 1), SMALLEST_SAMPLE)


def sample_size(rows: int, most: float) -> int:
    """All the rows, or the largest doubling of the smallest sample that fits. So few sizes serve all."""
    if rows <= most:
        return rows
    return math.ceil(SMALLEST_SAMPLE * 2.0 ** math.floor(math.log2(most / SMALLEST_SAMPLE)))


def sampled(table: Table, rows: Integers, size: int) -> Integers:
    """About so many of these rows: whole instances if those outnumber the periods, else runs of periods."""
    if size >= len(rows):
        return rows
    instance, time = table.instance[rows], table.time[rows]
    periods = np.count_nonzero(np.diff(time)) + 1
    units = instance if np.count_nonzero(np.bincount(instance)) >= periods else time // math.isqrt(periods)
    # Each unit draws the same lot whatever the other rows, so the samples of one table are nested.
    lots = np.random.default_rng(0).random(int(units.max()) + 1)[units]
    return np.asarray(rows[lots <= np.partition(lots, size - 1)[size - 1]])
