"""`equivalent`: whether observation could tell two models apart."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from trcd_asp.errors import InputError
from trcd_asp.model.facts import schema_facts
from trcd_asp.model.knowledge import adjacency_facts
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, short
from trcd_asp.model.schema import DAG_MARKS, Schema
from trcd_asp.model.statements import Query
from trcd_asp.orientation.arrows import AttributeTriple, actual_facts
from trcd_asp.orientation.triples import attribute_triples
from trcd_asp.queries.implications import implications, usual_bounds
from trcd_asp.queries.separation import separated
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm, render
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable


@readable
@dataclass(frozen=True)
class Comparison:
    """Whether two models are equivalent and, if not, one thing that tells them apart."""

    adjacency: Dependency | None = None
    """A dependency that only one model has, in either direction."""
    triple: str | None = None
    """An unshielded triple that is a collider in only one model."""
    only_in: str | None = None
    """That model: "first" or "second"."""
    independence: Query | None = None
    """With hidden or selected attributes: one among the observed that only one model implies."""
    decided: bool = True
    """False if no such independence was found, though there may be one."""
    observed_only: bool = False
    """Whether the models were compared by what they imply of their observed attributes."""

    @property
    def equivalent(self) -> bool:
        """True only when proved."""
        return self.decided and self.only_in is None

    def __bool__(self) -> bool:
        return self.equivalent

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "equivalent", "decided", "adjacency", "triple", "independence", "only_in")

    def __str__(self) -> str:
        if self.adjacency:
            cause, effect = map(short, self.adjacency)
            return f"Not equivalent: {cause} and {effect} are adjacent only in the {self.only_in} model."
        if self.triple:
            return f"Not equivalent: only the {self.only_in} model has the unshielded collider {self.triple}."
        if self.independence:
            return f"Not equivalent: only the {self.only_in} model implies {self.independence}"
        if not self.decided:
            return "Undecided: no independence of observed variables was found that only one model implies."
        if self.observed_only:
            return "Equivalent: the same independencies among the observed variables."
        return "Equivalent: the same adjacencies and, on every skeleton, the same unshielded colliders."


def equivalent(first: object, second: object) -> Comparison:
    """Compare two models with the same observed attributes. The result is true if they are equivalent."""
    models = {"first": load_model(first), "second": load_model(second)}
    one, other = models.values()
    for model in one, other:
        model.require_acyclic("`equivalent`")
    if unshared := _structure(one.schema.observed) ^ _structure(other.schema.observed):
        kind, names = min(unshared)
        raise InputError(
            f"the models must share a schema, but only one has the {kind} {' '.join(map(render, names))}"
        )
    if all(model.schema == model.schema.observed for model in models.values()):
        return _by_graph(models)
    alike = [(_structure(each.schema), {*each.schema.marked("selected")}) for each in models.values()]
    if alike[0] == alike[1] and (same := _by_graph(models)):
        return same
    return replace(_by_implications(models), observed_only=True)


def _structure(schema: Schema) -> set[AspTerm]:
    return {fact for fact in schema_facts(schema) if fact.name not in DAG_MARKS}


def _by_graph(models: Mapping[str, Model]) -> Comparison:
    one, other = models.values()
    unshared_adjacencies = one.adjacencies ^ other.adjacencies
    for name, model in models.items():
        if extra := [each for each in model.dependencies if each.adjacency in unshared_adjacencies]:
            return Comparison(adjacency=extra[0], only_in=name)
    colliders = {name: _colliders(model) for name, model in models.items()}
    if differing := colliders["first"] ^ colliders["second"]:
        attributes = min(differing, key=repr)
        text = attribute_triples(one).name(attributes)
        return Comparison(triple=text, only_in="first" if attributes in colliders["first"] else "second")
    return Comparison()


def _colliders(model: Model) -> set[AttributeTriple]:
    triples = attribute_triples(model)
    facts = [*triples.facts, *adjacency_facts(model.dependencies), *actual_facts(model.dependencies)]
    return set(Grounding(Program(["orientation/colliders", *triples.encodings], facts)).facts("collider", 3))


def _by_implications(models: Mapping[str, Model]) -> Comparison:
    """Seek a witness in each model against what the other implies.

    On plain DAGs that decides it: FCI would get the same separating sets from both, and so the same graph.
    """
    hops, lag = map(max, zip(*(usual_bounds(each, None, None) for each in models.values()), strict=True))
    for (name, model), other in zip(models.items(), reversed([*models.values()]), strict=True):
        for each in implications(model, hops=hops, lag=lag):
            for x in () if separated(other, each.x, each.y, each.given) else each.x:
                answer = separated(other, x, each.y, each.given)
                if not answer and (other.is_dag or answer.witness()):
                    return Comparison(independence=answer.query, only_in=name)
    return Comparison(decided=all(model.is_dag for model in models.values()))
