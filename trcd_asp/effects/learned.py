"""The models under which a learned result is asked about one effect.

There is one for each way to direct the treatment's open edges (Maathuis, Kalisch and Bühlmann 2009). If the
outcome acts on the treatment in all of them, and that is not certain, there is one more in which it does not.
Each gains the dependencies of identification/planned.lp, so that the question is always fitted.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from trcd_asp.citests.regression import FACTOR
from trcd_asp.effects.study import Study
from trcd_asp.errors import LimitError
from trcd_asp.model.formats.knowledge_table import read_stated
from trcd_asp.model.member_search import MemberSearch
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel, load_allowed
from trcd_asp.model.paths import Dependency, brief, short
from trcd_asp.model.unchanging import settled
from trcd_asp.queries.identification.identify import MOST_RIVALS
from trcd_asp.queries.identification.planned import planned
from trcd_asp.queries.separators import TIME_LIMIT
from trcd_asp.results.records import CAUSE
from trcd_asp.results.result import Result
from trcd_asp.stats.settings import SEPARATED


def rival_models(result: Result, study: Study) -> Iterator[tuple[tuple[str, ...], Model]]:
    """Each model, after the arrows that tell it from the others."""
    x, y = study.x, study.y
    proved = [edge.dependency for edge in result.dependencies if edge.mark == CAUSE]
    doubtful = (trial for trial in result.rejected.values() if trial.outcome.dependent(SEPARATED))
    near = [Dependency(trial.x, trial.y) for trial in doubtful]
    # A hidden factor's scores are partly the outcome itself, so its other attributes stand in for it.
    shared = {name for held in result.context if held.kind == FACTOR for name in held.attributes}
    if short(y) in shared:
        near += [
            Dependency(z, y) for z in result.schema.attributes if short(z) in shared and z.path == y.path
        ]
    ask = partial(planned, x=x, y=y, proved=proved, near=near)
    members = {each: ask(each) for each in _members(result, study)}
    if all(each.against for each in members.values()):
        members |= {each.turned: ask(each.turned) for each in members.values() if each.turned}
    common = set.intersection(*({*each.dependencies} for each in members))
    for member, found in members.items():
        spared = study.affordable(cause for cause, effect in found.added if effect == y and cause != x)
        added = [each for each in found.added if each.effect != y or each.cause in (x, *spared)]
        # The groups to which the treatment was given are clusters. Holding them would leave nothing of it.
        kept = [e for e in member.dependencies if e.effect not in (x, y) or not study.is_assigning(e.cause)]
        dependencies = (*kept, *added)
        arrows = sorted({*member.dependencies} - common, key=lambda e: (not {x.owner, y} >= {*e}, e))
        yield (
            tuple(map(brief, arrows)),
            Model(settled(member.schema, dependencies), dependencies, member.knowledge),
        )


def _members(result: Result, study: Study) -> list[Model]:
    """Without the mutual edges. The nearest to the result's own member come first."""
    member = Model(result.schema, result.member, read_stated(result.schema, result.stated))
    allowed = load_allowed(result)
    if not (isinstance(allowed, OpenModel) and (edges := allowed.touching({study.x.owner}))):
        return [member]
    ways = [*islice(MemberSearch(allowed, TIME_LIMIT).distinct(edges), MOST_RIVALS + 1)]
    if len(ways) > MOST_RIVALS:
        raise LimitError(
            f"the treatment's open edges point in over {MOST_RIVALS} ways; settle some with knowledge"
        )
    found = [
        tuple(e for e in allowed.turned(directions).dependencies if e.adjacency in member.adjacencies)
        for _, directions in ways
    ]
    found.sort(key=lambda some: len({*some} - {*result.member}))
    return [replace(member, dependencies=each) for each in found]
