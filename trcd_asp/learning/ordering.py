"""An order of the attributes under which few causes explain the data.

The order only says which variables to condition on: an effect's causes come before it, so among its
predecessors there is a separating set for each that is not adjacent. It draws no arrow.
"""

from collections.abc import Mapping
from typing import NamedTuple

from trcd_asp.learning.stepwise import Chosen, Stepwise
from trcd_asp.model.paths import Variable

PATIENCE = 3
"""Rounds without a gain. Steps between equally good orders are taken too: they may lead to a better one."""

_TIE = 1e-3


class _Choice(NamedTuple):
    """An attribute's best causes among those `before` it. A set of attributes has a bit for each."""

    before: int
    considered: int
    """The attributes whose place mattered to the choice."""
    causes: int
    cost: float


class Ordering:
    """Reverses one edge at a time, by moving the effect and its ancestors in front of the cause."""

    def __init__(self, searches: Mapping[Variable, Stepwise]) -> None:
        self._effects, self._searches = list(searches), list(searches.values())
        bits = {(effect.path.base, effect.attribute): 1 << node for node, effect in enumerate(searches)}
        variables = {effect.path.base: search.screen.variables for effect, search in searches.items()}
        owners = {
            item: [0 if each.path.lag else bits.get((each.path.item, each.attribute), 0) for each in listed]
            for item, listed in variables.items()
        }
        self._owners = [owners[effect.path.base] for effect in searches]
        """For each variable, the attribute that must come earlier if it is to be a cause; 0 if none."""
        self._order = sorted(range(len(searches)), key=lambda node: -len(self._searches[node].blanket))
        self._respect_knowledge()
        self._choices: dict[int, _Choice] = {}
        before = 0
        for node in self._order:
            self._choices[node] = self._choose(node, before)
            before |= 1 << node

    def settle(self) -> dict[Variable, Chosen]:
        """The attributes in their order, each with its best causes among those before it."""
        idle = 0
        while idle < PATIENCE:
            pairs = [(cause, node) for node in self._order for cause in _members(self._choices[node].causes)]
            if idle == 1:  # the wrong order may hide an edge altogether
                pairs += [(node, later) for node in self._order for later in _members(self._unused(node))]
            gain = sum(self._swap(*pair) for pair in pairs)
            idle = 0 if gain > _TIE * len(pairs) else idle + 1
        return {self._effects[node]: self._polished(node) for node in self._order}

    def _respect_knowledge(self) -> None:
        """Start with those attributes in front that may cause more others than may cause them."""
        balance = [0] * len(self._order)
        for node, search in enumerate(self._searches):
            for cause in _members(sum({self._owners[node][member] for member in search.screen.causes})):
                balance[node] += 1
                balance[cause] -= 1
        self._order.sort(key=balance.__getitem__)

    def _unused(self, node: int) -> int:
        """The later attributes that would explain this one, but do not have it as a cause."""
        blanket = sum({self._owners[node][member] for member in self._searches[node].blanket})
        later = _members(blanket & ~self._choices[node].before)
        return sum(1 << other for other in later if not self._choices[other].causes >> node & 1)

    def _swap(self, cause: int, effect: int) -> float:
        """Put the later of two attributes first, unless that costs more, and return the gain."""
        if not self._choices[effect].before >> cause & 1:
            return 0
        start, end, ancestors = (
            self._order.index(cause),
            self._order.index(effect),
            self._choices[effect].causes,
        )
        front, back = [effect], []
        for node in reversed(self._order[start + 1 : end]):
            if ancestors >> node & 1:
                ancestors |= self._choices[node].causes
                front.append(node)
            else:
                back.append(node)
        moved, before, choices = [*reversed(front), cause, *reversed(back)], self._choices[cause].before, {}
        for node in moved:
            old = self._choices[node]
            changed = (old.before ^ before) & old.considered
            choices[node] = self._choose(node, before) if changed else _Choice(before, *old[1:])
            before |= 1 << node
        gain = sum(self._choices[node].cost - choice.cost for node, choice in choices.items())
        if gain < -_TIE:
            return 0
        self._order[start : end + 1] = moved
        self._choices.update(choices)
        return gain

    def _choose(self, node: int, before: int) -> _Choice:
        search, owners, considered = self._searches[node], self._owners[node], 0

        def allowed(member: int) -> bool:
            nonlocal considered
            considered |= owners[member]
            return not owners[member] & ~before

        chosen = search.best(allowed)
        return _Choice(before, considered, sum({owners[member] for member in chosen}), search.cost(chosen))

    def _polished(self, node: int) -> Chosen:
        owners, later = self._owners[node], ~self._choices[node].before
        return self._searches[node].polished(lambda member: not owners[member] & later)


def _members(attributes: int) -> list[int]:
    return [node for node in range(attributes.bit_length()) if attributes >> node & 1]
