"""What `identify` returns: a method with its variables, its formula and what it assumes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from trcd_asp.model.model import Model
from trcd_asp.model.open_model import open_edge
from trcd_asp.model.paths import Dependency, Variable, brief, short
from trcd_asp.queries.lifted_walk import LiftedWalk
from trcd_asp.queries.obstacle import turning_on
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import section, stacked

Group = tuple[Variable, ...]

ADJUSTMENT, SEQUENTIAL, FRONT_DOOR = "adjustment", "sequential adjustment", "front door"
INSTRUMENT, WITHIN, GENERAL = "instrument", "within instances", "general"


@readable
class Alternative(NamedTuple):
    """The models of a result that direct the open edges of the treatment in one way."""

    directions: tuple[Dependency, ...]
    model: Model
    """One of them."""
    found: "Identification"
    """What holds in them all."""

    def __str__(self) -> str:
        return f"If {'; '.join(map(brief, self.directions))}: {self.found.formula or self.found.reason}"


@readable
@dataclass(frozen=True)
class Identification:
    """Whether the effect of setting `x` on `y` follows from observation, and how."""

    x: Group
    """In the order in which they are set."""
    y: Group
    affects: bool
    """False if it is proved that no directed route leads from `x` to `y`."""
    routes: tuple[Dependency, ...]
    """The dependencies that may lie on one, causes first."""
    method: str | None = None
    given: Group = ()
    """All the observed variables to hold fixed."""
    stages: tuple[Group, ...] = ()
    """For any kind of adjustment: those of them that join at each treatment, and stay for later ones."""
    mediators: Group = ()
    instruments: Group = ()
    """They are instruments when `given` is held. A "general" answer has them too, if there are any."""
    traits: Group = ()
    """The hidden causes that a comparison within instances holds fixed."""
    means_suffice: bool = False
    """Whether the formula is proved for the mean of each variable, where it has several members."""
    reason: str = ""
    """What stands in the way of a formula that assumes nothing about the form of the effects."""
    hedge: tuple[Group, Group] | None = None
    """In a plain DAG, the proof that there is none: a confounded set with some of `x`, and a part without."""
    depends_on: tuple[Dependency, ...] = ()
    """The open edges of a result on which the answer turns."""
    premises: tuple[str, ...] = ()
    """What it assumes of the model, whatever the method."""
    _alternatives: Callable[[], Iterable[Alternative]] = field(default=tuple, compare=False)
    _open_walk: Callable[[], LiftedWalk | None] | None = field(default=None, compare=False)

    @property
    def identified(self) -> bool:
        return self.method is not None

    @property
    def nonparametric(self) -> bool:
        """Whether that needs no assumption on the form of the effects."""
        return self.method not in (None, INSTRUMENT, WITHIN)

    def __bool__(self) -> bool:
        return self.identified

    @cached_property
    def walk(self) -> LiftedWalk | None:
        """Where no method is proved: a back door that the observed causes of `x` leave open."""
        return self._open_walk() if self._open_walk else None

    @cached_property
    def rivals(self) -> tuple[Alternative, ...]:
        """Where a result leaves the effect open: the answer for each way to direct the treatment's edges."""
        return tuple(self._alternatives())

    @property
    def formula(self) -> str | None:
        """None for the method "general", which says only that some formula exists."""
        x, y, given = _names(self.x), _names(self.y), _names(self.given)
        if self.method in (None, GENERAL):
            return None
        if self.method == INSTRUMENT:
            tools = _names(self.instruments)
            slope = f"{_term('Cov', [*y, *tools], given)} / {_term('Cov', [*x, *tools], given)}"
            if len(x + y + tools) > 3:
                rest = f"{_listed(self.y)} - beta * {_listed(self.x) if len(x) == 1 else _term('', x)}"
                slope = (
                    f"the beta for which {_term('Cov', [rest, 'Z'], given)} = 0 for Z = {', '.join(tools)}"
                )
            return f"slope of {', '.join(y)} on {', '.join(x)} = {slope}"
        right = self._through_mediators() if self.method == FRONT_DOOR else self._stage_by_stage()
        setting = f"do({', '.join(x)})"
        return f"{_term('P', y, [setting])} = {right}"

    def _stage_by_stage(self) -> str:
        groups = [*map(_names, self.stages)]
        groups[0] = ["instance"] * bool(self.traits) + groups[0]
        past, factors = list[str](), []
        for treatment, group in zip(_names(self.x), groups, strict=True):
            factors += [_term("P", group, past)] * bool(group)
            past = [*past, *group, treatment]
        return _sum([name for group in groups for name in group], _term("P", _names(self.y), past), *factors)

    def _through_mediators(self) -> str:
        x, y, given, mediators = map(_names, (self.x, self.y, self.given, self.mediators))
        others = [f"{name}'" for name in x]
        inner = _sum(others, _term("P", y, others + mediators + given), _term("P", others, given))
        return _sum(
            given + mediators, *[_term("P", given)] * bool(given), _term("P", mediators, x + given), inner
        )

    @property
    def assumes(self) -> tuple[str, ...]:
        return (*self.premises, *self._assumptions()) if self.identified else ()

    def _assumptions(self) -> Iterator[str]:
        x = _listed(self.x)
        if self.method == INSTRUMENT:
            yield "the effect is linear and the same for all, or else is meant for the compliers"
            yield f"the data show {x} to move with {_listed(self.instruments)}"
        elif self.method == WITHIN:
            yield f"the hidden {_listed(self.traits)} only adds a level to each instance's outcomes"
            yield f"{x} varies within instances, over many periods if earlier outcomes bear on it"
        elif self.affects:
            held = self.given + self.mediators if self.formula else ()
            yield f"each value of {x} can occur" + f", with any values of {_listed(held)}" * bool(held)
        if self.formula and not self.means_suffice:
            yield "every member of each variable is measured; their means may not be enough"

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(
                self, "x", "y", "identified", "nonparametric", "method", "formula", "assumes", "reason"
            ),
            **plain_fields(self, "given", "stages", "mediators", "instruments", "traits", "means_suffice"),
            **plain_fields(self, "affects", "routes", "hedge", "walk"),
            "depends_on": [*map(open_edge, self.depends_on)],
        }

    def __str__(self) -> str:
        verdict = {None: "is not identified", GENERAL: "is identified"}.get(
            self.method, f"is identified by {self.method}"
        )
        return stacked(
            f"The effect of {_listed(self.x)} on {_listed(self.y)} {verdict}"
            + (":" if self.formula else "."),
            f"  {self.formula}" * bool(self.formula),
            self.reason and f"{self.reason[0].upper()}{self.reason[1:]}.",
            f"Open walk: {self.walk}" * bool(self.walk),
            turning_on(self.depends_on),
            section("It assumes that", self.assumes),
        )


def _names(variables: Group) -> list[str]:
    return [*map(short, variables)]


def _listed(variables: Group) -> str:
    return ", ".join(_names(variables))


def _term(function: str, names: list[str], given: Iterable[str] = ()) -> str:
    condition = ", ".join(given)
    return f"{function}({', '.join(names)}{condition and f' | {condition}'})"


def _sum(names: list[str], *factors: str) -> str:
    return f"sum over {', '.join(names)} of " * bool(names) + " ".join(factors)
