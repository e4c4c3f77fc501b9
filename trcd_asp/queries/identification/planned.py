"""What a question about one effect adds to a learned model, by identification/planned.lp."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import starmap
from typing import NamedTuple

from trcd_asp.model.facts import dependency_facts, read_dependency
from trcd_asp.model.knowledge import adjacency_facts
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import direction_of
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.statements import Statement
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import AspTerm

_SHOW = ("planned/3", "against/0", "turnable/2")


class Planned(NamedTuple):
    added: tuple[Dependency, ...]
    against: bool
    """Whether the outcome acts on the treatment within a period."""
    turned: Model | None
    """The model in which it does not, unless its doing so is certain."""


def planned(
    model: Model, x: Variable, y: Variable, proved: Iterable[Dependency], near: Iterable[Dependency]
) -> Planned:
    """The `proved` arrows hold whatever is hidden, and the `near` dependencies were nearly kept."""
    now = [each for each in model.dependencies if not each.lagged]
    facts = [*model.facts(), *model.knowledge.facts(), *Statement((x,), (y,)).facts(), *adjacency_facts(now)]
    facts += [AspTerm("proved", direction_of(each)) for each in proved if not each.lagged]
    facts += dependency_facts((reading for each in near for reading in each.readings), "near_miss")
    answer = last_answer(Program(["identification/planned"], facts, _SHOW))
    assert answer is not None
    new = {each: each.reverse() for each in now if direction_of(each) in answer["turnable"]}
    turned = replace(model, dependencies=tuple(new.get(each, each) for each in model.dependencies))
    added = tuple(sorted(starmap(read_dependency, answer["planned"])))
    return Planned(added, bool(answer["against"]), turned if new else None)
