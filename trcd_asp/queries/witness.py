"""The search for a small skeleton whose ground graph d-connects a query."""

import time
from collections.abc import Sequence
from itertools import combinations, pairwise, product
from typing import Any, NamedTuple

from trcd_asp.errors import LimitError
from trcd_asp.model.ancestry import ancestry
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Path
from trcd_asp.model.schema import Item, Schema
from trcd_asp.model.statements import Query
from trcd_asp.queries.witness_tables import Instance, Witness, WitnessNode, key_columns
from trcd_asp.solver.grounding import AnswerSet
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.support.walks import shortest_walk

_POPULATIONS = (1, 2, 3, 4, 5, 6, 8)
_HISTORIES = (0, 1, 2, 4, 8, 16, 64)
"""How far the skeleton goes back beyond the query, in multiples of the model's lag."""
_ODDITY_PENALTY = 30
"""Few domains link an instance to itself, or interrupt a timeless link, and few witnesses need a future. That
waits until bounds this much larger have failed."""
_LARGEST_SIZE = 1_000_000
_OPTIONS = ("--heuristic=Domain", "--solve-limit=5000")
"""A hard proof that small bounds hold no witness must not use up the time for larger ones."""
_SHOW = ("exists/1", "takes_part/3", "viewpoint/1", "stands_for/3", "passes/3")


class _Bounds(NamedTuple):
    size: int
    """An estimate of the number of ground rules."""
    population: int
    history: int
    oddities: tuple[str, ...]
    """The switches of ground/skeleton.lp that are on."""


def find_witness(model: Model, query: Query, *, time_limit: float) -> Witness | None:
    """A skeleton that d-connects x and y, or None if none was found within the bounds and the time."""
    deadline = time.monotonic() + time_limit
    part = ancestry(model, query.variables)
    facts = part.facts() + query.facts()
    for bounds in _growing_bounds(part, [variable.path for variable in query.variables]):
        if (remaining := deadline - time.monotonic()) <= 0:
            break
        try:
            if answer := _solve(model.schema, facts, bounds, remaining):
                return _read_witness(model.schema, answer)
        except LimitError:
            break
    return None


def _growing_bounds(model: Model, asked: Sequence[Path]) -> list[_Bounds]:
    """The bounds worth trying, cheapest first."""
    schema = model.schema
    depth = max(path.depth for path in asked)
    populations = _POPULATIONS if schema.relationships else (1,)
    # Even without lags, a lifelong attribute may have other parents at other times.
    stride = max(model.lag, any(item.lifelong for item in schema.items.values()))
    histories = {depth + stride * multiple for multiple in _HISTORIES}
    tries = [
        _Bounds(_size(model, asked, population, history), population, history, oddities)
        for population, history, oddities in product(populations, histories, _oddities(schema))
    ]
    tries.sort(key=lambda bounds: (bounds.size * _ODDITY_PENALTY ** len(bounds.oddities), bounds))
    return [bounds for bounds in tries if bounds.size <= _LARGEST_SIZE] or tries[:1]


def _oddities(schema: Schema) -> set[tuple[str, ...]]:
    """Each combination of the switches that mean something for this schema."""
    links = schema.relationships
    reflexive = any(len({part.entity for part in item.roles}) < len(item.roles) for item in links)
    meaningful = {
        "self_links": reflexive,
        "gaps": any(item.timeless for item in links),
        "future": any(item.final or item.unchanging or item.selected for item in schema.items.values()),
    }
    switches = [name for name in meaningful if meaningful[name]]
    return {chosen for count in range(len(switches) + 1) for chosen in combinations(switches, count)}


def _links(item: Item, population: int) -> int:
    """How many links a keyed relationship gets. More than a "one" can hold would only slow the solver."""
    return 2 * population if all(part.many for part in item.participants) else population


def _size(model: Model, asked: Sequence[Path], population: int, history: int) -> int:
    rows = {
        item.name: _links(item, population) * population
        if item.keyed
        else population ** max(len(item.participants), 1)
        for item in model.schema.items.values()
    }

    def steps(path: Path) -> int:
        return sum(rows[step.item] for step in path.steps)

    causes = [cause.path for cause, _ in model.dependencies]
    each_time = sum(rows.values()) + sum(rows[path.base] * steps(path) for path in causes)
    return (history + 1) * each_time + sum(map(steps, asked))


def _solve(schema: Schema, facts: list[AspTerm], bounds: _Bounds, time_limit: float) -> AnswerSet | None:
    limits = [term("population", entity.name, bounds.population) for entity in schema.entities]
    keyed = [item for item in schema.relationships if item.keyed]
    limits += [term("population", item.name, _links(item, bounds.population)) for item in keyed]
    limits += [term("history", bounds.history), *map(AspTerm, bounds.oddities)]
    program = Program(["ground/witness"], facts + limits, _SHOW)
    return last_answer(program, _OPTIONS, size=bounds.size, limit=1, time_limit=time_limit)


def _read_witness(schema: Schema, answer: AnswerSet) -> Witness:
    rows = sorted((instance for (instance,) in answer["exists"]), key=lambda instance: -instance[2])
    names = _names(schema, rows)
    members: dict[tuple[Any, str], tuple[str, Any]] = {}
    for member, role, link in sorted(answer["takes_part"], key=lambda atom: atom[0]):
        if (item := schema[link[0]]).symmetric:  # its one role fills the two columns in turn
            role = item.participants[(link, item.participants[0].role) in members].role
        members[link, role] = member[:2]

    def instance(item: str, key: int | AspTerm, lag: int) -> Instance:
        keys = (members.get(((item, key, lag), column), (item, key)) for column in key_columns(schema[item]))
        return Instance(item, tuple(names[found] for found in keys), -lag)

    latest = {(item, key): lag for item, key, lag in rows}

    def node(row: tuple[str, Any, int], attribute: str) -> WitnessNode:
        item, key, lag = row
        return WitnessNode(
            instance(item, key, latest[item, key] if attribute in schema[item].lifelong else lag), attribute
        )

    def part(name: str) -> tuple[WitnessNode, ...]:
        return tuple(sorted(node(*found) for _, kind, found in answer["stands_for"] if kind.name == name))

    states: list[Any] = shortest_walk(
        ((state, onward) for _, state, onward in answer["passes"]), AspTerm("start"), AspTerm("goal")
    )
    walk = [(node(*found), direction.name) for found, direction in states]
    edges = [
        (left, to) if direction == "down" else (to, left) for (left, _), (to, direction) in pairwise(walk)
    ]
    return Witness(
        schema,
        instances=tuple(sorted(instance(*row) for row in rows)),
        base=instance(*answer["viewpoint"][0][0]),
        path=tuple(found for found, _ in reversed(walk)),
        edges=tuple(dict.fromkeys(reversed(edges))),
        x=part("x"),
        y=part("y"),
        given=part("given"),
        do=part("do"),
    )


def _names(schema: Schema, rows: Sequence[tuple[str, Any, int]]) -> dict[tuple[str, Any], str]:
    """Names such as s1 and s2, by the item's initial where that tells it from the others."""
    named = [item.name for item in schema.items.values() if item.name in key_columns(item)]
    initials = [name[0].lower() for name in named]
    names: dict[tuple[str, Any], str] = {}
    for name, initial in zip(named, initials, strict=True):
        stem = initial if initials.count(initial) == 1 else name
        keys = sorted({key for item, key, _ in rows if item == name}, key=str)
        names |= {(name, key): f"{stem}{rank}" for rank, key in enumerate(keys, 1)}
    return names
