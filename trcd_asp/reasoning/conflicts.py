"""Weighted verdicts on triples, settled by evidence.lp."""

import time
from collections.abc import Collection, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from trcd_asp.errors import TimeLimitError
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.knowledge_clashes import require_consistent
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.reasoning.arrows import Arrow, Corner, pattern_input
from trcd_asp.reasoning.rules import Derivation, read_derivations, rule_facts
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import Term, term

Status = Literal["oriented", "unidentifiable", "weak", "conflict", "undecided"]

_UNITS = 10
"""The solver counts in whole tenths of a weight."""
_HEAVIEST = 100_000.0
_OPTIONS = ("--opt-strategy=usc,oll,disjoint,succinct,stratify", "--heuristic=Domain")


class Verdict(NamedTuple):
    collider: bool
    corner: Corner
    weight: float

    @property
    def kind(self) -> str:
        """Its predicate in rules.lp."""
        return "collider" if self.collider else "non_collider"


@dataclass
class Settlement:
    """A best orientation, and how firm each of its same-time arrows is."""

    derivations: list[Derivation]
    """Every use of the rules, on overruled verdicts too."""
    arrows: dict[Arrow, Status] = field(default_factory=dict)
    overruled: frozenset[int] = frozenset()
    """Indices of verdicts."""


def settle(
    schema: Schema,
    adjacencies: Sequence[Dependency],
    verdicts: Sequence[Verdict],
    *,
    rules: Sequence[str],
    knowledge: Knowledge,
    margin: float,
    deadline: float,
) -> Settlement:
    """Find the orientation that gives up least. What is still open at the deadline is undecided."""
    encodings, facts = pattern_input(schema, adjacencies)
    weights = [_whole(verdict.weight) for verdict in verdicts]
    findings = [
        term("finding", index, Term(verdict.kind), *verdict.corner, weights[index])
        for index, verdict in enumerate(verdicts)
    ]
    stated = [*facts, *knowledge.facts(), *rule_facts(rules), term("margin", _whole(margin))]

    def ground(evidence: list[Term]) -> Grounding:
        shown = ["overruled/1", "turned/2"]
        return Grounding(
            Program(["evidence", "rules", *encodings], stated + evidence, shown, knowledge.constraints),
            _OPTIONS,
        )

    search = _Search(ground(findings), weights, _whole(margin), deadline)
    settlement = Settlement(read_derivations(search.grounding.facts("orients", 4)))
    with suppress(TimeLimitError):
        search.run(settlement, verdicts)
    if not settlement.arrows:
        if knowledge:
            complaint = "knowledge: no orientation of the adjacencies found obeys these statements"
            require_consistent(knowledge, complaint, encodings, facts)
        if search.watched:
            settlement.arrows = dict.fromkeys(_Search(ground([]), [], 0, deadline).arrows(()), "undecided")
    return settlement


def _whole(weight: float) -> int:
    return max(1, round(min(weight, _HEAVIEST) * _UNITS))


class _Search:
    def __init__(self, grounding: Grounding, weights: list[int], margin: int, deadline: float) -> None:
        self.grounding, self.weights, self.margin, self.deadline = grounding, weights, margin, deadline
        self.watched: dict[Arrow, int] = grounding.literals("watched", 2)
        self.overruled = {index: literal for (index,), literal in grounding.literals("overruled", 1).items()}

    def run(self, settlement: Settlement, verdicts: Sequence[Verdict]) -> None:
        """Fill in the settlement as far as time allows."""
        answers = list(self._improve((), ()))
        if not answers:
            return
        lost = settlement.overruled = frozenset(index for (index,) in answers[-1]["overruled"])
        still_lost = [self.overruled[index] for index in sorted(lost)]
        as_best = still_lost + [-literal for index, literal in self.overruled.items() if index not in lost]
        statuses = settlement.arrows = dict.fromkeys(self.arrows(as_best), "undecided")
        ends = [verdicts[index].corner for index in lost]
        disputed = {frozenset((end, middle)) for one, middle, other in ends for end in (one, other)}
        bound = self._cost(answers[-1]) + self.margin

        # A rival may keep the same verdicts, give up more, or revive one that was overruled.
        stages: list[tuple[Status, list[int]]] = [("unidentifiable", as_best)]
        if min(self.weights, default=self.margin) < self.margin:
            stages.append(("weak", still_lost))
        if lost:
            stages.append(("conflict", []))
        firm = set(statuses)
        for status, assumptions in stages:
            while turned := self._rival(firm, assumptions, bound):
                firm.difference_update(turned)
                for arrow in turned:
                    statuses[arrow] = "conflict" if frozenset(arrow) in disputed else status
        statuses.update(dict.fromkeys(firm, "oriented"))

    def arrows(self, assumptions: Sequence[int]) -> list[Arrow]:
        """The same-time arrows of one orientation."""
        literals = self.grounding.literals("arrow", 2)
        arrows = [arrow for arrow in self.watched if arrow in literals]
        truths = self.grounding.truths([literals[arrow] for arrow in arrows], assumptions) or []
        return [arrow for arrow, holds in zip(arrows, truths, strict=True) if holds]

    def _rival(self, firm: Collection[Arrow], assumptions: Sequence[int], bound: int) -> list[Arrow]:
        """The firm arrows that some orientation under the bound turns, if there is one."""
        with closing(self._improve(firm, assumptions)) as answers:
            rivals = (answer["turned"] for answer in answers if self._cost(answer) < bound)
            return next(filter(None, rivals), [])

    def _improve(
        self, watched: Collection[Arrow], assumptions: Sequence[int]
    ) -> Generator[AnswerSet, None, None]:
        """Ever better orientations, up to an optimum."""
        switches = [literal if arrow in watched else -literal for arrow, literal in self.watched.items()]
        return self.grounding.answers([*assumptions, *switches], time_limit=self.deadline - time.monotonic())

    def _cost(self, answer: AnswerSet) -> int:
        return sum(self.weights[index] for (index,) in answer["overruled"])
