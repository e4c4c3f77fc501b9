"""The rows of a regression, and each variable on them as standardised columns."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.stats.least_squares import Mask, whitening
from trcd_asp.stats.sampling import sample_size, sampled
from trcd_asp.stats.settings import CLIPPED, FENCE, RANK_TOLERANCE
from trcd_asp.stats.source import Aggregate, Observed, Unit
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Floats, Integers, slots_of, within

T = TypeVar("T")

_CACHED_NUMBERS = 40_000_000


class Regressor(NamedTuple):
    """One variable on the rows of a frame."""

    values: Floats
    """Uncorrelated columns of mean 0 and variance 1, and 0 where there is no value. A constant has none."""
    present: Mask
    """Where there is a value."""
    empty: Mask
    centre: Floats
    scaling: Floats
    """With `centre`, the map from the data's units."""

    @property
    def usable(self) -> Mask:
        """Where the value is not missing."""
        return self.present | self.empty

    @property
    def is_number(self) -> bool:
        """Whether it is one number, or a yes or no, and so can have a slope."""
        return self.scaling.size == 1

    def standardised(self, values: Floats) -> Floats:
        """Any values of the variable, on the scale of `values`."""
        return self.scaling @ (values - self.centre)


class Frames:
    """The frames of one source. They share one bounded cache."""

    def __init__(self, source: Observed) -> None:
        self.source = source
        self.cache: BoundedCache[Hashable, tuple[Any, int]] = BoundedCache(
            _CACHED_NUMBERS, lambda entry: entry[1]
        )
        self._observations: BoundedCache[frozenset[Variable], Frame] = BoundedCache(1_000)
        self._by_rows: BoundedCache[Hashable, Frame] = BoundedCache(64)

    def of(self, effects: Collection[Variable], most: float = np.inf, *, clipped: bool = False) -> "Frame":
        """The observations of some attributes of one item and unit, or a sample of at most so many."""
        first = next(iter(effects))
        whole = self._observations.get(
            frozenset(effects),
            lambda: self.on(first.path.base, self.source.observations(effects), self.source.unit(first)),
        )
        return whole.sample(most, clipped=clipped)

    def on(self, item: str, rows: Integers, unit: Unit = "row", clipped: bool = False) -> "Frame":
        """These rows of an item. Equal rows share one frame, and so all that was worked out on it."""
        marked = np.zeros(len(self.source.data.tables[item]), bool)
        marked[rows] = True
        key = item, np.packbits(marked).tobytes(), unit, clipped
        return self._by_rows.get(key, lambda: Frame(self, item, rows, unit, clipped))


class Frame:
    """Some rows of one item, in order of time. If it is `clipped`, far values stand at Tukey's fences."""

    def __init__(self, frames: Frames, item: str, rows: Integers, unit: Unit, clipped: bool) -> None:
        self.frames, self.source = frames, frames.source
        self.item, self.rows, self.unit, self.clipped = item, rows, unit, clipped
        self.table = self.source.data.tables[item]
        self.timed = self.source.data.temporal and unit in ("row", "period")
        """Whether its rows are observations at a time, and not of whole instances."""
        self.time = self.table.time[rows]
        instance = np.zeros_like(rows) if unit == "period" else self.table.instance[rows]
        self.instance = compact(instance)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, variable: Variable) -> Regressor:
        return self.keep(variable, lambda: self._standardise(self.aggregate(variable)))

    def keep(self, key: Hashable, build: Callable[[], T]) -> T:
        """Something that is worked out once for this frame, while there is room."""

        def entry() -> tuple[T, int]:
            value = build()
            columns = value.values if isinstance(value, Regressor) else value
            return value, 100 + getattr(columns, "size", len(self))

        return cast(T, self.frames.cache.get((self, key), entry)[0])

    def holds(self, key: Hashable) -> bool:
        """Whether `keep` still has it."""
        return (self, key) in self.frames.cache

    def aggregate(self, variable: Variable) -> Aggregate:
        """A variable in the data's units."""
        return self.source.aggregate(variable, self.rows, self.unit)

    def where(self, chosen: Mask) -> "Frame":
        """The frame of some of these rows."""
        if chosen.all():
            return self
        return self.keep(
            ("where", np.packbits(chosen).tobytes()),
            lambda: self.frames.on(self.item, self.rows[chosen], self.unit, self.clipped),
        )

    def sample(self, most: float, *, clipped: bool = False) -> "Frame":
        """The frame of at most about so many of these rows."""
        size, clipped = sample_size(len(self), most), clipped or self.clipped
        if size == len(self) and clipped == self.clipped:
            return self
        return self.keep(
            ("sample", size, clipped),
            lambda: self.frames.on(self.item, sampled(self.table, self.rows, size), self.unit, clipped),
        )

    def complete(self, variables: Iterable[Variable]) -> "Frame":
        """The frame of those rows on which none of these variables is missing."""
        return self.where(np.logical_and.reduce([self[each].usable for each in variables]))

    def before(self, lag: int) -> Integers:
        """The place of each row's instance so many periods earlier, or -1 if it has no such row here."""

        def positions() -> Integers:
            return within(slots_of(self.time - lag, self.instance), slots_of(self.time, self.instance))

        return self.keep(("before", lag), positions)

    def earlier(self, columns: Floats) -> Floats:
        """Each instance's values one period before, and 0 where that row is not in the frame."""
        return np.where(self.before(1) >= 0, columns.take(self.before(1), axis=1), 0)

    def _standardise(self, aggregate: Aggregate) -> Regressor:
        present = ~np.isnan(aggregate.values[0])
        known = aggregate.values if present.all() else aggregate.values[:, present]
        if self.clipped and len(known) == 1 and known.size:
            known = _clipped(known)
        low, high = (known.min(), known.max()) if known.size else (0.0, 0.0)
        if high - low <= RANK_TOLERANCE * max(abs(low), abs(high)):
            nothing = np.zeros((0, len(known)))
            return Regressor(np.zeros((0, len(self))), present, aggregate.empty, nothing.T[:, :0], nothing)
        shares = (known - low) / (high - low)  # the squares of the values themselves may overflow
        means = shares.mean(axis=1, keepdims=True)
        shares -= means
        scaling = whitening(shares @ shares.T, 1) * np.sqrt(shares.shape[1])
        values = np.zeros((len(scaling), len(self)))
        values[:, slice(None) if present.all() else present] = scaling.dot(shares)
        return Regressor(values, present, aggregate.empty, low + means * (high - low), scaling / (high - low))


def compact(codes: Integers) -> Integers:
    """The same groups in the same order, numbered from 0 without gaps."""
    return np.asarray((np.bincount(codes) > 0).cumsum() - 1)[codes]


def _clipped(values: Floats) -> Floats:
    """A far group that is too large to clip, such as a control arm, keeps its values."""
    outer = min(math.ceil(CLIPPED * values.size), values.size // 4)
    places = [outer, values.size // 4, -1 - values.size // 4, -1 - outer]
    lowest, low, high, highest = np.partition(values[0], places)[places]
    spread = high - low
    if spread <= RANK_TOLERANCE * max(abs(low), abs(high)):
        return values
    return np.asarray(np.clip(values, min(low - FENCE * spread, lowest), max(high + FENCE * spread, highest)))
