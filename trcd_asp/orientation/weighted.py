"""Weighted collider statuses of triples, settled by orientation/weighted.lp."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from trcd_asp.errors import InputError, TimeLimitError
from trcd_asp.model.knowledge_clashes import require_consistent
from trcd_asp.model.model import Model
from trcd_asp.orientation.arrows import Arrow, AttributeTriple, pattern_input, vet_constraints
from trcd_asp.solver.grounding import Grounding, TooHard
from trcd_asp.solver.program import FEW_FACTS, Program
from trcd_asp.solver.rivals import OPTIONS, Rivals
from trcd_asp.solver.terms import AspTerm, term

Status = Literal["oriented", "unidentifiable", "weak", "conflict", "undecided"]

_HEAVIEST = 1_000.0
"""For a certain status. No p-value gives this much, and a million of them still sum within 32 bits."""


class ColliderStatus(NamedTuple):
    collider: bool
    attributes: AttributeTriple
    weight: float


class Settlement(NamedTuple):
    """A best orientation."""

    arrows: dict[Arrow, Status]
    """Its same-time arrows, and how firm each is."""
    overruled: frozenset[int] = frozenset()
    """The indices of the statuses that it gives up."""

    @property
    def firm(self) -> set[Arrow]:
        """The arrows that no rival turns."""
        return {arrow for arrow, grade in self.arrows.items() if grade == "oriented"}


def settle(
    pattern: Model, statuses: Sequence[ColliderStatus], margin: float, deadline: float, effort: int
) -> Settlement:
    """Direct a model's adjacencies anew, under its knowledge, so as to give up the least weight.

    What is still open at the deadline, a time on the monotonic clock, is undecided. If a search needs more
    conflicts than the `effort`, the margin is doubled and the weights are rounded down to it.
    """
    if not pattern.knowledge and all(dependency.lagged for dependency in pattern.dependencies):
        return Settlement({})
    vet_constraints(pattern)
    while any(status.weight for status in statuses):
        with suppress(TooHard):
            return _settled(pattern, statuses, margin, deadline, effort)
        margin *= 2
        statuses = [each._replace(weight=min(each.weight, _HEAVIEST) // margin * margin) for each in statuses]
    return _settled(pattern, statuses, margin, deadline, None)


def _settled(
    pattern: Model, statuses: Sequence[ColliderStatus], margin: float, deadline: float, effort: int | None
) -> Settlement:
    try:
        search = _OrientationSearch(pattern, statuses, margin, deadline, effort)
    except TimeLimitError:
        return _OrientationSearch(pattern, [], margin, float("inf"), None).settlement
    with suppress(TimeLimitError):
        search.grade()
    return search.settlement


def _whole(weight: float, margin: float) -> int:
    """The solver counts in halves of the margin. Finer steps slow it down a great deal."""
    return round(min(weight, _HEAVIEST) / margin * 2)


class _OrientationSearch:
    """Finds a best orientation at once, with every arrow undecided until it is graded."""

    def __init__(
        self,
        pattern: Model,
        statuses: Sequence[ColliderStatus],
        margin: float,
        deadline: float,
        effort: int | None,
    ) -> None:
        self._weights, self._margin = (
            [_whole(each.weight, margin) for each in statuses],
            _whole(margin, margin),
        )
        knowledge = pattern.knowledge
        encodings, facts = pattern_input(pattern)
        findings = [
            term(
                "finding",
                index,
                AspTerm("collider" if collider else "non_collider"),
                *attributes,
                self._weights[index],
            )
            for index, (collider, attributes, _) in enumerate(statuses)
        ]
        stated = [*facts, *knowledge.facts(), *findings, term("margin", self._margin)]
        program = Program(
            ["orientation/weighted", *encodings],
            stated,
            ["overruled/1", "arrow/2"],
            knowledge.constraints,
            small=len(stated) <= FEW_FACTS,
            wanted=("overruled", "arrow", "turned"),
        )
        grounding = Grounding(program, OPTIONS)
        self._turned: dict[Arrow, int] = grounding.literals("turned", 2)
        self._overruled = {index: literal for (index,), literal in grounding.literals("overruled", 1).items()}
        losses = {literal: self._weights[index] for index, literal in self._overruled.items()}
        self._rivals = Rivals(grounding, losses, self._turned.values(), deadline, effort=effort)
        best = self._rivals.best
        if not best:
            complaint = "knowledge: no orientation of the adjacencies found obeys these statements"
            require_consistent(knowledge, complaint, encodings, facts)
            raise InputError("fixed attributes leave the adjacencies found no acyclic orientation")
        self.settlement = Settlement(
            {arrow: "undecided" for arrow in best["arrow"] if not isinstance(arrow[0], AspTerm)},
            frozenset(index for (index,) in best["overruled"]),
        )

    def grade(self) -> None:
        """Look for rivals within the margin. An arrow that none of them turns is oriented."""
        grades, lost = self.settlement
        still_lost = [self._overruled[index] for index in sorted(lost)]
        upheld = [-literal for index, literal in self._overruled.items() if index not in lost]

        # A rival may keep the same statuses, give up more, or revive one that was overruled.
        stages: list[tuple[Status, list[int]]] = [("unidentifiable", [*still_lost, *upheld])]
        if any(weight < self._margin for weight in self._weights):
            stages.append(("weak", still_lost))
        if lost:
            stages.append(("conflict", []))
        firm = {literal: arrow for arrow, literal in self._turned.items() if arrow in grades}
        self._rivals.open.intersection_update(firm)
        for grade, assumptions in stages:
            try:
                self._rivals.search(assumptions)
            finally:
                for literal in firm.keys() - self._rivals.open:
                    grades[firm.pop(literal)] = grade
        grades.update({arrow: "oriented" for arrow, grade in grades.items() if grade == "undecided"})
