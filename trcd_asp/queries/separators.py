"""Queries with an unknown part: which X is independent, and which Z separates."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, starmap
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from trcd_asp.errors import InputError, TimeLimitError, require_count, require_seconds, resolve_name
from trcd_asp.model.candidates import require_bounds
from trcd_asp.model.facts import read_variable, variable_terms
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel, load_allowed, open_edge
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.model.statements import Query, Statement, require_sides
from trcd_asp.model.validity import Variables, read_sides
from trcd_asp.queries.bayes_ball import question, solve_once
from trcd_asp.queries.every_member import in_every_member
from trcd_asp.queries.lifting import SEMANTICS, Lifting, lift, part_to_lift
from trcd_asp.queries.obstacle import NO_ONE_PROGRAM, SEPARATION, Obstacle, turning_on
from trcd_asp.solver.grounding import AnswerSet
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import solve
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import Listing

T = TypeVar("T")

TIME_LIMIT = 60.0

_USUAL_HOPS = 3
_MOST_DISPUTES = 10
# For each search: its encoding, and clingo's --enum-mode and other options.
_SEARCHES = {
    "independent": ("queries/independent_of", "auto", ("--heuristic=Domain",)),
    "minimal": ("queries/separating_sets", "domRec", ("--heuristic=Domain",)),
    "smallest": ("queries/separating_sets", "auto", ("--opt-strategy=usc",)),
}


class Scope(NamedTuple):
    """The graph to search, and the most hops and the deepest lag of an answer."""

    lifting: Lifting
    hops: int
    lag: int

    def facts(self, excluded: Iterable[Variable]) -> list[AspTerm]:
        """The input of queries/eligible.lp."""
        barred = (AspTerm("ineligible", variable_terms(each)) for each in excluded)
        return [term("bounds", self.hops, self.lag), *barred]


@dataclass(frozen=True, repr=False)
class Search(Listing, Generic[T]):
    """What fills the unknown part of a query so that it meets a criterion, within `hops` and `lag`.

    Iterating runs the solver, and yields each answer as soon as it is found.
    """

    kind: str
    _lifting: Lifting
    hops: int
    lag: int
    limit: int | None
    _known: Query
    _excluded: Sequence[Variable]
    _time_limit: float
    _criterion: ClassVar[str]

    def __post_init__(self) -> None:
        require_seconds(self._time_limit)
        if self.limit is not None:
            require_count("limit", self.limit, least=1)

    @abstractmethod
    def __iter__(self) -> Iterator[T]: ...

    @abstractmethod
    def _sought(self) -> str:
        """What there is none of, if the search finds nothing."""

    def _proved(self) -> Iterator[Query]:
        is_open = isinstance(self._lifting.model, OpenModel)
        try:
            if self.kind == "independent" and (self._lifting.symmetric or is_open):
                yield from self._at_once()
            else:
                yield from in_every_member(self._lifting, self._search, self._defeat, self._time_limit)
        except TimeLimitError:
            raise TimeLimitError(
                f"the search is undecided after {self._time_limit:g} s; lower hops or lag, or set a limit"
            ) from None

    @cached_property
    def depends_on(self) -> tuple[Dependency, ...]:
        """The open edges of a result that decide the first few answers on which its models differ."""
        if not isinstance(self._lifting.model, OpenModel):
            return ()
        if self.kind == "independent":
            disputed: Iterable[Query] = sorted({*self._at_once("brave")} - {*self._at_once()})
        else:
            disputed = replace(self, kind="minimal")._search(self._lifting)
        obstacles = map(self._obstacle, islice(disputed, _MOST_DISPUTES))
        return tuple(sorted({edge for obstacle in obstacles for edge in obstacle.depends_on}))

    def _obstacle(self, query: Query) -> Obstacle:
        return Obstacle(self._lifting, query, self._criterion, self._time_limit)

    def _program(self, encoding: str, lifting: Lifting) -> Program:
        facts = Scope(lifting, self.hops, self.lag).facts([*self._known.variables, *self._excluded])
        facts += [AspTerm("smallest")] * (self.kind == "smallest")
        return question(lifting, self._known, facts, encodings=[encoding, self._criterion], show=["found/2"])

    def _at_once(self, mode: str = "cautious") -> list[Query]:
        answer = solve_once(
            self._lifting, self._program("queries/unconnected", self._lifting), self._time_limit, mode
        )
        found = sorted(starmap(read_variable, answer["found"]), key=lambda x: (x.path.hops, x))
        return [self._known._replace(x=(x,)) for x in found]

    def _search(self, lifting: Lifting) -> Iterator[Query]:
        encoding, mode, options = _SEARCHES[self.kind]
        program = self._program(encoding, lifting)
        answers = solve(program, options, size=lifting.size, mode=mode, time_limit=self._time_limit)
        with closing(answers):
            yield from map(self._filled, deque(answers, maxlen=1) if self.kind == "smallest" else answers)

    def _defeat(self, query: Query) -> Model | None:
        member = self._obstacle(query).lifting
        return member.model if member else None

    def _filled(self, answer: AnswerSet) -> Query:
        found = tuple(sorted(read_variable(*atom) for atom in answer["found"]))
        known = self._known
        return (
            known._replace(x=found)
            if self.kind == "independent"
            else known._replace(given=known.given + found)
        )

    def program(self) -> str:
        """The search as one program for plain clingo. Its first line gives the command."""
        if isinstance(self._lifting.model, OpenModel):
            raise InputError(NO_ONE_PROGRAM)
        encoding, mode, options = _SEARCHES[self.kind]
        text = self._program(encoding, self._lifting).text()
        return f"% clingo 0 --enum-mode={mode} {' '.join(options)}\n{text}"

    def lines(self) -> Iterator[str]:
        """The readable form, line by line as it is found."""
        answer = None
        for answer in self:
            yield str(answer)
        if answer is None:
            bounds = f", within {self.hops} hops and lag {self.lag}" if self.hops or self.lag else ""
            yield f"No {self._sought()}{bounds}."
        yield from turning_on(self.depends_on).splitlines()


class Independencies(Search[Query]):
    """The proved queries."""

    _criterion = SEPARATION

    def __iter__(self) -> Iterator[Query]:
        return islice(self._proved(), self.limit)

    def _sought(self) -> str:
        if self.kind == "independent":
            return "variable is proved independent"
        return "set is proved to separate them"

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(self, "kind", "hops", "lag"),
            "independencies": [query.to_dict() for query in self],
            "depends_on": [*map(open_edge, self.depends_on)],
        }


def independent_of(
    model: Any,
    y: Variables | None = None,
    given: Variables | None = None,
    *,
    semantics: str = "sound",
    hops: int | None = None,
    lag: int | None = None,
    limit: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Independencies:
    """The observed variables within `hops` and `lag` that are proved independent of `y`, jointly too."""
    model = load_allowed(model)
    _, ys, others = read_sides(model.schema, (), y, given)
    known = Statement((), ys, others)
    require_sides(y=known.y)
    model = model.bearing_on(None) if isinstance(model, OpenModel) else model
    scope = bounded(model, known, semantics, hops, lag)
    return Independencies("independent", *scope, limit, known, (), time_limit)


def separating_sets(
    model: Any,
    x: Variables | None = None,
    y: Variables | None = None,
    *,
    required: Variables = (),
    excluded: Variables = (),
    smallest: bool = False,
    semantics: str = "sound",
    hops: int | None = None,
    lag: int | None = None,
    limit: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Independencies:
    """All inclusion-minimal sets that separate `x` from `y`, or with `smallest` one of the least size.

    Each holds the `required` variables, none of the `excluded` ones, and others within `hops` and `lag`.
    By default those bounds admit the causes of `x` and of `y`, unless that is too many variables.
    No set holds a hidden attribute.
    """
    model = load_allowed(model)
    known, barred = read_search(model, x, y, required, excluded)
    part = part_to_lift(model, known.variables)  # no minimal set holds anything else
    scope = bounded(part, known, semantics, hops, lag)
    return Independencies("smallest" if smallest else "minimal", *scope, limit, known, barred, time_limit)


def smallest_separating_set(
    model: Any, x: Variables | None = None, y: Variables | None = None, **options: Any
) -> Query | None:
    """The query whose `given` is a smallest separating set, perhaps empty; None if there is no such set.

    The options are those of `separating_sets`.
    """
    return next(iter(separating_sets(model, x, y, smallest=True, **options)), None)


def read_search(
    model: Model, x: Variables | None, y: Variables | None, required: Variables, excluded: Variables
) -> tuple[Query, tuple[Variable, ...]]:
    """The known part of a search for sets, and the variables that no set may hold."""
    xs, ys, given, barred = read_sides(model.schema, x, y, required, excluded)
    for variable in given:
        if variable.attribute in model.schema[variable.path.item].hidden:
            raise InputError(f"{short(variable)} is hidden, so no set can hold it")
    require_sides(x=xs, y=ys)
    return Statement(xs, ys, given), barred


def bounded(model: Model, known: Query, semantics: str, hops: int | None, lag: int | None) -> Scope:
    """The scope of a search. Bounds that are not given admit the causes of the known variables."""
    if resolve_name(str(semantics), SEMANTICS, "semantics") == "paper":
        lifting = lift(model, known.base, known.variables, semantics="paper", hops=hops, lag=lag)
        return Scope(lifting, lifting.hops, lifting.lag)
    require_bounds(hops, lag)
    paths = [variable.path for variable in known.variables]
    # The causes of the more recent side screen it off from the other, and their paths pass through its times.
    recent = min(known.x, known.y, key=_lag_of)
    if lag is None:
        lag = 0 if hops == 0 else max(model.lag + _lag_of(recent), *(path.depth for path in paths))
    waypoints = {time for variable in recent for time in variable.path.past}
    graph = partial(lift, model, known.base, known.variables, lag=lag, waypoints=waypoints)
    if hops is None:
        wanted = max(_USUAL_HOPS, model.hops + max(path.hops for path in paths))
        hops = max(graph(hops=wanted, economical=True).hops, min(lag, 1))
    return Scope(graph(hops=hops), hops, lag)


def _lag_of(side: Sequence[Variable]) -> int:
    return max((variable.path.lag for variable in side), default=0)
