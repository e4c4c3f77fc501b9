"""Graphs that other tools wrote."""

import networkx as nx
import pytest

import trcd_asp as trcd

DOT = r"""/* drawn by hand */ strict digraph "my graph" {
  rankdir=LR; node [shape=box]; edge [color="#ff0000"]  // rain -> nothing
  subgraph cluster_0 { label=<<b>causes</b>>; rain; "the sprinkler" [label=""] }
  rain:s -> wet:n [weight=-1.5]; wet -> "the sprinkler" [dir=back]
  rain -> "the sprinkler" [style=invis]
}"""
NUMBERED_DOT = """digraph { 0 [label=rain]; 1 [label="the sprinkler"]; 2 [label=wet]
  0 -> 2 [dir=both, arrowtail=none, arrowhead=normal]; 1 -> 2 }"""
GML = """graph [ directed 1 node [ id 0 label "rain" ] node [ id 1 name "the sprinkler" ]
  node [ id 2 label "wet" ] edge [ source 0 target 2 ] edge [ source 1 target 2 ] ]"""
BIF = """network garden { property "variable x {"; } // variable y {
variable rain { type discrete [ 2 ] { yes, no }; }
variable "the sprinkler" { type discrete [ 2 ] { on, off }; }
variable wet { type discrete [ 2 ] { yes, no }; }
probability ( rain ) { table 0.2, 0.8; }
probability ( "the sprinkler" ) { table 0.5, 0.5; }
probability ( wet | rain, "the sprinkler" ) { default 0.5, 0.5; }"""


@pytest.mark.parametrize(("ending", "text"), [("dot", DOT), ("gv", NUMBERED_DOT), ("gml", GML), ("BIF", BIF)])
def test_a_file_is_read(ending, text, tmp_path):
    (file := tmp_path / f"garden.{ending}").write_text(text)
    assert trcd.load_model(file) == trcd.load_model('rain; "the sprinkler"; rain -> wet <- "the sprinkler"')


@pytest.mark.parametrize(
    ("ending", "text", "message"),
    [
        ("dot", "graph { a -- b }", "a model is a 'dag' or a 'digraph'"),
        ("dot", "digraph { edge [dir=none]; a -> b }", "no one direction"),
        ("gml", GML.replace("directed 1", ""), "undirected"),
        ("gml", "a -> b", "not valid GML"),
        ("bif", BIF.replace("| rain", "| snow"), "not declared"),
        ("bif", BIF.rpartition("\n")[0], "'wet' has no `probability`"),
        ("graphml", "<graphml/>", "GraphML files are not read"),
        ("json", "[]", "not a saved result"),
    ],
)
def test_what_is_no_model_is_named(ending, text, message, tmp_path):
    (file := tmp_path / f"garden.{ending}").write_text(text)
    with pytest.raises(trcd.InputError, match=f"garden.{ending}: .*{message}"):
        trcd.load_model(file)


def test_an_edge_of_any_graph_may_have_a_lag():
    assert trcd.load_model(nx.DiGraph([("a", "a", {"lag": 2})])) == trcd.load_model("a(t-2) -> a")


@pytest.mark.parametrize(
    ("dot", "dag"),
    [
        ("u -> x, y", "u -> x; u -> y"),
        ("a, b -> c, d:n -> e", "a -> c -> e; a -> d -> e; b -> c; b -> d"),
        ("a, b [latent=true]; c", "a [latent]; b [latent]; c"),
        ("u -> SubGraph s { x; y }", "u -> x; u -> y"),
        ("subgraph s { x } u -> subgraph s { y }", "u -> x; u -> y"),
        ("subgraph s { node [latent=true] } a; subgraph s { b }", "a; b [latent]"),
        ('node [latent=true]; a; b [latent=""]; c [latent="", observed=""]', "a [latent]; b; c"),
        ("{ a } [latent=true]", "a"),
        ('"a" + "b" -> c [dir="", lag=""]', "ab -> c"),
    ],
)
def test_dot_is_read_as_graphviz_reads_it(dot, dag):
    found, expected = trcd.load_model(f"digraph {{ {dot} }}"), trcd.load_model(f"dag {{ {dag} }}")
    assert {*found.dependencies} == {*expected.dependencies}
    assert {*found.schema.attributes} == {*expected.schema.attributes}
    assert found.schema.marked("hidden") == expected.schema.marked("hidden")


def test_a_string_of_gml_may_hold_a_blank_line(tmp_path):
    (tmp_path / "a.gml").write_text(GML.replace("directed 1", 'directed 1\ncomment "one\n\ntwo"\n'))
    assert len(trcd.load_model(tmp_path / "a.gml").dependencies) == 2


@pytest.mark.parametrize(
    ("ending", "text", "message"),
    [
        ("json", "[" * 100_000, "not JSON"),
        ("json", '{"format": 2, "member": ["\\ud800"]}', "not valid Unicode"),
        ("toml", "a = " + "[" * 5000, "nested too deeply"),
        ("gml", "graph [ " + "a [ " * 5000, "not valid GML"),
        ("gml", GML.replace("rain", "&#55296;"), "Unicode"),
        ("dot", f'digraph {{ a [trcd="{"[" * 100_000}"] }}', "damaged"),
    ],
    ids=range(6),
)
def test_text_that_breaks_a_parser_is_named(ending, text, message, tmp_path):
    (file := tmp_path / f"a.{ending}").write_text(text)
    with pytest.raises(trcd.InputError, match=f"a.{ending}: .*{message}"):
        trcd.load_model(file)
