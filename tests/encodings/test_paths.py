"""model/schema.lp, model/paths.lp, model/candidates.lp and validity.lp under plain clingo."""

import pytest

from tests.asp import atoms


def pair(a="many", b="many"):
    return f"""entity(a; b). relationship(r). attribute(a, x; b, y).
        participant(r, a, a, {a}). participant(r, b, b, {b})."""


def path(base, *steps):
    """`path("a", "r a", "r earlier")`: each step is an item and its role or direction in time."""
    text = f"base({base})"
    for step in steps:
        text = f"step({text},{step.replace(' ', ',')})"
    return text


def valid(schema, candidate, hops=6, lag=1):
    found = atoms("model/paths", f"{schema} explore(a, {hops}, {lag}; r, {hops}, {lag}).", "path")
    return any(atom.startswith(f"path({candidate},") for atom in found)


def errors(facts):
    return atoms("validity", facts, "error")


def test_only_many_makes_a_move_reach_several():
    singles = atoms("model/schema", pair("one", "many"), "single")
    assert "single(a,r,a)" in singles
    assert "single(b,r,b)" not in singles
    assert "single(r,b,b)" in singles


def test_a_path_turns_back_only_at_an_entity_that_is_many():
    assert valid(pair(a="many"), path("r", "a a", "r a"))
    assert not valid(pair(a="one"), path("r", "a a", "r a"))
    assert not valid(pair(), path("a", "r a", "a a"))
    assert not valid(pair(), path("a", "a earlier", "a later"))


def test_another_role_is_no_turning_back():
    follows = "entity(a). relationship(r). participant(r, from, a, one). participant(r, to, a, one)."
    assert valid(follows, path("a", "r from", "a to"))
    assert not valid(follows, path("a", "r from", "a from"))


def test_bounds_on_hops_and_lag():
    two_back = path("a", "a earlier(2)")
    assert valid(pair(), two_back, hops=1, lag=2)
    assert not valid(pair(), two_back, hops=0, lag=2)
    assert not valid(pair(), path("a", "a earlier", "a earlier"), hops=2, lag=2)
    assert not valid(pair(), two_back, hops=2, lag=1)
    assert not valid(pair(), path("a", "a later"))


def test_no_return_through_one_to_one_relationships_alone():
    round_trip = ("a", "r a", "r earlier", "a a", "a later")
    assert valid(pair("one", "many"), path(*round_trip))
    assert valid(pair("one", "one"), path(*round_trip[:-1]))
    assert not valid(pair("one", "one"), path(*round_trip))
    assert not valid(pair("one", "one"), path(*round_trip, "r a"))


def test_a_loop_of_the_schema_may_return():
    loop = pair("one", "one") + "relationship(s). participant(s, a, a, one). participant(s, b, b, one)."
    assert valid(loop, path("a", "r a", "b b", "s b", "a a"))


def test_an_attribute_may_depend_on_its_own_past_only():
    found = atoms("model/candidates", pair() + "explore(a, 1, 1).", "potential_cause", "ruled_out")
    assert found == [
        "potential_cause(base(a),x)",
        "potential_cause(step(base(a),a,earlier),x)",
        "ruled_out(base(a),x,x,own_cause)",
    ]


@pytest.mark.parametrize(
    ("facts", "allowed"),
    [("fixed(b, y). timeless(r).", True), ("fixed(b, y).", False), ("timeless(r).", False)],
)
def test_nothing_that_varies_causes_a_fixed_attribute(facts, allowed):
    dependency = f"dependency({path('a', 'r a', 'b b')}, y, x)."
    assert (errors(pair() + "fixed(a, x)." + facts + dependency) == []) == allowed


@pytest.mark.parametrize(
    ("facts", "problem"),
    [
        ("entity(r).", "name_clash(r)"),
        ("participant(r, c, c, one).", "unknown_entity(r,c)"),
        ("relationship(s). participant(s, a, a, one).", "too_few_participants(s)"),
        ("participant(r, r, a, one).", "role_clash(r)"),
        ("fixed(a, y).", "unknown_fixed(a,y)"),
        (f"named_path({path('a', 'b b', 'r b')}).", f"no_link({path('a', 'b b')})"),
        (f"named_path({path('a', 'r a', 'a a')}).", f"turns_back({path('a', 'r a', 'a a')})"),
        (f"named_path({path('a', 'a later')}).", f"future({path('a', 'a later')})"),
        (
            f"fixed(a, x). attribute(a, z). dependency({path('a', 'a earlier')}, x, z).",
            f"fixed_cause({path('a', 'a earlier')},x,z)",
        ),
    ],
)
def test_errors_name_the_culprit(facts, problem):
    assert errors(pair()) == []
    assert errors(pair() + facts) == [f"error({problem})"]


def test_only_same_time_dependencies_form_cycles():
    forth = pair() + f"dependency({path('a', 'r a', 'b b')}, y, x)."
    assert atoms("validity", forth + f"dependency({path('b', 'r b', 'a a')}, x, y).", "cyclic")
    assert not atoms(
        "validity", forth + f"dependency({path('b', 'r b', 'a a', 'a earlier')}, x, y).", "cyclic"
    )
