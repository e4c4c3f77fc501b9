"""A test of independence that a known model answers by d-separation, and by nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from trcd_asp.citests.protocol import Certain, Outcome, Trial
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable
from trcd_asp.queries.lifting import Lifting, lift
from trcd_asp.queries.separable import SeparationSearch

INDEPENDENT, DEPENDENT = Certain(1.0), Certain(0.0)

_FEW_VARIABLES = 1_000
"""Up to this many, one grounding for all base items is quicker than one for each."""


class Oracle:
    """Answers for a learner with this hop threshold and lag. The published graph has twice the hops.

    It ignores that one path may lie inside another, because both can be true causes. And it ignores the
    parents that a fixed or final attribute has at other times, since no variable could name them all.
    """

    def __init__(self, model: Model, *, hops: int, lag: int, semantics: str = "sound") -> None:
        self._searches_under = partial(_searches, _period_by_period(model), hops)
        self._searches = self._searches_under(lag, semantics)
        self._paper, self._lag = semantics == "paper", lag

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        return INDEPENDENT if self._search_for(x).separates(x, y, given) else DEPENDENT

    def separating_trials(
        self, xs: Sequence[Variable], y: Variable, pool: Sequence[Variable], /
    ) -> list[Trial]:
        """For each x, a subset of the pool that separates it from `y`, or else that it is dependent."""
        groups: dict[SeparationSearch, list[Variable]] = {}
        for x in xs:
            groups.setdefault(self._search_for(x), []).append(x)
        found: dict[Variable, tuple[Variable, ...]] = {}
        for search, group in groups.items():
            found |= search.separators(group, y, pool)
        return [Trial(x, y, found[x], INDEPENDENT) if x in found else Trial(x, y, (), DEPENDENT) for x in xs]

    def _search_for(self, x: Variable) -> SeparationSearch:
        """A triple may end on a path that Definition 1(3) bars. Only the sound walk can answer for that."""
        if x.path.depth > self._lag:
            return self._deeper[x.path.base]
        search = self._searches[x.path.base]
        return self._sound[x.path.base] if self._paper and not search.tracks(x) else search

    @cached_property
    def _sound(self) -> dict[str, SeparationSearch]:
        return self._searches_under(self._lag, "sound")

    @cached_property
    def _deeper(self) -> dict[str, SeparationSearch]:
        """For the witnesses of marks, which are causes of causes."""
        return self._searches_under(2 * self._lag, "sound")


def _period_by_period(model: Model) -> Model:
    """The same model with a node of each final attribute for every row."""
    return replace(model, schema=model.schema.changed(lambda item: replace(item, final=())))


def _searches(model: Model, hops: int, lag: int, semantics: str) -> dict[str, SeparationSearch]:
    searches: dict[str, SeparationSearch] = {}
    for graph in _graphs(model, hops, lag, semantics):
        searches |= dict.fromkeys(graph.bases, SeparationSearch(graph, hops))
    return searches


def _graphs(model: Model, hops: int, lag: int, semantics: str) -> list[Lifting]:
    """Lifted graphs that between them have each item with attributes as a base."""
    bases = tuple(sorted({y.path.base for y in model.schema.attributes}))
    wanted = 2 * hops if semantics == "paper" else hops
    graphs = []
    for base in bases:
        graph = lift(model, base, semantics=semantics, hops=wanted, lag=lag, economical=True)
        # However few hops the walk can afford, its window must reach the oldest candidate.
        graphs.append(replace(graph, hops=max(graph.hops, min(lag, 1)), refined=False, turnover=False))
    if not graphs:
        return []
    whole = replace(min(graphs, key=lambda graph: graph.hops), bases=bases).checked()
    return [whole] if sum(graph.variables for graph in graphs) <= _FEW_VARIABLES else graphs
