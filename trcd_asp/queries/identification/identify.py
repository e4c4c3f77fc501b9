"""`identify`: the methods in turn, from the one that assumes least."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from trcd_asp.errors import InputError, LimitError, TimeLimitError, require_seconds
from trcd_asp.model.ancestry import ancestry
from trcd_asp.model.candidates import require_bounds
from trcd_asp.model.member_search import MemberSearch
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel, direction_of, load_allowed
from trcd_asp.model.order import causal_order
from trcd_asp.model.paths import Variable, short
from trcd_asp.model.statements import Statement, require_sides
from trcd_asp.model.validity import Variables, read_sides
from trcd_asp.queries.adjustment import adjustment_sets, adjusts
from trcd_asp.queries.identification.answer import (
    ADJUSTMENT,
    FRONT_DOOR,
    GENERAL,
    INSTRUMENT,
    SEQUENTIAL,
    WITHIN,
    Alternative,
    Identification,
)
from trcd_asp.queries.identification.methods import COVARIATE, MEDIATOR, MethodSearch, in_role, is_instrument
from trcd_asp.queries.identification.routes import Pathways, find_routes
from trcd_asp.queries.identification.stated import by_stated_instruments
from trcd_asp.queries.lifted_walk import LiftedWalk
from trcd_asp.queries.lifting import part_to_lift
from trcd_asp.queries.means import earlier
from trcd_asp.queries.separators import TIME_LIMIT

MOST_RIVALS = 256
_TRIED_SETS = 20
"""So many adjustment sets are looked at for one whose means suffice."""
_ENCODINGS = {SEQUENTIAL: "sequential", FRONT_DOOR: "front_door", INSTRUMENT: "instrument", WITHIN: "within"}


def identify(
    model: Any,
    x: Variables | None = None,
    y: Variables | None = None,
    *,
    hops: int | None = None,
    lag: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Identification:
    """Say whether observation can give the effect on `y` of setting `x`, and by which formula.

    Args:
        model: Anything that `load_model` reads. For a result of `learn`, the answer holds in every model
            that the result allows.
        x, y: Each one variable or several, such as `["a(t-1)", "a"]`. By default the exposure and outcome.
        hops, lag: The bounds on a formula's variables. By default they admit the causes of `x`.
        time_limit: Seconds for each method.
    """
    model = load_allowed(model)
    require_seconds(time_limit)
    require_bounds(hops, lag)
    xs, ys = read_sides(model.schema, x, y)
    require_sides(x=xs, y=ys)
    for each in xs + ys:
        if not model.schema.observes(each):
            raise InputError(f"{short(each)} is hidden, so no table holds it")
    query = Statement(_in_order(model, xs), ys)
    routes = find_routes(part_to_lift(model, query.variables, model.schema.attributes), query.x, ys)
    blank = Identification(query.x, ys, bool(routes.passing), routes.dependencies, premises=_premises(model))
    if (stated := by_stated_instruments(model, blank)) is not None:
        return stated
    search = MethodSearch(part_to_lift(model, query.variables, xs), query, hops, lag, time_limit)
    try:
        found = _first_method(search, blank, routes)
    except TimeLimitError:
        raise TimeLimitError(f"a method is undecided after {time_limit:g} s; lower hops or lag") from None
    if found or not isinstance(model, OpenModel):
        return found
    return replace(found, _alternatives=partial(_rivals, replace(search, model=model)))


def _in_order(model: Model, xs: tuple[Variable, ...]) -> tuple[Variable, ...]:
    order = causal_order(model.schema, model.dependencies) if xs[1:] else [xs[0].owner]
    fixed = model.schema.marked("fixed")
    return tuple(sorted(xs, key=lambda x: (x.owner not in fixed, -x.path.lag, order.index(x.owner), x)))


def _premises(model: Model) -> tuple[str, ...]:
    selection = ("the effect is meant for the selected rows",) * bool(model.schema.marked("selected"))
    return ("no dependency and no hidden common cause is missing from the model", *selection)


def _first_method(search: MethodSearch, blank: Identification, routes: Pathways) -> Identification:
    model, selected = search.model, bool(search.model.schema.marked("selected"))
    if found := _nearest(_by_adjustment, search, blank):
        return found
    if not blank.affects and not selected:
        return replace(blank, method=GENERAL, reason="no directed route leads there, so the effect is none")
    in_stages = _nearest(partial(_by, SEQUENTIAL), search, blank) if blank.x[1:] else blank
    if found := in_stages or _by(FRONT_DOOR, search, blank):
        return found
    blank = _in_general(search, blank, routes)
    instrumented = _by(INSTRUMENT, search, blank) if routes.caused_unseen or model.feedback else blank
    if blank:
        return replace(instrumented, method=GENERAL)
    has_traits = {*model.schema.marked("hidden")} & {*model.schema.marked("fixed")}
    found = instrumented or (_by(WITHIN, search, blank) if has_traits else blank)
    return found if found or found.depends_on else replace(blank, _open_walk=partial(_open_walk, search))


def _nearest(
    method: Callable[[MethodSearch, Identification], Identification],
    search: MethodSearch,
    blank: Identification,
) -> Identification:
    """The answer within the narrowest bounds in which its means suffice, or else within the widest."""
    for each in search.widening():
        if (found := method(each, blank)).means_suffice:
            break
    return found


def _by_adjustment(search: MethodSearch, blank: Identification) -> Identification:
    bounds: dict[str, Any] = {"hops": search.hops, "lag": search.lag, "time_limit": search.time_limit}
    sets = adjustment_sets(search.model, blank.x, blank.y, smallest=True, **bounds)
    if not (best := next(iter(sets), None)):
        return blank
    if not best.means_suffice:
        others = adjustment_sets(search.model, blank.x, blank.y, **bounds).first(_TRIED_SETS)
        best = next((each for each in others if each.means_suffice), best)
    stages = (best.given, *[()] * (len(blank.x) - 1))
    return replace(
        blank, method=ADJUSTMENT, given=best.given, stages=stages, means_suffice=best.means_suffice
    )


def _causes(model: Model, xs: Sequence[Variable]) -> set[Variable]:
    """Those of the treatments that are the base instance's own."""
    own = (each for each in xs if not each.path.linked)
    return {earlier(cause, x.path.lag) for x in own for cause, _ in model.into.get(x.owner, ())}


