"""Sending a change through the real skeleton, and finding how the result moves with each coefficient.

All periods are changed at once, and kept apart by the age of the change. The first experiment changes every
row, which gives the overall effect. In the others each row is changed with a random sign. A base row's
response times the signs of its own set then keeps only what that set did, which gives the targeted effect.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from trcd_asp.effects.conduit import Conduit
from trcd_asp.effects.equation import Equation, Secant, amounts, everyone
from trcd_asp.effects.routes import Routes
from trcd_asp.effects.treatment import Contrast
from trcd_asp.errors import InputError
from trcd_asp.model.paths import Variable
from trcd_asp.stats.frame import Frames
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Floats, Integers

FEWEST_SIGNS, MOST_SIGNS = 4, 32
CELLS = 100_000
"""Experiments with random signs are run, within those bounds, until they have covered so many rows."""

HELD_CELLS = 1_500_000
"""Rows times experiments times delays that are run at once."""

Changes = dict[tuple[Variable, int], Floats]
"""For an attribute at an age: its amounts by rows by experiments."""
Stage = tuple[Equation, int]
"""An equation at an age."""


class Response(NamedTuple):
    """The mean change in the outcome, as arrays of delays by experiments."""

    means: Floats
    """The overall effect, and then estimates of the targeted one."""
    gradients: dict[Equation, Floats]
    """Delays by (targeted, overall) by the equation's coefficients."""


