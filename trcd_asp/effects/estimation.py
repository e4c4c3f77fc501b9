"""The effect under one model: identify, fit, propagate, and weigh the doubt."""

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.citests.statistic import rounded
from trcd_asp.effects.clusters import clusters_of
from trcd_asp.effects.equation import Equation
from trcd_asp.effects.identification import Recipe, identify
from trcd_asp.effects.propagation import Propagation, Response
from trcd_asp.effects.result import Estimates, Figure, Figures
from trcd_asp.effects.routes import Routes
from trcd_asp.effects.treatment import Contrast
from trcd_asp.stats.covariance import Spread, sandwich
from trcd_asp.stats.settings import RANK_TOLERANCE
from trcd_asp.tables.dataset import Floats

_KINDS = np.array([[1.0, 0], [0, 1], [-1, 1]])
"""The targeted, overall and spillover effects, in terms of the first two."""


class Estimator(NamedTuple):
    test: RegressionTest
    contrasts: Sequence[Contrast]

    def __call__(self, routes: Routes) -> list[Estimates]:
        """One for each contrast."""
        scheme = identify(routes)

        @cache
        def fitted(recipe: Recipe) -> Equation:
            causes = (*recipe.carriers, *recipe.given)
            echoed = any(routes.feeds_back(recipe.effect, cause) for cause in causes)
            return Equation(
                self.test.frames,
                recipe,
                self.test.kinds,
                echoed,
                straight=any(each.far for each in self.contrasts),
            )

        equations = [[*map(fitted, recipes)] for recipes in scheme.recipes]
        used = tuple(map(str, dict.fromkeys(each for some in equations for each in some)))
        delays, answers = np.eye(len(routes.ages)), []
        for contrast in self.contrasts:
            send = partial(Propagation, self.test.frames, routes, contrast=contrast)
            response = send(equations).run()
            steps = tuple(_figures(response, each, scheme.whole) for each in delays)
            if len(steps) == 1:
                lasting = steps[0]
            elif contrast.start is None or routes.x.owner not in routes.carriers:
                lasting = _figures(response, delays.sum(axis=0), scheme.whole)
            elif scheme.method == "adjustment":
                lasting = Figures()
            else:
                # A treatment that is held at one value no longer follows its own causes.
                others = [
                    [each for each in some if each.recipe.effect != routes.x.owner] for some in equations
                ]
                lasting = _figures(send(others).run(), delays.sum(axis=0), scheme.whole)
            answers.append(Estimates(steps, lasting, scheme.method, used))
        return answers


def _figures(response: Response, delays: Floats, whole: bool) -> Figures:
    """For a weighted sum of the delays."""
    overall, *targeted = delays @ response.means
    means, chance = np.array([np.mean(targeted), overall]), np.var(targeted, ddof=1) / len(targeted)
    gradients = {each: np.tensordot(delays, gradient, 1) for each, gradient in response.gradients.items()}
    figures = []
    for kind in _KINDS if whole else _KINDS[:1]:
        parts, clusters = [], {}
        for equation, both in gradients.items():
            gradient = np.tensordot(kind, both, 1)
            if np.abs(gradient).max(initial=0) > RANK_TOLERANCE**0.5 * np.abs(both).max(initial=0):
                parts += equation.influences(gradient)
                frame = equation.frame
                clusters[frame.item] = [
                    *frame.keep(clusters_of, partial(clusters_of, frame.source, frame.item)).values()
                ]
        if not parts:
            figures.append(Figure(0.0, 0.0, 0.0))
            continue
        spread = Spread.of_sum([sandwich(parts, clusters), Spread(chance * kind[0] ** 2, len(targeted) - 1)])
        reach = max(float(np.linalg.norm(each.weights) * np.linalg.norm(each.noise)) for each in parts)
        figures.append(_figure(float(kind @ means), spread.margin, reach))
    return Figures(*figures)


def _figure(estimate: float, margin: float, reach: float) -> Figure:
    # A confounder that explains the share r of both sides moves the estimate by reach * r / sqrt(1 - r).
    share = 2 / (1 + math.sqrt(1 + 4 * (reach / estimate) ** 2)) if estimate else 0.0
    return Figure(*map(rounded, (estimate, estimate - margin, estimate + margin, share)))
