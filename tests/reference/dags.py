"""Plain DAGs with hidden and selected nodes, and their sets by brute force in networkx."""

from itertools import combinations

import networkx as nx
import numpy as np


class Dag:
    def __init__(self, graph, hidden, selected):
        self.graph, self.hidden, self.selected = graph, hidden, selected
        self.observed = sorted(graph.nodes - hidden - selected)
        self.pairs = [*combinations(self.observed, 2)]

    @property
    def text(self):
        marks = dict.fromkeys(self.hidden, " [latent]") | dict.fromkeys(self.selected, " [selected]")
        lines = [node + marks.get(node, "") for node in self.graph] + [*map(" -> ".join, self.graph.edges)]
        return "\n".join(["dag {", *lines, "}"])

    def separates(self, x, y, given):
        return nx.is_d_separator(self.graph, x, y, {*given, *self.selected})

    def separators(self, x, y):
        return self.minimal(self.separates, x, y)

    def adjusts(self, x, y, given):
        """The back-door criterion. The selected descendants of x must also be independent of y."""
        below = nx.descendants(self.graph, x)
        held, later = {*given, *self.selected - below}, self.selected & below
        cut = nx.restricted_view(self.graph, [], [*self.graph.out_edges(x)])
        harmless = not later or nx.is_d_separator(self.graph, later, y, held | {x})
        return below.isdisjoint(given) and harmless and nx.is_d_separator(cut, x, y, held)

    def bias(self, x, y, given, rng):
        """How far the coefficient of x in a regression is from its total effect, under random weights."""
        place = {node: number for number, node in enumerate(self.graph)}
        weights = np.zeros((len(place), len(place)))
        for cause, effect in self.graph.edges:
            weights[place[effect], place[cause]] = rng.uniform(0.5, 1.5)
        effects = np.linalg.inv(np.eye(len(place)) - weights)
        covariance, held = effects @ effects.T, [place[node] for node in (x, *given, *self.selected)]
        slope = np.linalg.solve(covariance[np.ix_(held, held)], covariance[held, place[y]])[0]
        return slope - effects[place[y], place[x]]

    def subsets(self, x, y):
        others = [node for node in self.observed if node not in (x, y)]
        return [frozenset(each) for size in range(len(others) + 1) for each in combinations(others, size)]

    def minimal(self, holds, x, y):
        found = [given for given in self.subsets(x, y) if holds(x, y, given)]
        return {given for given in found if not any(other < given for other in found)}


def random_dag(rng, selection=True):
    nodes = [f"v{number}" for number in range(rng.randint(5, 8))]
    rng.shuffle(nodes)
    graph, density = nx.DiGraph(), rng.uniform(0.2, 0.5)
    graph.add_nodes_from(sorted(nodes))
    graph.add_edges_from(pair for pair in combinations(nodes, 2) if rng.random() < density)
    hidden = {*rng.sample(nodes[:-2], rng.choice((1, 1, 2)))}
    selected = {*rng.sample(nodes[1:], rng.choice((0, 1, 1)) * selection)} - hidden
    return Dag(graph, hidden, selected)
