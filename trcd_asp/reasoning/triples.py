"""The unshielded triples among a set of adjacencies."""

from collections import deque
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from trcd_asp.model.facts import read_dependency, read_variable
from trcd_asp.model.knowledge import adjacency_facts, attribute_term
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.reasoning.arrows import Corner, node_of, sorted_schema_facts
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import Term, term


class Triple(NamedTuple):
    """`x - middle - y`, seen from the canonical `y`, of which `middle` is a same-time neighbour."""

    x: Variable
    middle: Variable
    y: Variable
    onward: Dependency
    """The adjacency of `x` and `middle`, seen from the item of `middle`. It may be lagged."""

    @property
    def arms(self) -> frozenset[Dependency]:
        """Its adjacencies, seen from the middle: the same from either end."""
        return frozenset((self.onward, Dependency(self.middle, self.y).reverse()))

    @property
    def corner(self) -> Corner:
        return node_of(self.x), attribute_term(self.middle), attribute_term(self.y)

    def __str__(self) -> str:
        return f"{self.x} - {self.middle} - {self.y}"


def unshielded_triples(
    schema: Schema, adjacencies: Iterable[Dependency], *, semantics: str, hops: int
) -> list[Triple]:
    """The triples that can tell a direction: those that a skeleton realises, or those of `extend`."""

    @cache
    def read_arm(middle: tuple[str, str], arm: Term) -> Dependency:
        _, path, (_, end) = arm.arguments
        return read_dependency(path, end, middle[1])

    @cache
    def read_near(middle: tuple[str, str], arm: Term) -> Dependency:
        return read_arm(middle, arm).reverse()

    encoding = "paper_triples" if semantics == "paper" else "triples"
    triples = []
    for middle, near, far, way in _solve(schema, adjacencies, encoding, "triple/4", hops)["triple"]:
        onward = read_arm(middle, far)
        triples.append(Triple(read_variable(way, onward.cause.attribute), *read_near(middle, near), onward))
    return sorted(triples)


@lru_cache(maxsize=16)
def corners(schema: Schema, adjacencies: frozenset[Dependency]) -> tuple[Corner, ...]:
    """The attributes of the triples that a skeleton realises."""
    return tuple(sorted(_solve(schema, adjacencies, "triples", "corner/3")["corner"], key=repr))


def _solve(
    schema: Schema, adjacencies: Iterable[Dependency], encoding: str, show: str, hops: int = 0
) -> AnswerSet:
    facts = [*sorted_schema_facts(schema), *adjacency_facts(adjacencies), term("longest", 2 * hops)]
    grounding = Grounding(Program([encoding], facts, [show]), ["--opt-strategy=usc"])
    return deque(grounding.answers(), maxlen=1)[0]
