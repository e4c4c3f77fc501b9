"""How large each learned relation is: an edge's slope and plot, from one regression, and a driver's gain."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from trcd_asp.citests.protocol import Estimate, IndependenceTest
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.asking import spread
from trcd_asp.model.paths import Variable
from trcd_asp.results.disclosure import with_numbered_labels
from trcd_asp.results.drivers import HeldOut, arrows_by_attributes
from trcd_asp.results.held_out import held_out
from trcd_asp.results.partial_residuals import partial_residuals
from trcd_asp.results.records import Edge, Relation
from trcd_asp.results.result import Result
from trcd_asp.support.parallel import Workers
from trcd_asp.tables.dataset import Data


class _Group(NamedTuple):
    """The edges of one driver, the strongest first, or one edge without a direction."""

    edges: Sequence[Edge]
    causes: Sequence[Variable]
    """All those of the effect, in the result's `member`."""
    other_drivers: tuple[Variable, ...] | None = None
    """The causes of the effect's other drivers."""


class _Sizes(NamedTuple):
    slopes: list[Estimate | None]
    relations: list[Relation | None]
    held_out: HeldOut | None


def with_sizes(result: Result, data: Data, test: IndependenceTest, workers: Workers) -> Result:
    """The test that kept an edge may have run against its direction, or held other variables fixed."""
    groups = _groups(result)
    fitting = test if isinstance(test, RegressionTest) else RegressionTest(data, "linear", ())
    sizes = spread(partial(_sizes, test, fitting), groups, workers, "measuring")
    slopes, relations, gains = {}, {}, {}
    for group, found in zip(groups, sizes, strict=True):
        for edge, slope, relation in zip(group.edges, found.slopes, found.relations, strict=True):
            slopes[edge.dependency] = slope
            if relation:
                relations[edge.dependency] = relation
        if found.held_out:
            gains[group.edges[0].attributes] = found.held_out
    edges = tuple(edge._replace(slope=slopes[edge.dependency]) for edge in result.dependencies)
    return with_numbered_labels(replace(result, dependencies=edges, relations=relations, held_out=gains))


def _groups(result: Result) -> list[_Group]:
    causes, drawn = defaultdict[Variable, list[Variable]](list), defaultdict[Variable, list[Variable]](list)
    for cause, effect in sorted(result.member):
        causes[effect].append(cause)
    for cause, effect in sorted(edge.dependency for edge in result.dependencies if edge.oriented):
        drawn[effect].append(cause)
    groups = [
        _Group(edges, causes[effect], tuple(x for x in drawn[effect] if x.owner != cause))
        for (cause, effect), edges in arrows_by_attributes(result.dependencies).items()
    ]
    undirected = (edge for edge in result.dependencies if not edge.oriented)
    return groups + [_Group([edge], causes[edge.dependency.effect]) for edge in undirected]


def _sizes(test: IndependenceTest, fitting: RegressionTest, group: _Group) -> _Sizes:
    examine = lru_cache(1)(fitting.examine)  # a driver with one edge asks the same question again
    slopes, relations = [], []
    for edge in group.edges:
        x, y = edge.dependency
        others = tuple(cause for cause in group.causes if cause != x)
        outcome, regression = examine(x, y, others)
        slopes.append((outcome if test is fitting else test(x, y, others)).slope)
        relations.append(partial_residuals(regression, edge, slopes[-1]) if regression else None)
    if group.other_drivers is None:
        return _Sizes(slopes, relations, None)
    outcome, regression = examine(*group.edges[0].dependency, group.other_drivers)
    if regression is None or outcome.p_value is None:
        return _Sizes(slopes, relations, None)
    return _Sizes(slopes, relations, held_out(regression, group.edges))
