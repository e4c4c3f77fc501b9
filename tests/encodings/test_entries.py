"""The main.lp of each folder, on the facts that `export` writes."""

import re

import pytest

import trcd_asp as trcd
from tests.asp import shown
from tests.conftest import EXAMPLES

CHAIN, COLLIDER = (trcd.to_asp(trcd.load_model(dag)) for dag in ("A -> B -> C", "A -> B <- C"))
QUERY = 'asked(x, base("Unit"), "A"). asked(y, base("Unit"), "C").'
GIVEN = 'asked(given, base("Unit"), "B").'


def named(found, name):
    return [atom for atom in found if atom.startswith(f"{name}(")]


def test_the_model_lists_its_paths():
    assert named(shown("model/main", CHAIN, max_lag=0), "path") == ['path(base("Unit"),"Unit","Unit",0,0)']


def test_the_published_graph_is_whole(university):
    found = shown("tagg/main", trcd.to_asp(university), perspective='"Student"')
    graph = trcd.tagg(university, "Student", hops=4)
    assert len(named(found, "rv") + named(found, "iv")) == len(graph)
    assert len(named(found, "rve") + named(found, "ive")) == graph.number_of_edges()
    assert named(found, "ive")


def test_each_attribute_is_a_source():
    atom = 'connected("A",base("Unit"),"C")'
    assert atom in shown("separation/main", CHAIN)
    assert atom not in shown("separation/main", COLLIDER)


def test_a_query_is_proved_or_has_a_witness():
    assert shown("queries/main", CHAIN + QUERY + GIVEN) == ["independent"]
    assert shown("ground/main", CHAIN + QUERY + GIVEN) is None
    assert shown("queries/main", CHAIN + QUERY) == []
    assert named(shown("ground/main", CHAIN + QUERY), "viewpoint")


def test_nothing_is_proved_of_a_variable_out_of_bounds():
    found = shown("queries/main", COLLIDER + QUERY.replace('"C"', '"D"'))
    assert found == ['out_of_bounds(base("Unit"),"D")']


@pytest.mark.parametrize("example", ["university", "loop"])
def test_the_rules_draw_the_compelled_arrows(example):
    model = trcd.load_model(EXAMPLES / f"{example}.toml")
    found = named(shown("orientation/main", trcd.to_asp(model)), "oriented")
    compelled = trcd.verify(model, hops=4).compelled
    assert {tuple(re.findall(r'"(\w+)"', atom)[1::2]) for atom in found} == {
        (cause.attribute, effect.attribute) for cause, effect in compelled
    }
