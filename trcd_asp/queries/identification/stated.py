"""Instruments that background knowledge states, where the model has no hidden causes to prove them by."""

from dataclasses import replace

from trcd_asp.model.knowledge import Influence
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.paths import Dependency, Variable, own_path, short
from trcd_asp.queries.identification.answer import INSTRUMENT, Identification
from trcd_asp.queries.identification.routes import find_routes
from trcd_asp.queries.means import earlier

_CONFOUNDED = "knowledge says that the treatment may be confounded"


def by_stated_instruments(model: Model, blank: Identification) -> Identification | None:
    """None if knowledge says nothing of this treatment. Otherwise it may be confounded, so no set adjusts.

    The covariates are the instruments' neighbours and the causes of the treatment and the outcome, unless an
    arrow puts them after one of those two.
    """
    treated = {each.owner for each in blank.x}
    claims = [claim for claim in model.knowledge.instruments if claim.effect in treated]
    if not claims or model.schema.marked("hidden"):
        return None
    x, stated = blank.x[0], sorted({each for claim in claims for each in _variables(model, claim)})
    if blank.x[1:] or x.path.linked or not stated:
        return replace(blank, reason=f"{_CONFOUNDED}, and a stated instrument serves one own variable only")
    owners, unoriented = {each.owner for each in stated}, model.open if isinstance(model, OpenModel) else ()
    arrows = [each for each in model.dependencies if each not in unoriented and each.effect not in owners]
    later = find_routes(Model(model.schema, tuple(arrows)), (x, *blank.y), blank.y)
    readings = [reading for each in model.dependencies for reading in each.readings]
    near = {earlier(cause, x.path.lag) for cause, effect in arrows if effect == x.owner}
    near |= {cause for cause, effect in arrows if effect in blank.y}
    near |= {earlier(cause, x.path.lag) for cause, effect in readings if effect in stated}
    instruments = tuple(earlier(each, x.path.lag) for each in stated)
    given = tuple(sorted(each for each in near if each not in instruments and not later.changes(each)))
    names = ", ".join(map(short, instruments))
    premises = (
        f"{names} acts on the rest only through {short(x)}, as knowledge states",
        f"{names} shares no cause with the outcome" + ", other than those held fixed" * bool(given),
        *[f"{short(x)} affects nothing that is held fixed"] * bool(given),
    )
    found = replace(blank, method=INSTRUMENT, instruments=instruments, given=given, means_suffice=True)
    return replace(found, affects=True, reason=_CONFOUNDED, premises=premises)


def _variables(model: Model, claim: Dependency | Influence) -> list[Variable]:
    """A claim without a path stands for those that the model has, or else for the instance's own."""
    if isinstance(claim, Dependency):
        return [claim.cause]
    readings = (reading for each in model.dependencies for reading in each.readings)
    own = Variable(own_path(claim.cause.path.base, claim.lag), claim.cause.attribute)
    found = [each.cause for each in readings if Influence.of(each) == claim]
    return found or [own] * (claim.cause.path == claim.effect.path)
