"""What the learner needs from a test of independence."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from trcd_asp.model.paths import Variable


class Outcome(NamedTuple):
    """What one test found. An oracle's p-value is 1 where it proves independence, else 0."""

    p_value: float | None
    """None where the question is untestable."""
    strength: float | None = None
    """The size of the partial correlation, from 0 to 1."""
    sign: int = 0
    """+1 or -1, and 0 where a sign has no meaning."""
    rows: int | None = None
    statistic: float | None = None
    reason: str = ""
    """Why the question is untestable."""

    def independent(self, alpha: float) -> bool:
        """Whether the test ran and found no dependence at this level."""
        return self.p_value is not None and self.p_value > alpha


class IndependenceTest(Protocol):
    """Any function of this form can drive `learn`."""

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        """Test `x` against the canonical variable `y`, given other variables of the same base item."""


class Trial(NamedTuple):
    """A question and its outcome."""

    x: Variable
    y: Variable
    given: tuple[Variable, ...]
    outcome: Outcome
