"""All the models that a result allows, as one model whose open edges the solver directs."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from trcd_asp.model.ancestry import Ancestry, ancestry
from trcd_asp.model.formats.knowledge_table import read_stated
from trcd_asp.model.formats.saved_result import LearnedGraph
from trcd_asp.model.knowledge import ANY_PATH, adjacency_facts, attribute_term
from trcd_asp.model.loading import learned_graph, load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Path, Variable, canonical, short
from trcd_asp.model.unchanging import settled
from trcd_asp.model.unshielded import solve_triples
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm, term

Direction = tuple[tuple[str, str], tuple[str, str]]
"""From one attribute to another. All same-time dependencies between the two share it."""


@dataclass(frozen=True, repr=False)
class OpenModel(Model):
    """Its `dependencies` are those of one member. The others reverse some of the `open` ones."""

    open: tuple[Dependency, ...] = ()
    binding: tuple[AspTerm, ...] = ()
    """The triples that no member makes a collider."""
    unsteady: frozenset[Variable] = frozenset()
    """Members that agree on the edges of these attributes entail the same independencies."""

    @cached_property
    def both_ways(self) -> Model:
        """One model with the edges of all members. What it proves holds in each."""
        return Model(self.schema, (*self.dependencies, *(each.reverse() for each in self.open)))

    @cached_property
    def paths(self) -> frozenset[Path]:
        return self.both_ways.paths

    def facts(self) -> list[AspTerm]:
        """With orientation/allowed.lp, these give the dependencies of each member in turn."""
        directed = Model(self.schema, tuple(sorted({*self.dependencies} - {*self.open})))
        return directed.facts() + self.orientation_facts()

    def orientation_facts(self) -> list[AspTerm]:
        """The input of orientation/allowed.lp."""
        arrows = sorted(_arrows(self.dependencies) - _arrows(self.open))
        required = (term("required", *arrow, 0, ANY_PATH) for arrow in arrows)
        return [*adjacency_facts(self.open), *required, *self.binding]

    def directed(self, directions: Collection[Direction]) -> Model:
        """The member in which the open edges point these ways. It tracks the paths of all."""
        return Ancestry(self.schema, self.turned(directions).dependencies, self.knowledge, self.paths)

    def turned(self, directions: Collection[Direction], settling: Collection[Dependency] = ()) -> "OpenModel":
        """The same models, written from that member on, but for those that differ from it on `settling`."""
        new = {each: each if direction_of(each) in directions else each.reverse() for each in self.open}
        dependencies = tuple(new.get(each, each) for each in self.dependencies)
        return replace(self, dependencies=dependencies, open=tuple(new[e] for e in new if e not in settling))

    def touching(self, attributes: Collection[Variable]) -> list[Dependency]:
        """The open dependencies of these attributes."""
        return [each for each in self.open if each.effect in attributes or each.cause.owner in attributes]

    def bearing_on(self, variables: Iterable[Variable] | None, moved: Iterable[Variable] = ()) -> Model:
        """The part that a query on these variables, or on all, can tell apart, if it sets the `moved` ones.

        Only edges above the query matter, and of those only the ones that may be linked to an edge of a
        moved or an unsteady attribute. If there is none, any member will do.
        """
        schema = self.schema if variables is None else ancestry(self.both_ways, variables).schema
        above = set(schema.attributes)
        pivots = self.touching(above & {*self.unsteady, *(each.owner for each in moved)})
        below = self._below({each.effect for each in pivots}) & above
        if not (free := tuple(each for each in self.open if each.effect in below)):
            return self.member
        dependencies = tuple(each for each in self.dependencies if each.effect in above)
        binding = tuple(each for each in self.binding if canonical(*each.arguments[1]) in below)
        return replace(self, schema=schema, dependencies=dependencies, open=free, binding=binding)

    @cached_property
    def member(self) -> Model:
        """The one that `load_model` takes."""
        return Model(settled(self.schema, self.dependencies), self.dependencies, self.knowledge)

    def _below(self, attributes: set[Variable]) -> set[Variable]:
        """These, and all that they may cause at the same time."""
        effects = defaultdict(list)
        for each in self.both_ways.dependencies:
            if not each.lagged:
                effects[each.cause.owner].append(each.effect)
        waiting = [*attributes]
        for cause in waiting:
            waiting += effects.pop(cause, ())
        return set(waiting)


def load_allowed(source: Any) -> Model:
    """All the models that a result allows, or else what `load_model` reads."""
    learned = None if isinstance(source, Model) else learned_graph(source)
    return _allowed(learned) if learned else load_model(source)


def direction_of(dependency: Dependency) -> Direction:
    return attribute_term(dependency.cause), attribute_term(dependency.effect)


def open_edge(dependency: Dependency) -> str:
    """The notation of an edge without its direction."""
    return " -- ".join(map(short, dependency))


def with_open_edges(
    model: Model, reversible: Sequence[Dependency], doubtful: Sequence[Dependency] = ()
) -> OpenModel:
    """The `reversible` edges turn as far as that makes no new collider, and the `doubtful` ones freely."""
    ends = {end.owner for each in (*reversible, *doubtful) for end in each}
    near = ends.union(each.cause.owner for end in ends for each in model.into.get(end, ()))
    around = [each for each in model.dependencies if {each.cause.owner, each.effect} <= near]
    adjacencies = {each.adjacency for each in around if each.lagged or each.cause.owner != each.effect}
    kinds = {"reversible": _arrows(reversible), "in_doubt": _arrows(doubtful)}
    kinds["directed"] = _arrows(around).difference(*kinds.values())
    facts = [AspTerm(kind, arrow) for kind in kinds for arrow in sorted(kinds[kind])]
    if model.is_dag:
        facts += adjacency_facts(adjacencies)
    else:
        facts += solve_triples(model.schema, adjacencies, "sound", 0, ["unshielded_triple/3"]).atoms
    found = Grounding(Program(["orientation/leeway", *["orientation/dag_triples"] * model.is_dag], facts))
    # A cycle, or an attribute that is fixed in one member and final in another, is no matter of colliders.
    cyclic = (each.effect for each in around if not each.lagged and each.cause.owner == each.effect)
    unsteady = (canonical(*middle) for (middle,) in found.facts("unsteady", 1))
    return OpenModel(
        model.schema,
        model.dependencies,
        model.knowledge,
        open=(*reversible, *doubtful),
        binding=tuple(AspTerm("binding", triple) for triple in found.facts("binding", 3)),
        unsteady=frozenset([*unsteady, *cyclic, *model.schema.marked("unchanging")]),
    )


@lru_cache(maxsize=8)
def _allowed(learned: LearnedGraph) -> Model:
    knowledge = read_stated(
        learned.schema, (line for line in learned.stated if line.startswith("instruments: "))
    )
    model, statuses = (
        Model(learned.schema, learned.member + learned.mutual, knowledge),
        dict(learned.unoriented),
    )
    if not (unoriented := [each for each in learned.member if each.adjacency in statuses]):
        return replace(model, schema=settled(learned.schema, learned.member))
    reversible = [each for each in unoriented if statuses[each.adjacency] == "unidentifiable"]
    return with_open_edges(model, reversible, sorted({*unoriented} - {*reversible}))


def _arrows(dependencies: Iterable[Dependency]) -> set[Direction]:
    """Those between two attributes at the same time."""
    arrows = (direction_of(each) for each in dependencies if not each.lagged)
    return {(cause, effect) for cause, effect in arrows if cause != effect}
