"""Keeping a user's numbers true. clingo's integers and costs wrap silently past 32 bits."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any, NoReturn

import clingo
from clingo import Symbol, SymbolType, ast
from clingo.ast import AST, AggregateFunction, ASTType, BinaryOperator, ComparisonOperator

from trcd_asp.solver.terms import LARGEST_INTEGER, PREFIX, TOO_LARGE

Place = Callable[[ast.Location], str]

_SIGNS = {
    BinaryOperator.Plus: "+",
    BinaryOperator.Minus: "-",
    BinaryOperator.Multiplication: "*",
    BinaryOperator.Power: "**",
}
_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    # As in clingo, a negative exponent gives 0. Past 32, only its parity can matter.
    "**": lambda base, exponent: base ** min(exponent, 32 + exponent % 2) if exponent >= 0 else 0,
}
_CONDITIONAL = (ASTType.ConditionalLiteral, ASTType.BodyAggregateElement)
FAULT = f"{PREFIX}arithmetic_fault"
_YES = clingo.Number(1)


def checked(statement: AST, place: Place) -> list[AST]:
    """The statement with its arithmetic handed to `Arithmetic`, and rules that watch for its faults.

    An operation stays as it is where clingo must solve it for a variable, as in `q(X) :- p(X + 1)`.
    """
    if not any(sign in str(statement).replace(":-", "") for sign in ("+", "-", "*", "#sum")):
        return [statement]
    calls = _Calls(statement, place, repeat(True))
    if calls.sites and safety_errors([calls.statement]):
        choices: list[bool] = []
        for _ in range(calls.sites):
            trial = _Calls(statement, place, chain(choices, [True], repeat(False)))
            choices.append(not safety_errors([trial.statement]))
        calls = _Calls(statement, place, iter(choices))
    return [calls.statement, *calls.watches]


def children(node: AST) -> Iterator[AST]:
    for key in node.child_keys:
        child = getattr(node, key)
        yield from [child] if isinstance(child, AST) else child or ()


def safety_errors(statements: Iterable[AST]) -> str:
    """What clingo objects to before it grounds anything."""
    errors: list[str] = []
    control = clingo.Control(["--warn=none"], logger=lambda _, message: errors.append(message.strip()))
    try:
        with ast.ProgramBuilder(control) as builder:
            for statement in statements:
                builder.add(statement)
        control.ground([])
    except RuntimeError as error:
        return "\n".join(errors) or str(error)
    return ""


class _Calls(ast.Transformer):
    """Turns each site that might overflow into a call, if the next of `choices` says so."""

    def __init__(self, statement: AST, place: Place, choices: Iterator[bool]) -> None:
        self._place, self._choices, self._whole = place, choices, statement
        self._premises: list[AST] = []
        """What must hold for the operation at hand to matter."""
        self.sites, self.watches = 0, list[AST]()
        self.statement = self(statement)

    def visit(self, ast: AST, *args: Any, **kwargs: Any) -> AST:
        node, outer = ast, self._premises
        if "body" in node.child_keys:
            # Within the body, two operations that overflow could each hide the other.
            self._premises = [*filter(_is_plain, node.body)]
            body = self.visit_sequence(node.body)
            self._premises = [*node.body]
            node = super().visit(node.update(body=[])).update(body=body)
        else:
            self._premises = [
                *outer,
                *filter(_is_plain, node.condition if node.ast_type in _CONDITIONAL else ()),
            ]
            node = super().visit(node)
        self._premises = outer
        return node

    def visit_BinaryOperation(self, node: AST) -> AST:
        """clingo computes as soon as the variables are bound, so a fault counts only if the premises hold."""
        node = node.update(**self.visit_children(node))
        if not (sign := _SIGNS.get(node.operator_type)) or not self._chosen():
            return node
        where, operands = node.location, [node.left, node.right]
        fault = ast.Function(where, FAULT, [self._call("fault", where, sign, operands)], False)
        head = ast.Literal(where, ast.Sign.NoSign, ast.SymbolicAtom(fault))
        for premises in (self._premises, [*filter(_binds, self._premises)]):
            if not safety_errors([watch := ast.Rule(where, head, premises)]):
                self.watches.append(watch)
                return self._call("result_if_exact", where, sign, operands)
        return self._call("exact_result", where, sign, operands)

    def visit_BodyAggregate(self, node: AST) -> AST:
        """clingo compares a sum exactly, but wraps one that it assigns."""
        node = node.update(**self.visit_children(node))
        assigns = ComparisonOperator.Equal in [g.comparison for g in (node.left_guard, node.right_guard) if g]
        if node.function not in (AggregateFunction.Sum, AggregateFunction.SumPlus) or not assigns:
            return node
        if not self._chosen():
            return node
        where = node.location
        literals = [each for each in self._whole.body if each.ast_type is ASTType.Literal]
        outside = _variables(each for each in literals if "elements" not in each.atom.child_keys)
        shared = [ast.Variable(where, name) for name in sorted(outside & _variables(node.elements))]
        instance = ast.Function(where, "", shared, False)

        def element(each: AST) -> AST:
            call = self._call("summand_fits", where, str(where.begin.column), [instance, *each.terms])
            holds = ast.Comparison(call, [ast.Guard(ComparisonOperator.Equal, ast.SymbolicTerm(where, _YES))])
            return each.update(condition=[*each.condition, ast.Literal(where, ast.Sign.NoSign, holds)])

        return node.update(elements=[*map(element, node.elements)])

    def _chosen(self) -> bool:
        self.sites += 1
        return next(self._choices)

    def _call(self, name: str, where: ast.Location, label: str, terms: Sequence[AST]) -> AST:
        texts = [ast.SymbolicTerm(where, clingo.String(text)) for text in (self._place(where), label)]
        return ast.Function(where, name, [*texts, *terms], True)


def _is_plain(literal: AST) -> bool:
    """Whether it is one atom or comparison, without an operation that might overflow."""
    return (
        literal.ast_type is ASTType.Literal
        and "elements" not in literal.atom.child_keys
        and not _computes(literal)
    )


def _binds(literal: AST) -> bool:
    return _is_plain(literal) and literal.sign == ast.Sign.NoSign and "symbol" in literal.atom.child_keys


def _computes(node: AST) -> bool:
    if node.ast_type is ASTType.BinaryOperation and node.operator_type in _SIGNS:
        return True
    return any(map(_computes, children(node)))


def _variables(nodes: Iterable[AST]) -> set[str]:
    named = (
        {node.name} if node.ast_type is ASTType.Variable else _variables(children(node)) for node in nodes
    )
    return set().union(*named) - {"_"}


class Arithmetic:
    """The functions that a `checked` program calls while it is ground.

    clingo rebuilds an exception on its way out, so they raise a built-in one.
    """

    def __init__(self) -> None:
        self._summands: set[object] = set()
        self._totals: Counter[object] = Counter()

    def exact_result(self, place: Symbol, sign: Symbol, left: Symbol, right: Symbol) -> Symbol:
        try:
            result = _OPERATIONS[sign.string](left.number, right.number)
        except RuntimeError:
            raise ArithmeticError(f"{place.string}: {left} {sign.string} {right} needs two numbers") from None
        if abs(result) > LARGEST_INTEGER:
            raise ArithmeticError(f"{place.string}: {left} {sign.string} {right} {TOO_LARGE}")
        return clingo.Number(result)

    def result_if_exact(self, *operation: Symbol) -> list[Symbol]:
        try:
            return [self.exact_result(*operation)]
        except ArithmeticError:
            return []

    def fault(self, *operation: Symbol) -> list[Symbol]:
        try:
            self.exact_result(*operation)
        except ArithmeticError as error:
            return [clingo.String(str(error))]
        return []

    def summand_fits(self, place: Symbol, column: Symbol, instance: Symbol, *terms: Symbol) -> Symbol:
        weight = terms[0].number if terms and terms[0].type is SymbolType.Number else 0
        total = place, column, instance, weight > 0
        if (total, terms) not in self._summands:
            self._summands.add((total, terms))
            self._totals[total] += weight
            if abs(self._totals[total]) > LARGEST_INTEGER:
                raise ArithmeticError(f"{place.string}: a #sum of {self._totals[total]} {TOO_LARGE}")
        return _YES

    def __getattr__(self, name: str) -> NoReturn:
        raise ArithmeticError(f"@{name} would call a script, and scripts are not allowed")


def raise_fault(control: clingo.Control) -> None:
    """Raise the first fault that the watching rules of a `checked` program found."""
    for atom in control.symbolic_atoms.by_signature(FAULT, 1):
        raise ArithmeticError(atom.symbol.arguments[0].string)


class Costs(clingo.Observer):
    """Notes the weights while a program is ground, to add them up without a limit."""

    def __init__(self) -> None:
        self._levels: dict[int, list[tuple[int, int]]] = defaultdict(list)

    def minimize(self, priority: int, literals: Sequence[Any]) -> None:
        self._levels[priority] += literals

    def of(self, model: clingo.Model) -> tuple[int, ...]:
        levels = (self._levels[priority] for priority in model.priority) if model.cost else ()
        return tuple(sum(weight for literal, weight in level if model.is_true(literal)) for level in levels)
