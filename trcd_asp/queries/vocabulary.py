"""A user's question and a model, joined into one program over queries/vocabulary.lp."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from trcd_asp.errors import InputError
from trcd_asp.model.candidates import require_size
from trcd_asp.model.facts import path_term, read_path, schema_facts
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable
from trcd_asp.queries.implications import usual_bounds
from trcd_asp.queries.lifting import lift
from trcd_asp.queries.question_text import QUESTIONS, QuestionReader, spelling
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import refuse_remarks
from trcd_asp.solver.terms import Term, render, term
from trcd_asp.support.files import FilePath

Question = FilePath | Sequence[FilePath]
"""The path of a file, the text of a program, or several of either."""


def joined(
    model: Model, question: Question, *, base: str | None, hops: int | None, lag: int | None
) -> Program:
    """The program that answers a question."""
    reader = QuestionReader(model.schema, base)
    parts = [question] if isinstance(question, str | os.PathLike) else question
    sources = [reader.read(part) for part in parts]
    reader.refuse_misspellings()
    variables = _variables(model, reader.base, reader.variables, hops, lag)
    facts = [
        term("spelled", spelling(model.schema, each), path_term(each.path), each.attribute)
        for each in variables
    ]
    facts += [Term("shows_nothing")] * (not reader.shows)
    # Ancestry is quadratic in the variables, so only a question that speaks of it pays for it.
    ancestry = any("ancestor_of" in source.text for source in sources)
    encodings = ["queries/ancestors" if ancestry else "queries/vocabulary"]
    inner = lift(model, reader.base, variables).program(facts, encodings=encodings, show=[""])
    return replace(inner, user_files=sources, interface=QUESTIONS)


def refuse_slips(grounding: Grounding) -> None:
    """Raise what clingo would let pass, and then answer another question than was meant."""
    refuse_remarks(grounding)
    for (name,) in grounding.literals("misnamed", 1):
        raise InputError(
            f"{render(name)} is in about/2, given/2 or do/2, but is no variable; "
            "the query comes first, and a variable is a name of the model in double quotes"
        )
    about, given, do = ({*grounding.facts(name, 2)} for name in ("about", "given", "do"))
    for (name,) in {stated[1:] for stated in about | do} & {*grounding.facts("always_given", 1)}:
        raise InputError(f"{name} is selected, so every query is given it; it cannot be in about/2 or do/2")
    dependencies = set(grounding.facts("causes", 2))
    for _, cause, effect in grounding.facts("cut_dependency", 3):
        if (cause, effect) not in dependencies:
            raise InputError(f"{cause} -> {effect} is in cut_dependency/3, but is no dependency of the model")
    for query, name in about & given | do & (about | given):
        raise InputError(f"{name} is in two parts of the query {render(query)}; it may be in only one")


def _variables(
    model: Model, base: str, named: Iterable[Variable], hops: int | None, lag: int | None
) -> list[Variable]:
    """All within the bounds, those that the question names, and the causes of the base item."""
    schema = model.schema
    hops, lag = usual_bounds(model, hops, lag)
    require_size(schema, [base], hops, lag, effects=0)
    grounding = Grounding(Program(["model/paths"], [*schema_facts(schema), term("explore", base, hops, lag)]))
    paths = (read_path(path) for path, *_ in grounding.facts("path", 5))
    within = (Variable(path, name) for path in paths for name in schema[path.item].attributes)
    causes = (cause for cause, _ in model.dependencies if cause.path.base == base)
    return sorted({*within, *named, *causes})
