from collections import defaultdict
from itertools import combinations
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from tests.conftest import EXAMPLES
from tests.reference.equivalence import orientations
from trcd_asp.citests.protocol import Outcome
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.colliders import Evidence
from trcd_asp.learning.directions import orient
from trcd_asp.orientation import weighted
from trcd_asp.orientation.equivalence import brief
from trcd_asp.solver.grounding import TooHard


def oriented(source, weights, **options):
    """Orient a plain graph, given a weight for each triple such as "abc": positive for a collider."""
    model = trcd.load_model(source)

    def weigh(triples):
        found = [weights.get("".join(variable.attribute for variable in triple[:3])) for triple in triples]
        return [Evidence(weight > 0, abs(weight)) if weight else Evidence() for weight in found]

    kept = dict.fromkeys(each.adjacency for each in model.dependencies)
    return orient(model.schema, Adjacencies({}, kept), weigh, hops=0, **{"margin": 2, **options})


def fates(edges):
    edges = edges.edges.values() if hasattr(edges, "edges") else edges.dependencies
    return {brief(edge.dependency): edge.rule or edge.status for edge in edges}


def test_the_heavier_of_two_colliders_wins_and_the_other_is_shown():
    orientation = oriented("a -> b -> c -> d", {"abc": 20, "bcd": 5})
    assert fates(orientation) == {"a -> b": "collider", "c -> b": "collider", "c -> d": "conflict"}
    assert [*map(str, orientation.overruled)] == ["b - c - d is a collider (weight 5.0)"]


def test_a_near_tie_is_a_conflict_and_not_unidentifiable():
    assert fates(oriented("a -> b -> c -> d; e -> f", {"abc": 20, "bcd": 19})) == {
        **dict.fromkeys(["a -> b", "b -> c", "c -> d"], "conflict"),
        "e -> f": "unidentifiable",
    }


@pytest.mark.parametrize(("weight", "fate"), [(2, "collider"), (1, "weak"), (0.1, "weak")])
def test_an_arrow_needs_the_margin(weight, fate):
    """Weights count in halves of it."""
    assert set(fates(oriented("a -> b -> c", {"abc": weight})).values()) == {fate}


def test_an_arrow_cites_its_heaviest_collider():
    directions = oriented("a -> m; b -> m; c -> m", {"amb": 3, "amc": 9, "bmc": 5}).edges
    assert next(iter(directions.values())).premises == ("a - m - c is a collider (weight 9.0)",)


def test_what_no_rule_reaches_is_still_compelled_but_not_for_the_paper():
    ring = "a -> b -> c -> d; a -> d; p -> b; q -> c; r -> d"
    weights = {"abp": 9, "bcq": 9, "cdr": 9}
    assert fates(oriented(ring, weights))["a -> d"] == "compelled"
    assert fates(oriented(ring, weights, semantics="paper"))["a -> d"] == "unidentifiable"


@pytest.mark.parametrize("seed", range(25))
def test_noisy_evidence_is_settled_as_by_brute_force_in_any_order(seed):
    rng = Random(seed)
    edges = rng.sample(list(combinations("abcdef", 2)), 7)
    graph = nx.Graph(edges)
    weights = {
        f"{one}{middle}{other}": rng.choice((1, -1)) * rng.randint(1, 6)
        for middle in sorted(graph)
        for one, other in combinations(sorted(graph[middle]), 2)
        if not graph.has_edge(one, other)
    }
    by_cost = defaultdict(list)
    for member in orientations(trcd.load_model(nx.DiGraph(edges))):
        arrows = {cause.attribute + effect.attribute for cause, effect in member}
        lost = [
            abs(weight) for (a, b, c), weight in weights.items() if ({a + b, c + b} <= arrows) != (weight > 0)
        ]
        by_cost[sum(lost)].append(member)
    least = min(by_cost)
    orientation = oriented(nx.DiGraph(edges), weights)
    drawn = {each.dependency for each in orientation.edges.values() if each.rule}
    assert drawn == frozenset.intersection(*by_cost[least], *by_cost[least + 1])
    assert frozenset(orientation.member) in by_cost[least]
    assert oriented(nx.DiGraph([edge[::-1] for edge in reversed(edges)]), weights) == orientation


def test_evidence_that_is_too_hard_to_settle_is_weighed_in_coarser_steps(monkeypatch):
    exact = weighted._settled

    def hard(pattern, statuses, margin, deadline, effort):
        if margin < 4:
            raise TooHard
        return exact(pattern, statuses, margin, deadline, effort)

    monkeypatch.setattr(weighted, "_settled", hard)
    orientation = oriented("a -> b -> c; d -> e -> f", {"abc": 4.5, "def": 3.5})
    assert {brief(edge.dependency) for edge in orientation.edges.values() if edge.rule} == {
        "a -> b",
        "c -> b",
    }
    assert not orientation.timed_out


