"""The orientation rules by name, and one well-founded derivation for each arrow that they reach."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from trcd_asp.errors import InputError
from trcd_asp.model.model import Model
from trcd_asp.orientation.arrows import Arrow, actual_facts, describe_node, pattern_input
from trcd_asp.solver.grounding import Grounding
from trcd_asp.solver.program import FEW_FACTS, Program
from trcd_asp.solver.terms import AspTerm, render, term
from trcd_asp.solver.user_programs import Interface

PAPER_RULES = ("temporal precedence", "collider", "RBO", "KNC", "CA", "MR3")
ALL_RULES = (*PAPER_RULES, "MR4")
GIVEN = ("fixed attribute", "final attribute", "knowledge")
"""Credited like rules, but always in force."""

_RULE_FILES = Interface(
    reads=("edge/2", "oriented/2", "collider/3", "non_collider/3"),
    derives=("orients/4",),
    functions=("past/1",),
)
_RANKS = {rule: rank for rank, rule in enumerate((*GIVEN, *ALL_RULES))}


class Derivation(NamedTuple):
    """One use of a rule, as orientation/rules.lp derives it."""

    arrow: Arrow
    rule: str
    premises: tuple[Any, ...]

    def needs(self, *names: str) -> list[AspTerm]:
        """The premises of these predicates."""
        return [
            premise for premise in self.premises if isinstance(premise, AspTerm) and premise.name in names
        ]


def rules_program(
    model: Model, triples: Iterable[AspTerm], rules: Iterable[str], files: Sequence[str] = ()
) -> Program:
    """The rules at work, when each of these triples is a collider or not as in the model."""
    encodings, facts = pattern_input(model)
    facts += [*actual_facts(model.dependencies), *model.knowledge.facts(), *triples]
    facts += [term("use", rule) for rule in (*GIVEN, *rules)]
    return Program(
        ["orientation/derivations", *encodings],
        facts,
        ["derivation/4"],
        files,
        interface=_RULE_FILES,
        small=len(facts) <= FEW_FACTS,
        wanted=("derivation",),
    )


def derivations(program: Program) -> list[Derivation]:
    answers = list(Grounding(program).answers(limit=2))
    if len(answers) != 1:
        count = "several answer sets" if answers else "no answer set"
        files = ", ".join(map(str, program.user_files))
        raise InputError(f"{files}: rules must derive one set of arrows, but these have {count}")
    # A user's rule may have a constant for a name, or a single premise.
    return [
        Derivation((cause, effect), str(rule), premises if type(premises) is tuple else (premises,))
        for cause, effect, rule, premises in answers[0]["derivation"]
    ]


def well_founded(steps: Sequence[Derivation]) -> dict[Arrow, Derivation]:
    """For each arrow a derivation that rests on earlier arrows only, by the earliest rule that will do.

    Among the uses of one rule, the first in `steps` wins.
    """
    missing = [{premise.arguments for premise in step.needs("oriented")} for step in steps]
    ranked = [(_RANKS.get(step.rule, len(_RANKS)), index) for index, step in enumerate(steps)]
    waiting = defaultdict(list)
    for index, arrows in enumerate(missing):
        for arrow in arrows:
            waiting[arrow].append(index)
    ready = sorted(entry for entry, arrows in zip(ranked, missing, strict=True) if not arrows)
    chosen: dict[Arrow, Derivation] = {}
    while ready:
        step = steps[heapq.heappop(ready)[1]]
        chosen.setdefault(step.arrow, step)
        for index in waiting.pop(step.arrow, ()):
            missing[index].remove(step.arrow)
            if not missing[index]:
                heapq.heappush(ready, ranked[index])
    return chosen


def describe_premises(derivation: Derivation, describe_triple: Callable[[AspTerm], str]) -> tuple[str, ...]:
    """The premises as readable lines. The caller knows which triple stands behind a collider status."""
    lines = []
    for premise in derivation.premises:
        match premise:
            case AspTerm("none", ()):
                pass
            case AspTerm(kind, ()) if derivation.rule == "knowledge":
                lines.append(f"stated under {kind}")
            case AspTerm("oriented", (cause, effect)):
                lines.append(f"{describe_node(cause)} causes {describe_node(effect)}")
            case AspTerm("collider" | "non_collider", (_, _, _)):
                lines.append(describe_triple(premise))
            case _:
                lines.append(render(premise))
    return tuple(lines)
