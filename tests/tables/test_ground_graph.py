import random

import pandas as pd
import pytest

import trcd_asp as trcd
from tests.reference.ground import GroundGraph
from tests.reference.models import restless_model
from tests.reference.skeletons import random_skeleton
from tests.tables.arrays import as_data


@pytest.mark.parametrize("seed", range(15))
def test_it_equals_the_reference(seed):
    rng = random.Random(seed)
    model = restless_model(rng)
    skeleton = random_skeleton(rng, model.schema, absence=0.15, handover=0.5, gaps=True)
    data, listed = as_data(skeleton)
    ground = GroundGraph(model, skeleton)

    def named(node):
        rows, numbers = listed[node.item], data.tables[node.item].instance
        own = [row for row, number in zip(rows, numbers, strict=True) if number == node.instance]
        return ground.node(next(row for row in own if node.time in (None, row[2] + 3)), node.attribute)

    graph, expected = trcd.ground_graph(model, data), ground.graph
    assert set(map(named, graph)) == set(expected)
    assert {(named(cause), named(effect)) for cause, effect in graph.edges} == set(expected.edges)


def test_edges_name_their_dependencies(university):
    graph = trcd.ground_graph(university, trcd.simulate(university, periods=3))
    names = {tuple(names) for *_, names in graph.edges(data="dependencies")}
    assert names == {(str(dependency),) for dependency in university.dependencies}


def test_data_of_another_schema_are_refused(university):
    with pytest.raises(trcd.InputError, match="item 'Student', which the data lack"):
        trcd.ground_graph(university, trcd.simulate("A -> B"))


def test_a_huge_graph_is_refused():
    with pytest.raises(trcd.LimitError, match="6,000,000 nodes and edges"):
        trcd.ground_graph("A -> B -> C -> D; A -> C; A -> D; B -> D", trcd.simulate("A;", instances=600_000))


def test_nodes_carry_the_keys_of_the_users_tables():
    schema = {
        "entities": {"Student": {"attributes": ["gpa"]}, "Course": {}},
        "relationships": {
            "Takes": {"participants": {"Student": "many", "Course": "many"}, "attributes": ["grade"]}
        },
        "dependencies": ["[Takes, Student].gpa -> [Takes].grade"],
    }
    tables = {
        "Student": pd.DataFrame({"Student": ["bob", "007", None], "gpa": [2, 3, 4]}),
        "Takes": pd.DataFrame({"Student": ["bob"], "Course": ["logic"], "grade": [1]}),
    }
    graph = trcd.ground_graph(schema, trcd.load_data(schema, tables))
    (edge,) = graph.edges
    assert [graph.nodes[node]["key"] for node in edge] == ["bob", {"Course": "logic", "Student": "bob"}]
