"""The default test: whether `x` improves the regression of `y` on the given variables and the context.

It reads only the variables of its question. The criterion chooses the fixed effects, and the nonlinear and
deterministic terms. A cause that varies only or mostly between groups is judged there (Mundlak 1978).
"""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from scipy.special import chdtrc

from trcd_asp.citests.protocol import BREAK, PRODUCT, Outcome
from trcd_asp.citests.statistic import Regression, partial_test, rounded
from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, PERIOD, Grouping, Groupings, ordered
from trcd_asp.stats.criterion import Criterion
from trcd_asp.stats.dynamic_panel import without_nickell_bias
from trcd_asp.stats.factors import hidden_factors
from trcd_asp.stats.frame import Frame, Frames
from trcd_asp.stats.groups import choose_groupings, groupings_of
from trcd_asp.stats.least_squares import extended, orthonormal, residuals, share_of
from trcd_asp.stats.nuisance import CONTEXTS, Nuisance
from trcd_asp.stats.offers import Residuals
from trcd_asp.stats.sampling import budget
from trcd_asp.stats.settings import FEWEST_ROWS, HARDLY, SEPARATED, TREND_DEGREES
from trcd_asp.stats.source import Observed, Sample
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Term, curves, flags, line
from trcd_asp.support.cache import BoundedCache
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Data

FACTOR = "factor"


class RegressionTest:
    """`form` is `linear`, `nonlinear` for a curve in every number, or `adaptive` for what the data show.

    `context` names the kinds to hold, or is None to leave them to the data. Hidden factors are held only if
    it names them, and if it names nothing else the rest is still left to the data.
    """

    def __init__(
        self,
        data: Data,
        form: str = "adaptive",
        context: Collection[str] | None = None,
        sample: Sample | None = None,
    ) -> None:
        self.form, self._settings = form, (data, form, context)
        self.kinds = None if context is None or {*context} == {FACTOR} else context
        self.frames = Frames(Observed(data, sample))
        self.data = self.frames.source.data
        self.factors: dict[str, list[Term]] = {}
        """Those of each item that was asked about."""
        self._holds_factors = FACTOR in (context or ())
        self._nuisances: BoundedCache[object, Nuisance] = BoundedCache(4)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self._settings, self.frames.source.sample), {"factors": self.factors}

    def on_sample(self, sample: Sample) -> "RegressionTest":
        """The same test, with the same factors, on some of the rows."""
        other = RegressionTest(*self._settings, sample)
        other.factors = self.factors
        return other

    def held_factors(self, effect: Variable) -> list[Term]:
        item = effect.path.base
        if not self._holds_factors or self.frames.source.unit(effect) != "row":
            return []
        if item not in self.factors:
            self.factors[item] = hidden_factors(self.frames, item, self.kinds)
        return self.factors[item]

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        return self.examine(x, y, given)[0]

    def examine(
        self, x: Variable, y: Variable, given: Sequence[Variable]
    ) -> tuple[Outcome, Regression | None]:
        """The outcome, and the regression that gave it."""
        given = tuple(sorted(given))
        frame = self._frame(y, (x, *given))
        if reason := obstacle(x, y, int(np.count_nonzero(frame[x].present))):
            return Outcome(None, rows=len(frame), reason=reason), None
        needed = self.groupings(y, (x, *given))
        # Within a neighbour's group, the peers' values of an attribute give the row's own away.
        crossing = [x, *(z for z in given if z.owner == y and not z.path.lag)]
        held = _without(frame, needed, [each for each in needed if any(passes(z, each) for z in crossing)])
        shares = {each: _share(frame, ordered([each]), x) for each in held}
        still = [each for each in held if shares[each] < HARDLY]
        within, regression = self._within(frame, held, needed, x, y, given)
        if not still or (x.owner == y and not x.path.lag):  # between groups, peers are alike by construction
            return within, regression
        # Whatever lasts in an instance tends to go together, so a cause that moves at all is judged within.
        lasting = any(each in (INSTANCE, OWN_TREND) for each in still)
        if within.p_value is None or not (lasting or self.kinds is not None):
            loose = _without(frame, held, still)
            if PERIOD in loose and _share(frame, (PERIOD,), x) < HARDLY:
                loose = _without(frame, loose, [PERIOD])
            between = self._within(frame, loose, needed, x, y, given)
            if not _contradicts(within, between[0]):
                return between
        reason = f"{x} hardly moves within each {still[0].kind}, which {y} needs held"
        return within._replace(reason=reason), regression

    def groupings(self, y: Variable, causes: Sequence[Variable]) -> Groupings:
        """The fixed effects that the regression of `y` on these causes needs."""
        # Within a group, the peers' values of `y` give its own away, which would pass for a need.
        others = [each for each in sorted(causes) if each.path.lag or each.owner != y]
        frame, terms = self._frame(y, causes), [*map(line, others), *self.held_factors(y)]
        if len(frame) < FEWEST_ROWS:
            return ()
        return frame.keep((y, *terms), lambda: (*choose_groupings(frame, {y: terms}, SEPARATED, self.kinds),))

    def _frame(self, y: Variable, causes: Sequence[Variable]) -> Frame:
        """The rows that hold all these variables, within the budget for their lines, curves and products."""
        source = self.frames.source
        columns = sum(max(len(source.column(each).labels) - 1, 1) for each in (y, *causes))
        most = budget(columns if self.form == "linear" else (2 * columns) ** 2)
        if self.form == "linear" and self.kinds is not None and not self.kinds:
            most = math.inf
        if len(source.data.tables[y.path.base]) > budget(math.inf) / 2:
            most = min(most, source.affordable([each.path for each in (y, *causes)]))
        return self.frames.of([y], most).complete([y, *causes])

    def _within(
        self,
        frame: Frame,
        held: Groupings,
        needed: Groupings,
        x: Variable,
        y: Variable,
        given: tuple[Variable, ...],
    ) -> tuple[Outcome, Regression]:
        """With the `held` groupings absorbed. Between the other `needed` ones, given variables act freely."""
        space = without_nickell_bias(Space(frame, held), (x, y, *given))
        terms = [*map(line, given), *flags(frame, (*given, x)), *self.held_factors(y)]
        loose = [each for each in needed if each not in (*held, INSTANCE, OWN_TREND)]
        terms += [Term("mean", (z,), each) for each in loose for z in given]
        if self.form == "nonlinear":
            terms += [term for z in given for term in curves(frame, z)[:1]]
        contexts = CONTEXTS if self.kinds is None else [each for each in CONTEXTS if each in self.kinds]
        if self.kinds and "trend" in self.kinds and frame.timed:
            terms.append(Term("trend", (), TREND_DEGREES[1]))
        key = frame, held, (x, y) if space.correction else (), *terms
        variables = () if self.form == "linear" else given
        nuisance = self._nuisances.get(key, lambda: Nuisance(space, terms, variables, contexts))
        regression = Regression(space, nuisance.held([y, x]).basis, given)
        outcome = partial_test(regression, x, y)
        if outcome.p_value is not None and self.form != "linear":
            outcome = self._shaped(_either_way(outcome, regression, x, y), regression, nuisance, x, y)
        return outcome, regression

    def _shaped(
        self, straight: Outcome, held: Regression, nuisance: Nuisance, x: Variable, y: Variable
    ) -> Outcome:
        """The test with a nonlinear term, if one is worth its price and clearer after Bonferroni's rule.

        A parabola shows from one side only, so each variable is tried as the cause.
        """
        best, criterion = straight, nuisance.criterion
        for cause, effect in [(x, y), (y, x)] if x.canonical else [(x, y)]:
            basis = extended(held.basis, held.space[line(cause)])
            noise = orthonormal(residuals(held.space[line(effect)], basis))
            shapes = nuisance.offers.shapes(Residuals(basis, noise, held.space.free - len(basis)), cause)
            if self.form == "nonlinear":
                shapes = curves(held.space.frame, cause)
            for shape in shapes[:1]:
                bent = partial_test(held, cause, effect, shape)
                if bent.p_value is None or best.p_value is None:
                    continue
                p_value = rounded(bent.p_value * criterion.rivals(shape) / criterion.rivals(line(cause)))
                gain = (bent.statistic or 0) - (best.statistic or 0) if cause == x else 0
                if p_value < best.p_value or (p_value == best.p_value and gain > 0):
                    mostly_straight = 2 * (straight.strength or 0) ** 2 > (bent.strength or 0) ** 2
                    best = bent._replace(
                        p_value=p_value,
                        sign=straight.sign if mostly_straight else 0,
                        shape=self._describe(shape, cause),
                        slope=straight.slope,
                    )
        return best

    def _describe(self, shape: Term, cause: Variable) -> str:
        if shape.kind == "slope break":
            return f"{BREAK} {self.data.period_name(shape.detail)}"
        return next((f"{PRODUCT} {z}" for z in shape.variables if z != cause), "curve")


