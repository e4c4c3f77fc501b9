"""What holds in some answer set that is nearly optimal."""

import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import clingo

from trcd_asp.solver.grounding import AnswerSet, Grounding, TooHard

OPTIONS = ("--opt-strategy=usc,oll,disjoint", "--heuristic=Domain")
"""For the grounding. They suit evidence with few conflicts, which is the usual kind."""

_THOROUGH = {"opt_strategy": "usc,oll,stratify,disjoint", "opt_usc_shrink": "min,6"}
"""Slower on such evidence, but far quicker on any that takes more than `_EASY` conflicts."""
_EASY = 500


class Rivals:
    """The answer sets that lose less than a margin more than the best, and the challenges that they raise.

    A challenge is an atom that an answer set is free to leave out. The program minimises the weight of its
    losses, plus the margin if it raises no challenge. The deadline is a time on the monotonic clock.
    A search that needs more conflicts than the `effort`, at about 0.1 ms each, raises `TooHard`.
    """

    def __init__(
        self,
        grounding: Grounding,
        losses: Mapping[int, int],
        challenges: Collection[int],
        deadline: float,
        *,
        effort: int | None = None,
    ) -> None:
        self._grounding, self._deadline, self._effort, self._easy = grounding, deadline, effort, True
        self.open = {*challenges}
        """The challenges that no rival has raised yet, and that the caller has not struck out."""
        self.best = self._optimum([-each for each in challenges])
        """None if the program has no answer set."""
        if self.best and challenges:
            self._bound = self.best.cost[0]
            grounding.register(_Collector(losses, self._bound, [*challenges], self.open))

    def search(self, assumptions: Sequence[int] = ()) -> None:
        """Close the challenges that a rival raises under these assumptions, which the best must obey."""
        if self.open:
            last = self._optimum(assumptions, barring=2 * len(self.open))
            assert last and last.cost[0] == self._bound, "a rival went unnoticed"

    def _optimum(self, assumptions: Sequence[int], barring: int = 0) -> AnswerSet | None:
        """`barring` allows for the conflicts that barred challenges cause."""
        if self._easy and time.monotonic() < self._deadline:
            with suppress(TooHard):
                return self._grounding.optimum(assumptions, _EASY + barring)
            self._easy = False
            self._grounding.configure(_THOROUGH)
        conflicts = None if self._effort is None else self._effort + barring
        return self._grounding.optimum(assumptions, conflicts, self._deadline - time.monotonic())


class _Collector:
    """A propagator that notes each rival, refuses it, and bars its challenges from then on.

    So one search finds all rivals, and proves its lower bound only once.
    """

    def __init__(
        self, losses: Mapping[int, int], bound: int, challenges: Sequence[int], still_open: set[int]
    ) -> None:
        self._losses, self._bound, self._challenges, self._open = losses, bound, challenges, still_open

    def init(self, init: clingo.PropagateInit) -> None:
        self._literals = {each: init.solver_literal(each) for each in self._open}
        weights = [(init.solver_literal(each), min(loss, self._bound)) for each, loss in self._losses.items()]
        barred = [init.solver_literal(each) for each in self._challenges if each not in self._open]
        self._challenges, self._too_dear = [*self._open], init.add_literal()
        init.add_weight_constraint(self._too_dear, weights, self._bound)
        for literal in barred:
            init.add_clause([-literal])

    def check(self, control: clingo.PropagateControl) -> None:
        # After a new clause, clingo calls this on partial assignments too.
        assignment = control.assignment
        if assignment.is_total and not assignment.is_true(self._too_dear):
            literals = self._literals
            raised = {each: literals[each] for each in self._open if assignment.is_true(literals[each])}
            self._open.difference_update(raised)
            for literal in raised.values():
                control.add_watch(literal)
            self.propagate(control, [*raised.values()])

    def propagate(self, control: clingo.PropagateControl, barred: Sequence[int]) -> None:
        """A clause that fails ends the call, so the others are added when their literals next come true."""
        for literal in barred[:1]:
            control.add_clause([-literal], lock=True)
