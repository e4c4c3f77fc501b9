"""Which fixed effects a regression needs.

A grouping is a block of dummies, and so has the criterion's price for its degrees of freedom. The
equations are fitted with and without it, and the F statistic is set against that price's tail.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, PERIOD, Grouping, Groupings, group_codes, ordered
from trcd_asp.stats.criterion import Criterion
from trcd_asp.stats.dynamic_panel import without_nickell_bias
from trcd_asp.stats.frame import Frame
from trcd_asp.stats.least_squares import orthonormal, residuals
from trcd_asp.stats.settings import FEWEST_ROWS, RANK_TOLERANCE
from trcd_asp.stats.source import neighbour_paths
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Term, flags, line

Equations = Mapping[Variable, Sequence[Term]]


class _Left(NamedTuple):
    """What an equation leaves."""

    squares: float
    free: int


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
    frame: Frame, equations: Equations, kinds: Collection[str] | None = None
) -> dict[Grouping, float | None]:
    """Those that any equation needs, each with its p-value; or all of the `kinds` that a user chose."""
    options, found = groupings_of(frame), {}
    if kinds is not None:
        return dict.fromkeys(ordered(each for each in options if each.kind in kinds))
    level = Criterion.bic(len(frame), 1).level(max(len(equations), 1))
    held: Groupings = ()
    before = _fitted(Space(frame), equations) if options else {}
    while options:
        tried = {}
        for option in options:
            space = Space(frame, ordered([*held, option]))
            if (
                space.groupings == held
                or space.free < FEWEST_ROWS
                or (option == OWN_TREND and INSTANCE not in held)
            ):
                continue
            after = _fitted(space, equations)
            if _evidence(frame, before, after)[0] < level and INSTANCE in space.groupings:
                # Least squares fits better than the corrected slopes, so only now can those matter.
                variables = {
                    *equations,
                    *(z for terms in equations.values() for t in terms for z in t.variables),
                }
                after = _fitted(without_nickell_bias(space, variables), equations)
            tried[_evidence(frame, before, after)] = option, after
        if not tried or min(tried)[0] >= level:
            break
        option, before = tried[min(tried)]
        held, options = ordered([*held, option]), [each for each in options if each != option]
        found[option] = min(tried)[0]
    return {each: found[each] for each in held}


def _fitted(space: Space, equations: Equations) -> dict[Variable, _Left]:
    found = {}
    for target, terms in equations.items():
        variables = [each for term in terms for each in term.variables]
        basis = orthonormal(space.matrix([*terms, *flags(space.frame, variables)]))
        left, missing = residuals(space[line(target)], basis), np.count_nonzero(~space.frame[target].present)
        rows = 1 - missing / len(space.frame)
        found[target] = _Left(float(np.vdot(left, left)), round(rows * space.free) - len(basis))
    return found


def _evidence(
    frame: Frame, before: Mapping[Variable, _Left], after: Mapping[Variable, _Left]
) -> tuple[float, float]:
    """The least p-value of any equation's F-test and, for those too small to tell apart, minus its F."""
    tests = [(1.0, 0.0)]
    for target, (squares, free) in after.items():
        spent, width = before[target].free - free, len(frame[target].values)
        if spent > 0 and free > 0 and squares > RANK_TOLERANCE * len(frame):
            ratio = max(before[target].squares - squares, 0) / spent / (squares / free)
            tests.append((float(fdtrc(spent * width, free * width, ratio)), -ratio))
    return min(tests)
