"""Orientation works on arrows between attributes. This is how dependencies enter those programs."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from trcd_asp.model.facts import schema_facts
from trcd_asp.model.knowledge import adjacency_facts, attribute_term
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable, canonical, short
from trcd_asp.model.schema import Schema
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import vet
from trcd_asp.solver.terms import AspTerm, term

Vertex = tuple[str, str] | AspTerm
"""An attribute (Item, Name), or past(Attribute)."""
Arrow = tuple[Vertex, Vertex]
AttributeTriple = tuple[Vertex, Vertex, Vertex]
"""The attributes of an unshielded triple, with the middle in the middle."""


def node_of(variable: Variable) -> Vertex:
    return term("past", attribute_term(variable)) if variable.path.lag else attribute_term(variable)


def arrow_of(dependency: Dependency) -> Arrow:
    return node_of(dependency.cause), attribute_term(dependency.effect)


def describe_node(node: Vertex) -> str:
    return (
        f"past {describe_node(node.arguments[0])}" if isinstance(node, AspTerm) else short(canonical(*node))
    )


def turned(model: Model, arrows: Collection[Arrow]) -> Model:
    """The model with these arrows reversed."""
    dependencies = (each.reverse() if arrow_of(each) in arrows else each for each in model.dependencies)
    return replace(model, dependencies=tuple(dependencies))


def actual_facts(dependencies: Iterable[Dependency]) -> list[AspTerm]:
    """A model's own arrows."""
    return [AspTerm("actual", arrow) for arrow in dict.fromkeys(map(arrow_of, sorted(dependencies)))]


def pattern_input(model: Model) -> tuple[list[str], list[AspTerm]]:
    """The further encodings and the facts with which orientation/knowledge.lp reads a model's adjacencies."""
    schema, adjacencies = model.schema, model.dependencies
    if any(item.lifelong for item in schema.items.values()):
        return ["orientation/fixed"], [*sorted_schema_facts(schema), *adjacency_facts(adjacencies)]
    return [], adjacency_facts(adjacencies)


def vet_constraints(model: Model) -> None:
    """Refuse a user's constraints that, on these adjacencies, would never finish grounding."""
    if files := model.knowledge.constraints:
        encodings, facts = pattern_input(model)
        vet(Program(["orientation/acyclic", *encodings], facts, user_files=files))


def sorted_schema_facts(schema: Schema) -> list[AspTerm]:
    """The schema in one order, so that the order of declaration breaks no tie in the solver."""
    return sorted(schema_facts(schema))
