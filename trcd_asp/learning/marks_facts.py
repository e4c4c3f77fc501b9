"""What tests say about ancestry. Under faithfulness, each fact holds whatever is hidden."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from trcd_asp.citests.protocol import IndependenceTest, Question, SearchingTest, Trial
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.asking import ask_all
from trcd_asp.learning.colliders import surprise
from trcd_asp.learning.marks_witnesses import EdgeWitness, witnesses
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.support.parallel import Workers

_Contrast = tuple[Question, Question]
"""Without and with the cause."""
_Ask = Callable[[Iterable[Question]], Mapping[Question, Trial]]

LEVEL = 0.05
"""A witness is independent above this p-value. Shared among an edge's witnesses, it finds those that leak."""

CONTRAST = 4
"""A fact needs one statistic to be so many times the other. A witness whose statistic falls that far is no
leak either, since no regression fits real tables exactly."""

LIGHTEST, HEAVIEST = 2, 40

STRONG = 15
"""From this weight on, screening is tried again with fewer given variables."""


class Clue(NamedTuple):
    """A fact about the cause of one reading."""

    kind: Literal["screens", "exogenous", "opens", "leaks"]
    reading: Dependency
    beside: tuple[Variable, ...]
    """The other variables of its tests."""
    weight: int
    trials: tuple[Trial, ...]

    def __str__(self) -> str:
        x, y, witness = map(short, (*self.reading, self.trials[0].x))
        others = ", ".join(map(short, self.beside))
        if self.kind == "leaks":
            return f"{witness} still predicts {y} given {x}, so {x} counts as screening nothing from {y}"
        said = {
            "screens": f"{x} screens {witness} from {y}, so it affects one of",
            "exogenous": f"{x} is exogenous and predicts {y}, so it affects one of",
            "opens": f"{x} joins {witness} to {y} when given, so it affects none of",
        }
        weighed = "" if self.trials[0].outcome.certain else f" (weight {self.weight})"
        return f"{said[self.kind]} {{{others}}}{weighed}"


def gather(
    test: IndependenceTest, model: Model, adjacencies: Adjacencies, known: Iterable[Trial], workers: Workers
) -> list[Clue]:
    """Test each witness against the effect, given its other causes, without and with the edge's cause.

    The questions go in two batches, without those that are `known`.
    """
    answers: dict[Question, Trial] = {trial[:3]: trial for trial in known}

    def ask(questions: Iterable[Question]) -> Mapping[Question, Trial]:
        answers.update(ask_all(test, (each for each in questions if each not in answers), workers))
        return answers

    causes = defaultdict[Variable, set[Variable]](set)
    for x, y in model.dependencies:
        causes[y].add(x)
    found = witnesses(model, adjacencies.kept)
    contrasts = {
        reading: _contrasts([each.variable for each in some], reading, causes[reading.effect])
        for reading, some in found.items()
        if some
    }
    # The other causes may carry the whole effect, or hide it in their noise, so both ways are tried.
    exogenous = {
        (y, (*sorted(given),), x)
        for x, y in model.dependencies
        if x.owner in model.knowledge.exogenous
        for given in ((), causes[y] - {x})
    }
    questions = [(x, y, given) for y, given, x in sorted(exogenous)]
    # An oracle may build a deeper graph for each batch of old witnesses, so it gets them all at once.
    searching = isinstance(test, SearchingTest)
    ahead = [
        _contrasts([each.variable for each in some], reading, _earlier(causes[reading.effect], reading))
        for reading, some in found.items()
        if searching and reading.lagged
    ]
    ask(chain(questions, *chain(*contrasts.values(), *ahead)))
    clues = [
        clue
        for reading, some in contrasts.items()
        for clue in _clues(reading, found[reading], [(answers[bare], answers[given]) for bare, given in some])
    ]
    return _discounted(_narrowed(ask, clues), model) + [
        Clue("exogenous", Dependency(trial.x, trial.y), (trial.y, *trial.given), HEAVIEST, (trial,))
        for trial in map(answers.__getitem__, questions)
        if trial.outcome.dependent(adjacencies.levels[trial.y.path.base])
    ]


