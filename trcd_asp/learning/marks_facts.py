"""What tests say about ancestry. Under faithfulness, each fact holds whatever is hidden.

A witness W of the edge from X to Y is tested against Y without X and with it. If only X makes them
independent, X screens; if only X makes them dependent, it opens a path. These are the minimal independences
and dependences of Claassen and Heskes (2011), weighed as in Magliacane, Claassen and Mooij (2016).
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from trcd_asp.citests.protocol import IndependenceTest, Question, SearchingTest, Trial
from trcd_asp.learning.adjacencies import Adjacencies
from trcd_asp.learning.asking import ask_all
from trcd_asp.learning.colliders import surprise
from trcd_asp.learning.marks_witnesses import EdgeWitness, witnesses
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable, own_path, short
from trcd_asp.stats.settings import MARK_MARGIN, SEPARATED
from trcd_asp.support.parallel import Workers

_Contrast = tuple[Question, Question]
"""Without and with the cause."""
_Ask = Callable[[Iterable[Question]], Mapping[Question, Trial]]
_Causes = Mapping[Variable, Collection[Variable]]

HEAVIEST = 2 * MARK_MARGIN
"""Such a fact proves a mark even at half weight. More would let one misfit on many rows outweigh all."""

_STATEMENTS = {
    "screens": "{x} screens {witness} from {y}, so it affects one of {{{beside}}}",
    "exogenous": "{x} is exogenous and predicts {y}, so it affects one of {{{beside}}}",
    "opens": "{x} joins {witness} to {y} when given, so it affects none of {{{beside}}}",
    "leaks": "{witness} still predicts {y} given {x}, so {x} counts as screening nothing from {y}",
    "noisy": "{x} looks like a noisy reading of something slower, which may be what affects {y}",
    "sorted": "the links to {x} may be sorted on {y}, so that the two go together without any effect",
}


class Clue(NamedTuple):
    """A fact about the cause of one reading. One of the last three kinds only says why facts were dropped."""

    kind: Literal["screens", "exogenous", "opens", "leaks", "noisy", "sorted"]
    reading: Dependency
    trials: tuple[Trial, ...] = ()
    weight: int = 0
    beside: tuple[Variable, ...] = ()
    """The other variables of its tests, the witness first."""

    def __str__(self) -> str:
        x, y = map(short, self.reading)
        beside = [*map(short, self.beside)]
        said = _STATEMENTS[self.kind].format(x=x, y=y, witness="".join(beside[:1]), beside=", ".join(beside))
        return (
            f"{said} (weight {self.weight})" if self.weight and not self.trials[0].outcome.certain else said
        )


def gather(
    test: IndependenceTest, model: Model, adjacencies: Adjacencies, known: Iterable[Trial], workers: Workers
) -> list[Clue]:
    """Test each witness against the effect, given its other causes, without and with the edge's cause.

    The questions go in a few batches, without those that are `known`.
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
    return _discounted(_despite_noise(ask, _narrowed(ask, clues), causes), model) + [
        Clue("exogenous", Dependency(trial.x, trial.y), (trial,), HEAVIEST, (trial.y, *trial.given))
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
        and given.outcome.dependent(SEPARATED / len(trials))
        and _fading(given, bare) < 0  # no regression fits real tables exactly, so a faint leak is none
    ]
    for bare, given in trials:
        if weight := _weight(bare, given):
            yield Clue("opens", reading, (bare, given), weight, _beside(bare))
        elif not leaks and (weight := _weight(given, bare)):
            yield Clue("screens", reading, (given, bare), weight, _beside(bare))
    for trial in leaks[:1]:
        yield Clue("leaks", reading, (trial,), beside=(trial.x,))


