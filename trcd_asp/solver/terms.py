"""ASP terms as plain Python values. All quoting and decoding happens here."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from clingo import Symbol, SymbolType

from trcd_asp.errors import InputError, LimitError

LARGEST_INTEGER = 2**31 - 1
TOO_LARGE = f"is past clingo's largest integer, {LARGEST_INTEGER}"
PREFIX = "_trcd_"
"""Sets our names apart from a user's."""
STRING = r'"(?:[^"\\\n]|\\.)*"'
"""A string as `render` writes it."""

_STRINGS = re.compile(f"({STRING})")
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
        raise LimitError(f"{value} {TOO_LARGE}")
    return format(value, "d")


_render_argument = lru_cache(maxsize=8192, typed=True)(render)
"""Facts name the same few paths and attributes over and over."""


def numbered(text: str) -> tuple[str, dict[str, str]]:
    """Our own text with each string replaced by its rank, and the string that each rank stands for.

    clingo never frees a symbol, so fresh names would leak. Ranks recur, and compare as the names do.
    """
    pieces = _STRINGS.split(text)
    ordered = sorted((json.loads(quoted, strict=False), quoted) for quoted in set(pieces[1::2]))
    ranks = {quoted: f'"{rank:08}"' for rank, (_, quoted) in enumerate(ordered)}
    pieces[1::2] = [ranks[quoted] for quoted in pieces[1::2]]
    return "".join(pieces), {ranks[quoted][1:-1]: name for name, quoted in ordered}


class Decoder(dict[Symbol, Any]):
    """Maps clingo's symbols to plain values, decoding each shared subterm once."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def __missing__(self, symbol: Symbol) -> Any:
        kind = symbol.type
        value: Any
        if kind is SymbolType.String:
            value = self._names[symbol.string] if self._names else symbol.string
        elif kind is SymbolType.Number:
            value = symbol.number
        elif kind is SymbolType.Function:
            name, arguments = symbol.name.removeprefix(PREFIX), self.arguments(symbol)
            value = Term(name if symbol.positive else f"-{name}", arguments) if name else arguments
        else:
            value = Term(str(symbol))
        self[symbol] = value
        return value

    def arguments(self, symbol: Symbol) -> tuple[Any, ...]:
        """The decoded arguments of an atom."""
        return tuple([self[argument] for argument in symbol.arguments])
