"""The statements of our encodings that can matter to one program. clingo takes 40 µs to compile each one."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from trcd_asp.solver.terms import STRING

# These patterns read our own text only, where a statement goes on in lines that are indented or close it.
_STATEMENT = re.compile(r"^\S.*(?:\n+[ })].*)*", re.MULTILINE)
_INNERMOST = re.compile(rf"{STRING}|\([^()]*\)")
_BRACES = re.compile(r"\{[^{}]*\}")
_TOKEN = re.compile(rf"{STRING}|\bnot\b|\b_\b|[(),;]")
_NEGATION = re.compile(r",\s*not ([a-z]\w*)(?:\([\w, ]*\))?(?=[,.])")
_NAME = re.compile(r"\b[a-z]\w*")


class Clause(NamedTuple):
    """Predicates are known by name alone."""

    text: str
    derives: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    """The plain positive literals of a rule's body."""
    unless: frozenset[str] = frozenset()
    """Its negated literals that have no arguments."""
    mentions: frozenset[str] = frozenset()
    defines: bool = False
    """Whether it is a normal rule, which neither chooses nor forbids an answer set."""


@cache
def statements(code: str) -> tuple[Clause, ...]:
    """Those of one file without comments. `#defined` only silences remarks, so it is left out."""
    return tuple(_read(text) for text in _STATEMENT.findall(code) if not text.startswith("#defined"))


def _read(text: str) -> Clause:
    if text.startswith(("#", ":~")) and not text.startswith("#external"):
        return Clause(text, mentions=frozenset(_NAME.findall(text)))
    outline, nested = text, 1
    while nested:
        outline, nested = _INNERMOST.subn("`", outline)
    head, _, body = outline.rstrip(". \n").partition(":-")
    needs, unless = set(), set()
    for part in _BRACES.sub("{}", body).split(";"):
        plain, colon, _ = part.partition(":")
        for literal in plain.split(",")[: -1 if colon else None]:
            if found := re.fullmatch(r"\s*(?:([a-z]\w*)`?|not ([a-z]\w*))\s*", literal):
                needs.add(found[1]) if found[1] else unless.add(found[2])
    derives, mentions = frozenset(_NAME.findall(head)), frozenset(_NAME.findall(outline))
    defines = bool(re.fullmatch(r"\w+`?\s*", head))
    return Clause(text, derives, frozenset(needs), frozenset(unless), mentions, defines)


def live(program: Iterable[Clause], stated: Collection[str], switches: Collection[str]) -> list[Clause]:
    """Without the rules that cannot fire and the negations that cannot fail.

    The facts are of the `stated` names, and the `switches` are those that have no arguments.
    """
    program = [*program]
    certain = {*switches, *(each.text.rstrip(". \n") for each in program)}
    program = [each for each in program if certain.isdisjoint(each.unless)]
    possible, waiting = {*stated}, program
    while ready := [each for each in waiting if each.needs <= possible]:
        waiting = [each for each in waiting if not each.needs <= possible]
        possible.update(*(each.derives for each in ready))

    def if_possible(negation: re.Match[str]) -> str:
        return negation[0] if negation[1] in possible else ""

    return [
        each._replace(text=_NEGATION.sub(if_possible, each.text))
        for each in program
        if each.needs <= possible
    ]


def relevant(program: Sequence[Clause], wanted: Collection[str]) -> list[Clause]:
    """Without the definitions on which neither the `wanted` predicates nor the answer sets depend."""
    used, waiting = {*wanted}, [*program]
    while ready := [each for each in waiting if not each.defines or each.derives & used]:
        waiting = [each for each in waiting if each.defines and not each.derives & used]
        used.update(*(each.mentions for each in ready))
    return [each for each in program if not each.defines or each.derives & used]


@cache
def unprojected(text: str) -> str:
    """The same statement, with a name for each `_` in the positive literals of a plain rule body.

    clingo derives a further predicate for each pattern of `_`. That pays only if it merges very many atoms.
    """
    head, _, body = text.partition(":-")
    if not body or ":" in body or "{" in body:
        return text
    depth, negated = 0, False

    def named(token: re.Match[str]) -> str:
        nonlocal depth, negated
        depth += (token[0] == "(") - (token[0] == ")")
        negated = token[0] == "not" or (negated and (depth > 0 or token[0] not in ",;"))
        return f"_Any{token.start()}" if token[0] == "_" and not negated else token[0]

    return f"{head}:-{_TOKEN.sub(named, body)}"
