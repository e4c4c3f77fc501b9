import json
from collections import Counter
from math import factorial
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from tests.conftest import EXAMPLES
from tests.reference.equivalence import all_dags, awkward_model, brute_force_class
from trcd_asp.model.paths import brief
from trcd_asp.orientation import members

SPRINKLER = "season -> rain -> wet -> slippery; season -> sprinkler -> wet"


def edges(model):
    return frozenset(model.dependencies)


def complete_dag(nodes):
    return nx.DiGraph(list(nx.complete_graph(nodes).edges))


def test_every_class_of_dags_on_four_nodes():
    classes = all_dags("ABCD").values()
    assert len(classes) == 185
    for graphs in classes:
        models = [trcd.load_model(graph) for graph in graphs]
        found = trcd.equivalence_class(models[-1])
        assert set(found.compelled) == frozenset.intersection(*map(edges, models))
        assert found.class_size == len(graphs)


@pytest.mark.parametrize("seed", range(25))
def test_the_class_and_the_learner_agree_with_brute_force_on_ground_graphs(seed):
    rng = Random(seed)
    model = awkward_model(rng, keyed=seed % 5 == 0)
    expected = brute_force_class(rng, model)
    assert {*map(edges, trcd.equivalent_models(model))} == expected
    arrows = {edge.dependency for edge in trcd.learn(model).dependencies if edge.oriented}
    assert arrows == frozenset.intersection(*expected)


def test_the_lectures_sprinkler():
    found = trcd.equivalence_class(SPRINKLER)
    assert [*map(brief, found.reversible)] == ["season -> rain", "season -> sprinkler"]
    assert found.class_size == 3
    assert trcd.equivalent(SPRINKLER, SPRINKLER.replace("season -> rain", "season <- rain"))
    answer = trcd.equivalent(SPRINKLER, SPRINKLER.replace("season ->", "season <-"))
    assert not answer
    assert answer.only_in == "second"
    assert answer.triple == "rain - season - sprinkler"


def test_the_lectures_ic_example():
    found = trcd.verify("A -> B -> C -> E; B -> D -> E")
    assert [*map(brief, found.compelled)] == ["C -> E", "D -> E"]
    assert found.class_size == 4


def test_an_adjacency_tells_models_apart():
    answer = trcd.equivalent("A -> B -> C", "C <- B <- A -> C")
    assert str(answer) == "Not equivalent: A and C are adjacent only in the second model."


def test_a_relational_triple_is_named_with_its_paths(university):
    reverse = trcd.Model(
        university.schema, (university.dependencies[0].reverse(), university.dependencies[1])
    )
    assert "Takes" in trcd.equivalent(university, reverse).triple


def test_models_of_different_schemas_are_refused():
    with pytest.raises(trcd.InputError, match=r'only one has the attribute.*"B"'):
        trcd.equivalent("A -> B", "A -> C")


def test_each_reversible_dependency_has_two_equivalent_models_that_differ_on_it():
    found = trcd.equivalence_class("A -> B -> C; A -> D; E -> F; D -> G <- F")
    assert len(found.reversible) == 4
    for dependency in found.reversible:
        one, other = found.differing_on(dependency)
        assert dependency in one.dependencies
        assert dependency.reverse() in other.dependencies
        assert trcd.equivalent(one, other)
    with pytest.raises(trcd.InputError, match="not a reversible"):
        found.differing_on("D -> G")


def test_a_huge_class_is_counted_in_parts():
    found = trcd.equivalence_class(nx.disjoint_union_all([complete_dag(4)] * 30))
    assert (found.class_size, found.class_size_exact) == (24**30, True)


@pytest.mark.parametrize("seed", range(6))
def test_parts_that_are_ground_apart_give_the_same_class(monkeypatch, seed):
    pairs = nx.gnm_random_graph(30, 24 + 3 * seed, seed).edges
    dag = trcd.load_model(nx.disjoint_union(nx.DiGraph([*map(sorted, pairs)]), complete_dag(5)))
    cases = [(dag, {"required": [str(dag.dependencies[-2])]}), (awkward_model(Random(seed)), None)]
    wholes = [trcd.equivalence_class(model, knowledge=known) for model, known in cases]
    monkeypatch.setattr(members, "_FEW_ARROWS", 0)
    monkeypatch.setattr(members, "_PARTS_AT_ONCE", 2)
    for (model, known), whole in zip(cases, wholes, strict=True):
        apart = trcd.equivalence_class(model, knowledge=known)
        assert apart.class_size == whole.class_size
        assert {each for rival in apart.rivals for each in rival} == {*whole.reversible}
        assert all(trcd.equivalent(*apart.differing_on(rival[0])) for rival in apart.rivals)


def test_a_part_too_large_to_count_is_bounded_and_still_sampled(monkeypatch):
    monkeypatch.setattr(members, "COUNT_LIMIT", 2_000)
    found = trcd.equivalence_class(complete_dag(12))
    assert not found.class_size_exact
    assert 2_000 < found.class_size < factorial(12)
    assert "at least" in str(found)
    drawn = trcd.sample_equivalent_models(complete_dag(12), 3)
    assert len({*map(edges, drawn)}) == 3
    assert all(trcd.equivalent(found.model, model) for model in drawn)


def test_a_hub_past_the_limit_is_refused():
    with pytest.raises(trcd.LimitError, match="hub alone has 1,500 neighbours"):
        trcd.equivalence_class(nx.DiGraph(("hub", leaf) for leaf in range(1500)))


def test_a_sample_is_seeded_and_even():
    drawn = trcd.sample_equivalent_models("A -> B -> C; D -> E", 1200, seed=1)
    assert drawn == trcd.sample_equivalent_models("A -> B -> C; D -> E", 1200, seed=1)
    counts = Counter(map(edges, drawn))
    assert len(counts) == 6
    assert all(150 < count < 250 for count in counts.values())


def test_a_listing_streams_up_to_its_limit():
    assert len(list(trcd.equivalent_models(complete_dag(15), limit=5))) == 5


def test_a_constraint_may_tie_distant_parts(tmp_path):
    file = tmp_path / "tie.lp"
    file.write_text('{ spare }. :- arrow(("Unit", "B"), ("Unit", "A")), arrow(("Unit", "D"), ("Unit", "C")).')
    assert trcd.equivalence_class("A -> B; C -> D", knowledge={"constraints": [file]}).class_size == 3


def test_the_commands(cli):
    code, output, _ = cli("equivalence", "A -> B -> C", "--list", 10, "--json")
    assert (code, len(json.loads(output)["models"])) == (0, 3)
    assert "Model 2:" in cli("equivalence", "A -> B -> C", "--sample", 2)[1]
    code, output, _ = cli("equivalent", EXAMPLES / "loop.toml", EXAMPLES / "loop.toml", "--json")
    assert (code, json.loads(output)["equivalent"]) == (0, True)
