"""Answers to a user's own question about a model, written in ASP."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain, combinations, islice
from math import inf
from typing import Any, NamedTuple

from trcd_asp.errors import InputError, TimeLimitError, require_count, require_seconds, resolve_name
from trcd_asp.model.member_search import Directions
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import direction_of, load_allowed, open_edge
from trcd_asp.model.paths import Dependency
from trcd_asp.queries.obstacle import NO_ONE_PROGRAM, turning_on
from trcd_asp.queries.vocabulary import Question, programs, refuse_slips
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.subprocess import run_in_child
from trcd_asp.solver.terms import AspTerm, render
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import stacked

MODES = {
    "all": ("--models=0", "--opt-mode=ignore"),
    "some": ("--models=1", "--opt-mode=ignore"),
    "optimal": ("--models=0", "--opt-mode=optN"),
    "cautious": ("--models=0", "--opt-mode=optN", "--enum-mode=cautious"),
    "brave": ("--models=0", "--opt-mode=optN", "--enum-mode=brave"),
}
"""The options under which plain clingo gives each kind of answer."""

_MOST_COMPARED = 10_000


@readable
class Solution(NamedTuple):
    """What one answer set shows. `solution.rows("given")` lists the arguments of its `given` atoms."""

    atoms: tuple[Any, ...]
    cost: tuple[int, ...]

    def rows(self, predicate: str) -> list[tuple[Any, ...]]:
        return [tuple(map(_plain, arguments)) for arguments in AnswerSet(self.atoms)[predicate]]

    def to_dict(self) -> dict[str, Any]:
        predicates = dict.fromkeys(atom.name for atom in self.atoms if isinstance(atom, AspTerm))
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
    depends_on: tuple[Dependency, ...] = ()
    """The open edges of a result on which the answers turn. Empty if all its models agree."""

    def to_dict(self) -> dict[str, Any]:
        edges = [*map(open_edge, self.depends_on)]
        return plain_fields(self, "mode", "answers", "truncated") | {"depends_on": edges}

    def __str__(self) -> str:
        lines = []
        for number, (atoms, cost) in enumerate(self.answers, 1):
            title = {"cautious": "In every answer", "brave": "In some answer"}.get(
                self.mode, f"Answer {number}"
            )
            lines.append(f"{title}, at cost {' '.join(map(str, cost))}:" if cost else f"{title}:")
            lines += [f"  {render(atom)}" for atom in atoms] or ["  (nothing to show)"]
        more = ["There are more; raise the limit to see them."] * self.truncated
        return stacked("\n".join(lines + more) or "The question has no answer.", turning_on(self.depends_on))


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
    For a result of `learn`, the answers are those that every model which it allows gives.
    """
    mode = resolve_name(mode, MODES, "mode")
    require_count("limit", limit, least=1)
    require_seconds(time_limit)
    model = load_allowed(model)
    asked = programs(model, question, base=base, hops=hops, lag=lag, time_limit=time_limit)
    # The first answers of one model may be no answers of another.
    several = len(asked) > 1
    each_mode, most = ("all" if several and mode == "some" else mode), _MOST_COMPARED if several else limit
    try:
        lists = dict(run_in_child(partial(_each_answers, asked, each_mode, most), time_limit))
    except TimeLimitError:
        raise TimeLimitError(f"the question is undecided after {time_limit:g} s") from None
    answers = _common(mode, [*lists.values()])[: 1 if mode == "some" else None]
    truncated = len(answers) > limit or (mode != "some" and any(len(each) > most for each in lists.values()))
    return Reply(mode, tuple(answers[:limit]), truncated, _deciding(model, lists))


def _each_answers(
    asked: Mapping[Directions, Program], mode: str, limit: int
) -> Iterator[tuple[Directions, list[Solution]]]:
    """For each program, up to one more than the limit."""
    summary = mode in ("cautious", "brave")
    for key, program in asked.items():
        refuse_slips(grounding := Grounding(program, MODES[mode], small=True))
        stream = grounding.answers(limit=int(mode == "some"), mode=mode if summary else "auto")
        wanted = (answer for answer in stream if mode != "optimal" or answer.optimal or not answer.cost)
        with closing(stream):
            found = [*deque(wanted, maxlen=1)] if summary else [*islice(wanted, limit + 1)]
        yield key, [_solution(answer.atoms, answer.cost) for answer in found]


def _solution(atoms: Iterable[Any], cost: tuple[int, ...]) -> Solution:
    return Solution(tuple(sorted(set(atoms), key=render)), cost)


def _common(mode: str, lists: Sequence[list[Solution]]) -> list[Solution]:
    """What the answers of all models share or, in the brave mode, what any of them shows."""
    every = [*chain.from_iterable(lists)]
    if mode in ("brave", "cautious"):
        if not (every if mode == "brave" else all(lists)):
            return []
        atoms = reduce(set.union if mode == "brave" else set.intersection, ({*each.atoms} for each in every))
        return [_solution(atoms, max(each.cost for each in every))]
    shared = set.intersection(*({each.atoms for each in answers} for answers in lists))
    return [each for each in lists[0] if each.atoms in shared]


def _deciding(model: Model, lists: Mapping[Directions, list[Solution]]) -> tuple[Dependency, ...]:
    """The open edges of which reversing one alone changes the answers."""
    shown = {key: {each.atoms for each in answers} for key, answers in lists.items()}
    changes = (one ^ other for one, other in combinations(shown, 2) if shown[one] != shown[other])
    turning = {direction for change in changes if len(change) == 2 for direction in change}
    return tuple(
        sorted(e.adjacency for e in model.dependencies if not e.lagged and direction_of(e) in turning)
    )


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
    program, *others = programs(
        load_allowed(model), question, base=base, hops=hops, lag=lag, time_limit=inf
    ).values()
    if others:
        raise InputError(NO_ONE_PROGRAM)
    return f"% clingo {options}\n{program.text()}"


def _plain(value: Any) -> Any:
    """Names and numbers as they are, and any other term as its text."""
    return value if isinstance(value, str | int) else render(value)
