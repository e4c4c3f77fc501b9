"""Which tests and rules kept, removed or oriented a candidate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from trcd_asp.citests.protocol import Certain, Trial
from trcd_asp.errors import InputError
from trcd_asp.model.notation import parse_dependency
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.model.validity import validate
from trcd_asp.results.drivers import percent
from trcd_asp.results.findings import shortened
from trcd_asp.results.records import (
    MARKS,
    ORACLE,
    POSSIBLY_CONFOUNDED,
    REGRESSIONS,
    UNMARKED,
    WHY_UNORIENTED,
    Edge,
    Fact,
    Undirected,
    plain,
    undirected,
    written,
)
from trcd_asp.results.result import Result
from trcd_asp.results.story import sentence
from trcd_asp.support.printing import readable

RULES = {
    "temporal precedence": "a cause comes before its effect",
    "collider": "its effect has another cause, and the two are related only once the effect is held fixed",
    "RBO": "the pattern among instances that share a neighbour fits this direction only",
    "KNC": "the other direction would make a common effect where the tests show none",
    "CA": "the other direction would close a cycle",
    "MR3": "the other direction would force a cycle, or a common effect where the tests show none",
    "MR4": "the other direction would force a cycle, or a common effect where the tests show none",
    "compelled": "no other direction fits all the evidence",
    "knowledge": "background knowledge leaves no other direction",
    "fixed attribute": "nothing that varies can cause what is fixed for life",
    "final attribute": "a final attribute is the outcome of an instance's history",
}
"""Why each rule draws an arrow."""


@readable
@dataclass(frozen=True)
class Explanation:
    """The story of one candidate."""

    candidate: Dependency
    fate: str
    """`kept`, `assumed`, `rejected`, `untestable`, `alias`, `not proposed`, `ruled out` or `not searched`."""
    reasons: tuple[str, ...]
    trials: tuple[Trial, ...] = ()
    reading: str = ""
    """The edge, or else the candidate, in plain words."""
    reversed: bool = False
    """Whether the result's arrow points the other way than the one that was asked for."""

    def to_dict(self) -> dict[str, Any]:
        told = {name: plain(getattr(self, name)) for name in ("fate", "reading", "reversed", "reasons")}
        return {**plain(self.candidate._asdict()), **told, "tests": plain(self.trials)}

    def __str__(self) -> str:
        lead = f"{written(self.candidate)}: {self.fate}"
        if self.reversed:
            lead += f", but the arrow points the other way: {written(self.candidate.reverse())}"
        return "\n  ".join([lead, self.reading, *map(shortened, self.reasons)])


def explain(result: Result, candidate: str | Dependency) -> Explanation:
    """Say what became of a candidate such as `"[A].x -> [A].y"`, written in either direction."""
    asked = parse_dependency(result.schema, candidate, directed=False)
    validate(result.schema, paths=[asked.cause.path])
    try:
        parse_dependency(result.schema, candidate)
    except InputError:  # it was written with `--`
        asked = undirected(asked)
    if edge := next((e for e in result.dependencies if e.dependency.adjacency == asked.adjacency), None):
        found = explain_edge(result, edge, asked)
    else:
        reading = "Would a change in {} change {}?".format(*map(result.glossary.reading, asked))
        found = replace(_explain_absence(result, asked), reading=reading)
    return replace(found, reasons=(*found.reasons, *_how_to_repeat(result, found.trials)))


def _how_to_repeat(result: Result, trials: Sequence[Trial]) -> list[str]:
    if not (trials and result.test_options):
        return []
    x, y, given = short(trials[0].x), short(trials[0].y), [*map(short, trials[0].given)]
    options = [
        f"{name}={plain(value)!r}" for name, value in result.test_options.items() if value != "adaptive"
    ]
    call = ", ".join(["data", repr(x), repr(y), repr(given), *options])
    return [f"`ci_test` repeats each p-value, as in ci_test({call})"]


def _explain_absence(result: Result, asked: Dependency) -> Explanation:
    key = asked.adjacency
    if trial := result.barred.get(key):
        reasons = "the data show it, but background knowledge allows no such edge", _describe(result, trial)
        return Explanation(asked, "ruled out", (*reasons, *_level(result, trial.y)), (trial,))
    if trial := result.rejected.get(key):
        lead = "a near miss" if trial in result.near_misses else "separated"
        return Explanation(
            asked, "rejected", (f"{lead}: {_describe(result, trial)}", *_level(result, trial.y)), (trial,)
        )
    if key in result.unproposed:
        reason = (
            "beside the other causes it explains too little for the score to propose it, so it was not tested"
        )
        return Explanation(asked, "not proposed", (reason, *_level(result, asked.effect)))
    if key in result.untestable:
        return Explanation(asked, "untestable", (result.untestable[key],))
    if shorter := result.aliases.get(key):
        stand_in = explain(result, shorter)
        reason = f"in these tables it is the same as {shorter}, which is {stand_in.fate}"
        return Explanation(asked, "alias", (reason, *stand_in.reasons), stand_in.trials)
    if reason := _why_not_searched(result, asked):
        return Explanation(asked, "not searched", (reason,))
    # Only the search by score looks at what knowledge excludes.
    fate = "ruled out" if result.settings.test in REGRESSIONS and result.stated else "not searched"
    reason = "background knowledge, or an attribute that is fixed for life, rules it out"
    return Explanation(asked, fate, (reason,))


