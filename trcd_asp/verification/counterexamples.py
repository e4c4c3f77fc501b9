"""The search for a smallest model on which a set of rules is incomplete or unsound."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import combinations, compress
from typing import Any

from trcd_asp.errors import LimitError, require_count, require_seconds, resolve_name
from trcd_asp.model.candidates import candidates
from trcd_asp.model.facts import read_dependency, schema_facts
from trcd_asp.model.knowledge import Knowledge
from trcd_asp.model.loading import load_model
from trcd_asp.model.model import Model
from trcd_asp.model.paths import brief
from trcd_asp.model.schema import Schema
from trcd_asp.orientation.arrows import arrow_of
from trcd_asp.orientation.members import Members, observed_model
from trcd_asp.orientation.rules import derivations, well_founded
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import vet
from trcd_asp.solver.terms import term
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.progress import track
from trcd_asp.support.wording import section, stacked
from trcd_asp.verification.verify import Files, Names, RuleSet, Verification, verify

TIME_LIMIT = 300.0
MOST_CANDIDATES = 20_000
FAULTS = ("either", "incomplete", "unsound")


@readable
@dataclass(frozen=True)
class CounterexampleSearch:
    """A smallest counterexample, or how far there is none."""

    verification: Verification | None
    """The counterexample, with what the rules missed or got wrong."""
    cleared: int
    """No model with up to this many dependencies is a counterexample."""
    checked: int
    timed_out: bool = False

    @property
    def model(self) -> Model | None:
        return self.verification.model if self.verification else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "found": self.verification is not None,
            "dependencies": self.model and [*map(str, self.model.dependencies)],
            "knowledge": self.model and self.model.knowledge.to_dict(),
            **plain_fields(self, "verification", "cleared", "checked", "timed_out"),
        }

    def __str__(self) -> str:
        if self.model:
            known = [each for each in self.model.dependencies if each in self.model.knowledge.required]
            return stacked(
                section("A smallest counterexample", map(brief, self.model.dependencies)),
                section("Known", map(brief, known)),
                str(self.verification),
            )
        text = f"No counterexample has up to {self.cleared} dependencies ({self.checked:,} models checked)."
        return text + (" Larger models are undecided: time ran out." if self.timed_out else "")


def find_counterexample(
    schema: object,
    *,
    dependencies: int = 3,
    hops: int = 3,
    lag: int = 0,
    known: int = 0,
    fault: str = "either",
    rules: Names = "paper",
    drop: Names = (),
    rule_files: Files = (),
    semantics: str = "paper",
    time_limit: float = TIME_LIMIT,
) -> CounterexampleSearch:
    """Check every model with up to `dependencies` dependencies, smallest first.

    `schema` is a `Schema`, or any model whose schema to use. Up to `known` of a model's directions are
    background knowledge. `fault` is "incomplete", "unsound" or "either", and the rules are as in `verify`.
    """
    require_seconds(time_limit)
    deadline = time.monotonic() + time_limit
    schema = schema if isinstance(schema, Schema) else load_model(schema).schema
    observed_model(Model(schema))
    require_count("dependencies", dependencies)
    require_count("known", known)
    if (count := sum(map(len, candidates(schema, hops, lag).values()))) > MOST_CANDIDATES:
        raise LimitError(
            f"{count:,} candidate dependencies are too many to search, past {MOST_CANDIDATES:,}; "
            "lower hops or lag, or name fewer attributes"
        )
    fault = resolve_name(str(fault), FAULTS, "fault")
    chosen = RuleSet.choose(rules, drop, rule_files, semantics)
    checked = 0
    for size in range(1, dependencies + 1):
        smaller = checked
        with closing(_models(schema, size, hops, lag, local_rules=not chosen.files)) as models:
            for model in track(models, f"models with {size} dependencies"):
                for case in _with_knowledge(model, known):
                    if time.monotonic() > deadline:
                        return CounterexampleSearch(None, size - 1, checked, timed_out=True)
                    program = chosen.program(case, hops)
                    if checked == smaller:
                        vet(program)
                    checked += 1
                    if _fails(program, case, fault):
                        found = verify(
                            case, hops=hops, rules=chosen.names, rule_files=chosen.files, semantics=semantics
                        )
                        return CounterexampleSearch(found, size - 1, checked)
        if checked == smaller:  # the schema has no room for a larger model
            break
    return CounterexampleSearch(None, dependencies, checked)


def _models(
    schema: Schema, size: int, hops: int, lag: int, *, local_rules: bool
) -> Generator[Model, None, None]:
    """Only a user's rules can tell renamed copies apart, or fail first on a model in several parts."""
    facts = [
        *schema_facts(schema),
        *(term("explore", item, hops, lag) for item in schema.items),
        term("size", size),
    ]
    grounding = Grounding(
        Program(["model/all_models"], [*facts, term("local_rules")] if local_rules else facts)
    )
    literals = grounding.literals("dependency", 3)
    choices = [read_dependency(*atom) for atom in literals]
    for truths in grounding.each_truths(list(literals.values())):
        yield Model(schema, tuple(sorted(compress(choices, truths))))


def _with_knowledge(model: Model, most: int) -> Iterator[Model]:
    """Knowing one dependency between two attributes is as good as knowing another."""
    directions = {arrow_of(each): each for each in model.dependencies if not each.lagged}.values()
    for count in range(min(most, len(directions)) + 1):
        for required in combinations(directions, count):
            yield Model(model.schema, model.dependencies, Knowledge(required=required))


def _fails(program: Program, model: Model, fault: str) -> bool:
    arrows = {*map(arrow_of, model.dependencies)}
    derived = well_founded(derivations(program))
    drawn = {arrow for arrow in derived if arrow in arrows or arrow[::-1] in arrows}
    if fault == "incomplete" and drawn >= arrows:
        return False
    compelled = arrows.difference(Members(model).reversible)
    return (fault != "unsound" and not compelled <= drawn) or (
        fault != "incomplete" and not drawn <= compelled
    )
