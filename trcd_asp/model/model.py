"""A temporal relational model: a schema and its dependencies."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from trcd_asp.errors import InputError
from trcd_asp.model.confounding import bidirected
from trcd_asp.model.facts import dependency_facts, schema_facts
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.order import has_cycle
from trcd_asp.model.paths import Dependency, Path, Variable, brief, short
from trcd_asp.model.schema import DAG_MARKS, Schema, plain_schema
from trcd_asp.solver.terms import AspTerm
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import section, stacked


@readable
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
    def paths(self) -> frozenset[Path]:
        """The paths of the dependencies."""
        return frozenset(cause.path for cause, _ in self.dependencies)

    @cached_property
    def into(self) -> dict[Variable, list[Dependency]]:
        """The dependencies of each effect."""
        found: dict[Variable, list[Dependency]] = {}
        for dependency in self.dependencies:
            found.setdefault(dependency.effect, []).append(dependency)
        return found

    @cached_property
    def feedback(self) -> bool:
        """Whether its same-time dependencies form a cycle, between attributes or between peers."""
        return has_cycle(self.dependencies)

    def require_acyclic(self, task: str) -> None:
        """Refuse feedback, for a task that cannot allow for it."""
        if self.feedback:
            raise InputError(
                f"{task} cannot allow for same-time feedback, which a cycle or a mutual edge brings"
            )

    @cached_property
    def is_dag(self) -> bool:
        """Whether every ground graph is just copies of the graph on the attributes."""
        return not self.hops and not any(item.lifelong for item in self.schema.items.values())

    @cached_property
    def lag(self) -> int:
        """The deepest lag in any dependency."""
        return max((path.depth for path in self.paths), default=0)

    @cached_property
    def hops(self) -> int:
        """The length of the longest dependency."""
        return max((path.hops for path in self.paths), default=0)

    @cached_property
    def adjacencies(self) -> frozenset[Dependency]:
        """The dependencies without their directions."""
        return frozenset(dependency.adjacency for dependency in self.dependencies)

    @cached_property
    def observed(self) -> "Model":
        """The observed attributes, and the dependencies among them. It entails more than this model does."""
        kept = (each for each in self.dependencies if all(map(self.schema.observes, each)))
        return Model(self.schema.observed, tuple(kept), self.knowledge.among(self.schema.observes))

    def facts(self) -> list[AspTerm]:
        """The schema and its `dependency/3` atoms."""
        facts = schema_facts(self.schema) + dependency_facts(self.dependencies)
        return facts + [AspTerm("feedback")] * self.feedback

    def __str__(self) -> str:
        """A plain DAG in the notation that `load_model` reads, and any other model below its schema."""
        first = self.schema.entities[0]
        if self.schema == plain_schema(first.attributes, hidden=first.hidden, selected=first.selected):
            text = "; ".join(self._statements())
        else:
            arrows = [*map(brief, self.dependencies)]
            text = stacked(str(self.schema), section("Dependencies", arrows) or "No dependencies.")
        return stacked(text, str(self.knowledge) if self.knowledge else "")

    def _statements(self) -> Iterator[str]:
        """A plain DAG's arrows, then the variables that have a mark or no arrow."""
        common = bidirected(self.schema, self.dependencies)
        yield from dict.fromkeys(
            each.cause.attribute if each.cause.owner in common else brief(each) for each in self.dependencies
        )
        linked = {end.owner for dependency in self.dependencies for end in dependency}
        for each in self.schema.attributes:
            marks = [mark for mark in DAG_MARKS if each.attribute in getattr(self.schema.entities[0], mark)]
            if marks and each not in common:
                yield f"{short(each)} [{', '.join(marks)}]"
            elif each not in linked:
                yield short(each)
