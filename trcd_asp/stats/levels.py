"""Slowly moving hidden levels, such as talent or age, as rival models of one equation.

A regression on observed values mimics such a level m by stacks of lags and by proxies. Each place where it
can hide is one more term for the criterion, and makes no edge.

- In the effect, y = b'x + m + e. The best guess of m is a smoothed mean of the instance's earlier residuals
  y - b'x (Muth 1960). A link has one for each participant too.
- Behind a cause that is a noisy reading, x = m + e, where y = b m. Given other variables z, the mean of y is
  b E[m | x, z], which lies between b x and b E[x | z]. So the one column E[x | z] stands for all proxies.
  This is regression calibration.
"""

from collections.abc import Collection, Sequence

import numpy as np

from trcd_asp.model.paths import Variable
from trcd_asp.stats.absorb import INSTANCE, PERIOD
from trcd_asp.stats.criterion import Chosen, Selection
from trcd_asp.stats.equations import Equations
from trcd_asp.stats.least_squares import coefficients, orthonormal, residuals
from trcd_asp.stats.pasts import smoothed_pasts
from trcd_asp.stats.settings import FEWEST_ROWS, ROUNDS, SLOW
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import Guess, Term, line


def may_be_noisy(equations: Equations, attribute: Variable) -> bool:
    """Whether its smoothed past adds to its last value, as it does for a reading of something slow."""
    frame = equations.frame
    if not (frame.timed and frame[attribute].is_number):
        return False
    last, slow = (smoothed_pasts(frame, attribute, decay)[0] for decay in (0, SLOW))
    rows = frame[attribute].present & (frame.before(1) >= 0) & frame[attribute].present[frame.before(1)]
    if np.count_nonzero(rows) < FEWEST_ROWS:
        return False
    groupings = [each for each in (INSTANCE, PERIOD) if each in equations.groupings or each == PERIOD]
    space = Space(frame.where(rows), (*groupings,) if frame.instance.any() else ())
    columns = space.absorb(np.concatenate([frame[attribute].values, slow, last])[:, rows])
    now, past = (orthonormal(residuals(columns[[at]], orthonormal(columns[2:]))) for at in (0, 1))
    return bool((now @ past.T).sum() * max(space.free, 0) ** 0.5 > equations.criterion.base**0.5)


