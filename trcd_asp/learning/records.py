"""The parts of a result, as plain values."""

import math
from typing import Any, NamedTuple

from trcd_asp.citests.protocol import Outcome, Trial
from trcd_asp.model.paths import Dependency

ORACLE = "oracle"
"""The name of the test where a model answered."""


class Settings(NamedTuple):
    """What was searched, and how."""

    hops: int
    lag: int
    alpha: float
    test: str
    semantics: str
    bootstrap: int = 0
    seed: int = 0

    @property
    def assumptions(self) -> str:
        bounds = f"{self.hops} hops or lag {self.lag}"
        return f"no hidden common causes, no same-time cycles, and no cause beyond {bounds}"


class Fact(NamedTuple):
    """What the tests said about one unshielded triple."""

    statement: str
    trials: tuple[Trial, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"statement": self.statement, "tests": [*map(trial_to_dict, self.trials)]}


class Stability(NamedTuple):
    """The shares of bootstrap replicates that hold an edge at all, as written, and reversed."""

    adjacency: float
    direction: float
    reverse: float


class Edge(NamedTuple):
    """A learned dependency. One that is not oriented stands for its reverse too."""

    dependency: Dependency
    status: str
    """`oriented`, or why not: `unidentifiable`, `conflict`, `weak` or `undecided`."""
    rule: str | None = None
    premises: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    trial: Trial | None = None
    """The test that kept it or, if it is assumed, the one that would have removed it."""
    assumed: bool = False
    """Whether only background knowledge keeps it."""
    stability: Stability | None = None

    @property
    def oriented(self) -> bool:
        return self.status == "oriented"

    def to_dict(self) -> dict[str, Any]:
        outcome = self.trial.outcome if self.trial else Outcome(None)
        return {
            **dependency_to_dict(self.dependency),
            "oriented": self.oriented,
            "status": self.status,
            "rule": self.rule,
            "assumed": self.assumed,
            **{name: getattr(outcome, name) for name in ("sign", "strength", "p_value", "rows")},
            "stability": self.stability and self.stability._asdict(),
            "premises": [*self.premises],
            "facts": [fact.to_dict() for fact in self.facts],
            "test": self.trial and trial_to_dict(self.trial),
        }


def dependency_to_dict(dependency: Dependency) -> dict[str, Any]:
    return {"cause": str(dependency.cause), "effect": str(dependency.effect)}


def trial_to_dict(trial: Trial) -> dict[str, Any]:
    return {
        "x": str(trial.x),
        "y": str(trial.y),
        "given": [*map(str, trial.given)],
        **outcome_to_dict(trial.outcome),
    }


def outcome_to_dict(outcome: Outcome) -> dict[str, Any]:
    """JSON has no infinity, which is the statistic of an exact fit."""
    finite = outcome.statistic is not None and math.isfinite(outcome.statistic)
    return (outcome if finite else outcome._replace(statistic=None))._asdict()
