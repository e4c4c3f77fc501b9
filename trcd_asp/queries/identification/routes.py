"""The routes from a treatment to an outcome, by identification/routes.lp."""

from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

from trcd_asp.model.facts import read_dependency
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.order import causal_order
from trcd_asp.model.paths import Dependency, Variable, canonical
from trcd_asp.model.statements import Statement
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import term

_SHOW = ("on_route/3", "passes_change/2", "changed/2", "untimed/0", "caused_unseen/0")


class Pathways(NamedTuple):
    """For an open model, all that holds in at least one member. Causes come before their effects."""

    dependencies: tuple[Dependency, ...]
    passing: tuple[tuple[Variable, int], ...]
    """Each attribute and lag on a route, from the treatment to the outcome. Empty if there is no route."""
    changed: frozenset[tuple[Variable, int]]
    """Each that the treatment may reach, whether or not it leads on to the outcome."""
    untimed: bool
    """Whether an end has one value for life. Routes of any duration then count, and every lag is 0."""
    caused_unseen: bool
    """Whether a hidden attribute causes the treatment."""

    def changes(self, variable: Variable) -> bool:
        return (variable.owner, 0 if self.untimed else variable.path.lag) in self.changed


def find_routes(model: Model, x: Sequence[Variable], y: Sequence[Variable], after: int = 0) -> Pathways:
    """The outcome is also read in each of the next `after` periods, which have negative lags."""
    facts = [*model.facts(), *Statement(tuple(x), tuple(y)).facts(), term("delay", after)]
    encodings = ["identification/routes", *["orientation/allowed"] * isinstance(model, OpenModel)]
    found = Grounding(Program(encodings, facts, _SHOW)).possible()
    place = {each: at for at, each in enumerate(causal_order(model.schema, model.dependencies))}
    passing, changed = (
        [(canonical(*attribute), lag) for attribute, lag in found[name]]
        for name in ("passes_change", "changed")
    )
    return Pathways(
        tuple(sorted(starmap(read_dependency, found["on_route"]), key=lambda e: (place[e.effect], e))),
        tuple(sorted(passing, key=lambda each: (-each[1], place[each[0]]))),
        frozenset(changed),
        untimed=bool(found["untimed"]),
        caused_unseen=bool(found["caused_unseen"]),
    )
