"""The parts of a result, as plain values."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from trcd_asp.citests.protocol import Estimate, Outcome, Trial, slope_to_dict
from trcd_asp.model.paths import Dependency, short
from trcd_asp.support.printing import readable

ORACLE = "oracle"
"""The name of the test where a model answered."""

REGRESSIONS = ("adaptive", "linear", "nonlinear")
"""The tests for which a score proposes, and which hold a context."""

CAUSE, POSSIBLY_CONFOUNDED, SUSPECT = "cause", "possibly confounded", "suspect"
MARKS = {
    CAUSE: "it holds whatever is hidden",
    POSSIBLY_CONFOUNDED: "it holds only if nothing is hidden",
    SUSPECT: "tests speak against it",
}
UNMARKED = "not marked"

HEADINGS = {
    CAUSE: "Causes, whatever is hidden",
    POSSIBLY_CONFOUNDED: "Tentative, as they hold only if nothing is hidden",
    SUSPECT: "Tentative, and tests speak against them",
    None: "Without a direction",
}
"""The groups of edges, the surest first."""

WHY_UNORIENTED = {
    "unidentifiable": "both directions fit",
    "conflict": "the tests conflict",
    "weak": "too little evidence",
    "undecided": "out of time",
    "mutual": "mutual, by influence or a shared cause; a model leaves it out",
}


@readable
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

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self._asdict().items())


@readable
class Held(NamedTuple):
    """A context that the tests of some attributes held fixed."""

    kind: str
    """`instance`, `period`, `neighbour`, `trend`, `cycle`, `break` or `factor`."""
    name: str
    attributes: tuple[str, ...]
    reason: str

    def __str__(self) -> str:
        return f"{self.name}, for {', '.join(self.attributes)}: {self.reason}"


@readable
class Fact(NamedTuple):
    """What the tests said about one unshielded triple, or about what a variable affects."""

    statement: str
    trials: tuple[Trial, ...]

    def __str__(self) -> str:
        return self.statement

    def to_dict(self) -> dict[str, Any]:
        return {"statement": self.statement, "tests": [*map(trial_to_dict, self.trials)]}


@readable
class Stability(NamedTuple):
    """The shares of bootstrap replicates that hold an edge at all, as written, and reversed."""

    adjacency: float
    direction: float
    reverse: float

    def __str__(self) -> str:
        return f"in {self.adjacency:.0%} of replicates, {self.direction:.0%} as ->"


@readable
class Edge(NamedTuple):
    """A learned dependency. One that is not oriented stands for its reverse too."""

    dependency: Dependency
    status: str
    """`oriented`, or why not: `unidentifiable`, `conflict`, `weak`, `undecided` or `mutual`."""
    rule: str | None = None
    premises: tuple[str, ...] = ()
    facts: tuple[Fact, ...] = ()
    trial: Trial | None = None
    """The test that kept it or, if it is assumed, the one that would have removed it."""
    assumed: bool = False
    """Whether only background knowledge keeps it."""
    stability: Stability | None = None
    slope: Estimate | None = None
    """Of the effect on the cause as written, given the effect's other causes."""
    mark: str | None = None
    """`cause`, `possibly confounded` or `suspect`. None without a direction, and in a result of format 1."""
    mark_facts: tuple[Fact, ...] = ()

    @property
    def oriented(self) -> bool:
        return self.status == "oriented"

    @property
    def heading(self) -> str:
        """The group that it is shown in. An arrow that was never marked is tentative."""
        return HEADINGS[(self.mark or POSSIBLY_CONFOUNDED) if self.oriented else None]

    @property
    def notation(self) -> str:
        return f" {'->' if self.oriented else '--'} ".join(map(short, self.dependency))

    def describe(self, with_test: bool = True) -> str:
        """Two lines: its notation, then its mark and reasons."""
        notes = [
            self.oriented and (self.mark or UNMARKED),
            self.slope and f"slope {self.slope}",
            self.trial and with_test and self.trial.outcome,
            f"by {self.rule}" if self.oriented else f"unoriented: {WHY_UNORIENTED[self.status]}",
            self.assumed and "assumed",
            self.stability,
        ]
        return f"{self.notation}\n    {'; '.join(map(str, filter(None, notes)))}"

    def __str__(self) -> str:
        return self.describe(with_test=not (self.trial and self.trial.outcome.certain))

    def to_dict(self) -> dict[str, Any]:
        outcome = self.trial.outcome if self.trial else Outcome(None)
        return {
            **dependency_to_dict(self.dependency),
            "oriented": self.oriented,
            "mark": self.mark,
            "status": self.status,
            "rule": self.rule,
            "assumed": self.assumed,
            **{name: getattr(outcome, name) for name in ("sign", "strength", "p_value", "rows", "shape")},
            **slope_to_dict(self.slope),
            "stability": self.stability and self.stability._asdict(),
            "premises": [*self.premises],
            "facts": [fact.to_dict() for fact in self.facts],
            "mark_facts": [fact.to_dict() for fact in self.mark_facts],
            "test": self.trial and trial_to_dict(self.trial),
        }


def surest_first(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    headings = [*HEADINGS.values()]
    return tuple(sorted(edges, key=lambda edge: headings.index(edge.heading)))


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
    return (outcome if finite else outcome._replace(statistic=None))._asdict() | slope_to_dict(outcome.slope)
