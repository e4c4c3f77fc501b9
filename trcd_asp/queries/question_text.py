"""The text of a user's question: which of its strings name parts of the model, and how they are spelt."""

import difflib
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from trcd_asp.errors import InputError, located, match_name, resolve_name
from trcd_asp.model.paths import Variable, quote
from trcd_asp.model.schema import Schema
from trcd_asp.model.validity import read_query
from trcd_asp.solver.sealing import TOKEN
from trcd_asp.solver.terms import render
from trcd_asp.support.files import FilePath, read_text

VOCABULARY = {
    "about": ("query", "variable"),
    "given": ("query", "variable"),
    "independent": ("query", "variable"),
    "variable": ("variable",),
    "attribute_of": ("variable", "attribute"),
    "item_of": ("variable", "item"),
    "lag_of": ("variable", "number"),
    "hops_of": ("variable", "number"),
    "causes": ("variable", "variable"),
}
"""The public predicates, and what each argument holds."""

_TOKEN = re.compile(rf"{TOKEN.pattern}|[(),;]")
_ESCAPE = re.compile(r"\\(.)")
_PATH = re.compile(r"\s*\[.*\]\s*\.")
_LAG = re.compile(r".*\(\s*t\b.*\)\s*", re.IGNORECASE)
_NEAR = 0.75
"""How much like a name a string must be to count as a slip; two letters swapped in four are."""


class _Argument(NamedTuple):
    """Where a token stands. Outside every predicate, as in a comparison, `predicate` is empty."""

    predicate: str = ""
    position: int = 0

    @property
    def holds(self) -> str | None:
        return dict(enumerate(VOCABULARY.get(self.predicate, ()))).get(self.position)


class QuestionReader:
    """Gives each name of the model the one spelling that facts have, and leaves the user's labels alone."""

    def __init__(self, schema: Schema, base: str | None) -> None:
        self.variables: list[Variable] = []
        self.shows = False
        self._schema = schema
        self._base = None if base is None else resolve_name(base, schema.items, "item")
        attributes = sorted({each.attribute for each in schema.attributes})
        self._known = {"attribute": attributes, "item": list(schema.items)}
        self._names = [*attributes, *schema.items]
        self._with_names = {_Argument()}
        self._labels: dict[tuple[_Argument, str], str] = {}

    @property
    def base(self) -> str:
        if not self._base and not self._schema.plain:
            raise InputError("the question names no variable, so say which item is the base of its paths")
        return self._base or self._schema.entities[0].name

    def read(self, source: FilePath) -> tuple[str, str]:
        """What to call it in messages, and its text."""
        title, text = ("question", str(source)) if _is_program(source) else (str(source), read_text(source))
        pieces, done, line = [], 0, 1
        for token, argument in _tokens(text):
            gap = text[done : token.start()]
            line += gap.count("\n")
            place = f"{title}:{line}"
            with located(place):
                pieces += [gap, self._token(token[0], argument, place)]
            done, line = token.end(), line + token[0].count("\n")
        return title, "".join([*pieces, text[done:]])

    def refuse_misspellings(self) -> None:
        """Refuse a label that is nearly a name, if it is compared or stands in a column of names."""
        for (argument, label), place in self._labels.items():
            if argument in self._with_names:
                for name in difflib.get_close_matches(label, self._names, n=1, cutoff=_NEAR):
                    raise InputError(
                        f"{place}: {label!r} is no name of the model; did you mean {name!r}? "
                        "If it is a label of your own, write it without quotes"
                    )

    def _token(self, token: str, argument: _Argument, place: str) -> str:
        self.shows |= token == "#show"
        if not token.startswith('"'):
            return token
        text = _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], token[1:-1])
        if (name := self._name(text, argument.holds)) is None:
            self._labels.setdefault((argument, text), place)
            return token
        self._with_names.add(argument)
        return render(name)

    def _name(self, text: str, kind: str | None) -> str | None:
        """The name that a string means, or None for a label."""
        if kind in self._known:
            return resolve_name(text, self._known[kind], kind)
        if kind != "variable":
            if name := match_name(text, self._names):
                return name
            if not _PATH.match(text) and not (self._schema.plain and _LAG.fullmatch(text)):
                return None
        ((variable,),) = read_query(self._schema, match_name(text, self._known["attribute"]) or text)
        self._base = self._base or variable.path.base
        if variable.path.base != self._base:
            raise InputError(f"{variable} must start from {self._base}, like the rest of the question")
        self.variables.append(variable)
        return spelling(self._schema, variable)


def spelling(schema: Schema, variable: Variable) -> str:
    """The notation. With a single entity, it is the bare name of the attribute."""
    if not schema.plain:
        return str(variable)
    return f"{quote(variable.attribute)}(t-{variable.path.lag})" if variable.path.lag else variable.attribute


def _tokens(text: str) -> Iterator[tuple[re.Match[str], _Argument]]:
    """Each token with its argument. Parentheses without a name belong to the argument around them."""
    opened: list[_Argument | None] = []
    previous = ""
    for token in _TOKEN.finditer(text):
        inner = opened[-1] if opened else None
        if token[0] == "(":
            named = previous.isidentifier() and text.endswith(previous, 0, token.start())
            opened.append(_Argument(previous) if named else None)
        elif token[0] == ")":
            del opened[-1:]
        elif inner and token[0] in ",;":
            opened[-1] = inner._replace(position=inner.position + 1 if token[0] == "," else 0)
        yield token, next(filter(None, reversed(opened)), _Argument())
        previous = token[0]


def _is_program(source: FilePath) -> bool:
    """Whether this is the text of a question, and not the name of a file, even of a missing one."""
    if not isinstance(source, str) or source.endswith(".lp") or os.path.isfile(source):
        return False
    return any(sign in source for sign in "({#")
