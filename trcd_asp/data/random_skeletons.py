"""Random temporal skeletons for any schema."""

import math
from dataclasses import dataclass

import numpy as np

from trcd_asp.data.dataset import Integers, Table
from trcd_asp.errors import LimitError
from trcd_asp.model.schema import Item, Schema

MOST_ROWS = 20_000_000
PRESENCE = 0.9


@dataclass(frozen=True)
class Shape:
    """The size of a skeleton. What is None is drawn for each item."""

    periods: int
    instances: int | None
    """Of each entity; else 4 to 20."""
    degree: float | None
    """The links offered to an instance at one time; else each possible link has a chance of 0.15 to 0.35."""
    persistence: float
    """The chance that a link lasts into the next period."""


def random_skeleton(schema: Schema, shape: Shape, random: np.random.Generator) -> dict[str, Table]:
    """A table without columns for each item. The links obey the cardinalities at every time."""
    # An entity's grid holds the row of each instance at each time, or -1 while it is away.
    grids = {entity.name: _grid(schema, entity, shape, random) for entity in schema.entities}
    tables = {}
    for name, grid in grids.items():
        time, instance = np.nonzero(grid >= 0)
        tables[name] = Table(instance, time)
    for relationship in schema.relationships:
        places = [grids[participant.entity] for participant in relationship.participants]
        tables[relationship.name] = _relationship(relationship, places, shape, random)
    return tables


def _grid(schema: Schema, entity: Item, shape: Shape, random: np.random.Generator) -> Integers:
    size = shape.periods, shape.instances or int(random.integers(4, 21))
    _require_room(entity, math.prod(size))
    lasting = [entity.name] if entity.timeless else []
    lasting += [place.entity for item in schema.relationships if item.timeless for place in item.participants]
    always = entity.name in lasting or 1 in size
    present = random.random(size) < (1 if always else PRESENCE)
    return np.where(present, present.cumsum().reshape(size) - 1, -1)


def _relationship(item: Item, grids: list[Integers], shape: Shape, random: np.random.Generator) -> Table:
    sizes = [grid.shape[1] for grid in grids]
    possible = math.prod(sizes)
    if possible >= 2**63:
        raise LimitError(f"{item.name} has too many possible links to draw from; lower instances")
    chance = random.uniform(0.15, 0.35) if shape.degree is None else shape.degree * max(sizes) / possible
    chance = min(chance, 1)
    _require_room(item, shape.periods * possible * chance)
    links = np.empty(0, np.int64)  # each link is its number among the possible ones
    periods = []
    for time in range(shape.periods):
        if not (time and item.timeless):
            lasting = links[random.random(len(links)) < shape.persistence]
            # Fewer new links make up for those that last, so the density stays level.
            share = chance * (1 - shape.persistence) / (1 - chance * shape.persistence) if time else chance
            fresh = random.choice(possible, random.binomial(possible, min(share, 1)), replace=False)
            links = _allowed(item, np.append(lasting, fresh), [grid[time] for grid in grids])
        periods.append(links)
    times = np.repeat(np.arange(shape.periods), [len(links) for links in periods])
    links = np.concatenate(periods)
    members = zip(item.participants, grids, np.unravel_index(links, sizes), strict=True)
    rows = {participant.role: grid[times, member] for participant, grid, member in members}
    return Table(np.unique(links, return_inverse=True)[1], times, rows)


def _allowed(item: Item, links: Integers, present: list[Integers]) -> Integers:
    """The links between distinct, present instances, sorted. Where a "one" is contested, the first wins."""
    members = np.array(np.unravel_index(links, [len(rows) for rows in present]))
    fit = np.ones(len(links), bool)
    for place, participant in enumerate(item.participants):
        fit &= present[place][members[place]] >= 0
        for other in range(place):
            if item.participants[other].entity == participant.entity:
                fit &= members[other] != members[place]
    ones = members[[not participant.many for participant in item.participants]]
    waiting, kept = np.flatnonzero(fit), []
    while len(waiting):
        winners = waiting
        for instances in ones:
            winners = np.sort(winners[np.unique(instances[winners], return_index=True)[1]])
        kept.append(links[winners])
        if not len(ones):
            break
        for instances in ones:
            waiting = waiting[~np.isin(instances[waiting], instances[winners], kind="table")]
    return np.unique(np.concatenate([links[:0], *kept]))


def _require_room(item: Item, rows: float) -> None:
    if rows > MOST_ROWS:
        raise LimitError(
            f"{item.name} would have about {round(rows):,} rows, past the limit of {MOST_ROWS:,}; "
            "lower periods, instances or degree"
        )
