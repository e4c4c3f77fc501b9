"""The test of section 8.2 of the paper."""

from collections.abc import Sequence

import numpy as np

from trcd_asp.citests.protocol import Outcome
from trcd_asp.citests.statistic import pillai
from trcd_asp.model.paths import Variable
from trcd_asp.stats.covariance import DesignEffect
from trcd_asp.stats.frame import Frames
from trcd_asp.stats.least_squares import orthonormal, residuals
from trcd_asp.stats.settings import PAPER_LEAST_EFFECT
from trcd_asp.stats.source import Observed, Sample
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import line
from trcd_asp.tables.dataset import Data


class PaperTest:
    """A plain t-test on the rows where no terminal set is empty. It takes all rows to be independent.

    The paper calls a squared partial correlation under 0.01 independence, so its p-value is given as 1.
    """

    def __init__(self, data: Data, sample: Sample | None = None) -> None:
        self.data = data
        self._frames = Frames(Observed(data, sample))

    def __reduce__(self) -> tuple[type["PaperTest"], tuple[Data, Sample]]:
        return type(self), (self.data, self._frames.source.sample)

    def on_sample(self, sample: Sample) -> "PaperTest":
        """The same test on some of the rows."""
        return PaperTest(self.data, sample)

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        outcome = plain_regression(self._frames, x, y, given)
        slight = outcome.strength is not None and outcome.strength**2 < PAPER_LEAST_EFFECT
        return outcome._replace(p_value=1.0) if slight else outcome


def plain_regression(frames: Frames, x: Variable, y: Variable, given: Sequence[Variable]) -> Outcome:
    """The textbook test, on the rows where every variable has a value."""
    item, variables = y.path.base, (x, y, *given)
    whole = frames.on(item, frames.source.sample.get(item, np.arange(len(frames.source.data.tables[item]))))
    frame = whole.where(np.logical_and.reduce([whole[each].present for each in variables]))
    rows, space = len(frame), Space(frame)
    free = rows - sum(len(frame[each].values) for each in variables)
    if free < 3:
        return Outcome(None, rows=rows, reason=f"only {rows} rows have a value for every variable")
    basis = orthonormal(space.matrix(map(line, given)))
    cause, effect = (residuals(space[line(each)], basis) for each in (x, y))
    cross = orthonormal(cause) @ orthonormal(effect).T
    if not cross.size:
        return Outcome(None, rows=rows, reason=f"the given variables leave {x} or {y} no variation")
    unit = 0.0
    if frame[x].is_number and frame[y].is_number:
        unit = (
            np.linalg.norm(effect) / np.linalg.norm(cause) * frame[x].scaling.item() / frame[y].scaling.item()
        )
    return pillai(cross, DesignEffect.estimated(np.ones((1, 1))), rows, free, float(unit))
