"""The score's part in learning: an order of the attributes, and the likely causes of each."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, partial, reduce
from itertools import permutations
from operator import or_

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.adjacencies import Levels
from trcd_asp.learning.definitions import makers
from trcd_asp.learning.diagnosis import Search, by_item, diagnose, may_bend, with_bends
from trcd_asp.learning.order_search import MARGIN, Node, OrderSearch
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.regression.design import INSTANCE, PERIOD, SMALLEST_SAMPLE
from trcd_asp.regression.family import Family
from trcd_asp.regression.screen import Screen
from trcd_asp.regression.shapes import Shape, is_coded, product
from trcd_asp.regression.stepwise import Allowed, Chosen, Stepwise
from trcd_asp.support.progress import track

BEND_SHARE = 0.1
"""A same-time bend counts towards the order only beyond this share of the noise. With skewed noise, even
the reverse of a straight effect bends a little."""

MEAN_PRICE = 12.0
"""What the mean of an attribute in a neighbour's group must gain. It is never proposed as a cause."""

ALIKE, PURE = 0.8, 0.96
"""A product rivals another if it gains so large a share of what that does, and that so large a share of all
that its two factors do."""

HARDLY = 0.05
"""A candidate with less of its variance within instances is also sought between them."""


class ScoreSearch:
    """Orders the attributes. Each then has its likely causes among the past and those before it.

    A candidate that is not `admitted` pays more, so knowledge settles ties, and strong data still show.
    """

    def __init__(
        self,
        test: RegressionTest,
        schema: Schema,
        candidates: Candidates,
        admitted: Candidates,
        sifted: Mapping[str, Collection[Variable]],
    ) -> None:
        self._test, self._schema = test, schema
        screened = candidates | {
            y: tuple(x for x in xs if x.path.depth < 2 or x in sifted[y.path.base])
            for y, xs in candidates.items()
            if y.path.base in sifted
        }
        diagnoses = [diagnose(test, group) for group in track(by_item(screened), "screening")]
        self.findings = (*test.findings, *(finding for _, found in diagnoses for finding in found))
        start = sorted((search for searches, _ in diagnoses for search in searches), key=_signature)
        effects = [search.family.effect for search in start]
        made = {effect: makers(test.data.derived, effect) for effect in effects}
        self._bits = {effect: sum(1 << effects.index(each) for each in made[effect]) for effect in effects}
        self._needs: dict[tuple[Screen, bool], list[int]] = {}
        most = max((search.family.screen.share for search in start), default=1)
        found = OrderSearch([self._node(search, admitted[search.family.effect], most) for search in start])
        self.searches = {
            effects[node]: start[node]._replace(
                blanket=frozenset(term for term in chosen if term < len(start[node].family.terms))
            )
            for node, chosen in found.chosen.items()
        }
        """In their order, each with its best terms in place of its blanket."""
        self.plausible = {(effects[cause], effects[effect]) for cause, effect in found.plausible}
        """The same-time arrows between attributes that the best graph or a close rival has."""
        places = {effect: place for place, effect in enumerate(self.searches)}
        self._places = {y: max(map(places.__getitem__, made[y])) + (made[y] != [y]) / 2 for y in places}
        self.plausible |= {(x, y) for x in effects if made[x] != [x] for y in effects}
        self.pairs: dict[Dependency, Dependency] = {}
        """Each candidate adjacency, read towards its later end."""
        for y, causes in candidates.items():
            last = np.inf if schema[y.path.base].lifelong else self._places[y]
            # A later attribute of the row has this pair among its own candidates, unless one is for life.
            for x in [each for each in causes if self._places.get(each, 0) <= last]:
                reading = Dependency(x, y)
                if self.pairs.setdefault(pair := reading.adjacency, reading) is not reading and self.precedes(
                    x, y
                ):
                    self.pairs[pair] = reading

    def precedes(self, x: Variable, y: Variable, or_self: bool = False) -> bool:
        """Whether `x` comes before the effect `y`."""
        return not self._needed(x, y) or self._places[x.owner] < self._places[y] + or_self

    def families(self, levels: Levels) -> Iterator[tuple[Family, Chosen]]:
        """For each effect, all the terms that may pass a test at these levels."""
        items: dict[str, list[Search]] = defaultdict(list)
        for y, search in self.searches.items():
            stepwise = Stepwise(search.family.moments, search.family.prices(search.level))
            chosen = stepwise.polished(self._earlier(search.family), search.blanket)
            items[y.path.base].append(search._replace(blanket=chosen))
        bends = partial(may_bend, self._test)
        for search in (each for some in items.values() for each in with_bends(some, bends, self._earlier)):
            family, chosen, lenient = (
                search.family,
                search.blanket,
                max(levels[search.family.screen.item], search.level),
            )
            further = self._between_instances(family, chosen, lenient) | self._rival_products(family)
            if PERIOD in family.frame.groupings:  # one way between periods may hide the other way within
                further |= self.regrown(family.but(between=0.0), chosen, search.level, ())
            yield family, self.regrown(family, chosen, lenient, ()) | further

    def regrown(self, family: Family, chosen: Chosen, level: float, failed: Iterable[Variable]) -> Chosen:
        """These terms, and those that now deserve a test beside them."""
        search = Stepwise(family.moments, family.prices(level))
        return chosen | search.best(self._earlier(family, {*failed}), chosen)

    def _earlier(self, family: Family, barred: Collection[Variable] = ()) -> Allowed:
        """The terms whose variables all come before the effect."""
        return cache(
            lambda term: all(
                x not in barred and self.precedes(x, family.effect) for x in family.variables([term])
            )
        )

    def _rival_products(self, family: Family) -> Chosen:
        """In an XOR of fair coins each of the three follows from the others, so every pair is proposed."""
        y, rivals = family.effect, set()
        for place, bend in enumerate(family.bends, len(family.screen.terms)):
            for x, z in permutations(bend.variables, 2):
                if x.canonical and z.canonical and self.precedes(x, y):
                    later = self.searches[z].family
                    if product(x, y) not in later.bends:
                        continue
                    own, places = later.terms.index(product(x, y)), later.screen.places
                    gains = later.moments.scan([own, places[x], places[y]]).losses
                    rival = family.moments.alone.gains[place]
                    if gains[own] > PURE * sum(gains.values()) and rival > ALIKE * gains[own]:
                        rivals.add(place)
        return frozenset(rivals)

    def _between_instances(self, family: Family, chosen: Chosen, level: float) -> Chosen:
        """Where instances are held, a cause that is fixed for life or nearly so shows only between them."""
        if INSTANCE not in family.held:
            return frozenset()
        pooled = family.but(held=[each for each in family.held if each != INSTANCE])
        within, whole, columns = (
            family.moments.gram.diagonal,
            pooled.moments.gram.diagonal,
            family.screen.columns,
        )
        still = [c for c in family.causes if within[columns[c]].sum() < HARDLY * whole[columns[c]].sum()]
        varying = frozenset(term for term in chosen if not self._own_past(family, term))
        return self.regrown(pooled.but(causes=[*still, *varying]), varying, level, ()) & {*still}

    @staticmethod
    def _own_past(family: Family, term: int) -> bool:
        return any(x.owner == family.effect for x in family.variables([term]))

    def _needed(self, x: Variable, y: Variable) -> int:
        """The attribute that must come before `y` if `x` is its cause. The past and the fixed always do."""
        schema = self._schema
        first = x.attribute in schema[x.path.item].fixed and y.attribute not in schema[y.path.base].fixed
        return 0 if first or x.path.lag else self._bits.get(x.owner, 0)

    def _all_needed(self, screen: Screen, y: Variable) -> list[int]:
        """The same for each variable of a screen."""
        key = screen, y.attribute in self._schema[screen.item].fixed
        if key not in self._needs:
            self._needs[key] = [self._needed(x, y) for x in screen.variables]
        return self._needs[key]

    def _node(self, search: Search, admitted: Iterable[Variable], largest_share: float) -> Node:
        family, screen = search.family, search.family.screen
        # The means of a group's rows stand in for a hidden neighbour, or else its attributes would have to.
        means = [
            Shape("mean", (x,), each)
            for each in family.held
            if each.kind == "neighbour"
            for x in family.variables(family.causes)
            if x.path.hops == bool(x.path.lag) and x.path.lag < 2
        ]
        family = family.but(bends=[*family.bends, *means]) if means else family
        prices, known = family.prices(search.level), {*admitted}
        owners = [
            *self._all_needed(screen, family.effect),
            *[0] * (len(family.terms) - len(screen.variables)),
        ]
        prices[[screen.places[x] for x in screen.places.keys() - known if owners[screen.places[x]]]] += (
            2 * MARGIN
        )
        for place, bend in enumerate(family.bends, len(screen.terms)):
            owners[place] = reduce(or_, (owners[screen.places[x]] for x in bend.variables))
            if bend.kind == "mean":
                prices[place] = MEAN_PRICE * family.moments.sizes[place] or np.inf
            elif owners[place]:
                # A bend can make one of a few values certain, which the score would reward without bound.
                barred = not known.issuperset(bend.variables) or is_coded(
                    screen.parts[screen.places[family.effect]]
                )
                prices[place] += np.inf if barred else BEND_SHARE * family.moments.rows
        return Node(
            Stepwise(family.moments, prices), owners, search.blanket, largest_share / family.screen.share
        )


def _signature(search: Search) -> tuple[float, ...]:
    """Where the order starts: the best connected first. Only exact copies tie, so no name matters."""
    family = search.family
    values = family.screen.parts[family.screen.places[family.effect]].values
    squares = np.square(values[:, :SMALLEST_SAMPLE])
    unexplained = family.moments.scan(search.blanket).unexplained if family.moments.width else 0
    return (
        -len(search.blanket),
        round(unexplained, 6),
        round(float(np.vdot(squares, squares) / max(squares.size, 1)), 6),
    )