def explain_edge(result: Result, edge: Edge, asked: Dependency) -> Explanation:
    """The story of an edge, for one who asked for it this way round."""
    reasons = ["background knowledge requires it"] if edge.assumed else []
    if edge.assumed and not edge.trial:
        why = result.untestable.get(edge.dependency.adjacency, "the search saw no reason to propose it")
        reasons.append(f"it is untested: {why}")
    if edge.trial:
        lead = "the tests alone would remove it" if edge.assumed else "nothing separates it"
        reasons += [f"{lead}: {_describe(result, edge.trial)}", *_level(result, edge.trial.y)]
    reasons += _describe_rows(result, edge)
    if edge.oriented:
        reasons.append(f"oriented as {edge.notation}, by {edge.rule}: {RULES.get(edge.rule or '', 'a rule')}")
        reasons += [f"  because {premise}" for premise in edge.premises]
    else:
        reasons.append(f"unoriented: {WHY_UNORIENTED[edge.status]}")
    if edge.dependency in result.clashes:
        reasons.append("the data alone would draw it the other way")
    for fact in edge.facts:
        reasons += _describe_fact(result, fact)
    if edge.oriented:
        reasons += [*_describe_mark(result, edge), *_describe_driver(result, edge)]
    if edge.stability:
        reasons.append(
            "in {:.0%} of replicates: {:.0%} as written above, {:.0%} reversed".format(*edge.stability)
        )
    trials = [
        *filter(None, [edge.trial]),
        *(trial for fact in (*edge.facts, *edge.mark_facts) for trial in fact.trials),
    ]
    turned = edge.oriented and asked != edge.dependency and not isinstance(asked, Undirected)
    fate = "assumed" if edge.assumed else "kept"
    return Explanation(asked, fate, tuple(reasons), tuple(trials), sentence(result, edge), turned)


def _describe_rows(result: Result, edge: Edge) -> list[str]:
    relation, tested = result.relations.get(edge.dependency), edge.trial and edge.trial.outcome.rows
    if relation and relation.rows and relation.rows != tested:
        return [f"its slope and its plot rest on the {relation.rows:,} rows that have a value of the cause"]
    return []


def _describe_driver(result: Result, edge: Edge) -> list[str]:
    if not (found := result.held_out.get(edge.attributes)):
        return []
    verdict = "shows" if found.replicates else "does not show"
    return [
        f"its driver {written(edge.attributes)} adds {percent(found.gain)} of the variance on held-out data, "
        f"and {verdict} in both halves"
    ]


def _describe_mark(result: Result, edge: Edge) -> list[str]:
    if edge.mark is None:
        return [f"{UNMARKED}: this result was saved before arrows had marks"]
    lines = [f"marked {edge.mark}: {MARKS[edge.mark]}"]
    for fact in edge.mark_facts:
        lines += [f"  {fact.statement}", *(f"    {_describe(result, trial)}" for trial in fact.trials)]
    if edge.mark == POSSIBLY_CONFOUNDED:
        lines.append(
            "  these facts do not rule out a hidden common cause"
            if edge.mark_facts
            else "  no neighbour of the cause tells an effect from a hidden common cause"
        )
    return lines


def _level(result: Result, effect: Variable) -> list[str]:
    settings = result.settings
    if settings.test == ORACLE or effect.path.base not in result.levels:
        return []
    level = f"the level was {result.levels[effect.path.base]:.2g}"
    if settings.test not in REGRESSIONS:
        return [level]
    return [f"{level}, for a nominal false discovery rate of {settings.alpha:g}; the true one can be higher"]


def _describe_fact(result: Result, fact: Fact) -> list[str]:
    lead = "overruled" if fact in result.overruled else "evidence"
    return [f"{lead}: {fact.statement}", *(f"  {_describe(result, trial)}" for trial in fact.trials)]


def _describe(result: Result, trial: Trial) -> str:
    """A saved answer of the oracle no longer says that it is certain."""
    return str(trial._replace(outcome=Certain(*trial.outcome)) if result.settings.test == ORACLE else trial)


def _why_not_searched(result: Result, asked: Dependency) -> str:
    path, settings = asked.cause.path, result.settings
    if path.hops > settings.hops:
        return f"its path has {path.hops} hops, and the search went to {settings.hops}"
    if path.depth > settings.lag:
        return f"its path goes back to lag {path.depth}, and the search went to {settings.lag}"
    if len(path.past) > 1:
        return f"its path visits {len(path.past)} past times, and the search took those that visit one"
    if not asked.lagged and asked.cause.owner == asked.effect:
        return "an attribute may depend on its own past only, and no mutual edge shows along this path"
    return ""
