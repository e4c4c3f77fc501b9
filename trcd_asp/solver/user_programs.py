"""Users' own ASP, as clingo's parser reads it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from clingo import SymbolType, ast
from clingo.ast import AST, ASTType

from trcd_asp.errors import InputError
from trcd_asp.solver.integers import checked, children, safety_errors
from trcd_asp.solver.terms import LARGEST_INTEGER, TOO_LARGE, render
from trcd_asp.support.files import FilePath, read_text

_HAZARD = re.compile(
    r"#include|#script|[^\x00-\x7f]|\b(?:[1-9][0-9]{9,}|0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+)", re.ASCII
)
"""Outside strings and comments, clingo would follow these, abort the process on them, or wrap them."""
_PLACE = re.compile(r"<string>:(\d+):(\d+)")
_PLAIN = (ASTType.Rule, ASTType.Definition, ASTType.Defined, ASTType.Comment, ASTType.Program)


@dataclass(frozen=True)
class Interface:
    """The predicates, such as `edge/2`, that a user's files share with the encodings."""

    reads: tuple[str, ...]
    derives: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    directives: bool = False
    """Whether the files may also say what is shown, minimised and so on."""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(each.partition("/")[0] for each in self.reads + self.derives + self.functions)


CONSTRAINTS = Interface(reads=("edge/2", "arrow/2"), functions=("past/1",))


class ProgramText(NamedTuple):
    """The text of a program, and what messages call it."""

    title: str
    text: str


UserFile = FilePath | ProgramText


class Quoted(NamedTuple):
    """A string in a program."""

    value: str
    location: ast.Location
    function: str
    """The nearest predicate or function around it. Empty outside all, as in a comparison."""
    position: int
    """The argument of that function in which it stands."""


class UserProgram:
    """A parsed file that is safe, includes nothing and runs no script."""

    def __init__(self, source: ProgramText) -> None:
        self.title, self.text = source
        self._statements: list[AST] = []
        _refuse_misreadings(source)
        with TemporaryDirectory() as folder:  # only a file gives its name to clingo's messages
            self._copy = Path(folder, "copy.lp")
            self._copy.write_bytes(self.text.encode())
            ast.parse_files([str(self._copy)], self._statements.append)
        if errors := safety_errors(self._statements):
            raise InputError(self.retitled(errors))

    def retitled(self, message: str) -> str:
        """A message of clingo's, with the user's name for the file."""
        return message.replace(str(self._copy), self.title)

    def place(self, location: ast.Location) -> str:
        return f"{self.title}:{location.begin.line}"

    @property
    def shows(self) -> bool:
        return any(each.ast_type in (ASTType.ShowSignature, ASTType.ShowTerm) for each in self._statements)

    def strings(self) -> Iterator[Quoted]:
        for node, function, position in self._near_strings():
            if (value := _string(node)) is not None:
                yield Quoted(value, node.location, function, position)

    def pairs(self, *predicates: str) -> Iterator[tuple[str, str, str]]:
        """The place and the values of each two strings in a tuple, or in one of these predicates."""
        for node, *_ in self._near_strings():
            if node.ast_type is ASTType.Function and node.name in ("", *predicates):
                match [*map(_string, node.arguments)]:
                    case [str(first), str(second)]:
                        yield self.place(node.location), first, second

    def respelled(self, values: Mapping[ast.Location, str]) -> ProgramText:
        """The same text, with other strings in these places."""
        lines = self.text.encode().split(b"\n")
        for (begin, end), value in sorted(values.items(), reverse=True):
            line = lines[begin.line - 1]
            lines[begin.line - 1] = line[: begin.column - 1] + render(value).encode() + line[end.column - 1 :]
        return ProgramText(self.title, b"\n".join(lines).decode())

    def statements(self, interface: Interface) -> list[AST]:
        """What to ground, if the program keeps to the interface."""
        for statement in self._statements:
            if fault := _trespass(statement, interface):
                raise InputError(f"{self.place(statement.location)}: {fault}")
        return self._checked

    @cached_property
    def _checked(self) -> list[AST]:
        return [each for statement in self._statements for each in checked(statement, self.place)]

    def _near_strings(self) -> Iterator[tuple[AST, str, int]]:
        return (found for each in self._statements if '"' in str(each) for found in _walk(each))


