"""Which learned arrows hold whatever is hidden, by orientation/ancestry.lp."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from trcd_asp.errors import TimeLimitError
from trcd_asp.learning.directions import Orientation
from trcd_asp.learning.marks_facts import Clue
from trcd_asp.learning.marks_witnesses import is_lifelong
from trcd_asp.learning.records import CAUSE, POSSIBLY_CONFOUNDED, SUSPECT, Fact
from trcd_asp.model.knowledge import Influence, Knowledge, attribute_term, claim_terms
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.orientation.arrows import pattern_input
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import Term, term

TOLERANCE = 10
"""A mark must hold in every account of the facts that gives up less than this much more than the best."""

MOST_FACTS = 6
"""So many facts are kept behind each mark."""

MOST_EXACT = 50
"""With more same-time edges than this, ancestry is followed along short chains only."""

_OPTIONS = ("--opt-strategy=usc,oll,disjoint", "--heuristic=Domain")


def marked(orientation: Orientation, model: Model, clues: Sequence[Clue], time_limit: float) -> Orientation:
    """The same edges, with a mark on each arrow. Past the time limit, all are possibly confounded."""
    arrows = {pair: edge for pair, edge in orientation.edges.items() if edge.oriented}
    if not arrows:
        return orientation
    readings = sorted(reading for each in model.dependencies for reading in each.readings)
    numbers = {reading: number for number, reading in enumerate(readings)}
    claims = {term(kind, numbers[edge.dependency]) for edge in arrows.values() for kind in (CAUSE, SUSPECT)}
    proved, deadline = set(), time.monotonic() + time_limit
    try:
        proved = _proved(_program(model, numbers, clues, claims), claims, deadline)
    except TimeLimitError:
        orientation = replace(orientation, timed_out=True)

    by_cause = defaultdict[Variable, list[Clue]](list)
    for clue in sorted(clues, key=lambda clue: -clue.weight):
        by_cause[clue.reading.cause.owner].append(clue)
    for pair, edge in arrows.items():
        arrow = edge.dependency
        mark = next(
            (kind for kind in (SUSPECT, CAUSE) if term(kind, numbers[arrow]) in proved), POSSIBLY_CONFOUNDED
        )
        arrows[pair] = edge._replace(mark=mark, mark_facts=_behind(arrow, mark, by_cause, model.knowledge))
    return replace(orientation, edges={**orientation.edges, **arrows})


def _program(
    model: Model, numbers: Mapping[Dependency, int], clues: Sequence[Clue], claims: Iterable[Term]
) -> Program:
    encodings, facts = pattern_input(model)
    facts += [
        *model.knowledge.facts(),
        term("tolerance", TOLERANCE),
        *(term("claim", each) for each in sorted(claims)),
    ]
    facts += [Term("short_chains")] * (sum(not each.lagged for each in model.dependencies) > MOST_EXACT)
    for reading, number in numbers.items():
        cause, effect, lag, path = claim_terms(reading)
        facts.append(term("reading", number, cause, lag, effect, path))
    lifelong = (each for each in sorted(model.schema.attributes) if is_lifelong(model.schema, each))
    facts += [term("one_value", attribute_term(each)) for each in lifelong]
    for index, clue in enumerate(clues):
        if clue.weight:
            facts += _stated(index, clue, numbers[clue.reading])
    return Program(["orientation/ancestry", *encodings], facts, ["denied/1", "gives_up/2"])


def _stated(index: int, clue: Clue, reading: int) -> Iterator[Term]:
    yield term("opens" if clue.kind == "opens" else "screens", index, reading, clue.weight)
    yield from (term("beside", index, attribute_term(each), each.path.lag) for each in clue.beside)
    if not any(step.role for each in (clue.reading.cause, *clue.beside) for step in each.path.steps):
        yield term("single", index)


def _proved(program: Program, claims: Collection[Term], deadline: float) -> set[Term]:
    """The claims that no account within the tolerance of the best denies."""
    grounding = Grounding(program, _OPTIONS)
    switches = grounding.literals("guarded", 1)

    def best(guarded: Collection[Term]) -> Iterator[tuple[int, list[Term]]]:
        assumptions = [literal if claim in guarded else -literal for (claim,), literal in switches.items()]
        with closing(grounding.answers(assumptions, time_limit=deadline - time.monotonic())) as answers:
            for answer in answers:
                yield (
                    sum(weight for _, weight in answer["gives_up"]),
                    [claim for (claim,) in answer["denied"]],
                )

    bound, firm = min(cost for cost, _ in best(())) + TOLERANCE, {*claims}
    while denied := next((denied for cost, denied in best(firm) if denied and cost < bound), None):
        firm.difference_update(denied)
    return firm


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
