import json

import pytest

import trcd_asp as trcd
from tests.conftest import EXAMPLES
from trcd_asp.orientation.equivalence import brief
from trcd_asp.solver import solve
from trcd_asp.verification import learner

KITE = "a -> b -> c -> d; a -> c; a -> d"


def rules_file(folder, text):
    (folder / "mine.lp").write_text(text)
    return folder / "mine.lp"


def test_figure_4_is_compelled_and_each_arrow_has_its_derivation(university):
    report = trcd.verify(university, hops=3).to_dict()
    assert report["compelled"] == [*map(str, university.dependencies)]
    assert (report["missed"], report["wrong"], report["class_size"]) == ([], [], 1)
    same_time, lagged = report["derivations"]
    assert (same_time["rule"], lagged["rule"]) == ("RBO", "temporal precedence")
    assert "Takes" in same_time["premises"][0]


def test_the_papers_triples_miss_a_loop():
    assert len(trcd.verify(EXAMPLES / "loop.toml").missed) == 2
    assert trcd.verify(EXAMPLES / "loop.toml", semantics="sound").complete


def test_a_report_says_whose_rules_it_judged():
    assert str(trcd.verify(KITE)).startswith("The paper's rules: ")
    assert trcd.verify(KITE, semantics="sound").to_dict()["whose_rules"] == "paper"
    for options in {"drop": "CA"}, {"rules": "all"}, {"rule_files": EXAMPLES / "meek4.lp"}:
        report = trcd.verify(KITE, **options)
        assert (report.whose_rules, str(report)[:11]) == ("user", "Your rules:")


def test_learn_is_complete_where_the_papers_rules_are_not():
    report = trcd.verify(EXAMPLES / "loop.toml")
    assert (report.complete, report.to_dict()["learn_complete"], report.learner.ran) == (False, True, True)
    assert "learn itself, with the oracle, is complete" in str(report)
    assert trcd.verify(KITE, knowledge={"required": "b -> c"}).learn_complete


def test_learn_is_incomplete_with_too_few_hops(university):
    report = trcd.verify(university, hops=1)
    assert (report.learn_complete, report.learner.missed) == (False, university.dependencies)


def test_on_a_large_model_only_the_rules_of_learn_are_run(monkeypatch):
    monkeypatch.setattr(learner, "MOST_CANDIDATES", 0)
    report = trcd.verify(EXAMPLES / "loop.toml")
    assert (report.learn_complete, report.to_dict()["learner"]) == (True, {"ran": False, "missed": []})
    assert "was not run" in str(report)
    monkeypatch.setattr(learner, "ALL_RULES", ())
    assert trcd.verify("A -> C <- B").learn_complete is None


def test_the_papers_triples_may_orient_what_is_reversible():
    model = {
        "entities": {"A": {"attributes": ["x"]}, "B": {}},
        "relationships": {"R": {"participants": {"A": "one", "B": "one"}, "attributes": ["y"]}},
        "dependencies": [
            "[A, R, R(t-1)].y -> [A].x",
            "[R, R(t-1)].y -> [R].y",
            "[R, R(t-1), A(t-1), A].x -> [R].y",
        ],
    }
    assert [*map(str, trcd.verify(model).wrong)] == model["dependencies"][2:]
    assert trcd.verify(model, semantics="sound").sound


def test_a_dropped_rule_is_missed_in_any_letter_case():
    assert [*map(brief, trcd.verify("A -> C <- B; C -> D", drop="knc").missed)] == ["C -> D"]


def test_knowledge_narrows_the_class_and_needs_the_fourth_rule():
    assert not trcd.verify(KITE).compelled
    known = {"required": "b -> c"}
    assert [*map(brief, trcd.verify(KITE, knowledge=known).missed)] == ["a -> d"]
    assert trcd.verify(KITE, knowledge=known, rules="all").complete
    own = trcd.verify(KITE, knowledge=known, rule_files=EXAMPLES / "meek4.lp")
    assert own.complete
    assert own.sound
    assert "my fourth" in {proof.rule for proof in own.derivations}


def test_an_unsound_rule_of_ones_own_is_caught(tmp_path):
    file = rules_file(
        tmp_path, "orients(Late, Early, backwards, edge(Early, Late)) :- edge(Early, Late), Early < Late."
    )
    assert [*map(brief, trcd.verify("A -> B", rule_files=[file]).wrong)] == ["B -> A"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("orients(A, B, mine, ()) :- egde(A, B).", r"(?s)mine.lp:1.*egde"),
        ("\norients(A, B", r"mine.lp:\d.*syntax error"),
        ("{ orients(A, B, mine, ()) } :- edge(A, B).", "several answer sets"),
    ],
)
def test_a_faulty_file_of_rules_is_named(tmp_path, text, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.verify("A -> B", rule_files=rules_file(tmp_path, text))


def test_rules_that_never_finish_are_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(solve, "VETTING_SECONDS", 0.5)
    file = rules_file(tmp_path, "far(A, 0) :- edge(A, _). far(B, N + 1) :- far(A, N), edge(A, B).")
    with pytest.raises(trcd.LimitError, match=r"mine\.lp"):
        trcd.verify("A -> B", rule_files=file)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"drop": "RB0"}, "did you mean 'RBO'"),
        ({"hops": -1}, "hops must be"),
        ({"semantics": "true"}, "unknown semantics"),
        ({"knowledge": {"tiers": ["C", "A", "B"]}}, r"statements:\n +tier 1: \S+C\n +tier 3: \S+B$"),
        ({"knowledge": {"required": "A -> C"}}, "breaks these statements"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(trcd.InputError, match=message):
        trcd.verify("A -> B -> C", **options)


def test_the_command(cli):
    code, output, _ = cli("verify", "A -> C <- B; C -> D", "--drop", "KNC,CA", "--json")
    assert (code, json.loads(output)["missed"]) == (0, ["[Unit].C -> [Unit].D"])
    assert "sound and complete" in cli("verify", EXAMPLES / "university.toml", "--hops", 3)[1]
