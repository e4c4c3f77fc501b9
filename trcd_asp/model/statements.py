"""Statements of independence, such as `A _||_ C | B`."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from trcd_asp.errors import InputError, located, raise_problems
from trcd_asp.model.facts import variable_terms
from trcd_asp.model.notation import Reader
from trcd_asp.model.paths import Variable, quote, short
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.support.files import FilePath, is_text, read_text
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable

_SIGNS = ("_||_", "\u22a5\u22a5", "\u22a5", "\u2aeb", "\u27c2")
_TIGHT_SIGN = re.compile(r"""("(?:[^"\\]|\\.)+"|'[^']+')|(?<=\w)(?=_\|\|_)""")


Name = TypeVar("Name", str, Variable)


@readable
class Statement(NamedTuple, Generic[Name]):
    """That x and y are, or are not, independent given some others: all bare names, or all variables."""

    x: tuple[Name, ...]
    y: tuple[Name, ...]
    given: tuple[Name, ...] = ()
    independent: bool = True
    do: tuple[Name, ...] = ()
    """These are set, and so given too."""

    @property
    def variables(self) -> tuple[Name, ...]:
        return self.x + self.y + self.given + self.do

    @property
    def base(self: "Query") -> str:
        return self.y[0].path.base

    def facts(self: "Query") -> list[AspTerm]:
        """The `asked/3` atoms."""
        parts = {"x": self.x, "y": self.y, "given": self.given, "do": self.do}.items()
        return [
            term("asked", AspTerm(part), *variable_terms(each)) for part, group in parts for each in group
        ]

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "x", "y", "given", *["do"] * bool(self.do))

    def __str__(self) -> str:
        given = [*map(_spell, self.given), *(f"do({_spell(name)})" for name in self.do)]
        return statement_text(map(_spell, self.x), map(_spell, self.y), given, independent=self.independent)


Query = Statement[Variable]
"""Its variables share one base item."""
Statements = FilePath | Iterable[FilePath | Sequence[Any]]
"""Text or a file of it, or a list of those and of tuples (x, y, given, independent); x and y suffice."""


def _spell(name: str | Variable) -> str:
    return quote(name) if isinstance(name, str) else short(name)


def statement_text(
    x: Iterable[str], y: Iterable[str], given: Iterable[str], *, independent: bool = True
) -> str:
    condition = ", ".join(given)
    sign = "_||_" if independent else "not _||_"
    return f"{', '.join(x)} {sign} {', '.join(y)}{f' | {condition}' if condition else ''}"


def require_sides(**sides: tuple[Variable, ...]) -> None:
    """Refuse a side of a query that is empty."""
    raise_problems([f"{name} needs at least one variable" for name, side in sides.items() if not side])


def read_statements(source: Statements) -> list[Statement[str]]:
    """Parse and check statements. In text, they stand apart by semicolons, new lines or parentheses."""
    statements: list[Statement[str]] = []
    for entry in [source] if isinstance(source, str | os.PathLike) else source:
        if not isinstance(entry, str | os.PathLike):
            statements.append(_checked(_from_tuple(entry)))
        elif is_text(entry, signs=r"[^\w./\\:~-]|^$"):
            statements += _from_text(str(entry))
        else:
            text = read_text(entry)
            with located(entry):
                statements += _from_text(text)
    return list(dict.fromkeys(statements))


def _from_text(text: str) -> list[Statement[str]]:
    statements: list[Statement[str]] = []
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        with located(f"line {number}" if len(lines) > 1 else ""):
            statements += map(_checked, _parse_line(line))
    return statements


def _from_tuple(entry: Any) -> Statement[str]:
    if isinstance(entry, Statement) and not entry.do:
        entry = entry[:4]
    if isinstance(entry, tuple | list) and 2 <= len(entry) <= 4:
        x, y, given, independent = list(entry) + [(), True][len(entry) - 2 :]
        if independent in (True, False) and not isinstance(given, bool):
            return Statement(_names(x), _names(y), _names(given), bool(independent))
    raise InputError(
        f"expected a statement such as 'A _||_ C | B', (x, y, given) or (x, y, given, False), not {entry!r}"
    )


def _names(part: Any) -> tuple[str, ...]:
    if isinstance(part, Iterable) and not isinstance(part, str):
        return tuple(map(str, part))
    return () if part is None else (str(part),)


def _checked(statement: Statement[str]) -> Statement[str]:
    x, y, given = (tuple(sorted(set(names))) for names in statement[:3])
    if not x or not y:
        raise InputError(f"{statement}: each side needs a variable")
    if repeated := set(x) & set(y) or set(x + y) & set(given):
        raise InputError(f"{statement}: {quote(min(repeated))} is in two parts; it may be in only one")
    return Statement(x, y, given, statement.independent)


def _parse_line(line: str) -> Iterator[Statement[str]]:
    reader = Reader(_TIGHT_SIGN.sub(lambda match: match[1] or " ", line))  # `A_||_B` names no `A_`
    while not reader.at_end() and not reader.accept("#"):
        enclosed = reader.accept("(")
        x = _parse_names(reader)
        independent = not (reader.accept("not") or reader.accept("!"))
        if not any(map(reader.accept, _SIGNS)):
            reader.fail(
                "expected '_||_' or 'not _||_'; a name with spaces or punctuation needs double quotes"
            )
        y = _parse_names(reader)
        yield Statement(x, y, _parse_names(reader) if reader.accept("|") else (), independent)
        if enclosed:
            reader.expect(")")
            reader.accept(",")
        if reader.accept("#"):
            return
        if not reader.accept(";") and not enclosed:
            reader.finish()


def _parse_names(reader: Reader) -> tuple[str, ...]:
    braced = reader.accept("{")
    if braced and reader.accept("}"):
        return ()
    names = [reader.name()]
    while reader.accept(","):
        names.append(reader.name())
    if braced:
        reader.expect("}")
    return tuple(names)
