"""The test's verdict on the causes that the score proposes.

With k edges kept among m candidates, each must pass at the level alpha k / m (Benjamini and Hochberg 1995).
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from trcd_asp.citests.protocol import IndependenceTest, Question, Trial
from trcd_asp.citests.regression import RegressionTest
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.asking import ask, ask_all, spread
from trcd_asp.learning.held import describe_context
from trcd_asp.learning.pc import Neighbours, neighbours_in
from trcd_asp.learning.score import ScoreSearch
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.stats.criterion import Chosen
from trcd_asp.stats.settings import KEPT_ROWS, NEAR, SEPARATED
from trcd_asp.support.parallel import Workers

_Given = Mapping[Variable, Sequence[Variable]]
"""For each likely cause of one effect, from the weakest: those of the others that its test is given."""


class LikelyCandidates:
    """The proposal of a score."""

    def __init__(self, test: RegressionTest, score: ScoreSearch, alpha: float) -> None:
        self._score, self._alpha = score, alpha
        self.plausible, self.findings = score.plausible, score.findings
        self.context = describe_context(test, score)
        self._fates = Adjacencies({})
        for pair, (x, y) in score.pairs.items():
            family = score.families[y]
            if shorter := family.equations.aliases[y].get(x):
                self._fates.aliases[pair] = Dependency(shorter, y).adjacency
            elif x in family.untestable:
                self._fates.untestable[pair] = family.untestable[x]
            else:
                self._fates.unproposed.add(pair)
        self._causes: dict[Variable, list[Variable]] = {}

    def prune(self, test: IndependenceTest, workers: Workers) -> Adjacencies:
        """Test each likely cause given the others, and then look again wherever it lies in a triangle."""
        trials, level = self._step_up(test, workers)
        levels = {y.path.base: level for y in self._causes}
        kept = Adjacencies.of(trials, levels).kept
        neighbours = {y: {*xs} for y, xs in neighbours_in(kept).items()}
        for pair in sorted(kept, key=lambda pair: kept[pair].outcome.strength or 0):
            looks = (ask(test, question) for question in self._second_looks(kept[pair], neighbours))
            if separation := next((each for each in looks if _refutes(each, kept[pair], level)), None):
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
        readings = (
            each for pair in pairs for each in pair.readings if self._score.precedes(*each, or_self=True)
        )
        questions = [(x, y, tuple(sorted(self._given(x, y)))) for x, y in readings]
        return ask_all(test, questions, workers).values()

    def _level(self, edges: int) -> float:
        return float(f"{self._alpha * min(max(edges, 1) / max(len(self._fates.unproposed), 1), 1):.3g}")

    def _step_up(self, test: IndependenceTest, workers: Workers) -> tuple[dict[Dependency, Trial], float]:
        """Drop each effect's failing causes, until all that are left pass at the level that they allow."""
        score = self._score
        likely = sum(
            len(score.families[y].equations.variables_in(chosen)) for y, chosen in score.chosen.items()
        )
        lenient = min(NEAR * self._level(likely), max(SEPARATED, self._alpha))
        self._causes = {y: score.likely_causes(y, lenient) for y in score.families}
        trials: dict[Dependency, Trial] = {}
        unsettled = [*self._causes]
        while True:
            level = self._level(sum(map(len, self._causes.values())))
            jobs = [(y, {x: self._given(x, y) for x in self._causes[y]}) for y in unsettled]
            for found in spread(partial(_eliminate, test, level), jobs, workers, "testing"):
                for trial in found:
                    trials[Dependency(trial.x, trial.y).adjacency] = trial
                    if not trial.outcome.dependent(level):
                        self._causes[trial.y].remove(trial.x)
            level = self._level(sum(map(len, self._causes.values())))
            unsettled = [
                y
                for y, xs in self._causes.items()
                if not all(trials[Dependency(x, y).adjacency].outcome.dependent(level) for x in xs)
            ]
            if not unsettled:
                return trials, level

    def _given(self, x: Variable, y: Variable) -> list[Variable]:
        """The other causes, but for those that are often missing and have nothing to do with `x`."""
        equations = self._score.families[y].equations
        frame, gram, places = equations.frame, equations.gram, equations.places
        others = [z for z in self._causes[y] if z != x]
        if x not in places or all(frame[z].usable.all() for z in others):
            return others
        rows = frame[x].usable & frame[y].usable

        def matters(z: Variable) -> bool:
            if np.count_nonzero(frame[z].usable & rows) >= KEPT_ROWS * np.count_nonzero(rows):
                return True
            cross = gram.matrix[np.ix_(gram.columns[places[x]], gram.columns[places[z]])]
            return bool(gram.free * np.vdot(cross, cross) > equations.criterion.price(1, cross.size))

        return [*filter(matters, others)]

    def _second_looks(self, trial: Trial, neighbours: Mapping[Variable, set[Variable]]) -> Iterator[Question]:
        """The same question with a triangle's third corners given or not, where the score sees the edge fade.

        A hidden cause can make such a corner a collider, and the score sees one with missing values in part.
        And where a corner is far from normal, the order may have put a common cause after its effects.
        """
        x, y = trial.x, trial.y
        equations = self._score.families[y].equations
        thirds = {
            z
            for z in neighbours[y]
            if z != x and z in equations.places and not z.path.lag
            if x.owner in (z.owner, *(each.owner for each in neighbours[z.owner]))
        }
        given, search = {*trial.given}, equations.selection(y)
        # If a hidden cause makes a corner a collider, the score had to give `y` all its causes as well.
        known = {(each.owner, each.path.lag) for each in (x, *given)}
        colliders = {z for z in given if all((w.owner, w.path.lag) in known for w in self._causes[z.owner])}
        abnormal = self._score.abnormal
        later = {z for z in thirds - given if not abnormal.isdisjoint([x.owner, y, z.owner])}
        thirds = {z for z in thirds if z in colliders | later or not equations.frame[z].usable.all()}

        def gain(variables: set[Variable]) -> float:
            def terms(some: set[Variable]) -> Chosen:
                own = {
                    at for at in self._score.chosen[y] if some.issuperset(equations.gram.terms[at].variables)
                }
                return Chosen(own.union(map(equations.places.__getitem__, some)))

            return search[terms(variables)].deviance - search[terms(variables | {x})].deviance

        sets = {frozenset(each) for each in [given - thirds, given | thirds, *(given ^ {z} for z in thirds)]}
        faded = sorted((gain({*each}), sorted(each)) for each in sets if each != given)
        for left, variables in faded[:1]:
            if left < gain(given):
                yield x, y, tuple(variables)


def _eliminate(test: IndependenceTest, level: float, job: tuple[Variable, _Given]) -> list[Trial]:
    """Backward elimination: the last trial of each cause. After each failure the rest are asked again."""
    y, given = job
    failed: dict[Variable, Trial] = {}
    passed: dict[Variable, Trial] = {}
    waiting = [*given]
    while waiting:
        x = waiting.pop(0)
        trial = ask(test, (x, y, tuple(sorted(z for z in given[x] if z not in failed))))
        if trial.outcome.dependent(level):
            passed[x] = trial
        else:
            failed[x] = trial
            waiting += passed
            passed = {}
    return [*failed.values(), *passed.values()]


def _refutes(second: Trial, first: Trial, level: float) -> bool:
    """Whether a second look finds independence, and would have seen an effect as large as the first found."""
    if not second.outcome.independent(max(SEPARATED, level)) or second.outcome.reason:
        return False
    if first.outcome.shape or first.outcome.slope is None or second.outcome.slope is None:
        return True
    return not second.outcome.slope.low < first.outcome.slope.estimate < second.outcome.slope.high
