"""The arrows from one attribute to another, whatever their paths and lags, as one finding."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.results.records import MARKS, Edge, written
from trcd_asp.support.printing import readable


class HeldOut(NamedTuple):
    """How a driver fares on rows that its slopes were not fitted to."""

    gain: float
    replicates: bool


@readable
class Driver(NamedTuple):
    """All that one attribute does to another directly."""

    cause: Variable
    effect: Variable
    edges: tuple[Edge, ...]
    """Its paths and lags, the strongest first."""
    gain: float | None = None
    """The share of the effect's variance that it adds, on held-out instances or periods."""
    replicates: bool | None = None
    """Whether it shows, with one sign, in both halves of the data. Both are None if not measured."""

    @property
    def attributes(self) -> Dependency:
        return Dependency(self.cause, self.effect)

    @property
    def mark(self) -> str | None:
        """The surest of its edges' marks, since one proved edge proves that the cause affects the effect."""
        return next((mark for mark in MARKS if any(edge.mark == mark for edge in self.edges)), None)

    @property
    def own_past(self) -> bool:
        """Whether it is only the effect's own earlier values."""
        return all(edge.own_past for edge in self.edges)

    def __str__(self) -> str:
        lead = written(self.attributes)
        if self.gain is not None:
            verdict = "replicates" if self.replicates else "does not replicate"
            lead += f": adds {percent(self.gain)}, and {verdict}"
        return "\n  ".join([lead, *(line for edge in self.edges for line in str(edge).splitlines())])


def percent(gain: float) -> str:
    return f"{gain:.0%}" if gain >= 0.01 else "<1%"


def arrows_by_attributes(edges: Iterable[Edge]) -> dict[Dependency, list[Edge]]:
    """The edges of each driver, the strongest first."""
    groups = defaultdict[Dependency, list[Edge]](list)
    for edge in sorted(edges, key=lambda edge: -(edge.strength or 0)):
        if edge.oriented:
            groups[edge.attributes].append(edge)
    return dict(groups)


def ranked_drivers(edges: Iterable[Edge], held_out: Mapping[Dependency, HeldOut]) -> tuple[Driver, ...]:
    """Effect by effect, each one's strongest first. The effects that other attributes explain best lead."""
    drivers = [
        Driver(*attributes, tuple(some), *held_out.get(attributes, ()))
        for attributes, some in arrows_by_attributes(edges).items()
    ]
    drivers.sort(key=lambda driver: (-(driver.gain or 0), min(edge.doubt for edge in driver.edges)))
    effects = dict.fromkeys(driver.effect for driver in sorted(drivers, key=lambda driver: driver.own_past))
    places = {effect: place for place, effect in enumerate(effects)}
    return tuple(sorted(drivers, key=lambda driver: places[driver.effect]))
