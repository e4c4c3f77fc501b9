"""`separated`: does a model entail that X is independent of Y given Z?"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from trcd_asp.errors import InputError, TimeLimitError, require_seconds
from trcd_asp.model.open_model import load_allowed, open_edge
from trcd_asp.model.paths import Dependency
from trcd_asp.model.statements import Query, Statement, require_sides
from trcd_asp.model.validity import Variables, read_sides, require_unselected
from trcd_asp.queries.bayes_ball import proves, question
from trcd_asp.queries.lifted_walk import LiftedWalk
from trcd_asp.queries.lifting import lift, part_to_lift
from trcd_asp.queries.obstacle import SEPARATION, Obstacle, turning_on
from trcd_asp.queries.witness import find_witness
from trcd_asp.queries.witness_tables import Witness
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import stacked

TIME_LIMIT = 10.0


@readable
@dataclass(frozen=True)
class Answer:
    """Whether a query is independent, and the evidence if it is not.

    `witness()`, `verdict`, `to_dict()` and printing search for a witness, once, if they need one.
    """

    query: Query
    independent: bool
    """True only when proved, or under `semantics="paper"` when the published graph separates."""
    timed_out: bool
    _obstacle: Obstacle

    def __bool__(self) -> bool:
        return self.independent

    @property
    def semantics(self) -> str:
        return self._obstacle.whole.semantics

    @property
    def depends_on(self) -> tuple[Dependency, ...]:
        """The open edges of a result on which the answer turns. Empty if all its models agree."""
        return () if self.independent or self.timed_out else self._obstacle.depends_on

    @property
    def verdict(self) -> str:
        """`"independent"`, `"dependent"` if there is a witness, or else `"undecided"`."""
        return "independent" if self.independent else "dependent" if self.witness() else "undecided"

    def witness(self) -> Witness | None:
        """A small skeleton whose ground graph d-connects the query, if one is found in time.

        It may exist even where the published graph separates.
        """
        return None if self.independent and self.semantics == "sound" else self._witness

    @cached_property
    def _witness(self) -> Witness | None:
        try:
            lifting = self._obstacle.lifting or self._obstacle.whole
        except TimeLimitError:
            return None
        return find_witness(lifting.model, self.query, time_limit=self._obstacle.time_limit)

    @property
    def walk(self) -> LiftedWalk | None:
        """The lifted walk that stands in the way of a proof. The published graph gives none."""
        if self.independent or self.timed_out or self.semantics == "paper":
            return None
        return self._obstacle.walk

    def program(self) -> str:
        """The query as one program for plain clingo, whose answer set holds `independent` or is empty.

        Where the models of a result may differ, there is one answer set for each.
        """
        return question(self._obstacle.whole, self.query, show=["independent/0"]).text()

    def to_dict(self) -> dict[str, Any]:
        witness = None if self.independent else self.witness()
        return {
            **self.query.to_dict(),
            **plain_fields(self, "independent", "verdict", "semantics"),
            **plain_fields(self._obstacle.whole, "hops", "lag"),
            "depends_on": [*map(open_edge, self.depends_on)],
            **plain_fields(self, "timed_out", "walk"),
            "witness": witness.to_dict() if witness else None,
        }

    def __str__(self) -> str:
        parts = [f"{self.query}\n{self.verdict}: {self._reason()}", turning_on(self.depends_on)]
        if self.walk:
            parts.append(f"Lifted walk: {self.walk}")
        if not self.independent and self.witness():
            parts.append(str(self.witness()))
        return stacked(*parts, gap=True)

    def _reason(self) -> str:
        if self.independent and self.semantics == "paper":
            return f"in the published graph of {self._obstacle.whole.hops} hops, which is no proof"
        if self.independent:
            return "proved for every skeleton and any length of history"
        if self.witness():
            return "the skeleton below d-connects them"
        if self.timed_out:
            seconds = self._obstacle.time_limit
            return f"no answer within {seconds:g} s; lower hops or lag, or raise the time limit"
        return "not proved, and no skeleton was found that d-connects them"


def separated(
    model: Any,
    x: Variables | None = None,
    y: Variables | None = None,
    given: Variables | None = None,
    *,
    do: Variables = (),
    semantics: str = "sound",
    hops: int | None = None,
    lag: int | None = None,
    time_limit: float = TIME_LIMIT,
) -> Answer:
    """Ask whether `x` and `y` are d-separated by `given` in the ground graph of every skeleton.

    Args:
        model: A `Model`, or anything that `load_model` reads. For a result of `learn`, the answer
            is "independent" only if that is so in every model that the result allows.
        x, y, given: Each one variable or several, all from one base item. By default `x` is the model's
            exposure and `y` its outcome. The selected attributes are always given.
        do: Variables that are set, which cuts the edges into them. They are then given too.
        semantics: `"paper"` asks the published graph, which claims some false independencies.
        hops: The published graph's hop threshold, by default twice the model's longest dependency.
            For the sound walk, the most hops that it tells apart: this affects only its precision.
        lag: How many past time points the graph has. By default the deepest in the model or query.
        time_limit: Seconds for a large graph, and again for the search for a witness.
    """
    model = load_allowed(model)
    require_seconds(time_limit)
    xs, ys, others, moved = read_sides(model.schema, x, y, given, do)
    query = Statement(xs, ys, others, do=moved)
    require_sides(x=query.x, y=query.y)
    part = part_to_lift(model, query.variables, moved)
    lifting = lift(part, query.base, query.variables, semantics=semantics, hops=hops, lag=lag)
    if moved and lifting.semantics == "paper":
        raise InputError("the published graph knows no interventions; leave out `do` or `semantics`")
    require_unselected(model.schema, moved, "set")
    obstacle = Obstacle(lifting, query, SEPARATION, time_limit)
    try:
        return Answer(query, proves(lifting, query, time_limit), False, obstacle)
    except TimeLimitError:
        return Answer(query, False, True, obstacle)
