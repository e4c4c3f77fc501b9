"""An order of the attributes under which few causes explain the data, and the graphs that rival it.

This is an iterated local search with the tuck of GRaSP (Lam, Andrews and Ramsey 2022). The order only says
what to condition on: an effect's causes come before it, so they separate it from all else that does.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from trcd_asp.regression.stepwise import Chosen, Stepwise

MARGIN = 3.0
"""In units of misfit. A graph that costs less than this much more than the best is a plausible rival."""

CLEAR = 3
"""A term of a blanket is beyond doubt if it gains so many times its price."""

LONGEST_REPAIR = 40
MOST_CHOICES = 250
"""For each attribute. On a dense graph small gains never end, so past so many no jump is repaired."""

_TIE = 1e-3

Edge = tuple[int, int]
"""A cause and an effect. An attribute is a number, and a set of attributes has a bit for each."""


class Node(NamedTuple):
    """One attribute."""

    search: Stepwise
    owners: Sequence[int]
    """For each term, the attributes that must come earlier if it is to be a cause."""
    blanket: Chosen
    weight: float = 1.0
    """For how many rows each of its own stands, where items are sampled unevenly."""


class _Choice(NamedTuple):
    """An attribute's best terms among those of the attributes before it."""

    considered: int
    """The attributes whose place mattered to the choice."""
    causes: int
    chosen: Chosen
    cost: float


