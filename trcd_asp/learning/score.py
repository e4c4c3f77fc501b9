"""The score's part in learning: an order of the attributes, and the likely causes of each."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import reduce
from operator import or_

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.definitions import makers
from trcd_asp.learning.families import Family, families
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.model.schema import Schema
from trcd_asp.stats.criterion import Allowed, Chosen, Selection, depth
from trcd_asp.stats.equations import Equations
from trcd_asp.stats.levels import LevelRivals, may_be_noisy
from trcd_asp.stats.order_search import Node, OrderSearch
from trcd_asp.stats.settings import KNOTS, RIVAL_MARGIN, SEPARATED
from trcd_asp.stats.terms import distinct_values


class ScoreSearch:
    """Orders the attributes. Each then has its likely causes among the past and those before it.

    A candidate that is not `admitted` pays more, so knowledge settles ties, and strong data still show.
    """

    def __init__(
        self, test: RegressionTest, schema: Schema, candidates: Candidates, admitted: Candidates
    ) -> None:
        self._schema = schema
        found, self.findings = families(test, candidates)
        start = sorted(found, key=_signature)
        effects = [family.effect for family in start]
        made = {effect: makers(test.data.derived, effect) for effect in effects}
        self._bits = {effect: sum(1 << effects.index(each) for each in made[effect]) for effect in effects}
        shares = [len(each.equations.frame) / max(len(test.frames.of([each.effect])), 1) for each in start]
        nodes = [
            self._node(family, admitted[family.effect], max(shares) / share if share else 1)
            for family, share in zip(start, shares, strict=True)
        ]
        search = OrderSearch(nodes)
        self.families = {effects[node]: start[node] for node in search.order}
        """In their order."""
        self.plausible = {(effects[cause], effects[effect]) for cause, effect in search.plausible}
        """The same-time arrows between attributes that the best graph or a close rival has."""
        self.plausible |= {(x, y) for x in effects if made[x] != [x] for y in effects}
        places = {effect: place for place, effect in enumerate(self.families)}
        # A derived attribute comes just after the last of its parts.
        self._places = {y: (max(map(places.__getitem__, made[y])), made[y] != [y]) for y in places}

        self._earlier = {
            y: {x for x in family.equations.causes[y] if self.precedes(x, y)}
            for y, family in self.families.items()
        }
        starts: dict[Equations, dict[Variable, Chosen]] = defaultdict(dict)
        for node, chosen in search.chosen.items():
            starts[start[node].equations][effects[node]] = chosen
        self.chosen: dict[Variable, Chosen] = {}
        """Each effect's best terms, given the order."""
        for equations, some in starts.items():
            self.chosen |= equations.grown(some, self._earlier, nonlinear=test.form != "linear")
        noisy = {y for y, family in self.families.items() if may_be_noisy(family.equations, y)}
        for y, (_, equations, *_) in self.families.items():
            self.chosen[y] = equations.without_twins(y, self.chosen[y], self._earlier[y])
            if test.kinds is None or "level" in test.kinds:
                self.chosen[y] = LevelRivals(equations, y, self._earlier[y]).best(self.chosen[y], noisy)

        self.abnormal = {
            y
            for y, (_, equations, *_) in self.families.items()
            if _has_few_values(equations, y)
            or any(equations.gram.terms[at].is_nonlinear for at in self.chosen[y])
        }
        """The attributes with few values or with a nonlinear term. The score takes all noise for normal."""

        self.pairs: dict[Dependency, Dependency] = {}
        """Each candidate adjacency, read towards its later end."""
        for y, causes in candidates.items():
            for x in causes:
                reading = Dependency(x, y)
                if self.pairs.setdefault(reading.adjacency, reading) is not reading and self.precedes(x, y):
                    self.pairs[reading.adjacency] = reading

    def precedes(self, x: Variable, y: Variable, or_self: bool = False) -> bool:
        """Whether `x` comes before the effect `y`."""
        if not self._needed(x, y):
            return True
        return self._places[x.owner] < self._places[y] or (or_self and x.owner == y)

    def likely_causes(self, y: Variable, level: float) -> list[Variable]:
        """Those that may pass a test at this level, the weakest first."""
        equations, earlier = self.families[y].equations, self._earlier[y]
        lenient = equations.criterion.at(level)
        search = equations.selection(y, lenient)
        lines = equations.reading(earlier.__contains__)
        chosen = self.chosen[y] | search.best(
            lambda at: at < len(equations.variables) and lines(at), self.chosen[y]
        )
        chosen |= _further_driver(equations, search, chosen, lines)
        strengths: Mapping[Variable, float] = dict.fromkeys(equations.variables_in(chosen), 0.0)
        losses = search[chosen].losses
        strengths = {
            x: round(sum(loss for at, loss in losses.items() if x in equations.gram.terms[at].variables), 3)
            for x in strengths
        }
        between = equations.between_groups(y, self.chosen[y], earlier, lenient)
        return [*dict.fromkeys([*reversed(between), *sorted(strengths, key=strengths.__getitem__)])]

    def _needed(self, x: Variable, y: Variable) -> int:
        """The attribute that must come before `y` if `x` is its cause. The past and the fixed always do."""
        schema = self._schema
        first = x.attribute in schema[x.path.item].fixed and y.attribute not in schema[y.path.base].fixed
        return 0 if first or x.path.lag else self._bits.get(x.owner, 0)

    def _node(self, family: Family, admitted: Collection[Variable], weight: float) -> Node:
        y, equations = family.effect, family.equations
        search, known = equations.selection(y), {*admitted}
        needed = {x: self._needed(x, y) for x in equations.variables}
        owners = [reduce(or_, map(needed.__getitem__, term.variables), 0) for term in equations.gram.terms]
        against = [any(needed[x] and x not in known for x in term.variables) for term in equations.gram.terms]
        prices = search.prices + np.where(against, RIVAL_MARGIN, 0)
        if _has_few_values(equations, y):
            # A nonlinear term can make one of a few values certain, for a reward without bound.
            nonlinear = np.array([term.kind != "line" for term in equations.gram.terms])
            prices[nonlinear & np.array([*map(bool, owners)])] = np.inf
        if not np.array_equal(prices, search.prices):
            search = Selection(search.gram, search.target, prices)
        return Node(search, owners, Chosen(at for at in family.blanket if prices[at] < np.inf), weight)


