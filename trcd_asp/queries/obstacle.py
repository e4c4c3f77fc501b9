"""What keeps a query from being proved: a walk and, for a result, a member and the edges that decide."""

from dataclasses import dataclass, replace
from functools import cached_property

from trcd_asp.errors import TimeLimitError
from trcd_asp.model.member_search import MemberSearch
from trcd_asp.model.open_model import OpenModel, open_edge
from trcd_asp.model.paths import Dependency
from trcd_asp.model.statements import Query
from trcd_asp.queries.bayes_ball import question
from trcd_asp.queries.lifted_walk import LiftedWalk, connecting_walk
from trcd_asp.queries.lifting import Lifting
from trcd_asp.solver.terms import AspTerm
from trcd_asp.support.wording import listed

SEPARATION, BACK_DOOR = "queries/query", "queries/adjustment"
"""The criteria: each derives `independent` from the parts of a query."""

NO_ONE_PROGRAM = (
    "the models that this result allows may differ here, and no one program answers for them all; "
    "export the query on one of them, such as the result saved as .toml"
)

_TRACES = {SEPARATION: "queries/query_trace", BACK_DOOR: "queries/adjustment_trace"}
_PROVED = AspTerm("independent")


@dataclass(frozen=True)
class Obstacle:
    """Each part is sought on first use."""

    whole: Lifting
    query: Query
    criterion: str
    time_limit: float

    @cached_property
    def lifting(self) -> Lifting | None:
        """The graph of a model that does not prove the query. None if a result allows no such model."""
        if not isinstance(model := self.whole.model, OpenModel):
            return self.whole
        member = self._members(model).lacking(_PROVED)
        return None if member is None else replace(self.whole, model=model.directed(member))

    @cached_property
    def depends_on(self) -> tuple[Dependency, ...]:
        if not isinstance(model := self.whole.model, OpenModel):
            return ()
        try:
            return self._members(model).deciding(_PROVED)
        except TimeLimitError:
            return tuple(sorted(each.adjacency for each in model.open))

    @cached_property
    def walk(self) -> LiftedWalk | None:
        try:
            lifting, trace = self.lifting, _TRACES[self.criterion]
            return connecting_walk(lifting, self.query, trace, self.time_limit) if lifting else None
        except TimeLimitError:
            return None

    def _members(self, model: OpenModel) -> MemberSearch:
        program = question(self.whole, self.query, encodings=[self.criterion], show=())
        return MemberSearch(model, self.time_limit, program)


def turning_on(edges: tuple[Dependency, ...]) -> str:
    """The sentence for a `depends_on`, or nothing."""
    names = listed([*map(open_edge, edges)], 8, "; ")
    return names and f"The models that the result allows differ here, by the direction of {names}."
