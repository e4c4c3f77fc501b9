"""The paths and candidate dependencies within a hop threshold and a lag."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse

from trcd_asp.errors import LimitError, require_count
from trcd_asp.model.facts import idle_encodings, read_dependency, read_variable, schema_facts
from trcd_asp.model.notation import LONGEST_PATH
from trcd_asp.model.paths import Variable
from trcd_asp.model.schema import Schema
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import term

MOST_VARIABLES = 200_000
MOST_CANDIDATES = 5_000_000

Candidates = dict[Variable, tuple[Variable, ...]]
"""For each canonical variable, its possible causes, shortest path first."""


def candidates(schema: Schema, hops: int, lag: int) -> Candidates:
    """Every dependency that a model within these bounds may hold."""
    require_size(schema, schema.items, hops, lag)
    facts = schema_facts(schema) + [term("explore", item, hops, lag) for item in schema.items]
    grounding = Grounding(Program(["candidates"], facts, idle=idle_encodings(schema, lag)))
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


def require_size(schema: Schema, bases: Iterable[str], hops: int, lag: int) -> None:
    """Refuse, before any grounding, bounds that would give too many variables."""
    require_count("hops", hops)
    require_count("lag", lag)
    variables = pairs = 0
    for base in bases:
        for count in variables_by_length(schema, base, hops, lag):
            variables += count
            pairs += count * len(schema[base].attributes)
            if variables > MOST_VARIABLES or pairs > MOST_CANDIDATES:
                raise LimitError(
                    f"paths of up to {hops} hops at lag {lag} give over {MOST_VARIABLES:,} variables or "
                    f"{MOST_CANDIDATES:,} candidate dependencies; lower hops or lag, or name fewer attributes"
                )


def variables_by_length(schema: Schema, base: str, hops: int, lag: int) -> Iterator[int]:
    """An upper estimate from counting walks on the schema, which needs no list of them."""
    # A link is (target, change of lag, role, many); a walk may reverse one only towards "many".
    links: dict[str, list[tuple[str, int, str, bool]]] = {
        item: [(item, 1, "", False), (item, -1, "", False)] for item in schema.items
    }
    for relationship in schema.relationships:
        for role, entity, many in relationship.participants:
            links[relationship.name].append((entity, 0, role, False))
            links[entity].append((relationship.name, 0, role, many))
    walks: Counter[tuple[str, int, tuple[str, int, str] | None]] = Counter({(base, 0, None): 1})
    for length in range(hops + 1):
        if not walks:
            return
        if length > LONGEST_PATH:
            raise LimitError(f"a path may have at most {LONGEST_PATH} hops; lower hops")
        yield sum(count * max(len(schema[item].attributes), 1) for (item, _, _), count in walks.items())
        shorter, walks = walks, Counter()
        for (item, age, back), count in shorter.items():
            for target, change, role, many in links[item]:
                if 0 <= age + change <= lag and (many or (target, change, role) != back):
                    walks[target, age + change, (item, -change, role)] += count
