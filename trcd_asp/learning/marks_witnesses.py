"""The witnesses of an edge: neighbours of its cause, as seen from its effect."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from trcd_asp.citests.protocol import Trial
from trcd_asp.model.facts import idle_encodings, path_term, read_path, schema_facts
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Path, Variable, canonical
from trcd_asp.model.schema import Schema
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import FEW_FACTS, Program
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.stats.settings import MOST_WITNESSES


class EdgeWitness(NamedTuple):
    variable: Variable
    upstream: bool
    """Whether the best model has it as a cause of the edge's cause."""


class _Neighbour(NamedTuple):
    """A variable that is adjacent to an attribute."""

    variable: Variable
    upstream: bool
    lifelong: bool


_Join = tuple[Path, Path, bool]
"""The path to a cause, the path on to its neighbour, and whether that has one value for life."""


def witnesses(model: Model, kept: Mapping[Dependency, Trial]) -> dict[Dependency, list[EdgeWitness]]:
    """For each reading, those not adjacent to its effect: earlier ones, causes, then the strongest."""
    lifelong = lifelong_attributes(model.schema)
    neighbours = _ranked_neighbours(model, kept, lifelong)
    readings = sorted(reading for each in model.dependencies for reading in each.readings)
    joins = {
        (cause.path, neighbour.variable.path, neighbour.lifelong)
        for cause in {reading.cause for reading in readings}
        for neighbour in neighbours.get(cause.owner, ())
    }
    paths = _witness_paths(model.schema, joins)

    def place(variable: Variable) -> tuple[Variable, int]:
        """An attribute at a time. Variables that differ in their paths alone may overlap."""
        return variable.owner, 0 if variable.owner in lifelong else variable.path.lag

    def offered(cause: Variable, effect: Variable) -> Iterator[EdgeWitness]:
        for neighbour in neighbours.get(cause.owner, ()):
            # Against one value for life a test takes the means over a life, in which nothing comes first.
            if neighbour.lifelong or effect not in lifelong:
                for path in paths[cause.path, neighbour.variable.path, neighbour.lifelong]:
                    yield EdgeWitness(Variable(path, neighbour.variable.attribute), neighbour.upstream)

    adjacent = {effect: {place(each.variable) for each in some} for effect, some in neighbours.items()}

    def chosen(cause: Variable, effect: Variable) -> list[EdgeWitness]:
        by_place: dict[tuple[Variable, int], EdgeWitness] = {}
        for witness in offered(cause, effect):
            where = place(witness.variable)
            if witness.variable != effect and where not in adjacent[effect]:
                by_place.setdefault(where, witness)
            if len(by_place) == MOST_WITNESSES:
                break
        return [*by_place.values()]

    return {reading: chosen(*reading) for reading in readings}


def lifelong_attributes(schema: Schema) -> set[Variable]:
    return {canonical(item.name, name) for item in schema.items.values() for name in item.lifelong}


def _ranked_neighbours(
    model: Model, kept: Mapping[Dependency, Trial], lifelong: Collection[Variable]
) -> dict[Variable, list[_Neighbour]]:
    """Those of each attribute: earlier ones first, then its causes, then the strongest."""
    ranked = []
    for dependency in model.dependencies:
        trial = kept.get(dependency.adjacency)
        strength = round(trial.outcome.strength or 0, 6) if trial else 0
        for reading in dependency.readings:
            upstream = reading == dependency
            rank = (not reading.lagged, not upstream, -strength, dependency)
            ranked.append((rank, reading, upstream))
    neighbours = defaultdict(list)
    for _, (variable, attribute), upstream in sorted(ranked):
        neighbours[attribute].append(_Neighbour(variable, upstream, variable.owner in lifelong))
    return neighbours


def _witness_paths(schema: Schema, joins: Collection[_Join]) -> dict[_Join, list[Path]]:
    """Where each join may lead, by orientation/witness_paths.lp, the shortest path first."""
    paths: dict[_Join, list[Path]] = {join: [] for join in joins}
    if not joins:
        return paths
    stated = {
        (path_term(path), path_term(onward), AspTerm("lifelong" if lifelong else "varying")): found
        for (path, onward, lifelong), found in paths.items()
    }
    facts = [*schema_facts(schema), *(term("leads_on", *join) for join in stated)]
    program = Program(
        ["orientation/witness_paths"],
        facts,
        idle=idle_encodings(schema, max(max(path.depth, onward.depth) for path, onward, _ in joins)),
        small=len(facts) <= FEW_FACTS,
        wanted=("witness_path",),
    )
    for path, onward, kind, way in Grounding(program).facts("witness_path", 4):
        stated[path, onward, kind].append(read_path(way))
    return {join: sorted(found, key=lambda path: (path.hops, path)) for join, found in paths.items()}
