"""A test of independence that a known model answers by d-separation, and by nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from trcd_asp.citests.protocol import Certain, Outcome, Trial
from trcd_asp.model.ancestry import ancestry
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Variable, canonical, own_path
from trcd_asp.queries.lifting import Lifting, lift
from trcd_asp.queries.separable import Ball, Balls, SeparationSearch, past_bounds, separated_by

INDEPENDENT, DEPENDENT = Certain(1.0), Certain(0.0)

_FEW_VARIABLES = 1_000
"""Up to this many, one grounding for all base items is quicker than one for each."""

_Question = tuple[Variable, Variable, tuple[Variable, ...]]


class Oracle:
    """Answers for a learner with this hop threshold and lag. The published graph has twice the hops.

    It ignores that one path may lie inside another, because both can be true causes. And it ignores the
    parents that a fixed or final attribute has at other times, since no variable could name them all.
    """

    def __init__(self, model: Model, *, hops: int, lag: int, semantics: str = "sound") -> None:
        model.require_acyclic("the oracle")
        self._model = _without_isolated(_period_by_period(model))
        self._attributes = {(each.path.base, each.attribute) for each in self._model.schema.attributes}
        self._paper, self._hops, self._lag = semantics == "paper", hops, lag
        self._searches = self._searches_under(semantics, sorted({base for base, _ in self._attributes}))
        self._sound: dict[str, SeparationSearch] = {}

    def __call__(self, x: Variable, y: Variable, given: Sequence[Variable], /) -> Outcome:
        return self.outcomes([(x, y, tuple(given))])[0]

    def outcomes(self, questions: Sequence[_Question], /) -> list[Outcome]:
        """The questions that share `y` and the given variables share one ball."""
        asked = [(x, y, tuple(filter(self._in_graph, given))) for x, y, given in questions]
        balls: dict[SeparationSearch | None, dict[Ball, list[Variable]]] = defaultdict(dict)
        connected = set()
        for x, y, given in asked:
            if self._in_graph(x) and self._in_graph(y):
                connected.add((x, y, given))
                search = None if self._paper and x.path.depth > self._lag else self._search_for(x)
                balls[search].setdefault((y, given), []).append(x)
        for search, some in balls.items():
            for ball, xs in search.separated_by(some) if search else self._deeper(some):
                connected.difference_update((x, *ball) for x in xs)
        return [DEPENDENT if question in connected else INDEPENDENT for question in asked]

    def separating_trials(
        self, xs: Sequence[Variable], y: Variable, pool: Sequence[Variable], /
    ) -> list[Trial]:
        """For each x, a subset of the pool that separates it from `y`, or else that it is dependent."""
        groups: dict[SeparationSearch, list[Variable]] = defaultdict(list)
        found: dict[Variable, tuple[Variable, ...]] = {}
        for x in xs:
            if self._in_graph(x) and self._in_graph(y):
                groups[self._search_for(x)].append(x)
            else:
                found[x] = ()
        for search, group in groups.items():
            found |= search.separators(group, y, pool)
        return [Trial(x, y, found[x], INDEPENDENT) if x in found else Trial(x, y, (), DEPENDENT) for x in xs]

    def _in_graph(self, variable: Variable) -> bool:
        """No ball reaches or leaves any other variable."""
        return (variable.path.steps[-1].item, variable.attribute) in self._attributes

    def _search_for(self, x: Variable) -> SeparationSearch:
        """A triple may end on a path that Definition 1(3) bars. Only the sound walk can answer for that."""
        search = self._searches[base := x.path.base]
        if not self._paper or search.tracks(x):
            return search
        if base not in self._sound:
            self._sound |= self._searches_under("sound", [base])
        return self._sound[base]

    def _searches_under(self, semantics: str, bases: Sequence[str]) -> dict[str, SeparationSearch]:
        searches: dict[str, SeparationSearch] = {}
        for graph in _graphs(self._model, bases, self._hops, self._lag, semantics):
            if not self._paper and self._lag:
                # The witnesses of marks are causes of causes, and so up to twice as old.
                graph = replace(graph, named=tuple(own_path(base, 2 * self._lag) for base in graph.bases))
            searches |= dict.fromkeys(graph.bases, SeparationSearch(graph, self._hops))
        return searches

    def _deeper(self, balls: Balls) -> Iterator[tuple[Ball, set[Variable]]]:
        """For witnesses beyond the published graph. They are few, so only their own paths are tracked."""
        variables = [each for (y, given), xs in balls.items() for each in (y, *given, *xs)]
        if (oldest := max(variables, key=lambda each: each.path.depth)).path.depth > 2 * self._lag:
            raise past_bounds(oldest)
        bases = sorted({y.path.base for y, _ in balls})
        for graph in _graphs(ancestry(self._model, variables), bases, 1, 2 * self._lag, "sound"):
            yield from separated_by(
                graph, {(y, z): balls[y, z] for y, z in balls if y.path.base in graph.bases}
            )


def _period_by_period(model: Model) -> Model:
    """The same model with a node of each final attribute for every row."""
    return replace(model, schema=model.schema.changed(lambda item: replace(item, final=())))


def _without_isolated(model: Model) -> Model:
    """Without the attributes whose nodes have no edge. A lifelong one stays, as two times share its node."""
    kept = {end.owner for dependency in model.dependencies for end in dependency}
    kept.update(canonical(item.name, name) for item in model.schema.items.values() for name in item.lifelong)
    return Model(
        model.schema.narrowed(filter(kept.__contains__, model.schema.attributes)), model.dependencies
    )


def _graphs(model: Model, bases: Sequence[str], hops: int, lag: int, semantics: str) -> list[Lifting]:
    """Lifted graphs that between them have these bases."""
    wanted = 2 * hops if semantics == "paper" else hops
    lifted = [lift(model, base, semantics=semantics, hops=wanted, lag=lag, economical=True) for base in bases]
    # However few hops the walk can afford, its window must reach the oldest candidate.
    graphs = [
        replace(each, hops=max(each.hops, min(lag, 1)), refined=False, turnover=False) for each in lifted
    ]
    if not graphs:
        return []
    whole = replace(min(graphs, key=lambda graph: graph.hops), bases=tuple(bases)).checked()
    return [whole] if sum(each.variables for each in lifted) <= _FEW_VARIABLES else graphs
