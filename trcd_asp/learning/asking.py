"""Putting questions to a test, on one process or many."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

from trcd_asp.citests.protocol import BatchTest, IndependenceTest, Outcome, Question, Trial
from trcd_asp.errors import InputError
from trcd_asp.support.parallel import Workers, parallel_map

T = TypeVar("T")
R = TypeVar("R")

_JOBS = 8
"""Each job carries a copy of the test, and so of its data, to a worker."""


def ask(test: IndependenceTest, question: Question) -> Trial:
    """One question, with an answer that the learner can rely on."""
    outcome = test(*question)
    if not isinstance(outcome, Outcome):
        raise InputError(f"a test must return an Outcome, such as Outcome(0.3), not {outcome!r}")
    if outcome.p_value is not None and math.isnan(outcome.p_value):
        outcome = Outcome(None, rows=outcome.rows, reason="the test's p-value is not a number")
    return Trial(*question, outcome)


def ask_all(test: IndependenceTest, questions: Iterable[Question], workers: Workers) -> dict[Question, Trial]:
    """Those with the same effect and given variables are asked in a row, since they share one regression."""
    questions = dict.fromkeys(questions)
    trials = ask_together(test, [*questions])
    rest = sorted(questions.keys() - trials.keys(), key=lambda question: (*question[1:], question[0]))
    return trials | dict(zip(rest, spread(partial(ask, test), rest, workers, "testing"), strict=True))


def ask_together(test: IndependenceTest, questions: Sequence[Question]) -> dict[Question, Trial]:
    """Those that the test answers in one batch, which costs less than sending them to a worker."""
    if not (questions and isinstance(test, BatchTest)):
        return {}
    answers = zip(questions, test.outcomes(questions), strict=True)
    return {question: Trial(*question, outcome) for question, outcome in answers if outcome}


def spread(job: Callable[[T], R], items: Sequence[T], workers: Workers, label: str) -> list[R]:
    """Apply `job` to each item. Workers get a few long runs of items, and nothing that is too short."""
    if workers == 1 or len(items) < _JOBS:
        return parallel_map(job, items, 1, label)
    step = math.ceil(len(items) / (_JOBS * workers if isinstance(workers, int) else _JOBS**2))
    runs = [items[start : start + step] for start in range(0, len(items), step)]
    return [result for run in parallel_map(partial(_each, job), runs, workers, label) for result in run]


def _each(job: Callable[[T], R], items: Sequence[T]) -> list[R]:
    return [*map(job, items)]
