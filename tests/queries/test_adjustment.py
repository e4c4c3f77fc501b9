"""What to hold fixed for an effect."""

import json

import pytest

import trcd_asp as trcd
from benchmarks.adjustment import FALSE_PROOFS, dags, relational

FRIENDS = "[P, F, P]"
PEERS = {
    "entities": {"P": {"attributes": ["z", "u", "v", "x", "y"]}},
    "relationships": {
        "F": {
            "symmetric": True,
            "participants": {end: {"entity": "P", "cardinality": "many"} for end in "ab"},
        }
    },
    "dependencies": [
        "[P].z -> [P].u",
        "[P].z -> [P].v",
        f"{FRIENDS}.u -> [P].x",
        f"{FRIENDS}.v -> [P].y",
        "[P].x -> [P].y",
    ],
}


def test_no_set_differs_from_the_empty_set():
    none, empty = trcd.adjustment_sets("X -> Y; X <-> Y", "X", "Y"), trcd.adjustment_sets("X -> Y", "X", "Y")
    assert ([*none], none.exists, none.to_dict()["exists"]) == ([], False, False)
    assert ([each.given for each in empty], empty.exists) == ([()], True)
    assert (str(empty), str(none)[:6]) == ("Adjust for nothing", "No set")
    assert trcd.smallest_adjustment_set("X -> Y; X <-> Y", "X", "Y") is None


def test_a_smallest_set_and_the_options_of_a_search():
    model = "X [exposure] -> M -> Y [outcome]; A -> X; B -> X; A -> C; B -> C; C -> Y"
    assert str(trcd.smallest_adjustment_set(model)) == "Adjust for C"
    assert str(trcd.adjustment_sets(model, excluded="C")) == "Adjust for A, B"
    assert not trcd.adjustment_sets(model, required="M").exists
    assert len([*trcd.adjustment_sets(model, limit=1)]) == 1


@pytest.mark.parametrize(
    ("given", "reason"), [("U", "hidden U"), ("M", "X may affect or overlap M"), ((), "back door")]
)
def test_a_set_that_fails_says_why(given, reason):
    answer = trcd.adjusts("X <- U [hidden] -> Y; X -> M -> Y", "X", "Y", given)
    assert not answer.valid
    assert reason in answer.reason


def test_the_causes_of_a_past_treatment_are_within_the_default_bounds():
    found = trcd.adjustment_sets("z(t-1) -> x; z(t-1) -> w; w(t-2) -> y; x(t-2) -> y", "x(t-2)", "y")
    assert {*map(str, found)} == {"Adjust for z(t-3)", "Adjust for w(t-2)"}


def test_selection_on_the_outcome_leaves_no_set():
    assert not trcd.adjustment_sets("X -> Y -> S [selected]", "X", "Y").exists
    assert trcd.adjusts("S [selected] <- X -> Y", "X", "Y").valid
    assert str(trcd.adjustment_sets("X -> S [selected] <- Z -> Y <- X", "X", "Y")) == "Adjust for Z"


def test_sets_whose_means_suffice_come_first():
    found = [(str(*each.given), each.means_suffice) for each in trcd.adjustment_sets(PEERS, "[P].x", "[P].y")]
    assert sorted(found[:2]) == [(f"{FRIENDS}.u", True), (f"{FRIENDS}.v", True)]
    assert found[2:] == [(f"{FRIENDS}.z", False)]


def test_the_means_of_a_past_treatments_causes_suffice():
    model = PEERS | {
        "dependencies": [
            *PEERS["dependencies"][:3],
            "[P, P(t-1)].x -> [P].y",
            "[P, P(t-1), F(t-1), P(t-1)].v -> [P].y",
        ]
    }
    assert trcd.adjusts(model, "[P, P(t-1)].x", "[P].y", "[P, P(t-1), F(t-1), P(t-1)].u").means_suffice


def test_plain_dags_equal_brute_force():
    counts = dags(10, 0)
    assert counts["effects"] > counts["effects without a set"] > 0
    assert {label for label in +counts if label.startswith("wrong")} == set()


def test_no_set_that_a_ground_graph_refutes_is_accepted():
    counts = relational(8, 0)
    assert counts[FALSE_PROOFS] == 0 < min(counts["refuted"], counts["not refuted, and proved"])


def test_the_command_lists_and_checks(cli):
    model = "dag { X [exposure] Y [outcome] Z -> { X Y } X -> Y }"
    assert cli("adjust", model)[:2] == (0, "Adjust for Z\n")
    assert json.loads(cli("adjust", model, "--json", "X", "Y", "--given")[1])["valid"] is False
    assert cli("adjust", model, "--given", "Z", "--smallest")[0] == 2
