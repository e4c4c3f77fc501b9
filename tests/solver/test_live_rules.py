import re

import pytest
from clingo import ast

from tests.asp import ENCODINGS
from trcd_asp.solver.live_rules import live, relevant, statements, unprojected
from trcd_asp.solver.program import Program

FILES = sorted(file.relative_to(ENCODINGS).with_suffix("").as_posix() for file in ENCODINGS.rglob("*.lp"))


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ("a(X) :- p(X).", True),
        ("a(X) :- p(X), q(f(X), (1; 2)).", False),
        ("a(X) :-\n    p(X),\n    q(X).", False),
        ("a(X) :- p(X), not q(X).", True),
        ("a :- not on.", False),
        ("a :- not off.", True),
        ("a :- q(X) : p(X), r(X).", True),
        ("a :- p(X) : r(X); q(1).", False),
        ("a :- #count { X : q(X), r(X); Y : s(Y) } = 0.", True),
        ("{ a(X) : q(X) } = 1 :- p(1).", True),
        ('a(":- q, r") :- p(")").', True),
        ("a :- b.\nb :- a.", False),
        ("a :- b.\n{ c; b } :- p(_).", True),
    ],
)
def test_a_rule_is_left_out_only_if_it_cannot_fire(rule, kept):
    program = statements(rule)
    assert any(each.derives == program[0].derives for each in live(program, {"p", "on"}, {"on"})) == kept


@pytest.mark.parametrize(
    ("rule", "left"),
    [
        ("a(X) :- p(X), not q(X, _),\n    not p(1), not r.", "a(X) :- p(X),\n    not p(1)."),
        ("a :- p(1), not q(X) : p(X).", None),
        ("a(X) :- p(X), not a(1).", None),
    ],
)
def test_a_negation_is_left_out_only_if_it_cannot_fail(rule, left):
    assert [each.text for each in live(statements(rule), {"p"}, ())] == [left or rule]


@pytest.mark.parametrize(
    ("user", "kept"),
    [
        ("wanted :- b.\nb :- not a(1).", True),
        ("wanted :- #count { X : a(X) } = 1.", True),
        (":- a(1).", True),
        ("{ b } :- a(1).", True),
        (":~ a(X). [X]", True),
        ("#edge (X, X) : a(X).", True),
        ("b :- a(1).", False),
        ("wanted :- p(a).", False),
    ],
)
def test_a_definition_is_left_out_only_if_nothing_depends_on_it(user, kept):
    program = statements(f"a(X) :- p(X).\n{user}")
    assert (program[0] in relevant(program, {"wanted"})) == kept


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        ("a(X) :- p(X, _), q(f(_), _).", "a(X) :- p(X, V), q(f(V), V)."),
        ("a :- not p(f(1), (2; _), _), q(_); not r(_).", "a :- not p(f(1), (2; _), _), q(V); not r(_)."),
        ('a :- p("not _"), long_name(_).', 'a :- p("not _"), long_name(V).'),
        ("a :- p(X) : q(X, _).", None),
        ("a :- 1 { q(_) }.", None),
        (":~ p(_). [1]", None),
    ],
)
def test_only_positive_literals_of_plain_bodies_lose_their_projection(rule, named):
    variables = re.findall(r"_Any\d+", unprojected(rule))
    assert re.sub(r"_Any\d+", "V", unprojected(rule)) == (named or rule)
    assert len(set(variables)) == len(variables)


def names(term):
    pooled = term.ast_type is ast.ASTType.Pool
    return {name for each in term.arguments for name in names(each)} if pooled else {term.name}


@pytest.mark.parametrize("name", FILES)
def test_each_statement_is_read_as_clingo_reads_it(name):
    code = re.sub(r"(?m)^ *%.*| %.*", "", Program([name]).text().split("#program base.")[-2])
    for statement in statements(code):
        parsed = []
        ast.parse_string(statement.text, parsed.append)
        (node,) = parsed[1:2] if statement.text.startswith(("#m", "#program")) else parsed[1:]
        literals = node.body if node.ast_type is ast.ASTType.Rule else []
        plain = [each for each in literals if each.ast_type is ast.ASTType.Literal and not each.sign]
        atoms = [each.atom for each in plain if each.atom.ast_type is ast.ASTType.SymbolicAtom]
        assert statement.needs == {name for atom in atoms for name in names(atom.symbol)}
