"""The wording of the errors that validity.lp derives."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from trcd_asp.errors import InputError, raise_problems, suggest
from trcd_asp.model.facts import (
    dependency_facts,
    idle_encodings,
    path_term,
    read_dependency,
    read_path,
    schema_facts,
)
from trcd_asp.model.notation import parse_variables
from trcd_asp.model.order import has_cycle
from trcd_asp.model.paths import Dependency, Path, Variable, canonical, short
from trcd_asp.model.schema import MARKS, Item, Schema
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import FEW_FACTS, Program
from trcd_asp.solver.solve import solve
from trcd_asp.solver.terms import AspTerm, term

_SMALL_SCHEMA_ROLES, _SHORT_HOPS = 6, 4

_SCHEMA_PROBLEMS = {
    "no_entities": "the schema needs at least one entity",
    "name_clash": "{0!r} names both an entity and a relationship",
    "unknown_entity": "relationships.{0}.participants: {1!r} is not an entity",
    "too_few_participants": "relationships.{0}.participants: a relationship needs at least two",
    "role_clash": "relationships.{0}.participants: a role may not have its relationship's name",
    "unknown_fixed": "{0}.fixed: {1!r} is not one of its attributes",
    "unknown_final": "{0}.final: {1!r} is not one of its attributes",
    "unknown_marked": "{0}.{1}: {2!r} is not one of its attributes",
    "fixed_and_final": "{0}.final: {1!r} is listed under `fixed` too; it can be only one",
}
_PATH_PROBLEMS = {
    "no_link": "{0} is not linked to {1}",
    "turns_back": "the last step turns straight back to the {1} it came from",
    "jumps_twice": "the last step turns straight back in time; go to that time in one step",
    "future": "no step may be later than the base item",
    "returns": "it returns to {1} at the same time through one-to-one relationships alone",
}
_DEPENDENCY_PROBLEMS = {
    "fixed_effect": "the effect is fixed for life, so nothing that varies can cause it",
    "fixed_cause": "the cause is fixed for life, so leave out its last step in time",
    "own_cause": "feedback runs through other attributes or other instances, so no value is its own cause",
    "final_cause": "the cause is final, so it can cause only another final attribute, with no step in time",
}


def validate(
    schema: Schema,
    dependencies: Sequence[Dependency] = (),
    paths: Sequence[Path] = (),
    *,
    feedback: bool = False,
) -> None:
    """Raise one error that lists all that is wrong with a schema, a model's dependencies and other paths."""
    named = dict.fromkeys([*paths, *(cause.path for cause, _ in dependencies)])
    if not has_cycle(dependencies):
        schema, dependencies = _marked_part(schema, dependencies)
    facts = schema_facts(schema) + dependency_facts(dependencies)
    facts += [term("named_path", path_term(path)) for path in named]
    facts += [AspTerm("feedback")] * feedback
    lag = max((abs(step.lag) for path in named for step in path.steps), default=0)
    idle, small = idle_encodings(schema, lag), len(facts) <= FEW_FACTS
    (answer,) = solve(
        Program(
            ["validity"], facts, ["error/1", "cyclic/2"], idle=idle, small=small, wanted=("error", "cyclic")
        )
    )
    problems = sorted(_describe(problem, schema) for (problem,) in answer["error"])
    if answer["cyclic"] and not feedback:
        cycle = _cycle(answer["cyclic"])
        problems.append(f"without `feedback`, the same-time dependencies may not form a cycle: {cycle}")
    raise_problems(problems)


def _marked_part(schema: Schema, dependencies: Sequence[Dependency]) -> tuple[Schema, list[Dependency]]:
    """The marked attributes, and the dependencies of lifelong ones. Only a path or cycle spoils others."""
    lifelong = {canonical(item.name, name) for item in schema.items.values() for name in item.lifelong}
    touching = [each for each in dependencies if lifelong and {each.cause.owner, each.effect} & lifelong]
    ends = {end.attribute for each in touching for end in each}

    def narrowed(item: Item) -> Item:
        kept = ends.union(*(getattr(item, mark) for mark in MARKS))
        return replace(item, attributes=tuple(filter(kept.__contains__, item.attributes)))

    return schema.changed(narrowed), touching


