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
from trcd_asp.learning.result import Result
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.regression.shapes import line
from trcd_asp.regression.whitening import beyond, orthonormal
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
    designs, causes = test.designs, [cause for cause, effect in model.dependencies if effect == y]
    rows = np.logical_and.reduce([designs.regressors[each].usable for each in (y, *causes)])
    frame, terms = test.holding.context([], y, causes, rows, test.survey.needs(y).held)
    space = designs.space(frame)
    basis = orthonormal(designs.matrix(frame, [*terms, *map(line, causes)], causes), space.count)
    noise = orthonormal(beyond(basis, designs.columns(frame, line(y))), space.count)
    for x in xs:
        cause = beyond(basis, designs.within(frame, designs.regressors[x].values))
        cross = orthonormal(cause, 1e3 * space.count) @ noise.T
        if cross.size and (p_value := chdtrc(cross.size, space.free * np.vdot(cross, cross))) < LIKELY:
            yield float(p_value), Dependency(x, y)
