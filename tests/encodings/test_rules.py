import pytest

from tests.asp import atoms


def program(rule, edges, arrows="", colliders="", non_colliders=""):
    """Facts from letters: "ab" is an edge or a known arrow, and "abc" a triple."""
    facts = [f'use("{rule}"). use("knowledge").']
    facts += [f"adjacent({a},{b},0,p)." for a, b in edges.split()]
    facts += [f"required({a},{b},0,p)." for a, b in arrows.split()]
    for name, triples in (("collider", colliders), ("non_collider", non_colliders)):
        facts += [f"{name}({a},{b},{c};{c},{b},{a})." for a, b, c in triples.split()]
    return " ".join(facts)


@pytest.mark.parametrize(
    ("rule", "edges", "known", "colliders", "non_colliders", "drawn"),
    [
        pytest.param("collider", "ab bc", "", "abc", "", "ab cb", id="collider"),
        pytest.param("collider", "ab bc", "", "", "abc", "", id="collider, on a non-collider"),
        pytest.param("collider", "ab", "", "aba", "", "", id="collider, on one attribute"),
        pytest.param("RBO", "ab", "", "aba", "", "ab", id="RBO inwards"),
        pytest.param("RBO", "ab", "", "", "aba", "ba", id="RBO outwards"),
        pytest.param("RBO", "ab bc", "", "abc", "", "", id="RBO, on two attributes"),
        pytest.param("KNC", "bc", "ab", "", "abc", "bc", id="KNC"),
        pytest.param("KNC", "bc", "ba", "", "abc", "", id="KNC, from an arrow out"),
        pytest.param("KNC", "bc", "ab", "", "", "", id="KNC, on an unknown triple"),
        pytest.param("CA", "ac", "ab bc", "", "", "ac", id="CA"),
        pytest.param("CA", "ac", "ab cb", "", "", "", id="CA, without a chain"),
        pytest.param("MR3", "ab ac ad", "bd cd", "", "bac", "ad", id="MR3"),
        pytest.param("MR3", "ab ac ad cd", "bd", "", "bac", "", id="MR3, with one arrow"),
        pytest.param("MR4", "ab ac ad", "bc cd", "", "bad", "ad", id="MR4"),
        pytest.param("MR4", "ab ac ad", "bc dc", "", "bad", "", id="MR4, without a chain"),
        pytest.param("CA", "ab bc", "", "abc", "", "", id="a rule that is not in use"),
    ],
)
def test_a_rule_fires_and_narrowly_does_not(rule, edges, known, colliders, non_colliders, drawn):
    oriented = atoms("orientation/rules", program(rule, edges, known, colliders, non_colliders), "oriented")
    assert oriented == sorted(f"oriented({a},{b})" for a, b in f"{known} {drawn}".split())


def test_precedence_orients_only_a_lagged_dependency():
    facts = program("temporal precedence", "bc") + "adjacent(a,b,1,p)."
    assert atoms("orientation/rules", facts, "oriented") == ["oriented(past(a),b)"]


def test_a_lagged_arrow_feeds_knc_which_names_its_premises():
    facts = program("KNC", "bc") + 'use("temporal precedence"). adjacent(a,b,1,p). non_collider(past(a),b,c).'
    derived = 'orients(b,c,"KNC",(oriented(past(a),b),non_collider(past(a),b,c)))'
    assert derived in atoms("orientation/rules", facts, "orients")


def test_one_collider_explains_an_arrow():
    facts = program("collider", "am bm cm") + "actual(a,m;b,m;c,m). unshielded_triple(a,m,b;a,m,c;b,m,c)."
    assert len(atoms("orientation/derivations", facts, "orients")) == 6
    assert len(atoms("orientation/derivations", facts, "derivation")) == 3
