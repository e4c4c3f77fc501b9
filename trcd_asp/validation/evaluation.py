"""Precision and recall of a learned model against the true one."""

from collections.abc import Set
from dataclasses import dataclass
from typing import Any, NamedTuple

from trcd_asp.model.loading import load_model
from trcd_asp.results.result import Result
from trcd_asp.support.printing import readable


@readable
class Score(NamedTuple):
    """Precision is 1 where nothing was found, and recall is 1 where there was nothing to find."""

    precision: float
    recall: float
    f1: float

    def __str__(self) -> str:
        return f"precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}"


@readable
@dataclass(frozen=True)
class Evaluation:
    """How near a result is to the true model. A dependency counts only with its exact path."""

    skeleton: Score
    """Of the dependencies, whatever their direction."""
    oriented: Score
    """Of the arrows. An unoriented dependency costs recall, but no precision."""

    def to_dict(self) -> dict[str, Any]:
        return {"skeleton": self.skeleton._asdict(), "oriented": self.oriented._asdict()}

    def __str__(self) -> str:
        return f"skeleton: {self.skeleton}\noriented: {self.oriented}"


def evaluate(result: Result, model: Any) -> Evaluation:
    """Score the result of `learn` against the model that is known to be true, on its observed attributes."""
    true = set(load_model(model).observed.dependencies)
    adjacencies = {edge.dependency.adjacency for edge in result.dependencies}
    arrows = {edge.dependency for edge in result.dependencies if edge.oriented}
    return Evaluation(score(adjacencies, {dependency.adjacency for dependency in true}), score(arrows, true))


def score(found: Set[object], true: Set[object]) -> Score:
    """Precision, recall and their harmonic mean."""
    right = len(found & true)
    precision, recall = right / len(found) if found else 1.0, right / len(true) if true else 1.0
    return Score(precision, recall, 2 * right / (len(found) + len(true)) if found or true else 1.0)
