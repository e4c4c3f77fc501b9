"""Instruments that background knowledge states, where the model has no hidden causes to prove them by."""

from collections.abc import Sequence
from dataclasses import replace

from trcd_asp.model.facts import read_variable, variable_terms
from trcd_asp.model.knowledge import Influence, adjacency_facts
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.paths import Dependency, Variable, own_path, short
from trcd_asp.model.statements import Statement
from trcd_asp.queries.identification.answer import INSTRUMENT, Group, Identification
from trcd_asp.queries.means import earlier
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import AspTerm, term

_CONFOUNDED = "knowledge says that the treatment may be confounded"


def by_stated_instruments(model: Model, blank: Identification) -> Identification | None:
    """None if knowledge says nothing of this treatment. Otherwise no set adjusts, as it may be confounded."""
    treated = {each.owner for each in blank.x}
    claims = [claim for claim in model.knowledge.instruments if claim.effect in treated]
    too_late = not blank.affects and all(x.path.lag < y.path.lag for x in blank.x for y in blank.y)
    if not claims or too_late or model.schema.marked("hidden"):
        return None
    x, stated = blank.x[0], sorted({each for claim in claims for each in _variables(model, claim)})
    if blank.x[1:] or x.path.linked or not stated:
        return replace(blank, reason=f"{_CONFOUNDED}, and a stated instrument serves one own variable only")
    instruments = tuple(earlier(each, x.path.lag) for each in stated)
    given = tuple(sorted(_covariates(model, x, blank.y, stated).difference(instruments)))
    names = ", ".join(map(short, instruments))
    premises = (
        f"{names} acts on the rest only through {short(x)}, as knowledge states",
        f"{names} shares no cause with the outcome" + ", other than those held fixed" * bool(given),
        *[f"{short(x)} affects nothing that is held fixed"] * bool(given),
    )
    found = replace(blank, method=INSTRUMENT, instruments=instruments, given=given, means_suffice=True)
    return replace(found, affects=True, reason=_CONFOUNDED, premises=premises)


def _covariates(model: Model, x: Variable, y: Group, stated: Sequence[Variable]) -> set[Variable]:
    owners, unoriented = {each.owner for each in stated}, model.open if isinstance(model, OpenModel) else ()
    arrows = [each for each in model.dependencies if each not in unoriented and each.effect not in owners]
    facts = [*Model(model.schema, tuple(arrows)).facts(), *adjacency_facts(model.dependencies)]
    facts += [*Statement((x, *y), y).facts(), term("delay", 0), term("stage", 1, *variable_terms(x))]
    facts += [AspTerm("stated_instrument", variable_terms(each)) for each in stated]
    found = Grounding(Program(["identification/stated"], facts)).facts("stated_covariate", 3)
    return {earlier(read_variable(path, name), periods) for path, name, periods in found}


def _variables(model: Model, claim: Dependency | Influence) -> list[Variable]:
    """A claim without a path stands for those that the model has, or else for the instance's own."""
    if isinstance(claim, Dependency):
        return [claim.cause]
    readings = (reading for each in model.dependencies for reading in each.readings)
    own = Variable(own_path(claim.cause.path.base, claim.lag), claim.cause.attribute)
    found = [each.cause for each in readings if Influence.of(each) == claim]
    return found or [own] * (claim.cause.path == claim.effect.path)
