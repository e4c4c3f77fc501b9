"""A user's question and a model, joined into one program over queries/vocabulary.lp."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from trcd_asp.errors import InputError, LimitError
from trcd_asp.model.candidates import require_size
from trcd_asp.model.facts import read_path, schema_facts, variable_terms
from trcd_asp.model.member_search import Directions, MemberSearch
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.queries.implications import usual_bounds
from trcd_asp.queries.lifting import lift
from trcd_asp.queries.question_text import QUESTIONS, QuestionReader, spelling
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import refuse_remarks
from trcd_asp.solver.terms import STRING, AspTerm, render, term
from trcd_asp.solver.user_programs import ProgramText
from trcd_asp.support.files import FilePath

Question = FilePath | Sequence[FilePath]
"""The path of a file, the text of a program, or several of either."""

_MOST_MEMBERS = 64
_DIRECTIONAL = re.compile(r"\b(do|cut_dependency|causes|ancestor_of)\s*[(/]")
_NAMED = re.compile(
    rf"""(?:(?:do|cut_dependency)\s*\([^(),;]*,|(?:causes|ancestor_of)\s*\()(?:\s*{STRING}\s*[,)])+(?<=\))"""
)
"""A use of such a predicate that names its variables."""


def programs(
    model: Model,
    question: Question,
    *,
    base: str | None,
    hops: int | None,
    lag: int | None,
    time_limit: float,
) -> dict[Directions, Program]:
    """The program that answers a question, or one for each way to direct the open edges that can matter."""
    reader = QuestionReader(model.schema, base)
    parts = [question] if isinstance(question, str | os.PathLike) else question
    sources = [reader.read(part) for part in parts]
    reader.refuse_misspellings()
    members = {Directions(): model}
    if isinstance(model, OpenModel):
        members = _members(model, reader.variables, "\n".join(each.text for each in sources), time_limit)
    reversible = model.both_ways.dependencies if isinstance(model, OpenModel) else ()
    return {key: _joined(each, reader, sources, reversible, hops, lag) for key, each in members.items()}


def _members(
    model: OpenModel, named: Sequence[Variable], text: str, time_limit: float
) -> dict[Directions, Model]:
    """Only the edges of unsteady attributes matter, and of what the question sets, cuts or traces."""
    uses = [*_DIRECTIONAL.finditer(text)]
    pinned = all(_NAMED.match(text, use.start()) for use in uses)
    pivots = {each.owner for each in (named if pinned else model.schema.attributes) if uses}
    if not (edges := model.touching(pivots | model.unsteady)):
        return {Directions(): model.member}
    found = [*islice(MemberSearch(model, time_limit).distinct(edges), _MOST_MEMBERS + 1)]
    if len(found) <= _MOST_MEMBERS:
        return {key: model.directed(member) for key, member in found}
    if all(use[1] == "do" for use in uses):
        free = model.bearing_on(None, pivots)
        return {Directions(): free.both_ways if isinstance(free, OpenModel) else free}
    raise LimitError(
        f"the question may differ in each of over {_MOST_MEMBERS} models that the result allows; "
        "name the variables in causes, ancestor_of and cut_dependency, or settle some edges with knowledge"
    )


def _joined(
    model: Model,
    reader: QuestionReader,
    sources: Sequence[ProgramText],
    reversible: Sequence[Dependency],
    hops: int | None,
    lag: int | None,
) -> Program:
    variables = _variables(model, reader.base, reader.variables, hops, lag)
    facts = [term("spelled", spelling(model.schema, each), *variable_terms(each)) for each in variables]
    facts += [term("may_cause", *(spelling(model.schema, end) for end in each)) for each in reversible]
    facts += [AspTerm("shows_nothing")] * (not reader.shows)
    # Ancestry is quadratic in the variables, so only a question that speaks of it pays for it.
    ancestry = any("ancestor_of" in source.text for source in sources)
    encodings = ["queries/ancestors" if ancestry else "queries/vocabulary"]
    inner = lift(model, reader.base, variables).program(facts, encodings=encodings, show=[""])
    return replace(inner, user_files=sources, interface=QUESTIONS)


def refuse_slips(grounding: Grounding) -> None:
    """Raise what clingo would let pass, and then answer another question than was meant."""
    refuse_remarks(grounding.messages)
    for (name,) in grounding.literals("misnamed", 1):
        raise InputError(
            f"{render(name)} is in about/2, given/2 or do/2, but is no variable; "
            "the query comes first, and a variable is a name of the model in double quotes"
        )
    about, given, do = ({*grounding.facts(name, 2)} for name in ("about", "given", "do"))
    for (name,) in {stated[1:] for stated in about | do} & {*grounding.facts("always_given", 1)}:
        raise InputError(f"{name} is selected, so every query is given it; it cannot be in about/2 or do/2")
    dependencies = {*grounding.facts("causes", 2), *grounding.facts("may_cause", 2)}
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
