"""The search for the unshielded triples among a set of adjacencies."""

from collections import Counter, deque
from collections.abc import Collection
from math import comb

from trcd_asp.errors import LimitError
from trcd_asp.model.facts import idle_encodings, schema_facts
from trcd_asp.model.knowledge import adjacency_facts
from trcd_asp.model.paths import Dependency, short
from trcd_asp.model.schema import Schema
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.terms import term

MOST_PAIRS = 1_000_000
_FEW_PAIRS = 1_000


def solve_triples(
    schema: Schema, adjacencies: Collection[Dependency], semantics: str, hops: int, shown: list[str]
) -> AnswerSet:
    """The `shown` predicates of orientation/triples.lp, or of the paper's tagg/triples.lp."""
    if all(adjacency.lagged for adjacency in adjacencies):
        return AnswerSet(())
    pairs = require_few_pairs(adjacencies)
    facts = [*sorted(schema_facts(schema)), *adjacency_facts(adjacencies), term("longest", 2 * hops)]
    idle = idle_encodings(schema, max(cause.path.depth for cause, _ in adjacencies))
    program = Program(
        ["tagg/triples" if semantics == "paper" else "orientation/triples"],
        facts,
        shown,
        idle=idle,
        small=pairs <= _FEW_PAIRS,
        wanted=tuple(each.partition("/")[0] for each in shown),
    )
    grounding = Grounding(program, ["--opt-strategy=usc"])
    return deque(grounding.answers(), maxlen=1)[0]


def require_few_pairs(adjacencies: Collection[Dependency]) -> int:
    """How many pairs of them meet at an attribute."""
    degrees = Counter(effect for adjacency in adjacencies for _, effect in adjacency.readings)
    if (pairs := sum(comb(degree, 2) for degree in degrees.values())) > MOST_PAIRS:
        hub, degree = degrees.most_common(1)[0]
        raise LimitError(
            f"{pairs:,} pairs of dependencies meet at an attribute, past the limit of {MOST_PAIRS:,}; "
            f"{short(hub)} alone has {degree:,} neighbours"
        )
    return pairs
