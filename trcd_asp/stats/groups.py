"""Which fixed effects a regression needs. Each grouping must reach the criterion's level.

Periods, neighbours and own trends are blocks of dummies, which an F-test judges. Beside an attribute's own
past that test is biased for the instances' levels. But a level shows in all of an instance's earlier values,
so it is also judged by whether their mean predicts the residuals.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from trcd_asp.model.paths import Variable, own_path
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, PERIOD, Grouping, group_codes, ordered
from trcd_asp.stats.dynamic_panel import without_nickell_bias
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import extended, leverage, orthonormal, residuals, whitening
from trcd_asp.stats.pasts import smoothed_pasts
from trcd_asp.stats.settings import FEWEST_ROWS, RANK_TOLERANCE, ROWS_PER_COLUMN, SLOW
from trcd_asp.stats.source import neighbour_paths
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Term, flags, line
from trcd_asp.tables.dataset import Floats

Equations = Mapping[Variable, Sequence[Term]]


class _Fit(NamedTuple):
    basis: Floats
    left: Floats
    free: int


class _Evidence(NamedTuple):
    p_value: float = 1.0
    weakness: float = 0.0
    """Minus the gain, which tells apart p-values that are too small for a float."""


def groupings_of(frame: Frame) -> list[Grouping]:
    """Those with several groups, within which rows are left to compare."""

    def find() -> list[Grouping]:
        options = [INSTANCE, OWN_TREND, PERIOD] if frame.timed else []
        if frame.unit != "period":
            paths = dict.fromkeys(neighbour_paths(frame.source.data.schema, frame.item))
            options += [Grouping("neighbour", path) for path in paths]
        codes = {each: group_codes(frame, each) for each in options}
        return [
            each
            for each, found in codes.items()
            if found is not None and found.any() and Space(frame, ordered([each])).free >= FEWEST_ROWS
        ]

    return frame.keep(groupings_of, find)


def choose_groupings(
    frame: Frame, equations: Equations, level: float, kinds: Collection[str] | None = None
) -> dict[Grouping, float | None]:
    """Those that any equation needs, each with its p-value; or all of the `kinds` that a user chose."""
    options = groupings_of(frame)
    if kinds is not None:
        return dict.fromkeys(ordered(each for each in options if each.kind in kinds))
    found: dict[Grouping, float | None] = {}
    while options := [each for each in options if each not in (*found, *ordered(found))]:
        space = Space(frame, ordered(found))
        before = _fits(space, equations)
        evidence, best = min((_evidence(space, equations, before, each), each) for each in options)
        if evidence.p_value >= level:
            break
        found[best] = evidence.p_value
    return {each: found.get(each) for each in ordered(found)}


def _evidence(
    space: Space, equations: Equations, before: Mapping[Variable, _Fit], option: Grouping
) -> _Evidence:
    """The clearest of any equation, for one more grouping."""
    wider = Space(space.frame, ordered([*space.groupings, option]))
    if wider.groupings == space.groupings or wider.free < FEWEST_ROWS:
        return _Evidence()
    if option == INSTANCE:
        static = {y: terms for y, terms in equations.items() if not any(_reads(each, y) for each in terms)}
        lasting = (_lasting(space, y, equations[y], fit) for y, fit in before.items())
        return min([_f_test(before, _fits(wider, static)), *lasting])
    if option != OWN_TREND:
        return _f_test(before, _fits(wider, equations))
    if Space(space.frame, ordered([option])).absorb.rank * ROWS_PER_COLUMN > len(space.frame):
        return _Evidence()
    # Without its own last value, any persistent series would seem to have a trend.
    pasts = {y: y._replace(path=own_path(y.path.base, 1)) for y in equations}
    equations = {y: [*dict.fromkeys([*terms, line(pasts[y])])] for y, terms in equations.items()}
    variables = {*equations, *(z for terms in equations.values() for term in terms for z in term.variables)}
    frame = space.frame.where(space.frame.aggregate(next(iter(pasts.values()))).known)
    if OWN_TREND not in groupings_of(frame):
        return _Evidence()
    rivals = [Space(frame, ordered([*space.groupings, each])) for each in (INSTANCE, OWN_TREND)]
    # The correction adds noise, so the trends must also win by Akaike's criterion, without it and with it.
    plain, trending = (_fits(each, equations) for each in rivals)
    if _f_test(plain, trending, least=2) == _Evidence():
        return _Evidence()
    plain, trending = (_fits(without_nickell_bias(each, variables), equations) for each in rivals)
    return _f_test(plain, trending, least=2)


def _reads(term: Term, attribute: Variable) -> bool:
    return any(each.owner == attribute for each in term.variables)


def _fits(space: Space, equations: Equations) -> dict[Variable, _Fit]:
    found = {}
    for target, terms in equations.items():
        variables = [each for term in terms for each in term.variables]
        basis = orthonormal(space.matrix([*terms, *flags(space.frame, variables)]))
        free = round(space.free * float(space.frame[target].present.mean())) - len(basis)
        found[target] = _Fit(basis, residuals(space[line(target)], basis), free)
    return found


def _f_test(before: Mapping[Variable, _Fit], after: Mapping[Variable, _Fit], least: float = 0) -> _Evidence:
    tests = [_Evidence()]
    for target, (_, left, free) in after.items():
        spent, squares = before[target].free - free, float(np.vdot(left, left))
        gained = float(np.vdot(before[target].left, before[target].left)) - squares
        if spent > 0 and free > 0 and gained > RANK_TOLERANCE * left.size:
            ratio = gained / spent / max(squares / free, RANK_TOLERANCE)
            if ratio > least:
                tests.append(_Evidence(float(fdtrc(spent * len(left), free * len(left), ratio)), -ratio))
    return min(tests)


def _lasting(space: Space, target: Variable, terms: Sequence[Term], fit: _Fit) -> _Evidence:
    """The evidence of the earlier means of the target and of its causes on other rows.

    Those also predict where something only fades slowly. Means that fade are held
    if they do better by the price of a line.
    """
    causes = (z for term in terms for z in term.variables if z.path.lag or z.path.linked)
    series = sorted({target, *(z if z.path.linked else z.owner for z in causes)})
    flat, fading = (
        space.absorb(np.concatenate([smoothed_pasts(space.frame, z, decay)[0] for z in series]))
        for decay in (1, SLOW**2)
    )
    evidence = _score_test(flat, fit)
    if evidence.weakness < _score_test(fading, fit).weakness + np.log(len(space.frame)):
        return evidence
    basis = extended(fit.basis, fading)
    return _score_test(flat, fit._replace(basis=basis, left=residuals(fit.left, basis)))


def _score_test(columns: Floats, fit: _Fit) -> _Evidence:
    """Of adding some columns to a fit, under White's variance."""
    causes, noise = orthonormal(residuals(columns, fit.basis)), orthonormal(fit.left)
    weights = leverage(noise) / max(len(noise), 1)
    scores = whitening((causes * weights) @ causes.T, 1 / columns.shape[1]) @ causes @ noise.T
    statistic = round(float(np.vdot(scores, scores)), 4)
    return _Evidence(float(chdtrc(scores.size, statistic)), -statistic) if scores.size else _Evidence()
