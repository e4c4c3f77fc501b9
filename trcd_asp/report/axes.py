"""The geometry of the report's charts."""

import math
from collections.abc import Iterable, Sequence

from trcd_asp.results.records import Bin

MOST_TICKS = 5
MARGIN = 0.06


class Axis:
    """It spans some values, with a margin at each end."""

    def __init__(self, values: Iterable[float]) -> None:
        ends = sorted(values)
        room = MARGIN * (ends[-1] - ends[0] or abs(ends[0]) or 1)
        self.low, self.high = ends[0] - room, ends[-1] + room

    def __call__(self, value: float) -> float:
        """Its place, in percent of the axis."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> dict[float, str]:
        """The place and the label of some round values. A label has every digit."""
        least = (self.high - self.low) / MOST_TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
        values = (step * each for each in range(math.ceil(self.low / step), math.floor(self.high / step) + 1))
        return {self(each): f"{each:,.13g}".replace("-", "\u2212", each < 0) for each in values}


def best_line(bins: Sequence[Bin], slope: float) -> list[tuple[float, float]]:
    """The two ends of the line of this slope through the mean of all rows."""
    rows = sum(each.rows for each in bins)
    height = sum((each.y - slope * each.x) * each.rows for each in bins) / rows
    return [(each.x, height + slope * each.x) for each in (bins[0], bins[-1])]
