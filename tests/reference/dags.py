"""Plain DAGs with hidden and selected nodes, and their sets by brute force in networkx."""

from itertools import combinations

import networkx as nx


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