def _by(method: str, search: MethodSearch, blank: Identification) -> Identification:
    """The answer of this method, or else `blank` as it is."""
    if (picks := search.picks(_ENCODINGS[method])) is None:
        return blank
    seen = {each: role for each, role in picks.items() if search.model.schema.observes(each)}
    stages = tuple(in_role(seen, stage) for stage in range(1, len(blank.x) + 1))
    return replace(
        blank,
        method=method,
        depends_on=(),
        given=sum(stages, in_role(seen, COVARIATE)),
        stages=stages if method in (SEQUENTIAL, WITHIN) else (),
        mediators=in_role(picks, MEDIATOR),
        instruments=tuple(each for each in picks if is_instrument(picks[each])),
        traits=tuple(each for each in picks if each not in seen),
        means_suffice=search.means_suffice(_ENCODINGS[method], picks),
    )


def _in_general(search: MethodSearch, blank: Identification, routes: Pathways) -> Identification:
    """Whether some formula exists, and else why none is known."""
    model, general = (
        search.model,
        replace(blank, method=GENERAL, reason="some formula exists, but none of a named method"),
    )
    unproved = replace(blank, reason="no adjustment and no front door is proved")
    if isinstance(model, OpenModel):
        own = model.touching({each.owner for each in blank.x})
        leading = {each.adjacency for each in routes.dependencies} & {each.adjacency for each in own}
        if leading or model.unsteady.intersection(model.schema.attributes) or model.feedback:
            edges = leading or {each.adjacency for each in own or model.open}
            return replace(
                blank, reason="no one formula is proved for all its models", depends_on=tuple(sorted(edges))
            )
    above = ancestry(model, search.query.variables)
    model = Model(above.schema, above.dependencies)
    if model.feedback or model.schema.marked("selected"):
        return unproved
    if not routes.caused_unseen:
        return general
    if not model.is_dag or not all(each.canonical for each in search.query.variables):
        return unproved
    if not (hedge := replace(search, model=model).hedge()):
        return general
    outer, inner = (", ".join(map(short, part)) for part in hedge)
    reason = f"no formula holds for effects of every form: {{{outer}}} and {{{inner}}} form a hedge"
    return replace(blank, hedge=hedge, reason=reason)


def _open_walk(search: MethodSearch) -> LiftedWalk | None:
    model, (x, y, *_) = search.model, search.query
    routes, causes = find_routes(model, x, y), _causes(model, x) - {*y}
    held = sorted(each for each in causes if model.schema.observes(each) and not routes.changes(each))
    with suppress(TimeLimitError):
        return adjusts(model, x, y, held, time_limit=search.time_limit).walk
    return None


def _rivals(search: MethodSearch) -> Iterator[Alternative]:
    """Members that agree on the treatment's edges agree on its causes, and so on an adjustment (IDA)."""
    model, (x, y, *_) = search.model, search.query
    assert isinstance(model, OpenModel)
    own = model.touching({each.owner for each in x})
    ways = [*islice(MemberSearch(model, search.time_limit).distinct(own), MOST_RIVALS + 1)] if own else []
    if len(ways) > MOST_RIVALS:
        raise LimitError(
            f"the treatment's open edges point in over {MOST_RIVALS} ways; settle some with knowledge"
        )
    for directions, member in ways:
        agreeing = model.turned(member, settling=own)
        yield Alternative(
            tuple(each if direction_of(each) in directions else each.reverse() for each in own),
            agreeing.member,
            identify(agreeing, x, y, hops=search.hops, lag=search.lag, time_limit=search.time_limit),
        )
