"""Plain DAGs as dagitty text."""

import re
from itertools import product
from typing import NoReturn

from trcd_asp.errors import InputError
from trcd_asp.model.paths import PLAIN_ENTITY, Dependency, canonical
from trcd_asp.model.schema import Schema, plain_schema

# In a quoted name a backslash is itself, unless a quote or a line break follows it.
_NAME = r'[\w.]+|"(?:\\"|[^"])*+"'
_TOKEN = re.compile(rf"{_NAME}|[<@]?--?[>@]?|\S")
_OPENING = re.compile(rf"\s*(?:strict\s+)?(?:p?dag|digraph)\s*(?:{_NAME})?\s*\{{", re.IGNORECASE)
_DEEPEST_GROUP = 50


def is_dagitty(text: str) -> bool:
    return bool(_OPENING.match(text))


def parse_dagitty(text: str) -> tuple[Schema, list[Dependency]]:
    """The variables and arrows of `dag { ... }`. Layout and marks such as `[exposure]` are passed over."""
    parser = _Parser(text)
    names = parser.group(depth=0)
    if parser.token:
        parser.fail("expected nothing after the closing brace")
    return plain_schema(names), parser.edges


def write_dagitty(schema: Schema, arrows: list[Dependency], unoriented: list[Dependency]) -> str:
    """A `dag`, or a `pdag` if some edges have no direction."""
    if not schema.plain or not all(cause.canonical for cause, _ in arrows + unoriented):
        raise InputError("dagitty holds only plain DAGs: one entity, and no lags")
    lines = [_quote(name) for name in schema.entities[0].attributes]
    for mark, edges in (("->", arrows), ("--", unoriented)):
        lines += [f"{_quote(cause.attribute)} {mark} {_quote(effect.attribute)}" for cause, effect in edges]
    return "\n".join(["pdag {" if unoriented else "dag {", *lines, "}\n"])


def _quote(name: str) -> str:
    if re.search(r"[\x00-\x1f\x7f]", name):
        raise InputError(f"dagitty cannot hold the control character in the name {name!r}")
    if re.fullmatch(r"[0-9a-zA-Z_]+", name):
        return name
    continuation = "\\\n" if name.endswith("\\") else ""
    return '"' + name.replace('"', '\\"') + continuation + '"'


class _Parser:
    def __init__(self, text: str) -> None:
        opening = _OPENING.match(text)
        if not opening:
            raise InputError("line 1: dagitty text starts with 'dag {'")
        self.edges: list[Dependency] = []
        self._text = text
        self._tokens = _TOKEN.finditer(text, opening.end())
        self._advance()

    def _advance(self) -> None:
        match = next(self._tokens, None)
        self.token, self._position = (match[0], match.start()) if match else ("", len(self._text))

    def _accept(self, token: str) -> bool:
        found = self.token == token
        if found:
            self._advance()
        return found

    def fail(self, problem: str) -> NoReturn:
        line = self._text.count("\n", 0, self._position) + 1
        raise InputError(f"line {line}, at {repr(self.token) if self.token else 'the end'}: {problem}")

    def group(self, depth: int) -> list[str]:
        """Read statements up to a closing brace, and return the names in them."""
        if depth > _DEEPEST_GROUP:
            self.fail(f"braces may nest {_DEEPEST_GROUP} deep")
        names = []
        while not self._accept("}"):
            if not self._accept(";") and not self._accept(","):
                names += self._statement(depth)
        return names

    def _statement(self, depth: int) -> list[str]:
        names = left = self._operand(depth)
        if self._accept("="):
            self._name()
            return []
        while "-" in (mark := self.token) and mark[0] != '"':
            if mark not in ("->", "<-"):
                self.fail("a model has only arrows; give a hidden common cause a node of its own")
            self._advance()
            right = self._operand(depth)
            for pair in product(left, right) if mark == "->" else product(right, left):
                self.edges.append(Dependency(*(canonical(PLAIN_ENTITY, name) for name in pair)))
            names, left = names + right, right
        if self._accept("["):
            while not self._accept("]"):
                if not self.token:
                    self.fail("expected ']'")
                self._advance()
        return names

    def _operand(self, depth: int) -> list[str]:
        return self.group(depth + 1) if self._accept("{") else [self._name()]

    def _name(self) -> str:
        token = self.token
        if not re.fullmatch(_NAME, token) or token == '""':
            self.fail("expected a name or '}'")
        self._advance()
        return re.sub(r'\\(?:(")|[\r\n]+)', r"\1", token[1:-1]) if token[0] == '"' else token