class Propagation:
    """Bends act through their slopes between the two worlds of the overall change."""

    def __init__(
        self,
        frames: Frames,
        routes: Routes,
        equations: Sequence[Sequence[Equation]],
        contrast: Contrast,
    ) -> None:
        self._routes, self._contrast = routes, contrast
        self._stages = [(equation, age) for age, some in enumerate(equations) for equation in some]
        self._conduit = cache(partial(Conduit, frames.source))
        self._observed = amounts(everyone(frames, routes.x.path.item), routes.x.owner)
        self._readings = self._follow(frames.source.data.tables[routes.y.path.base].shifted(1))
        before = None if contrast.start is None else self._towards(contrast.start)
        self._low = self._world(before)
        self._high = self._world(contrast.step[:, None] + (0 if before is None else before))

    def run(self) -> Response:
        rows, rng = self._observed.shape[1], np.random.default_rng(0)
        count = int(np.clip(CELLS // rows, FEWEST_SIGNS, MOST_SIGNS)) * self._routes.linked
        signs = np.c_[np.ones(rows), rng.choice([-1.0, 1.0], (rows, count))]
        own, size = self._conduit(self._routes.x).totals(signs), self._conduit(self._routes.x).size
        own[:, 0] = 1
        # Dividing by what the signs really came to makes the direct effect exact.
        squares = own**2 / np.maximum(size, 1)[:, None]
        squares[:, 0] = 1
        totals = np.array([squares[start].sum(axis=0) for start, _ in self._readings])
        totals[:, 1:] = totals[:, 1:].sum(axis=1, keepdims=True)
        kinds = np.array([np.arange(count + 1) >= min(count, 1), np.arange(count + 1) == 0], float)
        gradients = {
            each: np.zeros((len(totals), 2, *each.fit.coefficients.shape)) for each, _ in self._stages
        }
        sums, width = np.zeros_like(totals), max(HELD_CELLS // (max(rows, len(own)) * len(totals)), 1)
        for first in range(0, count + 1, width):
            block = slice(first, first + width)
            changes = self._forward(self._contrast.step[:, None, None] * signs[:, block], self._respond)
            weights: list[Changes] = []
            for delay, (age, (start, end)) in enumerate(zip(self._routes.ages, self._readings, strict=True)):
                weight = np.zeros((1, *own[:, block].shape))
                weight[0, end] = own[start, block] / totals[delay, block]
                weights.append({(self._routes.y, age): weight})
                sums[delay, block] = (weight * changes.get((self._routes.y, age), 0)).sum(axis=(0, 1))
            self._backward(changes, weights, kinds[:, block], gradients)
        # Each estimate of the targeted effect is the ratio of all, plus its own departure from that ratio.
        shares = np.array([squares[start, 1:].sum(axis=0) for start, _ in self._readings]) / totals[:, 1:]
        targeted = sums @ kinds[0, :, None]
        departures = count * (sums[:, 1:] - targeted * shares) if count else np.zeros((len(sums), 2))
        return Response(np.c_[sums[:, 0], targeted + departures], gradients)

    def _follow(self, later: Integers) -> list[tuple[Integers, Integers]]:
        """For each delay, the base rows whose set is not empty, and their instances' rows so much later."""
        start = np.flatnonzero(self._conduit(self._routes.x).size)
        readings = [(start, start)]
        for delay in range(1, len(self._routes.ages)):
            start, end = readings[-1][0], later[readings[-1][1]]
            readings.append((start[end >= 0], end[end >= 0]))
            if not len(readings[-1][0]):
                raise InputError(
                    f"after is too large: no instance is followed for {counted(delay, 'period')}"
                )
        return readings

    def _towards(self, values: Floats) -> Floats:
        """The change that sets each row to these amounts. A missing value counts as the mean."""
        mean = np.nanmean(self._observed, axis=1, keepdims=True)
        return np.asarray(values[:, None] - np.where(np.isnan(self._observed), mean, self._observed))

    def _world(self, change: Floats | None) -> dict[Stage, Floats]:
        """How far this change of all rows moves the carried columns of each curved equation, on its rows."""
        moves: dict[Stage, Floats] = {}

        def respond(stage: Stage, moved: Floats) -> Floats:
            if stage[0].curved:
                moves[stage] = moved[:, stage[0].frame.rows, 0]
            return _times(_slopes(stage[0], _secants(stage, {}, moves)), moved)

        if change is not None and any(equation.curved for equation, _ in self._stages):
            self._forward(np.broadcast_to(change, self._observed.shape)[:, :, None], respond)
        return moves

    def _respond(self, stage: Stage, moved: Floats) -> Floats:
        return _times(_slopes(stage[0], _secants(stage, self._low, self._high)), moved)

    def _forward(self, start: Floats, respond: Callable[[Stage, Floats], Floats]) -> Changes:
        changes = {(self._routes.x.owner, 0): start}
        for equation, age in self._stages:
            changes[equation.recipe.effect, age] = respond(
                (equation, age), self._moved(changes, equation, age)
            )
        return changes

    def _moved(self, changes: Changes, equation: Equation, age: int) -> Floats:
        """The changes in an equation's carried inputs."""
        moved = np.zeros(
            (equation.carried, len(equation.frame.table), changes[self._routes.x.owner, 0].shape[2])
        )
        for cause in equation.recipe.carriers:
            if (source := (cause.owner, age - cause.path.lag)) in changes:
                moved[equation.places[cause]] = np.tensordot(
                    equation.scaling(cause), self._conduit(cause).forward(changes[source]), 1
                )
        return moved

    def _backward(
        self, changes: Changes, weights: list[Changes], kinds: Floats, gradients: dict[Equation, Floats]
    ) -> None:
        """Add to the gradients. `weights` say, for each delay, what each change is worth to the outcome."""
        for equation, age in reversed(self._stages):
            node, moved = (equation.recipe.effect, age), self._moved(changes, equation, age)
            secants = tangents = _secants((equation, age), self._low, self._high)
            # Where the first world is the observed one, an error in a coefficient moves only the second.
            if self._contrast.start is None:
                tangents = _secants((equation, age), self._high, self._high)
            slopes = _slopes(equation, tangents).transpose(1, 0, 2)
            for weight, gradient in zip(weights, gradients[equation], strict=True):
                if node not in weight:
                    continue
                worth = weight.pop(node)
                if not secants:
                    gradient += np.tensordot(worth * kinds[:, None, None], moved, ((2, 3), (1, 2)))
                for column, secant in enumerate(secants):
                    exposure = np.moveaxis((worth * moved[column]) @ kinds.T, 2, 0)
                    gradient += equation.gradient(secant, _gathered(equation, exposure))
                passed = _times(slopes, worth)
                for cause in equation.recipe.carriers:
                    source = (cause.owner, age - cause.path.lag)
                    if source in changes and source != (self._routes.x.owner, 0):
                        back = self._conduit(cause).backward(
                            np.tensordot(equation.scaling(cause).T, passed[equation.places[cause]], 1)
                        )
                        weight[source] = weight.get(source, 0) + back


def _times(slopes: Floats, changes: Floats) -> Floats:
    """Outputs by inputs by rows (or one row), times inputs by rows by experiments."""
    if slopes.shape[2] == 1:
        return np.tensordot(slopes[:, :, 0], changes, 1)
    return np.asarray(np.einsum("oin,ine->one", slopes, changes))


def _secants(stage: Stage, low: dict[Stage, Floats], high: dict[Stage, Floats]) -> list[Secant]:
    """Of a curved equation, between two worlds."""
    equation = stage[0]
    if not equation.curved:
        return []
    still = np.zeros((equation.carried, len(equation.frame)))
    return equation.secants(low.get(stage, still), high.get(stage, still))


def _slopes(equation: Equation, secants: list[Secant]) -> Floats:
    """Outputs by carried columns by rows. A row that the equation could not use gets the mean."""
    if not secants:
        return equation.slopes[:, :, None]
    fitted = np.stack([each.slopes for each in secants], axis=1)
    slopes = fitted.mean(axis=2, keepdims=True).repeat(len(equation.frame.table), axis=2)
    slopes[:, :, equation.frame.rows] = fitted
    return np.asarray(slopes)


def _gathered(equation: Equation, exposure: Floats) -> Floats:
    """The transpose of that: the other rows' exposure is shared among the equation's own."""
    own = exposure[..., equation.frame.rows]
    return np.asarray(own + (exposure.sum(axis=-1) - own.sum(axis=-1))[..., None] / len(equation.frame))
