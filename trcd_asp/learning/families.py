"""The equations of each attribute on its candidates, and what stands in their way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.regression import RegressionTest, obstacle
from trcd_asp.learning.definitions import may_explain
from trcd_asp.learning.identities import Identity, identities
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Variable
from trcd_asp.stats.criterion import Chosen, Criterion
from trcd_asp.stats.equations import Equations
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.sampling import budget
from trcd_asp.stats.settings import FEWEST_ROWS, HARDLY, KEPT_ROWS, SMALLEST_SAMPLE
from trcd_asp.support.progress import track
from trcd_asp.tables.dataset import Finding


class Family(NamedTuple):
    """What is known of one effect before any order."""

    effect: Variable
    equations: Equations
    blanket: Chosen
    """Its best terms among all, whatever their direction."""
    untestable: Mapping[Variable, str]


def families(test: RegressionTest, candidates: Candidates) -> tuple[list[Family], list[Finding]]:
    """One for each effect, with computed attributes set aside; and the findings on the way."""
    found, findings = list[Family](), [*test.frames.source.findings]
    for causes in track(by_frame(test, candidates), "screening"):
        equations = equations_of(test, causes)
        blankets = blankets_in(test, equations)
        exact = [
            each
            for each in identities(equations, blankets)
            if not any(member in test.data.derived for member in each.members)  # those are declared
        ]
        untestable = {y: dict(_untestable(equations, y)) for y in causes}
        findings += [each for y in causes for each in _findings(test, equations, y)]
        findings += [each.finding for each in exact]
        if exact:
            for y in causes:
                untestable[y] |= _set_aside(equations, y, exact)
            blankets = blankets_in(test, equations)
        found += [Family(y, equations, blankets[y], untestable[y]) for y in causes]
    return found, findings


def by_frame(test: RegressionTest, candidates: Candidates) -> list[Candidates]:
    """The effects that share their rows: those of one item and unit."""
    groups: dict[object, Candidates] = defaultdict(dict)
    for y in sorted(candidates):
        groups[y.path.base, test.frames.source.unit(y)][y] = candidates[y]
    return [*groups.values()]


def equations_of(test: RegressionTest, candidates: Candidates) -> Equations:
    """Of effects that share their rows."""
    source, first = test.frames.source, next(iter(candidates))
    causes = {y: [x for x in xs if may_explain(test.data.derived, x, y)] for y, xs in candidates.items()}
    variables = set(causes).union(*causes.values())
    affordable = max(source.affordable({each.path for each in variables}), SMALLEST_SAMPLE)
    frame = test.frames.of([*causes], min(budget(len(variables)), affordable), clipped=True)
    frame = _with_a_past(frame, sorted(variables, key=lambda each: (each.path.hops, each)))
    periods = int(np.ptp(frame.time)) + 1 if len(frame) else 1
    criterion = Criterion.bic(len(frame), len(test.data.schema.attributes), periods)
    return Equations(frame, causes, criterion, test.kinds, test.held_factors(first))


def blankets_in(test: RegressionTest, equations: Equations) -> dict[Variable, Chosen]:
    starts = dict.fromkeys(equations.causes, Chosen())
    return equations.grown(starts, equations.causes, nonlinear=test.form != "linear")


def _with_a_past(frame: Frame, variables: Sequence[Variable]) -> Frame:
    """Rows without a past would tie lagged causes to others. They go, unless few rows have one."""
    shortest = {each.path.depth: each for each in reversed(variables) if each.path.depth and frame.timed}
    rows = np.ones(len(frame), bool)
    for _, variable in sorted(shortest.items()):
        deep = rows & frame.aggregate(variable).known
        if np.count_nonzero(deep) >= (1 - KEPT_ROWS) * len(frame):
            rows = deep
    return frame.where(rows)


def _set_aside(equations: Equations, effect: Variable, exact: Sequence[Identity]) -> dict[Variable, str]:
    """A computed attribute gets only its parts as causes, and takes no edge from parts in the same row.

    Returns the effect's fellow shares of one total, which cannot be tested against it.
    """
    computed = [each for each in exact if each.computed]
    stand_ins = {each.effect for each in computed if all(member.canonical for member in each.members)}
    shares = {
        member: f"{member} and {effect} are shares of one total, which ties them whatever their causes"
        for each in exact
        if each.closed and effect in each.members
        for member in each.members - {effect}
    }
    parts = next((each.members - {effect} for each in computed if each.effect == effect), None)
    equations.restrict(effect, parts or equations.causes[effect].difference(stand_ins, shares))
    return shares


def _untestable(equations: Equations, effect: Variable) -> Iterator[tuple[Variable, str]]:
    yield from ((x, obstacle(x, effect, rows)) for x, rows in equations.together[effect].items())
    ranks, places = equations.pooled.ranks, equations.places
    for x in equations.causes[effect]:
        if not (ranks[places[effect]] and ranks[places[x]]):
            yield x, f"{x if ranks[places[effect]] else effect} has no variation to test"


def _findings(test: RegressionTest, equations: Equations, effect: Variable) -> Iterator[Finding]:
    frame, place = test.frames.of([effect]), str(effect)
    if len(frame) < FEWEST_ROWS:
        yield Finding("untestable", place, f"a test needs {FEWEST_ROWS} values, and it has {len(frame)}")
        return
    values = frame[effect].values
    if not len(values):
        if frame.source.column(effect).aggregate != "sum":  # a constant that is summed counts a set's members
            yield Finding("constant", place, "it never varies, so it gets no edge")
        return
    farthest = int(np.abs(values[0]).argmax())
    if not frame.source.column(effect).labels and values[0, farthest] ** 2 > (1 - HARDLY) * len(frame):
        row = f": {test.data.row_name(frame.item, int(frame.rows[farthest]))}"
        yield Finding("outlier", frame.item, f"one row, which is kept, lies far from all others{row}", row)
    rare = {x: obstacle(x, effect, rows) for x, rows in sorted(equations.together[effect].items())}
    yield from (Finding("untestable", place, why) for x, why in rare.items() if x.canonical and x < effect)
    if far := [why for x, why in rare.items() if not x.canonical]:
        message = f"{len(far)} of its candidate causes cannot be tested; for one, {far[0]}"
        no_past = any(x.path.lag and not rows for x, rows in equations.together[effect].items())
        yield Finding("untestable", place, message, topic="no past" if no_past else "")