def _contrasts(
    variables: Iterable[Variable], reading: Dependency, others: Iterable[Variable]
) -> list[_Contrast]:
    x, y = reading
    given = (*sorted({*others, x}),)
    bare = tuple(each for each in given if each != x)
    return [((witness, y, bare), (witness, y, given)) for witness in variables]


def _earlier(others: Iterable[Variable], reading: Dependency) -> list[Variable]:
    return [each for each in others if each.path.lag > reading.cause.path.lag]


def _clues(
    reading: Dependency, asked: Sequence[EdgeWitness], trials: Sequence[tuple[Trial, Trial]]
) -> Iterator[Clue]:
    """If one witness should have been screened off and is not, the others may be by accident."""
    leaks = [
        given
        for witness, (bare, given) in zip(asked, trials, strict=True)
        if witness.upstream
        and not given.outcome.certain
        and given.outcome.dependent(LEVEL / len(trials))
        and CONTRAST * surprise(given.outcome.p_value or 0) > surprise(bare.outcome.p_value or 0)
    ]
    for bare, given in trials:
        if weight := _weight(bare, given):
            yield Clue("opens", reading, _beside(bare), weight, (bare, given))
        elif not leaks and (weight := _weight(given, bare)):
            yield Clue("screens", reading, _beside(bare), weight, (given, bare))
    for trial in leaks[:1]:
        yield Clue("leaks", reading, (), 0, (trial,))


def _narrowed(ask: _Ask, clues: Sequence[Clue]) -> list[Clue]:
    """Screening says more if no other given variable could be an effect of the cause, so try it without."""
    strong = [index for index, clue in enumerate(clues) if clue.kind == "screens" and clue.weight >= STRONG]
    heaviest = {
        clues[index].reading: index for index in sorted(strong, key=lambda index: clues[index].weight)
    }
    contrasts = {}
    for reading, index in heaviest.items():
        bare = clues[index].trials[1]
        if len(earlier := _earlier(bare.given, reading)) < len(bare.given):
            (contrasts[index],) = _contrasts([bare.x], reading, earlier)
    answers, narrowed = ask(chain(*contrasts.values())), [*clues]
    for index, both in contrasts.items():
        clue, (bare, given) = clues[index], map(answers.__getitem__, both)
        if (weight := _weight(given, bare)) >= STRONG:
            narrowed[index] = Clue(
                "screens", clue.reading, _beside(bare), min(weight, clue.weight), (given, bare)
            )
    return narrowed


def _discounted(clues: Sequence[Clue], model: Model) -> list[Clue]:
    """Screening counts half where it is most often an accident."""
    # A leak, or one attribute that acts twice, is how a hidden cause shows in an effect.
    arrows, times = {*model.dependencies}, Counter((x.owner, y) for x, y in model.dependencies)
    doubted = {y for (_, y), count in times.items() if count > 1}
    doubted |= {clue.reading.effect for clue in clues if clue.kind == "leaks" and clue.reading in arrows}
    # Two ways from a witness to the effect may cancel, and one such independence then gives several facts.
    ends = {
        index: frozenset(clue.trials[0][:2])
        for index, clue in enumerate(clues)
        if clue.kind == "screens" and clue.trials[0].x.path.lag == clue.reading.cause.path.lag
    }
    uses = Counter[object](ends.values())
    return [
        clue._replace(weight=round(clue.weight / 2))
        if clue.kind == "screens" and (clue.reading.effect in doubted or uses[ends.get(index)] > 1)
        else clue
        for index, clue in enumerate(clues)
    ]


def _beside(bare: Trial) -> tuple[Variable, ...]:
    return bare.x, bare.y, *bare.given


def _weight(apart: Trial, joined: Trial) -> int:
    """How firmly the first test finds independence, and the second dependence; 0 if they do not."""
    high, low = apart.outcome.p_value, joined.outcome.p_value
    if high is None or low is None or high <= max(LEVEL, low) or apart.outcome.reason:
        return 0
    slight, marked = surprise(high), surprise(low)
    firm = marked - slight >= LIGHTEST and CONTRAST * slight < marked
    return round(min(marked - slight, HEAVIEST)) if firm else 0
