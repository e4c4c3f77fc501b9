"""The columns of a regression: its variables in their shapes, and the context that it holds fixed."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from trcd_asp.model.paths import Path, Variable, canonical
from trcd_asp.regression.digest import Digest, digest_rows
from trcd_asp.regression.echo import Echo
from trcd_asp.regression.kernels import Kernels
from trcd_asp.regression.regressors import Mask, Regressors, neighbour_paths, shortest_first
from trcd_asp.regression.shapes import Shape, line, shape_columns
from trcd_asp.regression.space import Partition, Space
from trcd_asp.regression.whitening import joint_products, slices
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Floats, Integers, Table

GROUPINGS = ("instance", "period", "neighbour")
"""The kinds of context within which rows are compared. The others are columns of the design."""

COURSES = ("trend", "cycle", "break")
"""The kinds that are functions of time alone."""

SMALLEST_SAMPLE = 10_000
FEWEST_TELLING, MOST_GROWTH = 2_000, 8
"""A sample grows until so many rows say something of a variable that is rare or seldom changes, up to so
many times."""


class Context(NamedTuple):
    """A common cause that no table lists."""

    kind: str
    detail: Any = None
    """A neighbour's path; a trend's degrees; a cycle's length and harmonics; the first period after a
    break; or a factor's number and its weight on each variable."""


INSTANCE, PERIOD = Context("instance"), Context("period")

Term = Shape | Context


class Frame(NamedTuple):
    """Names one `Space` of an item."""

    item: str
    rows: bytes
    groupings: tuple[Context, ...]
    lifetimes: bool = False
    """Whether each row stands for its instance's whole life, and so holds the means over its rows."""
    echoed: bool = True
    """Whether a shock may reach later values of the columns, which the instances' means then hold."""
    digested: bool = False
    """Whether a `Digest` stands for the rows. It holds only the lines of the item's own attributes."""

    @property
    def corrected(self) -> bool:
        """Whether its columns carry the correction for Nickell's bias."""
        return self.echoed and INSTANCE in self.groupings


