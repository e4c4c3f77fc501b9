"""The queries that ground graphs refute least often. A false proof is likeliest among them."""

from collections import Counter, defaultdict
from copy import copy
from typing import NamedTuple

from tests.reference.ground import GroundGraph
from tests.reference.models import all_variables
from tests.reference.skeletons import random_skeleton

SKELETONS = 8
VIEWS_A_SKELETON = 3
MOST_VARIABLES = 150
QUERIES_A_CONDITION = 4
"""Of all that share a y and a given set, only this many are kept."""


class View:
    """A ground graph as seen from one base instance. The numbers are positions in `variables`."""

    def __init__(self, ground, base, variables):
        self.ground, self.base = ground, base
        self.holders = defaultdict(set)
        for number, variable in enumerate(variables):
            for node in ground.nodes(base, [variable]):
                self.holders[node].add(number)
        self.filled = self.holding(self.holders)

    def holding(self, nodes):
        return set().union(*(self.holders[node] for node in self.holders.keys() & nodes))

    def neighbours(self, y):
        """The variables that hold a parent, a grandparent, a child or a spouse of y."""
        nodes, parents, children = (
            self.ground.nodes(self.base, [y]),
            self.ground.parents,
            self.ground.children,
        )
        near = set().union(*(parents[node] | children[node] for node in nodes))
        return self.holding(near.union(*(parents[node] for node in near)))


class Refutation(NamedTuple):
    query: tuple
    view: View
    """One from which the query is d-connected."""
    do: tuple = ()

    def confirmed(self):
        """Whether networkx agrees."""
        (x, y, given), base = self.query, self.view.base
        return self.view.ground.setting(base, self.do).connects(base, x, y, given + self.do)

    def _without_selection(self):
        ground = copy(self.view.ground)
        ground.selected = set()
        x, y, given = self.query
        return ground.nodes(self.view.base, x) & ground.reachable(self.view.base, y, given)

    def features(self):
        """What the query's nodes and their ancestors involve, in the ground graph that refutes it."""
        ground, skeleton = self.view.ground, self.view.ground.skeleton
        variables = [variable for part in self.query for variable in part]
        attributes = {variable.owner for variable in variables}
        paths, causes = [variable.path for variable in variables], ground.model.dependencies
        while causes_left := [each for each in causes if each.effect in attributes]:
            causes = [each for each in causes if each not in causes_left]
            attributes.update(cause.owner for cause, _ in causes_left)
            paths += [cause.path for cause, _ in causes_left]
        items = {step.item for path in paths for step in path.steps}
        fixed = {each for each in attributes if each.attribute in skeleton.schema[each.path.base].fixed}
        found = {
            "with a keyed link that changes hands": items & skeleton.changes_hands,
            "with a fixed attribute": fixed,
            "with a fixed attribute whose parents change": fixed & ground.turning_over,
            "with a symmetric relationship": any(skeleton.schema[item].symmetric for item in items),
            "with a final attribute": any(
                each.attribute in skeleton.schema[each.path.base].final for each in attributes
            ),
            "only through selection": ground.selected and not self._without_selection(),
            "with a hidden attribute": attributes.intersection(skeleton.schema.marked("hidden")),
            "with a timeless item": any(skeleton.schema[item].timeless for item in items),
        }
        return [feature for feature, holds in found.items() if holds]


def rarely_refuted(rng, model, count, *, interventions=False):
    """Up to `count` refuted queries from one base item, the most rarely refuted first.

    Rarity is the share that d-connect a query, of the views in which its x and y hold a node.
    With `interventions`, each query sets one or more of the variables that it would be given.
    """
    base = rng.choice([item.name for item in model.schema.items.values() if item.attributes])
    lag = min(model.lag + rng.choice((0, 0, 1)), 3)
    variables = _variables(model.schema, base, lag, past_times=rng.choice((1, 1, 1, 3)))
    variables = [each for each in variables if each.attribute not in model.schema[each.path.item].selected]
    if not variables:
        return []
    views = [View(*seen, variables) for seen in _viewpoints(rng, model, base, lag)]
    conditions = [_condition(rng, model, variables, views) for _ in range(count // 3 + 1) if views]
    ranked = []
    for y, given in dict.fromkeys(conditions):
        if interventions and not given:
            continue
        do = tuple(rng.sample(given, rng.randint(1, min(len(given), 3)))) if interventions else ()
        seen = tuple(each for each in given if each not in do)
        chances, hits, example = Counter(), Counter(), {}
        for view in views:
            if view.ground.nodes(view.base, [y]):
                connected = view.holding(view.ground.setting(view.base, do).reachable(view.base, [y], given))
                chances.update(view.filled)
                hits.update(connected)
                example.update(dict.fromkeys(connected, view))
        rarest = sorted((hits[x] / chances[x], rng.random(), x) for x in sorted(hits) if variables[x] != y)
        ranked += [
            (rarity, Refutation(((variables[x],), (y,), seen), example[x], do))
            for rarity, _, x in rarest[:QUERIES_A_CONDITION]
        ]
    return [refutation for _, refutation in sorted(ranked, key=lambda entry: entry[0])[:count]]


def _variables(schema, base, lag, past_times):
    """All within four hops, or fewer where those are too many, that visit up to this many past times."""
    for hops in (4, 3, 2, 1):
        pool = [each for each in all_variables(schema, base, hops, lag) if len(each.path.past) <= past_times]
        if len(pool) <= MOST_VARIABLES:
            break
    return pool


def _viewpoints(rng, model, base, lag):
    """Ground graphs, each with some base instances. Those before the last time point have a future."""
    future = 1 + 2 * model.lag * any(item.final or item.selected for item in model.schema.items.values())
    for _ in range(SKELETONS):
        skeleton = random_skeleton(
            rng,
            model.schema,
            times=future + 1 + lag + 2 * model.lag,
            size=rng.choice((2, 2, 3)),
            absence=rng.choice((0, 0.1, 0.3)),
            handover=rng.choice((0, 0.3, 1)),
            gaps=True,
        )
        if instances := skeleton.of(base, 0) + skeleton.of(base, -future):
            ground = GroundGraph(model, skeleton)
            for instance in rng.sample(instances, min(len(instances), VIEWS_A_SKELETON)):
                yield ground, instance


def _condition(rng, model, variables, views):
    """A y, and a given set that comes close to screening it off: its causes, its neighbours and others."""
    (y,) = rng.choices(variables, [1 / (1 + variable.path.hops) ** 3 for variable in variables])
    given = [cause for cause, effect in model.dependencies if effect == y and cause in variables]
    given = [cause for cause in given if rng.random() < 0.8]
    near = [variables[number] for number in sorted(rng.choice(views).neighbours(y))]
    for pool, size in ((near, rng.choice((0, 1, 2, 4, 8))), (variables, rng.choice((0, 0, 1, 2)))):
        given += rng.sample(pool, min(size, len(pool)))
    return y, tuple(sorted(set(given) - {y}))
