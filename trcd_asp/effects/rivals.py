"""The models that a learned result leaves possible through its open directions."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice

import networkx as nx

from trcd_asp.effects.routes import Routes
from trcd_asp.errors import InputError, LimitError
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.loading import checked_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable, brief
from trcd_asp.orientation.arrows import arrow_of, turned
from trcd_asp.orientation.members import COUNT_LIMIT, Members, Turn
from trcd_asp.results.result import Result

MOST_TURNS = 64
"""So many joint reversals of doubtful edges are tried, beyond each edge's own."""


def rival_models(result: Result, routes: Routes) -> dict[tuple[str, ...], Model]:
    """The member first, and each other model that may give another answer, under the arrows that mark it."""
    model, x = routes.model, routes.x.owner
    edges = {edge.dependency.adjacency: edge for edge in result.dependencies if not edge.oriented}
    open_ones = [each for each in model.dependencies if each.adjacency in edges]
    exposed = _between(model, open_ones, x, routes.y)
    near = [each for each in open_ones if {each.cause.owner, each.effect} & exposed]
    turns = _equivalent(model, open_ones, x) if x in exposed else []
    # An edge that weak or conflicting evidence left open may point either way, whatever the class says.
    seen = {arrow for turn in turns for arrow in turn}
    doubtful = sorted(
        {
            arrow_of(each)
            for each in near
            if edges[each.adjacency].status != "unidentifiable"
            or (x in (each.cause.owner, each.effect) and arrow_of(each) not in seen)
        }
    )
    subsets = chain.from_iterable(combinations(doubtful, size + 1) for size in range(len(doubtful)))
    models = {Turn(): model}
    for turn in [*turns, *map(Turn, islice(subsets, len(doubtful) + MOST_TURNS))]:
        with suppress(InputError):
            models[turn] = checked_model(model.schema, turned(model, turn).dependencies)
    varying = [each for each in open_ones if any(arrow_of(each) in turn for turn in models)]
    return {
        tuple(brief(each.reverse() if arrow_of(each) in turn else each) for each in varying): rival
        for turn, rival in models.items()
    }


def _between(model: Model, open_ones: list[Dependency], x: Variable, y: Variable) -> set[Variable]:
    """The attributes that lie on a route under some directions of the open edges."""
    graph: nx.DiGraph[Variable] = nx.DiGraph()
    graph.add_nodes_from((x, y))
    arrows = (*model.dependencies, *(each.reverse() for each in open_ones))
    graph.add_edges_from((cause.owner, effect) for cause, effect in arrows)
    return {x, *nx.descendants(graph, x)} & {y, *nx.ancestors(graph, y)}


def _equivalent(model: Model, open_ones: list[Dependency], x: Variable) -> list[Turn]:
    """A member of the class for each set of causes that `x` may have. Those with the same set agree."""
    graph: nx.Graph[Variable] = nx.Graph((cause.owner, effect) for cause, effect in open_ones)
    if x not in graph:
        return []
    part = nx.node_connected_component(graph, x)
    free = {each for each in open_ones if each.effect in part}
    settled = tuple(each for each in model.dependencies if each not in free)
    own = {arrow_of(each) for each in free if x in (each.cause.owner, each.effect)}
    turns = [*islice(Members(replace(model, knowledge=Knowledge(required=settled))), COUNT_LIMIT + 1)]
    if len(turns) > COUNT_LIMIT:
        raise LimitError(
            f"the open directions around {x} allow over {COUNT_LIMIT:,} models; settle some with knowledge"
        )
    found: dict[Turn, Turn] = {}
    for turn in sorted(turns, key=lambda turn: (len(turn), sorted(turn))):
        found.setdefault(turn & own, turn)
    return [*found.values()]
