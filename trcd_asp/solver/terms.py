"""ASP terms as plain Python values. All quoting happens here."""

import json
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from trcd_asp.errors import InputError, LimitError

LARGEST_INTEGER = 2**31 - 1
TOO_LARGE = f"is past clingo's largest integer, {LARGEST_INTEGER}"
PREFIX = "_trcd_"
"""Sets our names apart from a user's."""
STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
"""A string as `render` writes it."""

_STRINGS = re.compile(f"({STRING})")
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})


class AspTerm(NamedTuple):
    """A constant, function or atom. Its arguments are `int`, `str` (always quoted), `AspTerm` or tuples."""

    name: str
    arguments: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return render(self)


def term(name: str, *arguments: Any) -> AspTerm:
    """Build `name(arguments...)`."""
    return AspTerm(name, arguments)


def render(value: Any) -> str:
    """A value as program text."""
    if isinstance(value, str):
        return f'"{checked(value).translate(_ESCAPES)}"'
    if isinstance(value, AspTerm):
        return (
            f"{value.name}({','.join(map(_render_argument, value.arguments))})"
            if value.arguments
            else value.name
        )
    if isinstance(value, tuple):
        return f"({','.join(map(render, value))}{',' if len(value) == 1 else ''})"
    return format(checked(value), "d")


_render_argument = lru_cache(maxsize=8192, typed=True)(render)
"""Facts name the same few paths and attributes over and over."""


def checked(value: Any) -> Any:
    """The same name or integer, if clingo can hold it."""
    if isinstance(value, str):
        if "\0" in value:
            raise InputError(f"the name {value!r} holds a NUL character")
    elif abs(value) > LARGEST_INTEGER:
        raise LimitError(f"{value} {TOO_LARGE}")
    return value


def ranked(text: str, facts: Iterable[AspTerm]) -> tuple[str, dict[str, str]]:
    """Our own `text` with each string replaced by its rank, and the rank of each name there or in the facts.

    clingo never frees a symbol, so fresh names would leak. Ranks recur, and compare as the names do.
    """
    pieces = _STRINGS.split(text)
    quoted = [*map(_unquoted, pieces[1::2])]
    names, values = {*quoted}, {*chain.from_iterable(fact.arguments for fact in facts)}
    while values:
        names.update(each for each in values if isinstance(each, str))
        nested = (
            each.arguments if isinstance(each, AspTerm) else each
            for each in values
            if isinstance(each, tuple)
        )
        values = {*chain.from_iterable(nested)}
    ranks = {checked(name): f"{rank:08}" for rank, name in enumerate(sorted(names))}
    pieces[1::2] = (f'"{ranks[name]}"' for name in quoted)
    return "".join(pieces), ranks


def _unquoted(quoted: str) -> str:
    return str(json.loads(quoted, strict=False)) if "\\" in quoted else quoted[1:-1]