class LevelRivals:
    """Of one effect's equation, which may read the `allowed` variables."""

    def __init__(self, equations: Equations, effect: Variable, allowed: Collection[Variable]) -> None:
        self._equations, self._effect, self._allowed = equations, effect, allowed
        self._gram, self._frame = equations.gram, equations.frame

    def best(self, chosen: Chosen, noisy: Collection[Variable]) -> Chosen:
        """These terms, or a rival that costs less. Only the `noisy` attributes may be readings."""
        if not (self._frame.timed and self._frame[self._effect].is_number):
            return chosen
        terms, losses = self._gram.terms, self._equations.selection(self._effect)[chosen].losses
        for place in sorted(chosen, key=lambda place: -losses[place]):
            if place in chosen and terms[place].kind == "line" and terms[place].variables[0].owner in noisy:
                chosen = self._cheapest(chosen, self._with_reading(chosen, terms[place].variables[0]))
        # The effect's own past mimics a level best, so one search starts without it.
        others = Chosen(at for at in chosen if all(x.owner != self._effect for x in terms[at].variables))
        if others == chosen:
            return chosen
        return self._cheapest(chosen, self._with_level(others), self._with_level(chosen))

    def _with_level(self, fit: Chosen) -> Chosen | None:
        """The slopes change as the level's mimics leave, so it is guessed twice."""
        terms = self._gram.terms
        for _ in range(2):
            rest = Chosen(at for at in fit if terms[at].kind != "level")
            levels = self._places(self._levels([terms[at] for at in sorted(rest)]))
            fit = self._refit(rest | levels)
            if not fit & levels:
                return None
        slopes = self._slopes(fit)
        return fit if all(slopes[at] > 0 for at in fit & levels) else None

    def _with_reading(self, fit: Chosen, cause: Variable) -> Chosen | None:
        """The search starts without any other cause that could be a proxy."""
        terms, own = self._gram.terms, self._equations.places[cause]
        readings = {cause, *(terms[at].variables[0] for at in fit if terms[at].kind == "reading")}
        expected = self._places([self._expected(fit, cause)])
        fit = self._refit(expected.union(at for at in fit if readings.issuperset(terms[at].variables)))
        slopes = self._slopes(fit)
        return fit if any(slopes.get(own, 0) * slopes[at] > 0 for at in fit & expected) else None

    def _levels(self, terms: Sequence[Term]) -> list[Term]:
        """The slopes b are fitted in turn with the levels that they give: extended least squares."""
        space, lines = self._gram.space, [term for term in terms if term.kind == "line"]
        variables = [self._effect, *(term.variables[0] for term in lines)]
        decays = [SLOW] if INSTANCE in space.groupings else [SLOW, 1]
        smoothed = np.concatenate(
            [np.hstack([smoothed_pasts(self._frame, z, decay) for z in variables]) for decay in decays]
        )
        own, pasts = smoothed[:, 0], smoothed[:, 1:]
        inputs = np.concatenate([space.matrix(dict.fromkeys([*lines, *terms])), self._gram.held])
        levels = np.zeros_like(own)
        for _ in range(ROUNDS):
            slopes = coefficients(space[line(self._effect)], np.concatenate([inputs, space.within(levels)]))
            levels = own - slopes[0, : pasts.shape[1]] @ pasts
        return [Term("level", (), Guess(each[None])) for each in levels]

    def _expected(self, fit: Chosen, cause: Variable) -> Term:
        """E[x | z], where z predicts the cause or the effect, and shares none of the cause's noise.

        The fit's variables a period before join z. Else it could pass for a sum of real, lasting causes.
        """
        equations, space = self._equations, self._gram.space

        def is_apart(z: Variable, earlier: int = 0) -> bool:
            if cause.owner == self._effect and not z.path.lag + earlier:
                return False  # what shows the effect's own level now is tied to the effect by an edge
            return (z.owner, z.path.lag + earlier) != (cause.owner, cause.path.lag)

        prices = equations.selection(self._effect).prices.copy()
        prices[len(equations.variables) :] = np.inf
        predictors = Selection(self._gram, equations.places[cause], prices).best(
            equations.reading(lambda z: z in self._allowed and is_apart(z))
        )
        inputs = np.concatenate(
            [space.raw(line(z)) for z in equations.variables_in(fit | predictors) if is_apart(z)]
            + [smoothed_pasts(self._frame, z, 0)[0] for z in equations.variables_in(fit) if is_apart(z, 1)]
        )
        present = self._frame[cause].present
        inputs = (inputs - inputs[:, present].mean(axis=1, keepdims=True)) * present
        weights = coefficients(space[line(cause)], np.concatenate([space.within(inputs), self._gram.held]))
        return Term("reading", (cause,), Guess(weights[:, : len(inputs)] @ inputs))

    def _places(self, terms: Sequence[Term]) -> Chosen:
        self._gram.extend(terms)
        return Chosen(self._gram.places[term] for term in terms if self._gram.ranks[self._gram.places[term]])

    def _refit(self, start: Chosen) -> Chosen:
        reads = self._equations.reading(self._allowed.__contains__)
        return self._equations.selection(self._effect).polished(lambda at: at in start or reads(at), start)

    def _slopes(self, fit: Chosen) -> dict[int, float]:
        """Of each term's first column."""
        gram = self._gram
        inputs = [column for place in sorted(fit) for column in gram.columns[place]]
        target = gram.starts[self._equations.places[self._effect]]
        slopes = np.linalg.lstsq(gram.matrix[np.ix_(inputs, inputs)], gram.matrix[inputs, target])[0]
        return {place: float(slopes[inputs.index(gram.starts[place])]) for place in fit}

    def _cheapest(self, *fits: Chosen | None) -> Chosen:
        found = (each for each in fits if each is not None)
        return min(found, key=self._equations.selection(self._effect).cost)
