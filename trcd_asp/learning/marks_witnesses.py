"""The witnesses of an edge: neighbours of its cause, as seen from its effect."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from trcd_asp.citests.protocol import Trial
from trcd_asp.learning.pc import neighbours_in
from trcd_asp.model.facts import idle_encodings, path_term, schema_facts
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, Path, Step, Variable, canonical
from trcd_asp.model.schema import Schema
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import FEW_FACTS, Program
from trcd_asp.solver.terms import term

MOST_WITNESSES = 4
"""For each reading of an edge."""


class EdgeWitness(NamedTuple):
    variable: Variable
    upstream: bool
    """Whether the best model has it as a cause of the edge's cause."""


def witnesses(model: Model, kept: Mapping[Dependency, Trial]) -> dict[Dependency, list[EdgeWitness]]:
    """For each reading, those not adjacent to its effect: earlier ones, causes, then the strongest."""
    schema, trials = model.schema, {each: kept.get(each.adjacency) for each in model.dependencies}
    strengths = {each: round((trial and trial.outcome.strength) or 0, 6) for each, trial in trials.items()}
    readings = sorted(reading for each in model.dependencies for reading in each.readings)

    lifelong = lifelong_attributes(schema)

    @cache
    def place(variable: Variable) -> tuple[str, str, int]:
        item, lag, _ = variable.path.steps[-1]
        return item, variable.attribute, 0 if variable.owner in lifelong else lag

    def ranked(y: Variable, xs: Iterable[Variable]) -> list[tuple[Variable, bool, bool]]:
        """Each neighbour, whether it is a cause, and whether it has one value for life."""

        def rank(x: Variable) -> tuple[bool, bool, float]:
            onward = Dependency(x, y)
            upstream = onward in strengths
            return not onward.lagged, not upstream, -strengths[onward if upstream else onward.reverse()]

        return [(x, (x, y) in strengths, x.owner in lifelong) for x in sorted(xs, key=rank)]

    neighbours = neighbours_in(strengths)
    taken = {y: {*map(place, xs)} for y, xs in neighbours.items()}
    onwards = {y: ranked(y, xs) for y, xs in neighbours.items()}

    def offers(x: Variable, y: Variable) -> Iterator[EdgeWitness]:
        for_life, adjacent = y in lifelong, taken[y]
        for (onward, attribute), upstream, undated in onwards.get(x.owner, ()):
            # Against one value for life a test takes the means over a life, in which nothing comes first.
            if undated or not for_life:
                for path in _joined(x.path, onward, undated):
                    if (far := Variable(path, attribute)) != y and place(far) not in adjacent:
                        yield EdgeWitness(far, upstream)

    offered = {reading: [*islice(offers(*reading), 4 * MOST_WITNESSES)] for reading in readings}
    valid = _valid(schema, {each.variable.path for some in offered.values() for each in some})
    chosen: dict[Dependency, dict[object, EdgeWitness]] = {reading: {} for reading in offered}
    for reading, some in offered.items():
        for each in some:
            if each.variable.path in valid:
                chosen[reading].setdefault(place(each.variable), each)
    return {reading: [*some.values()][:MOST_WITNESSES] for reading, some in chosen.items()}


def lifelong_attributes(schema: Schema) -> set[Variable]:
    return {canonical(item.name, name) for item in schema.items.values() for name in item.lifelong}


@lru_cache(maxsize=4096)
def _joined(first: Path, second: Path, undated: bool) -> tuple[Path, ...]:
    """One path and then the other, the shortest first, with any part of a way there and back left out.

    If they are `undated`, so is a last step in time.
    """
    near, far = [*first.steps], [step._replace(lag=step.lag + first.lag) for step in second.steps]
    ways = [_tidied([*near, *far[1:]])]
    while min(len(near), len(far)) > 1 and (*near[-2][:2], near[-1].role) == far[1]:
        near, far = near[:-1], far[1:]
        ways.append(_tidied([*near, *far[1:]]))
    return tuple(
        Path(way.steps[:-1]) if undated and way.hops and not way.steps[-1].role else way for way in ways[::-1]
    )


def _tidied(steps: list[Step]) -> Path:
    """Two jumps in a row are one, and a jump that leads nowhere is none."""
    kept = steps[:1]
    for step in steps[1:]:
        if not step.role and not kept[-1].role and len(kept) > 1:
            kept.pop()
        if step.role or step.lag != kept[-1].lag:
            kept.append(step)
    return Path(tuple(kept))


def _valid(schema: Schema, paths: set[Path]) -> set[Path]:
    """A path that crosses no link is always valid."""
    linked = {path_term(path): path for path in sorted(paths) if any(step.role for step in path.steps)}
    if not linked:
        return paths
    facts = [*schema_facts(schema), *(term("named_path", each) for each in linked)]
    idle = idle_encodings(schema, max(path.depth for path in paths))
    program = Program(["model/paths"], facts, idle=idle, small=len(facts) <= FEW_FACTS, wanted=("path",))
    derived = {path for path, *_ in Grounding(program).facts("path", 5)}
    return paths - {path for each, path in linked.items() if each not in derived}
