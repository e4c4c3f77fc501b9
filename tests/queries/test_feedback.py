"""Same-time feedback, and interventions in queries."""

import json

import pytest

import trcd_asp as trcd
from benchmarks.separation import FALSE_PROOFS, graphs, soundness
from tests.reference.witnesses import check_witness

RING = "a -> u -> v -> w -> z -> u; b -> w"
FRIENDS = {
    "feedback": True,
    "entities": {"P": {"attributes": ["x", "y", "z"]}},
    "relationships": {
        "F": {"symmetric": True, "participants": {e: {"entity": "P", "cardinality": "many"} for e in "ab"}}
    },
    "dependencies": ["[P].x -> [P].y", "[P, F, P].y -> [P].y", "[P].y -> [P].z"],
}


def test_plain_graphs_agree_with_the_mutilated_acyclification():
    assert graphs(12, seed=1)["unlike networkx"] == 0


@pytest.mark.parametrize("kind", ["feedback", "do"])
def test_nothing_that_a_ground_graph_connects_is_called_independent(kind):
    assert soundness(150, seed=1, queries_a_model=15, **{kind: True})[FALSE_PROOFS] == 0


def test_a_cycle_must_be_declared():
    with pytest.raises(trcd.InputError, match="form a cycle"):
        trcd.load_model(RING)
    with pytest.raises(trcd.InputError, match="no value is its own cause"):
        trcd.load_model("a -> a", feedback=True)
    assert not trcd.load_model("a -> b", feedback=True).feedback


@pytest.mark.parametrize("past", ["", "; q(t-1) -> q"], ids=["ground", "lifted"])
def test_a_given_node_does_not_block_within_its_cycle(past):
    model = trcd.load_model(RING + past, feedback=True)
    answer = trcd.separated(model, "v", "z", given=["u", "w"])
    assert answer.verdict == "dependent"
    assert str(answer.walk) in ("v -> w -> z", "v <- u <- z")
    check_witness(model, *answer.query[:3], json.loads(json.dumps(answer.witness().to_dict())))
    assert trcd.separated(model, "v", "z", do=["u", "w"]).independent
    assert trcd.separated(model, "a", "b").independent


def test_friends_who_influence_each_other():
    model = trcd.load_model(FRIENDS)
    answer = trcd.separated(model, "[P, F, P].x", "[P].y", given="[P, F, P].y")
    check_witness(model, *answer.query[:3], answer.witness().to_dict())
    assert trcd.separated(model, "[P, F, P].x", "[P].y", do="[P, F, P].y").independent
    assert trcd.separated(model, "[P, F, P].x", "[P].z", given="[P].y").independent
    assert trcd.adjusts(model, "[P].x", "[P].y", given=[]).valid
    assert not trcd.adjustment_sets(model, "[P, F, P].y", "[P].y").exists


@pytest.mark.parametrize("source", [RING + "; v -> c -> d", FRIENDS])
def test_each_implication_is_proved(source):
    model = trcd.load_model(source, feedback=True)
    found = [*trcd.implications(model)]
    assert found and all(trcd.separated(model, each.x, each.y, each.given) for each in found)


@pytest.mark.parametrize("ending", ["toml", "dot"])
def test_a_saved_model_keeps_its_feedback(ending, tmp_path):
    model = trcd.load_model("price -> demand -> price", feedback=True)
    trcd.save(model, tmp_path / f"model.{ending}")
    assert trcd.load_model(tmp_path / f"model.{ending}") == trcd.load_model(trcd.to_networkx(model)) == model


@pytest.mark.parametrize(
    "task",
    [
        trcd.simulate,
        trcd.learn,
        trcd.verify,
        trcd.verify_marks,
        trcd.equivalence_class,
        lambda model: trcd.equivalent(model, model),
        lambda model: trcd.assess(model, "no table is read"),
        lambda model: trcd.tagg(model, "Unit"),
        lambda model: trcd.separated(model, "a", "b", semantics="paper"),
    ],
)
def test_what_cannot_allow_for_a_cycle_refuses(task):
    with pytest.raises(trcd.InputError, match="cannot allow for same-time feedback"):
        task(trcd.load_model(RING, feedback=True))


def test_a_set_variable_is_no_collider():
    answer = trcd.separated("a -> c <- b; c(t-1) -> a", "a", "b", do="c")
    assert answer.independent and str(answer.query) == "a _||_ b | do(c)"
    assert trcd.separated("a -> c <- b; c -> d", "a", "b", given="d", do="c").independent


def test_do_in_a_question_of_ones_own():
    question = 'about(q, "y"). { do(q, V) : variable(V) } = 1. :- not independent(q, "z"). #show do/2.'
    reply = trcd.ask("z -> x -> y; x <-> y", question)
    assert [answer.rows("do") for answer in reply.answers] == [[("q", "x")]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"do": "s"}, "it cannot be set"),
        ({"do": "c", "given": "c"}, "in two parts"),
        ({"do": "c", "semantics": "paper"}, "knows no interventions"),
    ],
)
def test_what_cannot_be_set(options, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.separated("a -> c <- b; c -> s [selected]", "a", "b", **options)


def test_the_command(cli):
    _, output, _ = cli("separated", "c -> p -> d -> p", "c", "d", "--do", "p", "--feedback")
    assert output.startswith("c _||_ d | do(p)\nindependent")
