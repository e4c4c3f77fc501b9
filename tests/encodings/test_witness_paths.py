"""From the effect of an edge to a neighbour of its cause."""

import pytest

from tests.asp import atoms

SCHEMA = "entity(a;b). relationship(r). participant(r,a,a,many; r,b,b,one)."
A, B = "base(a)", "base(b)"
A_TO_B, B_TO_A = f"step(step({A},r,a),b,b)", f"step(step({B},r,b),a,a)"


def earlier(periods):
    return f"step({A},a,earlier({periods}))"


@pytest.mark.parametrize(
    ("path", "onward", "kind", "ways"),
    [
        (A_TO_B, B_TO_A, "varying", [A]),
        (B_TO_A, A_TO_B, "varying", [B, f"step(step({B_TO_A},r,a),b,b)"]),
        (earlier(2), earlier(12), "varying", [earlier(14)]),
        (earlier(2), A, "varying", [earlier(2)]),
        (earlier(2), A, "lifelong", [A]),
        (A, A_TO_B, "lifelong", [A_TO_B]),
    ],
    ids=["back alone", "back or to peers", "two jumps", "dated", "undated", "no last jump"],
)
def test_a_witness_lies_at_each_valid_join_of_the_two_paths(path, onward, kind, ways):
    join = f"{path},{onward},{kind}"
    found = atoms("orientation/witness_paths", f"{SCHEMA} leads_on({join}).", "witness_path")
    assert found == [f"witness_path({join},{way})" for way in ways]
