"""An order of the attributes under which few causes explain the data, and the graphs that rival it.

This is an iterated local search with the tuck of GRaSP (Lam, Andrews and Ramsey 2022). The order only says
what to condition on: an effect's causes come before it, so they separate it from all else that does.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from trcd_asp.regression.stepwise import Chosen, Stepwise

MARGIN = 3.0
"""In units of misfit. A graph that costs less than this much more than the best is a plausible rival."""

PATIENCE = 2
"""Rounds without a gain. Steps between equally good orders are taken too: they may lead to a better one."""

LONGEST_REPAIR = 40
KICKS = 1
MOST_KICKS = 300
"""Random jumps in a round: for each edge that lies in a triangle, and in all."""

_TIE = 1e-3

Edge = tuple[int, int]
"""A cause and an effect. An attribute is a number, and a set of attributes has a bit for each."""


class Node(NamedTuple):
    """One attribute."""

    search: Stepwise
    owners: Sequence[int]
    """For each term, the attributes that must come earlier if it is to be a cause."""
    blanket: Chosen


class _Choice(NamedTuple):
    """An attribute's best terms among those of the attributes `before` it."""

    before: int
    considered: int
    """The attributes whose place mattered to the choice."""
    causes: int
    chosen: Chosen
    cost: float


class OrderSearch:
    """Starts from the nodes in the order given, on which alone the result depends."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes, self._random = nodes, random.Random(0)
        self.order = list(range(len(nodes)))
        self._choices = {node: self._choose(node, (1 << node) - 1, frozenset()) for node in self.order}
        self._seen = [0] * len(nodes)
        self._repair(self.order, set(), -_TIE, len(nodes) * LONGEST_REPAIR)
        idle, self._seen = 0, [0] * len(nodes)
        while idle < PATIENCE:
            idle += 1
            kicks = self._kicks()
            for jump in [*([edge] for edge in self._edges(self.order) + self._hidden_edges()), *kicks]:
                if self._excursion(jump):
                    idle, self._seen = 0, [0] * len(nodes)
            idle += idle > 0 and not kicks

    @property
    def chosen(self) -> Mapping[int, Chosen]:
        return {node: self._choices[node].chosen for node in self.order}

    @property
    def plausible(self) -> set[Edge]:
        """The edges of all graphs that were met within the margin of the best."""
        return {(cause, effect) for effect, causes in enumerate(self._seen) for cause in _members(causes)}

    def _excursion(self, jump: Sequence[Edge]) -> bool:
        """Reverse some edges and repair the rest. Go back if that costs more, and say if it costs less."""
        order, choices = self.order.copy(), self._choices.copy()
        loss, changed = 0.0, list[int]()
        for edge in jump:
            step, moved = self._tuck(*edge, float("inf"))
            loss, changed = loss + step, changed + moved
        loss = self._repair(changed, {edge[::-1] for edge in jump}, loss, LONGEST_REPAIR)
        if loss > _TIE:
            self.order, self._choices = order, choices
        return loss < -10 * _TIE

    def _repair(self, changed: Iterable[int], fixed: set[Edge], loss: float, tries: int) -> float:
        """Reverse the edges around the changed nodes wherever that costs nothing, and return the new loss."""
        queue, turned = dict.fromkeys(self._edges(changed)), set[Edge]()
        self._note(loss)
        while queue and (tries := tries - 1) >= 0:
            del queue[edge := next(iter(queue))]
            if edge not in fixed and self._choices[edge[1]].causes >> edge[0] & 1:
                step, moved = self._tuck(*edge, -_TIE if edge in turned else _TIE)
                if moved:
                    turned.add(edge[::-1])
                    queue.update(dict.fromkeys(self._edges(moved)))
                    self._note(loss := loss + step)
        return loss

    def _note(self, loss: float) -> None:
        if loss < MARGIN:
            self._seen = [seen | self._choices[node].causes for node, seen in enumerate(self._seen)]

    def _edges(self, nodes: Iterable[int]) -> list[Edge]:
        """Those that touch these nodes."""
        near = sum({1 << node for node in nodes})
        return [
            (cause, node)
            for node, choice in self._choices.items()
            if (causes := choice.causes if near >> node & 1 else choice.causes & near)
            for cause in _members(causes)
        ]

    def _hidden_edges(self) -> list[Edge]:
        """The wrong order may hide an edge to a later attribute that would explain this one."""
        return [
            (node, later)
            for node, (_, owners, blanket) in enumerate(self._nodes)
            for later in _members(_union(owners, blanket) & ~self._choices[node].before)
            if not self._choices[later].causes >> node & 1
        ]

    def _kicks(self) -> list[list[Edge]]:
        """A poor order shows as triangles, so the search jumps about among their edges."""
        edges, near = self._edges(self.order), [choice.causes for choice in self._choices.values()]
        for cause, effect in edges:
            near[cause] |= 1 << effect
        dense = [edge for edge in edges if near[edge[0]] & near[edge[1]]]
        kicks = []
        for _ in range(min(KICKS * len(dense), MOST_KICKS) if len(dense) > 3 else 0):
            centre = self._random.choice(self._random.choice(dense))
            around = [edge for edge in dense if near[centre] >> edge[0] & 1 or near[centre] >> edge[1] & 1]
            kicks.append(self._random.sample(around, min(self._random.randint(2, 5), len(around))))
        return kicks

    def _tuck(self, cause: int, effect: int, most: float) -> tuple[float, list[int]]:
        """Move an effect and its ancestors in front of a cause, unless that loses more than `most`.

        Returns the loss, and the nodes whose causes changed.
        """
        if not self._choices[effect].before >> cause & 1:
            return 0, []
        start, end = self.order.index(cause), self.order.index(effect)
        front, back, ancestors = [effect], [], self._choices[effect].causes
        for node in reversed(self.order[start + 1 : end]):
            if ancestors >> node & 1:
                ancestors |= self._choices[node].causes
                front.append(node)
            else:
                back.append(node)
        moved, before = [*reversed(front), cause, *reversed(back)], self._choices[cause].before
        befores, choices, loss = [], {}, 0.0
        for node in moved:
            old = self._choices[node]
            if (old.before ^ before) & old.considered:
                choices[node] = self._choose(node, before, old.chosen)
                loss += choices[node].cost - old.cost
            befores.append(before)
            before |= 1 << node
        if loss > most:
            return 0, []
        changed = [node for node, choice in choices.items() if choice.chosen != self._choices[node].chosen]
        self.order[start : end + 1] = moved
        for node, before in zip(moved, befores, strict=True):
            self._choices[node] = choices.get(node) or _Choice(before, *self._choices[node][1:])
        return loss, changed

    def _choose(self, node: int, before: int, earlier: Chosen) -> _Choice:
        """Grow and shrink what is left of an earlier choice."""
        (search, owners, _), considered = self._nodes[node], 0

        def allowed(term: int) -> bool:
            nonlocal considered
            considered |= owners[term]
            return not owners[term] & ~before

        chosen = search.best(allowed, frozenset(filter(allowed, earlier)))
        return _Choice(before, considered, _union(owners, chosen), chosen, search.cost(chosen))


def _union(owners: Sequence[int], terms: Iterable[int]) -> int:
    attributes = 0
    for term in terms:
        attributes |= owners[term]
    return attributes


def _members(attributes: int) -> list[int]:
    members = []
    while attributes:
        members.append((attributes & -attributes).bit_length() - 1)
        attributes &= attributes - 1
    return members
