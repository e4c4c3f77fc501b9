"""`plan_experiments`: which attributes to randomise, so that the open edges get their directions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from trcd_asp.errors import InputError, TimeLimitError, located, require_seconds
from trcd_asp.model.formats.knowledge_table import KnowledgeSource, read_attribute, read_knowledge
from trcd_asp.model.knowledge import attribute_term
from trcd_asp.model.knowledge_clashes import require_consistent
from trcd_asp.model.loading import learned_graph
from trcd_asp.model.member_search import MemberSearch
from trcd_asp.model.open_model import OpenModel, direction_of, load_allowed, open_edge, with_open_edges
from trcd_asp.model.paths import Dependency, Variable, canonical, short
from trcd_asp.model.schema import Schema
from trcd_asp.orientation.arrows import arrow_of, vet_constraints
from trcd_asp.orientation.members import Members, model_with_knowledge
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import counted, listed

_DEAREST = 10**6
"""The solver counts in whole numbers, so costs are scaled until the highest is near this."""


@readable
@dataclass(frozen=True)
class ExperimentPlan:
    """Each experiment randomises one attribute, on every instance, and so directs its edges."""

    open: tuple[Dependency, ...] = ()
    """The edges that have no direction now."""
    first: Variable | None = None
    """The attribute that leaves the fewest edges open at worst. Of several, the cheapest."""
    open_at_worst: int = 0
    attributes: tuple[Variable, ...] = ()
    """A cheapest set that is sure to direct every open edge, whatever the experiments show."""
    cost: float = 0

    def to_dict(self) -> dict[str, Any]:
        fields = plain_fields(self, "first", "open_at_worst", "attributes", "cost")
        return {"open": [*map(open_edge, self.open)], **fields}

    def __str__(self) -> str:
        if self.first is None:
            return "No edge is open, so no experiment is needed."
        chosen = listed([*map(short, self.attributes)], 50)
        return (
            f"Randomise {short(self.first)} first: of {counted(len(self.open), 'open edge')}, "
            f"it leaves {self.open_at_worst:,} at worst.\n"
            f"Sure to direct them all, at a cost of {self.cost:g}: {chosen}"
        )


def plan_experiments(
    result: Any,
    *,
    costs: Mapping[str | Variable, float] | None = None,
    knowledge: KnowledgeSource = None,
    time_limit: float = 60.0,
) -> ExperimentPlan:
    """Plan the experiments that direct the open edges of a result of `learn`, or of a model's class.

    `costs` gives some attributes another cost than 1. `knowledge` is further background knowledge.
    """
    require_seconds(time_limit)
    model = _open_model(result, knowledge)
    prices = _read_costs(model.schema, costs or {})
    facts, files = model.orientation_facts(), model.knowledge.constraints
    if model.knowledge:
        complaint = "knowledge: no model that the result allows obeys these statements"
        require_consistent(model.knowledge, complaint, ["orientation/allowed"], facts)
    program = Program(["orientation/allowed"], facts + model.knowledge.facts(), user_files=files)
    search = MemberSearch(model, time_limit, program)
    if not (edges := search.undecided()):
        return ExperimentPlan()
    ends = {end.owner: prices.get(end.owner, 1) for each in edges for end in each}
    first, worst = _best_first(
        search, replace(model, open=tuple(edges)), sorted(ends, key=lambda e: (ends[e], e))
    )
    chosen = _cheapest_cover(edges, ends, time_limit)
    adjacencies = tuple(sorted(each.adjacency for each in edges))
    return ExperimentPlan(adjacencies, first, worst, chosen, sum(map(ends.__getitem__, chosen)))


def _open_model(source: Any, knowledge: KnowledgeSource) -> OpenModel:
    if not learned_graph(source):
        model = model_with_knowledge(source, knowledge)
        arrows = set(Members(model).reversible)
        return with_open_edges(model, [each for each in model.dependencies if arrow_of(each) in arrows])
    model = load_allowed(source)
    model = replace(model, knowledge=read_knowledge(model.schema, knowledge, adding_to=model.knowledge))
    vet_constraints(model)
    return model if isinstance(model, OpenModel) else with_open_edges(model, ())


def _read_costs(schema: Schema, costs: object) -> dict[Variable, float]:
    with located("costs"):
        if not isinstance(costs, Mapping):
            raise InputError(
                f"expected a cost for each of some attributes, as in {{'price': 5}}, not {costs!r}"
            )
        for name, cost in costs.items():
            if isinstance(cost, bool) or not isinstance(cost, Real) or not 0 <= float(cost) < math.inf:
                raise InputError(f"the cost of {name} must be a finite number of at least 0, not {cost!r}")
        return {read_attribute(schema, name): float(cost) for name, cost in costs.items()}


def _best_first(
    search: MemberSearch, model: OpenModel, attributes: Sequence[Variable]
) -> tuple[Variable, int]:
    """The first attribute that leaves the fewest edges open under its worst outcome, and how many."""
    best, fewest = attributes[0], len(model.open)
    for attribute in attributes:
        worst = 0
        for outcome, _ in search.distinct(model.touching([attribute])):
            if (worst := max(worst, len(search.undecided(outcome)))) >= fewest:
                break
        else:
            best, fewest = attribute, worst
    return best, fewest


def _cheapest_cover(
    edges: Sequence[Dependency], costs: Mapping[Variable, float], time_limit: float
) -> tuple[Variable, ...]:
    scale = 10 ** math.floor(math.log10(_DEAREST / (max(costs.values()) or 1)))
    facts = [AspTerm("undirected", direction_of(each)) for each in edges]
    facts += [term("price", attribute_term(each), round(costs[each] * scale)) for each in sorted(costs)]
    program = Program(["orientation/experiments"], facts, ["randomised/1"])
    try:
        answer = last_answer(program, ["--opt-strategy=usc"], time_limit=time_limit)
    except TimeLimitError:
        raise TimeLimitError(f"no set of experiments is proved cheapest after {time_limit:g} s") from None
    assert answer
    return tuple(sorted(canonical(*attribute) for (attribute,) in answer["randomised"]))
