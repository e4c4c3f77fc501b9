"""Answers to a user's own question about a model, written in ASP."""

from collections import deque
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from trcd_asp.errors import TimeLimitError, require_count, require_seconds, resolve_name
from trcd_asp.model.loading import load_model
from trcd_asp.queries.vocabulary import Question, joined, refuse_slips
from trcd_asp.solver.grounding import AnswerSet
from trcd_asp.solver.solve import solve
from trcd_asp.solver.terms import Term, render
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable

MODES = {
    "all": ("--models=0", "--opt-mode=ignore"),
    "some": ("--models=1", "--opt-mode=ignore"),
    "optimal": ("--models=0", "--opt-mode=optN"),
    "cautious": ("--models=0", "--opt-mode=optN", "--enum-mode=cautious"),
    "brave": ("--models=0", "--opt-mode=optN", "--enum-mode=brave"),
}
"""The options under which plain clingo gives each kind of answer."""


@readable
class Solution(NamedTuple):
    """What one answer set shows. `solution.rows("given")` lists the arguments of its `given` atoms."""

    atoms: tuple[Any, ...]
    cost: tuple[int, ...]

    def rows(self, predicate: str) -> list[tuple[Any, ...]]:
        return [tuple(map(_plain, arguments)) for arguments in AnswerSet(self.atoms)[predicate]]

    def to_dict(self) -> dict[str, Any]:
        predicates = dict.fromkeys(atom.name for atom in self.atoms if isinstance(atom, Term))
        return {
            "atoms": [*map(render, self.atoms)],
            "rows": {predicate: [*map(list, self.rows(predicate))] for predicate in predicates},
            "cost": list(self.cost),
        }

    def __str__(self) -> str:
        return "\n".join(map(render, self.atoms)) or "(nothing to show)"


@readable
@dataclass(frozen=True)
class Reply:
    """The answers to a question. In the cautious and the brave mode, one answer sums them all up."""

    mode: str
    answers: tuple[Solution, ...]
    """Empty if the question has no answer."""
    truncated: bool
    """Whether there are more than the limit."""

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "mode", "answers", "truncated")

    def __str__(self) -> str:
        lines = []
        for number, (atoms, cost) in enumerate(self.answers, 1):
            title = {"cautious": "In every answer", "brave": "In some answer"}.get(
                self.mode, f"Answer {number}"
            )
            lines.append(f"{title}, at cost {' '.join(map(str, cost))}:" if cost else f"{title}:")
            lines += [f"  {render(atom)}" for atom in atoms] or ["  (nothing to show)"]
        more = ["There are more; raise the limit to see them."] * self.truncated
        return "\n".join(lines + more) or "The question has no answer."


def ask(
    model: Any,
    question: Question,
    *,
    mode: str = "optimal",
    base: str | None = None,
    hops: int | None = None,
    lag: int | None = None,
    limit: int = 100,
    time_limit: float = 60.0,
) -> Reply:
    """Answer a question that is written over the vocabulary, as a file or as text.

    `mode` is `all`, `some`, `optimal`, `cautious` or `brave`. The last three look at the optimal answers,
    which are all of them unless the question minimises something. The question ranges over the variables
    of `base`, by default that of the variables it names, within `hops` and `lag`.
    """
    mode = resolve_name(mode, MODES, "mode")
    require_count("limit", limit, least=1)
    require_seconds(time_limit)
    summary = mode in ("cautious", "brave")
    stream = solve(
        joined(load_model(model), question, base=base, hops=hops, lag=lag),
        MODES[mode],
        size=inf,
        limit=int(mode == "some"),
        mode=mode if summary else "auto",
        time_limit=time_limit,
        inspect=refuse_slips,
    )
    wanted = (answer for answer in stream if mode != "optimal" or answer.optimal or not answer.cost)
    try:
        with closing(stream):
            found = [*deque(wanted, maxlen=1)] if summary else [*islice(wanted, limit + 1)]
    except TimeLimitError:
        raise TimeLimitError(f"the question is undecided after {time_limit:g} s") from None
    answers = [
        Solution(tuple(sorted(set(answer.atoms), key=render)), answer.cost) for answer in found[:limit]
    ]
    return Reply(mode, tuple(answers), truncated=len(found) > limit)


def export_question(
    model: Any,
    question: Question,
    *,
    mode: str = "optimal",
    base: str | None = None,
    hops: int | None = None,
    lag: int | None = None,
) -> str:
    """One program that plain clingo solves to the answers of `ask`. Its first line gives the command."""
    options = " ".join(MODES[resolve_name(mode, MODES, "mode")])
    program = joined(load_model(model), question, base=base, hops=hops, lag=lag)
    return f"% clingo {options}\n{program.text()}"


def _plain(value: Any) -> Any:
    """Names and numbers as they are, and any other term as its text."""
    return value if isinstance(value, str | int) else render(value)
