"""The survey of a data set: for each attribute, the context and the bends that it needs.

Each context competes with the observed attributes to explain the attribute, so one of those goes first
where it does as well. The survey depends on the data alone, and so every question gets the same answer
from `learn`, `ci_test` and `assess`.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from trcd_asp.context.blankets import LEVEL, Blanket, lasting_in, term_level
from trcd_asp.context.courses import courses, trend, whole
from trcd_asp.context.factors import common_factors
from trcd_asp.context.groups import belongs_to, clustering
from trcd_asp.model.candidates import Candidates, candidates, variables_by_length
from trcd_asp.model.paths import Path, Variable
from trcd_asp.regression.bends import BendScan, Look
from trcd_asp.regression.design import COURSES, GROUPINGS, INSTANCE, PERIOD, Context, Designs
from trcd_asp.regression.family import Family
from trcd_asp.regression.regressors import count_periods, neighbour_paths
from trcd_asp.regression.screen import Screen
from trcd_asp.regression.shapes import Shape
from trcd_asp.regression.stepwise import Chosen

KINDS = (*GROUPINGS, *COURSES, "factor")
HOPS = 3
MOST_VARIABLES = 2_000
"""A schema with more for one item is surveyed to fewer hops."""

LASTING = 0.04
"""The chance that all entities' instances are held without need. That costs little, and missing them much."""

OWN_SHARE = 0.25
"""An attribute with less of its variance beyond its trend, or its cycles, is mostly that course."""

ECHOED = 0.1
"""The same for a grouping that another attribute of the item needs, and may hide by standing in for it."""


class Needs(NamedTuple):
    """What the tests of one attribute allow for."""

    held: Mapping[Context, float | None]
    """Each with the p-value that showed the need; None if the user, or another attribute, asked for it."""
    between: float = 0.0
    """The weight of differences between periods or neighbours, for `Family`."""
    bends: tuple[Shape, ...] = ()
    blanket: tuple[Variable, ...] = ()
    """The variables that explain it best, from which a search may start."""
    belongs_to: Path | None = None
    """A neighbour that all but determines it, as a destination does a flight's distance."""


class ItemSurvey(NamedTuple):
    needs: Mapping[Variable, Needs]
    straight: frozenset[Variable]
    """The variables that were surveyed, and whose attribute takes part in no bend."""
    variables: frozenset[Variable]
    """All that were surveyed."""


