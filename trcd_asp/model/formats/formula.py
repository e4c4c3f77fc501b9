"""The formula of a derived attribute. Python's parser reads it, and nothing ever runs it."""

import ast
import warnings
from collections.abc import Iterator
from typing import NamedTuple

MOST_CHARACTERS = 500
OVER_TIME = ("lag", "diff", "growth")

_MOST_DEPTH = 100
_MOST_PERIODS = 1_000_000
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_GRAMMAR = (
    "a formula has names, numbers, + - * / and brackets, log(x), and lag(x), diff(x) or growth(x), "
    "perhaps with a number of periods; put any name that is not one plain word in quotes"
)


class Operation(NamedTuple):
    name: str
    operands: tuple["Formula", ...]
    periods: int = 1


Formula = Operation | str | float
"""A text is the name of an attribute or a column."""


def parse_formula(text: str) -> Formula:
    """Raises a `ValueError` that quotes the first piece outside the grammar."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"it has over {MOST_CHARACTERS} characters; give a part of it a name of its own")
    try:
        with warnings.catch_warnings(action="ignore"):
            formula = _read(ast.parse(text.strip(), mode="eval").body, 0)
    except (SyntaxError, RecursionError, MemoryError, OverflowError):
        raise ValueError(f"cannot read {text!r}: {_GRAMMAR}") from None
    if not names_in(formula):
        raise ValueError(f"{text!r} names no column")
    return formula


def _read(node: ast.expr, depth: int) -> Formula:
    if depth > _MOST_DEPTH:
        raise RecursionError
    match node:
        case ast.Name(name) | ast.Constant(str(name)):
            return name
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return Operation("-", (0.0, _read(operand, depth + 1)))
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return Operation(_SIGNS[type(sign)], (_read(left, depth + 1), _read(right, depth + 1)))
        case ast.Call(ast.Name(name), [operand], []) if name.lower() in ("log", *OVER_TIME):
            return Operation(name.lower(), (_read(operand, depth + 1),))
        case ast.Call(ast.Name(name), [operand, ast.Constant(int(periods))], []) if (
            name.lower() in OVER_TIME and 0 < periods <= _MOST_PERIODS
        ):
            return Operation(name.lower(), (_read(operand, depth + 1),), periods)
    raise ValueError(f"cannot read {ast.unparse(node)!r}: {_GRAMMAR}")


def pieces(formula: Formula) -> Iterator[Formula]:
    """The formula and all that it holds."""
    yield formula
    for operand in formula.operands if isinstance(formula, Operation) else ():
        yield from pieces(operand)


def names_in(formula: Formula) -> list[str]:
    return list(dict.fromkeys(piece for piece in pieces(formula) if isinstance(piece, str)))
