"""A test of independence that a known model answers by d-separation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from trcd_asp.citests.protocol import Outcome, Trial
from trcd_asp.errors import resolve_name
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable
from trcd_asp.queries.bayes_ball import proves, reach
from trcd_asp.queries.lifting import SEMANTICS, Lifting, lift
from trcd_asp.queries.query import Query

INDEPENDENT, DEPENDENT = Outcome(1.0), Outcome(0.0)

Neighbours = Mapping[Variable, Sequence[Variable]]


class Oracle:
    """Answers for a learner with this hop threshold and lag. The published graph has twice the hops.

    It ignores that one path may lie inside another, because both can be true causes.
    """

    def __init__(self, model: Model, *, hops: int, lag: int, semantics: str = "sound") -> None:
        semantics = resolve_name(semantics, SEMANTICS, "semantics")
        self._paper = semantics == "paper"
        # To screen, the sound walk needs only the dependencies' own paths, and a window as deep as the lag.
        bounds = (2 * hops if self._paper else min(lag, 1)), lag
        self._graph = Lifting(model, semantics, (), *bounds, refined=False)
        self._causes: dict[Variable, set[Variable]] = {y: set() for y in model.schema.attributes}
        for cause, effect in model.dependencies:
            self._causes[effect].add(cause)
        self._current_causes = {cause.owner for cause, _ in model.dependencies if not cause.path.lag}
        self._screens: dict[Variable, tuple[Variable, ...]] = {}
        self._reached: dict[Variable, set[tuple[str, int, str]]] = {}

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        query, graph = Query((x,), (y,), tuple(given)), self._graph
        hops = graph.hops if self._paper else None
        lifting = lift(
            graph.model, query.base, query.variables, semantics=graph.semantics, hops=hops, lag=graph.lag
        )
        return INDEPENDENT if proves(replace(lifting, refined=False), query, math.inf) else DEPENDENT

    def screen(self, targets: Neighbours, neighbours: Neighbours) -> Iterator[Trial]:
        """Settle many pairs in one grounding, by trying each y's causes among its neighbours as the set."""
        screens = {y: tuple(sorted(self._causes[y].intersection(neighbours[y]))) for y in targets}
        if new := {y: given for y, given in screens.items() if self._screens.get(y) != given}:
            self._screens |= new
            self._reached |= {y: set() for y in new}
            if rolling := {y: given for y, given in new.items() if self._may_leave(y)}:
                bases = tuple(sorted({y.path.base for y in rolling}))
                self._reached |= reach(replace(self._graph, bases=bases).checked(), rolling)
        for y, xs in targets.items():
            causes, given, reached = self._causes[y], screens[y], self._reached[y]
            for x in xs:
                if x in causes:
                    yield Trial(x, y, tuple(cause for cause in given if cause != x), DEPENDENT)
                elif (x.path.item, x.path.lag, x.attribute) not in reached:
                    yield Trial(x, y, given, INDEPENDENT)

    def _may_leave(self, y: Variable) -> bool:
        """Whether the ball has anywhere to go. If not, the graph of y's perspective need not be ground."""
        lifelong = y.attribute in self._graph.model.schema[y.path.base].fixed
        return lifelong or y in self._current_causes or len(self._screens[y]) < len(self._causes[y])
