"""A set of orientation rules, and the learner, checked against the equivalence class of a model."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from trcd_asp.errors import require_count, resolve_name
from trcd_asp.model.formats.knowledge_table import KnowledgeSource
from trcd_asp.model.model import Model
from trcd_asp.model.paths import Dependency, brief
from trcd_asp.orientation.arrows import arrow_of
from trcd_asp.orientation.equivalence import EquivalenceClass, equivalence_class
from trcd_asp.orientation.rules import ALL_RULES, PAPER_RULES, derivations, describe_premises, well_founded
from trcd_asp.orientation.triples import attribute_triples, describe_status
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import vet
from trcd_asp.solver.terms import AspTerm
from trcd_asp.support.files import FilePath
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import section, stacked
from trcd_asp.verification.learner import LearnerReport, judge_learner
from trcd_asp.verification.marks import Judged, MarksReport, beyond_marks, verify_marks

Names = str | Iterable[str]
Files = FilePath | Iterable[FilePath]

_GROUPS = {"paper": PAPER_RULES, "all": ALL_RULES, **{rule: (rule,) for rule in ALL_RULES}}


@readable
class RuleSet(NamedTuple):
    """Rules, and the triples that they work on."""

    names: tuple[str, ...]
    files: tuple[str, ...]
    semantics: str

    @classmethod
    def choose(cls, rules: Names, drop: Names, rule_files: Files, semantics: str) -> "RuleSet":
        chosen = _expand(rules) - _expand(drop)
        files = [rule_files] if isinstance(rule_files, str | os.PathLike) else rule_files
        return cls(
            tuple(rule for rule in ALL_RULES if rule in chosen),
            tuple(map(str, files)),
            resolve_name(str(semantics), ("paper", "sound"), "semantics"),
        )

    @property
    def whose(self) -> str:
        """`"paper"` for the published rules, and `"user"` for any other choice."""
        return "paper" if self.names == PAPER_RULES and not self.files else "user"

    def program(self, model: Model, hops: int) -> Program:
        """The rules on a model, given the truth about each triple."""
        return attribute_triples(model, self.semantics, hops).rules_program(model, self.names, self.files)

    def __str__(self) -> str:
        triples = (
            "the triples of extend" if self.semantics == "paper" else "the triples that a skeleton realises"
        )
        return f"{', '.join(self.names + self.files) or 'none'}, on {triples}"


def _expand(names: Names) -> set[str]:
    listed = [names] if isinstance(names, str) else names
    return {rule for name in listed for rule in _GROUPS[resolve_name(str(name), _GROUPS, "rule")]}


@readable
class Proof(NamedTuple):
    """How the rules oriented a dependency."""

    dependency: Dependency
    rule: str
    premises: tuple[str, ...]

    def __str__(self) -> str:
        return f"{brief(self.dependency)}  by {self.rule}" + "".join(
            f"\n      {premise}" for premise in self.premises
        )


@readable
@dataclass(frozen=True)
class Verification(EquivalenceClass, Judged):
    """The class of a model, and how a set of rules fares against it."""

    rules: RuleSet
    derivations: tuple[Proof, ...]
    missed: tuple[Dependency, ...]
    """Compelled, but not oriented by the rules."""
    wrong: tuple[Dependency, ...]
    """As the rules orient them, which some equivalent model does not."""
    _hops: int | None

    @property
    def whose_rules(self) -> str:
        return self.rules.whose

    @property
    def learn_complete(self) -> bool | None:
        """Whether `learn` with the oracle draws every compelled arrow; None if that is undecided."""
        return self.learner.complete

    @cached_property
    def learner(self) -> LearnerReport:
        """How `learn` fares, whatever the rules. It is found on first use."""
        like_learn = not self.rules.files and (self.rules.semantics == "sound" or not self.model.hops)
        return judge_learner(self, self._hops, self.rules.names if like_learn and self.complete else None)

    @cached_property
    def marks(self) -> MarksReport | None:
        """How the marks of `learn` fare, on a small plain DAG. It is found on first use."""
        return None if beyond_marks(self.model) else verify_marks(self.model)

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(self, "sound", "complete", "missed", "wrong"),
            **super().to_dict(),
            "rules": [*self.rules.names, *self.rules.files],
            **plain_fields(self, "whose_rules", "learn_complete", "learner", "marks"),
            "semantics": self.rules.semantics,
            "derivations": [plain_fields(proof, *Proof._fields) for proof in self.derivations],
        }

    def __str__(self) -> str:
        whose = "The paper's" if self.whose_rules == "paper" else "Your"
        rivals = ("; ".join(map(brief, rival)) for rival in self.rivals)
        return stacked(
            f"{whose} rules: {self.rules}",
            f"On this model they are {self._verdict}.",
            section("Missed", map(brief, self.missed)),
            section("Wrong", map(brief, self.wrong)),
            str(self.learner),
            str(self.marks or ""),
            super().__str__(),
            section("Derivations", self.derivations),
            section("Reversing the dependencies of one line gives an equivalent model", rivals),
        )


def verify(
    model: object,
    *,
    hops: int | None = None,
    rules: Names = "paper",
    drop: Names = (),
    rule_files: Files = (),
    semantics: str = "paper",
    knowledge: KnowledgeSource = None,
) -> Verification:
    """Compare what orientation rules draw on a model with what its equivalence class compels.

    `rules` and `drop` hold names of rules, "paper" or "all", and `rule_files` the user's own rules.
    `semantics` picks the rules' triples: the paper's, of up to twice `hops` (by default the model's longest
    dependency), or with "sound" those that a skeleton realises. The class depends on neither.
    """
    if hops is not None:
        require_count("hops", hops)
    chosen = RuleSet.choose(rules, drop, rule_files, semantics)
    found = equivalence_class(model, knowledge=knowledge)
    longest = found.model.hops if hops is None else hops
    program = chosen.program(found.model, longest)
    vet(program)
    derived = well_founded(derivations(program))
    name = attribute_triples(found.model, chosen.semantics, longest).name

    def describe(premise: AspTerm) -> str:
        return describe_status(name(premise.arguments), collider=premise.name == "collider")

    proofs = tuple(
        Proof(reading, step.rule, describe_premises(step, describe))
        for dependency in found.model.dependencies
        for reading in dependency.readings
        if (step := derived.get(arrow_of(reading)))
    )
    drawn, compelled = {proof.dependency for proof in proofs}, set(found.compelled)
    return Verification(
        **vars(found),
        rules=chosen,
        derivations=proofs,
        missed=tuple(each for each in found.compelled if each not in drawn),
        wrong=tuple(proof.dependency for proof in proofs if proof.dependency not in compelled),
        _hops=hops,
    )
