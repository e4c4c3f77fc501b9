"""The default test: a regression that holds the context fixed, and keeps its level on linked rows."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from trcd_asp.citests.batches import Batches
from trcd_asp.citests.covariance import least
from trcd_asp.citests.fit import BENT_SHARE, Fit
from trcd_asp.citests.holding import MOSTLY_SHARED, Holding
from trcd_asp.citests.protocol import PRODUCT, Outcome, Question
from trcd_asp.context.groups import CONSTANT
from trcd_asp.context.rare import without_rare_labels
from trcd_asp.context.survey import HOPS, ContextSurvey, ItemSurvey
from trcd_asp.context.wild import without_wild_values
from trcd_asp.model.paths import Variable
from trcd_asp.regression.design import (
    GROUPINGS,
    INSTANCE,
    PERIOD,
    SMALLEST_SAMPLE,
    Context,
    Designs,
    Term,
)
from trcd_asp.regression.regressors import Regressors, Sample
from trcd_asp.regression.screen import FEWEST_ROWS
from trcd_asp.regression.shapes import Shape, line
from trcd_asp.support.cache import BoundedCache
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Data

CHANGES = 20
"""The search for the start of a changed slope counts as so many tests."""

UNEVEN = 3
"""A test whose variance is widened so many times is tried from the other side too."""

SETTLED = 1e-20
"""Below this p-value, the other side could add nothing that matters."""

AGREEMENT = 1.3
"""So many margins of a 95% interval make one of 99%."""

MOST_CELLS, BURDEN = 10_000_000, 3
"""Each grouping to hold, the search for bends, and a long path take about so many times the work. A question
with any of them gets so many rows times variables of the effect, over that factor for each."""

MOST_BENT = 160_000
"""The rows on which bends are tried. A curve has a dozen columns there."""

HARDLY = 0.05
"""With a smaller share of its variance within groups, a cause hardly moves in them."""


class RegressionTest:
    """Tests whether `x` improves the regression of `y` on the given variables and the context.

    `form` is `linear`, `nonlinear` for all curves, or `adaptive` for whichever each variable needs.
    """

    def __init__(
        self,
        data: Data,
        form: str = "adaptive",
        context: Collection[str] | None = None,
        sample: Sample | None = None,
        surveyed: Mapping[str, ItemSurvey] | None = None,
    ) -> None:
        self.form, self._settings, self._asked = form, (data, form, context), context is not None
        tame, wild = without_wild_values(data)
        self.data, rare = without_rare_labels(tame)
        self.findings = (*wild, *rare)
        self._use(Designs(Regressors(self.data, sample)), surveyed or {})

    def _use(self, designs: Designs, surveyed: Mapping[str, ItemSurvey]) -> None:
        self.designs, self.holding = designs, Holding(designs)
        self.survey = ContextSurvey(designs, self._settings[2], bends=self.form != "linear")
        self.survey.items.update(surveyed)
        self._batches = Batches(designs, self.survey, self.holding)
        self._smaller: BoundedCache[Designs, RegressionTest] = BoundedCache(4)
        self._fits: BoundedCache[object, Fit] = BoundedCache(6)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self._settings, self.designs.regressors.sample, self.survey.items)

    def on_sample(self, sample: Sample) -> "RegressionTest":
        """The same test, with the same context, on some of the rows."""
        return self._on(Designs(Regressors(self.data, sample)))

    def _on(self, designs: Designs) -> "RegressionTest":
        """A copy on other rows, which need not be checked or surveyed again."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other._use(designs, self.survey.items)
        return other

    def may_bend(self, variables: Collection[Variable]) -> bool:
        """Whether the test tries more than lines on these variables, of one base item."""
        return self.form == "nonlinear" or any(map(self.survey.may_bend, variables))

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        if outcome := self.outcomes([(x, y, (*given,))])[0]:
            return outcome
        given = sorted(given)
        test = self._affordable(x, y, given)
        return test._both_ways(x, y, given, test._one_way(x, y, given))

    def outcomes(self, questions: Sequence[Question], /) -> list[Outcome | None]:
        """Of the questions about a few lines on few rows, which are answered in batches."""
        if self.form == "nonlinear":
            return [None] * len(questions)
        return [
            outcome and self._both_ways(x, y, given, outcome)
            for (x, y, given), outcome in zip(questions, self._batches.outcomes(questions), strict=True)
        ]

    def _affordable(self, x: Variable, y: Variable, given: Sequence[Variable]) -> "RegressionTest":
        """This test, or the same on a sample if a question would take too much work on all rows."""
        item, regressors = y.path.base, self.designs.regressors
        rows = len(regressors.layout(item)[0])
        if rows <= SMALLEST_SAMPLE / 2:
            return self
        # An effect that is fixed for life may need any of its rows to meet a cause that changes.
        lasting = not any(regressors.varies(each.owner) for each in (x, *given))
        whole = self.designs.narrowed(item) if regressors.varies(y) or lasting else self.designs
        needs, paths = self.survey.needs(y), [each.path for each in (x, *given)]
        bends = self.may_bend([x, y, *given])
        burdens = len(self.designs.groupings(needs.held)) + bends + any(path.hops > HOPS for path in paths)
        most = (
            max(MOST_CELLS / BURDEN**burdens / (1 + len(needs.blanket)), SMALLEST_SAMPLE) if burdens else rows
        )
        most = min(most, MOST_BENT) if bends else most
        designs = whole.sampled(item, most, (x, y), regressors.affordable(paths))
        if designs is self.designs:
            return self
        return self._smaller.get(designs, lambda: self._on(designs))

    def _both_ways(self, x: Variable, y: Variable, given: Sequence[Variable], outcome: Outcome) -> Outcome:
        if outcome.p_value is None or not x.canonical:
            return outcome
        own, other = self.survey.needs(y), self.survey.needs(x)
        plain = (outcome.rows or 0) * (outcome.strength or 0) ** 2
        uneven = plain > UNEVEN * (outcome.statistic or 0) and own.held.keys() == other.held.keys()
        if uneven or self.form == "nonlinear" or any(y in bend.variables for bend in other.bends):
            # A parabola shows from one side only, and heavy tails may. Each side gets half the level.
            sides = [outcome] if outcome.p_value < SETTLED else [outcome, self._one_way(y, x, sorted(given))]
            return least([(side, 0.5) for side in sides])
        return outcome

    def _one_way(self, x: Variable, y: Variable, given: Sequence[Variable]) -> Outcome:
        """A cause that is much the same everywhere, like the weather, goes before the period if it can."""
        held = self.survey.needs(y).held
        within = self._holding(x, y, given, held)
        if self._asked or PERIOD not in held or within.slope is None:
            return within
        if not CONSTANT < self.holding.share(x.owner, PERIOD) < MOSTLY_SHARED:
            return within
        between = self._holding(x, y, given, [c for c in held if c.kind not in GROUPINGS or c == INSTANCE])
        # As in Hausman's test, the period is let go only if the slope does not depend on holding it.
        estimate, low, high = within.slope
        if between.slope and abs(between.slope.estimate - estimate) < AGREEMENT * (high - low) / 2:
            return min(within, between, key=lambda outcome: outcome.p_value or 0)
        return within

    def _holding(
        self, x: Variable, y: Variable, given: Sequence[Variable], context: Collection[Context]
    ) -> Outcome:
        regressors, needs = self.designs.regressors, self.survey.needs(y)
        rows = regressors.usable(y, (x, *given))
        if reason := obstacle(x, y, int(np.count_nonzero(rows & regressors[x].present))):
            return Outcome(None, rows=int(np.count_nonzero(rows)), reason=reason)
        frame, held = self.holding.context([x], y, given, rows, context)
        adaptive = self.form == "adaptive" and self.may_bend([x, y, *given])
        curves = [Shape("curve", (each,)) for each in (x, *given) if self.form == "nonlinear"]
        terms: list[Term] = [*held, *map(line, given), *curves[1:]]
        flagged = [each for each in given if regressors[each].empty is not None]
        # A period's shock is in a set's value only where the set is not empty, so its mean leaves some.
        shocked = self.data.temporal and bool({*frame.groupings} - {INSTANCE})
        terms += [Shape("shock", (z,)) for z in flagged if shocked]
        if (
            self.form != "nonlinear"
            and not (adaptive or held)
            and self.designs.digestible(frame, [x, *given])
        ):
            frame = frame._replace(digested=True)
        changes = [bend for bend in needs.bends if bend.kind == "change"]

        def build() -> Fit:
            fit = Fit(self.designs, frame, y, terms, flagged)
            if adaptive:
                fit.bend([bend for bend in changes if bend.variables[0] in given])
            return fit

        fit = self._fits.get((frame, y, adaptive, *terms, *flagged), build)
        if regressors[x].empty is not None:
            fit = fit.beside([Shape("flag", (x,)), *[Shape("shock", (x,))] * shocked])
        outcome = fit.test(x, curves[:1], wary=True)
        if curves:
            outcome = outcome._replace(slope=fit.test(x).slope)
        if adaptive and outcome.p_value is not None:
            bends = [Shape("curve", (x,)), *(each for each in changes if x in each.variables)]
            outcome = self._with_bends(
                fit, x, outcome, bends, [z for z in (x, *given) if z != x or outcome.sign]
            )
        still = [each.kind for each in frame.groupings if self.holding.share(x, each) < HARDLY]
        if still and outcome.p_value is not None:
            return outcome._replace(reason=f"{x} hardly moves within each {still[0]}, which {y} needs held")
        return outcome

    def _with_bends(
        self, fit: Fit, x: Variable, straight: Outcome, bends: Sequence[Shape], factors: Sequence[Variable]
    ) -> Outcome:
        """The line or the best bend, under Bonferroni's correction."""
        outcomes = [(straight, 1 - BENT_SHARE)]
        if bend := fit.best(x, bends, factors):
            bent = fit.test(x, [bend])
            if 2 * (straight.strength or 0) ** 2 > (bent.strength or 0) ** 2:
                bent = bent._replace(sign=straight.sign)
            share = BENT_SHARE / (len(bends) + len(factors)) / (CHANGES if bend.kind == "change" else 1)
            outcomes.append((bent._replace(shape=self._describe(bend, x)), share))
        return least(outcomes)

    def _describe(self, bend: Shape, x: Variable) -> str:
        if bend.kind == "change":
            return f"slope changes at {self.data.period_name(bend.detail)}"
        return next((f"{PRODUCT} {z}" for z in bend.variables if z != x), "curve")


def obstacle(x: Variable, y: Variable, together: int) -> str:
    """Why two variables that have values together on so many rows cannot be tested, if they cannot."""
    if together >= FEWEST_ROWS:
        return ""
    return f"{x} and {y} are seen together on {counted(together, 'row')}; a test needs {FEWEST_ROWS}"
