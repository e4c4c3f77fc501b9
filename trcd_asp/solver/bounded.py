"""Solving under a time limit, without the cost of a child process where the program is small."""

from collections import deque
from collections.abc import Sequence

from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.isolation import isolated_answers
from trcd_asp.solver.program import Program

QUICK_SIZE = 30_000
"""Up to about this many rules, grounding is over too soon to need stopping."""


def last_answer(
    program: Program,
    options: Sequence[str] = (),
    *,
    size: int,
    limit: int = 0,
    mode: str = "auto",
    time_limit: float,
) -> AnswerSet | None:
    """The last answer set, which is the optimum or the consequences. `size` estimates the ground rules."""
    if size <= QUICK_SIZE:
        answers = Grounding(program, options).answers(limit=limit, mode=mode, time_limit=time_limit)
    else:
        answers = isolated_answers(program, options, limit=limit, mode=mode, time_limit=time_limit)
    return next(iter(deque(answers, maxlen=1)), None)
