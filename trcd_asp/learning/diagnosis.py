"""Each effect's search, and what stands in its way: constants, copies, exact functions and rare values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.regression import RegressionTest, obstacle
from trcd_asp.learning.definitions import may_explain
from trcd_asp.learning.identities import Identity, identities
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Path, Variable
from trcd_asp.regression.bends import BendScan, Look
from trcd_asp.regression.design import GROUPINGS
from trcd_asp.regression.family import Family
from trcd_asp.regression.screen import FEWEST_ROWS
from trcd_asp.regression.stepwise import Allowed, Chosen, Stepwise
from trcd_asp.tables.dataset import Finding

LEVEL = 0.02
"""The score lets an effect have a needless cause about this often."""


class Search(NamedTuple):
    """What is known of one effect before any order."""

    family: Family
    blanket: Chosen
    """Its best terms among all, whatever their direction."""
    aliases: Mapping[Variable, Variable]
    """Each candidate whose values repeat those of a shorter one, with that one."""
    untestable: Mapping[Variable, str]

    @property
    def level(self) -> float:
        return LEVEL / max(len(self.family.causes), 10)


def by_item(candidates: Candidates) -> list[Candidates]:
    """The candidates of each base item."""
    groups: dict[str, Candidates] = defaultdict(dict)
    for effect in sorted(candidates):
        groups[effect.path.base][effect] = candidates[effect]
    return list(groups.values())


def start_searches(test: RegressionTest, candidates: Candidates) -> list[Search]:
    """For effects that belong to one item, each with the context that it needs."""
    needs = {effect: test.survey.needs(effect) for effect in candidates}
    contexts = (each for need in needs.values() for each in need.held if each.kind not in GROUPINGS)
    screen = test.survey.screen(set(candidates).union(*candidates.values()), contexts)
    searches, derived = [], test.data.derived
    for effect, causes in candidates.items():
        first: dict[int, int] = {}
        able = [x for x in causes if may_explain(derived, x, effect)] if derived else causes
        places = sorted(map(screen.places.__getitem__, able))
        stands_for = {place: first.setdefault(screen.twins[place], place) for place in places}
        aliases = {
            screen.variables[place]: screen.variables[other]
            for place, other in stands_for.items()
            if place != other
        }
        family = Family(screen, effect, first.values(), needs[effect].held, needs[effect].between)
        untestable = dict(_untestable(family, first.values()))
        if neighbour := needs[effect].belongs_to:
            family = family.but(causes=())
            untestable |= {x: _belonging(effect, neighbour) for x in causes if x.path.lag}
        search = Search(family, frozenset(), aliases, untestable)
        start = {screen.places.get(x, -1) for x in needs[effect].blanket}.intersection(family.causes)
        blanket = Stepwise(family.moments, family.prices(search.level)).best(chosen=frozenset(start))
        searches.append(search._replace(blanket=blanket))
    return searches


def diagnose(test: RegressionTest, candidates: Candidates) -> tuple[list[Search], list[Finding]]:
    """The searches of one item, with bends where they help and computed attributes set aside."""
    searches = start_searches(test, candidates)
    findings = [
        finding
        for search in searches
        for finding in _rare(search, test.survey.needs(search.family.effect).belongs_to)
    ]
    exact = identities([(search.family, search.blanket) for search in searches])
    exact = [
        each for each in exact if not any(map(test.data.derived.get, each.members))
    ]  # those are declared
    searches = [_set_aside(search, exact) for search in searches] if exact else searches
    searches = with_bends(searches, partial(may_bend, test))
    return searches, findings + [identity.finding for identity in exact]


def with_bends(
    searches: Sequence[Search],
    wanted: Callable[[Family], bool],
    allowed: Callable[[Family], Allowed] | None = None,
) -> list[Search]:
    """The `wanted` among some searches of one item get the bends that are worth their price."""
    looks = {
        number: Look(each.family, each.blanket, each.level, *[allowed(each.family)] if allowed else ())
        for number, each in enumerate(searches)
        if wanted(each.family)
    }
    grown = dict(zip(looks, BendScan(searches[0].family.screen).grown([*looks.values()]), strict=True))
    return [
        each._replace(family=grown[number].family, blanket=grown[number].chosen) if number in grown else each
        for number, each in enumerate(searches)
    ]


def may_bend(test: RegressionTest, family: Family) -> bool:
    """Whether a search may find a bend that the survey has not ruled out."""
    return test.may_bend([family.effect]) or not test.survey.covers(family.screen)


def _set_aside(search: Search, exact: Sequence[Identity]) -> Search:
    """A computed attribute gets only its parts as causes, and takes no edge from parts in the same row."""
    family, derived = search.family, [each for each in exact if each.derived]
    stand_ins = {each.effect for each in derived if all(member.canonical for member in each.members)}
    shares = {
        member: f"{member} and {family.effect} are shares of one total, which ties them whatever their causes"
        for each in exact
        if each.closed and family.effect in each.members
        for member in each.members - {family.effect}
    }
    causes = next((each.parts for each in derived if each.effect == family.effect), None) or [
        cause for cause in family.causes if family.screen.variables[cause] not in {*stand_ins, *shares}
    ]
    family = family.but(causes=causes)
    blanket = Stepwise(family.moments, family.prices(search.level)).best()
    return Search(family, blanket, search.aliases, {**search.untestable, **shares})


def _untestable(family: Family, causes: Iterable[int]) -> Iterator[tuple[Variable, str]]:
    screen, effect = family.screen, family.effect
    together = screen.together(effect).tolist()
    for cause in causes:
        x = screen.variables[cause]
        if together[cause] < FEWEST_ROWS:
            yield x, obstacle(x, effect, together[cause])
        elif not (family.moments.width and screen.columns[cause]):
            yield x, f"{x if family.moments.width else effect} has no variation to test"


def _belonging(effect: Variable, neighbour: Path) -> str:
    return f"{neighbour} all but determines {effect}, so no cause of it is sought"


def _rare(search: Search, neighbour: Path | None) -> Iterator[Finding]:
    screen, effect = search.family.screen, search.family.effect
    own = screen.parts[screen.places[effect]]
    column = screen.designs.regressors.data.tables[effect.path.base].columns[effect.attribute]
    if (values := int(np.count_nonzero(own.usable))) < FEWEST_ROWS:
        yield Finding("untestable", str(effect), f"a test needs {FEWEST_ROWS} values, and it has {values}")
    elif not len(own.values):
        if column.aggregate != "sum":  # a constant that is summed counts the members of a set
            yield Finding("constant", str(effect), "it never varies, so it gets no edge")
    elif neighbour:
        yield Finding("untestable", str(effect), _belonging(effect, neighbour))
    elif not search.family.moments.width:
        yield Finding("untestable", str(effect), "it follows time alone, so no cause of it can be tested")
    else:
        together = screen.together(effect)
        rare = {x: why for x, why in search.untestable.items() if together[screen.places[x]] < FEWEST_ROWS}
        yield from (
            Finding("untestable", str(effect), why) for x, why in rare.items() if x.canonical and x < effect
        )
        if far := [why for x, why in rare.items() if not x.canonical]:
            yield Finding(
                "untestable",
                str(effect),
                f"{len(far)} of its candidate causes cannot be tested; for one, {far[0]}",
            )
