"""The text of a user's question: which of its strings name parts of the model, and how they are spelt."""

import difflib
import re
from typing import NamedTuple

from trcd_asp.errors import InputError, located, match_name, resolve_name
from trcd_asp.model.paths import Variable, quote
from trcd_asp.model.schema import Schema
from trcd_asp.model.validity import read_query
from trcd_asp.solver.user_programs import Interface, ProgramText, read_program
from trcd_asp.support.files import FilePath, is_text

VOCABULARY = {
    "about": ("query", "variable"),
    "given": ("query", "variable"),
    "do": ("query", "variable"),
    "independent": ("query", "variable"),
    "cut_dependency": ("query", "variable", "variable"),
    "variable": ("variable",),
    "hidden_variable": ("variable",),
    "ancestor_of": ("variable", "variable"),
    "attribute_of": ("variable", "attribute"),
    "item_of": ("variable", "item"),
    "lag_of": ("variable", "number"),
    "hops_of": ("variable", "number"),
    "causes": ("variable", "variable"),
}
"""The public predicates, and what each argument holds."""
_STATED = ("about/2", "given/2", "do/2", "cut_dependency/3")
_SIGNATURES = (f"{name}/{len(arguments)}" for name, arguments in VOCABULARY.items())
QUESTIONS = Interface(tuple(each for each in _SIGNATURES if each not in _STATED), _STATED, directives=True)

_PATH = re.compile(r"\s*\[.*\]\s*\.")
_LAG = re.compile(r".*\(\s*t\b.*\)\s*", re.IGNORECASE)
_NEAR = 0.75
"""How much like a name a string must be to count as a slip; two letters swapped in four are."""


class _Argument(NamedTuple):
    """Where a string stands. Outside every predicate, as in a comparison, `predicate` is empty."""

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

    def read(self, source: FilePath) -> ProgramText:
        """The question, with the model's names as the facts spell them."""
        program = read_program(ProgramText("question", str(source)) if is_text(source, "[({#]") else source)
        self.shows |= program.shows
        names = {}
        for text, location, *where in program.strings():
            argument, place = _Argument._make(where), program.place(location)
            with located(place):
                name = self._name(text, argument.holds)
            if name is None:
                self._labels.setdefault((argument, text), place)
            else:
                self._with_names.add(argument)
                names[location] = name
        return program.respelled(names)

    def refuse_misspellings(self) -> None:
        """Refuse a label that is nearly a name, if it is compared or stands in a column of names."""
        for (argument, label), place in self._labels.items():
            if argument in self._with_names:
                for name in difflib.get_close_matches(label, self._names, n=1, cutoff=_NEAR):
                    raise InputError(
                        f"{place}: {label!r} is no name of the model; did you mean {name!r}? "
                        "If it is a label of your own, write it without quotes"
                    )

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
