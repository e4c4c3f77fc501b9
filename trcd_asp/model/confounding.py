"""`A <-> B` in a plain DAG: a hidden attribute, named for the arrow, that causes these two alone."""

from collections import defaultdict
from collections.abc import Sequence

from trcd_asp.errors import InputError
from trcd_asp.model.paths import Dependency, Variable, canonical, short
from trcd_asp.model.schema import Schema

Pair = tuple[Variable, Variable]


def common_cause(first: Variable, second: Variable) -> list[Dependency]:
    """The two dependencies. The cause acts at once on the earlier variable, and so later on the other."""
    if first == second:
        raise InputError(f"{short(first)} <-> {short(second)} needs two different variables")
    if not first.canonical and not second.canonical:
        raise InputError(f"one side of {short(first)} <-> {short(second)} must be at the present time")
    earlier, later = sorted((first, second), key=lambda each: (each.canonical, each.attribute))
    name = f"{short(earlier)} <-> {short(later)}"
    return [
        Dependency(canonical(earlier.path.base, name), earlier.owner),
        Dependency(Variable(earlier.path, name), later),
    ]


def bidirected(schema: Schema, dependencies: Sequence[Dependency]) -> dict[Variable, Pair]:
    """The hidden attributes that such an arrow stands for, each with the arrow's ends."""
    edges: dict[Variable, list[Dependency]] = defaultdict(list)
    for dependency in dependencies:
        for end in {dependency.cause.owner, dependency.effect}:
            edges[end].append(dependency)
    found = {}
    for hidden in schema.marked("hidden"):
        if schema.plain and len(edges[hidden]) == 2:
            (_, first), (cause, second) = sorted(edges[hidden], key=lambda each: not each.cause.canonical)
            ends = Variable(cause.path, first.attribute), second
            if ends[0] != second and {*common_cause(*ends)} == {*edges[hidden]}:
                found[hidden] = ends
    return found
