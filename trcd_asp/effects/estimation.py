"""The effect under one model: a design for each delay, its figures, and the checks on it."""

from collections import defaultdict
from contextlib import suppress
from copy import copy

import numpy as np

from trcd_asp.effects import checks
from trcd_asp.effects.equation import Equation
from trcd_asp.effects.imputation import Imputation, later_value
from trcd_asp.effects.overlap import overlap
from trcd_asp.effects.plan import EQUATIONS, Group, Plan, Recipe, Scheme, Unidentified
from trcd_asp.effects.propagation import Propagation
from trcd_asp.effects.quantity import Quantity
from trcd_asp.effects.result import (
    ALL,
    COMPLIERS,
    IMPUTATION,
    TREATED,
    Diagnostic,
    Estimates,
    Figure,
    Figures,
)
from trcd_asp.effects.specification import BY_ARM, DECIDED, FREE, STRAIGHT, UNLINKED
from trcd_asp.effects.standardisation import iterated, standardised
from trcd_asp.effects.study import Study
from trcd_asp.effects.treatment import Contrast, amounts, everyone
from trcd_asp.stats.absorb import INSTANCE, OWN_TREND, ordered
from trcd_asp.stats.least_squares import Mask
from trcd_asp.stats.settings import HARDLY, HORIZON, ROWS_PER_COLUMN
from trcd_asp.stats.space import Space
from trcd_asp.tables.dataset import Integers

Kinds = tuple[Quantity, ...]
"""The targeted and overall effects and their difference; or the first alone, if only that is identified."""


