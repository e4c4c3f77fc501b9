import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from random import Random

import networkx as nx
import pytest

import trcd_asp as trcd
from benchmarks.separation import series, soundness
from tests.asp import atoms
from tests.reference.models import random_model, random_query
from trcd_asp.queries import bayes_ball, lifting

LECTURE_ONE = "UZ -> Z -> W <- X -> Y <- UY; UX -> X; UW -> W -> T <- UT"
LECTURE_TWO = f"{LECTURE_ONE}; Z <- R -> Y; UR -> R"


def linked(*dependencies, attributes=("x", "y")):
    return trcd.load_model(
        {
            "entities": {"A": {"attributes": [*attributes]}, "B": {"attributes": ["w"]}},
            "relationships": {"AB": {"participants": {"A": "many", "B": "many"}, "attributes": ["x"]}},
            "dependencies": [*dependencies],
        }
    )


@pytest.mark.parametrize(
    ("dag", "x", "y", "given", "independent"),
    [
        *[(dag, "X", "Z", "", False) for dag in ("X -> Y -> Z", "X <- Y -> Z")],
        *[(dag, "X", "Z", "Y", True) for dag in ("X -> Y -> Z", "X <- Y -> Z")],
        ("X -> Y -> Z", "X", "Y", "", False),
        ("X -> Z <- Y; Z -> W", "X", "Y", "", True),
        ("X -> Z <- Y; Z -> W", "X", "Y", "Z", False),
        ("X -> Z <- Y; Z -> W", "X", "Y", "W", False),
        (LECTURE_ONE, "Z", "Y", "", True),
        (LECTURE_ONE, "Z", "Y", "W", False),
        (LECTURE_ONE, "Z", "Y", "T", False),
        (LECTURE_ONE, "Z", "Y", "WX", True),
        (LECTURE_TWO, "Z", "Y", "", False),
        (LECTURE_TWO, "Z", "Y", "R", True),
        (LECTURE_TWO, "Z", "Y", "RW", False),
        (LECTURE_TWO, "Z", "Y", "RWX", True),
    ],
)
def test_the_examples_of_the_lecture(dag, x, y, given, independent):
    assert trcd.separated(dag, x, y, given=[*given]).independent is independent


def test_no_refuted_query_is_called_independent():
    counts = soundness(400, seed=10_010, queries_a_model=40)
    assert (counts["refuted"], counts["refuted, yet called independent"]) == (400, 0)
    assert counts["refuted, with a fixed attribute whose parents change"]
    assert counts["refuted, with a keyed link that changes hands"]


def test_one_entity_equals_networkx_on_a_deep_unrolling():
    counts = series(240, seed=0)
    assert 0 < counts["independent"] < counts["queries"]
    assert counts["unlike networkx"] == 0


def test_a_large_dag_equals_networkx():
    rng = Random(0)
    graph = nx.DiGraph(sorted(rng.sample(range(1000), 2)) for _ in range(1800))
    model = trcd.load_model(graph)
    for _ in range(30):
        x, y, *given = rng.sample([*graph], 6)
        answer = trcd.separated(model, str(x), str(y), [*map(str, given)])
        assert answer.independent == nx.is_d_separator(graph, x, y, set(given))


@pytest.mark.parametrize(
    ("model", "x", "y"),
    [
        ("w(t-1) -> x; w(t-1) -> y; y(t-1) -> y", "x(t-1)", "y"),
        (linked("[B, AB, A, AB].x -> [B].w", "[A, AB, B].w -> [A].y"), "[A, AB, B, AB].x", "[A].y"),
    ],
    ids=["history", "burned bridges"],
)
def test_the_published_graph_is_wrong_where_the_default_is_not(model, x, y):
    published = trcd.separated(model, x, y, semantics="paper", hops=8)
    assert published.independent
    assert published.witness()
    assert "no proof" in str(published)
    assert trcd.separated(model, x, y).verdict == "dependent"


def test_the_past_of_one_instance_is_not_that_of_its_peers():
    peers = "[A, AB, B, AB, A].x"
    assert trcd.separated(linked("[A, A(t-1)].x -> [A].x"), peers, "[A].x")
    assert not trcd.separated(linked("[A, A(t-1)].x -> [A].x", "[A, AB, B].w -> [A].x"), peers, "[A].x")


def test_a_contained_path_is_independent_given_the_wider_one():
    narrow, wide = "[AB, AB(t-1), A(t-1)].y", "[AB, A, A(t-1)].y"
    model = linked(f"{narrow} -> [AB].x", f"{wide} -> [AB].x")
    assert trcd.separated(model, narrow, "[AB].x", wide)
    assert not trcd.separated(model, wide, "[AB].x", narrow)


