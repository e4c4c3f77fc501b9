"""What the learner needs from a test of independence."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from trcd_asp.model.paths import Variable


class Outcome(NamedTuple):
    """What one test found."""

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

    @property
    def certain(self) -> bool:
        """Whether the answer was derived, and so cannot be an accident of a sample."""
        return False


class Certain(Outcome):
    """An oracle's answer: a p-value of 1 where it proves independence, else 0."""

    __slots__ = ()

    @property
    def certain(self) -> bool:
        return True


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


@runtime_checkable
class SearchingTest(Protocol):
    """A test that can also answer for many variables, and all subsets of a pool, at once."""

    def separating_trials(
        self, xs: Sequence[Variable], y: Variable, pool: Sequence[Variable], /
    ) -> Sequence[Trial]:
        """One trial of each x against `y`, which is independent if any subset of the pool without x is."""
