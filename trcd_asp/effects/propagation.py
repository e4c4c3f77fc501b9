"""Sending a change through the real skeleton, and finding how the result moves with each coefficient.

All periods are changed at once, and kept apart by the age of the change. The first experiment changes every
row, which gives the overall effect. In the others each row is changed with a random sign. A base row's
response times the signs of its own set then keeps only what that set did, which gives the targeted effect
(Hutchinson 1989). The gradients come from one pass backwards through the same stages.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from trcd_asp.effects.aggregation import Aggregation
from trcd_asp.effects.equation import Equation, Response
from trcd_asp.effects.plan import Plan
from trcd_asp.effects.quantity import Quantity
from trcd_asp.effects.treatment import Contrast, amounts, everyone
from trcd_asp.errors import InputError
from trcd_asp.model.paths import Variable
from trcd_asp.stats.covariance import Spread
from trcd_asp.stats.frame import Frames
from trcd_asp.stats.least_squares import Mask
from trcd_asp.stats.settings import FEWEST_CLUSTERS, MOST_CELLS, PROBES, RANK_TOLERANCE, SMALLEST_SAMPLE
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Floats, Integers

Changes = dict[tuple[Variable, int], Floats]
"""For an attribute at an age: its amounts by rows by experiments."""
Stage = tuple[Equation, int]
"""An equation at an age."""
World = dict[Stage, Floats]
"""How far the causes' lines of each curved equation lie from their observed values."""

_KINDS = np.array([[1.0, 0], [0, 1], [-1, 1]])
"""The targeted, overall and spillover effects, in terms of the first two."""


