"""What the learner needs from a test of independence."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, runtime_checkable

from trcd_asp.model.paths import Variable, short
from trcd_asp.support.printing import readable


@readable
class Estimate(NamedTuple):
    """A number in the data's units, with its 95% interval."""

    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate:.3g} [{self.low:.3g}, {self.high:.3g}]"


SLOPE_FIELDS = ("slope", "slope_low", "slope_high")


def slope_to_dict(slope: Estimate | None) -> dict[str, float | None]:
    return dict(zip(SLOPE_FIELDS, slope or (None, None, None), strict=True))


Question = tuple[Variable, Variable, tuple[Variable, ...]]
"""x, y and the given variables."""

PRODUCT = "product with"
"""How the `shape` of an outcome starts if it names the other factor of a product."""

BREAK = "slope changes at"
"""How it starts if it names the first period of a new slope."""


@readable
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
    """Why the question is untestable, or why a high p-value would not show independence."""
    shape: str = ""
    """How the cause acts, if not as a line."""
    slope: Estimate | None = None
    """Of the best line of `y` on `x`. None where either has more than two labels."""

    def dependent(self, alpha: float) -> bool:
        """Whether the test ran and found a dependence at this level."""
        return self.p_value is not None and self.p_value <= alpha

    def independent(self, alpha: float) -> bool:
        """Whether the test ran and found no dependence at this level."""
        return self.p_value is not None and self.p_value > alpha

    @property
    def certain(self) -> bool:
        """Whether the answer was derived, and so cannot be an accident of a sample."""
        return False

    def __str__(self) -> str:
        if self.p_value is None:
            return f"untestable: {self.reason}"
        parts = [f"p = {self.p_value:.2g}" if self.p_value else "p < 1e-300"]
        if self.strength is not None:
            parts.insert(0, f"strength {('', '+', '-')[self.sign]}{self.strength:.2f}")
        if self.rows is not None:
            parts.append(f"{self.rows:,} rows")
        return ", ".join(filter(None, [*parts, self.shape]))


class Certain(Outcome):
    """An oracle's answer: a p-value of 1 where it proves independence, else 0."""

    __slots__ = ()

    @property
    def certain(self) -> bool:
        return True

    def __str__(self) -> str:
        return "independent" if self.p_value else "not proved independent"


class IndependenceTest(Protocol):
    """Any function of this form can drive `learn`."""

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        """Test `x` against the canonical variable `y`, given other variables of the same base item."""


@readable
class Trial(NamedTuple):
    """A question and its outcome."""

    x: Variable
    y: Variable
    given: tuple[Variable, ...]
    outcome: Outcome

    def __str__(self) -> str:
        question = f"{short(self.x)} and {short(self.y)} given {{{', '.join(map(short, self.given))}}}"
        return f"{question} ({self.outcome})"


@runtime_checkable
class SearchingTest(Protocol):
    """A test that can also answer for many variables, and all subsets of a pool, at once."""

    def separating_trials(
        self, xs: Sequence[Variable], y: Variable, pool: Sequence[Variable], /
    ) -> Sequence[Trial]:
        """One trial of each x against `y`, which is independent if any subset of the pool without x is."""


@runtime_checkable
class BatchTest(Protocol):
    """A test that answers many questions faster together than one by one."""

    def outcomes(self, questions: Sequence[Question], /) -> Sequence[Outcome | None]:
        """The outcome of each x, y and given variables, in order; None for one that is to be asked alone."""