def obstacle(x: Variable, y: Variable, together: int) -> str:
    """Why two variables that have values together on so many rows cannot be tested, if they cannot."""
    if together >= FEWEST_ROWS:
        return ""
    return f"{x} and {y} are seen together on {counted(together, 'row')}; a test needs {FEWEST_ROWS}"


def passes(x: Variable, grouping: Grouping) -> bool:
    """Whether a variable is the shared neighbour's, or that of a row's peers in it."""
    return grouping.path is not None and any(s.role and s.item == grouping.path.item for s in x.path.steps)


def _either_way(forward: Outcome, held: Regression, x: Variable, y: Variable) -> Outcome:
    """The p-value of the reverse regression, if that is smaller after Bonferroni's rule.

    Against the causal direction, heavy-tailed noise has high leverage and hides any slope. No p-value is
    below the classical one, so mostly there is nothing to gain.
    """
    assert forward.p_value is not None and forward.strength is not None
    classical = chdtrc(1, (forward.rows or 0) * forward.strength**2)
    if not (x.canonical and forward.sign) or forward.p_value <= 2 * classical:
        return forward
    back = partial_test(held, y, x)
    if back.p_value is None or forward.p_value <= 2 * back.p_value:
        return forward
    return forward._replace(p_value=2 * back.p_value, statistic=back.statistic)


def _without(frame: Frame, held: Groupings, dropped: Collection[Grouping]) -> Groupings:
    """A neighbour's groups hold the period, which stays when they go."""
    periods = [PERIOD] if any(each.path for each in dropped) and PERIOD in groupings_of(frame) else []
    return ordered([*(each for each in held if each not in dropped), *periods])


def _share(frame: Frame, groupings: Groupings, x: Variable) -> float:
    """Of a variable's variance, what lies within these groups."""
    return share_of(Space(frame, groupings)[line(x)], frame[x].values)


def _contradicts(within: Outcome, between: Outcome) -> bool:
    """Whether a slope of its own for the groups' means would be worth its price."""
    if within.slope is None or between.slope is None:
        return False
    estimate, low, high = within.slope
    error = (high - low) / 4
    return (estimate - between.slope.estimate) ** 2 > error**2 * Criterion.bic(within.rows or 0, 1).price(1)
