"""How a context is held in one regression: as groups to compare within, or as further columns."""

from collections.abc import Collection, Sequence

from trcd_asp.context.groups import CONSTANT
from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import COURSES, GROUPINGS, INSTANCE, Context, Designs, Frame, Term
from trcd_asp.regression.regressors import Mask
from trcd_asp.regression.shapes import Shape
from trcd_asp.regression.space import Partition
from trcd_asp.support.cache import BoundedCache

MOSTLY_SHARED = 0.15
"""An attribute with less of its variance within periods is much the same for all instances."""


class Holding:
    """For the regressions of one data set."""

    def __init__(self, designs: Designs) -> None:
        self._designs = designs
        self._shares: BoundedCache[tuple[Variable, Context], float] = BoundedCache(10_000)

    def context(
        self,
        xs: Sequence[Variable],
        y: Variable,
        given: Sequence[Variable],
        rows: Mask,
        held: Collection[Context],
    ) -> tuple[Frame, list[Term]]:
        """The groups to compare within, and the context's columns. A group's cause is tested between."""
        # Within a neighbour's group, the peers' values of the effect would give its own away.
        crossing = [*xs, *(z for z in given if z.owner == y and not z.path.lag)]
        within = [
            each
            for each in held
            if each.kind in GROUPINGS
            and all(self.share(x, each) > CONSTANT for x in xs)
            and not any(passes(z, each) for z in crossing)
        ]
        timed = all(each == INSTANCE for each in within)
        columns: list[Term] = [
            each for each in held if each.kind == "factor" or (each.kind in COURSES and timed)
        ]
        # Mundlak's means let the given variables act otherwise between the groups than within them.
        between = [
            each
            for each in held
            if each.kind in GROUPINGS
            and each != INSTANCE
            and any(self.share(x, each) <= CONSTANT for x in xs)
        ]
        columns += [
            Shape("mean", (z,), each)
            for each in between[-1:]
            for z in given
            if self.share(z, each) > CONSTANT
        ]
        return self._designs.frame_for(y, rows, within), columns

    def share(self, x: Variable, context: Context) -> float:
        """The share of a cause's variance that lies within the groups of a context."""

        def measure() -> float:
            part, codes = self._designs.regressors[x], self._designs.codes(x.path.base, context)
            if codes is None or not len(part.values):
                return 0.0
            return 1 - float(
                (Partition(codes, part.present).means(part.values) ** 2).sum() / (part.values**2).sum()
            )

        return self._shares.get((x, context), measure)


def passes(x: Variable, grouping: Context) -> bool:
    """Whether a cause is the shared neighbour's, or that of a row's peers in it."""
    return grouping.kind == "neighbour" and any(
        step.role and step.item == grouping.detail.item for step in x.path.steps
    )
