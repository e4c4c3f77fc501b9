"""A test of independence that a known model answers by d-separation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from trcd_asp.errors import resolve_name
from trcd_asp.independence.protocol import Outcome, Trial
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable
from trcd_asp.reasoning.candidates import require_size
from trcd_asp.reasoning.connections import proves, reach
from trcd_asp.reasoning.lifting import SEMANTICS, Lifting, lift
from trcd_asp.reasoning.query import Query

INDEPENDENT, DEPENDENT = Outcome(1.0), Outcome(0.0)


class Oracle:
    """Answers for a learner with this hop threshold and lag. The published graph has twice the hops.

    It ignores that one path may lie inside another, because both can be true causes.
    """

    def __init__(self, model: Model, *, hops: int, lag: int, semantics: str = "sound") -> None:
        self._model, self._hops, self._lag = model, hops, lag
        self._semantics = resolve_name(semantics, SEMANTICS, "semantics")
        if self._semantics == "paper":
            self._hops *= 2
        require_size(model.schema, model.schema.items, hops, lag)
        self._causes: dict[Variable, set[Variable]] = {}
        for cause, effect in model.dependencies:
            self._causes.setdefault(effect, set()).add(cause)
        self._reached: dict[tuple[Variable, tuple[Variable, ...]], set[Variable]] = {}

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        query = Query((x,), (y,), tuple(given))
        hops = self._hops if self._semantics == "paper" else None
        lifting = lift(
            self._model, query.base, query.variables, semantics=self._semantics, hops=hops, lag=self._lag
        )
        return INDEPENDENT if proves(replace(lifting, refined=False), query, math.inf) else DEPENDENT

    def screen(
        self,
        targets: Mapping[Variable, Sequence[Variable]],
        neighbours: Mapping[Variable, Sequence[Variable]],
    ) -> Iterator[Trial]:
        """Settle many pairs in one grounding, by trying each y's causes among its neighbours as the set."""
        given = {y: tuple(sorted(self._causes.get(y, set()).intersection(neighbours[y]))) for y in targets}
        paths = {
            x.path for xs in (*targets.values(), *given.values()) for x in xs if x.path.hops > self._hops
        }
        if paths:
            self._reached.clear()
        if queries := [(y, given[y]) for y in targets if (y, given[y]) not in self._reached]:
            bases = tuple(sorted({y.path.base for y, _ in queries}))
            lifting = Lifting(
                self._model, self._semantics, bases, self._hops, self._lag, (*sorted(paths),), False
            )
            found = reach(lifting, [([y], causes) for y, causes in queries], math.inf)
            self._reached.update(zip(queries, found, strict=True))
        for y, xs in targets.items():
            causes, reached = self._causes.get(y, ()), self._reached[y, given[y]]
            for x in xs:
                if x in causes:
                    yield Trial(x, y, tuple(cause for cause in given[y] if cause != x), DEPENDENT)
                elif x not in reached:
                    yield Trial(x, y, given[y], INDEPENDENT)
