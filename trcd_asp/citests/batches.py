"""Which questions are about a few lines on few rows, and can be answered together."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.holding import MOSTLY_SHARED, Holding
from trcd_asp.citests.lines import Kind, LineTest, line_outcomes
from trcd_asp.citests.protocol import Outcome, Question
from trcd_asp.context.survey import HOPS, ContextSurvey
from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import INSTANCE, PERIOD, SMALLEST_SAMPLE, Context, Designs, Frame
from trcd_asp.regression.screen import FEWEST_ROWS
from trcd_asp.regression.shapes import Shape

WIDEST = 30
"""With more given columns, it pays to share one `Fit` among the causes."""


class _Line(NamedTuple):
    """What a variable brings to a batch."""

    gaps: bytes
    """Its usable rows, unless they are all."""
    own: bool
    """Whether it is an attribute of the base item."""
    width: float
    """Its columns if it is given; infinite if the survey has not looked for its bends."""
    kind: Kind | None
    """None if it cannot be tested: it has several columns, or is the value of a row's peers."""


class Batches:
    """Whether a question joins a batch depends on it alone, and not on what else is asked."""

    def __init__(self, designs: Designs, survey: ContextSurvey, holding: Holding) -> None:
        self._designs, self._survey, self._holding = designs, survey, holding
        self._lines: dict[Variable, _Line | None] = {}

    def outcomes(self, questions: Sequence[Question]) -> list[Outcome | None]:
        """None for a question that needs a `Fit`."""
        batches, design_of = defaultdict[Frame, list[LineTest]](list), cache(self._design)
        for number, (x, y, given) in enumerate(questions):
            if not ((effect := self._line(y)) and effect.kind and (cause := self._line(x)) and cause.kind):
                continue
            gaps, own, width = {cause.gaps}, cause.own, 0.0
            for each in map(self._line, given):
                if not each or (width := width + each.width) > WIDEST:
                    break
                gaps.add(each.gaps)
                own &= each.own
            else:
                frame, context = design_of(y, frozenset(gaps), own)
                if frame and (not frame.groupings or self._moves(x, frame)):
                    batches[frame].append(LineTest(number, cause.kind, (*context, *given, x, y)))
        found = dict(chain.from_iterable(line_outcomes(self._designs, *each) for each in batches.items()))
        return [*map(found.get, range(len(questions)))]

    def _line(self, variable: Variable) -> _Line | None:
        try:
            return self._lines[variable]
        except KeyError:
            return self._lines.setdefault(variable, self._describe(variable))

    def _describe(self, variable: Variable) -> _Line | None:
        """None if it bends, is ever empty, or is costly to follow."""
        designs, path, unseen = self._designs, variable.path, self._survey.may_bend(variable)
        regressors, rows = designs.regressors, len(designs.regressors.layout(path.base)[0])
        if unseen and (self._survey.may_bend(variable.owner) or path.linked):
            return None
        if rows > SMALLEST_SAMPLE and (not variable.canonical or self._survey.needs(variable).held):
            return None  # no digest would serve
        if path.hops > HOPS or regressors.affordable([path]) < rows:
            return None
        part, peers = regressors[variable], path.linked and not path.lag and path.item == path.base
        if part.empty is not None:
            return None
        curve = len(designs.raw(path.base, Shape("curve", (variable,)))) if unseen else None
        kind = Kind(designs.kernels(path.base).source(path), curve)
        return _Line(
            b"" if part.complete else np.packbits(part.usable).tobytes(),
            variable.canonical,
            np.inf if unseen else len(part.values),
            kind if part.scaling.size == 1 and not peers else None,
        )

    def _design(self, y: Variable, gaps: frozenset[bytes], own: bool) -> tuple[Frame | None, list[Context]]:
        """For variables with these gaps, which may all be the item's `own`.

        There is no frame if the rows are too few or too many, or a neighbour is held.
        """
        designs, held = self._designs, self._survey.needs(y).held
        usable = designs.regressors[y].usable
        for each in filter(None, gaps):
            usable = usable & designs.unpacked(y.path.base, each)
        if not {*designs.groupings(held)} <= {INSTANCE, PERIOD}:
            return None, []
        frame, context = self._holding.context([], y, (), designs.regressors.counted(y, usable), held)
        frame = frame._replace(digested=own and not held and designs.digestible(frame))
        if designs.space(frame).count < FEWEST_ROWS or (len(usable) > SMALLEST_SAMPLE and not frame.digested):
            return None, []
        return frame, [each for each in context if isinstance(each, Context)]

    def _moves(self, x: Variable, frame: Frame) -> bool:
        """Whether the cause can be tested within the frame's groups, and needs no second look across them."""
        share = self._holding.share
        return all(min(share(x, each), share(x.owner, each)) >= MOSTLY_SHARED for each in frame.groupings)
