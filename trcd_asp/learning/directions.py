"""Orienting: from adjacencies to directions."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from trcd_asp.citests.protocol import Trial
from trcd_asp.errors import InputError
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.colliders import Weigh
from trcd_asp.learning.reasons import Reasons, TripleFinding
from trcd_asp.model.knowledge import Influence, Knowledge, attribute_term
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.orientation.arrows import arrow_of, turned
from trcd_asp.orientation.statuses import arrow_statuses
from trcd_asp.orientation.triples import Triple, unshielded_triples
from trcd_asp.orientation.weighted import ColliderStatus, settle
from trcd_asp.results.records import Edge, Fact
from trcd_asp.stats.settings import ARROW_MARGIN, CONFLICTS

TIME_LIMIT = 60.0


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
    margin: float = ARROW_MARGIN,
) -> Orientation:
    """Draw each arrow on which the best acyclic orientations agree by the margin, a log likelihood.

    Under `semantics="paper"`, only arrows that the paper's rules derive from its triples are drawn.
    """
    knowledge = knowledge or Knowledge()
    assumed = _assumed(adjacencies, knowledge)
    pattern = Model(schema, tuple(sorted({*adjacencies.kept, *assumed})), knowledge)
    weighed = _weighed(_triples(schema, adjacencies, semantics, hops), weigh)
    findings = _heaviest(weighed, margin / 2)

    verdicts = [
        ColliderStatus(bool(each.evidence.collider), each.attributes, each.evidence.weight)
        for each in findings
    ]
    deadline = time.monotonic() + time_limit
    settlement = unaided = settle(pattern, verdicts, margin, deadline, CONFLICTS)
    if knowledge:
        unaided = settle(Model(schema, pattern.dependencies), verdicts, margin, deadline, CONFLICTS)
    overruled = [findings[index] for index in sorted(settlement.overruled)]
    judged = {each.adjacencies for each in findings}
    statuses = arrow_statuses(
        settlement.arrows,
        given_up={each.attributes for each in overruled},
        upheld={each.attributes for at, each in enumerate(findings) if at not in settlement.overruled},
        unjudged={each.attributes[1:] for each in weighed if each.adjacencies not in judged},
        unaided=unaided.firm,
        plausible={(attribute_term(cause), attribute_term(effect)) for cause, effect in plausible},
    )

    best = turned(pattern, {arrow[::-1] for arrow in settlement.arrows})
    reasons = Reasons(best, statuses, findings, settlement.overruled, semantics)
    edges = {
        pair: reasons.edge(directed)._replace(
            trial=adjacencies.kept.get(pair) or adjacencies.rejected.get(pair), assumed=pair in assumed
        )
        for pair, directed in zip(pattern.dependencies, best.dependencies, strict=True)
    }
    opposed = {arrow[::-1] for arrow in unaided.firm}
    drawn = [edge.dependency for edge in edges.values() if edge.rule]
    return Orientation(
        edges,
        overruled=tuple(each.fact for each in overruled),
        clashes=tuple(each for each in drawn if arrow_of(each) in opposed),
        member=best.dependencies,
        timed_out=any(edge.status == "undecided" for edge in edges.values())
        or "undecided" in unaided.arrows.values(),
        trials=tuple(trial for each in weighed for trial in each.evidence.trials),
    )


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


def _weighed(triples: Sequence[Triple], weigh: Weigh) -> list[TripleFinding]:
    if not triples:
        return []
    return [
        TripleFinding(triple, evidence, triple.attributes, triple.adjacencies)
        for triple, evidence in zip(triples, weigh(triples), strict=True)
    ]


def _heaviest(weighed: Sequence[TripleFinding], lightest: float) -> list[TripleFinding]:
    """For each pair of adjacencies and each collider status, the heaviest evidence, heaviest first."""
    found = [
        each for each in weighed if each.evidence.collider is not None and each.evidence.weight >= lightest
    ]
    heaviest: dict[object, TripleFinding] = {}
    for finding in sorted(found, key=lambda finding: -round(finding.evidence.weight, 3)):
        heaviest.setdefault((finding.adjacencies, finding.evidence.collider), finding)
    return list(heaviest.values())
