"""The candidates that background knowledge leaves."""

from collections import defaultdict

from trcd_asp.model.candidates import Candidates
from trcd_asp.model.facts import read_variable, schema_facts
from trcd_asp.model.knowledge import ANY_PATH, Knowledge, attribute_term
from trcd_asp.model.schema import Schema
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import term


def admitted(schema: Schema, candidates: Candidates, knowledge: Knowledge) -> Candidates:
    """The candidates without the causes that knowledge excludes."""
    if not knowledge:
        return candidates
    deepest = max((cause.path.lag for causes in candidates.values() for cause in causes), default=0)
    facts = [*schema_facts(schema), *knowledge.facts(), term("lag", deepest)]
    excluded: dict[tuple[str, str], set[object]] = defaultdict(set)
    for cause, effect, lag, path, _ in Grounding(Program(["orientation/exclusions"], facts)).facts(
        "excluded", 5
    ):
        excluded[effect].add((cause, lag) if path == ANY_PATH else read_variable(path, cause[1]))
    remaining = dict(candidates)
    for effect, causes in candidates.items():
        if barred := excluded.get(attribute_term(effect)):
            remaining[effect] = tuple(
                cause
                for cause in causes
                if barred.isdisjoint((cause, (attribute_term(cause), cause.path.lag)))
            )
    return remaining
