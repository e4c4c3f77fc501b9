"""A user's question and a model, joined into one program over vocabulary.lp."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from trcd_asp.errors import InputError, match_name, resolve_name, suggest
from trcd_asp.model.facts import path_term, read_path, schema_facts
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable, quote
from trcd_asp.model.schema import Schema
from trcd_asp.model.validity import read_query
from trcd_asp.reasoning.candidates import require_size
from trcd_asp.reasoning.lifting import lift
from trcd_asp.reasoning.markov import usual_bounds
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.sealing import PREFIX, TOKEN, SealedProgram
from trcd_asp.solver.terms import render, term
from trcd_asp.support.files import FilePath, read_text

PUBLIC = frozenset(
    {"variable", "attribute_of", "item_of", "lag_of", "hops_of", "causes", "about", "given", "independent"}
)

_ESCAPE = re.compile(r"\\(.)")

Question = FilePath | Sequence[FilePath]
"""The path of a file, the text of a program, or several of either."""


@contextmanager
def joined(
    model: Model, question: Question, *, base: str | None, hops: int | None, lag: int | None
) -> Iterator[Program]:
    """The program, whose user files last as long as the block. Errors inside name the user's own files."""
    reader = _Reader(model.schema, base)
    parts = [question] if isinstance(question, str | os.PathLike) else question
    texts = [reader.read(part) for part in parts]
    variables = _variables(model, reader.base, reader.variables, hops, lag)
    facts = [
        term("spelled", _name(model.schema, each), path_term(each.path), each.attribute) for each in variables
    ]
    show = [""] if reader.shows else ["given/2", "independent/2"]
    inner = lift(model, reader.base, variables).program(facts, encodings=["vocabulary"], show=show)
    with TemporaryDirectory() as folder:
        copies = [Path(folder, f"{number}.lp") for number in range(len(texts))]
        for copy, (_, text) in zip(copies, texts, strict=True):
            copy.write_text(text, encoding="utf-8")
        try:
            yield SealedProgram(inner.encodings, inner.facts, inner.show, copies, PUBLIC)
        except InputError as error:
            message = str(error)
            for copy, (label, _) in zip(copies, texts, strict=True):
                message = message.replace(str(copy), label)
            raise InputError(message) from None


def refuse_slips(grounding: Grounding) -> None:
    """Raise what clingo would let pass, and then answer another question than was meant."""
    if grounding.messages:
        raise InputError("\n".join(grounding.messages).replace(" info: ", " error: "))
    for (name,) in grounding.literals(f"{PREFIX}misnamed", 1):
        raise InputError(
            f"{render(name)} is in about/2 or given/2, but is no variable; "
            "the query comes first, and a variable needs double quotes"
        )
    for query, name in set(grounding.facts("about", 2)) & set(grounding.facts("given", 2)):
        raise InputError(f"{name} is in two parts of the query {render(query)}; it may be in only one")


class _Reader:
    """Checks each string of a question against the schema, and gives it the one spelling that facts have."""

    def __init__(self, schema: Schema, base: str | None) -> None:
        self.variables: list[Variable] = []
        self.shows = False
        self._schema = schema
        self._base = None if base is None else resolve_name(base, schema.items, "item")
        self._names = {*schema.items, *(name for item in schema.items.values() for name in item.attributes)}

    @property
    def base(self) -> str:
        if not self._base and not self._schema.plain:
            raise InputError("the question names no variable, so say which item is the base of its paths")
        return self._base or self._schema.entities[0].name

    def read(self, source: FilePath) -> tuple[str, str]:
        """What to call it in messages, and its text."""
        label, text = ("question", str(source)) if _is_program(source) else (str(source), read_text(source))

        def checked(token: re.Match[str]) -> str:
            try:
                return self._token(token[0])
            except InputError as error:
                line = text.count("\n", 0, token.start()) + 1
                raise InputError(f"{label}:{line}: {error}") from None

        return label, TOKEN.sub(checked, text)

    def _token(self, token: str) -> str:
        if token in ("#include", "#script"):
            raise InputError(f"{token} is not allowed in a question, which may instead be several files")
        self.shows |= token == "#show"
        if not token.startswith('"'):
            return token
        text = _ESCAPE.sub(lambda escape: "\n" if escape[1] == "n" else escape[1], token[1:-1])
        return render(match_name(text, self._names) or self._variable(text))

    def _variable(self, text: str) -> str:
        if not text.lstrip().startswith("[") and not (self._schema.plain and text.rstrip().endswith(")")):
            hint = suggest(text, sorted(self._names))
            raise InputError(f"{text!r} is no name of the model (labels of your own take no quotes){hint}")
        ((variable,),) = read_query(self._schema, text)
        self._base = self._base or variable.path.base
        if variable.path.base != self._base:
            raise InputError(f"{variable} must start from {self._base}, like the rest of the question")
        self.variables.append(variable)
        return _name(self._schema, variable)


def _is_program(source: FilePath) -> bool:
    """Whether this is the text of a question, and not the name of a file, even of a missing one."""
    if not isinstance(source, str) or source.endswith(".lp") or os.path.isfile(source):
        return False
    return any(sign in source for sign in "({#")


def _name(schema: Schema, variable: Variable) -> str:
    """The notation. With a single entity, it is the bare name of the attribute."""
    if not schema.plain:
        return str(variable)
    return f"{quote(variable.attribute)}(t-{variable.path.lag})" if variable.path.lag else variable.attribute


def _variables(
    model: Model, base: str, named: Iterable[Variable], hops: int | None, lag: int | None
) -> list[Variable]:
    """All within the bounds, those that the question names, and the causes of the base item."""
    schema = model.schema
    hops, lag = usual_bounds(model, hops, lag)
    require_size(schema, [base], hops, lag)
    grounding = Grounding(Program(["paths"], [*schema_facts(schema), term("explore", base, hops, lag)]))
    paths = (read_path(path) for path, *_ in grounding.facts("path", 5))
    within = (Variable(path, name) for path in paths for name in schema[path.item].attributes)
    causes = (cause for cause, _ in model.dependencies if cause.path.base == base)
    return sorted({*within, *named, *causes})
