from tests.asp import answer_sets

THREE = "vertex(a; b; c). stands_for(1, x, a; 1, y, c)."
LINKED = THREE + "must_link(a, b; b, c). claims(1, independent)."


def test_without_facts_every_dag_fits():
    assert len(answer_sets("ground/dags_from_facts", THREE, "arc")) == 25


def test_marginal_independence_makes_a_collider():
    assert answer_sets("ground/dags_from_facts", LINKED, "arc", "unlinked") == [
        ["arc(a,b)", "arc(c,b)", "unlinked(a,c)"]
    ]


def test_a_given_middle_leaves_the_chains_and_the_fork():
    assert len(answer_sets("ground/dags_from_facts", LINKED + "stands_for(1, given, b).", "arc")) == 3


def test_a_claim_of_dependence():
    entailed = answer_sets("ground/dags_from_facts", THREE + "claims(1, dependent).", "entails")
    assert entailed == [["entails(1,dependent)"]] * 19


def test_only_a_lenient_search_gives_anything_up():
    clash = LINKED + "must_link(a, c)."
    assert answer_sets("ground/dags_from_facts", clash, "given_up") == []
    assert min(map(len, answer_sets("ground/dags_from_facts", clash + "lenient.", "given_up"))) == 1
