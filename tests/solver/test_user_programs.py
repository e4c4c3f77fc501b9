import pytest

import trcd_asp as trcd

CHAIN = "A -> B -> C -> D"
NESTED = '%* %* *% " *%'


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "own.lp").write_text(f"% The first line\n{text}\n", encoding="utf-8")
        return tmp_path / "own.lp"

    return write


def shown(text):
    (answer,) = trcd.ask("A; B", text).answers
    return answer


def class_size(file):
    return trcd.equivalence_class(CHAIN, knowledge={"constraints": file}).class_size


@pytest.mark.parametrize(
    "text",
    [
        ":~ edge(A, B). [1, A, B]",
        "#minimize { 1, A : edge(A, _) }.",
        "#maximize { 1, A : edge(A, _) }.",
        "#show.",
        f'{NESTED} #show edge/2. % "',
        "#external mine.",
        "#heuristic edge(A, B) : edge(A, B). [1, true]",
        "#edge (A, B) : edge(A, B).",
        "#project edge/2.",
        "#program later. :- edge(_, _).",
        "#const past = 1.",
        "edge(1, 2).",
        "{ edge(1, 2; 3, 4) }.",
        "mine; edge(1, 2).",
        "#count { 1 : edge(1, 2) } 1.",
    ],
)
def test_knowledge_and_rule_files_cannot_change_the_question(file, text):
    with pytest.raises(trcd.InputError, match=r"own\.lp:2: "):
        class_size(file(text))
    with pytest.raises(trcd.InputError, match=r"own\.lp:2: "):
        trcd.verify(CHAIN, rule_files=file(text))


def test_what_is_there_to_read_cannot_be_derived(file):
    with pytest.raises(trcd.InputError, match="arrow/2 may be read, but not derived"):
        class_size(file("arrow(A, B) :- edge(A, B)."))
    with pytest.raises(trcd.InputError, match="oriented/2 may be read"):
        trcd.verify(CHAIN, rule_files=file("oriented(A, B) :- edge(A, B)."))
    with pytest.raises(trcd.InputError, match="independent/2 may be read"):
        trcd.ask(CHAIN, 'about(q, "A"). independent(q, "B").')


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("{ spare(1..3); pick(A) : edge(A, _) }.", 4),
        ("reversed(A, B) :- edge(A, B). collider(A, B, A) :- edge(A, B). #const none = 1.", 4),
        ('not arrow(("Unit", "C"), ("Unit", "B")) :- edge(_, _).', 2),
        ('%* %* *% arrow("no", "name") #include "f.lp". #show. é 99999999999 *%', 4),
    ],
)
def test_auxiliary_rules_and_comments_leave_the_class_alone(file, text, size):
    assert class_size(file(text)) == size


def test_a_free_choice_does_not_multiply_a_class_of_one(file):
    models = trcd.equivalent_models("A(t-1) -> A", knowledge={"constraints": file("{ spare(1..3) }.")})
    assert len(list(models)) == 1