class Propagation:
    """Curves act through their secants between the two worlds of the overall change.

    `population` marks base rows. A `repeated` change is made at every age, and must cross no link.
    """

    def __init__(
        self,
        frames: Frames,
        plan: Plan,
        stages: Sequence[Stage],
        contrast: Contrast,
        population: Mask | None,
        repeated: bool,
    ) -> None:
        self._plan, self._stages, self._contrast = plan, stages, contrast
        self.curved = any(equation.curved for equation, _ in stages)
        self._origins = [(plan.x.owner, age) for age in range(plan.after + 1 if repeated else 1)]
        self._aggregation = cache(partial(Aggregation, frames.source))
        observed = amounts(everyone(frames, plan.x.path.item), plan.x.owner)
        before = np.zeros_like(observed)
        if contrast.start is not None:  # a missing value counts as the mean
            mean = np.nanmean(observed, axis=1, keepdims=True)
            before = contrast.start[:, None] - np.where(np.isnan(observed), mean, observed)
        self._low = {} if contrast.start is None else self._world(before)
        self._high = self._world(before + contrast.step[:, None])
        reached = self._aggregation(plan.x).size > 0
        start = np.flatnonzero(reached if population is None else reached & population)
        self._readings = _followed(start, frames.source.data.tables[plan.y.path.base].shifted(1), plan.after)
        self._gradients = {
            each: np.zeros((plan.after + 1, 2, *each.fit.coefficients.shape)) for each, _ in stages
        }
        """Delays by (targeted, overall) by the equation's coefficients."""
        self._means = self._run(observed.shape[1])
        """Delays by experiments: the overall effect, and then estimates of the targeted one."""

    def kinds(self, delays: Sequence[int]) -> tuple[Quantity, ...]:
        """The targeted, overall and spillover effects, summed over these delays."""
        overall, *targeted = self._means[delays].sum(axis=0)
        means, chance = np.array([np.mean(targeted), overall]), np.var(targeted, ddof=1) / len(targeted)
        found = []
        for kind in _KINDS:
            total = Quantity(
                float(kind @ means), simulation=(Spread(chance * kind[0] ** 2, len(targeted) - 1),)
            )
            for equation, gradients in self._gradients.items():
                both = gradients[delays].sum(axis=0)
                gradient = np.tensordot(kind, both, 1)
                if np.vdot(gradient, gradient) > RANK_TOLERANCE * np.vdot(both, both):
                    total += equation.quantity(0.0, gradient)
            found.append(total if total.influences else Quantity())
        return tuple(found)

    def _run(self, rows: int) -> Floats:
        plan, count = self._plan, 0
        if plan.crosses_links(plan.after):
            count = int(np.clip(PROBES * SMALLEST_SAMPLE // rows, FEWEST_CLUSTERS - 1, 2 * PROBES))
        signs = np.c_[np.ones(rows), np.random.default_rng(0).choice([-1.0, 1.0], (count, rows)).T]
        own, size = self._aggregation(plan.x).totals(signs), self._aggregation(plan.x).size
        own[:, 0] = 1
        # Dividing by what the signs really came to makes the direct effect exact.
        squares = own**2 / np.maximum(size, 1)[:, None]
        squares[:, 0] = 1
        parts = np.array([squares[start].sum(axis=0) for start, _ in self._readings])
        totals = np.c_[parts[:, 0], parts[:, 1:].sum(axis=1, keepdims=True).repeat(count, axis=1)]
        kinds = np.array([np.arange(count + 1) >= min(count, 1), np.arange(count + 1) == 0], float)
        sums, width = np.zeros_like(totals), max(MOST_CELLS // (max(rows, len(own)) * len(totals)), 1)
        for first in range(0, count + 1, width):
            block = slice(first, first + width)
            changes = self._forward(self._contrast.step[:, None, None] * signs[:, block], self._respond)
            weights: list[Changes] = []
            for delay, (start, end) in enumerate(self._readings):
                weight, node = np.zeros((1, *own[:, block].shape)), (plan.y, plan.x.path.lag + delay)
                weight[0, end] = own[start, block] / totals[delay, block]
                weights.append({node: weight})
                sums[delay, block] = (weight * changes.get(node, 0)).sum(axis=(0, 1))
            self._backward(changes, weights, kinds[:, block])
        # Each estimate of the targeted effect is the ratio of all, plus its own departure from that ratio.
        targeted = sums @ kinds[0, :, None]
        departures = count * (sums - targeted * parts / totals)[:, 1:] if count else np.zeros((len(sums), 2))
        return np.asarray(np.c_[sums[:, 0], targeted + departures])

    def _world(self, change: Floats) -> World:
        """Where this change of all rows leads."""
        world: World = {}

        def respond(stage: Stage, moved: Floats) -> Floats:
            if stage[0].curved:
                world[stage] = moved[:, stage[0].frame.rows, 0]
            return _times(_slopes(stage[0], _secants(stage, {}, world)), moved)

        if self.curved:
            self._forward(change[:, :, None], respond)
        return world

    def _respond(self, stage: Stage, moved: Floats) -> Floats:
        return _times(_slopes(stage[0], _secants(stage, self._low, self._high)), moved)

    def _forward(self, start: Floats, respond: Callable[[Stage, Floats], Floats]) -> Changes:
        changes = dict.fromkeys(self._origins, start)
        for equation, age in self._stages:
            node = equation.recipe.effect, age
            changes[node] = changes.get(node, 0) + respond(
                (equation, age), self._moved(changes, equation, age)
            )
        return changes

    def _moved(self, changes: Changes, equation: Equation, age: int) -> Floats:
        """The changes in the lines of an equation's causes."""
        moved = np.zeros((equation.width, len(equation.frame.table), changes[self._origins[0]].shape[2]))
        for cause, place in equation.places.items():
            if (source := (cause.owner, age - cause.path.lag)) in changes:
                reached = self._aggregation(cause).forward(changes[source])
                moved[place] = np.tensordot(equation.scaling(cause), reached, 1)
        return moved

    def _backward(self, changes: Changes, weights: list[Changes], kinds: Floats) -> None:
        """Add to the gradients. `weights` say, for each delay, what each change is worth to the outcome."""
        for stage in reversed(self._stages):
            equation, age = stage
            moved, secants = self._moved(changes, equation, age), _secants(stage, self._low, self._high)
            # Where the first world is the observed one, an error in a coefficient moves only the second.
            tangents = _secants(stage, self._high, self._high) if self._contrast.start is None else secants
            slopes = _slopes(equation, tangents).transpose(1, 0, 2)
            for weight, gradient in zip(weights, self._gradients[equation], strict=True):
                worth = weight.pop((equation.recipe.effect, age), None)
                if worth is None:
                    continue
                if not secants:
                    gradient += np.tensordot(worth * kinds[:, None, None], moved, ((2, 3), (1, 2)))
                for secant, column in zip(secants, moved, strict=False):
                    exposure = np.moveaxis((worth * column) @ kinds.T, 2, 0)
                    gradient += equation.gradient(secant, _gathered(equation, exposure))
                passed = _times(slopes, worth)
                for cause, place in equation.places.items():
                    source = (cause.owner, age - cause.path.lag)
                    if source in changes and source != self._origins[0]:
                        reached = np.tensordot(equation.scaling(cause).T, passed[place], 1)
                        weight[source] = weight.get(source, 0) + self._aggregation(cause).backward(reached)


def _followed(start: Integers, later: Integers, after: int) -> list[tuple[Integers, Integers]]:
    """For each delay, those base rows whose instances have a row so much later, and those rows."""
    readings = [(start, start)]
    for _ in range(after):
        start, end = readings[-1][0], later[readings[-1][1]]
        readings.append((start[end >= 0], end[end >= 0]))
    if not len(readings[-1][0]):
        raise InputError(f"after is too large: no instance is followed for {counted(after, 'period')}")
    return readings


def _times(slopes: Floats, changes: Floats) -> Floats:
    """Outputs by inputs by rows (or one row), times inputs by rows by experiments."""
    if slopes.shape[2] == 1:
        return np.tensordot(slopes[:, :, 0], changes, 1)
    return np.asarray(np.einsum("oin,ine->one", slopes, changes))


def _secants(stage: Stage, low: World, high: World) -> list[Response]:
    equation = stage[0]
    still = np.zeros((equation.width, len(equation.frame)))
    return [*equation.secants(low.get(stage, still), high.get(stage, still))] if equation.curved else []


def _slopes(equation: Equation, secants: list[Response]) -> Floats:
    """Outputs by lines by rows. A row that the equation could not use gets the mean."""
    if not secants:
        return equation.fit.coefficients[:, :, None]
    fitted = np.stack([each.slopes for each in secants], axis=1)
    slopes = fitted.mean(axis=2, keepdims=True).repeat(len(equation.frame.table), axis=2)
    slopes[:, :, equation.frame.rows] = fitted
    return np.asarray(slopes)


def _gathered(equation: Equation, exposure: Floats) -> Floats:
    """The transpose of that: the other rows' exposure is shared among the equation's own."""
    own = exposure[..., equation.frame.rows]
    return np.asarray(own + (exposure.sum(axis=-1) - own.sum(axis=-1))[..., None] / len(equation.frame))
