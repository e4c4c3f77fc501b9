"""Which learned arrows no hidden common cause explains, by orientation/ancestry.lp."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from math import inf

from trcd_asp.errors import TimeLimitError
from trcd_asp.learning.directions import Orientation
from trcd_asp.learning.marks_facts import Clue
from trcd_asp.learning.marks_witnesses import lifelong_attributes
from trcd_asp.model.knowledge import Influence, Knowledge, attribute_term, claim_terms
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.orientation.arrows import pattern_input
from trcd_asp.results.records import CAUSE, POSSIBLY_CONFOUNDED, SUSPECT, Fact
from trcd_asp.solver.grounding import Grounding, TooHard
from trcd_asp.solver.program import FEW_FACTS, Program
from trcd_asp.solver.rivals import OPTIONS, Rivals
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.stats.settings import CONFLICTS, MARK_MARGIN

MOST_FACTS = 6
"""So many facts are kept to explain each mark."""


def marked(orientation: Orientation, model: Model, clues: Sequence[Clue], time_limit: float) -> Orientation:
    """The same edges, with a mark on each arrow. Past the time limit, all are possibly confounded."""
    arrows = {pair: edge for pair, edge in orientation.edges.items() if edge.oriented}
    if not arrows:
        return orientation
    readings = sorted(reading for each in model.dependencies for reading in each.readings)
    numbers = {reading: number for number, reading in enumerate(readings)}
    drawn, deadline = [numbers[edge.dependency] for edge in arrows.values()], time.monotonic() + time_limit
    proved = {(number, AspTerm(mark)) for number in drawn for mark in (CAUSE, SUSPECT)}
    try:
        proved -= _denied(partial(_program, model, numbers, drawn), clues, deadline)
    except TimeLimitError:
        orientation, proved = replace(orientation, timed_out=True), set()

    by_cause = defaultdict[Variable, list[Clue]](list)
    for clue in sorted(clues, key=lambda clue: -clue.weight):
        by_cause[clue.reading.cause.owner].append(clue)
    for pair, edge in arrows.items():
        arrow = edge.dependency
        mark = next(
            (kind for kind in (SUSPECT, CAUSE) if (numbers[arrow], AspTerm(kind)) in proved),
            POSSIBLY_CONFOUNDED,
        )
        arrows[pair] = edge._replace(mark=mark, mark_facts=_behind(arrow, mark, by_cause, model.knowledge))
    return replace(orientation, edges={**orientation.edges, **arrows})


def _program(
    model: Model, numbers: Mapping[Dependency, int], drawn: Iterable[int], clues: Sequence[Clue]
) -> Program:
    lifelong = sorted(lifelong_attributes(model.schema))
    # Otherwise only time imposes a direction, and no reading goes against that.
    encodings, facts = pattern_input(model) if lifelong or model.knowledge else ([], [])
    facts += [*model.knowledge.facts(), term("tolerance", MARK_MARGIN)]
    facts += [term("drawn", number) for number in sorted(drawn)]
    # Any two same-time edges may form a chain, and the solver must be able to try each pair.
    if sum(not each.lagged for each in model.dependencies) ** 2 > CONFLICTS:
        facts.append(AspTerm("short_chains"))
    for reading, number in numbers.items():
        cause, effect, lag, path = claim_terms(reading)
        facts.append(term("reading", number, cause, lag, effect, path))
    facts += [term("one_value", attribute_term(each)) for each in lifelong]
    facts += _stated(clues, numbers, dated=not lifelong)
    return Program(
        ["orientation/ancestry", *encodings],
        facts,
        small=len(facts) <= FEW_FACTS,
        wanted=("denied", "gives_up"),
    )


def _stated(clues: Sequence[Clue], numbers: Mapping[Dependency, int], dated: bool) -> Iterator[AspTerm]:
    """Clues that say the same are one fact. If all is `dated`, what precedes a cause makes no difference."""
    place = cache(lambda variable: (attribute_term(variable), variable.path.lag))
    linked = cache(lambda variable: variable.path.linked)
    weights = Counter[tuple[bool, int, frozenset[tuple[tuple[str, str], int]] | None]]()
    for kind, reading, _, weight, beside in clues:
        if weight:
            opens, oldest = kind == "opens", reading.cause.path.lag if dated else inf
            plural = opens and any(map(linked, (reading.cause, *beside)))
            places = None if plural else frozenset([each for each in map(place, beside) if each[1] <= oldest])
            weights[opens, numbers[reading], places] += weight
    for index, ((opens, number, places), weight) in enumerate(weights.items()):
        yield AspTerm("opens" if opens else "screens", (index, number, weight))
        if places is None:
            yield term("plural", index)
        yield from (AspTerm("beside", (index, *each)) for each in sorted(places or ()))


def _denied(
    program: Callable[[Sequence[Clue]], Program], clues: Sequence[Clue], deadline: float
) -> set[tuple[int, AspTerm]]:
    """Each reading and mark that some account within the tolerance of the best denies.

    Where many facts conflict, light ones make the proof very hard. Weights are then rounded down.
    """
    step = 2
    while any(clue.weight for clue in clues):
        with suppress(TooHard):
            return _rivals_deny(program(clues), deadline, CONFLICTS)
        clues, step = [clue._replace(weight=clue.weight // step * step) for clue in clues], 2 * step
    return _rivals_deny(program(clues), deadline, None)


def _rivals_deny(program: Program, deadline: float, effort: int | None) -> set[tuple[int, AspTerm]]:
    grounding = Grounding(program, OPTIONS)
    denials = grounding.literals("denied", 2)
    losses = {literal: weight for (_, weight), literal in grounding.literals("gives_up", 2).items()}
    rivals = Rivals(grounding, losses, denials.values(), deadline, effort=effort)
    rivals.search()
    return {claim for claim, literal in denials.items() if literal not in rivals.open}


def _behind(
    arrow: Dependency, mark: str, by_cause: Mapping[Variable, list[Clue]], knowledge: Knowledge
) -> tuple[Fact, ...]:
    """An arrow's own facts, heaviest first, then those that say what else its cause affects."""
    if mark == CAUSE and (arrow in knowledge.required or Influence.of(arrow) in knowledge.required):
        return (Fact("background knowledge says that it is a cause", ()),)
    about = by_cause.get(arrow.cause.owner, [])
    clues = [clue for clue in about if clue.reading == arrow]
    if mark == SUSPECT and not arrow.lagged:
        clues += [clue for clue in by_cause.get(arrow.effect, []) if clue.reading == arrow.reverse()]
    if mark != POSSIBLY_CONFOUNDED:
        others = (clue for clue in about if clue.reading != arrow and clue.weight)
        clues += sorted(others, key=lambda clue: clue.kind != "opens")
    return tuple(Fact(str(clue), clue.trials) for clue in clues[:MOST_FACTS])
