"""Rolling the ball on a lifted graph: once for a list of queries, or again and again on one grounding."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

from trcd_asp.model.ancestry import Ancestry
from trcd_asp.model.facts import read_variable
from trcd_asp.model.model import Model
from trcd_asp.model.open_model import OpenModel
from trcd_asp.model.paths import Variable
from trcd_asp.model.statements import Query
from trcd_asp.queries.lifting import Lifting
from trcd_asp.solver.grounding import AnswerSet, Grounding
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import QUICK_SIZE, last_answer
from trcd_asp.solver.terms import AspTerm, term

_MOST_PREPARED_RULES = 250_000
_ONE_QUERY_SHARE = 10
"""A query whose Y and Z are facts grounds about this many times less than every query at once."""

Group = Sequence[Variable]


def proves(lifting: Lifting, query: Query, time_limit: float) -> bool:
    """Whether the graph separates the query. A small graph that serves other queries too is kept."""
    model, shared = lifting.model, not isinstance(lifting.model, Ancestry)
    if isinstance(model, OpenModel):
        return _proves_afresh(lifting, query, time_limit)
    one_row = model.is_dag and all(variable.canonical for variable in query.variables)
    if one_row and (not shared or model.feedback) and lifting.semantics == "sound":
        return not _connected_in_dag(model, query)
    if not shared or query.do or lifting.named or lifting.size > _MOST_PREPARED_RULES:
        return _proves_afresh(lifting, query, time_limit)
    graph = _prepared(lifting)
    sides = [(query.y, query.x), (query.x, query.y)][: 1 if lifting.symmetric else 2]
    return not all(graph.connects(sources, query.given, targets) for sources, targets in sides)


def _connected_in_dag(model: Model, query: Query) -> bool:
    """A plain graph is its own ground graph, so nothing needs lifting."""
    numbers = {node: number for number, node in enumerate(model.schema.attributes)}
    parts = {"x": query.x, "y": query.y, "do": query.do}
    parts["given"] = (*query.given, *query.do, *model.schema.marked("selected"))
    facts = [term("arc", numbers[cause], numbers[effect]) for cause, effect in model.dependencies]
    facts += [term("stands_for", 0, AspTerm(part), numbers[node]) for part in parts for node in parts[part]]
    facts += [AspTerm("feedback")] * model.feedback
    grounding = Grounding(Program(["ground/d_connection"], facts), small=len(facts) <= QUICK_SIZE)
    return bool(grounding.facts("d_connected", 1))


@lru_cache(maxsize=64)
def _proves_afresh(lifting: Lifting, query: Query, time_limit: float) -> bool:
    program = question(lifting, query, show=["independent/0"])
    return bool(solve_once(lifting, program, time_limit)["independent"])


def question(
    lifting: Lifting,
    query: Query,
    facts: Sequence[AspTerm] = (),
    *,
    encodings: Sequence[str] = ("queries/query",),
    show: Sequence[str],
) -> Program:
    """The program of queries/query.lp, or of encodings that include it."""
    facts = [*query.facts(), *[AspTerm("both_ways")] * (not lifting.symmetric), *facts]
    return lifting.program(facts, encodings=encodings, show=show)


def solve_once(lifting: Lifting, program: Program, time_limit: float, mode: str = "cautious") -> AnswerSet:
    """The one answer set of a program whose Y and Z are facts, or the consequences of an open model's."""
    mode = mode if isinstance(lifting.model, OpenModel) else "auto"
    answer = last_answer(program, size=lifting.size // _ONE_QUERY_SHARE, mode=mode, time_limit=time_limit)
    assert answer
    return answer


class _PreparedGraph:
    """Ground once; each query is then one call of the solver, under assumptions."""

    def __init__(self, lifting: Lifting) -> None:
        self._grounding = Grounding(lifting.program(encodings=["queries/any_query"]))
        self._source, self._given, self._connected = map(self._literals, ("source", "given", "connected"))
        self._lock = Lock()

    def _literals(self, name: str) -> dict[Variable, int]:
        atoms = self._grounding.literals(name, 3)
        return {read_variable(path, attribute): literal for (_, path, attribute), literal in atoms.items()}

    def connects(self, sources: Group, given: Group, targets: Group) -> bool:
        true = {*map(self._source.__getitem__, sources), *map(self._given.__getitem__, given)}
        choices = (*self._source.values(), *self._given.values())
        assumptions = [literal if literal in true else -literal for literal in choices]
        literals = [self._connected[variable] for variable in targets if variable in self._connected]
        with self._lock:
            truths = self._grounding.truths(literals, assumptions)
        assert truths is not None
        return any(truths)


_prepared = lru_cache(maxsize=16)(_PreparedGraph)
