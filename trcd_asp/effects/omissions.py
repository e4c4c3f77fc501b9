"""The causes that a learned model may well have missed.

The learner keeps only what stands out among many candidates. A weak cause that it leaves out still carries
its part of an effect, and that part may be several standard errors.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from trcd_asp.citests.regression import RegressionTest
from trcd_asp.effects.routes import Routes
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.results.result import Result
from trcd_asp.stats.least_squares import orthonormal, residuals
from trcd_asp.stats.space import Space
from trcd_asp.stats.terms import flags, line
from trcd_asp.validation.assess import extensions

LIKELY = 0.1
"""A candidate with a lower p-value of its own may well be a cause."""

MOST_OMISSIONS = 4
"""For each attribute."""


def with_omissions(test: RegressionTest, result: Result, routes: Routes) -> Model:
    """The model with the treatment as a direct cause, the near misses, and the likeliest other candidates."""
    left_out = defaultdict[Variable, list[Variable]](list)
    for pair in sorted({*result.rejected, *result.unproposed} - routes.model.adjacencies):
        for x, y in pair.readings:
            if y in routes.until and routes.precedes(x, y):
                left_out[y].append(x)
    likely = [
        each
        for y, xs in left_out.items()
        for each in sorted(_likely(test, routes.model, xs, y))[:MOST_OMISSIONS]
    ]
    near = [Dependency(*trial[:2]) for trial in result.near_misses if trial.y in routes.until]
    model = routes.model
    for candidate in [Dependency(routes.x, routes.y), *near, *(each for _, each in sorted(likely))]:
        if candidate.adjacency not in model.adjacencies:
            model = next(extensions(model, candidate), model)
    return model


def _likely(
    test: RegressionTest, model: Model, xs: list[Variable], y: Variable
) -> Iterator[tuple[float, Dependency]]:
    """Those that add to the causes of `y`, each with its p-value were the rows independent."""
    causes = [cause for cause, effect in model.dependencies if effect == y]
    frame = test.frames.of([y]).complete([y, *causes])
    space = Space(frame, test.groupings(y, causes))
    basis = orthonormal(space.matrix([*map(line, causes), *flags(frame, causes)]))
    noise = orthonormal(residuals(space[line(y)], basis))
    for x in xs:
        cross = orthonormal(residuals(space[line(x)], basis)) @ noise.T
        if cross.size and (p_value := chdtrc(cross.size, space.free * np.vdot(cross, cross))) < LIKELY:
            yield float(p_value), Dependency(x, y)
