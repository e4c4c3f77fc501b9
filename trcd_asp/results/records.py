"""The parts of a result, as plain values."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from trcd_asp.citests.protocol import Estimate, Outcome, Trial, slope_to_dict
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import listed

ORACLE = "oracle"
"""The name of the test where a model answered."""

REGRESSIONS = ("adaptive", "linear", "nonlinear")
"""The tests for which a score proposes, and which hold a context."""

CAUSE, POSSIBLY_CONFOUNDED, SUSPECT = "cause", "possibly confounded", "suspect"
MARKS = {
    CAUSE: "it, or something that it measures closely, affects the effect, even if common causes are hidden",
    POSSIBLY_CONFOUNDED: "it holds only if no common cause is hidden from the tables",
    SUSPECT: "tests speak against it",
}
UNMARKED = "not marked"
ASSUMED, UNORIENTED = "assumed", "without a direction"
KINDS = {
    CAUSE: MARKS[CAUSE],
    ASSUMED: "it is there only because background knowledge requires it",
    POSSIBLY_CONFOUNDED: MARKS[POSSIBLY_CONFOUNDED],
    UNMARKED: "the result was saved before arrows had marks; take it as possibly confounded",
    SUSPECT: MARKS[SUSPECT],
    UNORIENTED: "the two are related, but the data do not say which affects which",
}
"""What each kind of edge means, the surest first."""

WHY_UNORIENTED = {
    "unidentifiable": "both directions fit",
    "conflict": "the tests conflict",
    "weak": "too little evidence on the direction",
    "undecided": "out of time",
    "mutual": "mutual, by influence or a shared cause",
}


@readable
class Undirected(Dependency):
    """A same-time pair, of which neither direction is claimed."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"{self.cause} -- {self.effect}"


def undirected(pair: Dependency) -> Dependency:
    """The pair with no direction but that of time."""
    return pair if pair.lagged else Undirected(*pair)


def written(pair: Dependency) -> str:
    """The short notation, with `--` if it is undirected."""
    return f" {'--' if isinstance(pair, Undirected) else '->'} ".join(map(short, pair))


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
        return f"{self.name}, for {listed(self.attributes, 8)}: {self.reason}"


@readable
class Fact(NamedTuple):
    """What the tests said about one unshielded triple, or about what a variable affects."""

    statement: str
    trials: tuple[Trial, ...]

    def __str__(self) -> str:
        return self.statement


@readable
class Stability(NamedTuple):
    """The shares of bootstrap replicates that hold an edge at all, as written, and reversed."""

    adjacency: float
    direction: float
    reverse: float

    def __str__(self) -> str:
        directed = f", {self.direction:.0%} as ->" * (self.direction != self.adjacency)
        return f"in {self.adjacency:.0%} of replicates{directed}"


@readable
class Bin(NamedTuple):
    """The means over some rows of a cause, and of its effect with the other causes held."""

    x: float
    y: float
    rows: int
    label: str | None = None
    """The cause's label, of which `x` is then the position."""

    def __str__(self) -> str:
        return f"{self.y:g} at {self.x if self.label is None else self.label} ({self.rows:,} rows)"


@readable
class Relation(NamedTuple):
    """How an effect moves with one cause."""

    bins: tuple[Bin, ...]
    spread: float
    """The standard deviation of the cause."""
    rows: int | None = None
    """Those behind the plot and the slope. A test also counts the rows whose set is empty."""
    broken: tuple[float, float] | None = None
    """The slopes before and after a break in time, where the test found one."""

    def __str__(self) -> str:
        return "; ".join(map(str, self.bins))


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
    def kind(self) -> str:
        """Its mark, or what it has in place of one. The mark of an assumed edge is no finding."""
        if self.assumed:
            return ASSUMED
        return (self.mark or UNMARKED) if self.oriented else UNORIENTED

    @property
    def doubt(self) -> int:
        """0 for a cause, and more for each kind that is less sure."""
        return [*KINDS].index(self.kind)

    @property
    def standing(self) -> str:
        """Its kind and, if it is assumed, what the tests say."""
        if not self.assumed:
            return self.kind
        tested = "the tests do not show it" if self.trial else "untested"
        if self.mark == CAUSE:
            return f"{ASSUMED} {CAUSE} ({tested})"
        return f"{ASSUMED} ({tested}), {self._replace(assumed=False).kind}"

    @property
    def attributes(self) -> Dependency:
        """Its two ends, without the path between them."""
        return Dependency(self.dependency.cause.owner, self.dependency.effect)

    @property
    def own_past(self) -> bool:
        """Whether it leads from an instance's earlier value to its present one."""
        cause, effect = self.dependency
        return cause.owner == effect and not cause.path.linked

    @property
    def strength(self) -> float | None:
        return self.trial.outcome.strength if self.trial else None

    @property
    def share(self) -> float | None:
        """Of the bootstrap's replicates, those that hold it as it is drawn."""
        if self.stability is None:
            return None
        return self.stability.direction if self.oriented else self.stability.adjacency

    @property
    def sign(self) -> int:
        """That of its slope, or else of its test. 0 if it bends too much to have one."""
        tested = self.trial.outcome if self.trial else Outcome(None)
        if self.slope and (tested.sign or not tested.shape):
            return (self.slope.estimate > 0) - (self.slope.estimate < 0)
        return tested.sign

    @property
    def notation(self) -> str:
        return written(self.dependency if self.oriented else Undirected(*self.dependency))

    def __str__(self) -> str:
        """Two lines: its notation, then its mark and reasons."""
        notes = [
            self.standing,
            self.slope and f"slope {self.slope}",
            self.trial and not self.trial.outcome.certain and self.trial.outcome,
            f"by {self.rule}" if self.oriented else WHY_UNORIENTED[self.status],
            self.stability,
        ]
        return f"{self.notation}\n    {'; '.join(map(str, filter(None, notes)))}"

    def to_dict(self) -> dict[str, Any]:
        """With the figures of its test at hand."""
        tested = plain(self.trial.outcome if self.trial else Outcome(None))
        figures = {name: tested[name] for name in ("sign", "strength", "p_value", "rows", "shape")}
        return _flat(self._asdict() | {"oriented": self.oriented} | figures)


def surest_first(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    return tuple(sorted(edges, key=lambda edge: edge.doubt))


def plain(value: Any) -> Any:
    """A value as JSON has it: a record as its fields, and a variable or a dependency in its notation."""
    if isinstance(value, Variable | Dependency):
        return str(value)
    if isinstance(value, Mapping):
        return {str(name): plain(each) for name, each in value.items()}
    if isinstance(value, tuple | list):
        return _flat(value._asdict()) if hasattr(value, "_asdict") else [*map(plain, value)]
    return None if isinstance(value, float) and not math.isfinite(value) else value  # as of an exact fit


def _flat(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A record's dependency, outcome and slope are spelt out among its own fields."""
    found: dict[str, Any] = {}
    for name, value in fields.items():
        if name in ("dependency", "outcome"):
            found |= _flat(value._asdict())
        elif name == "slope":
            found |= slope_to_dict(value)
        else:
            found[{"trial": "test", "trials": "tests"}.get(name, name)] = plain(value)
    return found
