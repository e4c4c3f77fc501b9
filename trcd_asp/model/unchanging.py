"""What a model makes of the attributes that never change in the tables, but were not declared."""

from collections.abc import Sequence
from dataclasses import replace

from trcd_asp.model.facts import dependency_facts, schema_facts
from trcd_asp.model.paths import Dependency
from trcd_asp.model.schema import Item, Schema
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import term


def settled(schema: Schema, dependencies: Sequence[Dependency]) -> Schema:
    """The schema in which each is fixed or final, if these dependencies allow it, and otherwise varies."""
    facts = [
        term("undeclared", item.name, name) for item in schema.items.values() for name in item.unchanging
    ]
    if not facts:
        return schema
    schema = schema.changed(lambda item: replace(item, unchanging=()))
    facts += schema_facts(schema) + dependency_facts(dependencies)
    answer = last_answer(Program(["model/unchanging"], facts, ["fixed/2", "final/2"]), ["--opt-strategy=usc"])
    assert answer is not None

    def marked(item: Item, mark: str) -> tuple[str, ...]:
        return tuple(sorted(name for owner, name in answer[mark] if owner == item.name))

    return schema.changed(
        lambda item: replace(item, fixed=marked(item, "fixed"), final=marked(item, "final"))
    )
