"""The walk between abstract nodes that keeps a query from being proved independent."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from trcd_asp.model.facts import read_variable
from trcd_asp.model.paths import PLAIN_ENTITY, Variable, quote, short
from trcd_asp.model.statements import Query
from trcd_asp.queries.bayes_ball import solve_once
from trcd_asp.queries.lifting import Lifting
from trcd_asp.solver.terms import AspTerm, render
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.walks import shortest_walk

# The ball rolls from Y, and the walk is read from X.
_LINKS = {"up": "->", "looped": "->", "down": "<-", "same": "="}
_COMMON_ANCESTOR = "<- ... ->"


@readable
class Someone(NamedTuple):
    """An attribute of an instance whose path is not tracked."""

    item: str
    attribute: str
    lag: int | None
    """None for any time before the window, and -1 for any after the present."""
    own: bool
    """Whether it is the base instance."""

    def __str__(self) -> str:
        time = {None: "(earlier)", -1: "(later)", 0: ""}.get(self.lag, f"(t-{self.lag})")
        if self.item == PLAIN_ENTITY:
            return quote(self.attribute) + time
        return f"{'this' if self.own else 'some'} {quote(self.item)}{time}.{quote(self.attribute)}"


@readable
@dataclass(frozen=True)
class LiftedWalk:
    """Nodes from X to Y, and the link between each and the next.

    A link is an arrow, `=` for variables that may share a node, or `<- ... ->` for a common ancestor.
    """

    nodes: tuple[Variable | Someone, ...]
    links: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "nodes", "links")

    def __str__(self) -> str:
        first, *rest = (short(node) if isinstance(node, Variable) else str(node) for node in self.nodes)
        return " ".join([first, *(f"{link} {node}" for link, node in zip(self.links, rest, strict=True))])


def connecting_walk(lifting: Lifting, query: Query, trace: str, time_limit: float) -> LiftedWalk:
    """A shortest walk among the moves that the encoding `trace` derives, for a query that is not proved."""
    program = lifting.program(query.facts(), encodings=[trace], show=["follows/2"])
    moves = sorted(solve_once(lifting, program, time_limit)["follows"], key=render)
    states = [state.arguments for state in shortest_walk(moves, AspTerm("start"), AspTerm("goal"))][::-1]
    nodes, links = [_node(*states[0][:2])], []
    for (left, _, how), (abstract, attribute, _) in pairwise(states):
        node = _node(abstract, attribute)
        if node != nodes[-1] or (how.name != "same" and left.name == abstract.name):
            nodes.append(node)
            links.append(_COMMON_ANCESTOR if left.name == "fork" else _LINKS[how.name])
    return LiftedWalk(tuple(nodes), tuple(links))


def _node(abstract: AspTerm, attribute: str) -> Variable | Someone:
    if abstract.name in ("base", "step"):
        return read_variable(abstract, attribute)
    instance_type, *lag = abstract.arguments
    if abstract.name == "ahead":
        lag = [-1]
    elif abstract.name == "outside":
        lag = [-1] if lag[0].name == "later" else []
    return Someone(
        instance_type.arguments[0], attribute, lag[0] if lag else None, own=instance_type.name == "self"
    )