class Designs:
    """Builds the columns of terms in spaces, and keeps those used last."""

    def __init__(self, regressors: Regressors) -> None:
        self.regressors = regressors
        self._samples: BoundedCache[tuple[str, float], Designs] = BoundedCache(4)
        self._narrowed: dict[str, Designs | None] = {}
        self._spaces: BoundedCache[Frame, Space] = BoundedCache(16)
        self._codes: BoundedCache[tuple[str, Context], Integers | None] = BoundedCache(16)
        self._kernels: BoundedCache[str, Kernels] = BoundedCache(4)
        self._grams: BoundedCache[object, Floats] = BoundedCache(2)
        self._echoes: BoundedCache[str, Echo] = BoundedCache(8)
        self._digests: BoundedCache[Frame, Digest[Term]] = BoundedCache(8)
        self._corrections: BoundedCache[Frame, Callable[[Floats], Floats]] = BoundedCache(8)
        self._columns: BoundedCache[tuple[object, ...], Floats] = BoundedCache(
            regressors.room, lambda columns: columns.nbytes + 500
        )

    def narrowed(self, item: str) -> "Designs":
        """These, or the same without the rows of a long table that count for no effect."""
        if item not in self._narrowed:
            long = len(self.regressors.layout(item)[0]) > SMALLEST_SAMPLE / 2
            sample = self.regressors.narrowed(item) if long else None
            self._narrowed[item] = Designs(Regressors(self.regressors.data, sample)) if sample else None
        return self._narrowed[item] or self

    def sampled(
        self, item: str, most: float, wanted: Iterable[Variable] = (), limit: float = math.inf
    ) -> "Designs":
        """These, or those of a sample of `most` rows; more if the `wanted` need it, up to `limit`."""
        data, thinned, most = self.regressors.data, self.regressors.thinned, min(most, limit)
        if len(self.regressors.layout(item)[0]) <= most:
            return self
        rows = SMALLEST_SAMPLE * 2.0 ** math.floor(math.log2(most / SMALLEST_SAMPLE))  # few sizes serve all
        designs = self._samples.get((item, rows), lambda: Designs(Regressors(data, thinned(item, rows))))
        share = min(map(designs.regressors.telling, wanted), default=1)
        if share * rows >= FEWEST_TELLING:
            return designs
        return self.sampled(
            item, min(2 * FEWEST_TELLING / max(share, 1 / rows), MOST_GROWTH * most), (), limit
        )

    @staticmethod
    def groupings(held: Collection[Context]) -> tuple[Context, ...]:
        """Those among `held`. A neighbour's groups hold the period."""
        groupings = tuple(each for kind in GROUPINGS for each in held if each.kind == kind)
        near = groupings and groupings[-1].kind == "neighbour"
        return tuple(each for each in groupings if each != PERIOD) if near else groupings

    def frame(self, item: str, rows: Mask, held: Collection[Context] = ()) -> Frame:
        """These rows, compared within the groupings among `held`."""
        return Frame(item, np.packbits(rows).tobytes(), self.groupings(held))

    def frame_for(self, effect: Variable, usable: Mask, held: Collection[Context] = ()) -> Frame:
        """The frame in which an effect is judged, on those of the usable rows that count for it."""
        data, item = self.regressors.data, effect.path.base
        outcome = effect.attribute in data.schema[item].final + data.schema[item].unchanging
        frame = self.frame(item, self.regressors.counted(effect, usable), held)
        return frame._replace(lifetimes=outcome and data.temporal)

    def space(self, frame: Frame) -> Space:
        def build() -> Space:
            codes = (self.codes(frame.item, each) for each in frame.groupings)
            return Space(self.unpacked(frame.item, frame.rows), [each for each in codes if each is not None])

        return self._spaces.get(frame, build)

    def is_whole(self, frame: Frame) -> bool:
        """Whether it has all rows, and takes out only their mean."""
        return not (frame.groupings or frame.lifetimes) and (space := self.space(frame)).count == len(
            space.rows
        )

    def unpacked(self, item: str, rows: bytes) -> Mask:
        """A mask from its bits."""
        return np.unpackbits(np.frombuffer(rows, np.uint8), count=len(self.regressors.layout(item)[0])).view(
            bool
        )

    def codes(self, item: str, grouping: Context) -> Integers | None:
        """The group of each row. None for a neighbour of which a row may have several."""
        return self._codes.get((item, grouping), lambda: self._build_codes(item, grouping))

    def raw(self, item: str, term: Term) -> Floats:
        """A term's columns on all rows."""
        if isinstance(term, Context):
            return self._columns.get((item, term), lambda: _context_columns(self.regressors, item, term))
        if term.kind == "mean":
            codes, part = self.codes(item, term.detail), self.regressors[term.variables[0]]
            return part.values[:0] if codes is None else Partition(codes, part.present).means(part.values)
        if term.kind == "curve" or len(self.regressors.layout(item)[0]) < SMALLEST_SAMPLE / 2:
            return self._columns.get((item, term), lambda: shape_columns(self.regressors, term))
        return shape_columns(self.regressors, term)

    def columns(self, frame: Frame, term: Term) -> Floats:
        """A term's columns in a space."""
        if frame.digested:
            return self.digest(frame)[term]
        if term.kind == "line" and self.is_whole(frame):
            return self.raw(frame.item, term)  # which is centred already
        return self._columns.get((frame, term), lambda: self.within(frame, self.raw(frame.item, term)))

    def blocks(self, frame: Frame, terms: Sequence[Term]) -> list[Floats]:
        """The columns of each term. Taking out the means of groups is quicker for many at once."""
        new = [term for term in terms if (frame, term) not in self._columns] if frame.groupings else []
        built = {}
        if new:
            raw = [self.raw(frame.item, term) for term in new]
            columns = self.within(frame, *raw)
            for term, at in zip(new, slices(raw), strict=True):
                built[term] = self._columns.get((frame, term), columns[at].copy)
        return [built[term] if term in built else self.columns(frame, term) for term in terms]

    def matrix(
        self,
        frame: Frame,
        terms: Iterable[Term],
        variables: Iterable[Variable] = (),
        rows: slice = slice(None),
    ) -> Floats:
        """The columns of some terms, after a flag for each way in which one of `variables` is empty.

        `rows` may thin them, but not cut them short.
        """
        flags = {
            np.packbits(empty).tobytes(): Shape("flag", (each,))
            for each in variables
            if (empty := self.regressors[each].empty) is not None
        }
        blocks = self.blocks(frame, terms := [*flags.values(), *terms])
        if (rows.step or 1) > 1:  # rows that lie far apart are slow to read
            blocks = [
                self._columns.get((frame, term, rows.start, rows.step), block[:, rows].copy)
                for term, block in zip(terms, blocks, strict=True)
            ]
        if blocks:
            return np.concatenate(blocks)
        every = self.digest(frame).chances if frame.digested else self.space(frame).rows
        return np.zeros((0, len(every[rows])))

    def gram(self, frame: Frame, terms: Sequence[Term]) -> Floats:
        """The inner products of these terms' columns. A screen and a digest often have the same."""
        return self._grams.get((frame, *terms), lambda: joint_products(self.blocks(frame, terms)))

    def kernels(self, item: str) -> Kernels:
        return self._kernels.get(item, lambda: Kernels(self.regressors, item))

    def digestible(self, frame: Frame, variables: Collection[Variable] = ()) -> bool:
        """Whether a question about the lines of these variables needs no pass over the rows."""
        rows, item = self.space(frame), self.regressors.data.schema[frame.item]
        return (
            len(rows.rows) == rows.count > 2 * digest_rows(len(item.attributes))
            and all(each.canonical for each in variables)
            and not self.kernels(frame.item).tied
        )

    def digest(self, frame: Frame) -> Digest[Term]:
        def build() -> Digest[Term]:
            names, whole = self.regressors.data.schema[frame.item].attributes, frame._replace(digested=False)
            lines = [*map(line, shortest_first(canonical(frame.item, name) for name in names))]
            return Digest({each: self.columns(whole, each) for each in lines}, self.gram(whole, lines))

        return self._digests.get(frame, build)

    def within(self, frame: Frame, *blocks: Floats) -> Floats:
        """Any columns in a space."""
        space, values = self.space(frame), np.concatenate(blocks) if len(blocks) > 1 else blocks[0]
        if frame.lifetimes:
            values = Partition(self.regressors.layout(frame.item)[0], np.ones_like(space.rows)).means(values)
        values = space.within(values, None if values is blocks[0] else values)
        if frame.corrected:
            values += self.echoes(frame, values)
        return values

    def echoes(self, frame: Frame, values: Floats) -> Floats:
        """What the instances' means took from these columns of each period's own shocks."""
        echo = self._echoes.get(frame.item, lambda: self._echo(frame.item))
        return self._corrections.get(frame, lambda: echo.correction(self.space(frame)))(values)

    def _echo(self, item: str) -> Echo:
        """Of the item's own attributes, and those of its nearest entities."""
        schema = self.regressors.data.schema
        variables = [canonical(item, name) for name in schema[item].attributes] + [
            Variable(path, name)
            for path in neighbour_paths(schema, item)
            for name in schema[path.item].attributes
        ]
        columns = np.concatenate([self.raw(item, line(variable)) for variable in variables])
        return Echo(columns, *self.regressors.layout(item))

    def _build_codes(self, item: str, grouping: Context) -> Integers | None:
        instance, time = self.regressors.layout(item)
        if grouping == INSTANCE:
            return instance
        if grouping.kind == "neighbour":
            path: Path = grouping.detail
            sets, rows = self.regressors.sets, self.regressors.sample.get(item)
            size = sets.summary(path, (), rows).size
            if size.max(initial=0) > 1:
                return None
            time = -1 - time  # the rows without a neighbour form one group in each period
            time[size > 0] = sets.matrix(path, rows).indices
        return np.unique(time, return_inverse=True)[1]


