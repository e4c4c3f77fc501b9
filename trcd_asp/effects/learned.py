"""The models under which a learned result is asked about one effect.

The question is planned. A missing edge is no proof of no effect, so the treatment counts as a cause of the
outcome, and so do the treatment's causes, all that knowledge puts before it, and the near misses. There is one
such model for each way to direct the treatment's open edges (Maathuis, Kalisch and Bühlmann 2009). Arrows that
lead from the outcome to the treatment are also turned, unless they are certain.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from trcd_asp.errors import InputError, LimitError
from trcd_asp.learning.records import CAUSE
from trcd_asp.learning.result import Result
from trcd_asp.model.formats.knowledge_table import read_stated
from trcd_asp.model.knowledge import Influence
from trcd_asp.model.loading import checked_model
from trcd_asp.model.member_search import MemberSearch
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import with_open_edges
from trcd_asp.model.paths import Dependency, Variable, brief
from trcd_asp.queries.identification.identify import MOST_RIVALS
from trcd_asp.queries.identification.routes import find_routes
from trcd_asp.queries.separators import TIME_LIMIT


class Rivals:
    """`usable` says whether the data allow a variable to be held fixed beside the treatment."""

    def __init__(self, result: Result, x: Variable, y: Variable, usable: Callable[[Variable], bool]) -> None:
        self._result, self._x, self._y, self._usable = result, x, y, usable
        self.knowledge = read_stated(result.schema, result.stated)
        self._tiers = {each: rank for rank, tier in enumerate(self.knowledge.tiers) for each in tier}

    def __iter__(self) -> Iterator[tuple[tuple[str, ...], Model]]:
        """Each model, after the arrows that tell it from the others. The result's own member is first."""
        members = [*self._members()]
        if all(map(self._against, members)):
            members += self._turned(members[0])
        shared = set.intersection(*({*each.dependencies} for each in members))
        for member in members:
            ends = {self._x.owner, self._y}
            own = (each for each in member.dependencies if {each.cause.owner, each.effect} & ends)
            yield tuple(brief(each) for each in own if each not in shared), self._planned(member)

    def bars(self, dependency: Dependency) -> bool:
        """Whether knowledge rules this dependency out."""
        known, (cause, effect) = self.knowledge, dependency
        claims = {dependency, Influence.of(dependency)}
        apart = {reading for claim in known.not_adjacent for reading in claim.readings}
        if claims & {*known.forbidden, *apart} or effect in (*known.no_causes, *known.exogenous):
            return True
        if any(claim.cause.owner == cause.owner and claim.effect != effect for claim in known.instruments):
            return True
        if dependency.lagged or not {cause.owner, effect} <= {*self._tiers}:
            return False
        return self._tiers[cause.owner] > self._tiers[effect]

    def _members(self) -> Iterator[Model]:
        member = Model(self._result.schema, self._result.member)
        statuses = {e.dependency.adjacency: e.status for e in self._result.dependencies if not e.oriented}
        unoriented = [each for each in member.dependencies if each.adjacency in statuses]
        if not any(self._x.owner in (each.cause.owner, each.effect) for each in unoriented):
            yield member
            return
        reversible = [each for each in unoriented if statuses[each.adjacency] == "unidentifiable"]
        allowed = with_open_edges(member, reversible, sorted({*unoriented} - {*reversible}))
        ways = MemberSearch(allowed, TIME_LIMIT).distinct(allowed.touching({self._x.owner}))
        found = [allowed.turned(each).dependencies for _, each in islice(ways, MOST_RIVALS + 1)]
        if len(found) > MOST_RIVALS:
            raise LimitError(
                f"the treatment's open edges point in over {MOST_RIVALS} ways; settle some with knowledge"
            )
        for dependencies in sorted(found, key=lambda some: len({*some} - {*member.dependencies})):
            yield Model(member.schema, dependencies)

    def _against(self, model: Model) -> list[Dependency]:
        """The arrows by which the outcome acts on the treatment within a period."""
        if self._x.path.lag:
            return []
        now = Model(model.schema, tuple(each for each in model.dependencies if not each.lagged))
        return [*find_routes(now, [self._y], [self._x.owner]).dependencies]

    def _turned(self, member: Model) -> list[Model]:
        against = self._against(member)
        proved = {edge.dependency for edge in self._result.dependencies if edge.mark == CAUSE}
        certain = [each for each in against if each in proved or self.bars(each.reverse())]
        if self._against(Model(member.schema, tuple(certain))):
            return []
        doubted = [each for each in against if each not in certain]
        rest = Model(member.schema, tuple(each for each in member.dependencies if each not in doubted))
        return [self._extended(rest, (each.reverse() for each in doubted))]

    def _planned(self, member: Model) -> Model:
        x, y = self._x, self._y
        before = [cause for cause, _ in member.into.get(x, ())] if x.canonical else []
        before += [each for each, rank in self._tiers.items() if rank < self._tiers.get(x.owner, 0)]
        near = [Dependency(trial.x, trial.y) for trial in self._result.near_misses]
        before += [cause for cause, effect in near if effect == x]
        model = self._extended(member, [Dependency(x, y)])
        on_routes = {effect for _, effect in find_routes(model, [x], [y], model.lag).dependencies}
        further = [Dependency(each, y) for each in before if each.path.base == y.path.base and each != y]
        further += [each for each in near if each.effect in on_routes and each.effect != x]
        model = self._extended(model, (each for each in further if self._usable(each.cause)))
        # The groups to which a treatment was assigned are clusters. Holding them would leave nothing of it.
        kept = (e for e in model.dependencies if e.cause.owner == x.owner or not self._is_assigning(e))
        return Model(model.schema, tuple(kept), self.knowledge)

    def _is_assigning(self, dependency: Dependency) -> bool:
        return dependency.effect in (self._x, self._y) and not self._usable(dependency.cause)

    def _extended(self, model: Model, candidates: Iterable[Dependency]) -> Model:
        """With each of these, in turn, that is new and can be true."""
        for each in candidates:
            if each.adjacency not in model.adjacencies and not self.bars(each):
                with suppress(InputError):
                    checked_model(model.schema, [*model.dependencies, each])
                    model = Model(model.schema, (*model.dependencies, each))
        return model
