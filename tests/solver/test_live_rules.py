import re

import pytest
from clingo import ast

from tests.asp import ENCODINGS
from trcd_asp.solver.live_rules import live_text
from trcd_asp.solver.program import Program

FILES = sorted(file.relative_to(ENCODINGS).with_suffix("").as_posix() for file in ENCODINGS.rglob("*.lp"))


def parsed(text):
    """The statements that say something, as clingo prints them."""
    nodes = []
    ast.parse_string(text, nodes.append)
    silent = ast.ASTType.Program, ast.ASTType.Comment, ast.ASTType.Defined
    return [str(node) for node in nodes if node.ast_type not in silent]


def left(text, wanted=(), *, projected=True):
    """What remains of a program on facts of p/1 and on/0."""
    return parsed(live_text([text], {("p", 1), ("on", 0)}, wanted, projected=projected))


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ("a(X) :- p(X).", True),
        ("a(X) :- p(X), q(f(X), (1; 2)).", False),
        ("a :- p(1; 2).", True),
        ("a :- q(1; 2).", False),
        ("a(X) :-\n    p(X),\n    q(X).", False),
        ("a(X) :- p(X), not q(X).", True),
        ("a :- not on.", False),
        ("a :- not off.", True),
        ("a :- not b. b.", False),
        ("a :- not b. { b }.", True),
        ("a :- not not on.", True),
        ("a :- q(X) : p(X), r(X).", True),
        ("a :- p(X) : r(X); q(1).", False),
        ("a :- #count { X : q(X), r(X); Y : s(Y) } = 0.", True),
        ("{ a(X) : q(X) } = 1 :- p(1).", True),
        ('a(":- q, r") :- p(")").', True),
        ("a :- b.\nb :- a.", False),
        ("a :- b.\n{ c; b } :- p(_).", True),
        ("a :- b.\n#external b.", True),
    ],
)
def test_a_rule_is_left_out_only_if_it_cannot_fire(rule, kept):
    assert any(re.match(r"(1 = )?(\{ )?a\b", each) for each in left(rule)) == kept


@pytest.mark.parametrize(
    ("rule", "shorter"),
    [
        ("a(X) :- p(X), not q(X, _),\n    not p(1), not r.", "a(X) :- p(X), not p(1)."),
        (":- not r.", "#false."),
        ("a :- p(1), not q(X) : p(X).", None),
        ("a(X) :- p(X), not a(1).", None),
        ("a :- not not r.", None),
    ],
)
def test_a_negation_is_left_out_only_if_it_cannot_fail(rule, shorter):
    assert left(rule) == parsed(shorter or rule)


@pytest.mark.parametrize(
    ("user", "kept"),
    [
        ("wanted :- b.\nb :- not a(1).", True),
        ("wanted :- #count { X : a(X) } = 1.", True),
        (":- a(1).", True),
        ("{ b } :- a(1).", True),
        (":~ a(X). [X]", True),
        ("#edge (X, X) : a(X).", True),
        ("#show a/1.", True),
        ("b :- a(1).", False),
        ("wanted :- p(a).", False),
    ],
)
def test_a_definition_is_left_out_only_if_nothing_depends_on_it(user, kept):
    assert ("a(X) :- p(X)." in left(f"a(X) :- p(X).\n{user}", {"wanted"})) == kept


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ("a(X) :- p(X, _),\n        p(X, _), p(f(_), _).", "a(X) :- p(X, V), p(X, V), p(f(V), V)."),
        ("a :- not p(f(1), (2; _), _), p(_); not p(_).", "a :- not p(f(1), (2; _), _), p(V); not p(_)."),
        ('a :- p("not _"), p(long_name(_)).', 'a :- p("not _"), p(long_name(V)).'),
        ("a :- p(X) : q(X, _).", None),
        ("a :- 1 { q(_) }.", None),
        (":~ p(_). [1]", None),
    ],
)
def test_only_the_positive_literals_of_a_rule_lose_their_projection(rule, named):
    (text,) = left(rule, projected=False)
    variables = re.findall(r"_Any\w+", text)
    assert [re.sub(r"_Any\w+", "V", text)] == parsed(named or rule)
    assert len(set(variables)) == len(variables)


@pytest.mark.parametrize("name", FILES)
def test_where_every_predicate_may_hold_each_statement_stays_as_it_is(name):
    source = Program([name]).text().split("#program base.")[-2]
    stated = {(word, 1) for word in re.findall(r"\w+", source)}
    assert parsed(live_text([source], stated, (), projected=True)) == parsed(source)
