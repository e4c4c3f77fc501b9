"""Questions about the members of an open model, put to one grounding of orientation/allowed.lp."""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from trcd_asp.errors import TimeLimitError
from trcd_asp.model.open_model import Direction, OpenModel, direction_of
from trcd_asp.model.paths import Dependency
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm

Directions = frozenset[Direction]
"""Those of the open edges: in one member, or of some edges in several."""

_MOST_CASES = 200
"""So many partial orientations are told apart before every open edge is said to matter."""


class MemberSearch:
    """`program` holds orientation/allowed.lp, and by default no more. All searches share the time limit."""

    def __init__(self, model: OpenModel, time_limit: float, program: Program | None = None) -> None:
        self._model, self._time_limit, self._deadline = model, time_limit, time.monotonic() + time_limit
        program = program or Program(["orientation/allowed"], model.orientation_facts())
        self._grounding = Grounding(replace(program, show=["pointing/2"]))
        self._literals = self._grounding.literals("pointing", 2)

    def member(self, assumed: Iterable[Direction] = (), *literals: int) -> Directions | None:
        """One with these directions, in which these literals hold."""
        return self._solve([*map(self._literals.__getitem__, assumed), *literals], "auto")

    def undecided(self, assumed: Iterable[Direction] = ()) -> list[Dependency]:
        """The dependencies on which the members with these directions still differ."""
        possible = self._solve([*map(self._literals.__getitem__, assumed)], "brave") or frozenset()
        return [e for e in self._model.open if {direction_of(e), direction_of(e)[::-1]} <= possible]

    def distinct(self, edges: Iterable[Dependency]) -> Iterator[tuple[Directions, Directions]]:
        """Each way that members direct these edges, with one such member."""
        pairs = sorted({*map(direction_of, edges)})
        waiting: list[list[Direction]] = [[]]
        while waiting:
            if (member := self.member(assumed := waiting.pop())) is not None:
                taken = [pair if pair in member else pair[::-1] for pair in pairs]
                yield frozenset(taken), member
                waiting += ([*taken[:at], taken[at][::-1]] for at in range(len(assumed), len(pairs)))

    def lacking(self, atom: AspTerm) -> Directions | None:
        """A member in which the atom does not hold."""
        literal = self._grounding.literal(atom)
        return self.member((), *[-literal] * bool(literal))

    def deciding(self, atom: AspTerm) -> tuple[Dependency, ...]:
        """The open edges, as adjacencies, of which reversing one alone can change whether the atom holds."""
        literal, turning = self._grounding.literal(atom), set[Direction]()
        cases: list[list[Direction]] = [[]] * bool(literal)
        for number, assumed in enumerate(cases):
            if number == _MOST_CASES:
                turning.update(self._literals)
                break
            holding, failing = self.member(assumed, literal), self.member(assumed, -literal)
            if holding is not None and failing is not None:
                failing = self._nearest(failing, holding, -literal)
                pair = min(self._nearest(holding, failing, literal) - failing)
                turning |= {pair, pair[::-1]}
                cases += [[*assumed, pair], [*assumed, pair[::-1]]]
        return tuple(sorted(each.adjacency for each in self._model.open if direction_of(each) in turning))

    def _nearest(self, member: Directions, target: Directions, literal: int) -> Directions:
        """Move towards the target for as long as the literal holds."""
        for direction in sorted(target - member):
            if direction not in member:
                member = self.member([*member & target, direction], literal) or member
        return member

    def _solve(self, assumptions: Sequence[int], mode: str) -> Directions | None:
        remaining = self._deadline - time.monotonic()
        answers = self._grounding.answers(
            assumptions, limit=int(mode == "auto"), mode=mode, time_limit=remaining
        )
        try:
            return next((frozenset(last["pointing"]) for last in deque(answers, maxlen=1)), None)
        except TimeLimitError:
            raise TimeLimitError(
                f"the directions are undecided after {self._time_limit:g} s; settle some with knowledge"
            ) from None
