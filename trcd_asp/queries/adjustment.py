"""What to hold fixed to see the effect of X on Y: the back-door criterion, proved for every skeleton."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, starmap
from typing import Any

from trcd_asp.errors import require_seconds
from trcd_asp.model.facts import read_variable
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import load_allowed, open_edge
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.model.statements import Query, Statement, require_sides
from trcd_asp.model.validity import Variables, read_sides
from trcd_asp.queries.bayes_ball import question, solve_once
from trcd_asp.queries.lifted_walk import LiftedWalk
from trcd_asp.queries.lifting import Lifting, lift, part_to_lift
from trcd_asp.queries.means import as_means
from trcd_asp.queries.obstacle import BACK_DOOR, Obstacle, turning_on
from trcd_asp.queries.separators import TIME_LIMIT, Search, bounded, read_search
from trcd_asp.solver.grounding import AnswerSet
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import stacked

Group = tuple[Variable, ...]


@readable
@dataclass(frozen=True)
class Adjustment:
    """Whether holding `given` fixed leaves only the effect of `x` on `y`."""

    x: Group
    y: Group
    given: Group
    valid: bool
    """True only when proved."""
    means_suffice: bool
    """Whether it is proved that each variable's mean is enough, where it has several members."""
    reason: str = ""
    """What stands in the way of a proof."""
    _obstacle: Obstacle | None = field(default=None, compare=False)

    def __bool__(self) -> bool:
        return self.valid

    @property
    def walk(self) -> LiftedWalk | None:
        """A back door that stays open, or the way by which `x` may affect a member of the set."""
        return self._obstacle.walk if self._obstacle else None

    @property
    def depends_on(self) -> tuple[Dependency, ...]:
        """The open edges of a result on which the answer turns. Empty if all its models agree."""
        return self._obstacle.depends_on if self._obstacle else ()

    def to_dict(self) -> dict[str, Any]:
        fields = plain_fields(self, "x", "y", "given", "valid", "means_suffice", "reason", "walk")
        return fields | {"depends_on": [*map(open_edge, self.depends_on)]}

    def __str__(self) -> str:
        names = _listed(self.given) or "nothing"
        if not self.valid:
            verdict = f"Adjusting for {names} is not proved valid: {self.reason}"
            return stacked(verdict, f"Open walk: {self.walk}" * bool(self.walk), turning_on(self.depends_on))
        return f"Adjust for {names}" + (
            "" if self.means_suffice else "  (every member; means may not be enough)"
        )


class AdjustmentSets(Search[Adjustment]):
    """The proved sets. Those whose means suffice come first."""

    _criterion = BACK_DOOR

    def __iter__(self) -> Iterator[Adjustment]:
        return islice(self._ordered(), self.limit)

    def first(self, count: int | None) -> Iterator[Adjustment]:
        """So many as the solver finds them, whether or not their means suffice."""
        for query in islice(self._proved(), count):
            yield _valid(self._lifting.model, query, None, self.lag, self._time_limit)

    def _ordered(self) -> Iterator[Adjustment]:
        later = []
        for adjustment in self.first(None):
            if adjustment.means_suffice:
                yield adjustment
            else:
                later.append(adjustment)
        yield from later

    def _sought(self) -> str:
        return "set of observed variables is proved to adjust for this effect"

    @cached_property
    def exists(self) -> bool:
        """Whether some set is proved valid. That may be the empty one."""
        return next(self._proved(), None) is not None

    def __bool__(self) -> bool:
        return self.exists

    def to_dict(self) -> dict[str, Any]:
        sets = [each.to_dict() for each in self]
        edges = [*map(open_edge, self.depends_on)]
        return {"hops": self.hops, "lag": self.lag, "exists": bool(sets), "sets": sets, "depends_on": edges}


def adjustment_sets(
    model: Any,
    x: Variables | None = None,
    y: Variables | None = None,
    *,
    required: Variables = (),
    excluded: Variables = (),
    smallest: bool = False,
    hops: int | None = None,
    lag: int | None = None,
    limit: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> AdjustmentSets:
    """All inclusion-minimal sets to hold fixed for the effect of `x` on `y`, or one of the `smallest` size.

    Each holds the `required` variables, none of the `excluded` or hidden ones, and others within `hops` and
    `lag`. By default those bounds admit the causes of `x`, which is the model's exposure; `y` is its outcome.
    For a result of `learn`, each is valid in every model that the result allows.
    """
    model = load_allowed(model)
    known, barred = read_search(model, x, y, required, excluded)
    part = part_to_lift(model, known.variables, known.x)
    scope = bounded(part, Statement(known.x, known.x, known.y + known.given), "sound", hops, lag)
    return AdjustmentSets("smallest" if smallest else "minimal", *scope, limit, known, barred, time_limit)


def smallest_adjustment_set(
    model: Any, x: Variables | None = None, y: Variables | None = None, **options: Any
) -> Adjustment | None:
    """A valid set of the least size, perhaps empty; None if there is none. See `adjustment_sets`."""
    return next(iter(adjustment_sets(model, x, y, smallest=True, **options)), None)


def adjusts(
    model: Any,
    x: Variables | None = None,
    y: Variables | None = None,
    given: Variables | None = None,
    *,
    hops: int | None = None,
    lag: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Adjustment:
    """Ask whether `given` meets the back-door criterion for the effect of `x` on `y`, on every skeleton.

    `hops` and `lag` are as in `separated`.
    """
    model = load_allowed(model)
    require_seconds(time_limit)
    xs, ys, held = read_sides(model.schema, x, y, given)
    require_sides(x=xs, y=ys)
    query, refused = Statement(xs, ys, held), Adjustment(xs, ys, held, valid=False, means_suffice=False)
    if hidden := [each for each in held if each.attribute in model.schema[each.path.item].hidden]:
        return replace(refused, reason=f"no table holds the hidden {_listed(hidden)}")
    part = part_to_lift(model, query.variables, xs)
    obstacle = Obstacle(_graph(part, query, hops, lag), query, BACK_DOOR, time_limit)
    if not obstacle.lifting or (found := _check(obstacle.lifting, query, time_limit))["independent"]:
        return _valid(part, query, hops, lag, time_limit)
    if affected := sorted(starmap(read_variable, found["spoiled"])):
        reason = f"{_listed(xs)} may affect or overlap {_listed(affected)}"
    else:
        reason = "a back door may stay open" + ", or the selection may bias the effect" * bool(
            model.schema.marked("selected")
        )
    return replace(refused, reason=reason, _obstacle=obstacle)


def _graph(model: Model, query: Query, hops: int | None, lag: int | None) -> Lifting:
    waypoints = {time for each in query.x for time in each.path.past}
    return lift(model, query.base, query.variables, hops=hops, lag=lag, waypoints=waypoints)


def _check(lifting: Lifting, query: Query, time_limit: float) -> AnswerSet:
    shown = ["independent/0", "closed/1", "spoiled/2"]
    return solve_once(lifting, question(lifting, query, encodings=[BACK_DOOR], show=shown), time_limit)


def _valid(model: Model, query: Query, hops: int | None, lag: int | None, time_limit: float) -> Adjustment:
    """A set that is known to be valid, with whether its means are too."""
    enough = False
    if found := as_means(model, query.given, query.x + query.y):
        wider, means = found[0], query._replace(given=found[1])
        enough = means == query or bool(_check(_graph(wider, means, hops, lag), means, time_limit)["closed"])
    return Adjustment(query.x, query.y, query.given, valid=True, means_suffice=enough)


def _listed(variables: Sequence[Variable]) -> str:
    return ", ".join(map(short, variables))
