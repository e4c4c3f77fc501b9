"""Solving a program once: in this process if it is small, else in a child."""

from collections import deque
from collections.abc import Generator, Sequence
from functools import partial
from math import inf
from typing import Any

from trcd_asp.errors import InputError, TimeLimitError
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.subprocess import run_in_child

QUICK_SIZE = 30_000
"""Up to about this many rules, grounding is over too soon to need a time limit."""
VETTING_SECONDS = 20.0


def solve(
    program: Program,
    options: Sequence[str] = (),
    *,
    size: float = 0,
    limit: int = 0,
    mode: str = "auto",
    time_limit: float = inf,
) -> Generator[AnswerSet, None, None]:
    """Stream up to `limit` answer sets (0 is all), under clingo's `--enum-mode`.

    `size` estimates the ground rules. Only the time spent waiting for the solver counts against `time_limit`.
    """
    job = partial(_answers, program, options, limit, mode)
    return job(time_limit) if size <= QUICK_SIZE else run_in_child(job, time_limit)


def _answers(
    program: Program, options: Sequence[str], limit: int, mode: str, time_limit: float = inf
) -> Generator[AnswerSet, None, None]:
    yield from Grounding(program, options, small=True).answers(limit=limit, mode=mode, time_limit=time_limit)


def last_answer(program: Program, options: Sequence[str] = (), **manner: Any) -> AnswerSet | None:
    """The last answer set that `solve` streams, which is the optimum or the consequences."""
    return next(iter(deque(solve(program, options, **manner), maxlen=1)), None)


def vet(program: Program) -> None:
    """Refuse users' files whose grounding does not finish, or that clingo remarks on."""
    if not program.user_files:
        return
    try:
        refuse_remarks([*run_in_child(partial(_remarks, program), VETTING_SECONDS)])
    except TimeLimitError as error:
        files = ", ".join(map(str, program.user_files))
        raise TimeLimitError(f"{files}: {error}; does a rule build ever larger terms?") from None


def _remarks(program: Program) -> list[str]:
    return Grounding(program, small=True).messages


def refuse_remarks(messages: Sequence[str]) -> None:
    """To clingo, a misspelt predicate is merely false."""
    if messages:
        raise InputError("\n".join(messages).replace(" info: ", " error: "))
