"""Random temporal skeletons for any schema."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trcd_asp.errors import LimitError
from trcd_asp.model.schema import Item, Schema
from trcd_asp.tables.dataset import Integers, Table

MOST_ROWS = 20_000_000
PRESENCE = 0.9

Offer = Callable[[int], Integers]
"""The new links offered at a time, in random order. A link is its number among all possible ones."""


@dataclass(frozen=True)
class SkeletonSize:
    """Skeletons in which instances and links come and go by chance."""

    periods: int
    persistence: float
    """The chance that a link lasts into the next period."""
    instances: Mapping[str, int]
    """An entity that is left out has 4 to 20."""
    degree: float | None
    """The links offered to an instance at one time; else each possible link has a chance of 0.15 to 0.35."""

    def presence(self, entity: Item, random: np.random.Generator) -> NDArray[np.bool_]:
        """Whether each instance exists, with a row for each time."""
        size = self.periods, self.instances.get(entity.name) or int(random.integers(4, 21))
        _require_room(entity, math.prod(size))
        return random.random(size) < (1 if 1 in size else PRESENCE)

    def offer(self, item: Item, grids: Sequence[Integers], random: np.random.Generator) -> Offer:
        sizes = [grid.shape[1] for grid in grids]
        possible = math.prod(sizes)
        if possible >= 2**63:
            raise LimitError(f"{item.name} has too many possible links to draw from; lower instances")
        density = random.uniform(0.15, 0.35) if self.degree is None else self.degree * max(sizes) / possible
        density = min(density / (1 + item.symmetric), 1)  # a tie may be offered from either end
        _require_room(item, self.periods * possible * density)
        # Later on, new links only make up for those that end.
        later = density * (1 - self.persistence) / (1 - density * self.persistence)
        return lambda time: random.choice(
            possible, random.binomial(possible, later if time else density), replace=False
        )


class PoissonShape(SkeletonSize):
    """The skeletons of section 8.2: the numbers of instances and of their links are Poisson."""

    def presence(self, entity: Item, random: np.random.Generator) -> NDArray[np.bool_]:
        mean = self.instances[entity.name] - 1 if entity.name in self.instances else random.uniform(5, 10)
        _require_room(entity, self.periods * (mean + 1))
        counts = random.poisson(mean, (self.periods, 1)) + 1
        return np.arange(counts.max()) < counts

    def offer(self, item: Item, grids: Sequence[Integers], random: np.random.Generator) -> Offer:
        mean = random.uniform(1, 5) if self.degree is None else max(self.degree - 1, 0)
        _require_room(item, grids[0].size * (mean + 1))

        def links(time: int) -> Integers:
            first, *others = (np.flatnonzero(grid[time] >= 0) for grid in grids)
            degrees = random.binomial(random.poisson(mean, len(first)) + 1, 1 - self.persistence * bool(time))
            first = random.permutation(np.repeat(first, degrees))
            members = (first, *(random.choice(present, len(first)) for present in others))
            return np.asarray(np.ravel_multi_index(members, [grid.shape[1] for grid in grids]))

        return links


def random_skeleton(schema: Schema, shape: SkeletonSize, random: np.random.Generator) -> dict[str, Table]:
    """A table without columns for each item. The links obey the cardinalities at every time."""
    lasting = {place.entity for item in schema.relationships if item.timeless for place in item.participants}
    tables, grids = {}, {}  # a grid holds the row of each instance at each time, or -1 while it is away
    for entity in schema.entities:
        present = shape.presence(entity, random) | (entity.timeless or entity.name in lasting)
        grids[entity.name] = np.where(present, present.cumsum().reshape(present.shape) - 1, -1)
        time, instance = np.nonzero(present)
        tables[entity.name] = Table(instance, time)
    for relationship in schema.relationships:
        places = [grids[participant.entity] for participant in relationship.participants]
        tables[relationship.name] = _relationship(relationship, places, shape, random)
    return tables


def _relationship(
    item: Item, grids: list[Integers], shape: SkeletonSize, random: np.random.Generator
) -> Table:
    offer, links, periods = shape.offer(item, grids, random), np.empty(0, np.int64), []
    for time in range(shape.periods):
        if not (time and item.timeless):
            lasting = links[random.random(len(links)) < shape.persistence]
            links = _allowed(item, np.append(lasting, offer(time)), [grid[time] for grid in grids])
        periods.append(links)
    times = np.repeat(np.arange(shape.periods), [len(links) for links in periods])
    links = np.concatenate(periods)
    members = np.unravel_index(links, [grid.shape[1] for grid in grids])
    places = zip(item.participants, grids, members, strict=True)
    rows = {participant.role: grid[times, member] for participant, grid, member in places}
    return Table(np.unique(links, return_inverse=True)[1], times, rows)


def _allowed(item: Item, links: Integers, present: list[Integers]) -> Integers:
    """The links between distinct, present instances, sorted. Where a "one" is contested, the first wins."""
    sizes = [len(rows) for rows in present]
    members = np.array(np.unravel_index(links, sizes))
    if item.symmetric:
        members.sort(axis=0)
        links = np.asarray(np.ravel_multi_index(tuple(members), sizes))
    fit = np.ones(len(links), bool)
    for place, participant in enumerate(item.participants):
        fit &= present[place][members[place]] >= 0
        for other in range(place):
            if item.participants[other].entity == participant.entity:
                fit &= members[other] != members[place]
    ends = [members] if item.symmetric else members[:, None]
    ones = [instances for instances, role in zip(ends, item.roles, strict=True) if not role.many]
    waiting, kept = np.flatnonzero(fit), []
    while len(waiting):
        winners = waiting
        for instances in ones:
            first = np.full(instances.max() + 1, len(links))
            np.minimum.at(first, instances[:, winners].ravel(), np.tile(winners, len(instances)))
            winners = winners[(first[instances[:, winners]] == winners).all(axis=0)]
        kept.append(links[winners])
        if not len(ones):
            break
        for instances in ones:
            waiting = waiting[
                ~np.isin(instances[:, waiting], instances[:, winners], kind="table").any(axis=0)
            ]
    return np.unique(np.concatenate([links[:0], *kept]))


def _require_room(item: Item, rows: float) -> None:
    if rows > MOST_ROWS:
        raise LimitError(
            f"{item.name} would have about {round(rows):,} rows, past the limit of {MOST_ROWS:,}; "
            "lower periods, instances or degree"
        )
