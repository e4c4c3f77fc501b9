import pytest

from tests.asp import answer_sets

PEERS = "step(step(step(step(base(a), ab, a), b, b), ab, b), a, a)"


def pairs(cardinality="many", size=2, history=0):
    return f"""entity(a; b). relationship(ab). participant(ab, a, a, many; ab, b, b, {cardinality}).
        population(a, {size}; b, 1). history({history})."""


def count(facts):
    return len(answer_sets("ground/skeleton", facts, "exists"))


def test_a_link_needs_its_participants():
    assert count(pairs(size=1)) == 4 + 1


def test_one_allows_a_single_link_at_a_time():
    assert count(pairs("many")) - count(pairs("one")) == 1


def test_a_keyed_link_may_have_a_twin():
    assert count(pairs(size=1) + "keyed(ab). population(ab, 2).") == 4 + 3


def test_a_keyed_link_may_change_hands_unless_it_is_timeless():
    facts = pairs(history=1) + "keyed(ab). population(ab, 1). :- not changes_hands(ab, 1)."
    assert count(facts)
    assert not count(facts + "timeless(ab). gaps.")


def test_a_timeless_link_is_absent_only_with_a_participant_and_on_request():
    facts = pairs(size=1, history=1) + "timeless(ab). :- not exists((ab, _, 0)). :- exists((ab, _, 1))."
    assert (count(facts), count(facts + "gaps.")) == (0, 3)


def test_a_timeless_item_exists_always_or_never():
    facts = "entity(a). population(a, 1). history(2)."
    assert (count(facts), count(facts + "timeless(a).")) == (8, 2)


def test_self_links_only_on_request():
    facts = """entity(a). relationship(aa). participant(aa, (from; to), a, many).
        population(a, 1). history(0)."""
    assert (count(facts), count(facts + "self_links.")) == (2, 3)


def test_terminal_sets_burn_bridges():
    facts = f"""{pairs()} trace((a, 1, 0), {PEERS}). peer(Instance) :- reaches(_, {PEERS}, Instance).
        :- possible(Instance), not exists(Instance)."""
    assert answer_sets("ground/skeleton", facts, "peer") == [["peer((a,2,0))"]]


@pytest.mark.parametrize(("rule", "reached"), [("not", ["past((a,1,1))"]), ("", [])])
def test_a_time_step_needs_the_instance_at_both_times(rule, reached):
    facts = f"""entity(a). population(a, 1). history(1). trace((a, 1, 0), step(base(a), a, earlier)).
        past(Instance) :- reaches(_, step(_, _, _), Instance).
        :- not exists((a, 1, 0)). :- {rule} exists((a, 1, 1))."""
    assert answer_sets("ground/skeleton", facts, "past") == [reached]
