"""Weighted collider statuses of triples, settled by orientation/weighted.lp."""

import time
from collections import deque
from collections.abc import Collection, Generator, Sequence
from contextlib import closing, suppress
from typing import Literal, NamedTuple

from trcd_asp.errors import InputError, TimeLimitError
from trcd_asp.model.knowledge_clashes import require_consistent
from trcd_asp.model.model import Model
from trcd_asp.orientation.arrows import Arrow, AttributeTriple, pattern_input, vet_constraints
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import Term, term

Status = Literal["oriented", "unidentifiable", "weak", "conflict", "undecided"]

LIGHTEST = 0.5
"""The solver counts weight in whole steps of this size. Finer ones slow it down a great deal."""
_HEAVIEST = 100_000.0
_OPTIONS = ("--opt-strategy=usc,oll,disjoint", "--heuristic=Domain")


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


def settle(
    pattern: Model, statuses: Sequence[ColliderStatus], *, margin: float, deadline: float
) -> Settlement:
    """Direct a model's adjacencies anew, under its knowledge, so as to give up the least weight.

    What is still open at the deadline, a time on the monotonic clock, is undecided.
    """
    if not pattern.knowledge and all(dependency.lagged for dependency in pattern.dependencies):
        return Settlement({})
    vet_constraints(pattern)
    try:
        search = _OrientationSearch(pattern, statuses, margin, deadline)
    except TimeLimitError:
        return _OrientationSearch(pattern, [], margin, float("inf")).settlement
    with suppress(TimeLimitError):
        search.grade()
    return search.settlement


def _whole(weight: float) -> int:
    return round(min(weight, _HEAVIEST) / LIGHTEST)


class _OrientationSearch:
    """Finds a best orientation at once, with every arrow undecided until it is graded."""

    def __init__(
        self, pattern: Model, statuses: Sequence[ColliderStatus], margin: float, deadline: float
    ) -> None:
        self._statuses, self._deadline = statuses, deadline
        self._weights, self._margin = [_whole(status.weight) for status in statuses], max(_whole(margin), 1)
        knowledge = pattern.knowledge
        encodings, facts = pattern_input(pattern)
        findings = [
            term(
                "finding",
                index,
                Term("collider" if collider else "non_collider"),
                *attributes,
                self._weights[index],
            )
            for index, (collider, attributes, _) in enumerate(statuses)
        ]
        stated = [*facts, *knowledge.facts(), *findings, term("margin", self._margin)]
        program = Program(
            ["orientation/weighted", *encodings], stated, ["overruled/1", "turned/2"], knowledge.constraints
        )
        self._grounding = Grounding(program, _OPTIONS)
        self._watched: dict[Arrow, int] = self._grounding.literals("watched", 2)
        # With both directions of each edge watched, those that are turned spell out the orientation.
        best = deque(self._improve(self._watched, ()), maxlen=1)
        if not best:
            complaint = "knowledge: no orientation of the adjacencies found obeys these statements"
            require_consistent(knowledge, complaint, encodings, facts)
            raise InputError("fixed attributes leave the adjacencies found no acyclic orientation")
        self._bound = self._cost(best[0]) + self._margin
        self.settlement = Settlement(
            {arrow[::-1]: "undecided" for arrow in best[0]["turned"]},
            frozenset(index for (index,) in best[0]["overruled"]),
        )

    def grade(self) -> None:
        """Look for rivals within the margin. An arrow that none of them turns is oriented."""
        grades, lost = self.settlement
        overruled = self._grounding.literals("overruled", 1)
        still_lost = [literal for (index,), literal in overruled.items() if index in lost]
        upheld = {index: -literal for (index,), literal in overruled.items() if index not in lost}
        triples = [self._statuses[index].attributes for index in lost]
        disputed = {frozenset((end, middle)) for one, middle, other in triples for end in (one, other)}

        # A rival may keep the same statuses, give up more, or revive one that was overruled.
        stages: list[tuple[Status, list[int]]] = [("unidentifiable", [*still_lost, *upheld.values()])]
        if any(weight < self._margin for weight in self._weights):
            stages.append(("weak", still_lost))
        if lost:
            # Most rivals trade light statuses only, and are found far sooner with the heavy ones held.
            heavy = [literal for index, literal in upheld.items() if self._weights[index] > 2 * self._margin]
            stages += [("conflict", heavy), ("conflict", [])]
        firm = set(grades)
        for grade, assumptions in stages:
            while firm and (turned := self._rival(firm, assumptions)):
                firm.difference_update(turned)
                for arrow in turned:
                    grades[arrow] = "conflict" if frozenset(arrow) in disputed else grade
        grades.update(dict.fromkeys(firm, "oriented"))

    def _rival(self, firm: Collection[Arrow], assumptions: Sequence[int]) -> list[Arrow]:
        """The firm arrows that one orientation within the margin turns, if any does."""
        with closing(self._improve(firm, assumptions)) as answers:
            rivals = (answer["turned"] for answer in answers if self._cost(answer) < self._bound)
            return next(filter(None, rivals), [])

    def _improve(
        self, watched: Collection[Arrow], assumptions: Sequence[int]
    ) -> Generator[AnswerSet, None, None]:
        """Ever better orientations, up to an optimum."""
        switches = [literal if arrow in watched else -literal for arrow, literal in self._watched.items()]
        return self._grounding.answers(
            [*assumptions, *switches], time_limit=self._deadline - time.monotonic()
        )

    def _cost(self, answer: AnswerSet) -> int:
        return sum(self._weights[index] for (index,) in answer["overruled"])
