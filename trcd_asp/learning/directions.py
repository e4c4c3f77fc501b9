"""Orienting: from adjacencies to directions."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from trcd_asp.citests.protocol import Trial
from trcd_asp.errors import InputError
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.colliders import Evidence, Weigh
from trcd_asp.learning.records import Edge, Fact
from trcd_asp.model.knowledge import Influence, Knowledge, attribute_term
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.orientation.arrows import AttributeTriple, Vertex, arrow_of, turned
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
from trcd_asp.orientation.triples import Triple, describe_status, unshielded_triples
from trcd_asp.orientation.weighted import LIGHTEST, ColliderStatus, Settlement, settle
from trcd_asp.solver.terms import Term

TIME_LIMIT = 60.0
MARGIN = 1.0
"""An arrow is drawn only if reversing it would give up at least this much more weight."""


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


@dataclass(frozen=True)
class Orientation:
    """The edges with their directions."""

    edges: Mapping[Dependency, Edge]
    """By adjacency: those that pruning kept, and those that knowledge requires."""
    overruled: tuple[Fact, ...] = ()
    clashes: tuple[Dependency, ...] = ()
    """Arrows that knowledge forces, and that the data alone would draw the other way."""
    member: tuple[Dependency, ...] = ()
    """One best model with every dependency directed."""
    timed_out: bool = False
    trials: tuple[Trial, ...] = ()
    """The tests of the triples, many of which the marks would ask again."""


def orient(
    schema: Schema,
    adjacencies: Adjacencies,
    weigh: Weigh,
    *,
    plausible: Collection[tuple[Variable, Variable]] = (),
    hops: int,
    semantics: str = "sound",
    knowledge: Knowledge | None = None,
    time_limit: float = TIME_LIMIT,
    margin: float = MARGIN,
) -> Orientation:
    """Draw each arrow on which the best acyclic orientations agree by the margin.

    Under `semantics="paper"`, only arrows that the paper's rules derive from its triples are drawn.
    """
    knowledge = knowledge or Knowledge()
    assumed = _assumed(adjacencies, knowledge)
    pattern = Model(schema, tuple(sorted({*adjacencies.kept, *assumed})), knowledge)
    triples = _triples(schema, adjacencies, semantics, hops)
    weighed = [
        TripleFinding(triple, evidence, triple.attributes, triple.adjacencies)
        for triple, evidence in zip(triples, weigh(triples) if triples else (), strict=True)
    ]
    findings = _heaviest(weighed)
    statuses = [
        ColliderStatus(bool(said.collider), attributes, said.weight) for _, said, attributes, _ in findings
    ]
    settled = partial(settle, statuses=statuses, margin=margin, deadline=time.monotonic() + time_limit)
    settlement = _with_doubts(settled(pattern), weighed, findings)
    unaided = settled(Model(schema, pattern.dependencies)).arrows if knowledge else settlement.arrows
    # A rival graph knows less than the knowledge, so it speaks only against what the data alone would draw.
    for cause, effect in plausible:
        if settlement.arrows.get(arrow := (attribute_term(effect), attribute_term(cause))) == "oriented":
            settlement.arrows[arrow] = "weak" if unaided.get(arrow) == "oriented" else "oriented"
    best = turned(pattern, {arrow[::-1] for arrow in settlement.arrows})
    reasons = _Reasons(best, settlement, findings, semantics)
    edges = {
        pair: reasons.edge(directed)._replace(
            trial=adjacencies.kept.get(pair) or adjacencies.rejected.get(pair), assumed=pair in assumed
        )
        for pair, directed in zip(pattern.dependencies, best.dependencies, strict=True)
    }
    clashes = [
        each.dependency
        for each in edges.values()
        if each.rule and unaided.get(arrow_of(each.dependency)[::-1]) == "oriented"
    ]
    overruled = [findings[index].fact for index in sorted(settlement.overruled)]
    timed_out = "undecided" in {*(each.status for each in edges.values()), *unaided.values()}
    trials = tuple(trial for each in weighed for trial in each.evidence.trials)
    return Orientation(edges, tuple(overruled), tuple(clashes), best.dependencies, timed_out, trials)


def _assumed(adjacencies: Adjacencies, knowledge: Knowledge) -> set[Dependency]:
    """The required adjacencies that pruning did not keep. One without a path takes the shortest."""
    required = {claim.adjacency for claim in knowledge.required if isinstance(claim, Dependency)}
    for claim in knowledge.required:
        if isinstance(claim, Influence):
            readings = set(claim.readings)
            if readings.isdisjoint(map(Influence.of, [*adjacencies.kept, *required])):
                tried = [
                    *adjacencies.rejected,
                    *adjacencies.untestable,
                    *adjacencies.aliases,
                    *adjacencies.unproposed,
                ]
                if not (paths := [each for each in tried if Influence.of(each) in readings]):
                    raise InputError(
                        f"knowledge: required: no candidate within the hops and lag searched gives {claim}"
                    )
                required.add(min(paths, key=lambda each: (each.cause.path.hops, each)))
    return required.difference(adjacencies.kept)


def _triples(schema: Schema, adjacencies: Adjacencies, semantics: str, hops: int) -> list[Triple]:
    triples = unshielded_triples(schema, adjacencies.kept, semantics=semantics, hops=hops)
    # Ends that the data cannot tell from adjacent ones are as good as shielded.
    if twins := {alias for alias, shorter in adjacencies.aliases.items() if shorter in adjacencies.kept}:
        triples = [triple for triple in triples if Dependency(triple.x, triple.y).adjacency not in twins]
    return triples


def _heaviest(weighed: Sequence[TripleFinding]) -> list[TripleFinding]:
    """For each pair of adjacencies and each collider status, the heaviest evidence, heaviest first."""
    found = [
        each for each in weighed if each.evidence.collider is not None and each.evidence.weight >= LIGHTEST
    ]
    heaviest: dict[object, TripleFinding] = {}
    for finding in sorted(found, key=lambda finding: -round(finding.evidence.weight, 3)):
        heaviest.setdefault((finding.adjacencies, finding.evidence.collider), finding)
    return list(heaviest.values())


def _with_doubts(
    settlement: Settlement, weighed: Sequence[TripleFinding], findings: Sequence[TripleFinding]
) -> Settlement:
    """A triple without a verdict might orient its edges, and the open edges beyond them, given more data."""
    statuses = dict(settlement.arrows)
    open_arrows = defaultdict(list)
    for arrow, status in statuses.items():
        for end in arrow if status == "unidentifiable" else ():
            open_arrows[end].append(arrow)
    judged = {finding.adjacencies for finding in findings}
    unjudged = (each.attributes for each in weighed if each.adjacencies not in judged)
    doubted = [middle for _, middle, end in unjudged if any(end in arrow for arrow in open_arrows[middle])]
    while doubted:
        for arrow in open_arrows.pop(doubted.pop(), ()):
            statuses[arrow] = "weak"
            doubted += arrow
    return settlement._replace(arrows=statuses)


class _Reasons:
    """Why each arrow of a best orientation is drawn or not."""

    def __init__(
        self, best: Model, settlement: Settlement, findings: Sequence[TripleFinding], semantics: str
    ) -> None:
        self._statuses = settlement.arrows
        self._complete = semantics != "paper" or bool(best.knowledge.constraints)
        self._bearing: dict[frozenset[Vertex], list[TripleFinding]] = defaultdict(list)
        self._upheld: dict[tuple[Vertex, ...], TripleFinding] = {}
        unshielded = []
        for index, finding in enumerate(findings):
            one, middle, other = attributes = finding.attributes
            for end in {one, other}:
                self._bearing[frozenset((end, middle))].append(finding)
            if index not in settlement.overruled:
                unshielded.append(Term("unshielded_triple", attributes))
                for ends in (attributes, attributes[::-1]):
                    self._upheld.setdefault(_subject(ends, bool(finding.evidence.collider)), finding)
        steps = derivations(
            rules_program(best, unshielded, PAPER_RULES if semantics == "paper" else ALL_RULES)
        )
        self._derivations = well_founded([step for step in steps if self._drawn(step)])

    def _drawn(self, step: Derivation) -> bool:
        return step.rule in GIVEN or self._statuses.get(step.arrow, "oriented") == "oriented"

    def _behind(self, premise: Term) -> Fact:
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
