import json

import pytest

import trcd_asp as trcd
from tests.conftest import EXAMPLES

FOUR = "a; b; c; d"


def test_rbo_is_needed(university):
    search = trcd.find_counterexample(university.schema, drop="RBO")
    assert search.verification.missed == search.model.dependencies
    assert len(search.model.dependencies) == 1
    assert trcd.verify(search.model).complete


def test_mr3_is_needed():
    search = trcd.find_counterexample(FOUR, dependencies=6, drop="MR3")
    assert (len(search.model.dependencies), search.cleared) == (5, 4)
    assert trcd.verify(search.model).complete


def test_knowledge_needs_meeks_fourth_rule():
    search = trcd.find_counterexample(FOUR, dependencies=6, known=1)
    assert len(search.model.knowledge.required) == 1
    mended = trcd.verify(search.model, rules="all")
    assert [proof.dependency for proof in mended.derivations if proof.rule == "MR4"] == [
        *search.verification.missed
    ]


def test_a_loop_of_the_schema_hides_a_triple_from_the_papers_rules():
    search = trcd.find_counterexample(EXAMPLES / "loop.toml", hops=4)
    assert (len(search.model.dependencies), len(search.verification.missed)) == (3, 2)
    assert trcd.verify(search.model, semantics="sound").complete


def test_none_within_the_bounds():
    search = trcd.find_counterexample("a; b; c", dependencies=1000)
    assert (search.model, search.cleared, search.checked, search.timed_out) == (None, 1000, 7, False)


@pytest.mark.parametrize("middle", "abc")
def test_an_unsound_rule_that_names_attributes_is_tried_on_every_naming(tmp_path, middle):
    file = tmp_path / "mine.lp"
    file.write_text(f'orients(M, A, mine, ()) :- collider(A, M, _), M = (_, "{middle}").')
    assert trcd.find_counterexample("a; b; c", rule_files=file, fault="unsound").verification.wrong
    assert trcd.find_counterexample("a; b", rule_files=file, fault="incomplete").model is None


def test_a_time_out_clears_only_what_was_searched():
    search = trcd.find_counterexample(FOUR, time_limit=1e-9)
    assert (search.timed_out, search.cleared) == (True, 0)
    assert "undecided" in str(search)


def test_too_many_candidates_are_refused():
    with pytest.raises(trcd.LimitError, match="lower hops"):
        trcd.find_counterexample("; ".join(f"x{number}" for number in range(200)))


def test_the_command(cli):
    code, output, _ = cli("counterexample", "a; b; c", "--drop", "collider", "--json")
    assert (code, len(json.loads(output)["dependencies"])) == (0, 2)
