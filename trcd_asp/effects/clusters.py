"""The groups of rows whose noise, or whose effect, may be alike in any way at all.

These are a row's instance, its single neighbours, and the level at which the treatment was assigned (Abadie,
Athey, Imbens and Wooldridge 2023): the coarsest column within which it is constant in each period.
"""

import numpy as np

from trcd_asp.stats.frame import compact
from trcd_asp.stats.settings import FEWEST_CLUSTERS
from trcd_asp.stats.source import Source, neighbour_paths
from trcd_asp.tables.dataset import Integers


def clusters_of(source: Source, item: str) -> dict[str, Integers]:
    """By name, the group of each row of an item's table."""
    table, found = source.data.tables[item], {}
    found[item] = table.instance
    for path in neighbour_paths(source.data.schema, item):
        size = source.sets.summary(path, ()).size
        if size.max(initial=0) == 1:
            codes = np.zeros(len(table), np.int64)
            codes[size > 0] = 1 + source.data.tables[path.item].instance[source.sets.matrix(path).indices]
            found[path.item] = compact(codes)
    return {name: codes for name, codes in found.items() if FEWEST_CLUSTERS <= codes.max() + 1 < len(table)}
