"""An order of the attributes under which few causes explain the data, and the graphs that rival it.

This is an iterated local search with the tuck of GRaSP (Lam, Andrews and Ramsey 2022). The order only says
what to condition on: an effect's causes come before it, so they separate it from all else that does.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from trcd_asp.stats.criterion import Chosen, Selection
from trcd_asp.stats.settings import CHOICES, REPAIRS, RIVAL_MARGIN

_TIE = 1e-3
"""Costs that differ by less are equal but for rounding."""

Edge = tuple[int, int]
"""A cause and an effect. An attribute is a number, and a set of attributes has a bit for each."""


class Node(NamedTuple):
    """One attribute."""

    search: Selection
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
        self._nodes = nodes
        self._made: dict[tuple[int, Chosen], list[tuple[int, _Choice]]] = defaultdict(list)
        self._spare = CHOICES * len(nodes)
        self.order = list(range(len(nodes)))
        self._before = [(1 << node) - 1 for node in self.order]
        self._choices = [self._choose(node, self._before[node], nodes[node].blanket) for node in self.order]
        self._blankets = [_union(each.owners, each.blanket) for each in nodes]
        self._effects = [0] * len(nodes)
        for node, choice in enumerate(self._choices):
            self._toggle(node, choice.causes)
        self._seen = [0] * len(nodes)
        self._repair((1 << len(nodes)) - 1, set(), -_TIE, len(nodes) * REPAIRS)
        self._seen = [choice.causes for choice in self._choices]
        unturned = (1 << len(nodes)) - 1
        while unturned:
            doubtful = [edge for edge in self._edges(unturned) if not self._settled(*edge)]
            jumps, unturned = doubtful + self._hidden_edges(unturned), 0
            for jump in jumps:
                unturned |= self._excursion(jump, REPAIRS if self._spare > 0 else 0)

    @property
    def cost(self) -> float:
        return sum(choice.cost for choice in self._choices)

    @property
    def chosen(self) -> Mapping[int, Chosen]:
        return {node: self._choices[node].chosen for node in self.order}

    @property
    def plausible(self) -> set[Edge]:
        """The edges of all graphs that were met within the margin of the best."""
        return {(cause, effect) for effect, causes in enumerate(self._seen) for cause in _members(causes)}

    def _excursion(self, jump: Edge, tries: int) -> int:
        """Reverse an edge and repair the rest, but go back if that costs more.

        If it costs less, the attributes near the change are returned, and their rivals forgotten.
        """
        order, before, choices, effects = self.order[:], self._before[:], self._choices[:], self._effects[:]
        loss, changed = self._tuck(*jump, float("inf"))
        loss = self._repair(changed, {jump[::-1]}, loss, tries)
        if loss > _TIE:
            self.order, self._before, self._choices, self._effects = order, before, choices, effects
        if loss > -10 * _TIE:
            return 0
        near = 0
        for node, (old, new) in enumerate(zip(choices, self._choices, strict=True)):
            if old.chosen != new.chosen:
                near |= 1 << node | old.causes | new.causes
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
            edge = next(iter(queue))
            del queue[edge]
            if edge not in fixed and self._loose(*edge):
                step, moved = self._tuck(*edge, -_TIE if edge in turned else _TIE)
                tries -= 1
                if moved:
                    turned.add(edge[::-1])
                    queue.update(dict.fromkeys(self._edges(moved)))
                    loss += step
                    changed = self._note(loss, changed | moved)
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
        return not first & second and bool(
            self._choices[effect].causes & self._blankets[cause] & ~(1 << cause)
        )

    def _note(self, loss: float, changed: int) -> int:
        """If this graph is plausible, note the causes of the changed nodes. Returns those still to note."""
        if loss >= RIVAL_MARGIN:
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
            old = self._choices[node]
            if (self._before[node] ^ before) & old.considered:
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
        start = frozenset(term for term in earlier if not owners[term] & later)
        made = self._made[node, start]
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
