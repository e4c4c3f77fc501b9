"""The curves, products and changes of slope that an effect's residuals call for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from trcd_asp.regression.family import Family
from trcd_asp.regression.scores import Asked, Singles, Stack, notable
from trcd_asp.regression.screen import Screen
from trcd_asp.regression.shapes import ROWS_PER_COLUMN, Shape, curve, product, shape_columns
from trcd_asp.regression.stepwise import Allowed, Chosen, Stepwise
from trcd_asp.regression.whitening import slices

MOST_CELLS = 300_000
FEWEST_ROWS = 2_000
"""A larger screen is thinned to so many cells, but keeps so many rows."""

MOST_PRODUCTS = 1e9
"""Rows times pairs of columns times effects. Past it, one factor of a product must be a cause already."""

WIDEST = 50
"""No bend is sought for an effect with more columns of labels: each would take as many degrees of freedom."""

MOST_BENDS = 6
ROUNDS = 3
REGIMES = 12
"""A change of slope is first sought between so many stretches of time."""

LENIENCE = 20
"""The scan's statistic is cautious, so it admits a bend at this multiple of the level."""

FEWEST_STEPS, AGAIN = 4, 0.05
"""If at most one row in so many is scanned, a doubtful bend must reach this level on as many others."""

_Found = Iterator[tuple[int, Shape, float]]
"""The number of a look, a bend and its p-value."""


class Look(NamedTuple):
    """A family with its best terms among those `allowed`, each of which was worth the price of this level."""

    family: Family
    chosen: Chosen
    level: float
    allowed: Allowed = lambda _: True


class _Trial(NamedTuple):
    look: Look
    noise: Singles
    causes: list[int]