def _narrowed(ask: _Ask, clues: Sequence[Clue]) -> list[Clue]:
    """Screening says more if no other given variable could be an effect of the cause, so try it without."""
    strong = (clue for clue in clues if clue.kind == "screens" and clue.weight >= MARK_MARGIN)
    heaviest = {clue.reading: clue for clue in sorted(strong, key=lambda clue: _fading(*clue.trials))}
    contrasts = {
        clue: _contrasts([clue.beside[0]], reading, _earlier(clue.trials[1].given, reading))[0]
        for reading, clue in heaviest.items()
    }
    answers, narrowed = ask(chain(*contrasts.values())), {}
    for clue, both in contrasts.items():
        bare, given = map(answers.__getitem__, both)
        if (weight := min(_weight(given, bare), clue.weight)) >= MARK_MARGIN:
            narrowed[clue] = Clue("screens", clue.reading, (given, bare), weight, _beside(bare))
    return [narrowed.get(clue, clue) for clue in clues]


def _despite_noise(ask: _Ask, clues: Sequence[Clue], causes: _Causes) -> list[Clue]:
    """A close reading of a hidden series screens nearly as well as the series would.

    Its noise shows in its own past: X(t-2) keeps a share of its slope on X, given X(t-1). If only the hidden
    series affected Y, a witness would keep that share too. So a screening counts only if it rules that out.
    """
    screenings = [
        clue
        for clue in clues
        if clue.kind == "screens" and clue.reading.cause.owner != clue.reading.effect
        if all(trial.outcome.slope for trial in clue.trials)
    ]
    contrasts = {}
    for clue in screenings:
        x, y = clue.reading.cause.owner, clue.reading.effect
        if any(each.path.lag for each in causes[x]):
            last, earlier = (Variable(own_path(x.path.base, lag), x.attribute) for lag in (1, 2))
            # Y may be a second reading, which would hide the noise.
            others = [z for z in causes[x] if z.owner != y and (z.owner != x or z.path.linked)]
            (contrasts[clue],) = _contrasts([earlier], Dependency(last, x), others)
    answers, noisy = ask(chain(*contrasts.values())), {}
    for clue, both in contrasts.items():
        bare, given = map(answers.__getitem__, both)
        one_sided = given.outcome.dependent(2 * SEPARATED) and given.outcome.sign == bare.outcome.sign
        if one_sided and given.outcome.slope and bare.outcome.slope:
            least_noise, most_leak = _kept_shares(given, bare)[0], _kept_shares(*clue.trials)[1]
            if most_leak > least_noise:
                noisy[clue] = Clue("noisy", clue.reading, (given, bare))
    return [*dict.fromkeys(noisy.get(clue, clue) for clue in clues)]


def _kept_shares(given: Trial, bare: Trial) -> list[float]:
    """The ends of the interval for the share of its slope that a witness keeps."""
    assert given.outcome.slope and bare.outcome.slope
    return sorted(end / (bare.outcome.slope.estimate or math.inf) for end in given.outcome.slope[1:])


def _discounted(clues: Sequence[Clue], model: Model) -> list[Clue]:
    """Screening counts half where a hidden cause shows: by a leak, or as an attribute that acts twice."""
    arrows, times = {*model.dependencies}, Counter((x.owner, y) for x, y in model.dependencies)
    doubted = {y for (_, y), count in times.items() if count > 1}
    doubted |= {clue.reading.effect for clue in clues if clue.kind == "leaks" and clue.reading in arrows}
    return [
        clue._replace(weight=math.ceil(clue.weight / 2))
        if clue.kind == "screens" and clue.reading.effect in doubted
        else clue
        for clue in clues
    ]


def _beside(bare: Trial) -> tuple[Variable, ...]:
    return bare.x, bare.y, *bare.given


def _weight(apart: Trial, joined: Trial) -> int:
    """How firmly the first test finds independence, and the second dependence; 0 if they do not."""
    if not apart.outcome.independent(SEPARATED) or apart.outcome.reason:
        return 0
    return round(min(max(_fading(apart, joined), 0), HEAVIEST))


def _fading(apart: Trial, joined: Trial) -> float:
    """The log likelihood ratio for the first test's z-score having a mean of 0, and not the second's z-score.

    It is positive once the z-score has halved, and 0 where either question is untestable.
    """
    if apart.outcome.p_value is None or joined.outcome.p_value is None:
        return 0
    slight, marked = surprise(apart.outcome.p_value), surprise(joined.outcome.p_value)
    return marked - 2 * math.sqrt(marked * slight)
