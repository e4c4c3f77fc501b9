"""The statements of our encodings that can matter to one program. clingo takes 40 µs to compile each one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property

from clingo import ast
from clingo.ast import AST, ASTType, Sign

from trcd_asp.solver.integers import children


class Clause:
    """A rule, or a directive, which counts as all head. Predicates are known by name alone."""

    def __init__(self, node: AST) -> None:
        kind = node.ast_type
        self._is_rule = kind is ASTType.Rule
        head = node.head if self._is_rule else node
        self.head = str(head)
        self.body = [*map(BodyLiteral, node.body)] if self._is_rule else []
        self.needs = {literal.asserts for literal in self.body if literal.asserts}
        in_head = {*_predicates(head)}
        self.derives = in_head if kind in (ASTType.Rule, ASTType.External) else set()
        self.mentions = in_head.union(*(literal.mentions for literal in self.body))
        self.defines = _plain_predicate(head) is not None
        """Whether it is a normal rule, which neither chooses nor forbids an answer set."""
        self.is_fact = self.defines and not self.body

    def text(self, possible: Collection[str], *, projected: bool) -> str:
        """Without the negations of what is not `possible`, which cannot fail."""
        if not self._is_rule:
            return self.head
        kept = [literal for literal in self.body if not literal.denies or literal.denies in possible]
        body = "; ".join(literal.text if projected else literal.unprojected for literal in kept)
        return f"{self.head} :- {body}." if body else f"{self.head}."


class BodyLiteral:
    """A part of a body. One that is a single atom `asserts` or `denies` its predicate."""

    def __init__(self, node: AST) -> None:
        self._node, self.text = node, str(node)
        predicate = _plain_predicate(node)
        sign = node.sign if predicate else None
        self.asserts = predicate if sign == Sign.NoSign else None
        self.denies = predicate if sign == Sign.Negation else None
        self.mentions = {predicate} if predicate else {*_predicates(node)}

    @cached_property
    def unprojected(self) -> str:
        """Its text, with a name for each `_` if it is positive.

        clingo derives a further predicate for each pattern of `_`. That pays only on very many atoms.
        """
        return str(_NameAnonymous()(self._node)) if self.asserts and "_" in self.text else self.text


class _NameAnonymous(ast.Transformer):
    def visit_Variable(self, variable: AST) -> AST:
        if variable.name != "_":
            return variable
        place = variable.location.begin
        return variable.update(name=f"_Any{place.line}_{place.column}")


@cache
def _statements(source: str) -> tuple[Clause, ...]:
    """Those of one file that includes no other. `#defined` only silences remarks, so it is left out."""
    nodes: list[AST] = []
    ast.parse_string(source, nodes.append)
    return tuple(Clause(node) for node in nodes if node.ast_type not in (ASTType.Comment, ASTType.Defined))


def live_text(
    sources: Iterable[str], stated: Collection[tuple[str, int]], wanted: Collection[str], *, projected: bool
) -> str:
    """These files, without the rules that cannot fire on facts of the `stated` signatures.

    If any predicates are `wanted`, the definitions that they do not depend on are left out too.
    """
    program = [each for source in sources for each in _statements(source)]
    certain = [name for name, arity in stated if arity == 0]
    certain += [each.head for each in program if each.is_fact]
    failing = {f"not {atom}" for atom in certain}
    program = [each for each in program if failing.isdisjoint(literal.text for literal in each.body)]
    possible = _possible(program, {name for name, _ in stated})
    program = [each for each in program if each.needs <= possible]
    if wanted:
        program = _relevant(program, wanted)
    return "\n".join(each.text(possible, projected=projected) for each in program)


def _possible(program: Sequence[Clause], stated: Collection[str]) -> set[str]:
    """The predicates that may hold."""
    possible, waiting = {*stated}, [*program]
    while ready := [each for each in waiting if each.needs <= possible]:
        waiting = [each for each in waiting if not each.needs <= possible]
        possible.update(*(each.derives for each in ready))
    return possible


def _relevant(program: Sequence[Clause], wanted: Collection[str]) -> list[Clause]:
    """Without the definitions on which neither the `wanted` predicates nor the answer sets depend."""
    used, waiting = {*wanted}, [*program]
    while ready := [each for each in waiting if not each.defines or each.derives & used]:
        waiting = [each for each in waiting if each.defines and not each.derives & used]
        used.update(*(each.mentions for each in ready))
    return [each for each in program if not each.defines or each.derives & used]


def _plain_predicate(node: AST) -> str | None:
    """That of a literal which is one atom, negated or not."""
    if node.ast_type is ASTType.Literal and (atom := node.atom).ast_type is ASTType.SymbolicAtom:
        return _name(atom)
    return None


def _predicates(node: AST) -> Iterator[str]:
    kind = node.ast_type
    if kind is ASTType.SymbolicAtom:
        yield _name(node)
    elif kind is ASTType.ShowSignature:
        yield node.name
    elif kind is not ASTType.Comparison:
        for child in children(node):
            yield from _predicates(child)


def _name(atom: AST) -> str:
    """clingo prints a pool of atoms under their one name."""
    return str(atom).partition("(")[0]
