"""The testable implications of a model, as one statement for each attribute."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import compress, islice
from typing import Any

from trcd_asp.errors import require_count
from trcd_asp.model.candidates import require_size
from trcd_asp.model.facts import read_variable
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel, load_allowed
from trcd_asp.model.order import causal_order
from trcd_asp.model.paths import Variable
from trcd_asp.model.statements import Statement
from trcd_asp.queries.lifting import lift
from trcd_asp.queries.separable import SeparationSearch
from trcd_asp.queries.separation import separated
from trcd_asp.queries.separators import independent_of
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import term
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import Stream, readable

USUAL_HOPS = 3


@readable
@dataclass(frozen=True)
class Implication:
    """That every variable of `x`, and all of them together, are independent of `y` given some others.

    Those are its causes, unless one of them is hidden or `y` affects what is selected.
    """

    x: tuple[Variable, ...]
    y: Variable
    given: tuple[Variable, ...]

    def to_dict(self) -> dict[str, Any]:
        return plain_fields(self, "x", "y", "given")

    def __str__(self) -> str:
        return str(Statement((self.y,), self.x, self.given))


def implications(
    model: Any, *, hops: int | None = None, lag: int | None = None, limit: int | None = None
) -> Iterator[Implication]:
    """Stream the independencies that the model entails, causes before effects.

    Each dependency that the model lacks, within `hops` and `lag`, is in one of them, unless its effect is
    fixed or final and has other parents at other times. By default the bounds are those of the model's own
    dependencies, and at least three hops. No statement names a hidden or a selected attribute.
    For a result of `learn`, each holds in every model that the result allows.
    """
    model = load_allowed(model)
    hops, lag = usual_bounds(model, hops, lag)
    lifelong = sum(len(item.lifelong) for item in model.schema.items.values())
    require_size(model.schema, model.schema.items, hops, lag, effects=lifelong)
    if limit is not None:
        require_count("limit", limit, least=1)
    model = model.bearing_on(None) if isinstance(model, OpenModel) else model
    found = _shared(model, hops, lag) if isinstance(model, OpenModel) else _implications(model, hops, lag)
    return Stream(islice(found, limit))


def usual_bounds(model: Model, hops: int | None, lag: int | None) -> tuple[int, int]:
    """Hops and lag, which default to the model's own, and to at least three hops."""
    hops = max(USUAL_HOPS, model.hops) if hops is None else hops
    return hops, (model.lag if hops else 0) if lag is None else lag


def _shared(model: OpenModel, hops: int, lag: int) -> Iterator[Implication]:
    """As much of one member's statements as holds in all."""
    for each in _implications(model.member, hops, lag):
        proved = {query.x[0] for query in independent_of(model, each.y, each.given, hops=hops, lag=lag)}
        if x := tuple(filter(proved.__contains__, each.x)):
            yield replace(each, x=x)


def _implications(model: Model, hops: int, lag: int) -> Iterator[Implication]:
    order = causal_order(model.schema, model.dependencies)
    facts = model.facts() + [term("explore", item, hops, lag) for item in model.schema.items]
    facts += [term("position", y.path.base, y.attribute, number) for number, y in enumerate(order, 1)]
    grounding = Grounding(Program(["queries/implications"], facts))
    subjects = grounding.literals("subject", 2)
    parts = [_by_variable(grounding, name) for name in ("screened", "doubtful", "screens")]
    literals = [literal for part in parts for literal in part.values()]
    literals += grounding.literals("veiled", 0).values()
    search = cache(partial(_search, model, hops, lag))
    for y in filter(model.schema.observes, order):
        truths = iter(grounding.truths(literals, [subjects[y.path.base, y.attribute]]) or ())
        x, doubtful, given = (tuple(compress(part, islice(truths, len(part)))) for part in parts)
        if doubtful and any(truths):  # what is left says whether y is veiled
            yield from _sought(model, search(y.path.base), doubtful, y)
            continue
        x += tuple(variable for variable in doubtful if separated(model, variable, y, given))
        if x:
            yield Implication(x, y, given)


def _search(model: Model, hops: int, lag: int, base: str) -> SeparationSearch:
    causes = [cause for cause, _ in model.dependencies if cause.path.base == base]
    graph = lift(model, base, causes, hops=hops, lag=lag, economical=True)
    graph = replace(graph, hops=max(graph.hops, min(lag, 1)), refined=False)
    return SeparationSearch(graph, max(hops, model.hops))


def _sought(
    model: Model, search: SeparationSearch, xs: Sequence[Variable], y: Variable
) -> Iterator[Implication]:
    """A statement for every x that some set of observed variables separates from `y`."""
    pool = [each for each in search.pool(y.path.base) if each != y and model.schema.observes(each)]
    groups: dict[tuple[Variable, ...], list[Variable]] = {}
    for x, given in search.separators(xs, y, pool).items():
        groups.setdefault(given, []).append(x)
    return (Implication(tuple(x), y, given) for given, x in groups.items())


def _by_variable(grounding: Grounding, name: str) -> dict[Variable, int]:
    """The literals of a predicate over variables, shortest path first."""
    literals = {read_variable(*atom): literal for atom, literal in grounding.literals(name, 2).items()}
    return dict(sorted(literals.items(), key=lambda entry: (entry[0].path.hops, entry[0])))
