"""The test's verdict on the causes that the score proposes, from both ends of each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from trcd_asp.citests.protocol import IndependenceTest, Outcome, Question, Trial
from trcd_asp.learning.adjacencies import NEAR, Adjacencies, Levels
from trcd_asp.learning.asking import ask, ask_all, ask_together, spread
from trcd_asp.learning.multiplicity import FalseDiscoveries
from trcd_asp.learning.pc import Neighbours, neighbours_in
from trcd_asp.learning.score import ScoreSearch
from trcd_asp.learning.second_looks import NO_EFFECT, second_looks
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.regression.family import Family
from trcd_asp.regression.moments import Moments
from trcd_asp.regression.stepwise import Chosen
from trcd_asp.support.parallel import Workers

LENIENT = 0.05
"""A candidate is tested if it may come near the level, but never for a higher p-value than this."""

SPARE = 3
"""Once an effect has lost this many more causes than it has left, no further one is proposed."""

NEARLY_COMPLETE = 0.8
"""A variable with values on a smaller share of the rows is held fixed only where it may explain something."""

RELATED = 6.6
"""The gain at which one cause explains another."""


class LikelyCandidates:
    """The proposal of a score."""

    def __init__(self, score: ScoreSearch, alpha: float) -> None:
        self._score = score
        self.plausible, self.findings = score.plausible, score.findings
        self._fates = Adjacencies({})
        for pair, (x, y) in score.pairs.items():
            search = score.searches[y]
            if x in search.aliases:
                self._fates.aliases[pair] = Dependency(search.aliases[x], y).adjacency
            elif x in search.untestable:
                self._fates.untestable[pair] = search.untestable[x]
            else:
                self._fates.unproposed.add(pair)
        counts = Counter(score.pairs[pair].effect.path.base for pair in self._fates.unproposed)
        rows = {y.path.base: search.family.screen.rows for y, search in score.searches.items()}
        self._rule = FalseDiscoveries(counts, rows, alpha)
        self._causes: dict[Variable, _Causes] = {}

    def prune(self, test: IndependenceTest, workers: Workers) -> Adjacencies:
        """Test each likely cause given the others, and then look again wherever it lies in a triangle."""
        trials, levels = self._confirm(test, workers)
        kept = Adjacencies.of(trials, levels).kept
        neighbours = {y: {*xs} for y, xs in neighbours_in(kept).items()}
        families = {y: (each.family, each.chosen) for y, each in self._causes.items()}
        for pair in sorted(kept, key=lambda pair: kept[pair].outcome.strength or 0):
            looks = (ask(test, question) for question in second_looks(kept[pair], families, neighbours))
            if separation := next(
                (
                    each
                    for each in looks
                    if each.outcome.independent(max(NO_EFFECT, levels[each.y.path.base]))
                ),
                None,
            ):
                trials[pair] = separation
                for x, y in pair.readings:
                    neighbours[y].remove(x)
        found = Adjacencies.of(trials, levels)
        found.unproposed.update(self._fates.unproposed.difference(trials))
        found.aliases.update(each for each in self._fates.aliases.items() if each[0] not in trials)
        found.untestable.update(each for each in self._fates.untestable.items() if each[0] not in trials)
        return found

    def separate(
        self, test: IndependenceTest, pairs: Iterable[Dependency], neighbours: Neighbours, workers: Workers
    ) -> Iterable[Trial]:
        """An effect's causes should separate it from all that comes before it."""
        readings = [
            each for pair in pairs for each in pair.readings if self._score.precedes(*each, or_self=True)
        ]
        return ask_all(test, (self._causes[y].question(x) for x, y in readings), workers).values()

    def _confirm(self, test: IndependenceTest, workers: Workers) -> tuple[dict[Dependency, Trial], Levels]:
        """Drop each effect's weakest failing cause, until all that are left pass at the levels they allow."""
        likely = sum(len(search.blanket) for search in self._score.searches.values())
        lenient = {
            item: min(NEAR * level, LENIENT) for item, level in self._rule.for_doubtful(likely / 3).items()
        }
        self._causes = {
            family.effect: _Causes(family, chosen) for family, chosen in self._score.families(lenient)
        }
        trials: dict[Dependency, Trial] = {}
        answers: dict[Question, Trial] = {}
        while True:
            questions = {y: causes.questions for y, causes in self._causes.items()}
            answers |= ask_together(
                test, [each for some in questions.values() for each in some if each not in answers]
            )
            levels = self._rule.levels(
                (*each[:2], answers[each].outcome if each in answers else Outcome(1))
                for some in questions.values()
                for each in some
            )
            unasked = [
                sorted(new, key=partial(_firmness, trials))
                for some in questions.values()
                if (new := [each for each in some if each not in answers])
            ]
            for found in spread(partial(_until_one_fails, test, levels), unasked, workers, "testing"):
                answers.update((trial[:3], trial) for trial in found)
            failed = False
            for y, some in questions.items():
                known = [answers[each] for each in some if each in answers]
                trials.update((Dependency(trial.x, y).adjacency, trial) for trial in known)
                if failing := [trial for trial in known if not trial.outcome.dependent(levels[y.path.base])]:
                    weakest = max(failing, key=lambda trial: trial.outcome.p_value or 2)
                    self._causes[y], failed = (
                        self._causes[y].without(weakest.x, self._score, lenient[y.path.base]),
                        True,
                    )
            if not (failed or unasked):
                return trials, levels


