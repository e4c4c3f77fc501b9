"""Queries with an unknown part: which X is independent, and which Z separates."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice, starmap
from typing import Any

from trcd_asp.errors import InputError, TimeLimitError, require_count, require_seconds, resolve_name
from trcd_asp.model.candidates import require_bounds
from trcd_asp.model.facts import path_term, read_variable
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
from trcd_asp.solver.terms import Term, term
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import Listing

TIME_LIMIT = 60.0

_USUAL_HOPS = 3
_MOST_DISPUTES = 10
# For each search: its encoding, and clingo's --enum-mode and other options.
_SEARCHES = {
    "independent": ("queries/independent_of", "auto", ("--heuristic=Domain",)),
    "minimal": ("queries/separating_sets", "domRec", ("--heuristic=Domain",)),
    "smallest": ("queries/separating_sets", "auto", ("--opt-strategy=usc",)),
}


@dataclass(frozen=True, repr=False)
class Independencies(Listing):
    """The proved queries that fill an unknown part, with variables within `hops` and `lag`.

    Iterating runs the solver, and yields each `Query` as soon as it is found.
    """

    kind: str
    hops: int
    lag: int
    limit: int | None
    _known: Query
    _lifting: Lifting
    _facts: Sequence[Term]
    _criterion: str
    _time_limit: float

    def __iter__(self) -> Iterator[Query]:
        is_open = isinstance(self._lifting.model, OpenModel)
        try:
            if self.kind == "independent" and (self._lifting.symmetric or is_open):
                yield from self._at_once()[: self.limit]
            else:
                found = in_every_member(self._lifting, self._search, self._defeat, self._time_limit)
                yield from islice(found, self.limit)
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
        encodings = [encoding, self._criterion]
        return question(lifting, self._known, self._facts, encodings=encodings, show=["found/2"])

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

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(self, "kind", "hops", "lag"),
            "independencies": [query.to_dict() for query in self],
            "depends_on": [*map(open_edge, self.depends_on)],
        }

    def lines(self) -> Iterator[str]:
        """The readable form, line by line as it is found."""
        query = None
        for query in self:
            yield str(query)
        if query is None:
            bounds = f", within {self.hops} hops and lag {self.lag}" if self.hops or self.lag else ""
            nothing = (
                "variable is proved independent"
                if self.kind == "independent"
                else "set is proved to separate them"
            )
            yield f"No {nothing}{bounds}."
        yield from turning_on(self.depends_on).splitlines()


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
    return fill("independent", known, (), bounded(model, known, semantics, hops, lag), limit, time_limit)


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
    xs, ys, given, barred = read_sides(model.schema, x, y, required, excluded)
    require_measurable(model, given)
    known = Statement(xs, ys, given)
    require_sides(x=known.x, y=known.y)
    kind = "smallest" if smallest else "minimal"
    part = part_to_lift(model, known.variables)  # no minimal set holds anything else
    return fill(kind, known, barred, bounded(part, known, semantics, hops, lag), limit, time_limit)


def smallest_separating_set(
    model: Any, x: Variables | None = None, y: Variables | None = None, **options: Any
) -> Query | None:
    """The query whose `given` is a smallest separating set, perhaps empty; None if there is no such set.

    The options are those of `separating_sets`.
    """
    return next(iter(separating_sets(model, x, y, smallest=True, **options)), None)


def require_measurable(model: Model, required: Sequence[Variable]) -> None:
    """Refuse a hidden variable among those that every set must hold."""
    for variable in required:
        if variable.attribute in model.schema[variable.path.item].hidden:
            raise InputError(f"{short(variable)} is hidden, so no set can hold it")


def fill(
    kind: str,
    known: Query,
    excluded: Sequence[Variable],
    bounds: tuple[Lifting, int, int],
    limit: int | None,
    time_limit: float,
    criterion: str = SEPARATION,
) -> Independencies:
    """The search for the unknown part of a query. It must meet the `criterion`."""
    require_seconds(time_limit)
    if limit is not None:
        require_count("limit", limit, least=1)
    lifting, hops, lag = bounds
    facts = [term("bounds", hops, lag), *[Term("smallest")] * (kind == "smallest")]
    facts += [term("ineligible", path_term(path), name) for path, name in (*known.variables, *excluded)]
    return Independencies(kind, hops, lag, limit, known, lifting, facts, criterion, time_limit)


def bounded(
    model: Model, known: Query, semantics: str, hops: int | None, lag: int | None
) -> tuple[Lifting, int, int]:
    """The graph to search, and the most hops and the deepest lag of an answer."""
    if resolve_name(str(semantics), SEMANTICS, "semantics") == "paper":
        lifting = lift(model, known.base, known.variables, semantics="paper", hops=hops, lag=lag)
        return lifting, lifting.hops, lifting.lag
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
    return graph(hops=hops), hops, lag


def _lag_of(side: Sequence[Variable]) -> int:
    return max((variable.path.lag for variable in side), default=0)
