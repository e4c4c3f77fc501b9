"""Models with hidden and selected attributes."""

from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from benchmarks.separation import FALSE_PROOFS, soundness
from tests.reference.dags import random_dag

TALENT = {
    "entities": {
        "Player": {
            "attributes": ["runs", "pay", "talent", "drafted"],
            "hidden": ["talent"],
            "selected": ["drafted"],
            "fixed": ["talent", "drafted"],
        }
    },
    "dependencies": ["talent -> runs", "talent -> drafted", "runs -> pay"],
}


def names(variables):
    return frozenset(each.attribute for each in variables)


def test_a_hidden_cause_is_offered_nowhere():
    model = "dag { U [latent] U -> X U -> Y W }"
    assert [*trcd.separating_sets(model, "X", "Y", lag=2)] == []
    assert [names(each.x) for each in trcd.independent_of(model, "W")] in ([{"X"}, {"Y"}], [{"Y"}, {"X"}])
    assert "U" not in "".join(map(str, trcd.implications(model, lag=2)))
    assert trcd.separated(model, "X", "Y", "U").independent
    with pytest.raises(trcd.InputError, match="U is hidden"):
        trcd.separating_sets(model, "X", "Y", required="U")


@pytest.mark.parametrize("semantics", ["sound", "paper"])
def test_selection_connects_its_causes(semantics):
    answer = trcd.separated("dag { S [selected] X -> S Y -> S }", "X", "Y", semantics=semantics)
    assert answer.verdict == "dependent"
    assert "(selected)" in str(answer)
    assert trcd.separated("X -> S [selected] -> Y", "X", "Y", semantics=semantics).independent


def test_dot_may_mark_a_node_as_not_observed():
    assert trcd.load_model('digraph { U [observed="no"]; U -> b }') == trcd.load_model("U [hidden] -> b")


def test_a_selected_variable_is_no_side():
    with pytest.raises(trcd.InputError, match="S is selected"):
        trcd.separated("X -> S [selected]", "X", "S")
    with pytest.raises(trcd.InputError, match="S is selected"):
        trcd.ask("X -> S [selected]", 'about(q, "S").')


@pytest.mark.parametrize(
    "model",
    [
        "x(t-1) -> s [selected]; y(t-1) -> s",
        "a(t-2) -> x; b(t-2) -> y; a -> m; m(t-1) -> n; n -> s [selected]; b(t-1) -> s",
        "a(t-1) -> x; b(t-1) -> y; c(t-1) -> a; d(t-1) -> b; c -> s [selected] <- d",
    ],
    ids=["later", "meanwhile", "long before"],
)
def test_selection_at_any_time_connects(model):
    answer = trcd.separated(model, "x", "y")
    assert answer.verdict == "dependent"
    assert "s" in {node.attribute for node in answer.walk.nodes}


def test_selection_in_the_near_future_keeps_its_times():
    model = "x(t-1) -> s [selected]; y(t-2) -> s"
    assert trcd.separated(model, "x", "y").independent
    assert trcd.separated(model, "x", "y(t-1)").verdict == "dependent"


def test_a_selected_cause_is_given_in_the_distant_past():
    assert trcd.separated("x(t-1) -> x; y(t-1) -> y; x <- s [selected] -> y", "x", "y").independent


@pytest.mark.parametrize("model", ["A <-> M <-> B", "dag { A <-> M <-> B }"])
def test_two_hidden_causes_make_a_collider(model):
    assert trcd.separated(model, "A", "B").independent
    assert trcd.separated(model, "A", "B", "M").verdict == "dependent"
    assert [*map(str, trcd.implications(model))] in (["A _||_ B"], ["B _||_ A"])


def test_a_hidden_cause_may_act_at_two_times():
    model = "x(t-2) <-> y"
    assert not trcd.separated(model, "x(t-2)", "y").independent
    assert trcd.separated(model, "x(t-1)", "y").independent
    assert str(trcd.load_model(model)) == model


def test_the_exposure_and_outcome_are_the_default_sides():
    model = "dag { X [exposure] Y [outcome] X -> M -> Y }"
    assert [*map(str, trcd.separating_sets(model))] == ["X _||_ Y | M"]
    assert trcd.separated(model, given="M").independent
    with pytest.raises(trcd.InputError, match="marks none as its exposure"):
        trcd.separated("X -> Y")


@pytest.mark.parametrize("export", [trcd.to_dagitty, trcd.to_dot, trcd.to_networkx, str])
def test_marks_survive_every_export(export):
    model = trcd.load_model("X [exposure] -> Y [outcome] <-> Z; U [latent] -> X; Z -> S [selected]")
    assert trcd.load_model(export(model)).schema.to_dict() == model.schema.to_dict()
    assert trcd.load_model(export(model)).dependencies == model.dependencies


def test_marks_survive_a_model_file(tmp_path):
    trcd.save(TALENT, tmp_path / "model.toml")
    assert trcd.load_model(tmp_path / "model.toml") == trcd.load_model(TALENT)
    assert trcd.load_model(trcd.to_dot(TALENT)) == trcd.load_model(TALENT)


