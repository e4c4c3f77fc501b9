"""An order of the attributes under which few causes explain the data.

The order only says which variables to condition on: an effect's causes come before it, so among its
predecessors there is a separating set for each that is not adjacent. It draws no arrow.
"""

from collections.abc import Mapping
from itertools import accumulate

from trcd_asp.discovery.stepwise import Allowed, Chosen, Stepwise
from trcd_asp.model.paths import Variable

_LEAST_GAIN = 1e-3


class Ordering:
    """Moves one attribute at a time to its best place. A set of attributes is an integer, with a bit for each."""

    def __init__(self, searches: Mapping[Variable, Stepwise]) -> None:
        self.effects = list(searches)
        self._searches = list(searches.values())
        self._order = list(range(len(searches)))
        bits = {(effect.path.base, effect.attribute): 1 << node for node, effect in enumerate(searches)}
        self._always = 1 << len(searches)
        by_item = {search.screen.effect.path.base: search.screen.variables for search in self._searches}
        owners = {
            item: [
                self._always if v.path.lag else bits.get((v.path.item, v.attribute), self._always)
                for v in variables
            ]
            for item, variables in by_item.items()
        }
        self._owners = [owners[effect.path.base] for effect in searches]
        self._related = [0] * len(searches)
        self._costs: dict[tuple[int, int], float] = {}
        for node, search in enumerate(self._searches):
            self._relate(node, search.blanket)

    def settle(self) -> dict[Variable, Chosen]:
        """The attributes in their order, each with its best causes among those before it."""
        while True:
            while sum(self._move(node) for node in list(self._order)):
                pass
            before = self._predecessors()
            causes = {
                node: self._searches[node].polished(self._allowed(node, before[node])) for node in self._order
            }
            if not sum(self._relate(node, chosen) for node, chosen in causes.items()):
                return {self.effects[node]: chosen for node, chosen in causes.items()}

    def _relate(self, node: int, chosen: Chosen) -> bool:
        """Note that these variables bear on an attribute, and say whether any is news."""
        known = self._related[node]
        for bit in {self._owners[node][member] for member in chosen} - {self._always}:
            self._related[node] |= bit
            self._related[bit.bit_length() - 1] |= 1 << node
        return self._related[node] != known

    def _predecessors(self) -> dict[int, int]:
        return dict(
            zip(self._order, accumulate((1 << node for node in self._order), initial=0), strict=False)
        )

    def _allowed(self, node: int, before: int) -> Allowed:
        owners, before = self._owners[node], before | self._always
        return lambda member: owners[member] & before

    def _cost(self, node: int, before: int) -> float:
        key = node, before & self._related[node]
        if key not in self._costs:
            search = self._searches[node]
            self._costs[key] = search.cost(search.best(self._allowed(*key)))
        return self._costs[key]

    def _move(self, node: int) -> bool:
        """Try each place between the attributes that this one is related to."""
        before, bit = self._predecessors(), 1 << node
        others = [other for other in self._order if self._related[node] >> other & 1]
        totals, passed, shift = [self._cost(node, 0)], 0, 0.0
        for other in others:
            passed |= 1 << other
            shift += self._cost(other, before[other] & ~bit) - self._cost(other, before[other] | bit)
            totals.append(self._cost(node, passed) + shift)
        place = totals.index(min(totals))
        if totals[place] > totals[(before[node] & self._related[node]).bit_count()] - _LEAST_GAIN:
            return False
        self._order.remove(node)
        self._order.insert(self._order.index(others[place - 1]) + 1 if place else 0, node)
        return True
