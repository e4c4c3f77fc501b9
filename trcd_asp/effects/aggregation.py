"""A relational variable as a linear map, from changes on the rows that it reaches to its base rows."""

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.stats.source import Observed
from trcd_asp.tables.dataset import Floats


class Aggregation:
    """Changes are arrays of columns by rows by experiments. A maximum or minimum moves as a mean would."""

    def __init__(self, source: Observed, variable: Variable) -> None:
        path, column = variable.path, source.column(variable)
        self._blocks = [*source.sets.blocks(path)] if path.hops else []
        self.size = source.sets.summary(path, ()).size
        """Of each base row's set."""
        self._shares = 1.0 if column.aggregate == "sum" else 1 / np.maximum(self.size, 1)[:, None]

    def totals(self, values: Floats) -> Floats:
        """Each base row's sum over its set, of rows by experiments."""
        return np.concatenate([block.total(values) for block in self._blocks]) if self._blocks else values

    def forward(self, changes: Floats) -> Floats:
        """From the attribute's amounts to the variable's."""
        if self._blocks:
            changes = np.array([self.totals(each) * self._shares for each in changes])
        return changes

    def backward(self, weights: Floats) -> Floats:
        """The transpose of `forward`."""
        if not self._blocks:
            return weights
        ends = np.cumsum([len(block.size) for block in self._blocks])[:-1]
        parts = (zip(self._blocks, np.split(each * self._shares, ends), strict=True) for each in weights)
        return np.array([sum(block.spread(part) for block, part in each) for each in parts])
