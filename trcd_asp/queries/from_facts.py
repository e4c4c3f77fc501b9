"""From facts of independence among plain variables to the pattern of the DAGs that fit them."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from trcd_asp.errors import InputError, LimitError, TimeLimitError, require_seconds, resolve_name
from trcd_asp.model.paths import quote
from trcd_asp.model.statements import Statement, Statements, read_statements
from trcd_asp.solver.grounding import AnswerSet
from trcd_asp.solver.program import Program
from trcd_asp.solver.solve import last_answer
from trcd_asp.solver.terms import AspTerm, term
from trcd_asp.support.plain import plain_fields
from trcd_asp.support.printing import readable
from trcd_asp.support.wording import section, stacked

MOST_VARIABLES = 500

Pair = tuple[str, str]
_RULES_A_PAIR = 6
_SHOW = ("arc/2", "confounded/2", "unlinked/2", "entails/2", "given_up/1", "given_up/2")


@readable
@dataclass(frozen=True)
class Pattern:
    """What holds in every DAG that fits the facts, and what stays open."""

    variables: tuple[str, ...]
    directed: tuple[Pair, ...]
    """(cause, effect) in every DAG."""
    undirected: tuple[Pair, ...]
    """Adjacent in every DAG, but not always the same way round."""
    absent: tuple[Pair, ...]
    """Adjacent in none."""
    open: tuple[Pair, ...]
    """(cause, effect) in some DAG, while in another the two are not adjacent."""
    inferred: tuple[Pair, ...]
    """The absent pairs that no fact calls independent."""
    answers: tuple[tuple[Statement[str], bool | None], ...]
    """For each question, whether it holds in every DAG or in none; None if it stays open."""
    possibly_confounded: tuple[Pair, ...] = ()
    """With hidden causes: the second does not cause the first, which causes it or shares a hidden cause."""
    confounded: tuple[Pair, ...] = ()
    """Neither causes the other, and they share a hidden cause."""
    open_confounded: tuple[Pair, ...] = ()
    """Confounded in some DAG, while in another the two are not adjacent."""

    def to_dict(self) -> dict[str, Any]:
        return {
            **plain_fields(self, "variables", "directed", "undirected", "absent", "open", "inferred"),
            **plain_fields(self, "possibly_confounded", "confounded", "open_confounded"),
            "answers": [{"question": str(question), "holds": holds} for question, holds in self.answers],
        }

    def __str__(self) -> str:
        undecided = [
            f"{quote(cause)} {'--' if (effect, cause) in self.open else '->'} {quote(effect)}"
            for cause, effect in self.open
            if cause < effect or (effect, cause) not in self.open
        ]
        verdicts = {True: "holds in every DAG", False: "holds in none", None: "open"}
        sections = {
            "In every DAG that fits": _joined(self.directed, " -> ")
            + _joined(self.possibly_confounded, " o-> ")
            + _joined(self.confounded, " <-> ")
            + _joined(self.undirected, " -- ")
            or ["no edge"],
            "Open, as only some have the edge": undecided + _joined(self.open_confounded, " <-> "),
            "Not adjacent, as follows from the facts": _joined(self.inferred, " and "),
            "Questions": [f"{question}: {verdicts[holds]}" for question, holds in self.answers],
        }
        return stacked(*(section(*entry) for entry in sections.items()))


def find_pattern(
    facts: Statements,
    *,
    unstated: str = "dependent",
    hidden: bool = False,
    variables: Iterable[str] = (),
    questions: Statements = (),
    time_limit: float = 60.0,
) -> Pattern:
    """The pattern of the DAGs that fit facts such as `"A _||_ C | B"` and `"A not _||_ C"`.

    With `unstated="dependent"`, as in IC and PC, two variables are adjacent unless the facts make them
    independent. With `"unknown"`, nothing is assumed beyond the facts. `variables` adds names that are in
    no fact, and each of `questions` is a statement to decide.

    With `hidden`, as in IC*, any variables may share hidden causes. An arrow then holds whatever is hidden.
    """
    require_seconds(time_limit)
    closed = resolve_name(unstated, ("dependent", "unknown"), "value of unstated") == "dependent"
    stated, asked = read_statements(facts), read_statements(questions)
    extra = [variables] if isinstance(variables, str) else map(str, variables)
    names = sorted({*extra, *(name for fact in stated for part in fact[:3] for name in part)})
    if not names:
        raise InputError("state at least one fact, such as 'A _||_ C | B'")
    if len(names) > MOST_VARIABLES:
        raise LimitError(f"the facts name {len(names):,} variables; the limit is {MOST_VARIABLES}")
    asked = [_with_known_names(question, names) for question in asked]

    search = _PatternSearch(names, stated, bool(hidden), time_limit)
    links = search.unseparated if closed else set()
    found = search.possibilities(stated, links, asked)
    if not found and closed and (follow := search.inferred_gaps()):
        found = search.possibilities(stated, links - follow, asked)
    if not found:
        raise InputError(search.misfit(links))
    return _read_pattern(found, search, asked)


def certain_ancestors(names: Sequence[str], separations: Sequence[Statement[str]]) -> set[Pair]:
    """(cause, effect) in every DAG with hidden causes that fits, given one set for each separable pair."""
    links = set(combinations(sorted(names), 2)) - {(*sorted(fact.x + fact.y),) for fact in separations}
    facts = [*_input(names, _merged(separations), links), AspTerm("hidden_causes")]
    answer = last_answer(Program(["ground/dags_from_facts"], facts, ["leads_on/2"]), mode="cautious")
    assert answer is not None
    return {*answer["leads_on"]}


class _PatternSearch:
    """Several calls of ground/dags_from_facts.lp on one set of facts, under one time limit."""

    def __init__(
        self, names: Sequence[str], stated: Sequence[Statement[str]], hidden: bool, time_limit: float
    ) -> None:
        self._hidden = hidden
        self.names = names
        self.stated = stated
        self.unseparated = set(combinations(names, 2)) - {
            (min(x, y), max(x, y)) for fact in stated if fact.independent for x in fact.x for y in fact.y
        }
        self._time_limit = time_limit
        self._deadline = time.monotonic() + time_limit

    def possibilities(
        self,
        claims: Sequence[Statement[str]],
        links: Collection[Pair],
        questions: Sequence[Statement[str]] = (),
    ) -> AnswerSet | None:
        """All that holds in at least one fitting DAG."""
        claims = _merged(claims)
        size = len(self.unseparated) * (len(claims) + len(questions))
        return self._solve(_input(self.names, claims, links, questions), size, "brave")

    def inferred_gaps(self) -> set[Pair]:
        """The pairs that no fact separates, yet no DAG links if the stated sets have nothing to spare."""
        found = self.possibilities([*self.stated, *_needed_members(self.stated)], ())
        return (
            self.unseparated - {(min(pair), max(pair)) for pair in _arcs(found) + found["confounded"]}
            if found
            else set()
        )

    def misfit(self, links: Collection[Pair]) -> str:
        """Say that no DAG fits and, if time allows, what the nearest one gives up."""
        lines = []
        with suppress(LimitError):
            facts = [*_input(self.names, self.stated, links), AspTerm("lenient")]
            nearest = self._solve(facts, len(self.names) ** 2 * len(self.stated), "auto")
            for lost in sorted(nearest["given_up"], key=str) if nearest else ():
                is_link = len(lost) == 2
                lines.append(
                    f"the edge {' -- '.join(map(quote, lost))}" if is_link else str(self.stated[lost[0]])
                )
        message = "no DAG fits these facts"
        if links:
            message += ", if variables that they do not separate are adjacent"
        if lines:
            message += "\n  ".join(["; the nearest gives up:", *lines])
        if links and not self._hidden:
            message += "\nIf a common cause may be missing, allow for hidden ones."
        return message + ("\nIf the list is incomplete, declare what is unstated unknown." if links else "")

    def _solve(self, facts: list[AspTerm], pairs_by_facts: int, mode: str) -> AnswerSet | None:
        facts = facts + [AspTerm("hidden_causes")] * self._hidden
        size = _RULES_A_PAIR * pairs_by_facts + len(facts) + len(self.names) ** 3 * self._hidden
        remaining = self._deadline - time.monotonic()
        try:
            return last_answer(
                Program(["ground/dags_from_facts"], facts, _SHOW), size=size, mode=mode, time_limit=remaining
            )
        except TimeLimitError:
            raise TimeLimitError(f"the pattern is undecided after {self._time_limit:g} s") from None


def _input(
    names: Sequence[str],
    claims: Sequence[Statement[str]],
    links: Collection[Pair],
    questions: Sequence[Statement[str]] = (),
) -> list[AspTerm]:
    """Claims are numbered from 0 up, and questions from -1 down."""
    facts = [term("vertex", name) for name in names] + [term("must_link", *pair) for pair in sorted(links)]
    for number, claim in enumerate(claims):
        facts.append(term("claims", number, AspTerm("independent" if claim.independent else "dependent")))
    for number, statement in enumerate([*reversed(questions), *claims], -len(questions)):
        for part, members in zip(("x", "y", "given"), statement[:3], strict=True):
            facts += [term("stands_for", number, AspTerm(part), name) for name in members]
    return facts


def _merged(claims: Sequence[Statement[str]]) -> list[Statement[str]]:
    """The same claims, with one statement for all that is independent of one side given one set."""
    uses = Counter((side, claim.given) for claim in claims for side in claim[:2])
    groups: dict[tuple[tuple[str, ...], ...], list[str]] = {}
    for x, y, given, independent, _ in claims:
        if independent:
            rare, common = (x, y) if uses[x, given] <= uses[y, given] else (y, x)
            groups.setdefault((common, given), []).extend(rare)
    merged = [Statement(tuple(x), y, given) for (y, given), x in groups.items()]
    return merged + [claim for claim in claims if not claim.independent]


def _needed_members(stated: Sequence[Statement[str]]) -> list[Statement[str]]:
    """That an independence fails once any one variable is no longer given, unless a smaller set is stated."""
    sets: dict[frozenset[tuple[str, ...]], list[set[str]]] = {}
    independences = [fact for fact in stated if fact.independent]
    for x, y, given, *_ in independences:
        sets.setdefault(frozenset((x, y)), []).append(set(given))
    return [
        Statement(x, y, tuple(name for name in given if name != spared), independent=False)
        for x, y, given, *_ in independences
        if not any(other < set(given) for other in sets[frozenset((x, y))])
        for spared in given
    ]


def _with_known_names(question: Statement[str], names: Sequence[str]) -> Statement[str]:
    x, y, given = (tuple(resolve_name(name, names, "variable") for name in part) for part in question[:3])
    return read_statements([(x, y, given, question.independent)])[0]


def _read_pattern(found: AnswerSet, search: _PatternSearch, questions: Sequence[Statement[str]]) -> Pattern:
    arcs, shared = _arcs(found), set(found["confounded"])
    possible, gaps = set(arcs), set(found["unlinked"])
    certain = [arc for arc in arcs if (min(arc), max(arc)) not in gaps]
    one_way = [arc for arc in certain if arc[::-1] not in possible]
    absent = [pair for pair in sorted(gaps - shared) if pair not in possible and pair[::-1] not in possible]
    answers = []
    for place, question in enumerate(questions, 1):
        verdicts = [verdict.name for number, verdict in found["entails"] if number == -place]
        holds = (verdicts == ["independent"]) == question.independent
        answers.append((question, holds if len(verdicts) == 1 else None))
    return Pattern(
        variables=tuple(search.names),
        directed=tuple(arc for arc in one_way if (min(arc), max(arc)) not in shared),
        undirected=tuple(arc for arc in certain if arc[::-1] in possible and arc[0] < arc[1]),
        absent=tuple(absent),
        open=tuple(arc for arc in arcs if (min(arc), max(arc)) in gaps),
        inferred=tuple(pair for pair in absent if pair in search.unseparated),
        answers=tuple(answers),
        possibly_confounded=tuple(arc for arc in one_way if (min(arc), max(arc)) in shared),
        confounded=tuple(pair for pair in sorted(shared - gaps) if possible.isdisjoint((pair, pair[::-1]))),
        open_confounded=tuple(sorted(shared & gaps)),
    )


def _arcs(found: AnswerSet) -> list[Pair]:
    """Those between variables. The others come from a hidden cause."""
    return sorted(arc for arc in found["arc"] if isinstance(arc[0], str))


def _joined(pairs: Iterable[Sequence[str]], link: str) -> list[str]:
    return [link.join(map(quote, pair)) for pair in pairs]
