"""Equivalent models: the same adjacencies and, on every skeleton, the same unshielded colliders."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from trcd_asp.errors import InputError, require_count
from trcd_asp.model.formats.knowledge_table import KnowledgeSource
from trcd_asp.model.model import Model
from trcd_asp.model.notation import parse_dependency
from trcd_asp.model.paths import Dependency, brief
from trcd_asp.orientation.arrows import arrow_of, turned
from trcd_asp.orientation.members import Members, model_with_knowledge
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import Stream, readable
from trcd_asp.support.wording import section, stacked


@readable
@dataclass(frozen=True)
class EquivalenceClass:
    """What the models that are equivalent to `model` share, and how many they are."""

    model: Model
    compelled: tuple[Dependency, ...]
    reversible: tuple[Dependency, ...]
    class_size: int
    class_size_exact: bool
    """False if the class is too large to count, so that `class_size` is a lower bound."""
    rivals: tuple[tuple[Dependency, ...], ...]
    """Equivalent models, each as the dependencies that it reverses. They cover every reversible one."""

    def differing_on(self, dependency: str | Dependency) -> tuple[Model, Model]:
        """Two equivalent models that direct a reversible dependency in opposite ways."""
        adjacency = parse_dependency(self.model.schema, dependency, directed=False).adjacency
        for rival in self.rivals:
            if any(each.adjacency == adjacency for each in rival):
                return self.model, turned(self.model, {*map(arrow_of, rival)})
        raise InputError(f"{dependency} is not a reversible dependency of the model")

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(self, "compelled", "reversible", "class_size", "class_size_exact"),
            "rivals": [{"reverses": [*map(str, rival)]} for rival in self.rivals],
        }

    def __str__(self) -> str:
        return stacked(
            f"Equivalent models: {'' if self.class_size_exact else 'at least '}{self.class_size:,}",
            section("Compelled", map(brief, self.compelled)),
            section("Reversible", map(brief, self.reversible)),
        )


def equivalence_class(model: object, *, knowledge: KnowledgeSource = None) -> EquivalenceClass:
    """The compelled and reversible dependencies of a model, and the size of its class."""
    known = model_with_knowledge(model, knowledge)
    members = Members(known)
    along: dict[object, list[Dependency]] = {arrow: [] for arrow in members.reversible}
    compelled: list[Dependency] = []
    for dependency in known.dependencies:
        along.get(arrow_of(dependency), compelled).append(dependency)
    reversible = tuple(each for each in known.dependencies if arrow_of(each) in along)
    rivals = tuple(
        tuple(sorted(each for arrow in turn for each in along[arrow])) for turn in members.rivals()
    )
    return EquivalenceClass(known, tuple(compelled), reversible, *members.size(), rivals)


def equivalent_models(
    model: object, *, knowledge: KnowledgeSource = None, limit: int | None = None
) -> Iterator[Model]:
    """Stream the members of a model's class, itself among them."""
    if limit is not None:
        require_count("limit", limit)
    known = model_with_knowledge(model, knowledge)
    return Stream(turned(known, turn) for turn in islice(Members(known), limit))


def sample_equivalent_models(
    model: object, count: int = 1, *, seed: int = 0, knowledge: KnowledgeSource = None
) -> list[Model]:
    """Draw members of a model's class, with replacement, and uniformly if its size is exact."""
    require_count("count", count)
    require_count("seed", seed)
    known = model_with_knowledge(model, knowledge)
    return [turned(known, turn) for turn in Members(known).sample(count, random.Random(int(seed)))]
