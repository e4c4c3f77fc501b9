"""Many questions of d-separation on one grounding: with known sets, or with the solver searching for them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, zip_longest

from trcd_asp.errors import InputError
from trcd_asp.model.facts import path_term, read_variable
from trcd_asp.model.paths import Variable
from trcd_asp.queries.lifting import Lifting
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm, term

Ball = tuple[Variable, tuple[Variable, ...]]
"""A canonical Y, and Z. One ball answers for every X."""
Balls = Mapping[Ball, Sequence[Variable]]
"""With the X that each is asked about."""

_Key = Variable | tuple[str, int, str]
"""A variable or, if its path is not tracked, its item, lag and attribute."""

_ANY = AspTerm("any")
_SMALL_SIZE = 150_000
"""By `Lifting.size`, which is an upper estimate."""


def separated_by(lifting: Lifting, balls: Balls) -> Iterator[tuple[Ball, set[Variable]]]:
    """Each ball, with those of its X that it misses. Only what these balls reach is ground."""
    facts, paths = [], {x.path for xs in balls.values() for x in xs}
    for number, (y, given) in enumerate(balls):
        facts += [_atom("source", number, y), *(_atom("given", number, z) for z in given)]
        paths.update(z.path for z in given)
    tracking = replace(lifting, named=tuple(sorted(paths)))
    grounding = _ground(tracking, tracking.program(facts, encodings=["queries/questions"]), ("meets",))
    for number, (ball, xs) in enumerate(balls.items()):
        yield ball, {x for x in xs if not grounding.literal(_atom("meets", number, x))}


class SeparationSearch:
    """The program of queries/separable.lp, for a canonical Y and a Z of at most `hops` hops."""

    def __init__(self, lifting: Lifting, hops: int) -> None:
        self._paper = lifting.semantics == "paper"
        encoding = "queries/separable" if self._paper else "queries/untracked"
        program = lifting.program([term("longest_given", hops)], encodings=[encoding])
        wanted = "source", "given", "meets", "separated", "searching", "prepared", "path"
        self._grounding = _ground(lifting, program, wanted, "--heuristic=Domain")
        self._source = self._literals("source", 3)
        self._given = self._literals("given", 3)
        self._separated = self._literals("separated", 2)
        self._searching, self._always = map(
            self._grounding.literal, (AspTerm("searching"), AspTerm("prepared"))
        )
        self._choices = [*self._separated.values(), *self._given.values(), *self._source.values()]
        self._misses: dict[Variable, int] = {}
        self._tracked = dict.fromkeys(self._given, True)

    def _literals(self, name: str, arity: int) -> dict[_Key, int]:
        return {
            (*path.arguments, attribute)
            if path.name == "untracked"
            else read_variable(path, attribute): literal
            for (*_, path, attribute), literal in self._grounding.literals(name, arity).items()
        }

    def tracks(self, variable: Variable) -> bool:
        """Whether the graph has the path of this variable."""
        if variable not in self._tracked:
            path = variable.path
            atom = term("path", path_term(path), path.base, path.item, path.lag, path.hops)
            self._tracked[variable] = bool(self._grounding.literal(atom))
        return self._tracked[variable]

    def pool(self, base: str) -> list[Variable]:
        """All the variables of this base item that may be given, shortest path first."""
        tracked = (each for each in self._given if isinstance(each, Variable) and each.path.base == base)
        return sorted(tracked, key=lambda each: (each.path.hops, each))

    def separated_by(self, balls: Balls) -> Iterator[tuple[Ball, set[Variable]]]:
        """Each ball, with those of its X that it misses."""
        # The published graphs of two base items share no node, so one answer set holds a ball in each.
        queues = defaultdict(list)
        for y, given in balls:
            queues[y.path.base if self._paper else ""].append((y, given))
        for fronts in zip_longest(*queues.values()):
            rolled = [*filter(None, fronts)]
            true = [self._source[y] for y, _ in rolled]
            true += [self._given[self._key(z, given=True)] for _, given in rolled for z in given]
            truths = iter(
                self._solve(true, [], [self._miss(x) for ball in rolled for x in balls[ball]]) or ()
            )
            yield from ((ball, {x for x in balls[ball] if next(truths)}) for ball in rolled)

    def separators(
        self, xs: Iterable[Variable], y: Variable, pool: Sequence[Variable]
    ) -> dict[Variable, tuple[Variable, ...]]:
        """A subset of the pool for each x that one separates from `y`. No subset separates the rest."""
        # A variable on an untracked path blocks nothing, so no separating set needs it.
        offered = {z: self._given[z] for z in pool if z in self._given}
        together, alone = {}, {}
        for x in xs:
            if literal := self._separated.get(self._key(x)):
                together[x] = literal
            else:
                alone[x] = self._miss(x)
        found: dict[Variable, tuple[Variable, ...]] = {}

        def search(goal: int, sought: dict[Variable, int]) -> bool:
            literals = [*offered.values(), *sought.values()]
            if truths := self._solve([self._source[y], goal], literals, literals):
                given = tuple(compress(offered, truths))
                for x in [*compress(sought, truths[len(offered) :])]:
                    found[x] = given
                    del sought[x]
            return bool(truths)

        while together and search(self._searching, together):
            pass
        while alone:
            x = next(iter(alone))
            if not search(alone[x], alone):
                del alone[x]
        return found

    def _solve(self, true: Sequence[int], free: Sequence[int], read: Sequence[int]) -> list[bool] | None:
        """Which literals hold in an answer set where all choices fail but the true and the free ones."""
        allowed = {*true, *free}
        return self._grounding.truths(
            read, [*[-each for each in self._choices if each not in allowed], *true]
        )

    def _key(self, variable: Variable, *, given: bool = False) -> _Key:
        if variable in self._given or (not given and self.tracks(variable)):
            return variable
        if (key := (variable.path.item, variable.path.lag, variable.attribute)) in self._given:
            return key
        raise past_bounds(variable)

    def _miss(self, x: Variable) -> int:
        """The literal that says that the ball misses `x`."""
        if x not in self._misses:
            self._misses[x] = -self._grounding.literal(_atom("meets", _ANY, self._key(x))) or self._always
        return self._misses[x]


def _atom(name: str, query: object, key: _Key) -> AspTerm:
    return term(
        name,
        query,
        path_term(key.path) if isinstance(key, Variable) else AspTerm("untracked", key[:2]),
        key[-1],
    )


def _ground(lifting: Lifting, program: Program, wanted: tuple[str, ...], *options: str) -> Grounding:
    return Grounding(replace(program, small=lifting.size <= _SMALL_SIZE, wanted=wanted), options)


def past_bounds(variable: Variable) -> InputError:
    return InputError(f"{variable} is past the oracle's bounds; raise hops or lag")
