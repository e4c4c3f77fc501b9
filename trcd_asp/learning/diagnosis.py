"""Attributes that no test can say much about: constants, copies, exact functions and rare values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from trcd_asp.citests.regression import FEWEST_ROWS, RegressionTest, obstacle
from trcd_asp.learning.inflations import allow_for_ties
from trcd_asp.learning.relations import Relation, relations
from trcd_asp.learning.screening import Screen, by_item, screen
from trcd_asp.learning.stepwise import Stepwise, level
from trcd_asp.model.candidates import Candidates, candidates
from trcd_asp.model.paths import Variable
from trcd_asp.tables.dataset import Data, Finding, Floats


def diagnose(data: Data, *, hops: int = 3, lag: int = 1) -> tuple[Finding, ...]:
    """What `learn` would find wrong with the attributes, without its search."""
    test, possible = RegressionTest(data), candidates(data.schema, hops, lag if data.temporal else 0)
    return tuple(finding for group in by_item(possible) for finding in survey(test, 0.01, group)[1])


def survey(test: RegressionTest, alpha: float, possible: Candidates) -> tuple[list[Stepwise], list[Finding]]:
    """Start the search of each effect of one item, and say what stands in its way."""
    searches: dict[Variable, Stepwise] = {}
    profiles: dict[int, list[Floats]] = {}
    for each in screen(test, possible):
        search = Stepwise(each, level(alpha, each))
        tied = allow_for_ties(test, each, search.blanket, profiles)
        searches[each.effect] = Stepwise(each, search.level) if tied else search
    findings = [finding for search in searches.values() for finding in _rare(test, search.screen)]
    exact = relations(test, list(searches.values()))
    _set_aside(searches, [relation for relation in exact if relation.derived])
    return list(searches.values()), findings + [relation.finding for relation in exact]


def _set_aside(searches: dict[Variable, Stepwise], derived: Sequence[Relation]) -> None:
    """A computed attribute gets only its parts as causes, and takes no edge from parts in the same row."""
    parts = {relation.effect: relation.parts for relation in derived}
    stand_ins = {each.effect for each in derived if all(member.canonical for member in each.members)}
    for effect, search in searches.items() if derived else ():
        each = search.screen
        searched = parts.get(effect) or [c for c in each.causes if each.variables[c] not in stand_ins]
        searches[effect] = Stepwise(replace(each, searched=searched), search.level)


def _rare(test: RegressionTest, each: Screen) -> Iterator[Finding]:
    effect, own = each.effect, test.regressors.effect(each.effect)
    column = test.data.tables[effect.path.base].columns[effect.attribute]
    values = int(np.count_nonzero(own.usable))
    if values < FEWEST_ROWS:
        yield Finding("untestable", str(effect), f"a test needs {FEWEST_ROWS} values, and it has {values}")
    elif not len(own.values):
        if column.aggregate != "sum":  # a constant that is summed counts the members of a set
            yield Finding("constant", str(effect), "it never varies, so it gets no edge")
    elif not each.pooled.width:
        yield Finding("untestable", str(effect), "it follows time alone, so it gets no edge")
    else:
        yield from _seldom_together(each)


def _seldom_together(each: Screen) -> Iterator[Finding]:
    """Each attribute of the item that is too seldom seen with the effect, and a count of other causes."""
    effect, rare = each.effect, (each.together < FEWEST_ROWS).tolist()
    obstacles = {
        each.variables[c]: obstacle(each.variables[c], effect, each.together[c])
        for c in each.causes
        if rare[c]
    }
    for cause, reason in obstacles.items():
        if cause.canonical and cause < effect:
            yield Finding("untestable", str(effect), reason)
    if far := [reason for cause, reason in obstacles.items() if not cause.canonical]:
        message = f"{len(far)} of its {len(each.causes)} candidate causes cannot be tested; for one, {far[0]}"
        yield Finding("untestable", str(effect), message)
