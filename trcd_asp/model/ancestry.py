"""The part of a model that a query can depend on, so that the solver is told no more."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from trcd_asp.model.facts import path_term
from trcd_asp.model.model import Model
from trcd_asp.model.order import has_cycle
from trcd_asp.model.paths import Path, Variable
from trcd_asp.solver.terms import AspTerm, term


@dataclass(frozen=True, repr=False)
class Ancestry(Model):
    """Some attributes of a model, with all their ancestors. A connecting walk keeps to those of its query."""

    whole_paths: frozenset[Path] = frozenset()
    """The paths of the whole model. They set the bounds of a lifted graph, and so its precision."""
    acyclic: bool = False
    """Whether the whole model is, which saves looking at the part."""

    @cached_property
    def feedback(self) -> bool:
        return not self.acyclic and has_cycle(self.dependencies)

    @cached_property
    def paths(self) -> frozenset[Path]:
        return self.whole_paths.union(cause.path for cause, _ in self.dependencies)

    def facts(self) -> list[AspTerm]:
        return super().facts() + [term("stated_path", path_term(path)) for path in sorted(self.whole_paths)]


def ancestry(model: Model, variables: Iterable[Variable]) -> Ancestry:
    """The part above these variables' attributes, and above the selected ones, which every query is given."""
    reached = [*dict.fromkeys([*(each.owner for each in variables), *model.schema.marked("selected")])]
    seen, dependencies = {*reached}, []
    for effect in reached:
        for dependency in model.into.get(effect, ()):
            dependencies.append(dependency)
            if (cause := dependency.cause.owner) not in seen:
                seen.add(cause)
                reached.append(cause)
    return Ancestry(
        model.schema.narrowed(reached),
        tuple(dependencies),
        whole_paths=model.paths,
        acyclic=not model.feedback,
    )
