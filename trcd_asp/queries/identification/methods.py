"""The search for the variables that justify one method of encodings/identification/."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from trcd_asp.model.facts import read_variable, variable_terms
from trcd_asp.model.member_search import MemberSearch
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.paths import Variable, canonical
from trcd_asp.model.statements import Query, Statement
from trcd_asp.queries.bayes_ball import question, solve_once
from trcd_asp.queries.every_member import in_every_member
from trcd_asp.queries.lifting import Lifting
from trcd_asp.queries.means import as_means
from trcd_asp.queries.separators import Scope, bounded
from trcd_asp.solver.grounding import AnswerSet
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import AspTerm, term

Group = tuple[Variable, ...]
Picks = dict[Variable, Any]
"""The role of each variable: the number of a stage, `mediator`, `covariate` or `instrument(Stage)`."""

MEDIATOR, COVARIATE = AspTerm("mediator"), AspTerm("covariate")
_OWN_INSTRUMENT = AspTerm("instrument")
_SHOW = ("picked/3", "own_instrument/2", "justified/1")


@dataclass(frozen=True)
class MethodSearch:
    """The treatments `query.x` come in the order in which they are set."""

    model: Model
    query: Query
    hops: int | None
    lag: int | None
    time_limit: float

    def widening(self) -> list["MethodSearch"]:
        """Long paths are many, so first try those no longer than the model's and the treatments'."""
        near = max(1, self.model.hops, *(each.path.hops for each in self.query.x))
        narrower = self.hops is None and near < self._scope(self.model).hops
        return [replace(self, hops=near), self] if narrower else [self]

    def picks(self, method: str) -> Picks | None:
        """The fewest that justify the method, in every member of an open model."""
        scope = self._scope(self.model)
        facts = [term("wanted", AspTerm(method)), *scope.facts(self.query.variables)]

        def propose(members: Lifting) -> list[Picks]:
            program = self._program(method, members, {}, facts, "identification/search")
            best = last_answer(program, ["--opt-strategy=usc"], size=members.size, time_limit=self.time_limit)
            return [_read_picks(best)] if best else []

        def defeat(picks: Picks) -> Model | None:
            assert isinstance(self.model, OpenModel)
            search = MemberSearch(self.model, self.time_limit, self._program(method, scope.lifting, picks))
            member = search.lacking(term("justified", AspTerm(method)))
            return None if member is None else self.model.directed(member)

        return next(in_every_member(scope.lifting, propose, defeat, self.time_limit), None)

    def means_suffice(self, method: str, picks: Picks) -> bool:
        """Whether the method is still justified by the mean of each variable that is held or mediates."""
        held = [each for each, role in picks.items() if not is_instrument(role)]
        if not (found := as_means(self.model, held, self.query.variables)):
            return False
        means = {each: role for each, role in picks.items() if is_instrument(role)}
        for each in held:
            _, standing = as_means(self.model, [each], self.query.variables) or found
            means |= dict.fromkeys(standing, picks[each])
        if means == picks:
            return True
        lifting = self._scope(found[0], tuple(means)).lifting
        proved = solve_once(lifting, self._program(method, lifting, means), self.time_limit)["justified"]
        return (AspTerm(method),) in proved

    def hedge(self) -> tuple[Group, Group] | None:
        """In a plain DAG: the outer and the inner part of one."""
        program = Program(["identification/hedge"], self.model.facts() + self.query.facts(), ["in_hedge/2"])
        answer = last_answer(program, ["--heuristic=Domain"], limit=1, time_limit=self.time_limit)
        if answer is None:
            return None
        outer, inner = (
            tuple(
                sorted(canonical(self.query.base, name) for at, name in answer["in_hedge"] if at.name == part)
            )
            for part in ("outer", "inner")
        )
        return outer, inner

    def _scope(self, model: Model, others: Group = ()) -> Scope:
        x, y = self.query[:2]
        return bounded(model, Statement(x, x, y + others), "sound", self.hops, self.lag)

    def _program(
        self, method: str, lifting: Lifting, picks: Picks, facts: Sequence[AspTerm] = (), *encodings: str
    ) -> Program:
        stages = [term("stage", at, *variable_terms(each)) for at, each in enumerate(self.query.x, 1)]
        picked = [term("picked", role, *variable_terms(each)) for each, role in picks.items()]
        files = [f"identification/{method}", *encodings]
        return question(lifting, self.query, [*stages, *picked, *facts], encodings=files, show=_SHOW)


def _read_picks(answer: AnswerSet) -> Picks:
    found = [*answer["picked"], *((_OWN_INSTRUMENT, *each) for each in answer["own_instrument"])]
    return dict(
        sorted((read_variable(path, name), role) for role, path, name in found if isinstance(name, str))
    )


def is_instrument(role: object) -> bool:
    return isinstance(role, AspTerm) and role.name == "instrument"


def in_role(picks: Picks, role: object) -> Group:
    return tuple(each for each in picks if picks[each] == role)
