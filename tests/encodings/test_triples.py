import pytest

import trcd_asp as trcd
from tests.asp import answer_sets
from tests.conftest import EXAMPLES
from trcd_asp.model.facts import schema_facts
from trcd_asp.model.knowledge import adjacency_facts
from trcd_asp.model.schema import plain_schema
from trcd_asp.orientation.triples import unshielded_triples


def triples(*dependencies, a="one", b="one", semantics="sound", fixed=(), key=None):
    model = trcd.load_model(
        {
            "entities": {"A": {"attributes": ["x", "y", "z"], "fixed": fixed}, "B": {"attributes": ["v"]}},
            "relationships": {
                "R": {"participants": {"A": a, "B": b}, "attributes": ["r", "s", "u"], "key": key}
            },
            "dependencies": dependencies,
        }
    )
    return [*map(str, unshielded_triples(model.schema, model.dependencies, semantics=semantics, hops=3))]


@pytest.mark.parametrize("semantics", ["sound", "paper"])
class TestBothSemantics:
    def test_a_chain_is_seen_from_both_ends_and_a_triangle_is_shielded(self, semantics):
        chain = "[A].x -> [A].y", "[A].y -> [A].z"
        assert triples(*chain, semantics=semantics) == ["[A].x - [A].y - [A].z", "[A].z - [A].y - [A].x"]
        assert triples(*chain, "[A].x -> [A].z", semantics=semantics) == []

    def test_an_adjacency_meets_itself_only_where_it_reaches_many(self, semantics):
        assert triples("[A, R, B].v -> [A].x", semantics=semantics) == []
        assert triples("[A, R, B].v -> [A].x", b="many", semantics=semantics) == [
            "[A, R, B, R, A].x - [A, R, B].v - [A].x"
        ]

    def test_a_lagged_adjacency_is_seen_from_the_present_end(self, semantics):
        lagged = "[A, A(t-1)].x -> [A].y"
        assert triples(lagged, "[A].y -> [A].z", semantics=semantics) == ["[A, A(t-1)].x - [A].y - [A].z"]
        assert triples(lagged, "[A, A(t-1)].z -> [A].y", semantics=semantics) == []

    def test_an_adjacency_along_another_path_is_no_shield(self, semantics):
        chain = "[A].x -> [A].y", "[A].y -> [A].z", "[A, R, B, R, A].x -> [A].z"
        assert "[A].x - [A].y - [A].z" in triples(*chain, b="many", semantics=semantics)

    def test_adjacencies_that_must_leave_a_fixed_middle_tell_nothing(self, semantics):
        assert triples("[A].x -> [A].y", "[A].x -> [A].z", fixed=["x"], semantics=semantics) == []


def test_a_wider_path_shields_what_extend_takes_for_a_triple():
    # A link that lasts keeps its participants, so the last cause always holds the first.
    model = "[R, R(t-1)].r -> [R].s", "[R].s -> [R].u", "[R, B, B(t-1), R(t-1)].r -> [R].u"
    triple = "[R, R(t-1)].r - [R].s - [R].u"
    assert triple in triples(*model, semantics="paper")
    assert triple not in triples(*model)
    assert triple in triples(*model, key="id"), "a keyed link may change them"


def test_two_paths_that_must_end_in_one_instance_make_no_triple():
    model = "[R, A].x -> [R].r", "[R, R(t-1), A(t-1), A].x -> [R].r"
    assert not [triple for triple in triples(*model) if triple.endswith("[A].x")]


def test_a_path_that_is_always_empty_makes_no_triple():
    assert triples("[A, R, R(t-1), A(t-1), A].x -> [A].y", "[A].y -> [A].z", b="many") == []


def test_a_fixed_end_is_shielded_at_any_time():
    model = "[R, R(t-1), A(t-1)].x -> [R].r", "[R].r -> [R].s", "[R, A].x -> [R].s"
    triple = "[R, R(t-1), A(t-1)].x - [R].r - [R].s"
    assert triple in triples(*model)
    assert triple not in triples(*model, fixed=["x"])


def test_closing_a_loop_escapes_a_shield_under_plain_clingo():
    model = trcd.load_model(EXAMPLES / "loop.toml")
    facts = "".join(f"{fact}." for fact in schema_facts(model.schema) + adjacency_facts(model.dependencies))
    assert max(map(len, answer_sets("orientation/triples", facts, "unshielded_triple"))) == 1
    assert answer_sets("tagg/triples", facts + "longest(8).", "unshielded_triple") == [[]]
    found = unshielded_triples(model.schema, model.dependencies, semantics="sound", hops=4)
    assert "[Desk].clutter - [Desk, Owns, Person].comfort - [Desk].height" in map(str, found)


@pytest.mark.parametrize("semantics", ["sound", "paper"])
def test_the_way_from_end_to_end_joins_two_jumps(semantics):
    model = "[A, A(t-3), R(t-3), R].r -> [A].y", "[A, A(t-1)].x -> [A].y"
    way = "[R, R(t-3), A(t-3), A(t-1)].x"
    assert f"{way} - [R, R(t-3), A(t-3), A].y - [R].r" in triples(*model, a="many", semantics=semantics)


@pytest.mark.parametrize("general", ["orientation/triples", "tagg/triples"])
@pytest.mark.parametrize("seed", range(6))
def test_without_links_one_rule_finds_the_same_triples(general, seed):
    schema = plain_schema("abcde")
    model = trcd.random_model(dependencies=11, seed=seed, lag=1 + seed % 3, schema=schema)
    facts = "".join(f"{fact}." for fact in [*schema_facts(schema), *adjacency_facts(model.dependencies)])
    (found,) = answer_sets("orientation/unlinked_triples", facts, "triple")
    assert found and found == max(answer_sets(general, facts + "longest(2).", "triple"), key=len)
