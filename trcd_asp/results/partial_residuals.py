"""Each edge's relation with the other causes held, as means over bins of rows.

These are partial residuals: what the effect's regression leaves, plus the part that it gives to this cause.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from trcd_asp.citests.protocol import IndependenceTest
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.results.records import Bin, Edge, Relation
from trcd_asp.results.result import Result
from trcd_asp.stats.least_squares import Mask, coefficients
from trcd_asp.stats.terms import line
from trcd_asp.tables.dataset import Data, Floats, Integers

MOST_BINS, USUAL_ROWS = 12, 15
FEWEST_ROWS = 5
"""A smaller bin is left out, as its mean would come close to showing a row."""

FEWEST_INSTANCES = 3
"""A label that fewer instances have may be their name."""


class Relations(Mapping[Dependency, Relation]):
    """They are worked out when first read, as most results are never saved. Until then it holds the data."""

    def __init__(self, result: Result, data: Data, test: IndependenceTest) -> None:
        # A fresh copy leaves the large caches behind.
        self._test = (
            test.on_sample({}) if isinstance(test, RegressionTest) else RegressionTest(data, "linear", ())
        )
        self._edges, self._member = result.dependencies, result.member

    @cached_property
    def _found(self) -> dict[Dependency, Relation]:
        test, found = self._test, {}
        for edge in self._edges:
            x, y = edge.dependency
            others = sorted(cause for cause, effect in self._member if effect == y and cause != x)
            if relation := _relation(test, edge, others):
                found[edge.dependency] = relation
        del self._test
        return found

    def __getitem__(self, dependency: Dependency) -> Relation:
        return self._found[dependency]

    def __iter__(self) -> Iterator[Dependency]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled result holds no rows."""
        return dict, (self._found,)

    def __repr__(self) -> str:
        return "The relation of each edge, as means over bins of rows."


def _relation(test: RegressionTest, edge: Edge, others: Sequence[Variable]) -> Relation | None:
    """None where the effect is no single number, or too few rows have the cause."""
    x, y = edge.dependency
    outcome, held = test.examine(x, y, others)
    if held is None or outcome.p_value is None:
        return None
    frame = held.space.frame
    shown = frame[x].present
    if not frame[y].is_number or shown.sum() < 2 * FEWEST_ROWS:
        return None
    effect, cause = held.left(line(y)), held.left(line(x))
    partial = (effect + coefficients(effect, cause) @ (frame[x].values - cause))[0, shown]
    heights = (partial - partial.mean()) / frame[y].scaling.item() + frame[y].centre.item()

    values, labels = frame.aggregate(x).values[:, shown], frame.source.column(x).labels
    shares = np.concatenate([1 - values, values]) if len(values) < len(labels) else values
    if labels and np.isin(shares, (0, 1)).all() and (shares.sum(axis=0) == 1).all():
        codes = shares.argmax(axis=0)
        places, kept = codes.astype(float), _common(codes, frame.instance[shown])
    elif frame[x].is_number:
        places, labels = values[0], ()
        codes = _quantile_bins(places)
        kept = np.unique(codes)
    else:
        return None
    bins = [
        Bin(
            _mean(places, chosen), _mean(heights, chosen), int(chosen.sum()), labels[code] if labels else None
        )
        for code in kept
        if (chosen := codes == code).sum() >= FEWEST_ROWS
    ]
    spread = np.ptp(places) * (places / (np.ptp(places) or 1)).std()  # squares of the values may overflow
    return Relation(tuple(bins), float(f"{spread:.4g}")) if len(bins) > 1 else None


def _quantile_bins(values: Floats) -> Integers:
    """Bins of about equal size, which part no tie. Few distinct values each get their own."""
    count = min(max(len(values) // USUAL_ROWS, 2), MOST_BINS)
    distinct = np.unique(values)
    limits = distinct if len(distinct) <= count else np.quantile(values, np.arange(1, count) / count)
    return np.searchsorted(limits, values)


def _common(codes: Integers, instances: Integers) -> Integers:
    """The most frequent labels, among those that several instances share."""
    holders = np.bincount(np.unique([codes, instances], axis=1)[0])
    rows = np.bincount(codes) * (holders >= min(FEWEST_INSTANCES, len(np.unique(instances))))
    return np.sort(np.argsort(-rows, kind="stable")[: min(MOST_BINS, int(np.count_nonzero(rows)))])


def _mean(values: Floats, chosen: Mask) -> float:
    """To five digits of the values' range."""
    return round(float(values[chosen].mean()), 4 - math.floor(math.log10(np.ptp(values) or 1))) + 0.0
