"""What `learn` returns."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from textwrap import indent
from typing import Any

from trcd_asp.citests.protocol import Trial
from trcd_asp.learning.adjacencies import NEAR, Levels
from trcd_asp.learning.records import (
    CAUSE,
    ORACLE,
    Edge,
    Fact,
    Held,
    Settings,
    dependency_to_dict,
    outcome_to_dict,
    surest_first,
    trial_to_dict,
)
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.model.unchanging import settled
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import counted, section, stacked
from trcd_asp.tables.dataset import Finding

FORMAT = 2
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
    levels: Levels = field(default_factory=dict)
    """Results of format 1 do not say."""
    unproposed: frozenset[Dependency] = frozenset()
    """Candidates that the score saw no reason to test."""
    context: tuple[Held, ...] = ()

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
        """A model to query: where edges are unoriented, one member of the class. It holds no mutual edge."""
        if mutual := [edge.notation for edge in self.dependencies if edge.status == "mutual"]:
            warnings.warn(
                f"the model leaves out the mutual edge {mutual[0]}, so it takes those peers as independent",
                stacklevel=2,
            )
        return Model(settled(self.schema, self.member), self.member)

    def to_dict(self) -> dict[str, Any]:
        """Everything, in the form that `save` writes and `load_result` reads."""
        return {
            "format": FORMAT,
            "assumptions": self.settings.assumptions,
            "settings": self.settings._asdict(),
            "dependencies": [edge.to_dict() for edge in self.dependencies],
            "context": [{**held._asdict(), "attributes": [*held.attributes]} for held in self.context],
            "levels": dict(self.levels),
            "near_misses": [
                {**dependency_to_dict(Dependency(each.x, each.y)), **trial_to_dict(each)}
                for each in self.near_misses
            ],
            "untestable": [
                {**dependency_to_dict(candidate), "reason": reason}
                for candidate, reason in sorted(self.untestable.items())
            ],
            "aliases": [
                {**dependency_to_dict(candidate), "same_as": str(shorter)}
                for candidate, shorter in sorted(self.aliases.items())
            ],
            "overruled": [fact.to_dict() for fact in self.overruled],
            "clashes": [*map(str, self.clashes)],
            "findings": [finding._asdict() for finding in self.findings],
            "timed_out": self.timed_out,
            "member": [*map(str, self.member)],
            "rejected": [
                {
                    "cause": str(x),
                    "effect": str(y),
                    "separating_set": [*map(str, given)],
                    **outcome_to_dict(outcome),
                }
                for _, (x, y, given, outcome) in sorted(self.rejected.items())
            ],
            "unproposed": [*map(str, sorted(self.unproposed))],
            "schema": self.schema.to_dict(),
        }

    def __str__(self) -> str:
        tally = (
            f"{counted(len(self.rejected), 'other candidate')} rejected, "
            + f"{len(self.unproposed):,} not proposed, " * bool(self.unproposed)
            + f"{len(self.untestable):,} untestable, {len(self.aliases):,} the same as a shorter one."
        )
        parts = [
            stacked(
                f"{len(self.dependencies)} {'dependency' if len(self.dependencies) == 1 else 'dependencies'}",
                *(
                    stacked(
                        f"{heading}:",
                        *(indent(edge.describe(self.settings.test != ORACLE), "  ") for edge in edges),
                    )
                    for heading, edges in groupby(surest_first(self.dependencies), lambda edge: edge.heading)
                ),
            ),
            section("Held fixed", self.context, cut=True),
            section("Near misses", self.near_misses, cut=True),
            section("Against the data, by background knowledge", self.clashes, cut=True),
            section("Overruled by heavier evidence", (fact.statement for fact in self.overruled), cut=True),
            section(
                "About the tables", (f"{place}: {message}" for _, place, message in self.findings), cut=True
            ),
            "The time limit ran out, so only safe arrows are drawn, and causes may lack their mark."
            if self.timed_out
            else "",
            f"{tally}\nAssumes {self.settings.assumptions}.",
            "The arrows marked `cause` allow for hidden common causes."
            * any(edge.mark == CAUSE for edge in self.dependencies),
        ]
        return stacked(*parts, gap=True)