def test_constraints_that_grow_without_end_on_the_model_are_stopped(file, monkeypatch):
    monkeypatch.setattr("trcd_asp.solver.solve.VETTING_SECONDS", 2)
    with pytest.raises(trcd.LimitError, match=r"own\.lp"):
        class_size(file("far(A, 0) :- edge(A, _). far(B, N + 1) :- far(A, N), edge(A, B)."))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("b c.", "syntax error"),
        ("p(\u201ca\u201d).", "straight double quotes"),
        ("größe(1).", "straight double quotes"),
        (r'p("C:\données").', "backslash"),
        ('p("né).', "must end on its line"),
        ('#include "other.lp".', "several files"),
        ("#include <incmode>.", "several files"),
        (f'{NESTED} #include "other.lp". % "', "several files"),
        (f'{NESTED} #script (python) print() #end. % "', "not allowed"),
        ("p(2147483648).", "largest integer"),
        ("p(0xFFFFFFFF).", "largest integer"),
        (f"p(0b{'1' * 32}).", "largest integer"),
        ("p(100000 * 100000).", r"100000 \* 100000 is past"),
        ("#const n = 2 ** 31. p(n).", "largest integer"),
        ("n(100000). p :- n(X), X * X > 0.", "largest integer"),
        ("n(2000000000). p(Y) :- n(X + 1), Y = -X - X.", "largest integer"),
        ("n(a; b). p(S) :- S = #sum { 2000000000, X : n(X) }.", "#sum of 4000000000"),
        ("p(a + 1).", "needs two numbers"),
        ("v(3; 100000). num(3; 100000). r(X * X) :- v(X), num(X).", "largest integer"),
        ("v(100000). { num(100000) }. r(X * X) :- v(X), num(X).", "largest integer"),
        ("v(100000). r :- v(X), X * X < 0, X * X * 2 < 0.", "largest integer"),
        ("v(100000). r :- 0 < #count { X * X : v(X) }.", "largest integer"),
        ("v(100000). #minimize { X * X : v(X) }.", "largest integer"),
    ],
)
def test_what_clingo_would_misread_is_refused_with_its_line(file, text, message):
    with pytest.raises(trcd.InputError, match=rf"own\.lp:2:.*{message}"):
        trcd.ask("A; B", file(text))


def test_a_show_inside_nested_comments_is_no_show():
    (answer,) = trcd.ask("A; B", 'about(q, "A"). %* %* *% #show p/1. *%').answers
    assert answer.rows("independent") == [("q", "B")]


def test_hazards_in_strings_are_text(file):
    path = file(r'p("größe #include 99999999999", "C:\\données", "a", 2147483647). #show p/4. % né')
    path.write_text(path.read_text("utf-8"), "utf-8-sig")
    assert shown(path).rows("p") == [("größe #include 99999999999", r"C:\données", "A", 2**31 - 1)]


def test_arithmetic_that_fits_is_clingos():
    answer = shown(
        """n(3). p(X) :- n(2 * X + 1). p((4..5) * 2). p(2 ** -1). p((-1) ** 99). p(X) :- 19 < X + 1 < 21.
        group(a; b). p(S) :- group(G), S = #sum { 2000000000 : group(G); -7 }. #show p/1."""
    )
    assert sorted(value for (value,) in answer.rows("p")) == [-1, 0, 1, 8, 10, 19, 1999999993]


@pytest.mark.parametrize(
    "rule",
    [
        "r(X * X) :- v(X), num(X).",
        "r(X * X) :- num(X), v(X).",
        "r(X * X) :- v(X), X < 10.",
        "r(X * X) :- v(X), X + 1 < 10.",
        "r(X * X) :- v(X), not large(X).",
        "r(Y) :- v(X), num(X), Y = X * X.",
        "r(Y) :- v(X), num(X), Y = X * X, Y > 0.",
        "r(9) :- v(X), num(X), X * X > 0.",
        "1 { r(X * X) : v(X), num(X) } 1.",
        "r(S) :- S = #max { X * X : v(X), num(X) }.",
    ],
)
def test_an_instance_that_never_fires_does_not_overflow(rule):
    facts = "v(3; 100000). num(1..5). large(100000). #show r/1."
    assert shown(f"{facts} {rule}").rows("r") == [(9,)]


def test_costs_past_32_bits_are_true():
    question = "2 { w(1..3) }. #minimize { 2000000000 + X, X : w(X); -5@1 : w(1) }. #show w/1."
    assert shown(question).cost == (-5, 4_000_000_003)
    assert shown("w(1; 2). #minimize { 2000000000, X : w(X) }.").cost == (4_000_000_000,)


@pytest.mark.parametrize(
    "text", ["{ w(1; 2) }. :- 5 < #sum { 2000000000, X : w(X) }.", "{ a }. :~ a. [2000000000, (1; 2)]"]
)
def test_weights_that_the_solver_cannot_add_are_refused(text):
    with pytest.raises(trcd.InputError, match=r"question: a sum of weights is past"):
        trcd.ask("A; B", text)


def test_no_script_is_called():
    with pytest.raises(trcd.InputError, match="@mine would call a script"):
        trcd.ask("A; B", "p(@mine(1)).")
