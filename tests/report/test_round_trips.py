"""What we export loads again as the same model."""

import json

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygraphviz import AGraph

import trcd_asp as trcd

NAMES = st.text(st.sampled_from("aN2 ö\"\\'->{}[];=.#&\n\x01/"), min_size=1, max_size=5) | st.just("&amp;")


def through_graphviz(source):
    return nx.nx_agraph.from_agraph(AGraph(string=trcd.to_dot(source)))


EXPORTS = [trcd.to_dot, trcd.to_networkx, through_graphviz]


@given(st.lists(NAMES.map(json.dumps), min_size=4, max_size=4, unique=True))
def test_odd_names_lags_and_lone_variables(names):
    model = trcd.load_model("{3}; {1} -> {2}; {0}(t-2) -> {1}; {0} -> {1}; {2}(t-1) -> {2}".format(*names))
    assert [trcd.load_model(export(model)) for export in EXPORTS] == [model] * 3


@pytest.mark.parametrize("seed", range(10))
def test_relational_models(seed, tmp_path):
    model = trcd.random_model(3, 4, seed=seed)
    trcd.save(model, tmp_path / "model.dot")
    nx.write_gml(trcd.to_networkx(model), tmp_path / "model.gml")
    for source in (tmp_path / "model.dot", tmp_path / "model.gml", trcd.to_networkx(model)):
        assert trcd.load_model(source) == model


@pytest.mark.parametrize("export", [*EXPORTS, trcd.Result.to_dict])
def test_unoriented_edges_take_the_directions_of_the_member(export):
    result = trcd.learn("D -> C -> B -> A; C -> E")
    assert not any(edge.oriented for edge in result.dependencies)
    assert trcd.load_model(export(result)) == result.to_model()


def test_edits_of_an_exported_graph_count():
    graph = nx.relabel_nodes(trcd.to_networkx("A(t-1) -> B -> C; D"), {"A": "Z"})
    graph.remove_node("C")
    graph.add_edge("B", "E")
    assert trcd.load_model(graph) == trcd.load_model("Z(t-1) -> B; D; B -> E")


def test_removing_one_way_of_an_unoriented_edge_orients_it():
    for kept, removed in ("AB", "BA"), ("BA", "AB"):
        graph = trcd.to_networkx(trcd.learn("A -> B"))
        graph.remove_edge(*removed)
        assert trcd.load_model(graph) == trcd.load_model("A; " + " -> ".join(kept))


def test_every_command_that_takes_a_model_takes_a_saved_result(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trcd.save(trcd.learn("A -> B <- C"), "r.json")
    for line in [
        "simulate r.json tables",
        "assess r.json tables",
        "separated r.json A C",
        "separators r.json A C",
        "independent r.json A",
        "implications r.json",
        "tagg r.json Unit",
        "ask r.json #show.",
        "verify r.json",
        "equivalence r.json",
        "equivalent r.json r.json",
        "counterexample r.json --dependencies 1",
        "learn r.json --oracle",
    ]:
        assert cli(*line.split())[::2] == (0, ""), line


def test_a_result_of_the_first_release_is_a_model(request):
    file = request.path.with_name("format_1.json")
    assert trcd.load_model(file) == trcd.load_result(file).to_model()
