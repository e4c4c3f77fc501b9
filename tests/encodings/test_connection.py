import pytest

from tests.asp import atoms


@pytest.mark.parametrize(
    ("arcs", "given", "connected"),
    [
        ("x,m; m,y", "none", True),
        ("x,m; m,y", "m", False),
        ("y,m; m,x", "none", True),
        ("y,m; m,x", "m", False),
        ("m,x; m,y", "none", True),
        ("m,x; m,y", "m", False),
        ("x,m; y,m; m,d", "none", False),
        ("x,m; y,m; m,d", "m", True),
        ("x,m; y,m; m,d", "d", True),
        ("x,y", "x", False),
        ("x,y", "y", False),
    ],
)
def test_chains_forks_and_colliders(arcs, given, connected):
    facts = f"arc({arcs}). stands_for(q, x, x; q, y, y; q, given, {given})."
    assert atoms("ground/d_connection", facts, "d_connected") == ["d_connected(q)"] * connected


def test_a_shared_node_connects_unless_it_is_given():
    facts = "stands_for((1; 2), (x; y), n). stands_for(2, given, n)."
    assert atoms("ground/d_connection", facts, "d_connected") == ["d_connected(1)"]