def read_source(file: UserFile) -> ProgramText:
    return file if isinstance(file, ProgramText) else ProgramText(str(file), read_text(file))


def read_program(file: UserFile) -> UserProgram:
    return _parsed(read_source(file))


_parsed = lru_cache(maxsize=16)(UserProgram)


def _refuse_misreadings(source: ProgramText) -> None:
    """Parse a copy in which each hazard is a lexical error, unless clingo finds it in a string or comment."""
    title, text = source
    if "\0" in text:
        raise InputError(f"{title}: holds a NUL character, so it is not a text file")
    masked = _HAZARD.sub(lambda token: f"`{token[0][1:]}" if _fault(token[0]) else token[0], text)
    errors: list[str] = []
    try:
        ast.parse_string(masked, lambda _: None, logger=lambda _, message: errors.append(message))
    except RuntimeError:
        place = _PLACE.match(errors[0])
        assert place
        line, column = map(int, place.groups())
        rest = f"{text}\n".split("\n")[line - 1][column - 1 :]
        if (token := _HAZARD.match(rest)) and (fault := _fault(token[0])):
            raise InputError(f"{title}:{line}: {token[0]!r} {fault}") from None
        if rest.startswith('"') and "lexer error" in errors[0]:
            raise InputError(
                f"{title}:{line}: a string must end on its line, and a backslash in it be doubled: {rest}"
            ) from None
        raise InputError(errors[0].strip().replace("<string>", title)) from None


def _fault(token: str) -> str:
    if token.startswith("#"):
        return "is not allowed; pass several files instead"
    if not token.isascii():
        return "may stand only between straight double quotes"
    return TOO_LARGE if int(token[:64], 0) > LARGEST_INTEGER else ""


def _trespass(statement: AST, interface: Interface) -> str:
    kind = statement.ast_type
    if kind is ASTType.Program and (statement.name != "base" or statement.parameters):
        return f"'{statement}' is not allowed, as only the base program is ground"
    if kind not in _PLAIN and not interface.directives:
        return f"only rules, facts and hard constraints are allowed in this file, not '{statement}'"
    if kind is ASTType.Definition and statement.name in interface.names:
        return f"{statement.name} is a name of ours; give the constant another"
    if kind is ASTType.Rule and any(name in str(statement.head) for name in interface.names):
        for signature in _derived(statement.head):
            if signature in interface.reads:
                return (
                    f"{signature} may be read, but not derived; "
                    "state a constraint on it, or give your predicate another name"
                )
    return ""


def _derived(node: AST) -> Iterator[str]:
    """The signatures of the atoms that a head can make true."""
    if node.ast_type is ASTType.Function:
        yield f"{node.name}/{len(node.arguments)}"
    elif node.ast_type is ASTType.ConditionalLiteral:
        yield from _derived(node.literal)
    elif node.ast_type is ASTType.HeadAggregateElement:
        yield from _derived(node.condition)
    elif node.ast_type is not ASTType.Literal or node.sign == ast.Sign.NoSign:
        for child in children(node):
            yield from _derived(child)


def _walk(node: AST, function: str = "", position: int = 0) -> Iterator[tuple[AST, str, int]]:
    """Each node, with the nearest named function around it and the argument in which it stands."""
    yield node, function, position
    name = node.name if node.ast_type is ASTType.Function else ""
    for index, child in enumerate(children(node)):
        yield from _walk(child, name, index) if name else _walk(child, function, position)


def _string(node: AST) -> str | None:
    is_string = node.ast_type is ASTType.SymbolicTerm and node.symbol.type is SymbolType.String
    return node.symbol.string if is_string else None
