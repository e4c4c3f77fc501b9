from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from tests.reference.models import random_model, random_query

LAGGED = "[Student, Student(t-1), Takes(t-1), Course(t-1)].difficulty"


def test_edges_name_their_dependencies_and_intersections_inherit_them(university):
    graph = trcd.tagg(university, "student", hops=4)
    other = "[Student, Takes, Takes(t-1), Course(t-1)].difficulty"
    (node,) = (node for node, members in graph.nodes(data="members") if {*(members or ())} == {LAGGED, other})
    for cause in (LAGGED, node):
        assert graph.edges[cause, "[Student].gpa"]["dependencies"] == (f"{LAGGED} -> [Student].gpa",)
    assert not graph.has_edge(other, "[Student].gpa")
    assert node not in trcd.tagg(university, "Student", hops=4, intersections=False)


@pytest.mark.parametrize("seed", range(8))
def test_implicit_intersections_separate_as_networkx_does_on_the_explicit_ones(seed):
    rng = Random(seed)
    model = random_model(rng, entities=2, lag=seed % 2, hops=2, dependencies=6, roles=False, cycles=False)
    graphs = {base: trcd.tagg(model, base, hops=4) for base in model.schema.items}
    for _ in range(25):
        query = random_query(rng, model)
        graph = graphs[query[0][0].path.base]
        x, y, given = (
            {
                node
                for node, members in graph.nodes(data="members")
                if {*map(str, part)} & {*(members or [node])}
            }
            for part in query
        )
        x, y = x - given, y - given
        expected = not x & y and nx.is_d_separator(graph, x, y, given)
        assert trcd.separated(model, *query, semantics="paper", hops=4).independent == expected


def test_refusals(university):
    with pytest.raises(trcd.InputError, match="did you mean 'Student'"):
        trcd.tagg(university, "Studnet")
    with pytest.raises(trcd.LimitError, match="intersections"):
        trcd.tagg(university, "Student", hops=14)
