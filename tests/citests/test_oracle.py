from functools import partial
from itertools import combinations
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from benchmarks.separation import oracle
from tests.reference.models import random_model
from tests.samples import eliminate
from trcd_asp.citests.oracle import Oracle
from trcd_asp.citests.protocol import Certain
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.colliders import Evidence, weigh
from trcd_asp.learning.pc import AllCandidates
from trcd_asp.model.candidates import candidates
from trcd_asp.model.paths import Dependency, canonical
from trcd_asp.orientation.triples import Triple
from trcd_asp.queries import lifting
from trcd_asp.solver import program

A, B, C = (canonical("Unit", name) for name in "ABC")


def one_by_one(test):
    """The same test, without its way to settle many pairs at once."""
    return lambda x, y, given: test(x, y, given)


def subsets(pool):
    return [given for size in range(len(pool) + 1) for given in combinations(pool, size)]


def small_model(seed, semantics="sound"):
    fixed = semantics == "sound" and seed % 2
    return random_model(Random(seed), entities=2, hops=2, lag=1, dependencies=6, fixed=fixed, three_way=False)


def questions(model, hops, rng):
    """For each y, some variables to test and a pool that is rich in the attributes' true neighbours."""
    for y, xs in candidates(model.schema, hops, 1).items():
        near = [x for x in xs if any((x, y) in each.readings for each in model.dependencies)]
        some = rng.sample(xs, min(len(xs), 6))
        yield [*dict.fromkeys(near + some)], y, [*dict.fromkeys(near[:3] + some[:3])]


def test_oracle_learning_is_exact():
    assert {label for label, count in oracle(12, seed=0).items() if count} == {"models"}


@pytest.mark.parametrize("semantics", ["sound", "paper"])
@pytest.mark.parametrize(
    ("rule", "broken"),
    [
        ("meets(Query, Path, Attribute) :-", "meets(Query, Path, Attribute) :- #false,"),
        ("{ searching }.", "{ searching }. meets(any, P, A) :- givable(P, A), source(any, _, _)."),
        ("not blocked(Query, Node, Attribute)", "#true"),
        ("leaves(Query, Node, Attribute, (up; down))", "leaves(Query, Node, Attribute, up)"),
    ],
    ids=["always independent", "always dependent", "nothing blocks", "forks are closed"],
)
def test_learning_goes_wrong_if_d_separation_does(monkeypatch, rule, broken, semantics):
    model = trcd.load_model("A -> C <- B; C -> D -> E; C -> F; A(t-1) -> A")

    def learned():
        return {edge.dependency for edge in trcd.learn(model, semantics=semantics).dependencies}

    assert learned() == set(model.dependencies)
    intact = program._source
    monkeypatch.setattr(program, "_source", lambda name: intact(name).replace(rule, broken))
    monkeypatch.setattr(program, "_live_text", program._live_text.__wrapped__)  # past its cache
    assert learned() != set(model.dependencies)


@pytest.mark.parametrize("semantics", ["sound", "paper"])
@pytest.mark.parametrize("seed", range(6))
def test_a_search_answers_as_asking_set_by_set_would(seed, semantics):
    model, answers = small_model(seed, semantics), set()
    test = Oracle(model, hops=2, lag=1, semantics=semantics)
    for xs, y, pool in questions(model, 2, Random(seed)):
        for x, trial in zip(xs, test.separating_trials(xs, y, pool), strict=True):
            sets = subsets([z for z in pool if z != x])
            assert trial.given in sets and trial == (x, y, trial.given, test(x, y, trial.given))
            assert trial.outcome.p_value == max(test(x, y, given).p_value for given in sets)
            answers.add(trial.outcome.p_value)
    assert answers == {0, 1}


@pytest.mark.parametrize("semantics", ["sound", "paper"])
@pytest.mark.parametrize("seed", range(3))
def test_a_search_keeps_the_pairs_that_pc_keeps(seed, semantics):
    model = small_model(seed, semantics)
    test, pool = Oracle(model, hops=2, lag=1, semantics=semantics), candidates(model.schema, 2, 1)
    for way in (test, one_by_one(test)):
        assert set(eliminate(way, pool, 0.5).kept) == model.adjacencies


def test_on_a_dag_the_answers_are_those_of_networkx():
    graph = nx.DiGraph(["AC", "BC", "CD", "AE", "DE"])
    test = Oracle(trcd.load_model(graph), hops=0, lag=0)
    for x, y in combinations(graph, 2):
        for given in subsets([z for z in graph if z not in (x, y)]):
            one, other, *rest = (canonical("Unit", name) for name in (x, y, *given))
            assert test(one, other, rest).p_value == nx.is_d_separator(graph, x, y, set(given))


@pytest.mark.parametrize("seed", range(4))
def test_paths_that_the_walk_cannot_afford_cost_only_precision(monkeypatch, seed):
    model, rng = small_model(seed), Random(seed)
    precise = Oracle(model, hops=3, lag=1)
    monkeypatch.setattr(lifting, "_affordable_hops", lambda *_: 0)
    coarse = Oracle(model, hops=3, lag=1)
    for xs, y, pool in questions(model, 3, rng):
        for x, *_, outcome in coarse.separating_trials(xs, y, pool):
            sets = subsets([z for z in pool if z != x])
            separating = [given for given in sets if coarse(x, y, given).p_value]
            assert bool(separating) == outcome.p_value
            assert all(precise(x, y, given).p_value for given in separating)
    assert set(eliminate(coarse, candidates(model.schema, 3, 1), 0.5).kept) == model.adjacencies


