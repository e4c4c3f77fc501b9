"""One pass over an item's rows, after which any plain regression among its variables is nearly free."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from trcd_asp.errors import LimitError
from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import SMALLEST_SAMPLE, Context, Designs, Frame, Term
from trcd_asp.regression.moments import Layout
from trcd_asp.regression.regressors import Mask, Regressor, shortest_first
from trcd_asp.regression.shapes import line
from trcd_asp.regression.whitening import inner_products, orthonormal, partial_shares
from trcd_asp.support.cache import BoundedCache
from trcd_asp.tables.dataset import Floats, Integers

FEWEST_ROWS = 8
MOST_COLUMNS = 10_000
MOST_CELLS, LINKED_CELLS = 10_000_000, 5_000_000
"""Columns times rows, and the same where paths cross links. A screen only proposes, so that of a larger
table uses a sample of its rows."""

LARGEST_SAMPLE = 1_280_000
GLIMPSE = 2_000

FEW_COLUMNS, MOST_INVERTED = 15, 400
"""Between these, inverting the Gram matrix is quicker than the steps that it saves."""


class Screen:
    """The lines of some variables of one item, and some columns of context. Each term has a place."""

    def __init__(
        self, designs: Designs, variables: Iterable[Variable], contexts: Iterable[Context] = ()
    ) -> None:
        self.variables = shortest_first({*variables})
        self.item = self.variables[0].path.base
        whole = designs.narrowed(self.item)
        self.designs = _sampled(whole, self.variables)
        self.rows, counted, self.length = (
            len(each.regressors.layout(self.item)[0]) for each in (designs, whole, self.designs)
        )
        """Of the item; those that count for an effect; and those in use, which may be a sample."""
        self.share = max(self.length, 1) / max(counted, 1)
        self.parts = self._regressors()
        contexts = sorted({*contexts})
        self.terms: list[Term] = [*map(line, self.variables), *contexts]
        self.places = {variable: place for place, variable in enumerate(self.variables)}
        self.twins = _twins(self.parts)
        """For each variable, the first with the same values. They share their columns."""
        self.columns: list[range] = []
        self.blocks: list[Floats] = []
        """The columns of each term but the twins. A last one of zeros leaves no screen empty."""
        self._own, width = list[Term](), 0
        for place, term in enumerate(self.terms):
            if place < len(self.twins) and self.twins[place] < place:
                self.columns.append(self.columns[self.twins[place]])
                continue
            block = self.parts[place].values if place < len(self.parts) else self.designs.raw(self.item, term)
            self.blocks.append(block)
            self._own.append(term)
            self.columns.append(range(width, width := width + len(block)))
        self.blocks.append(np.zeros((1, self.length)))
        self.width = width + 1
        self._flagged = [
            x for x, part in zip(self.variables, self.parts, strict=True) if part.empty is not None
        ]
        self.layout = Layout(self.columns)
        self.hops = np.array([*(each.path.hops for each in self.variables), *(0 for _ in contexts)])
        self._matrices: BoundedCache[Frame, list[Floats]] = BoundedCache(2)
        self._grams: dict[Frame, tuple[Floats, Floats]] = {}
        self._partials: dict[Frame, Floats | None] = {}
        self._together: BoundedCache[bytes, Integers] = BoundedCache(4)

    @cached_property
    def shares_periods(self) -> bool:
        """Whether any period has several rows."""
        return bool(np.any(np.diff(self.designs.regressors.layout(self.item)[1]) == 0))

    def columns_of(self, terms: Iterable[Term]) -> list[int]:
        return [column for term in terms for column in self.columns[self.terms.index(term)]]

    def frame(self, effect: Variable, held: Collection[Context] = ()) -> Frame:
        """The rows on which to judge an effect. Those without a past would tie lagged causes to others."""
        regressors, rows = self.designs.regressors, self.parts[self.places[effect]].usable
        whole = np.count_nonzero(rows)
        for deep in self._histories if regressors.varies(effect) else ():
            if np.count_nonzero(rows & deep) >= 0.3 * whole:
                rows = rows & deep
        return self.designs.frame_for(effect, rows, held)

    def together(self, effect: Variable) -> Integers:
        """On how many rows each variable and the effect both have a value."""
        rows = self.designs.regressors.counted(effect, self.parts[self.places[effect]].usable)
        return self._together.get(
            np.packbits(rows).tobytes(),
            lambda: np.array([np.count_nonzero(part.present & rows) for part in self.parts]),
        )

    def gram(self, frame: Frame) -> tuple[Floats, int]:
        """The columns' inner products, less all that empty sets explain; and the degrees of freedom."""
        if frame not in self._grams:
            space = self.designs.space(frame)
            flags = orthonormal(self.designs.matrix(frame, (), self._flagged), 1e6 * space.count)
            if self._uncopied(frame):
                gram = np.pad(self.designs.gram(frame, self._own), (0, 1))
            else:
                gram = inner_products(*self._matrix(frame))
            shared = np.concatenate([each @ flags.T for each in self._matrix(frame)])
            self._grams[frame] = gram - shared @ shared.T, flags
        gram, flags = self._grams[frame]
        space = self.designs.space(frame)
        return gram, space.count - space.absorbed - len(flags)

    def partial_shares(self, frame: Frame) -> Floats | None:
        """Of its columns in this space. None unless the rows are far more."""
        if frame not in self._partials:
            gram, free = self.gram(frame)
            wanted = 4 * self.width < free and FEW_COLUMNS < self.width < MOST_INVERTED
            self._partials[frame] = partial_shares(gram, 1e-6 * free) if wanted else None
        return self._partials[frame]

    def border(self, frame: Frame, terms: Sequence[Term]) -> Floats:
        """The inner products of further terms with all columns, and then with each other."""
        if not terms:
            return np.zeros((0, self.width))
        further, flags = self.designs.matrix(frame, terms), self._grams[frame][1]
        further -= further @ flags.T @ flags
        return np.hstack([further @ each.T for each in (*self._matrix(frame), further)])

    def _uncopied(self, frame: Frame) -> bool:
        """The columns of a long table stay where they are if nothing is to be taken out of them."""
        return self.length > SMALLEST_SAMPLE and self.designs.is_whole(frame)

    def _matrix(self, frame: Frame) -> list[Floats]:
        """All columns in a space, in one block or many."""
        if self._uncopied(frame):
            return [*self.designs.blocks(frame, self._own), self.blocks[-1]]
        return self._matrices.get(frame, lambda: [self.designs.within(frame, *self.blocks)])

    @cached_property
    def _histories(self) -> list[Mask]:
        """For each lag, the rows on which the shortest path to it is known."""
        shortest = {variable.path.depth: place for place, variable in reversed([*enumerate(self.variables)])}
        regressors, variables = self.designs.regressors, self.variables
        return [regressors.known(variables[shortest[lag]]) for lag in sorted(shortest) if lag]

    def _regressors(self) -> list[Regressor]:
        columns, parts = 0, {}
        for variable in sorted(self.variables):  # paths in this order share the work on their prefixes
            parts[variable] = self.designs.regressors[variable]
            columns += len(parts[variable].values)
            if (width := max(columns, len(self.variables))) > MOST_COLUMNS:
                raise LimitError(
                    f"{self.item} has at least {width:,} columns of possible causes, past the limit of "
                    f"{MOST_COLUMNS:,}; lower hops or lag, or name fewer attributes"
                )
        return [parts[variable] for variable in self.variables]