def test_past_the_time_limit_only_what_is_imposed_is_drawn():
    orientation = oriented("a -> b -> c; c(t-1) -> c", {"abc": 20}, time_limit=-1)
    assert orientation.timed_out
    assert fates(orientation) == {
        "a -> b": "undecided",
        "b -> c": "undecided",
        "c(t-1) -> c": "temporal precedence",
    }
    assert len(orientation.member) == 3


def test_the_default_sees_a_triple_that_closes_a_loop():
    model = trcd.load_model(EXAMPLES / "loop.toml")
    assert sorted(fates(trcd.learn(model)).values()) == ["collider", "collider", "unidentifiable"]
    assert set(fates(trcd.learn(model, semantics="paper")).values()) == {"unidentifiable"}


def test_nothing_that_varies_causes_a_fixed_attribute():
    schema = {"entities": {"A": {"attributes": ["a", "z"], "fixed": ["z"]}}, "dependencies": ["z -> a"]}
    assert fates(trcd.learn(trcd.load_model(schema))) == {"[A].z -> [A].a": "fixed attribute"}


def test_a_set_that_separates_with_and_without_the_middle_invents_no_collider():
    def test(x, y, given):
        return Outcome(0.5 if {x.attribute, y.attribute} == {"a", "c"} else 0.0)

    assert set(fates(trcd.learn(trcd.load_model("a -> b -> c"), test=test)).values()) == {"weak"}


def learn(model, **knowledge):
    return trcd.learn(trcd.load_model(model), knowledge=knowledge)


def test_ends_declared_not_adjacent_are_still_tested_for_their_set():
    assert set(fates(learn("x -> y -> z", not_adjacent="x - z")).values()) == {"unidentifiable"}
    assert set(fates(learn("x -> y <- z", not_adjacent="x - z")).values()) == {"collider"}


def test_not_this_direction_differs_from_not_adjacent():
    assert fates(learn("x -> y", forbidden="x -> y")) == {"y -> x": "knowledge"}
    assert fates(learn("x -> y", not_adjacent="x - y")) == {}


def test_a_required_edge_that_the_data_reject_is_assumed_and_orients_nothing():
    result = learn("x; y -> z", required="x -> y")
    assert fates(result) == {"x -> y": "knowledge", "y -> z": "unidentifiable"}
    (edge,) = (edge for edge in result.to_dict()["dependencies"] if edge["assumed"])
    assert edge["p_value"] == 1


def test_a_requirement_without_a_path_takes_the_shortest(university):
    empty = trcd.Model(university.schema)
    (edge,) = trcd.learn(empty, hops=6, knowledge={"required": "gpa -> difficulty"}).dependencies
    assert (edge.dependency, edge.assumed) == (university.dependencies[0], True)
    with pytest.raises(trcd.InputError, match="no candidate"):
        trcd.learn(empty, hops=1, knowledge={"required": "gpa -> difficulty"})


def test_a_tier_holds_against_the_data_and_the_clash_is_reported():
    result = learn("x -> y <- z", tiers=["y", "x"])
    assert fates(result)["y -> x"] == "knowledge"
    assert [*map(brief, result.clashes)] == ["y -> x"]
    assert not learn("x -> y <- z", tiers=["x", "y"]).clashes


def test_knowledge_brings_in_meeks_fourth_rule():
    assert fates(learn("a -> b -> c -> d; a -> c; a -> d", required="b -> c"))["a -> d"] == "MR4"


def test_knowledge_saves_tests():
    model = trcd.load_model("a -> b -> c -> d -> e; a -> d")
    graph = nx.DiGraph((cause.attribute, effect.attribute) for cause, effect in model.dependencies)

    def count(knowledge):
        asked = []

        def test(x, y, given):
            asked.append(x)
            return Outcome(
                float(nx.is_d_separator(graph, x.attribute, y.attribute, {z.attribute for z in given}))
            )

        assert len(trcd.learn(model, test=test, knowledge=knowledge).dependencies) == 5
        return len(asked)

    assert count({"tiers": list("abcde")}) < count(None)


def test_a_users_constraint_holds(tmp_path):
    file = tmp_path / "mine.lp"
    file.write_text(':- arrow(_, ("Unit", "y")).')
    assert fates(learn("x -> y -> z", constraints=file)) == {"y -> x": "compelled", "y -> z": "compelled"}


def test_knowledge_that_leaves_the_adjacencies_only_a_cycle_is_named():
    with pytest.raises(trcd.InputError, match="no orientation") as error:
        learn("a -> b -> c; a -> c; d", forbidden=["a -> b", "b -> c", "c -> a", "a -> d"])
    assert str(error.value).count("forbidden") == 3
