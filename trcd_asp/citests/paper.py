"""The test of section 8.2 of the paper."""

from collections.abc import Sequence

import numpy as np

from trcd_asp.citests.covariance import pillai
from trcd_asp.citests.protocol import Outcome
from trcd_asp.model.paths import Variable
from trcd_asp.regression.regressors import Regressors, Sample
from trcd_asp.regression.stepwise import FEWEST_FREE
from trcd_asp.regression.whitening import beyond, orthonormal
from trcd_asp.tables.dataset import Data

LEAST_EFFECT = 0.01


class PaperTest:
    """A plain t-test on the rows where no terminal set is empty. It takes all rows to be independent.

    The paper calls a squared partial correlation under 0.01 independence, so its p-value is given as 1.
    """

    def __init__(self, data: Data, sample: Sample | None = None) -> None:
        self.data = data
        self._regressors = Regressors(data, sample)

    def __reduce__(self) -> tuple[type["PaperTest"], tuple[Data, Sample]]:
        return type(self), (self.data, self._regressors.sample)

    def on_sample(self, sample: Sample) -> "PaperTest":
        """The same test on some of the rows."""
        return PaperTest(self.data, sample)

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        outcome = plain_regression(self._regressors, x, y, given)
        slight = outcome.strength is not None and outcome.strength**2 < LEAST_EFFECT
        return outcome._replace(p_value=1.0) if slight else outcome


def plain_regression(regressors: Regressors, x: Variable, y: Variable, given: Sequence[Variable]) -> Outcome:
    """The textbook test, on the rows where every variable has a value."""
    parts = [regressors[variable] for variable in (x, y, *given)]
    values = np.concatenate([part.values for part in parts])
    values = values.compress(np.logical_and.reduce([part.present for part in parts]), axis=1)
    rows, xs, ys = values.shape[1], len(parts[0].values), len(parts[1].values)
    free = rows - len(values)
    if free < FEWEST_FREE:
        return Outcome(None, rows=rows, reason=f"only {rows} rows have a value for every variable")
    values -= values.mean(axis=1, keepdims=True)
    left = beyond(orthonormal(values[xs + ys :], rows), values[: xs + ys])
    cross = orthonormal(left[:xs], rows) @ orthonormal(left[xs:], rows).T
    if not cross.size:
        return Outcome(None, rows=rows, reason=f"the given variables leave {x} or {y} no variation")
    unit = regressors.unit(x, y) * np.linalg.norm(left[xs:]) / np.linalg.norm(left[:xs])
    return pillai(cross, rows, free, [], float(unit))
