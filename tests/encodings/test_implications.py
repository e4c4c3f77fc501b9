from tests.asp import answer_sets

PAST = "step(base(u),u,earlier)"
CHAIN = """entity(u). attribute(u, (a; b; c)). position(u, a, 1; u, b, 2; u, c, 3).
    dependency(base(u), a, b; base(u), b, c)."""


def implication(facts, subject):
    (answer,) = answer_sets(
        "queries/implications", f"{facts} :- not subject({subject}).", "screened", "screens"
    )
    return answer


def test_causes_screen_off_earlier_attributes_but_not_later_ones():
    static = CHAIN + "explore(u, 3, 0)."
    assert implication(static, "u, c") == ["screened(base(u),a)", "screens(base(u),b)"]
    assert implication(static, "u, a") == []


def test_the_whole_past_is_screened_off():
    assert implication(CHAIN + "explore(u, 1, 1).", "u, a") == [f"screened({PAST},{name})" for name in "abc"]


def test_a_fixed_attribute_may_have_caused_the_past():
    assert implication(CHAIN + "explore(u, 1, 1). fixed(u, a).", "u, a") == []


def test_peers_are_screened_off():
    facts = """entity(u; v). relationship(r). participant(r, u, u, one; r, v, v, many).
        attribute(u, a). position(u, a, 1)."""
    peers = "step(step(step(step(base(u),r,u),v,v),r,v),u,u)"
    assert implication(facts + "explore(u, 4, 0).", "u, a") == [f"screened({peers},a)"]
    assert implication(facts + "explore(u, 3, 0).", "u, a") == []