class ContextSurvey:
    """Surveys each item when it is first asked about. `kinds` are held for all attributes, and no others."""

    def __init__(self, designs: Designs, kinds: Collection[str] | None, bends: bool) -> None:
        self._designs, self._kinds, self._bends = designs, kinds, bends
        self._data = designs.regressors.data
        self.items: dict[str, ItemSurvey] = {}
        self._looks: dict[str, list[Blanket]] = {}
        self._screens: dict[str, Screen] = {}
        self._lasting: dict[str, dict[Variable, float]] = {}

    def __getitem__(self, item: str) -> ItemSurvey:
        if item not in self.items:
            self.items[item] = self._survey(item)
        return self.items[item]

    def needs(self, effect: Variable) -> Needs:
        return self[effect.path.base].needs[effect]

    def may_bend(self, variable: Variable) -> bool:
        """Whether it takes part in a bend, or lies beyond the survey."""
        return self._bends and variable not in self[variable.path.base].straight

    def covers(self, screen: Screen) -> bool:
        """Whether the survey has seen all its variables."""
        return screen is self._screens.get(screen.item) or self[screen.item].variables.issuperset(
            screen.variables
        )

    def screen(self, variables: Collection[Variable], contexts: Iterable[Context]) -> Screen:
        """One of these variables of an item. The survey's own serves again if it has just those."""
        contexts, own = {*contexts}, self._screens.get(next(iter(variables)).path.base)
        if own and own.places.keys() == {*variables} and contexts.issubset(own.terms):
            return own
        return Screen(self._designs, variables, contexts)

    @cached_property
    def candidates(self) -> Candidates:
        schema, lag, hops = self._data.schema, int(self._data.temporal), HOPS
        while hops > 1 and any(
            sum(variables_by_length(schema, item, hops, lag)) > MOST_VARIABLES for item in schema.items
        ):
            hops -= 1
        return candidates(schema, hops, lag)

    def _first_look(self, item: str) -> dict[Variable, float]:
        """Set each attribute among its candidates and courses; and test for lasting differences."""
        if item not in self._lasting:
            causes = {effect: each for effect, each in self.candidates.items() if effect.path.base == item}
            found = {effect: self._courses(effect) for effect in causes}
            screen = Screen(self._designs, set(causes).union(*causes.values()), set().union(*found.values()))
            looks, offered = [], range(len(screen.variables), len(screen.terms))
            for effect, variables in causes.items():
                places = {
                    screen.twins[each]: each for each in map(screen.places.__getitem__, variables[::-1])
                }
                places.pop(screen.twins[screen.places[effect]], None)
                family = Family(
                    screen,
                    effect,
                    [*sorted(places.values()), *(offered if self._designs.regressors.varies(effect) else ())],
                )
                own = (
                    place
                    for place in offered
                    if screen.terms[place] in found[effect] and family.moments.sizes[place]
                )
                looks.append(Blanket.of(family, frozenset(own)))
            asked = self._kinds is None and self._repeats(item)
            self._looks[item] = looks
            self._lasting[item] = {look.family.effect: lasting_in(look) if asked else 1.0 for look in looks}
        return self._lasting[item]

    def _courses(self, effect: Variable) -> set[Context]:
        regressors = self._designs.regressors
        if not regressors.varies(effect):
            return set()
        part, time = regressors[effect], regressors.layout(effect.path.base)[1]
        found = [course for column in part.values[:4] for course in courses(column, part.usable, time)]
        return {each for each in (*trend(count_periods(time)), *found) if self._wanted(each.kind)}

    def _repeats(self, item: str) -> bool:
        """Whether the item has several instances, with rows to compare within each."""
        table = self._data.tables[item]
        varying = any(self._designs.regressors.varies(y) for y in self.candidates if y.path.base == item)
        return varying and 1 < int(np.count_nonzero(np.bincount(table.instance))) <= len(table) / 2

    def _holds_instances(self, item: str) -> bool:
        """A lasting trait reaches all that its attribute causes, so the entities are held all or none."""
        if not self._repeats(item) or self._kinds is not None:
            return self._repeats(item) and "instance" in (self._kinds or ())
        entities = [each.name for each in self._data.schema.entities]
        items = [*filter(self._repeats, entities)] if item in entities else [item]
        evidence = [p_value for each in items for p_value in self._first_look(each).values()]
        fisher = chdtrc(2 * len(evidence), -2 * np.log(np.maximum(evidence, 1e-300)).sum())
        return min(min(evidence) * len(evidence), float(fisher)) < (LASTING if item in entities else LEVEL)

    def _survey(self, item: str) -> ItemSurvey:
        evidence, regressors = self._first_look(item), self._designs.regressors
        looks = self._looks.pop(item)
        held: dict[Variable, dict[Context, float | None]] = {effect: {} for effect in evidence}
        if self._holds_instances(item):
            for effect, p_value in evidence.items():
                if regressors.varies(effect) and not regressors.common(effect):
                    held[effect][INSTANCE] = p_value if p_value < LASTING else None
            looks = [Blanket.of(look.family.but(held=held[look.family.effect])) for look in looks]
        screen = self._screens[item] = looks[0].family.screen
        neighbours = [Context("neighbour", path) for path in neighbour_paths(self._data.schema, item)]
        for options in ([PERIOD] * self._data.temporal, neighbours) if screen.shares_periods else ():
            looks = self._grouped(looks, [each for each in options if self._wanted(each.kind)], held)
        # A wider table has more chances of a needless bend, and more tests that each one would slow.
        crowd = max(len(looks) / 10, 1) ** 2
        owned = {family.effect: neighbour for family, _ in looks if (neighbour := belongs_to(family))}
        free = [
            Look(*look, term_level(look.family) / crowd) for look in looks if look.family.effect not in owned
        ]
        needs = {y: Needs(held[y], belongs_to=owned.get(y)) for y in held}
        lent: dict[Variable, list[Context]] = {y: [] for y in held}
        for family, chosen, *_ in BendScan(screen).grown(free) if self._bends else free:
            terms = [family.terms[place] for place in sorted(chosen)]
            bends = tuple(term for term in terms if isinstance(term, Shape) and term.kind != "line")
            needs[family.effect] = Needs(
                held[family.effect] | self._held_courses(family, chosen),
                family.between,
                bends,
                (*family.variables(chosen),),
            )
            lent[family.effect] = _lent(family, needs[family.effect].held)
        for family, chosen in looks:
            borrowed = (each for x in family.variables(chosen) if x.canonical for each in lent[x])
            if regressors.varies(y := family.effect) and family.moments.width:
                needs[y] = needs[y]._replace(held={**dict.fromkeys(borrowed), **needs[y].held})
        shared = {each for need in needs.values() for each in need.held}
        factors = dict.fromkeys(common_factors(screen, needs, shared) if self._wanted("factor") else ())
        bent = {y for y, each in needs.items() if each.bends}
        bent |= {x.owner for each in needs.values() for bend in each.bends for x in bend.variables}
        return ItemSurvey(
            {y: each._replace(held={**each.held, **factors}) for y, each in needs.items()},
            frozenset(each for each in screen.variables if each.owner not in bent),
            frozenset(screen.variables),
        )

    def _wanted(self, kind: str) -> bool:
        return self._kinds is None or kind in self._kinds

    def _grouped(
        self,
        looks: list[Blanket],
        options: list[Context],
        held: Mapping[Variable, dict[Context, float | None]],
    ) -> list[Blanket]:
        """Add to `held` the one of these groupings that each attribute needs most, if it needs any."""
        tests = {}
        for family, chosen in looks if options else ():
            if family.moments.width and (
                options != [PERIOD] or self._designs.regressors.varies(family.effect)
            ):
                tests[family.effect] = min((*clustering(family, chosen, each), each) for each in options)
        shown = {grouping for p_value, _, grouping in tests.values() if p_value * len(options) < LEVEL}
        again = []
        for family, chosen in looks:
            p_value, between, grouping = tests.get(family.effect, (1.0, 1.0, PERIOD))
            if p_value < (ECHOED * (grouping in shown) if self._kinds is None else 1):
                held[family.effect][grouping] = p_value
                again.append(Blanket.of(family.but(held=held[family.effect], between=between), chosen))
            else:
                again.append(Blanket(family, chosen))
        return again

    def _held_courses(self, family: Family, chosen: Chosen) -> dict[Context, float | None]:
        offered = [term for place in family.causes if isinstance(term := family.terms[place], Context)]
        if self._kinds is not None:
            return dict.fromkeys(offered)
        held: dict[Context, float | None] = {}
        for place in sorted(chosen):
            if isinstance(course := family.terms[place], Context):
                gain = family.moments.scan(chosen - {place}).misfit - family.moments.scan(chosen).misfit
                held |= dict.fromkeys(
                    whole(course, offered), float(chdtrc(family.moments.sizes[place], gain))
                )
        return held


def _lent(family: Family, held: Collection[Context]) -> list[Context]:
    """The trend and cycles of an attribute, which hides them in those that it explains: they hold them too.

    But not if it is mostly that course itself, since it must be able to go first.
    """
    lent = []
    for kind in ("trend", "cycle"):
        parts = [each for each in held if each.kind == kind]
        if (
            parts
            and family.moments.scan(map(family.terms.index, parts)).unexplained
            > OWN_SHARE * family.moments.alone.unexplained
        ):
            lent += parts
    return lent
