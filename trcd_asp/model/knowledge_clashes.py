"""Contradictory knowledge, narrowed down to a minimal clashing set of statements."""

from bisect import bisect_left
from collections.abc import Sequence

from trcd_asp.errors import InputError
from trcd_asp.model.knowledge import Knowledge, KnowledgeLine
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm


def require_consistent(
    knowledge: Knowledge, complaint: str, encodings: Sequence[str] = (), facts: Sequence[AspTerm] = ()
) -> None:
    """Refuse knowledge that leaves a program without any orientation, naming no statement in vain."""

    def clash(statements: list[KnowledgeLine]) -> bool:
        stated = [fact for statement in statements for fact in statement.facts]
        files = [file for statement in statements for file in statement.files]
        program = Program(["orientation/acyclic", *encodings], [*facts, *stated], user_files=files)
        return Grounding(program).truths([]) is None

    suspects = knowledge.statements()
    if not clash(suspects):
        return
    # The last statement of the shortest prefix that clashes is needed, and all after it are not.
    culprits: list[KnowledgeLine] = []
    while length := bisect_left(range(len(suspects)), True, key=lambda n: clash(culprits + suspects[:n])):
        *suspects, needed = suspects[:length]
        culprits.append(needed)
    raise InputError("\n    ".join([f"{complaint}:", *sorted(statement.text for statement in culprits)]))