class Estimator:
    """In a `learned` model, a missing route may be the learner's miss."""

    def __init__(self, study: Study, plan: Plan, contrast: Contrast, on: str | None, learned: bool) -> None:
        self._study, self._plan, self._contrast, self._on, self._learned = study, plan, contrast, on, learned
        self._form, self._population = STRAIGHT if contrast.far else FREE, on or ALL
        self._assigned: Group = (plan.x,)
        self._method = ""
        self._used: dict[Equation, str] = {}
        self._propagations: dict[Scheme, Propagation] = {}
        self._checks: list[Diagnostic] = []
        self._imputation: Imputation | None = None
        self._since_start: dict[int, Figure] = {}

    def estimates(self) -> Estimates:
        steps, lasting, reason, after = list[Figures](), Figures(), "", self._plan.after
        try:
            first = self._first()
            for delay in range(after + 1):
                steps.append(self._figures(self._step(delay, first)))
            if after and not self._imputation and not (first and self._plan.whole_at_once):
                lasting = self._figures(self._lasting(first))
            else:
                lasting = steps[-1]
        except Unidentified as error:
            reason = str(error) if len(steps) <= after else ""
        self._check_clusters()
        return Estimates(
            (*steps, *[Figures()] * (after + 1 - len(steps))),
            lasting,
            self._method if steps else "",
            tuple(dict.fromkeys(self._used.values())) if steps else (),
            population=self._population,
            since_start=self._since_start,
            checks=tuple(self._checks),
            reason=reason,
        )

    def _first(self) -> Quantity | None:
        """The effect with no delay, if one regression within the row gives it. It settles the population."""
        plan = self._plan
        if not plan.x.canonical or not plan.reaches(0) or plan.crosses_links(0):
            return None
        try:
            recipe = plan.single(0)
        except Unidentified:
            if plan.scheme:
                return None
            raise
        self._assigned = recipe.instruments or self._assigned
        if self._contrast.arms and not recipe.instruments and (imputed := self._stays_on(recipe)):
            return imputed
        equation = self._study.equation(recipe, self._form)
        if self._contrast.arms and not recipe.instruments and INSTANCE not in equation.space.groupings:
            equation = self._by_overlap(equation)
        found = self._standardised(equation)
        groupings = equation.space.groupings
        if self._may_have_trends(equation):
            trended = copy(equation)
            trended.absorbing(ordered([*groupings, OWN_TREND]))
            with suppress(Unidentified):
                rival = standardised(trended, self._contrast, self._rows)
                self._checks.append(checks.of_own_trends(found, rival, self._clusters))
        return found

    def _by_overlap(self, equation: Equation) -> Equation:
        """Where the treated have their like far more often than the rest, the treated are meant."""
        found = overlap(equation, self._contrast) if equation.recipe.given else None
        if found is None:
            return equation
        if self._on is None and found.rows > max(HARDLY, 2 * found.treated) and not found.separate:
            self._population = TREATED
        self._checks.append(checks.of_overlap(found, self._population == TREATED))
        form = DECIDED if found.separate else BY_ARM if self._population == TREATED else self._form
        return self._study.equation(equation.recipe, form)

    def _stays_on(self, recipe: Recipe) -> Quantity | None:
        """Find the effect since the start. Return the mean on treated rows, if it stands for the steps."""
        plan, rows = self._plan, everyone(self._study.test.frames, self._plan.y.path.base)
        later = later_value(rows, plan.x)
        if later is None or self._on == ALL:
            return None
        static = plan.before_start(recipe)
        equation = self._study.equation(static, STRAIGHT)
        groupings, treated = equation.space.groupings, amounts(equation.frame, plan.x)[0] == later
        if INSTANCE not in groupings or {*groupings} <= {INSTANCE, OWN_TREND}:
            return None
        values = amounts(equation.frame, plan.x)[0]
        unit = float(self._contrast.step[0] / (values[treated][0] - values[~treated][0]))
        fit = Imputation(equation, treated, groupings, unit)
        if not fit.imputable.any():
            return None
        times = np.unique(fit.since[fit.imputable]).astype(int)[: max(HORIZON, plan.after + 1)].tolist()
        leads = fit.leads()
        self._since_start = {time: each.figure(self._clusters) for time, each in leads.items()}
        self._since_start |= {time: fit.mean(fit.since == time).figure(self._clusters) for time in times}
        if leads:
            self._checks.append(checks.of_leads(leads, self._clusters))
        if self._may_have_trends(equation):
            rival = Imputation(equation, treated, ordered([*groupings, OWN_TREND]), unit)
            if rival.imputable.any():
                both = fit.mean(rival.imputable), rival.mean(rival.imputable)
                self._checks.append(checks.of_own_trends(*both, self._clusters))
        counts = (np.count_nonzero(each) for each in (~treated, fit.imputable, treated))
        self._used[equation] = equation.describe(
            "{:,} untreated rows, imputing {:,} of {:,} treated".format(*counts)
        )
        if plan.states_delays and not self._learned:
            return None
        self._imputation, self._population, self._method = fit, TREATED, IMPUTATION
        return fit.mean(fit.imputable)

    def _may_have_trends(self, equation: Equation) -> bool:
        """Unless the user chose the context. With three periods, trends would leave too little."""
        space = equation.space
        if self._study.test.kinds is not None or INSTANCE not in space.groupings:
            return False
        trended = Space(space.frame, ordered([*space.groupings, OWN_TREND]))
        return trended.free * ROWS_PER_COLUMN > len(space.frame)

    def _step(self, delay: int, first: Quantity | None) -> Kinds:
        plan = self._plan
        if first and (not delay or plan.whole_at_once):
            return first, first, Quantity()
        if self._imputation:
            found = self._imputation.mean(self._imputation.since >= delay)
            return found, found, Quantity()
        if plan.reaches(delay) and plan.scheme:
            return self._propagation(plan.scheme).kinds([delay])
        if plan.reaches(delay):
            recipe = plan.single(delay)
        elif self._learned and delay:
            found = self._standardised(self._study.equation(plan.unrouted(delay), self._form))
            return found, found, Quantity()
        else:
            return Quantity(), Quantity(), Quantity()
        found = self._standardised(self._study.equation(recipe, self._form))
        return (found,) if plan.crosses_links(delay) else (found, found, Quantity())

    def _lasting(self, first: Quantity | None) -> Kinds:
        """A push adds up its delays. A treatment that is set stays there, and stops following its causes."""
        plan, scheme, x = self._plan, self._plan.scheme, self._plan.x
        delays, held = range(plan.after + 1), self._contrast.start is not None
        routed, linked = [*filter(plan.reaches, delays)], plan.crosses_links(plan.after)
        cut = held and any(effect == x.owner for _, effect in plan.routes.dependencies)
        if not scheme and held and (cut or len(routed) > 1):
            equations = [self._use(self._study.equation(each, UNLINKED)) for each in plan.sequence()]
            found = iterated(equations, self._contrast, self._rows)
            return (found,) if linked else (found, found, Quantity())
        passed = [delay for delay in routed if delay or not first] if scheme else []
        sums = defaultdict[Scheme, list[int]](list)
        if scheme and passed and self._propagation(scheme).curved and not (linked or plan.lifelong):
            passed = routed  # through curves, the changes do not add up
            sums[scheme.repeated().holding(x.owner, plan.after if held else 0)] = [plan.after]
        elif scheme:
            for delay in passed:  # a treatment in the past is free between its last setting and the outcome
                last = delay if x.path.lag else plan.after
                sums[scheme.holding(x.owner, last) if cut else scheme].append(delay)
        parts = [self._propagation(each).kinds(some) for each, some in sums.items()]
        parts += [self._step(delay, first) for delay in delays if delay not in passed]
        return tuple(sum(each, Quantity()) for each in zip(*parts, strict=False))

    def _propagation(self, scheme: Scheme) -> Propagation:
        if scheme not in self._propagations:
            stages = [(self._use(self._study.equation(each, self._form)), age) for each, age in scheme.stages]
            frames, self._method = self._study.test.frames, scheme.method
            self._propagations[scheme] = Propagation(
                frames, self._plan, stages, self._contrast, self._rows, scheme.repeats
            )
        return self._propagations[scheme]

    def _standardised(self, equation: Equation) -> Quantity:
        return standardised(self._use(equation), self._contrast, self._rows)

    def _use(self, equation: Equation) -> Equation:
        """Note it down, and refuse it if its instruments are weak."""
        recipe = equation.recipe
        if equation not in self._used and recipe.instruments:
            self._checks.append(strength := checks.of_first_stage(equation, self._clusters))
            self._population = COMPLIERS
            if not strength.passed:
                raise Unidentified(f"it needs an instrument, and {strength.text}")
        self._used[equation] = equation.describe()
        if recipe.method != EQUATIONS:
            self._method = recipe.method
        return equation

    @property
    def _rows(self) -> Mask | None:
        """The population, if it is not all rows."""
        if self._population != TREATED:
            return None
        values = amounts(everyone(self._study.test.frames, self._plan.y.path.base), self._plan.x)
        return self._contrast.in_arm(values, treated=True)

    def _clusters(self, item: str) -> dict[str, Integers]:
        return self._study.clusters(self._assigned, item)

    def _check_clusters(self) -> None:
        x, y = self._plan.x, self._plan.y
        frame = next((each.frame for each in self._used if each.recipe.effect == y), None)
        found = (
            {name: codes[frame.rows] for name, codes in self._clusters(y.path.base).items()} if frame else {}
        )
        if frame and found:
            name = min(found, key=lambda each: len(np.unique(found[each])))
            arms = amounts(frame, x)[0] > amounts(frame, x)[0].mean() if self._contrast.arms else None
            self._checks.append(checks.of_clusters(name, found[name], arms))

    def _figures(self, kinds: Kinds) -> Figures:
        targeted = kinds[0].figure(self._clusters)
        same = len(kinds) > 1 and not kinds[2].influences
        return (
            Figures(targeted, targeted, Figure(0.0, 0.0, 0.0))
            if same
            else Figures(targeted, *(each.figure(self._clusters) for each in kinds[1:]))
        )
