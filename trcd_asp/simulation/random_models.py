"""Random schemas and models, as in section 8.1 of the paper."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from string import ascii_uppercase

import numpy as np

from trcd_asp.errors import InputError, require_count
from trcd_asp.model.candidates import candidates
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Item, Participant, Schema

Seed = int | np.random.Generator

MOST_PARENTS = 3
_ATTEMPTS = 1000


def random_source(seed: Seed) -> np.random.Generator:
    """The generator of a seed. One that is already running goes on."""
    if not isinstance(seed, np.random.Generator):
        require_count("seed", seed)
    return np.random.default_rng(seed)


def random_schema(entities: int = 2, *, seed: Seed = 0) -> Schema:
    """A tree of entities with random cardinalities, and Poisson(1) + 1 attributes on each item."""
    require_count("entities", entities, 1)
    if entities > len(ascii_uppercase):
        raise InputError(f"a random schema has at most {len(ascii_uppercase)} entities, not {entities}")
    random, numbers = random_source(seed), count(1)

    def item(*linked: str) -> Item:
        attributes = tuple(f"x{next(numbers)}" for _ in range(random.poisson(1) + 1))
        participants = tuple(Participant(name, name, bool(random.integers(2))) for name in linked)
        return Item("".join(linked), attributes, participants if len(linked) > 1 else ())

    names = ascii_uppercase[:entities]
    return Schema(
        tuple(map(item, names)),
        tuple(item(names[random.integers(later)], names[later]) for later in range(1, entities)),
    )


def random_model(
    entities: int = 2,
    dependencies: int = 5,
    *,
    seed: Seed = 0,
    hops: int = 3,
    lag: int = 1,
    schema: Schema | None = None,
) -> Model:
    """An acyclic model with at most three causes of each attribute, on `schema` or a random one.

    Unless `lag` is 0, some path passes through the past. A random schema without room is redrawn.
    """
    require_count("dependencies", dependencies)
    random = random_source(seed)
    for _ in range(_ATTEMPTS):
        drawn = schema or random_schema(entities, seed=random)
        if MOST_PARENTS * sum(len(item.attributes) for item in drawn.items.values()) < dependencies:
            continue
        pool = _pool(drawn, hops, lag)
        chosen = _admissible((pool[index] for index in random.permutation(len(pool))), dependencies)
        model = Model(drawn, tuple(sorted(chosen)))
        if len(chosen) == dependencies and (model.lag or not lag or not chosen):
            return model
    raise InputError(
        f"found no model with {dependencies} dependencies within {hops} hops and lag {lag}; "
        "ask for fewer dependencies, or more entities or hops"
    )


@lru_cache(maxsize=4)
def _pool(schema: Schema, hops: int, lag: int) -> list[Dependency]:
    return [
        Dependency(cause, effect)
        for effect, causes in candidates(schema, hops, lag).items()
        for cause in causes
    ]


def _admissible(offered: Iterable[Dependency], wanted: int) -> list[Dependency]:
    """The first that close no cycle and give no attribute too many causes."""
    chosen: list[Dependency] = []
    parents: Counter[Variable] = Counter()
    ancestors: dict[Variable, set[Variable]] = {}
    for dependency in offered:
        if len(chosen) == wanted:
            break
        cause, effect = dependency.cause.owner, dependency.effect
        above = ancestors.setdefault(cause, {cause})
        if parents[effect] == MOST_PARENTS or (not dependency.lagged and effect in above):
            continue
        chosen.append(dependency)
        parents[effect] += 1
        if not dependency.lagged:
            ancestors.setdefault(effect, {effect})
            for known in ancestors.values():
                if effect in known:
                    known |= above
    return chosen
