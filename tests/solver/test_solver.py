import pytest

import trcd_asp as trcd
from trcd_asp.errors import TimeLimitError
from trcd_asp.solver.grounding import Grounding, derive
from trcd_asp.solver.program import Program
from trcd_asp.solver.subprocess import isolated_answers
from trcd_asp.solver.terms import Term, term

PIGEONS = "1 { in(P, 1..19) } 1 :- P = 1..20. :- in(P, H), in(Q, H), P < Q."


@pytest.fixture
def program(tmp_path):
    def write(text):
        (tmp_path / "own.lp").write_text(text)
        return Program([], user_files=[tmp_path / "own.lp"])

    return write


def test_values_come_back_as_they_went_in():
    values = ('"). :- a. %\n\\', "größe\t", -3, (1,), (), Term("one"), term("f", ("a", 2)))
    assert derive(Program([], [term("p", *values)]))["p"] == [values]


def test_an_integer_that_clingo_would_wrap_is_refused():
    with pytest.raises(trcd.LimitError):
        derive(Program([], [term("p", 2**31)]))


def test_one_grounding_answers_under_many_assumptions(program):
    grounding = Grounding(program("{ a }. b :- a."))
    a, b = grounding.literals("a", 0)[()], grounding.literals("b", 0)[()]
    assert grounding.truths([b], [a]) == [True]
    assert grounding.truths([b], [-a]) == [False]
    assert grounding.truths([b], [a, -b]) is None


def test_a_child_process_gives_the_same_answers(program):
    choice = program("{ a(1..3) }.")
    assert list(isolated_answers(choice, time_limit=60)) == list(Grounding(choice).answers())


def test_the_time_limit_stops_a_search(program):
    with pytest.raises(TimeLimitError):
        list(Grounding(program(PIGEONS)).answers(time_limit=0.1))


def test_the_time_limit_stops_an_endless_grounding(program):
    with pytest.raises(TimeLimitError):
        list(isolated_answers(program("p(0). p(X + 1) :- p(X)."), time_limit=0.5))


def test_an_error_in_a_users_file_has_its_line(program):
    with pytest.raises(trcd.InputError, match=r"own.lp:2"):
        list(isolated_answers(program("a.\nb c."), time_limit=60))


def test_a_byte_order_mark_and_accents_in_strings_and_comments_are_read(program):
    assert derive(program('\ufeffp("größe", 2147483647). % né'))["p"] == [("größe", 2**31 - 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p(\u201ca\u201d).", "straight double quotes"),
        ("größe(1).", "straight double quotes"),
        ("p(2147483648).", "largest integer"),
        ('#include "other.lp".', "several files"),
    ],
)
def test_what_clingo_would_misread_in_a_users_file_is_refused(program, text, message):
    with pytest.raises(trcd.InputError, match=f"own.lp:2: .*{message}"):
        list(isolated_answers(program(f"a.\n{text}"), time_limit=60))
