"""What the header of each encoding promises, held against its rules."""

import re
from collections import Counter, defaultdict
from functools import cache

import pytest
from clingo import ast

from tests.asp import ENCODINGS, answer_sets

FILES = sorted(file.relative_to(ENCODINGS).with_suffix("").as_posix() for file in ENCODINGS.rglob("*.lp"))


def source(name):
    return (ENCODINGS / f"{name}.lp").read_text(encoding="utf-8")


def header(name):
    return source(name).partition("\n\n")[0]


def section(name, title):
    found = re.search(rf"^% {title} (.*(?:\n% {{5}}.*)*)", header(name), re.MULTILINE)
    return found[1] if found else ""


def described(name, title):
    """The predicates that open a line of this section, such as `path(Path, Lag), prepared`."""
    entry = r"(\w+)(?:\(([^()]*)\))?"
    entries = rf"(?:\A *|^% {{10}})((?:{entry}(?:, |(?=  |$)))+)"
    return {
        f"{predicate}/{len(arguments.split(',')) if arguments else 0}"
        for line, *_ in re.findall(entries, section(name, title), re.MULTILINE)
        for predicate, arguments in re.findall(entry, line)
    }


def signatures(term):
    if term.ast_type is ast.ASTType.Pool:
        return {signature for each in term.arguments for signature in signatures(each)}
    return {f"{term.name}/{len(term.arguments)}"}


class Atoms(ast.Transformer):
    def __init__(self):
        self.mentioned, self.derived = set(), set()

    def visit_SymbolicAtom(self, atom):
        self.mentioned |= signatures(atom.symbol)
        return atom

    def visit_Rule(self, rule):
        choice = rule.head.ast_type is ast.ASTType.Aggregate
        for literal in [each.literal for each in rule.head.elements] if choice else [rule.head]:
            if literal.atom.ast_type is ast.ASTType.SymbolicAtom:
                self.derived |= signatures(literal.atom.symbol)
        return rule.update(**self.visit_children(rule))


@cache
def atoms_of(name):
    atoms = Atoms()
    ast.parse_string(re.sub(r"(?m)^#include .*", "", source(name)), atoms)
    return atoms


@cache
def users():
    files = defaultdict(set)
    for name in FILES:
        for signature in atoms_of(name).mentioned:
            files[signature].add(name)
    return files


def supplied(name):
    return set(re.findall(r"\w+/\d+", section(name, "Adds to")))


@pytest.mark.parametrize("name", FILES)
def test_each_encoding_opens_with_its_source_and_contract(name):
    assert re.search(r"Definition|Theorem|Proposition|section|docs/|Honavar", header(name))
    assert section(name, "Reads")
    assert section(name, "Derives") or section(name, "Adds to")


@pytest.mark.parametrize("name", FILES)
def test_each_encoding_runs_alone_without_a_remark(name):
    assert not any(answer_sets(name, "", "dependency", "arrow"))


@pytest.mark.parametrize("name", FILES)
def test_a_shared_predicate_is_derived_only_where_a_contract_says_so(name):
    derived = atoms_of(name).derived
    shared = {signature for signature in derived if users()[signature] != {name}}
    assert shared - described(name, "Derives") == supplied(name)
    assert described(name, "Derives") <= derived


def test_each_shared_predicate_has_one_meaning():
    """One header describes it, and any other file that derives it names it under "Adds to"."""
    homes = Counter(each for name in FILES for each in described(name, "Reads") | described(name, "Derives"))
    assert [signature for signature, count in homes.items() if count > 1] == []
    assert {signature for name in FILES for signature in supplied(name)} <= set(homes)
