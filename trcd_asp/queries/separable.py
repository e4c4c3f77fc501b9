"""Many questions of d-separation on one grounding, in which the solver searches for the given set."""

from collections.abc import Iterable, Sequence
from itertools import compress

from trcd_asp.errors import InputError
from trcd_asp.model.facts import read_variable
from trcd_asp.model.paths import Variable
from trcd_asp.queries.lifting import Lifting
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.terms import term

_Key = Variable | tuple[str, int, str]
"""A variable or, if its path is not tracked, its item, lag and attribute."""


class SeparationSearch:
    """The program of queries/separable.lp, for a canonical Y and a Z of at most `hops` hops."""

    def __init__(self, lifting: Lifting, hops: int) -> None:
        encoding = "queries/separable" if lifting.semantics == "paper" else "queries/untracked"
        program = lifting.program([term("longest_given", hops)], encodings=[encoding])
        self._grounding = Grounding(program, ["--heuristic=Domain"])
        self._source = self._literals("source", 3)
        self._given = self._literals("given", 3)
        self._separated = self._literals("separated", 2)
        self._choices = [*self._source.values(), *self._given.values(), *self._separated.values()]

    def _literals(self, name: str, arity: int) -> dict[_Key, int]:
        return {
            (*path.arguments, attribute)
            if path.name == "untracked"
            else read_variable(path, attribute): literal
            for (*_, path, attribute), literal in self._grounding.literals(name, arity).items()
        }

    def tracks(self, variable: Variable) -> bool:
        """Whether the variable is a node of the graph."""
        return variable in self._separated

    def pool(self, base: str) -> list[Variable]:
        """All the variables of this base item that may be given, shortest path first."""
        tracked = (each for each in self._given if isinstance(each, Variable) and each.path.base == base)
        return sorted(tracked, key=lambda each: (each.path.hops, each))

    def separates(self, x: Variable, y: Variable, given: Iterable[Variable]) -> bool:
        """Whether this very set separates `x` from `y`."""
        true = [self._source[y], _find(self._separated, x), *(_find(self._given, z) for z in given)]
        return self._solve(true, []) is not None

    def separators(
        self, xs: Iterable[Variable], y: Variable, pool: Sequence[Variable]
    ) -> dict[Variable, tuple[Variable, ...]]:
        """A subset of the pool for each x that one separates from `y`. No subset separates the rest."""
        sought = {x: _find(self._separated, x) for x in xs}
        # A variable on an untracked path blocks nothing, so no separating set needs it.
        offered = {z: self._given[z] for z in pool if z in self._given}
        found: dict[Variable, tuple[Variable, ...]] = {}
        while sought and (truths := self._solve([self._source[y]], [*offered.values(), *sought.values()])):
            given = tuple(compress(offered, truths))
            for x in [*compress(sought, truths[len(offered) :])]:
                found[x] = given
                del sought[x]
        return found

    def _solve(self, true: Sequence[int], free: Sequence[int]) -> list[bool] | None:
        """Which of the free choices hold in an answer set where all others but the true ones fail."""
        allowed = {*true, *free}
        return self._grounding.truths(
            free, [*true, *[-each for each in self._choices if each not in allowed]]
        )


def _find(literals: dict[_Key, int], variable: Variable) -> int:
    path, attribute = variable
    if literal := literals.get(variable) or literals.get((path.item, path.lag, attribute)):
        return literal
    raise InputError(f"{variable} is past the oracle's bounds; raise hops or lag")
