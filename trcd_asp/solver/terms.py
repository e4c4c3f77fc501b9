"""ASP terms as plain Python values. All quoting and decoding happens here."""

from functools import lru_cache
from typing import Any, NamedTuple

from clingo import Symbol, SymbolType

from trcd_asp.errors import InputError, LimitError

LARGEST_INTEGER = 2**31 - 1
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


class Term(NamedTuple):
    """A constant, function or atom. Its arguments are `int`, `str` (always quoted), `Term` or tuples."""

    name: str
    arguments: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return render(self)


def term(name: str, *arguments: Any) -> Term:
    """Build `name(arguments...)`."""
    return Term(name, arguments)


def render(value: Any) -> str:
    """A value as program text."""
    if isinstance(value, str):
        if "\0" in value:
            raise InputError(f"the name {value!r} holds a NUL character")
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, Term):
        return (
            f"{value.name}({','.join(map(_render_argument, value.arguments))})"
            if value.arguments
            else value.name
        )
    if isinstance(value, tuple):
        return f"({','.join(map(render, value))}{',' if len(value) == 1 else ''})"
    if abs(value) > LARGEST_INTEGER:
        raise LimitError(f"{value} is past clingo's largest integer, {LARGEST_INTEGER}")
    return format(value, "d")


_render_argument = lru_cache(maxsize=8192, typed=True)(render)
"""Facts name the same few paths and attributes over and over."""


class Decoder(dict[Symbol, Any]):
    """Maps clingo's symbols to plain values, decoding each shared subterm once."""

    def __missing__(self, symbol: Symbol) -> Any:
        kind = symbol.type
        value: Any
        if kind is SymbolType.String:
            value = symbol.string
        elif kind is SymbolType.Number:
            value = symbol.number
        elif kind is SymbolType.Function:
            name, arguments = symbol.name, self.arguments(symbol)
            value = Term(name if symbol.positive else f"-{name}", arguments) if name else arguments
        else:
            value = Term(str(symbol))
        self[symbol] = value
        return value

    def arguments(self, symbol: Symbol) -> tuple[Any, ...]:
        """The decoded arguments of an atom."""
        return tuple([self[argument] for argument in symbol.arguments])
