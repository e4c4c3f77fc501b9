"""Shpitser and Pearl's ID algorithm, and the formulas of `identify` on a linear ground model."""

import networkx as nx
import numpy as np


def identifiable(y, x, arrows, arcs):
    """Whether ID returns a formula. `arrows` is a DiGraph, and `arcs` a Graph of the `<->`."""

    def above(graph, nodes):
        return set(nodes).union(*(nx.ancestors(graph, node) for node in nodes))

    def among(nodes, y, x):
        return identifiable(y, x & nodes, arrows.subgraph(nodes).copy(), arcs.subgraph(nodes).copy())

    nodes = set(arrows)
    if not x:
        return True
    if (ancestors := above(arrows, y)) != nodes:
        return among(ancestors, y, x)
    if idle := nodes - x - above(nx.restricted_view(arrows, [], [*arrows.in_edges(x)]), y):
        return among(nodes, y, x | idle)
    districts = [*nx.connected_components(arcs.subgraph(nodes - x))]
    if len(districts) > 1:
        return all(among(nodes, district, nodes - district) for district in districts)
    (wider,) = (each for each in nx.connected_components(arcs) if districts[0] <= each)
    return wider != nodes and (wider == districts[0] or among(wider, y, x))


class LinearGround:
    """Random weights on the edges of a ground graph. All moments are exact."""

    def __init__(self, rng, ground):
        self.ground = ground
        self.place = {node: at for at, node in enumerate(ground.graph)}
        self.weights = np.zeros((len(self.place),) * 2)
        for parent, child in dict.fromkeys(ground.edges):
            self.weights[self.place[child], self.place[parent]] = rng.uniform(0.5, 1)
        self.weights /= 0.1 + np.maximum(self.weights.sum(axis=1, keepdims=True), 1)  # so that cycles settle
        total = np.linalg.inv(np.eye(len(self.place)) - self.weights)
        self.covariance = total @ total.T

    def columns(self, base, variables):
        return sorted(self.place[node] for node in self.ground.nodes(base, variables))

    def intervention(self, x, y):
        """How much each node of y moves when one node of x is set one higher, and the others are set too."""
        weights = self.weights.copy()
        weights[x] = 0
        return np.linalg.inv(np.eye(len(weights)) - weights)[np.ix_(y, x)]

    def slopes(self, outcomes, regressors):
        gram = self.covariance[np.ix_(regressors, regressors)]
        return self.covariance[np.ix_(outcomes, regressors)] @ np.linalg.pinv(gram, hermitian=True)

    def error(self, base, found):
        """How far the formula is from the intervention. None if the treatment holds no node here."""
        x, y, given = (self.columns(base, part) for part in (found.x, found.y, found.given))
        if not x:
            return None
        truth = self.intervention(x, y)
        if found.instruments:
            tools = self.columns(base, found.instruments)
            beyond = (
                self.covariance[:, tools]
                - self.slopes(range(len(self.place)), given) @ self.covariance[np.ix_(given, tools)]
            )
            return np.abs(beyond[y] - truth @ beyond[x]).max(initial=0)
        if found.mediators:
            middle = self.columns(base, found.mediators)
            onward = self.slopes(y, middle + x + given)[:, : len(middle)]
            return np.abs(onward @ self.slopes(middle, x + given)[:, : len(x)] - truth).max()
        if not found.affects:
            return np.abs(truth).max()
        past, moves = [], np.zeros((0, len(x)))
        for treatment, group in zip(found.x, found.stages, strict=True):
            held, own = self.columns(base, group + found.traits), self.columns(base, [treatment])
            moves = np.vstack([moves, self.slopes(held, past) @ moves, np.eye(len(x))[[*map(x.index, own)]]])
            past += held + own
        return np.abs(self.slopes(y, past) @ moves - truth).max()