def course_columns(course: Context, time: Integers | Floats, span: int) -> Floats:
    """A function of time, at these times from 0 to `span`."""
    if course.kind == "break":
        return np.asarray(time >= course.detail, float)[None]
    if course.kind == "trend":
        curves = np.polynomial.legendre.legvander(2 * time / max(span, 1) - 1, max(course.detail))
        return np.asarray(curves.T[list(course.detail)])
    length, harmonics = course.detail
    angles = np.outer(harmonics, time * (2 * np.pi / length))
    return np.concatenate([np.cos(angles), np.sin(angles[2 * np.array(harmonics) != length])])


def _context_columns(regressors: Regressors, item: str, context: Context) -> Floats:
    if context.kind in COURSES:
        span = int(regressors.data.tables[item].time.max(initial=0))
        return course_columns(context, regressors.layout(item)[1], span)
    # A draw of the factor, now and a period ago. Its mean alone would tie the columns to each other.
    number, weights = context.detail
    mean = np.sum([weight * regressors[variable].values[0] for variable, weight in weights], axis=0)
    mean[mean.argsort(kind="stable")] += np.random.default_rng(number).standard_normal(len(mean))
    earlier = Table(*regressors.layout(item)).shifted(-1)
    return np.asarray(
        np.array([mean, mean[earlier] * (earlier >= 0)])[: 1 + (earlier >= 0).any()] / mean.std()
    )
