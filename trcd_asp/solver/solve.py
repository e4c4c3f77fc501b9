"""Solving under a time limit, without the cost of a child process where the program is small."""

from collections import deque
from collections.abc import Generator, Sequence

from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.subprocess import isolated_answers

QUICK_SIZE = 30_000
"""Up to about this many rules, grounding is over too soon to need stopping."""


def solve(
    program: Program,
    options: Sequence[str] = (),
    *,
    size: int,
    limit: int = 0,
    mode: str = "auto",
    time_limit: float,
) -> Generator[AnswerSet, None, None]:
    """Stream the answer sets. `size` estimates the ground rules."""
    if size <= QUICK_SIZE:
        return Grounding(program, options).answers(limit=limit, mode=mode, time_limit=time_limit)
    return isolated_answers(program, options, limit=limit, mode=mode, time_limit=time_limit)


def last_answer(
    program: Program,
    options: Sequence[str] = (),
    *,
    size: int,
    limit: int = 0,
    mode: str = "auto",
    time_limit: float,
) -> AnswerSet | None:
    """The last answer set, which is the optimum or the consequences."""
    answers = solve(program, options, size=size, limit=limit, mode=mode, time_limit=time_limit)
    return next(iter(deque(answers, maxlen=1)), None)