class BendScan:
    """Score tests of all bends at once, with White's variance. They choose which ones a search sees."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._step = max(screen.length // max(MOST_CELLS // screen.width, FEWEST_ROWS), 1)
        self._rows = slice(None, None, self._step)
        self._time = screen.designs.regressors.layout(screen.item)[1][self._rows]
        effects = sum(
            len(screen.columns[place]) for place, each in enumerate(screen.variables) if each.canonical
        )
        self._all_pairs = len(self._time) * screen.width**2 * effects <= MOST_PRODUCTS

    def grown(self, looks: Sequence[Look]) -> list[Look]:
        """Each with the bends that are worth their price."""
        return [self._grown(look, found) for look, found in zip(looks, self._scan(looks), strict=True)]

    def _grown(self, look: Look, found: Sequence[Shape]) -> Look:
        places, (family, chosen, level, allowed) = self._screen.places, look
        for later in range(ROUNDS):
            found = self._scan([Look(family, chosen, level, allowed)])[0] if later else found
            if not (new := [bend for bend in found if bend not in family.bends][:MOST_BENDS]):
                break
            family = family.but(bends=[*family.bends, *new])

            def usable(term: int, family: Family = family) -> bool:
                members = [places[each] for each in family.variables([term])] or [term]
                return all(map(allowed, members))

            before, chosen = chosen, Stepwise(family.moments, family.prices(level)).polished(usable, chosen)
            if chosen == before:
                break
        return Look(family, chosen, level, allowed)

    def _scan(self, looks: Sequence[Look]) -> list[list[Shape]]:
        """The bends that the residuals of each call for, the clearest first."""
        trials = {number: trial for number, look in enumerate(looks) if (trial := self._trial(look))}
        found: list[dict[Shape, float]] = [{} for _ in looks]
        for number, bend, p_value in (
            chain(self._curves(trials), self._products(trials), self._changes(trials)) if trials else ()
        ):
            found[number][bend] = p_value
        return [
            [bend for _, bend in sorted((p, bend) for bend, p in some.items() if self._holds(look, bend, p))]
            for look, some in zip(looks, found, strict=True)
        ]

    def _trial(self, look: Look) -> _Trial | None:
        widths = look.family.moments.widths[: len(self._screen.places)].tolist()
        causes = [c for c in look.family.causes if c < len(widths) and widths[c] and look.allowed(c)]
        if not (causes and 0 < look.family.moments.width <= WIDEST):
            return None
        noise = look.family.noise(look.chosen, self._rows).astype(np.float32)
        return _Trial(look, noise, causes) if np.vdot(noise, noise) >= 1e-9 * noise.size else None

    def _holds(self, look: Look, bend: Shape, p_value: float) -> bool:
        """Where most rows were passed over, a doubtful bend must show again on others before all are read."""
        level = look.level / look.family.rivals(bend.kind)
        if p_value < level / LENIENCE or self._step < FEWEST_STEPS or p_value >= LENIENCE * level:
            return p_value < LENIENCE * level
        rows = slice(self._step // 2, None, self._step)
        columns = shape_columns(self._screen.designs.regressors, bend, rows)
        noise = look.family.noise(look.chosen, rows)
        statistics = (columns @ noise.T) ** 2 / (columns**2 @ (noise**2).T + 1e-20)
        return bool(chdtrc(statistics.size, statistics.sum()) < AGAIN)

    def _curves(self, trials: Mapping[int, _Trial]) -> _Found:
        ones = Stack(np.ones((1, len(self._time))), [range(1)])
        asked = {number: _asked(trial, [0], "curve") for number, trial in trials.items()}
        for number, cause, _, p_value in notable(self._curve_columns, ones, asked):
            yield number, Shape("curve", (self._screen.variables[cause],)), p_value

    def _products(self, trials: Mapping[int, _Trial]) -> _Found:
        def partners(trial: _Trial) -> list[int]:
            variables = trial.look.family.variables(trial.look.chosen)
            return trial.causes if self._all_pairs else [self._screen.places[each] for each in variables]

        asked = {number: _asked(trial, partners(trial), "product") for number, trial in trials.items()}
        for number, cause, partner, p_value in notable(self._lines, self._lines, asked):
            if cause != partner or len(self._screen.columns[cause]) == 1:
                yield number, product(self._screen.variables[cause], self._screen.variables[partner]), p_value

    def _changes(self, trials: Mapping[int, _Trial]) -> _Found:
        columns, varies = self._screen.columns, self._screen.designs.regressors.varies
        asked = {
            number: _asked(
                trial._replace(causes=[each for each in trial.causes if len(columns[each]) == 1]),
                [*range(len(self._steps.columns))],
                "change",
            )
            for number, trial in trials.items()
            if len(trial.noise) == 1 and varies(trial.look.family.effect)
        }
        least: dict[tuple[int, int], float] = {}
        for number, cause, _, p_value in notable(self._lines, self._steps, asked) if asked else ():
            least[number, cause] = min(p_value, least.get((number, cause), 1))
        for (number, cause), p_value in least.items():
            start = self._start(self._lines.values[columns[cause][0]], trials[number].noise[0])
            yield number, Shape("change", (self._screen.variables[cause],), start), p_value

    @cached_property
    def _lines(self) -> Stack:
        values = np.concatenate([each[:, self._rows] for each in self._screen.blocks], dtype=np.float32)
        return Stack(values, self._screen.columns)

    @cached_property
    def _curve_columns(self) -> Stack:
        """Of all variables. An alias has none."""
        rows = self._rows
        blocks = [
            curve(part.values[: None if twin == place else 0, rows], part.present[rows])
            for place, (part, twin) in enumerate(zip(self._screen.parts, self._screen.twins, strict=True))
        ]
        return Stack(np.concatenate(blocks, dtype=np.float32), [*slices(blocks)])

    @cached_property
    def _steps(self) -> Stack:
        """Centred steps in time."""
        starts = np.unique(self._time[np.arange(1, REGIMES) * len(self._time) // REGIMES])
        steps = self._time >= starts[starts > self._time[0], None]
        return Stack(steps - steps.mean(axis=1, keepdims=True), [*slices(steps[:, None])])

    def _start(self, cause: Singles, noise: Singles) -> int:
        """The period at which a change of slope explains most."""
        periods, codes = np.unique(self._time, return_inverse=True)
        cross, spread = (np.bincount(codes, cause * each).cumsum() for each in (noise, cause))
        share = np.clip(spread[:-1] / spread[-1], 1 / REGIMES, 1 - 1 / REGIMES)
        return int(periods[1 + np.argmax((cross[:-1] - share * cross[-1]) ** 2 / (share * (1 - share)))])


def _asked(trial: _Trial, factors: Sequence[int], kind: str) -> Asked:
    level = LENIENCE * trial.look.level / trial.look.family.rivals(kind)
    largest = trial.look.family.moments.rows / ROWS_PER_COLUMN if kind == "product" else np.inf
    return Asked(trial.noise, np.array(trial.causes, int), factors, level, max(largest, len(trial.noise)))
