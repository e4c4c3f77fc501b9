"""The encodings that choose directions: knowledge, the equivalence class, evidence and whole models."""

import pytest

from tests.asp import answer_sets, atoms

EDGE = "adjacent(a,b,0,p; b,a,0,q)."
CHAIN = EDGE + "adjacent(b,c,0,p; c,b,0,q)."
TRIANGLE = CHAIN + "adjacent(a,c,0,p; c,a,0,q)."
BOTH = [["arrow(a,b)"], ["arrow(b,a)"]]


def test_no_orientation_is_a_cycle():
    assert len(answer_sets("orientation/acyclic", TRIANGLE, "arrow")) == 6


@pytest.mark.parametrize(
    ("statement", "arrows"),
    [
        ("tier(a,1; b,2).", BOTH[:1]),
        ("tier(a,1; b,1).", BOTH),
        ("no_causes(a).", BOTH[:1]),
        ("no_causes(c).", BOTH),
        ("required(b,a,0,any).", BOTH[1:]),
        ("forbidden(a,b,0,p).", BOTH[1:]),
        ("forbidden(a,b,0,any).", BOTH[1:]),
        ("forbidden(a,b,0,other).", BOTH),
        ("forbidden(a,b,1,any).", BOTH),
        ("not_adjacent(a,b,0,p; b,a,0,q).", []),
        ("adjacent(c,a,1,p). no_causes(a).", []),
    ],
)
def test_knowledge_leaves_these_directions(statement, arrows):
    assert answer_sets("orientation/acyclic", EDGE + statement, "arrow") == arrows


def test_tiers_leave_the_past_alone_but_no_causes_does_not():
    facts = "attribute(i,(a;b)). lag(1). tier((i,a),1; (i,b),2)."
    assert atoms("orientation/exclusions", facts, "excluded") == ["excluded((i,b),(i,a),0,any,tiers)"]
    assert "excluded((i,a),(i,a),1,any,no_causes)" in atoms(
        "orientation/exclusions", facts + "no_causes((i,a)).", "excluded"
    )


def test_nothing_that_varies_points_into_a_fixed_attribute():
    facts = "entity(i). attribute(i,(a;b)). adjacent((i,a),(i,b),0,base(i); (i,b),(i,a),0,base(i))."
    assert atoms("orientation/fixed", facts + "fixed(i,a).", "imposed") == [
        'imposed((i,a),(i,b),"fixed attribute",none)'
    ]
    assert atoms("orientation/fixed", facts + "fixed(i,(a;b)).", "imposed") == []


@pytest.mark.parametrize(
    ("model", "size"),
    [
        ("actual(a,b; b,c). unshielded_triple(a,b,c).", 3),
        ("actual(a,b; c,b). unshielded_triple(a,b,c).", 1),
        ("actual(a,b; c,b).", 4),
    ],
    ids=["chain", "collider", "no triple"],
)
def test_each_answer_set_is_an_equivalent_model(model, size):
    assert len(answer_sets("orientation/equivalence", CHAIN + model, "arrow")) == size


@pytest.mark.parametrize(
    ("statement", "count"),
    [
        ("required(a,b,0,any).", 1),
        ("required(b,a,0,any).", 0),
        ("required(a,b,0,r).", 0),
        ("required(c,b,1,any).", 0),
    ],
)
def test_a_model_must_obey_the_knowledge(statement, count):
    assert len(answer_sets("orientation/actual", EDGE + "actual(a,b)." + statement)) == count


@pytest.mark.parametrize(
    ("forced", "overruled"),
    [("required(a,b,0,p; c,b,0,q).", "overruled(2)"), ("required(a,b,0,p; b,c,0,p).", "overruled(1)")],
)
def test_an_orientation_overrules_the_collider_statuses_that_it_breaks(forced, overruled):
    findings = "finding(1,collider,a,b,c,5; 2,non_collider,a,b,c,3)."
    assert answer_sets("orientation/weighted", CHAIN + findings + forced, "overruled")[0] == [overruled]


def test_models_of_one_size_with_and_without_their_renamings():
    facts = "entity(i). attribute(i,(a;b;c)). explore(i,0,0). size(3)."
    assert len(answer_sets("model/all_models", facts, "dependency")) == 6
    assert len(answer_sets("model/all_models", facts + "local_rules.", "dependency")) == 1


def test_local_rules_need_only_connected_models():
    facts = "entity(i). attribute(i,(a;b;c;d)). explore(i,0,0). size(2). local_rules."
    assert len(answer_sets("model/all_models", facts, "dependency")) == 12
