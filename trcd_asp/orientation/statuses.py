"""Which arrows of a best orientation are drawn, by orientation/statuses.lp."""

from collections.abc import Iterable, Mapping

from trcd_asp.orientation.arrows import Arrow, AttributeTriple
from trcd_asp.orientation.weighted import Status
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import FEW_FACTS, Program
from trcd_asp.solver.terms import AspTerm, term


def arrow_statuses(
    grades: Mapping[Arrow, Status],
    *,
    given_up: Iterable[AttributeTriple],
    upheld: Iterable[AttributeTriple],
    unjudged: Iterable[Arrow],
    unaided: Iterable[Arrow],
    plausible: Iterable[Arrow],
) -> dict[Arrow, Status]:
    """The status of each graded arrow. The keywords are the encoding's predicates."""
    if not grades:
        return {}
    facts = [
        *(term("graded", *arrow, grade) for arrow, grade in grades.items()),
        *(AspTerm("given_up", triple) for triple in given_up),
        *(AspTerm("upheld", triple) for triple in upheld),
        *(AspTerm("unjudged", edge) for edge in unjudged),
        *(AspTerm("unaided", arrow) for arrow in unaided),
        *(AspTerm("plausible", arrow) for arrow in plausible),
    ]
    grounding = Grounding(Program(["orientation/statuses"], facts, small=len(facts) <= FEW_FACTS))
    return {(cause, effect): status for cause, effect, status in grounding.facts("arrow_status", 3)}
