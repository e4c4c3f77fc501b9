"""A trial run of a program that holds files of the user's."""

from trcd_asp.errors import InputError, TimeLimitError
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.subprocess import isolated_answers

TIME_LIMIT = 20.0


def vet(program: Program) -> None:
    """Refuse files that do not finish, or that clingo remarks on: a misspelt predicate is silently false."""
    if not program.user_files:
        return
    try:
        list(isolated_answers(program, limit=1, time_limit=TIME_LIMIT))
    except TimeLimitError as error:
        files = ", ".join(map(str, program.user_files))
        raise TimeLimitError(f"{files}: {error}; does a rule build ever larger terms?") from None
    if remarks := Grounding(program).messages:
        raise InputError("\n".join(remarks).replace(" info: ", " error: "))