def _further_driver(equations: Equations, search: Selection, chosen: Chosen, allowed: Allowed) -> Chosen:
    """The best line of an attribute that is no cause yet, if only the price of its depth keeps it out.

    That price chooses among a driver's paths. Whether there is a driver at all is for the test to say.
    """
    criterion = equations.criterion.at(SEPARATED)
    owners = {x.owner for x in equations.variables_in(chosen)}
    deep = [at for at, x in enumerate(equations.variables) if x.owner not in owners and depth(x) > 1]
    prices, ranks = np.full(len(search.prices), np.inf), equations.gram.ranks
    for at in deep:
        if search.prices[at] < np.inf and allowed(at):
            prices[at] = criterion.price(criterion.attributes, int(ranks[at] * ranks[search.target]))
    prices[[*chosen]] = 0
    return Chosen(Selection(search.gram, search.target, prices)[chosen].additions[:1])


def _has_few_values(equations: Equations, attribute: Variable) -> bool:
    return len(distinct_values(equations.frame, attribute)) <= KNOTS


def _signature(family: Family) -> tuple[float, ...]:
    """Where the order starts: the best connected first. Only exact copies tie, so no name matters.

    An attribute with nothing left within the groups can only be a cause.
    """
    y, equations = family.effect, family.equations
    squares = np.square(equations.frame[y].values).sum(axis=0)
    return (
        bool(equations.gram.ranks[equations.places[y]]),
        -len(family.blanket),
        round(equations.selection(y)[family.blanket].deviance, 3),
        round(float(np.vdot(squares, squares)) / max(squares.size, 1), 6),
    )