def _firmness(trials: Mapping[Dependency, Trial], question: Question) -> float:
    """Each failure changes all the questions, so a cause that has passed before is asked about last."""
    earlier = trials.get(Dependency(*question[:2]).adjacency)
    return -1 if earlier is None or earlier.outcome.p_value is None else -earlier.outcome.p_value


def _until_one_fails(test: IndependenceTest, levels: Levels, questions: Iterable[Question]) -> list[Trial]:
    trials = []
    for question in questions:
        trials.append(ask(test, question))
        if not trials[-1].outcome.dependent(levels[question[1].path.base]):
            break
    return trials


@dataclass(frozen=True)
class _Causes:
    """The terms that still stand for one effect."""

    family: Family
    chosen: Chosen
    failed: tuple[Variable, ...] = ()

    @cached_property
    def questions(self) -> list[Question]:
        """Each cause given the others, the weakest first."""
        family, strengths = self.family, defaultdict[Variable, float](float)
        visible = [term for term in self.chosen if family.moments.widths[term]]
        for term, loss in family.moments.scan(visible).losses.items() if visible else ():
            for x in family.variables([term]):
                strengths[x] += round(loss, 3)
        return [*map(self.question, sorted(family.variables(self.chosen), key=strengths.__getitem__))]

    def question(self, x: Variable) -> Question:
        """`x` given the other causes, but for those that are often missing and have nothing to do with it."""
        others = [each for each in self.family.variables(self.chosen) if each != x]
        given = [each for each in others if self._share(each) >= NEARLY_COMPLETE]
        given += [each for each in others if each not in given and self._related(x, each, given)]
        return x, self.family.effect, tuple(sorted(given))

    def without(self, x: Variable, score: ScoreSearch, level: float) -> "_Causes":
        """Take a cause out, and let in any that it kept out, unless many have failed already."""
        chosen = frozenset(term for term in self.chosen if x not in self.family.variables([term]))
        if len(self.failed) < len(chosen) + SPARE:
            chosen = score.regrown(self.family, chosen, level, (*self.failed, x))
        return _Causes(self.family, chosen, (*self.failed, x))

    def _share(self, variable: Variable) -> float:
        return self.family.coverage[self.family.screen.places[variable]]

    def _related(self, x: Variable, other: Variable, given: Iterable[Variable]) -> bool:
        places = self.family.screen.places
        if x not in places:
            return True
        scan = self._incomplete[other].scan([places[each] for each in given])
        return bool(scan.gains[places[x]] > RELATED)

    @cached_property
    def _incomplete(self) -> dict[Variable, Moments]:
        """The regression of each cause that is often missing."""
        family = self.family
        rare = (each for each in family.variables(self.chosen) if self._share(each) < NEARLY_COMPLETE)
        return {each: family.moments.towards(family.screen.places[each]) for each in rare}
