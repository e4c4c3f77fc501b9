"""The marks of `learn`, with the oracle, against every DAG with hidden causes that fits a plain model."""

from dataclasses import dataclass, replace
from typing import Any

from trcd_asp.citests.oracle import Oracle
from trcd_asp.errors import InputError
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, brief
from trcd_asp.model.statements import Statement
from trcd_asp.queries.from_facts import certain_ancestors
from trcd_asp.results.records import CAUSE
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import section, stacked

MOST_OBSERVED = 12


class Judged:
    """Claims, held against what is so in every model that fits."""

    wrong: tuple[Dependency, ...]
    missed: tuple[Dependency, ...]

    @property
    def sound(self) -> bool:
        return not self.wrong

    @property
    def complete(self) -> bool:
        return not self.missed

    @property
    def _verdict(self) -> str:
        return f"{'sound' if self.sound else 'unsound'} and {'complete' if self.complete else 'incomplete'}"


@readable
@dataclass(frozen=True)
class MarksReport(Judged):
    """An edge is certain if one end causes the other in every DAG with the same independencies."""

    causes: tuple[Dependency, ...]
    """The arrows that `learn` marks `cause`."""
    wrong: tuple[Dependency, ...]
    """Marked, but not certain."""
    missed: tuple[Dependency, ...]
    """Certain, but not marked."""

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "sound", "complete", "causes", "wrong", "missed")

    def __str__(self) -> str:
        return stacked(
            f"Against every DAG with hidden causes that fits, the marks of learn are {self._verdict}.",
            section("Marked as causes", map(brief, self.causes)),
            section("Marked, but no cause in some DAG", map(brief, self.wrong)),
            section("A cause in every DAG, but not marked", map(brief, self.missed)),
        )


def beyond_marks(model: Model) -> str:
    """Why the marks cannot be verified on this model, if they cannot."""
    if (
        not model.schema.plain
        or model.lag
        or any(item.selected or item.lifelong for item in model.schema.entities)
    ):
        return "marks are verified on plain DAGs only, without lags and selection"
    if (count := len(model.observed.schema.attributes)) > MOST_OBSERVED:
        return f"marks are verified on up to {MOST_OBSERVED} observed variables, and this model has {count}"
    return ""


def verify_marks(model: object) -> MarksReport:
    """Check each `cause` that `learn` marks on a small plain DAG, which may have hidden variables.

    Knowledge is left out, so the report says what the independencies alone prove.
    """
    from trcd_asp.learning.learn import learn  # the rules alone need no numpy

    loaded = replace(load_model(model), knowledge=Knowledge())
    if reason := beyond_marks(loaded):
        raise InputError(reason)
    seen, oracle = loaded.observed.schema.attributes, Oracle(loaded, hops=0, lag=0)
    separations = [
        Statement((trial.x.attribute,), (y.attribute,), tuple(each.attribute for each in trial.given))
        for place, y in enumerate(seen)
        for trial in oracle.separating_trials(seen[:place], y, [each for each in seen if each != y])
        if trial.outcome.p_value
    ]
    ancestors = certain_ancestors([each.attribute for each in seen], separations)
    edges = learn(loaded).dependencies
    causes = tuple(edge.dependency for edge in edges if edge.mark == CAUSE)
    readings = (reading for edge in edges for reading in edge.dependency.readings)
    certain = [each for each in readings if (each.cause.attribute, each.effect.attribute) in ancestors]
    return MarksReport(
        causes,
        wrong=tuple(each for each in causes if each not in certain),
        missed=tuple(each for each in certain if each not in causes),
    )
