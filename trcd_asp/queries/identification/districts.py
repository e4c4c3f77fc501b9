"""A model without those hidden causes that stay within one row, by identification/districts.lp."""

from dataclasses import replace
from itertools import starmap

from trcd_asp.model.facts import read_dependency
from trcd_asp.model.knowledge import attribute_term
from trcd_asp.model.model import Model
from trcd_asp.model.order import causal_order
from trcd_asp.model.paths import Variable, canonical
from trcd_asp.model.statements import Statement
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import term


def without_districts(model: Model, x: Variable) -> Model:
    """Its dependencies are no longer all causal, but any change in `x` has the same effects in it."""
    order = causal_order(model.schema, model.dependencies)
    facts = [*model.facts(), *Statement((x,), ()).facts()]
    facts += [term("placed", attribute_term(each), number) for number, each in enumerate(order)]
    answer = last_answer(Program(["identification/districts"], facts, ["dissolved/2", "inherited/3"]))
    assert answer is not None
    dissolved = {*starmap(canonical, answer["dissolved"])}
    kept = [each for each in model.dependencies if each.cause.owner not in dissolved]
    inherited = sorted({*starmap(read_dependency, answer["inherited"])} - {*kept})
    return replace(model, dependencies=(*kept, *inherited)) if dissolved else model
