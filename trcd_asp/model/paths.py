"""Paths, variables and dependencies. `str` gives the notation, which parses back."""

import json
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from trcd_asp.support.printing import readable

PLAIN_ENTITY = "Unit"
"""The one entity of a plain DAG or a flat table."""

_BARE_NAME = re.compile(r"(?!\d)\w+")


def quote(name: str) -> str:
    """A name as the notation writes it."""
    return name if _BARE_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)


class Step(NamedTuple):
    """One item of a path. A run of steps in time is one step, however far it goes."""

    item: str
    lag: int = 0
    """How many time points before the base item."""
    role: str = ""
    """The role crossed to get here; empty for the base item and for a step in time."""


@readable
class Path(NamedTuple):
    """A temporal relational path, from its base item on."""

    steps: tuple[Step, ...]

    @property
    def base(self) -> str:
        return self.steps[0].item

    @property
    def item(self) -> str:
        """The item it ends in."""
        return self.steps[-1].item

    @property
    def lag(self) -> int:
        """The lag it ends at."""
        return self.steps[-1].lag

    @property
    def depth(self) -> int:
        """The deepest lag it passes through."""
        return max(step.lag for step in self.steps)

    @property
    def past(self) -> frozenset[int]:
        """The lags above 0 that it visits. A jump does not visit the times between its ends."""
        return frozenset(step.lag for step in self.steps if step.lag)

    @property
    def hops(self) -> int:
        return len(self.steps) - 1

    @property
    def linked(self) -> bool:
        """Whether it crosses a link, and so may reach other instances than its base."""
        return any(step.role for step in self.steps)

    def reverse(self) -> "Path":
        """The same way walked backwards. Only a path that ends at lag 0 has one."""
        return _reverse(self)

    def __str__(self) -> str:
        return _spell(self)


@lru_cache(maxsize=4096)
def _reverse(path: Path) -> Path:
    steps = (Step(to.item, to.lag, left.role) for left, to in pairwise(reversed(path.steps)))
    return Path((Step(path.item), *steps))


@lru_cache(maxsize=4096)
def _spell(path: Path) -> str:
    parts = [quote(path.base)]
    for left, step in pairwise(path.steps):
        role = "" if step.role in ("", left.item, step.item) else f":{quote(step.role)}"
        parts.append(f"{quote(step.item)}{role}{f'(t{-step.lag:+})' if step.lag else ''}")
    return f"[{', '.join(parts)}]"


@readable
class Variable(NamedTuple):
    """An attribute of the instances that a path reaches."""

    path: Path
    attribute: str

    @property
    def canonical(self) -> bool:
        """Whether it is an attribute of the base item itself."""
        return len(self.path.steps) == 1

    @property
    def owner(self) -> "Variable":
        """The same attribute, seen from the item that has it."""
        return self if len(self.path.steps) == 1 else canonical(self.path.item, self.attribute)

    def __str__(self) -> str:
        return f"{self.path}.{quote(self.attribute)}"


@readable
class Dependency(NamedTuple):
    """A cause, and a canonical effect with the same base item."""

    cause: Variable
    effect: Variable

    @property
    def lagged(self) -> bool:
        """Whether the cause ends in the past."""
        return self.cause.path.steps[-1].lag > 0

    def reverse(self) -> "Dependency":
        """The other direction of a same-time dependency."""
        if self.cause.canonical:
            return Dependency(self.effect, self.cause)
        return Dependency(Variable(self.cause.path.reverse(), self.effect.attribute), self.cause.owner)

    @property
    def readings(self) -> tuple["Dependency", ...]:
        """Itself and, if it is same-time, its reverse."""
        return (self,) if self.lagged else (self, self.reverse())

    @property
    def adjacency(self) -> "Dependency":
        """One representative of this dependency and its reverse, for when direction does not matter."""
        cause, effect = self
        if len(cause.path.steps) == 1:
            return self if cause <= effect else Dependency(effect, cause)
        return self if self.lagged else min(self, self.reverse())

    def __str__(self) -> str:
        return f"{self.cause} -> {self.effect}"


@lru_cache(maxsize=4096)
def short(variable: Variable) -> str:
    """The notation, which for a variable of a flat table or plain DAG is its bare name."""
    path = variable.path
    if any(step.item != PLAIN_ENTITY for step in path.steps):
        return str(variable)
    return quote(variable.attribute) + (f"(t-{path.lag})" if path.lag else "")


def brief(dependency: Dependency) -> str:
    """The notation of a dependency, with `short` variables."""
    return " -> ".join(map(short, dependency))


@lru_cache(maxsize=4096)
def canonical(item: str, attribute: str) -> Variable:
    """The variable `[item].attribute`."""
    return Variable(own_path(item), attribute)


@lru_cache(maxsize=4096)
def own_path(item: str, lag: int = 0) -> Path:
    """The path from an instance to itself, now or so many periods ago."""
    return Path((Step(item), Step(item, lag)) if lag else (Step(item),))
