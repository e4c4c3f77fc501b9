"""The unshielded triples among a set of adjacencies."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from trcd_asp.model.facts import read_dependency, read_variable
from trcd_asp.model.knowledge import adjacency_facts, attribute_term
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.model.schema import Schema
from trcd_asp.model.unshielded import require_few_pairs, solve_triples
from trcd_asp.orientation.arrows import AttributeTriple, describe_node, node_of
from trcd_asp.orientation.rules import rules_program
from trcd_asp.solver.grounding import AnswerSet, Arguments, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm
from trcd_asp.support.cache import BoundedCache

_FEW_UNLINKED_PAIRS = 20_000


class Triple(NamedTuple):
    """`x - middle - y`, seen from the canonical `y`, of which `middle` is a same-time neighbour."""

    x: Variable
    middle: Variable
    y: Variable
    onward: Dependency
    """The adjacency of `x` and `middle`, seen from the item of `middle`. It may be lagged."""

    @property
    def adjacencies(self) -> frozenset[Dependency]:
        """Its adjacencies, seen from the middle: the same from either end."""
        return frozenset((self.onward, Dependency(self.middle, self.y).reverse()))

    @property
    def attributes(self) -> AttributeTriple:
        return node_of(self.x), attribute_term(self.middle), attribute_term(self.y)

    def __str__(self) -> str:
        return " - ".join(map(short, (self.x, self.middle, self.y)))


def describe_status(triple: object, *, collider: bool) -> str:
    return f"{triple} is {'a' if collider else 'no'} collider"


def unshielded_triples(
    schema: Schema, adjacencies: Collection[Dependency], *, semantics: str, hops: int
) -> list[Triple]:
    """The triples that can tell a direction: those that a skeleton realises, or those of `extend`."""
    lifelong = any(item.lifelong for item in schema.items.values())
    if lifelong or any(cause.path.linked for cause, _ in adjacencies):
        return _read_triples(solve_triples(schema, adjacencies, semantics, hops, ["triple/4"])["triple"])
    if all(adjacency.lagged for adjacency in adjacencies):
        return []
    small = require_few_pairs(adjacencies) <= _FEW_UNLINKED_PAIRS
    program = Program(["orientation/unlinked_triples"], adjacency_facts(adjacencies), small=small)
    return _read_triples(Grounding(program).facts("triple", 4))


class AttributeTriples:
    """The same triples of a model, reduced to their attributes."""

    def __init__(self, model: Model, semantics: str, hops: int) -> None:
        self.encodings = ["orientation/dag_triples"] * model.is_dag
        if model.is_dag:
            require_few_pairs(model.adjacencies)
            self._answer = AnswerSet(())
        else:
            shown = ["unshielded_triple/3", "triple/4"] if model.hops else ["unshielded_triple/3"]
            self._answer = solve_triples(model.schema, model.adjacencies, semantics, hops, shown)
        self.facts = [atom for atom in self._answer.atoms if atom.name == "unshielded_triple"]
        """With `encodings` and the adjacencies, the input of orientation/colliders.lp."""
        self.size = 10 + max(len(self.facts), len(model.dependencies))

    def rules_program(self, model: Model, rules: Iterable[str], files: Sequence[str] = ()) -> Program:
        """The rules at work on these triples, as this model directs them."""
        program = rules_program(model, self.facts, rules, files)
        return replace(program, encodings=[*program.encodings, *self.encodings])

    @cached_property
    def _triples(self) -> dict[AttributeTriple, Triple]:
        return {triple.attributes: triple for triple in reversed(_read_triples(self._answer["triple"]))}

    def name(self, attributes: AttributeTriple) -> str:
        """One of the triples behind these attributes, with its paths."""
        triple = self._triples.get(attributes) or self._triples.get(attributes[::-1])
        return str(triple or " - ".join(map(describe_node, attributes)))


_recent: BoundedCache[object, AttributeTriples] = BoundedCache(20_000, lambda found: found.size)


def attribute_triples(model: Model, semantics: str = "sound", hops: int = 0) -> AttributeTriples:
    """Models with the same adjacencies share their triples, and without paths so do both semantics."""
    setting = (semantics, hops) if model.hops and semantics == "paper" else ("sound", 0)
    return _recent.get((model.schema, model.adjacencies, setting), lambda: AttributeTriples(model, *setting))


def _read_triples(atoms: Iterable[Arguments]) -> list[Triple]:
    @cache
    def read_adjacency(middle: tuple[str, str], adjacency: AspTerm) -> Dependency:
        _, path, (_, end) = adjacency.arguments
        return read_dependency(path, end, middle[1])

    @cache
    def read_near(middle: tuple[str, str], adjacency: AspTerm) -> Dependency:
        return read_adjacency(middle, adjacency).reverse()

    triples = []
    for middle, near, far, way in atoms:
        onward = read_adjacency(middle, far)
        triples.append(Triple(read_variable(way, onward.cause.attribute), *read_near(middle, near), onward))
    return sorted(triples)
