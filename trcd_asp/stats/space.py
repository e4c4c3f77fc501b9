"""Where a regression takes place: the rows of a frame, less the effects of some groupings."""

from collections.abc import Callable, Iterable
from copy import copy

import numpy as np

from trcd_asp.stats.absorb import Absorber, Groupings, group_codes, group_means
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import slices
from trcd_asp.stats.terms import Term, columns, is_present
from trcd_asp.tables.dataset import Floats


class Space:
    """Gives the columns of terms with the groups' effects absorbed, or else the mean."""

    def __init__(self, frame: Frame, groupings: Groupings = ()) -> None:
        self.frame, self.groupings = frame, groupings
        self.absorb = frame.keep(("absorber", groupings), lambda: Absorber(frame, groupings))
        self.free = len(frame) - self.absorb.rank
        """The degrees of freedom that are left."""
        self.correction: Callable[[Floats], Floats] | None = None
        """The linear map that gives what is added to columns against Nickell's bias."""

    def __getitem__(self, term: Term) -> Floats:
        within = self.frame.keep((self.groupings, term), lambda: self.absorb(self.raw(term)))
        return within if self.correction is None else within + self.correction(within)

    def within(self, columns: Floats) -> Floats:
        """Any columns on the frame's rows, as they stand in this space."""
        within = self.absorb(columns)
        return within if self.correction is None else within + self.correction(within)

    def blocks(self, terms: Iterable[Term]) -> list[Floats]:
        """The columns of each term. Absorbing is quicker for many at once."""
        terms = [*terms]
        if self.groupings:
            new = [term for term in terms if not self.frame.holds((self.groupings, term))]
            if len(new) > 1:
                raw = [*map(self.raw, new)]
                within = self.absorb(np.concatenate(raw))
                for term, at in zip(new, slices(raw), strict=True):
                    self.frame.keep((self.groupings, term), within[at].copy)
        return [*map(self.__getitem__, terms)]

    def matrix(self, terms: Iterable[Term]) -> Floats:
        """The columns of all these terms."""
        return np.concatenate([np.zeros((0, len(self.frame))), *self.blocks(terms)])

    def corrected(self, correction: Callable[[Floats], Floats]) -> "Space":
        """The same space, in which all columns get this correction."""
        other = copy(self)
        other.correction = correction
        return other

    def raw(self, term: Term) -> Floats:
        """A row with no value gets its group's mean. The overall mean would show the group's effect."""
        values, present = columns(self.frame, term), is_present(self.frame, term)
        if present is None:
            return values
        for grouping in self.groupings:
            codes = group_codes(self.frame, grouping)
            assert codes is not None
            values = (values - group_means(values, codes, present)) * present
        return values
