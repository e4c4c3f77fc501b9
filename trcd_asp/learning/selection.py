"""The default phase I on data: a score proposes each effect's causes, and tests decide."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from trcd_asp.citests.protocol import Trial
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.confirmation import Confirmation
from trcd_asp.learning.diagnosis import survey
from trcd_asp.learning.ordering import Ordering
from trcd_asp.learning.rechecking import recheck
from trcd_asp.learning.screening import Screen, by_item
from trcd_asp.learning.stepwise import Chosen, Stepwise
from trcd_asp.model.candidates import Candidates
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.support.parallel import Workers, parallel_map


class Family(NamedTuple):
    """How the candidates of one effect were tested."""

    given: tuple[Variable, ...]
    """Its neighbours that come before it. They separate it from all else that does."""
    level: float
    within: bool
    """Whether whole periods move the effect."""
    screen: Screen


@dataclass(frozen=True)
class Selection(Adjacencies):
    """The adjacencies, with what the search learned on the way."""

    families: Mapping[Variable, Family] = field(default_factory=dict)
    """In the order that the search settled on."""


class _Task(NamedTuple):
    screen: Screen
    level: float
    proposed: Chosen
    allowed: list[int]


def select(test: RegressionTest, candidates: Candidates, *, alpha: float, workers: Workers = 1) -> Selection:
    """Find the adjacencies. `alpha` bounds the chance that one effect gets any false cause."""
    surveys = parallel_map(partial(survey, test, alpha), by_item(candidates), workers, "screening")
    searches = {search.screen.effect: search for group, _ in surveys for search in group}
    proposals = Ordering(searches).settle()
    sides = _Sides(candidates, searches, proposals)
    tasks = [
        _Task(search.screen, search.level, proposals[effect], sides.own(search.screen, search.screen.causes))
        for effect, search in searches.items()
    ]
    verdicts = dict(
        zip(searches, parallel_map(partial(_confirm, test), tasks, workers, "testing"), strict=True)
    )
    families = {
        effect: Family(
            tuple(trial.x for trial in verdicts[effect][0]), search.level, search.within, search.screen
        )
        for effect in proposals
        for search in [searches[effect]]
    }
    trials = [trial for holding, failing in verdicts.values() for trial in (*holding, *failing)]
    for x, y in sides.reversed:
        trials.append(Trial(x, y, families[y].given, test(x, y, families[y].given)))
    kept, rejected, untestable = {}, {}, {}
    for trial in trials:
        adjacency = Dependency(trial.x, trial.y).adjacency
        if trial.outcome.p_value is None:
            untestable[adjacency] = trial.outcome.reason
        elif trial.outcome.p_value <= families[trial.y].level:
            kept[adjacency] = trial
        else:
            rejected[adjacency] = trial
    for adjacency, trial in recheck(test, searches, kept).items():
        rejected[adjacency] = trial
        del kept[adjacency]
        family = families[trial.y]
        families[trial.y] = family._replace(given=tuple(each for each in family.given if each != trial.x))
    aliases = {
        Dependency(each.variables[alias], each.effect).adjacency: Dependency(
            each.variables[each.aliases[alias]], each.effect
        ).adjacency
        for each in (search.screen for search in searches.values())
        for alias in sides.own(each, each.aliases)
    }
    findings = tuple(finding for _, found in surveys for finding in found)
    return Selection(kept, rejected, untestable, aliases, findings, families)


class _Sides:
    """Says from which of its two ends a same-time candidate is tested: the later one, as a rule."""

    def __init__(
        self,
        candidates: Candidates,
        searches: Mapping[Variable, Stepwise],
        proposals: Mapping[Variable, Chosen],
    ) -> None:
        self._candidates = {effect: set(causes) for effect, causes in candidates.items()}
        self._places = {(effect.path.base, effect.attribute): place for place, effect in enumerate(proposals)}
        self._ancestors: dict[Variable, set[Variable]] = {}
        for effect, chosen in proposals.items():
            causes = [searches[effect].screen.variables[cause] for cause in chosen]
            owners = {cause.owner for cause in causes if not cause.path.lag}
            self._ancestors[effect] = owners.union(*(self._ancestors.get(owner, ()) for owner in owners))
        self.reversed: list[Dependency] = []
        """Candidates that only one end offers, turned round because only the other can separate them."""

    def own(self, screen: Screen, causes: Iterable[int]) -> list[int]:
        """Those of these causes that are settled at this effect."""
        return [cause for cause in causes if self._settled_at(screen.variables[cause], screen.effect)]

    def _settled_at(self, x: Variable, y: Variable) -> bool:
        if (
            x.path.lag
            or self._places.get((x.path.item, x.attribute), -1) < self._places[y.path.base, y.attribute]
        ):
            return True
        turned = Dependency(x, y).reverse()
        if turned.cause in self._candidates[turned.effect]:
            return False
        if y in self._ancestors[turned.effect]:
            self.reversed.append(turned)
            return False
        return True


def _confirm(test: RegressionTest, task: _Task) -> tuple[list[Trial], list[Trial]]:
    return Confirmation(test, task.screen, task.level).run(task.proposed, task.allowed)