def _sampled(designs: Designs, variables: Sequence[Variable]) -> Designs:
    """The same, or those of a sample that has few enough rows."""
    item, linked = variables[0].path.base, any(step.role for step in variables[-1].path.steps)
    most = min(
        max((LINKED_CELLS if linked else MOST_CELLS) / len(variables), SMALLEST_SAMPLE), LARGEST_SAMPLE
    )
    limit = max(designs.regressors.affordable({each.path for each in variables}), SMALLEST_SAMPLE)
    return designs.sampled(item, most, [each for each in variables if each.canonical], limit)


def _twins(parts: Sequence[Regressor]) -> list[int]:
    """For each regressor, the first that spans the same columns. A glimpse tells most of them apart."""
    places = [
        at
        for at, part in enumerate(parts)
        if len(part.values) and np.count_nonzero(part.present) >= FEWEST_ROWS
    ]
    glimpses = _signatures([parts[at].values[:, :: len(parts[0].usable) // GLIMPSE + 1] for at in places])
    counts = Counter(glimpses)
    places = [at for at, each in zip(places, glimpses, strict=True) if counts[each] > 1]
    twins, first = [*range(len(parts))], dict[object, int]()
    for at, each in zip(places, _signatures([parts[at].values for at in places]), strict=True):
        twins[at] = first.setdefault(each, at)
    return twins


def _signatures(blocks: Sequence[Floats]) -> list[tuple[float, ...]]:
    """Of what each block of columns spans, by projecting a few fixed vectors."""
    rows = blocks[0].shape[1] if blocks else 1
    probes = np.random.default_rng(0).uniform(-1, 1, (2, rows)).T / np.sqrt(rows)
    return [tuple(((each @ probes) ** 2).sum(axis=0).round(8).tolist()) for each in blocks]
