"""The search for the variables that justify one method of encodings/identification/."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from trcd_asp.model.facts import path_term, read_variable
from trcd_asp.model.member_search import MemberSearch
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel, direction_of
from trcd_asp.model.paths import Variable, canonical
from trcd_asp.model.statements import Query, Statement
from trcd_asp.queries.bayes_ball import question, solve_once
from trcd_asp.queries.lifting import Lifting
from trcd_asp.queries.means import as_means
from trcd_asp.queries.separators import bounded
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import Term, term

Group = tuple[Variable, ...]
Picks = dict[Variable, Any]
"""The role of each variable: the number of a stage, `mediator`, `covariate` or `instrument(Stage)`."""

MEDIATOR, COVARIATE = Term("mediator"), Term("covariate")
_OWN_INSTRUMENT = Term("instrument")
_SHOW = ("picked/3", "own_instrument/2", "justified/1")


@dataclass(frozen=True)
class MethodSearch:
    """The treatments `query.x` come in the order in which they are set."""

    model: Model
    query: Query
    hops: int | None
    lag: int | None
    time_limit: float

    def picks(self, method: str) -> Picks | None:
        """The fewest that justify the method. For an open model, they grow until they serve every member."""
        lifting, picks = self._graph(self.model)[0], Picks()
        if not isinstance(model := lifting.model, OpenModel):
            return self._completed(method, lifting, picks)
        member = frozenset(map(direction_of, model.open))
        while (
            more := self._completed(method, replace(lifting, model=model.directed(member)), picks)
        ) is not None:
            search = MemberSearch(model, self.time_limit, self._program(method, lifting, more))
            if (failing := search.lacking(term("justified", Term(method)))) is None:
                return more
            if (failing, more) == (member, picks):
                break
            member, picks = failing, more
        return None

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
        lifting = self._graph(found[0], tuple(means))[0]
        proved = solve_once(lifting, self._program(method, lifting, means), self.time_limit)["justified"]
        return (Term(method),) in proved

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

    def _graph(self, model: Model, others: Group = ()) -> tuple[Lifting, int, int]:
        x, y = self.query[:2]
        return bounded(model, Statement(x, x, y + others), "sound", self.hops, self.lag)

    def _completed(self, method: str, lifting: Lifting, picks: Picks) -> Picks | None:
        facts = [term("wanted", Term(method)), term("bounds", *self._graph(self.model)[1:])]
        facts += [term("ineligible", path_term(path), name) for path, name in (*self.query.variables, *picks)]
        program = self._program(method, lifting, picks, facts, "identification/search")
        answer = last_answer(program, ["--opt-strategy=usc"], size=lifting.size, time_limit=self.time_limit)
        if answer is None:
            return None
        found = [*answer["picked"], *((_OWN_INSTRUMENT, *each) for each in answer["own_instrument"])]
        return dict(sorted((read_variable(*each), role) for role, *each in found))

    def _program(
        self, method: str, lifting: Lifting, picks: Picks, facts: Sequence[Term] = (), *encodings: str
    ) -> Program:
        stages = [term("stage", at, path_term(path), name) for at, (path, name) in enumerate(self.query.x, 1)]
        picked = [term("picked", role, path_term(path), name) for (path, name), role in picks.items()]
        files = [f"identification/{method}", *encodings]
        return question(lifting, self.query, [*stages, *picked, *facts], encodings=files, show=_SHOW)


def is_instrument(role: object) -> bool:
    return isinstance(role, Term) and role.name == "instrument"


def in_role(picks: Picks, role: object) -> Group:
    return tuple(each for each in picks if picks[each] == role)
