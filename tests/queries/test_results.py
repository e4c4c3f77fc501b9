"""Queries on a result hold in every model that it allows."""

import json
from random import Random

import pytest

import trcd_asp as trcd
from benchmarks.results import FALSE_PROOFS, WRONG, dags, linked
from tests.reference.members import with_doubts

TRIANGLE = trcd.learn("X -> M -> Y; X -> Y")
CHAIN = trcd.learn("a -> b -> c")
DOUBTED = with_doubts(Random(0), CHAIN, 2)


def edges(answer):
    return ["".join(end.attribute for end in each) for each in answer.depends_on]


def test_results_of_dags_agree_with_a_brute_force():
    assert dags(2, seed=2)[WRONG] == 0


def test_no_member_of_a_linked_result_refutes_a_proof():
    counts = linked(3, seed=1)
    assert counts[FALSE_PROOFS] == 0 < counts["separated: unrefuted, and proved"]


@pytest.mark.parametrize("pair", ["XM", "YX", "XY"])
def test_no_set_adjusts_in_an_open_triangle(pair):
    found = trcd.adjustment_sets(TRIANGLE, *pair)
    assert not found.exists and "".join(sorted(pair)) in edges(found)
    assert str(found).splitlines()[-1].startswith("The models that the result allows differ here")


def test_a_set_must_grow_to_serve_every_member():
    saved = trcd.learn("u -> x <- w; v -> y <- q; u -> a <- v; x -> y").to_dict()
    assert [str(each) for each in trcd.adjustment_sets(saved, "x", "y")] == ["Adjust for nothing"]
    next(e for e in saved["dependencies"] if (e["cause"][-1], e["effect"][-1]) == ("u", "a"))["status"] = (
        "weak"
    )
    assert sorted(map(str, trcd.adjustment_sets(saved, "x", "y"))) == ["Adjust for u", "Adjust for v"]


def test_an_edge_in_doubt_points_either_way():
    assert trcd.separated(CHAIN, "a", "c", given="b").independent
    answer = trcd.separated(DOUBTED, "a", "c", given="b")
    assert (answer.verdict, str(answer.walk), edges(answer)) == ("dependent", "a -> b <- c", ["ab", "bc"])
    assert answer.to_dict()["depends_on"] == ["a -- b", "b -- c"]
    assert [*trcd.implications(DOUBTED)] == [*trcd.independent_of(DOUBTED, "a", "b")] == []
    assert edges(trcd.independent_of(DOUBTED, "a", "b")) == ["ab", "bc"]


def test_an_answer_that_all_members_share_turns_on_nothing():
    assert trcd.separated(CHAIN, "a", "c").depends_on == ()
    assert trcd.adjusts("X -> Y; X <-> Y", "X", "Y").depends_on == ()


def test_an_unchanging_attribute_may_be_fixed_or_final():
    saved = trcd.learn("u -> x; u -> y; w(t-1) -> w").to_dict()
    saved["schema"]["entities"][0]["unchanging"] = ["u"]
    assert not trcd.separated(saved, "x(t-1)", "x").independent


@pytest.mark.parametrize(
    ("model", "given", "walk"),
    [
        ("z -> x -> m -> y; z -> w -> y", [], "x <- z -> w -> y"),
        ("z -> x -> m -> k; x -> y", ["k"], "x -> m -> k"),
        ("x <-> m <-> y; x -> y", ["m"], 'x <- "m <-> x" -> m <- "m <-> y" -> y'),
        ("x -> y -> s [selected]", [], "s <- y"),
        ("x -> y; w(t-1) -> x; w(t-1) -> w; w -> y", [], "x <- w(t-1) -> w -> y"),
    ],
)
def test_a_failed_adjustment_shows_its_walk(model, given, walk):
    answer = trcd.adjusts(model, "x", "y", given)
    assert str(answer.walk) == walk and f"\nOpen walk: {walk}" in str(answer)


@pytest.mark.parametrize(
    ("mode", "shown"), [("cautious", [[]]), ("brave", [[("a",), ("c",)]]), ("all", []), ("some", [])]
)
def test_a_question_gets_what_all_members_answer(mode, shown):
    reply = trcd.ask(CHAIN, 'child(V) :- causes("b", V). #show child/1.', mode=mode)
    assert [each.rows("child") for each in reply.answers] == shown
    assert edges(reply) == ["ab", "bc"]


def test_a_question_may_cut_an_open_edge():
    question = 'about(q, "b"). cut_dependency(q, "a", "b"). #show independent/2.'
    assert trcd.ask(CHAIN, question, mode="brave").answers[0].rows("independent") == [("q", "a")]


def test_a_large_class_is_not_listed():
    result = trcd.learn("; ".join(f"a{n} -> b{n} -> y" for n in range(30)) + "; y -> z")
    assert trcd.adjusts(result, "y", "z", []).valid
    assert edges(trcd.adjusts(result, "b3", "z", ["a3"])) == ["a3b3"]
    assert trcd.ask(result, 'about(q, "z"). do(q, "b3").', mode="cautious").depends_on == ()
    with pytest.raises(trcd.LimitError, match="over 64 models"):
        trcd.ask(result, "#show causes/2.")


def test_a_search_over_members_is_no_one_program():
    with pytest.raises(trcd.InputError, match="no one program"):
        trcd.separating_sets(DOUBTED, "a", "c").program()
    assert "found" in trcd.separating_sets(CHAIN, "a", "c").program()


def test_the_commands_read_a_saved_result(cli, tmp_path):
    trcd.save(TRIANGLE, file := tmp_path / "result.json")
    found = json.loads(cli("adjust", file, "X", "M", "--json")[1])
    assert not found["exists"] and "M -- X" in found["depends_on"]