def test_a_prepared_graph_agrees_with_a_fresh_grounding_and_lower_limits_prove_no_more(monkeypatch):
    rng = Random(1)
    model = random_model(rng, entities=2, lag=1, dependencies=6)
    queries = [random_query(rng, model) for _ in range(15)]
    prepared = [trcd.separated(model, *query).independent for query in queries]
    assert 0 < sum(prepared) < len(prepared)
    monkeypatch.setattr(bayes_ball, "_MOST_PREPARED_RULES", 0)
    for query, independent in zip(queries, prepared, strict=True):
        assert trcd.separated(model, *query).independent == independent
        assert trcd.separated(model, *query, hops=0).independent <= independent


def test_history_without_alignment_is_still_sound(monkeypatch):
    monkeypatch.setattr(lifting, "_MOST_ALIGNED_RULES", -1)
    model = "a(t-1) -> a; a(t-1) -> b; c(t-1) -> c; u(t-12) -> d; u(t-1) -> e"
    assert not trcd.separated(model, "b", "a(t-1)")
    assert not trcd.separated(model, "d", "e(t-11)")
    assert trcd.separated(model, "b", "c")


@pytest.mark.parametrize(
    ("dag", "query", "walk"),
    [
        ("A -> B <- C", ("A", "C", "B"), "A -> B <- C"),
        ("w(t-1) -> x; w(t-1) -> y; y(t-1) -> y", ("x(t-1)", "y"), "x(t-1) <- w(t-2) -> y(t-1) -> y"),
        (
            "a(t-1) -> x; w(t-1) -> a; b(t-1) -> y; w(t-1) -> b",
            ("x(t-1)", "y(t-1)"),
            "a(t-2) <- ... -> b(t-2)",
        ),
    ],
)
def test_the_lifted_walk_reads_from_x_to_y(dag, query, walk):
    assert walk in str(trcd.separated(dag, *query).walk)


def test_the_three_verdicts():
    assert trcd.separated("A -> B <- C", "A", "C").to_dict()["verdict"] == "independent"
    dependent = json.loads(json.dumps(trcd.separated("A -> B <- C", ["A"], ["B", "C"]).to_dict()))
    assert (dependent["verdict"], dependent["walk"]["links"]) == ("dependent", ["->"])
    assert dependent["witness"]["tables"]
    assert trcd.separated("A -> B", "A", "B", time_limit=0).verdict == "undecided"


def test_a_time_out_is_undecided(university):
    query = "[Student].gpa", "[Student, Student(t-1)].gpa"
    answer = trcd.separated(university, *query, semantics="paper", hops=16, time_limit=0)
    assert (answer.independent, answer.timed_out, answer.verdict) == (False, True, "undecided")


def test_plain_clingo_solves_the_program_to_the_same_answer(university):
    query = "[Course].difficulty", "[Course, Course(t-1)].difficulty"
    for given, expected in (("[Course, Takes, Student].gpa", ["independent"]), (None, [])):
        assert atoms("", trcd.separated(university, *query, given).program(), "independent") == expected


def test_threads_share_a_graph():
    model = trcd.load_model(LECTURE_TWO)
    queries = [*permutations("ZWXYTR", 3)]
    expected = [trcd.separated(model, *query).independent for query in queries]
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda query: trcd.separated(model, *query).independent, queries)] == expected


def test_odd_names_stay_as_they_are():
    answer = trcd.separated(nx.DiGraph([('2B "x"', "größe"), ("größe", "a\\b")]), '2B "x"', "a\\b")
    assert [node.attribute for node in answer.walk.nodes] == ['2B "x"', "größe", "a\\b"]


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        (("A", "A"), {}, "two parts"),
        (([], "A"), {}, "x needs at least one variable"),
        (("A", "B"), {"semantics": "papr"}, "did you mean 'paper'"),
        (("A", "B"), {"hops": -1}, "hops must be a whole number"),
        (("A", "B"), {"lag": "1"}, "lag must be a whole number"),
        (("A(t-1)", "B"), {"semantics": "paper", "lag": 0}, "not in the published graph"),
    ],
)
def test_bad_queries(query, options, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.separated("A -> B", *query, **options)


def test_hops_are_honoured_or_refused(university):
    query = "[Student].gpa", "[Student, Student(t-1)].gpa"
    assert trcd.separated(university, *query, hops=9).to_dict()["hops"] == 9
    with pytest.raises(trcd.LimitError, match="lower hops"):
        trcd.separated(university, *query, hops=60)
    with pytest.raises(trcd.LimitError, match="lower hops"):
        trcd.separated(university, *query, hops=60, semantics="paper")


def test_a_query_imports_no_heavy_library():
    script = "import sys, trcd_asp; str(trcd_asp.separated('A -> B', 'A', 'B')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"pandas", "scipy", "numpy", "networkx"}.isdisjoint(loaded.split())