Variables = str | Variable | Iterable[str | Variable]
"""One variable or several, as text or parsed."""


def read_query(schema: Schema, *groups: Variables) -> list[tuple[Variable, ...]]:
    """Parse and check disjoint groups of variables, such as X, Y and Z, from one base item."""
    listed = [
        [group] if isinstance(group, str | Variable) or not isinstance(group, Iterable) else list(group)
        for group in groups
    ]
    variables = iter(parse_variables(schema, [variable for group in listed for variable in group]))
    parsed = [tuple(dict.fromkeys(next(variables) for _ in group)) for group in listed]
    seen: set[Variable] = set()
    for variable in (variable for group in parsed for variable in group):
        if variable in seen:
            raise InputError(f"{variable} is in two parts of the query; it may be in only one")
        seen.add(variable)
        if not variable.canonical and variable.path not in _short_paths(schema, variable.path.base):
            _validate_path(schema, variable.path)
    return parsed


def read_sides(
    schema: Schema, x: Variables | None, y: Variables | None, *others: Variables | None
) -> list[tuple[Variable, ...]]:
    """`read_query` for X, Y and further groups. By default X is the model's exposure, and Y its outcome."""
    sides = {"exposure": x, "outcome": y}
    for (mark, side), name in zip([*sides.items()], "xy", strict=True):
        if side is None:
            sides[mark] = schema.marked(mark)
            if not sides[mark]:
                raise InputError(f"{name} needs at least one variable, as the model marks none as its {mark}")
    groups = read_query(schema, *(() if group is None else group for group in (*sides.values(), *others)))
    require_unselected(schema, groups[0] + groups[1], "X or Y")
    return groups


def require_unselected(schema: Schema, variables: Iterable[Variable], part: str) -> None:
    for variable in variables:
        if variable.attribute in schema[variable.path.item].selected:
            raise InputError(
                f"{short(variable)} is selected, so every query is given it; it cannot be {part}"
            )


@lru_cache(maxsize=64)
def _short_paths(schema: Schema, base: str) -> frozenset[Path]:
    """On a small schema, one grounding settles the paths that most queries use."""
    if sum(len(item.participants) for item in schema.relationships) > _SMALL_SCHEMA_ROLES:
        return frozenset()
    program = Program(["model/paths"], [*schema_facts(schema), term("explore", base, _SHORT_HOPS, 1)])
    return frozenset(read_path(path) for path, *_ in Grounding(program).facts("path", 5))


@lru_cache(maxsize=4096)
def _validate_path(schema: Schema, path: Path) -> None:
    validate(schema, paths=[path])


def _describe(problem: AspTerm, schema: Schema) -> str:
    kind, culprits = problem
    if kind in _PATH_PROBLEMS:
        path = read_path(culprits[0])
        return f"invalid path {path}: " + _PATH_PROBLEMS[kind].format(path.steps[-2].item, path.item)
    if kind in _DEPENDENCY_PROBLEMS:
        return f"{read_dependency(*culprits)}: {_DEPENDENCY_PROBLEMS[kind]}"
    hint = suggest(culprits[1], [item.name for item in schema.entities]) if kind == "unknown_entity" else ""
    return _SCHEMA_PROBLEMS[kind].format(*culprits) + hint


def _cycle(edges: list[tuple[tuple[str, str], ...]]) -> str:
    """One cycle, found by following causes until one repeats."""
    cause_of = {effect: cause for cause, effect in sorted(edges)}
    trail = [min(cause_of)]
    while (cause := cause_of[trail[-1]]) not in trail:
        trail.append(cause)
    return " -> ".join(str(canonical(*node)) for node in [cause, *reversed(trail[trail.index(cause) :])])
