"""The paths and candidate dependencies within a hop threshold and a lag."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse
from math import inf
from typing import NamedTuple

from trcd_asp.errors import InputError, LimitError, require_count
from trcd_asp.model.facts import idle_encodings, read_dependency, read_path, read_variable, schema_facts
from trcd_asp.model.notation import DEEPEST_LAG, LONGEST_PATH
from trcd_asp.model.paths import Path, Variable
from trcd_asp.model.schema import Participant, Schema
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import term

MOST_VARIABLES = 200_000
MOST_CANDIDATES = 5_000_000
_FEW_VARIABLES = 2_000

Candidates = dict[Variable, tuple[Variable, ...]]
"""For each canonical variable, its possible causes, shortest path first."""

_Links = tuple[tuple[str, tuple[Participant, ...], bool], ...]
"""Each relationship, its roles and whether it is symmetric."""


def candidates(schema: Schema, hops: int, lag: int) -> Candidates:
    """The dependencies within these bounds whose paths visit one past time."""
    count = require_size(schema, schema.items, hops, lag)
    facts = schema_facts(schema) + [term("explore", item, hops, lag) for item in schema.items]
    program = Program(
        ["model/candidates"],
        facts,
        idle=idle_encodings(schema, lag),
        small=count <= _FEW_VARIABLES,
        wanted=("potential_cause", "ruled_out"),
    )
    grounding = Grounding(program)
    ruled_out: dict[Variable, set[Variable]] = {}
    for *dependency, _ in grounding.facts("ruled_out", 4):
        cause, effect = read_dependency(*dependency)
        ruled_out.setdefault(effect, set()).add(cause)
    causes: dict[str, list[Variable]] = {item: [] for item in schema.items}
    variables = (read_variable(*atom) for atom in grounding.facts("potential_cause", 2))
    for variable in sorted(variables, key=lambda variable: (variable.path.hops, variable)):
        causes[variable.path.base].append(variable)
    return {
        effect: tuple(filterfalse(ruled_out.get(effect, set()).__contains__, causes[effect.path.base]))
        for effect in sorted(schema.attributes)
    }


def peer_paths(schema: Schema, hops: int) -> list[Path]:
    """The same-time paths from an item to its other instances, shortest first."""
    if not schema.relationships:
        return []
    facts = schema_facts(schema) + [term("explore", item, hops, 0) for item in schema.items]
    grounding = Grounding(Program(["model/candidates"], facts, idle=idle_encodings(schema, 0)))
    ruled_out = grounding.facts("ruled_out", 4)
    paths = {read_path(path) for path, _, _, reason in ruled_out if reason.name == "own_cause"}
    return sorted((path for path in paths if path.hops), key=lambda path: (path.hops, path))


def require_bounds(hops: int | None, lag: int | None) -> None:
    """Refuse bounds that cannot be honoured. None is a bound that is left to its default."""
    if hops is not None:
        require_count("hops", hops)
    if lag is not None:
        require_count("lag", lag)
        if lag > DEEPEST_LAG:
            raise LimitError(f"lag may be at most {DEEPEST_LAG:,}, not {lag:,}")
        if lag and hops == 0:
            raise InputError(f"lag {lag} needs hops of at least 1, since going back in time is one hop")


def require_size(schema: Schema, bases: Iterable[str], hops: int, lag: int, *, effects: float = inf) -> int:
    """Refuse, before any grounding, bounds that would give too many variables, or pairs of cause and effect.

    A program that pairs a variable with only some attributes says with how many `effects`. Returns an upper
    estimate of the variables.
    """
    require_bounds(hops, lag)
    variables, pairs = 0, 0.0
    for base in bases:
        for count in variables_by_length(schema, base, hops, lag):
            variables += count
            pairs += count * min(len(schema[base].attributes), effects)
            if variables > MOST_VARIABLES or pairs > MOST_CANDIDATES:
                raise LimitError(
                    f"paths of up to {hops} hops at lag {lag} give over {MOST_VARIABLES:,} variables or "
                    f"{MOST_CANDIDATES:,} candidate dependencies; lower hops or lag, or name fewer attributes"
                )
    return variables


def variables_by_length(
    schema: Schema, base: str, hops: int, lag: int, waypoints: int = 0, *, present: bool = False
) -> Iterator[int]:
    """An upper estimate of what model/paths.lp explores, from counting walks, which needs no list of them.

    With `present`, only the variables that end at the base item's time or at a waypoint count.
    """
    links = tuple((item.name, item.roles, item.symmetric) for item in schema.relationships)
    widths = {name: max(len(item.attributes), 1) for name, item in schema.items.items()}
    for length in range(hops + 1):
        if not (walks := _walks(links, base, length, lag, waypoints)):
            return
        if length > LONGEST_PATH:
            raise LimitError(f"a path may have at most {LONGEST_PATH} hops; lower hops")
        yield sum(count * widths[walk.item] for walk, count in walks.items() if not (present and walk.there))


class _Walk(NamedTuple):
    """What decides how a walk on the schema may go on."""

    item: str
    left: str = ""
    role: str = ""
    """With `left`, its last step."""
    chosen: bool = False
    """Whether it has chosen its one past time."""
    there: bool = False
    """Whether it is at that time, and not at the present or a waypoint."""


@lru_cache(maxsize=1024)
def _walks(links: _Links, base: str, length: int, lag: int, waypoints: int) -> Counter[_Walk]:
    """How many there are of this length. Each estimate of a graph's size asks again."""
    if not length:
        return Counter({_Walk(base): 1})
    moves = defaultdict(list)
    for relationship, roles, symmetric in links:
        for role, entity, many in roles:
            moves[relationship].append((entity, role, symmetric))
            moves[entity].append((relationship, role, many))
    walks = Counter[_Walk]()
    for walk, count in _walks(links, base, length - 1, lag, waypoints).items():
        for target, role, many in moves[walk.item]:
            if many or (target, role) != (walk.left, walk.role):
                walks[_Walk(target, walk.item, role, walk.chosen, walk.there)] += count
        for onward, ways in _jumps(walk, lag, waypoints):
            if ways:
                walks[onward] += count * ways
    return walks


def _jumps(walk: _Walk, lag: int, waypoints: int) -> Iterator[tuple[_Walk, int]]:
    """Where a jump in time may take the walk, and in how many ways."""
    if walk.left != walk.item:
        yield _Walk(walk.item, walk.item, chosen=walk.chosen), waypoints + walk.there
        if not walk.there:
            yield _Walk(walk.item, walk.item, chosen=True, there=True), 1 if walk.chosen else lag - waypoints
