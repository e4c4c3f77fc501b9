"""What an equation may have beyond lines, in a form that can be followed to values that no row has.

Each bend reads the equation's inputs: the standardised columns of its causes, by rows.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from trcd_asp.regression.regressors import Mask
from trcd_asp.regression.shapes import curve
from trcd_asp.tables.dataset import Floats

KNOTS = 100
"""A curve is kept at so many evenly spaced values, and as many quantiles."""

_STEP = 1e-6


class Secant(NamedTuple):
    """How far some columns of a bend move for each unit of one input."""

    input: int
    columns: slice
    slopes: Floats
    """Those columns by rows."""


class Product:
    """Each of some inputs times each of others. An input times itself is a parabola."""

    def __init__(self, inputs: Floats, left: range, right: range) -> None:
        self._left, self._right = left, right
        self.inputs = {*left, *right}
        self.columns: Floats = (inputs[left][:, None] * inputs[right]).reshape(-1, inputs.shape[1])

    def secants(self, low: Floats, high: Floats) -> Iterator[Secant]:
        """Between two values of the inputs."""
        width = len(self._right)
        left, right = ((low[side] + high[side]) / 2 for side in (self._left, self._right))
        for place, each in enumerate(self._left):
            yield Secant(each, slice(place * width, (place + 1) * width), right)
        for place, each in enumerate(self._right):
            yield Secant(each, slice(place, None, width), left)


class Curve:
    """A smooth curve in one weighted sum of the inputs. Beyond the data it goes straight on."""

    def __init__(self, inputs: Floats, weights: Floats, present: Mask) -> None:
        self._weights = weights
        self.inputs = set(np.flatnonzero(weights).tolist())
        values = weights @ inputs
        self.columns = curve(values[None], present)
        distinct, first = np.unique(values[present].round(9), return_index=True)
        even = np.searchsorted(distinct, np.linspace(distinct[0], distinct[-1], KNOTS))
        kept = np.union1d(even, np.linspace(0, len(distinct) - 1, KNOTS).astype(int))
        self._knots, self._heights = distinct[kept], self.columns[:, np.flatnonzero(present)[first[kept]]]

    def secants(self, low: Floats, high: Floats) -> Iterator[Secant]:
        """Between two values of the inputs."""
        start, end = self._weights @ low, self._weights @ high
        end = np.where(np.abs(end - start) < _STEP, start + _STEP, end)
        slopes = (self._at(end) - self._at(start)) / (end - start)
        for each in sorted(self.inputs):
            yield Secant(each, slice(None), self._weights[each] * slopes)

    def _at(self, values: Floats) -> Floats:
        piece = np.searchsorted(self._knots[1:-1], values)
        slopes = np.diff(self._heights) / np.diff(self._knots)
        return np.asarray(self._heights[:, piece] + slopes[:, piece] * (values - self._knots[piece]))


Bend = Product | Curve
