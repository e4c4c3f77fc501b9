"""The groups of rows whose noise, or whose effect, may be alike in any way at all.

These are a row's instance, its single neighbours, and the level at which the treatment was assigned (Abadie,
Athey, Imbens and Wooldridge 2023): the coarsest column within which it is constant in each period.
"""

from collections.abc import Mapping

import numpy as np

from trcd_asp.stats.frame import compact
from trcd_asp.stats.settings import FEWEST_CLUSTERS, SMALLEST_SAMPLE
from trcd_asp.stats.source import Observed, neighbour_paths
from trcd_asp.tables.dataset import Floats, Integers


def natural_clusters(source: Observed, item: str) -> dict[str, Integers]:
    """By name, the group of each row of an item's table."""
    table = source.data.tables[item]
    found = {"instance": table.instance}
    for path in neighbour_paths(source.data.schema, item):
        size = source.sets.summary(path, ()).size
        if size.max(initial=0) == 1:
            codes = np.zeros(len(table), np.int64)
            codes[size > 0] = 1 + source.data.tables[path.item].instance[source.sets.matrix(path).indices]
            found[str(path)] = compact(codes)
    return {name: codes for name, codes in found.items() if FEWEST_CLUSTERS <= codes.max() + 1 < len(table)}


def assignment(columns: Mapping[str, Floats], time: Integers, assigned: Floats) -> dict[str, Integers]:
    """The coarsest of some columns, or all that tie. The rows without a value form one more group."""
    found = {}
    for name, values in columns.items():
        first = slice(SMALLEST_SAMPLE)  # most columns fail on a few rows
        if _varies(values[first], time[first], assigned[:, first]):
            continue
        codes = np.unique(values, return_inverse=True)[1]
        if not FEWEST_CLUSTERS <= codes.max() + 1 <= len(codes) / 2 or _varies(values, time, assigned):
            continue
        if len(np.unique(codes * (time[-1] + 1) + time)) <= len(codes) / 2:  # rows must share their cells
            found[name] = codes
    fewest = min((codes.max() for codes in found.values()), default=0)
    return {name: codes for name, codes in found.items() if codes.max() == fewest}


def _varies(values: Floats, time: Integers, assigned: Floats) -> bool:
    """Whether two rows of one period and one value were assigned differently."""
    order = np.lexsort((assigned.sum(axis=0), values, time))
    together = (np.diff(values[order]) == 0) & (np.diff(time[order]) == 0)
    return bool((np.abs(np.diff(assigned[:, order]))[:, together] > 0).any())
