"""What `learn` returns."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import groupby
from typing import Any

import trcd_asp
from trcd_asp.citests.protocol import Trial
from trcd_asp.model.glossary import Glossary, Measure
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.results.coverage import Coverage
from trcd_asp.results.drivers import Driver, HeldOut, ranked_drivers
from trcd_asp.results.records import Edge, Fact, Held, Relation, Settings, plain
from trcd_asp.results.story import doubtful
from trcd_asp.results.text import result_text
from trcd_asp.results.totals import Total
from trcd_asp.stats.settings import NEAR
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import listed
from trcd_asp.tables.dataset import Finding

FORMAT = 3
"""The version of `Result.to_dict`. Every later release must open it."""


@readable
@dataclass(frozen=True)
class Result:
    """A learned model, with the evidence for each decision. Mappings are keyed by `Dependency.adjacency`."""

    schema: Schema
    settings: Settings
    dependencies: tuple[Edge, ...]
    member: tuple[Dependency, ...]
    """One best model with every dependency directed."""
    rejected: Mapping[Dependency, Trial]
    """The trial's `given` is the separating set."""
    untestable: Mapping[Dependency, str]
    aliases: Mapping[Dependency, Dependency]
    """Candidates that these data cannot tell from a shorter one."""
    overruled: tuple[Fact, ...] = ()
    clashes: tuple[Dependency, ...] = ()
    """Arrows that knowledge forces against the data, and edges of the data that it rules out altogether."""
    findings: tuple[Finding, ...] = ()
    timed_out: bool = False
    levels: Mapping[str, float] = field(default_factory=dict)
    """For each item, the largest p-value that keeps a cause. Results of format 1 do not say."""
    unproposed: frozenset[Dependency] = frozenset()
    """Candidates that the score saw no reason to test."""
    context: tuple[Held, ...] = ()
    barred: Mapping[Dependency, Trial] = field(default_factory=dict)
    """The clashes that are no edges, each with the test that showed it."""
    stated: tuple[str, ...] = ()
    """The background knowledge, statement by statement."""
    period: str = "period"
    """What one step in time is called."""
    measures: Mapping[Variable, Measure] = field(default_factory=dict)
    relations: Mapping[Dependency, Relation] = field(default_factory=dict)
    """By each edge's `dependency`, as it is written."""
    held_out: Mapping[Dependency, HeldOut] = field(default_factory=dict)
    """By each driver's cause and effect. Results of formats 1 and 2 do not say."""
    test_options: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)
    """With these keywords `ci_test` repeats each of its tests. Empty where it cannot."""
    coverage: Coverage | None = None
    """Which data it describes. An oracle has none, and results of formats 1 and 2 do not say."""
    totals: Mapping[Dependency, Total] = field(default_factory=dict)
    """The total effects of the leading drivers, by cause and effect."""

    @cached_property
    def drivers(self) -> tuple[Driver, ...]:
        """One for each two attributes that arrows join, effect by effect, each one's strongest first."""
        return ranked_drivers(self.dependencies, self.held_out)

    @cached_property
    def outcomes(self) -> Mapping[Variable, tuple[Driver, ...]]:
        """The drivers of each effect, as they are told: its own past and the doubtful ones come last.

        An outcome that the schema names leads.
        """
        named = self.schema.marked("outcome")
        drivers = sorted(self.drivers, key=lambda driver: driver.effect not in named)
        return {
            effect: tuple(sorted(some, key=lambda driver: (doubtful(driver), driver.cause == effect)))
            for effect, some in groupby(drivers, lambda driver: driver.effect)
        }

    @cached_property
    def glossary(self) -> Glossary:
        """`glossary.reading(variable)` says a variable in plain words."""
        return Glossary(self.schema, self.period, self.measures)

    @property
    def assumptions(self) -> str:
        hops, lag = self.settings[:2]
        bounds = f"cause beyond lag {lag}" if lag else "cause in the past"
        if self.schema.relationships:
            bounds = f"cause beyond {hops} hops or lag {lag}"
        return f"no hidden common causes, no same-time cycles, and no {bounds}"

    @property
    def near_misses(self) -> tuple[Trial, ...]:
        """The rejected candidates that came closest to being kept, the closest first."""
        near = (
            each
            for each in self.rejected.values()
            if each.outcome.dependent(min(NEAR * self.levels.get(each.y.path.base, 0), 0.5))
        )
        return tuple(sorted(near, key=lambda trial: (trial.outcome.p_value, trial)))

    def to_model(self) -> Model:
        """One member of the class, with a warning if there may be others. A mutual edge becomes feedback."""
        if open_edges := [e.notation for e in self.dependencies if e.status not in ("oriented", "mutual")]:
            warnings.warn(
                f"the model picks one direction for {listed(open_edges, 3, '; ')}; "
                "query the result itself for answers that hold in every direction",
                stacklevel=2,
            )
        return load_model(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything, in the form that `save` writes and `load_result` reads."""
        entries = {
            "format": FORMAT,
            "assumptions": self.assumptions,
            **{each.name: getattr(self, each.name) for each in fields(self)},
            "schema": self.schema.to_dict(),
            "drivers": [*map(self._driver_entry, self.drivers)],
            "dependencies": [*map(self._edge_entry, self.dependencies)],
            "near_misses": [{"cause": each.x, "effect": each.y, **plain(each)} for each in self.near_misses],
            "rejected": [
                {"cause": x, "effect": y, "separating_set": given, **plain(outcome)}
                for _, (x, y, given, outcome) in sorted(self.rejected.items())
            ],
            "untestable": [pair._asdict() | {"reason": why} for pair, why in sorted(self.untestable.items())],
            "aliases": [pair._asdict() | {"same_as": other} for pair, other in sorted(self.aliases.items())],
            "barred": [trial for _, trial in sorted(self.barred.items())],
            "unproposed": sorted(self.unproposed),
            "measures": dict(sorted(self.measures.items())),
        }
        for name in ("relations", "held_out", "totals"):  # they stand with their edges and drivers
            del entries[name]
        return {name: plain(value) for name, value in entries.items()}

    def _driver_entry(self, driver: Driver) -> dict[str, Any]:
        edges, total = [edge.dependency for edge in driver.edges], self.totals.get(driver.attributes)
        return driver._asdict() | {"edges": edges, "mark": driver.mark, "total": total}

    def _edge_entry(self, edge: Edge) -> dict[str, Any]:
        reading = self.glossary.reading(edge.dependency.cause)
        return edge.to_dict() | {"reading": reading, "relation": self.relations.get(edge.dependency)}

    def _repr_html_(self) -> str:
        """A notebook shows the report, which is a layer above and so is asked for as a user would."""
        return trcd_asp.to_html(self)._repr_html_()

    def full_text(self) -> str:
        """As `str`, but with every edge and every note."""
        return result_text(self, full=True)

    def __str__(self) -> str:
        return result_text(self)