class OrderSearch:
    """Starts from the nodes in the order given, on which alone the result depends."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes, self._random = nodes, random.Random(0)
        self._made: dict[tuple[int, Chosen], list[tuple[int, _Choice]]] = defaultdict(list)
        self._spare = MOST_CHOICES * max(len(nodes), 30)
        self.order = list(range(len(nodes)))
        self._before = [(1 << node) - 1 for node in self.order]
        self._choices = [self._choose(node, self._before[node], nodes[node].blanket) for node in self.order]
        self._clear = [_union(each.owners, each.search.worth(each.blanket, CLEAR)) for each in nodes]
        self._blankets, self._effects = (
            [_union(each.owners, each.blanket) for each in nodes],
            [0] * len(nodes),
        )
        for node, choice in enumerate(self._choices):
            self._toggle(node, choice.causes)
        self._seen = [0] * len(nodes)
        self._repair((1 << len(nodes)) - 1, set(), -_TIE, len(nodes) * LONGEST_REPAIR)
        self._seen = [choice.causes for choice in self._choices]
        unturned = unkicked = (1 << len(nodes)) - 1
        while unturned or unkicked:
            if unturned:
                doubtful = [edge for edge in self._edges(unturned) if not self._settled(*edge)]
                jumps = [[edge] for edge in doubtful + self._hidden_edges(unturned)]
                unturned = 0
            else:
                jumps, unkicked = self._kicks(unkicked), 0
            for jump in (each for each in jumps if len(each) == 1 or self._spare > 0):
                near = self._excursion(jump, LONGEST_REPAIR * (self._spare > 0))
                unturned, unkicked = unturned | near, unkicked | near

    @property
    def chosen(self) -> Mapping[int, Chosen]:
        return {node: self._choices[node].chosen for node in self.order}

    @property
    def plausible(self) -> set[Edge]:
        """The edges of all graphs that were met within the margin of the best."""
        return {(cause, effect) for effect, causes in enumerate(self._seen) for cause in _members(causes)}

    def _excursion(self, jump: Sequence[Edge], tries: int) -> int:
        """Reverse some edges and repair the rest, but go back if that costs more.

        If it costs less, the attributes near the change are returned, and their rivals forgotten.
        """
        order, before, choices, effects = self.order[:], self._before[:], self._choices[:], self._effects[:]
        loss, changed = 0.0, 0
        for edge in jump:
            step, moved = self._tuck(*edge, float("inf"))
            loss, changed = loss + step, changed | moved
        loss = self._repair(changed, {edge[::-1] for edge in jump}, loss, tries)
        if loss > _TIE:
            self.order, self._before, self._choices, self._effects = order, before, choices, effects
        if loss > -10 * _TIE:
            return 0
        near = 0
        for node, (old, new) in enumerate(zip(choices, self._choices, strict=True)):
            near |= (old.chosen != new.chosen) * (1 << node | old.causes | new.causes)
        self._seen = [
            choice.causes | (0 if near >> node & 1 else seen & ~near)
            for node, (choice, seen) in enumerate(zip(self._choices, self._seen, strict=True))
        ]
        return near

    def _repair(self, changed: int, fixed: set[Edge], loss: float, tries: int) -> float:
        """Reverse the edges around the changed nodes wherever that costs nothing, and return the new loss."""
        queue, turned = dict.fromkeys(self._edges(changed)), set[Edge]()
        changed = self._note(loss, changed)
        while queue and tries:
            del queue[edge := next(iter(queue))]
            if edge not in fixed and self._loose(*edge):
                step, moved = self._tuck(*edge, -_TIE if edge in turned else _TIE)
                tries -= 1
                if moved:
                    turned.add(edge[::-1])
                    queue.update(dict.fromkeys(self._edges(moved)))
                    changed = self._note(loss := loss + step, changed | moved)
        return loss

    def _loose(self, cause: int, effect: int) -> bool:
        """Whether this is an edge that may turn at no cost: few of the other causes are one end's alone."""
        first, second = self._choices[cause].causes, self._choices[effect].causes
        return bool(second >> cause & 1) and (first ^ second).bit_count() <= 2 + (first & second).bit_count()

    def _settled(self, cause: int, effect: int) -> bool:
        """Whether the edge is in no triangle, and is part of a collider that is beyond doubt.

        Another cause of its effect then helps to explain its cause. No graph without that comes near.
        """
        first, second = (self._choices[end].causes | self._effects[end] for end in (cause, effect))
        return not first & second and bool(self._choices[effect].causes & self._clear[cause] & ~(1 << cause))

    def _note(self, loss: float, changed: int) -> int:
        """If this graph is plausible, note the causes of the changed nodes. Returns those still to note."""
        if loss >= MARGIN:
            return changed
        for node in _members(changed):
            self._seen[node] |= self._choices[node].causes
        return 0

    def _toggle(self, effect: int, causes: int) -> None:
        for cause in _members(causes):
            self._effects[cause] ^= 1 << effect

    def _edges(self, near: int) -> list[Edge]:
        """Those that touch these nodes."""
        return [
            (cause, node)
            for node in _members(near | _union(self._effects, _members(near)))
            for cause in _members(self._choices[node].causes & (-1 if near >> node & 1 else near))
        ]

    def _hidden_edges(self, near: int) -> list[Edge]:
        """The wrong order may hide an edge to a later attribute that would explain one of these."""
        return [
            (node, later)
            for node in _members(near)
            for later in _members(self._blankets[node] & ~self._before[node])
            if not self._choices[later].causes >> node & 1
        ]

    def _kicks(self, changed: int) -> list[list[Edge]]:
        """A poor order shows as triangles, so from each corner the search jumps about among their edges."""
        near = [choice.causes | effects for choice, effects in zip(self._choices, self._effects, strict=True)]
        dense = [edge for edge in self._edges((1 << len(near)) - 1) if near[edge[0]] & near[edge[1]]]
        kicks = []
        for centre in sorted({end for edge in dense for end in edge if changed >> end & 1}) * (
            len(dense) > 3
        ):
            around = [edge for edge in dense if near[centre] >> edge[0] & 1 or near[centre] >> edge[1] & 1]
            kicks.append(self._random.sample(around, min(self._random.randint(2, 5), len(around))))
        self._random.shuffle(kicks)
        return kicks

    def _tuck(self, cause: int, effect: int, most: float) -> tuple[float, int]:
        """Move an effect and its ancestors in front of a cause, unless that loses more than `most`.

        Returns the loss, and the nodes whose causes changed.
        """
        if not self._before[effect] >> cause & 1:
            return 0, 0
        start, end = self.order.index(cause), self.order.index(effect)
        front, back, ancestors = [effect], [], self._choices[effect].causes
        for node in reversed(self.order[start + 1 : end]):
            if ancestors >> node & 1:
                ancestors |= self._choices[node].causes
                front.append(node)
            else:
                back.append(node)
        moved, before = [*reversed(front), cause, *reversed(back)], self._before[cause]
        befores, choices, loss = [], {}, 0.0
        for node in moved:
            if (self._before[node] ^ before) & (old := self._choices[node]).considered:
                choices[node] = self._choose(node, before, old.chosen)
                loss += choices[node].cost - old.cost
            befores.append(before)
            before |= 1 << node
        if loss > most:
            return 0, 0
        changed = sum(1 << node for node, new in choices.items() if new.chosen != self._choices[node].chosen)
        self.order[start : end + 1] = moved
        for node, before in zip(moved, befores, strict=True):
            self._before[node] = before
        for node, choice in choices.items():
            self._toggle(node, choice.causes ^ self._choices[node].causes)
            self._choices[node] = choice
        return loss, changed

    def _choose(self, node: int, before: int, earlier: Chosen) -> _Choice:
        """Grow and shrink what is left of an earlier choice."""
        (search, owners, _, weight), later, considered = self._nodes[node], ~before, 0
        self._spare -= 1
        made = self._made[node, start := frozenset([term for term in earlier if not owners[term] & later])]
        for then, choice in made:
            if not (then ^ before) & choice.considered:
                return choice

        def allowed(term: int) -> bool:
            nonlocal considered
            if not owners[term] & later:
                return True
            considered |= owners[term]
            return False

        chosen = search.best(allowed, start)
        causes = _union(owners, chosen)
        made.append((before, _Choice(considered | causes, causes, chosen, weight * search.cost(chosen))))
        return made[-1][1]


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
