"""The rule and the tests behind each arrow."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from trcd_asp.learning.colliders import Evidence
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency
from trcd_asp.orientation.arrows import Arrow, AttributeTriple, Vertex, arrow_of
from trcd_asp.orientation.rules import (
    ALL_RULES,
    GIVEN,
    PAPER_RULES,
    Derivation,
    derivations,
    describe_premises,
    rules_program,
    well_founded,
)
from trcd_asp.orientation.triples import Triple, describe_status
from trcd_asp.orientation.weighted import Status
from trcd_asp.results.records import Edge, Fact
from trcd_asp.solver.terms import AspTerm


class TripleFinding(NamedTuple):
    """What the tests said about one unshielded triple."""

    triple: Triple
    evidence: Evidence
    attributes: AttributeTriple
    adjacencies: frozenset[Dependency]

    @property
    def fact(self) -> Fact:
        collider, weight, trials = self.evidence
        weighed = "" if weight == float("inf") else f" (weight {weight:.1f})"
        return Fact(describe_status(self.triple, collider=bool(collider)) + weighed, trials)


class Reasons:
    """Why each arrow of a best orientation is drawn or not."""

    def __init__(
        self,
        best: Model,
        statuses: Mapping[Arrow, Status],
        findings: Sequence[TripleFinding],
        overruled: Collection[int],
        semantics: str,
    ) -> None:
        self._statuses = statuses
        self._complete = semantics != "paper" or bool(best.knowledge.constraints)
        self._bearing: dict[frozenset[Vertex], list[TripleFinding]] = defaultdict(list)
        self._upheld: dict[tuple[Vertex, ...], TripleFinding] = {}
        unshielded = []
        for index, finding in enumerate(findings):
            one, middle, other = attributes = finding.attributes
            for end in {one, other}:
                self._bearing[frozenset((end, middle))].append(finding)
            if index not in overruled:
                unshielded.append(AspTerm("unshielded_triple", attributes))
                for ends in (attributes, attributes[::-1]):
                    self._upheld.setdefault(_subject(ends, bool(finding.evidence.collider)), finding)
        steps = derivations(
            rules_program(best, unshielded, PAPER_RULES if semantics == "paper" else ALL_RULES)
        )
        self._derivations = well_founded([step for step in steps if self._drawn(step)])

    def _drawn(self, step: Derivation) -> bool:
        return step.rule in GIVEN or self._statuses.get(step.arrow, "oriented") == "oriented"

    def _behind(self, premise: AspTerm) -> Fact:
        return self._upheld[_subject(premise.arguments, premise.name == "collider")].fact

    def edge(self, dependency: Dependency) -> Edge:
        """The fate of a dependency of the best orientation."""
        arrow = arrow_of(dependency)
        if step := self._derivations.get(arrow):
            facts = {premise: self._behind(premise) for premise in step.needs("collider", "non_collider")}
            premises = describe_premises(step, lambda premise: str(facts[premise]))
            return Edge(dependency, "oriented", step.rule, premises, tuple(facts.values()))
        status, bearing = self._statuses[arrow], tuple(each.fact for each in self._bearing[frozenset(arrow)])
        if status != "oriented":
            return Edge(dependency.adjacency, status, facts=bearing)
        if not self._complete:
            return Edge(dependency.adjacency, "unidentifiable", facts=bearing)
        premise = "every acyclic orientation that fits the evidence and the knowledge has this direction"
        return Edge(dependency, status, "compelled", (premise,), bearing)


def _subject(attributes: tuple[Vertex, ...], collider: bool) -> tuple[Vertex, ...]:
    """What a verdict is cited for. A collider orients its first edge, whatever the other is."""
    return attributes[:2] if collider and attributes[0] != attributes[2] else attributes