def test_a_mark_on_no_attribute_is_refused():
    with pytest.raises(trcd.InputError, match=r"A\.hidden: 'v' is not one of its attributes"):
        trcd.load_model({"entities": {"A": {"attributes": ["u"], "hidden": ["v"]}}})


@pytest.mark.parametrize("seed", range(15))
def test_sets_and_implications_equal_brute_force(seed):
    dag = random_dag(Random(seed))
    model = trcd.load_model(dag.text)
    for x, y in dag.pairs:
        assert {names(each.given) for each in trcd.separating_sets(model, x, y)} == dag.separators(x, y)
    implied = [
        (x.attribute, each.y.attribute, names(each.given))
        for each in trcd.implications(model)
        for x in each.x
    ]
    assert all(dag.separates(*each) and each[2] <= {*dag.observed} for each in implied)
    assert sorted(sorted(each[:2]) for each in implied) == [
        [*each] for each in dag.pairs if dag.separators(*each)
    ]


def test_no_refuted_relational_query_is_called_independent():
    counts = soundness(300, 0, 30, hidden=True)
    assert counts[FALSE_PROOFS] == 0 < counts["refuted, only through selection"]


@pytest.mark.parametrize("seed", range(12))
def test_the_oracle_links_the_observed_attributes_that_nothing_separates(seed):
    dag = random_dag(Random(seed))
    result = trcd.learn(dag.text)
    assert sorted(result.schema.entities[0].attributes) == dag.observed
    linked = {names(edge.dependency) for edge in result.dependencies}
    assert linked == {frozenset(pair) for pair in dag.pairs if not dag.separators(*pair)}


def test_a_question_chooses_among_observed_variables():
    model = "U [hidden] -> X; U -> Y; S [selected] -> W"
    (answer,) = trcd.ask(model, "#show variable/1. #show hidden_variable/1. %(").answers
    assert (answer.rows("variable"), answer.rows("hidden_variable")) == ([("W",), ("X",), ("Y",)], [("U",)])
    assert trcd.ask(model, 'about(q, "W").').answers[0].rows("independent") == [("q", "X"), ("q", "Y")]


def test_ancestors_are_found_across_items_and_times(university):
    question = 'above(V) :- ancestor_of(V, "[Student].gpa"). #show above/1.'
    above = {name for (name,) in trcd.ask(university, question).answers[0].rows("above")}
    assert "[Student, Student(t-1)].gpa" in above
    assert not above & {"[Student].gpa", "[Student, Takes, Course].difficulty"}


@pytest.mark.parametrize("seed", range(4))
def test_cuts_and_ancestors_equal_networkx(seed):
    dag = random_dag(Random(seed))
    cut, y = [*dag.graph.edges][::2], dag.observed[0]
    question = "".join(f'cut_dependency(q, "{cause}", "{effect}").' for cause, effect in cut)
    question += f'about(q, "{y}"). #show independent/2. #show ancestor_of/2.'
    (answer,) = trcd.ask(dag.text, question).answers
    assert {*answer.rows("ancestor_of")} == {*nx.transitive_closure(dag.graph).edges}
    dag.graph.remove_edges_from(cut)
    others = dag.graph.nodes - dag.selected - {y}
    assert {x for _, x in answer.rows("independent")} == {x for x in others if dag.separates(x, y, ())}


@pytest.mark.parametrize(
    ("rest", "found"),
    [
        ("", [['instrument("cost")']]),
        ("season -> cost; season -> sales", [['held("season")', 'instrument("cost")']]),
        ("cost <-> sales", []),
        ("cost(t-1) -> cost; sales(t-1) -> sales; sales(t-1) <-> sales; cost <-> sales", []),
    ],
)
def test_the_search_for_instruments(rest, found):
    reply = trcd.ask(f"cost -> price -> sales; price <-> sales; {rest}", "examples/instruments.lp")
    assert [answer.to_dict()["atoms"] for answer in reply.answers] == found


def test_only_a_dependency_can_be_cut():
    with pytest.raises(trcd.InputError, match="B -> A is in cut_dependency/3"):
        trcd.ask("A -> B", 'about(q, "A"). cut_dependency(q, "B", "A").')


def test_a_pattern_may_allow_for_hidden_causes():
    pattern = trcd.find_pattern(["A _||_ B", "A, B _||_ D | C"], hidden=True)
    assert (pattern.directed, pattern.possibly_confounded) == ((("C", "D"),), (("A", "C"), ("B", "C")))
    pattern = trcd.find_pattern(["A _||_ C, D", "B _||_ D"], hidden=True)
    assert (pattern.directed, pattern.confounded) == ((), (("B", "C"),))
    assert "B <-> C" in str(pattern)


@pytest.mark.parametrize("judge", [trcd.verify, trcd.equivalence_class, trcd.find_counterexample])
def test_orientations_are_not_judged_with_hidden_parts(judge):
    with pytest.raises(trcd.InputError, match="U is hidden"):
        judge("A <- U [hidden] -> B")
