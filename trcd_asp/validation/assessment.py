"""What testing a model against data found."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from trcd_asp.citests.protocol import Trial
from trcd_asp.model.paths import Dependency, brief, short
from trcd_asp.model.statements import statement_text
from trcd_asp.results.records import trial_to_dict
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import section, stacked


@readable
class Check(NamedTuple):
    """The test of one implied independence."""

    trial: Trial
    adjusted: float | None
    """The p-value after Holm's correction; None where it is untestable."""

    def __str__(self) -> str:
        return _line(_question(self.trial), self.trial)


@readable
class Gap(NamedTuple):
    """A dependence that the model does not explain, and so a dependency that it may lack."""

    dependency: Dependency | None
    """None for a dependence between peers, which points to a cause that they share."""
    reversible: bool
    """Whether the other direction mends as much."""
    trial: Trial

    def __str__(self) -> str:
        if not self.dependency:
            return f"a common cause of {short(self.trial.y)} and {short(self.trial.x)}"
        return f"{brief(self.dependency)}{', or its reverse' if self.reversible else ''}"


@readable
@dataclass(frozen=True)
class Assessment:
    """A model's implications and dependencies, each with its test on the data."""

    alpha: float
    checks: tuple[Check, ...]
    """Every implied independence, smallest p-value first."""
    missing: tuple[Gap, ...]
    """What would explain the violations, the most likely first."""
    supports: tuple[Trial, ...]
    """Each dependency tested given the other causes of its effect, largest p-value first."""

    @property
    def violations(self) -> tuple[Check, ...]:
        """The implied independencies that the data reject."""
        return tuple(
            check for check in self.checks if check.adjusted is not None and check.adjusted <= self.alpha
        )

    @property
    def superfluous(self) -> tuple[Dependency, ...]:
        """The dependencies of which the data show no sign, the most likely first."""
        return tuple(
            Dependency(x, y) for x, y, _, outcome in self.supports if outcome.independent(self.alpha)
        )

    @property
    def untestable(self) -> tuple[Trial, ...]:
        """The implications and dependencies on which the data cannot speak."""
        trials = (*(check.trial for check in self.checks), *self.supports)
        return tuple(trial for trial in trials if trial.outcome.p_value is None)

    @property
    def verdict(self) -> str:
        """`rejected`, `not rejected`, or `untestable` if no implication could be tested."""
        if self.violations:
            return "rejected"
        return "not rejected" if self._tested else "untestable"

    @property
    def _tested(self) -> int:
        return sum(check.adjusted is not None for check in self.checks)

    def to_dict(self) -> dict[str, Any]:
        violations = set(self.violations)
        return {
            "verdict": self.verdict,
            "alpha": self.alpha,
            "implications": [
                {
                    **trial_to_dict(check.trial),
                    "adjusted_p_value": check.adjusted,
                    "violated": check in violations,
                }
                for check in self.checks
                if check.adjusted is not None
            ],
            "dependencies": [
                trial_to_dict(trial) for trial in self.supports if trial.outcome.p_value is not None
            ],
            "missing": [
                {
                    "dependency": gap.dependency and str(gap.dependency),
                    "reversible": gap.reversible,
                    **trial_to_dict(gap.trial),
                }
                for gap in self.missing
            ],
            "superfluous": [*map(str, self.superfluous)],
            "untestable": [*map(trial_to_dict, self.untestable)],
        }

    def __str__(self) -> str:
        weak = [trial for trial in self.supports if trial.outcome.independent(self.alpha)]
        sections = {
            "Most likely missing": [_line(str(gap), gap.trial) for gap in self.missing],
            "Most likely superfluous": [_line(brief(Dependency(trial.x, trial.y)), trial) for trial in weak],
            "Violated": [_line(_question(trial), trial) for trial, _ in self.violations],
            "Not tested": [_line(_question(trial), trial) for trial in self.untestable],
        }
        return stacked(self._headline(), *(section(*entry, cut=True) for entry in sections.items()), gap=True)

    def _headline(self) -> str:
        if not self._tested:
            reason = "none of its implications can be tested" if self.checks else "it implies no independence"
            return f"The model is untestable: {reason}."
        return (
            f"The model is {self.verdict}: {len(self.violations)} of {self._tested} implied independencies "
            f"fail at level {self.alpha:g}, with Holm's correction."
        )


def _question(trial: Trial) -> str:
    return statement_text([short(trial.y)], [short(trial.x)], map(short, trial.given))


def _line(subject: str, trial: Trial) -> str:
    return f"{subject}  ({trial.outcome})"
