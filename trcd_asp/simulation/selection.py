"""Selection in a linear Gaussian process: values as they are given one value of each selected attribute."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsmr

from trcd_asp.model.paths import Variable
from trcd_asp.tables.dataset import Floats, Integers


class LinearEquation(NamedTuple):
    """How an attribute was drawn."""

    nodes: Integers
    """The ground node of each row."""
    noise: float
    causes: list[tuple[Variable, sparse.csr_array]]
    """Each with the weights of its rows in this attribute's rows."""


def select(
    values: Mapping[Variable, Floats],
    equations: Mapping[Variable, LinearEquation],
    selected: Collection[Variable],
) -> dict[Variable, Floats]:
    """Move every selected node to its attribute's mean, and the rest by the least change to their noise.

    That turns a draw from a Gaussian into an exact draw given those nodes, and loses no row.
    """
    sizes = {each: int(equations[each].nodes.max(initial=-1)) + 1 for each in equations}
    starts = dict(zip(sizes, np.cumsum([0, *sizes.values()]), strict=False))
    total = sum(sizes.values())

    def by_row(attribute: Variable) -> sparse.csr_array:
        nodes = starts[attribute] + equations[attribute].nodes
        return sparse.csr_array((np.ones(len(nodes)), (np.arange(len(nodes)), nodes)), (len(nodes), total))

    rows = {each: by_row(each) for each in equations}
    noises, change, free = sparse.csr_array((total, total)), np.zeros(total), np.ones(total, bool)
    for effect, (nodes, noise, causes) in equations.items():
        residual = rows[effect] - sum(weights @ rows[cause] for cause, weights in causes)
        noises += rows[effect].T @ sparse.diags_array(1 / np.bincount(nodes)[nodes] / noise) @ residual
        if effect in selected and len(nodes):
            change[starts[effect] + nodes] = values[effect].mean() - values[effect]
            free[starts[effect] + nodes] = False
    change[free] = lsmr(noises[:, free], -(noises @ change), atol=1e-9, btol=1e-9, maxiter=10 * total)[0]
    return {each: values[each] + rows[each] @ change for each in values}
