"""A temporal relational model: a schema and its dependencies."""

from dataclasses import dataclass, field
from functools import cached_property

from trcd_asp.model.facts import dependency_facts, schema_facts
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Schema
from trcd_asp.solver.terms import Term


@dataclass(frozen=True)
class Model:
    """The structure of a causal model. `load_model` builds and validates one."""

    schema: Schema
    dependencies: tuple[Dependency, ...] = ()
    knowledge: Knowledge = field(default_factory=Knowledge)

    def __hash__(self) -> int:
        # A model is the cache key of each query, so a large one must hash as fast as a small one.
        return hash((len(self.dependencies), self.dependencies[:16]))

    @cached_property
    def lag(self) -> int:
        """The deepest lag in any dependency."""
        return max((cause.path.depth for cause, _ in self.dependencies), default=0)

    @cached_property
    def hops(self) -> int:
        """The length of the longest dependency."""
        return max((cause.path.hops for cause, _ in self.dependencies), default=0)

    @cached_property
    def adjacencies(self) -> frozenset[Dependency]:
        """The dependencies without their directions."""
        return frozenset(dependency.adjacency for dependency in self.dependencies)

    def facts(self) -> list[Term]:
        """The schema and its `dependency/3` atoms."""
        return schema_facts(self.schema) + dependency_facts(self.dependencies)