def test_a_question_past_the_bounds_is_refused():
    model = trcd.load_model("A(t-1) -> B")
    oldest = candidates(model.schema, 3, 3)[B][-1]
    with pytest.raises(trcd.InputError, match="past the oracle's bounds"):
        Oracle(model, hops=3, lag=1)(oldest, B, ())


def test_a_true_cause_inside_another_is_kept():
    causes = "[AB, AB(t-1), A(t-1)].y", "[AB, A, A(t-1)].y"
    model = trcd.load_model(
        {
            "entities": {"A": {"attributes": ["y"]}, "B": {}},
            "relationships": {"AB": {"participants": {"A": "many", "B": "many"}, "attributes": ["x"]}},
            "dependencies": [f"{cause} -> [AB].x" for cause in causes],
        }
    )
    test = Oracle(model, hops=2, lag=1)
    for way in (test, one_by_one(test)):
        assert set(eliminate(way, candidates(model.schema, 2, 1), alpha=0.5).kept) == model.adjacencies


def test_a_cause_beyond_the_bounds_is_a_hidden_one():
    model = trcd.load_model("H(t-1) -> A; H(t-1) -> B; B -> C")
    found = eliminate(Oracle(model, hops=0, lag=0), candidates(model.schema, 0, 0), alpha=0.5)
    assert set(found.kept) == {(A, B), (B, C)}


@pytest.mark.parametrize(
    "dependencies",
    [
        ["[B, AB, AB(t-1)].x -> [B].m", "[AB, AB(t-1), B(t-1), B].m -> [AB].y"],
        ["[B, AB, AB(t-1)].x -> [B].m", "[AB, AB(t-1), B(t-1), B].m -> [AB].y", "[B, AB].y -> [B].n"],
    ],
)
def test_a_triple_that_ends_on_a_barred_path_still_orients_under_the_papers_semantics(dependencies):
    model = trcd.load_model(
        {
            "entities": {"A": {}, "B": {"attributes": ["m", "n"]}},
            "relationships": {"AB": {"participants": {"A": "one", "B": "one"}, "attributes": ["x", "y"]}},
            "dependencies": dependencies,
        }
    )
    edges = trcd.learn(model, semantics="paper").dependencies
    assert {edge.dependency for edge in edges if edge.oriented} == set(model.dependencies)


def test_a_triple_whose_middle_makes_no_difference_gets_no_verdict():
    def always_independent(x, y, given):
        return Certain(1.0)

    kept = {Dependency(A, B): None, Dependency(B, C): None}
    separate = partial(AllCandidates({}, 0.5).separate, always_independent, workers=1)
    weighed = partial(weigh, always_independent, Adjacencies({"Unit": 0.5}, kept), separate, 1)
    assert weighed([Triple(C, B, A, Dependency(C, B)), Triple(A, B, C, Dependency(A, B))]) == [Evidence()] * 2


def test_workers_change_nothing():
    model = "A -> C <- B; C -> D -> E; B -> F -> E; A(t-1) -> A"
    assert trcd.learn(model, workers=2).dependencies == trcd.learn(model).dependencies


@pytest.mark.parametrize("semantics", ["sound", "paper"])
@pytest.mark.parametrize("seed", range(3))
def test_a_batch_is_answered_as_its_questions_are_alone(seed, semantics):
    model, rng = small_model(seed, semantics), Random(seed)
    test = Oracle(model, hops=2, lag=1, semantics=semantics)
    asked = [
        (x, y, given)
        for xs, y, pool in questions(model, 2, rng)
        for given in (
            (),
            tuple(pool[:2]),
            tuple(cause for cause, effect in model.dependencies if effect == y),
        )
        for x in xs
    ]
    outcomes = test.outcomes(asked)
    assert outcomes == [test(*each) for each in asked]
    assert {outcome.p_value for outcome in outcomes} == {0, 1}


def test_witnesses_at_twice_the_lag_are_answered_as_by_networkx():
    model = trcd.load_model("A(t-1) -> A; A(t-1) -> B; B -> C; C(t-1) -> D; D(t-1) -> B")
    ground = nx.DiGraph(
        ((cause.attribute, lag + cause.path.lag), (effect.attribute, lag))
        for cause, effect in model.dependencies
        for lag in range(12)
    )
    near, far = (candidates(model.schema, 1, lag)[C] for lag in (1, 2))
    asked = [(x, C, given) for x in far if x not in near for given in combinations(near, 2)]

    def nodes(*variables):
        return {(each.attribute, each.path.lag) for each in variables}

    expected = [nx.is_d_separator(ground, nodes(x), nodes(y), nodes(*given)) for x, y, given in asked]
    assert [outcome.p_value for outcome in Oracle(model, hops=1, lag=1).outcomes(asked)] == expected
    assert any(expected) and not all(expected)
