"""Ground graphs, and d-connection on them (Definition 6).

A node is (item, key, time, attribute). An attribute that is fixed or final has time None, and the
parents of all its instance's rows. A graph with cycles is replaced by its acyclification, in which
d-separation is sigma-separation.
"""

from collections import defaultdict
from copy import copy
from functools import cached_property

import networkx as nx

from tests.reference.skeletons import random_skeleton


def acyclified(graph):
    """The nodes of a strong component lose their edges, and share their parents and a new one."""
    result = nx.create_empty_copy(graph)
    for number, nodes in enumerate(nx.strongly_connected_components(graph)):
        parents = {parent for node in nodes for parent in graph.pred[node]} - nodes
        parents |= {("cycle", number)} if len(nodes) > 1 else set()
        result.add_edges_from((parent, node) for parent in parents for node in nodes)
    return result


class GroundGraph:
    def __init__(self, model, skeleton):
        self.model, self.skeleton = model, skeleton
        self._nodes, self.edges = {}, []
        for cause, effect in model.dependencies:
            for instance in skeleton.of(effect.path.base):
                child = self.node(instance, effect.attribute)
                self.edges += [(parent, child) for parent in self.nodes(instance, [cause])]
        self._wire(self.edges)

    def _wire(self, edges):
        self.parents, self.children = defaultdict(set), defaultdict(set)
        for parent, child in acyclified(nx.DiGraph(edges)).edges if self.model.feedback else edges:
            self.parents[child].add(parent)
            self.children[parent].add(child)

    def setting(self, base, variables):
        """The graph without the edges into these variables."""
        if not variables:
            return self
        mutilated, moved = copy(self), self.nodes(base, variables)
        vars(mutilated).pop("graph", None)
        mutilated._wire([edge for edge in self.edges if edge[1] not in moved])
        return mutilated

    def node(self, instance, attribute):
        item, key, time = instance
        if attribute in self.skeleton.schema[item].fixed + self.skeleton.schema[item].final:
            return *self.skeleton.identity(instance), None, attribute
        return item, key, time, attribute

    def nodes(self, base, variables):
        """The ground nodes of these variables, seen from one instance."""
        for variable in variables:
            if (base, variable) not in self._nodes:
                reached = self.skeleton.terminal_set(base, variable.path)
                self._nodes[base, variable] = {self.node(found, variable.attribute) for found in reached}
        return set().union(*(self._nodes[base, variable] for variable in variables))

    @cached_property
    def selected(self):
        """The nodes of the selected attributes, of every instance at every time."""
        schema = self.skeleton.schema
        return {
            self.node(each, name) for each in self.skeleton.instances for name in schema[each[0]].selected
        }

    @cached_property
    def graph(self):
        """The same graph in networkx."""
        graph = nx.DiGraph((parent, child) for child, parents in self.parents.items() for parent in parents)
        for instance in self.skeleton.instances:
            attributes = self.skeleton.schema[instance[0]].attributes
            graph.add_nodes_from(self.node(instance, attribute) for attribute in attributes)
        return graph

    @cached_property
    def turning_over(self):
        """The attributes of which some node has a parent that its causes do not hold at all its times."""
        causes = defaultdict(list)
        for cause, effect in self.model.dependencies:
            causes[effect].append(cause)
        return {
            effect
            for effect in causes
            for instance in self.skeleton.of(effect.path.base)
            if self.nodes(instance, causes[effect]) != self.parents[self.node(instance, effect.attribute)]
        }

    def connects(self, base, x, y, given=()):
        """Whether networkx finds the query d-connected from `base`.

        The nodes of `given` are taken out of x and y, and a node still in both connects them.
        """
        blocked = self.nodes(base, given) | self.selected
        sources, targets = self.nodes(base, y) - blocked, self.nodes(base, x) - blocked
        if not sources or not targets:
            return False
        return bool(sources & targets) or not nx.is_d_separator(self.graph, sources, targets, blocked)

    def reachable(self, base, y, given=()):
        """Every node that is d-connected to y. This is Bayes-ball, for when networkx is too slow."""
        blocked = self.nodes(base, given) | self.selected
        rising, falling = self.nodes(base, y) - blocked, set()
        stack = [(node, True) for node in rising]
        while stack:
            node, from_child = stack.pop()
            if from_child != (node in blocked):
                stack += [(parent, True) for parent in self.parents[node] - rising]
                rising |= self.parents[node]
            if node not in blocked:
                stack += [(child, False) for child in self.children[node] - falling]
                falling |= self.children[node]
        return (rising | falling) - blocked

    def connecting_base(self, x, y, given=()):
        """An instance at time 0 from which the query is d-connected, or None."""
        for base in self.skeleton.of(y[0].path.base, 0):
            targets = self.nodes(base, x)
            if targets and not targets.isdisjoint(self.reachable(base, y, given)):
                return base
        return None


def random_grounds(rng, model, count=10, **options):
    """Ground graphs on random skeletons, deep enough for history to matter unless `times` is given."""
    options.setdefault("times", 1 + 4 * model.lag)
    return [GroundGraph(model, random_skeleton(rng, model.schema, **options)) for _ in range(count)]


def refuted(grounds, x, y, given=()):
    """Whether any of these ground graphs d-connects the query, as confirmed by networkx."""
    for ground in grounds:
        if base := ground.connecting_base(x, y, given):
            assert ground.connects(base, x, y, given)
            return True
    return False
