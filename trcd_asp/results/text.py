"""A result as printed text, in the sentences of `story`. Its rules and tests are left to `explain`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from trcd_asp.results import story
from trcd_asp.results.drivers import Driver, percent
from trcd_asp.results.findings import said_once, shortened
from trcd_asp.results.records import CAUSE, KINDS, WHY_UNORIENTED, Edge, surest_first, written
from trcd_asp.support.wording import MOST_LINES, counted, listed, section, stacked
from trcd_asp.tables.dataset import ASKED_FOR

if TYPE_CHECKING:
    from trcd_asp.results.result import Result

MOST_OUTCOMES = 4
"""A long result tells of so many."""

TIMED_OUT = "The time limit ran out, so only safe arrows are drawn, and causes may lack their mark."
_MORE = "`learn --all` or `result.full_text()` shows every edge and note, and `explain` the tests behind one."


def result_text(result: "Result", *, full: bool = False) -> str:
    """Each outcome's drivers. A long result is brief unless `full`, and then names no edge."""
    full = full or bool(result.drivers and not result.held_out)  # nothing says what matters most
    brief = not full and len(result.dependencies) > MOST_LINES
    folded = [each for each in result.drivers if story.doubtful(each) and not full]
    pairs = [" -> ".join(story.name(result, end) for end in each.attributes) for each in folded]
    return stacked(
        stacked(headline(result), story.scope(result), TIMED_OUT * result.timed_out),
        stacked(
            *_outcomes(result, folded, brief, full),
            _undirected(result, brief, full),
            _line(story.DOUBTFUL, pairs, 3),
            gap=not brief,
        ),
        "" if result.dependencies else story.nothing_found(result),
        section("How to read this", _legend(result, brief)),
        section("Where background knowledge overrules the data", clashes(result), cut=not full),
        _notes(result, full),
        gap=True,
    )


def _outcomes(result: "Result", folded: Sequence[Driver], brief: bool, full: bool) -> Iterator[str]:
    """In brief, each outcome after the first has only the sentence of its leading driver, as in a report."""
    told = [outcome for outcome, drivers in result.outcomes.items() if drivers[0] not in folded]
    untold = told[MOST_OUTCOMES:] if brief else []
    for outcome in told[: len(told) - len(untold)]:
        drivers, title = result.outcomes[outcome], f"What affects {result.glossary.subject(outcome)}"
        if brief and outcome != told[0]:
            title += f" (1 of {len(drivers)} drivers)" * (len(drivers) > 1)
            yield section(title, [_margin(drivers[0]) + story.answer(result, drivers[0]).text])
        else:
            shown = (each for each in drivers if each not in folded)
            yield section(title, (line for each in shown for line in _driver(result, each, brief, full)))
    yield _line("Other outcomes", [story.name(result, each) for each in untold])


def _undirected(result: "Result", brief: bool, full: bool) -> str:
    edges, title = without_direction(result), "Related, without a direction"
    if brief:
        return _line(title, [edge.notation for edge in edges], 2)
    return section(title, (f"{story.sentence(result, e)}\n      {_edge(result, e, full)}" for e in edges))


def _line(title: str, entries: Sequence[str], most: int = 4) -> str:
    return f"{title}: {listed(entries, most, '; ')}." if entries else ""


def _word(verdict: str) -> str:
    return verdict.split()[0].lower()


def _margin(driver: Driver) -> str:
    verdict = _word(story.trust(driver).verdict)
    return "" if driver.gain is None else f"{verdict:<7}{percent(driver.gain):>4}  "


def _driver(result: "Result", driver: Driver, brief: bool, full: bool) -> Iterator[str]:
    answer, margin = story.answer(result, driver), _margin(driver)
    edges = [] if brief else [_edge(result, edge, full) for edge in driver.edges]
    yield margin + answer.text
    yield from (" " * (len(margin) or 4) + line for line in [*answer.details, *edges])


def _edge(result: "Result", edge: Edge, full: bool) -> str:
    """A direct slope is easily taken for the whole effect, so it shows only in the full text."""
    notes = [
        "" if edge.oriented else WHY_UNORIENTED[edge.status] + ", assumed" * edge.assumed,
        edge.slope and full and f"direct slope {story.slope_words(result.glossary, edge)}",
        edge.trial and shortened(edge.trial.outcome.shape),
        edge.stability,
    ]
    remark = "; ".join(map(str, filter(None, notes)))
    return f"{edge.standing}: " * edge.oriented + edge.notation + f" ({remark})" * bool(remark)


def _legend(result: "Result", brief: bool) -> Iterator[str]:
    if result.held_out:
        given = {story.trust(driver).verdict for driver in result.drivers}
        yield from (f"{_word(each)}: {meaning}" for each, meaning in story.GRADES.items() if each in given)
        yield "%: the share of the outcome's variance that a driver adds, on held-out data"
    kinds = {edge.kind for edge in result.dependencies if edge.oriented and not brief}
    yield from (f"{kind}: {meaning}" for kind, meaning in KINDS.items() if kind in kinds)


def _notes(result: "Result", full: bool) -> str:
    """What the schema file asked for, such as rows that were merged, shows only in the full text."""
    findings = said_once(each for each in result.findings if full or each.topic != ASKED_FOR)
    held = [*dict.fromkeys(each.name for each in result.context)]
    proved = any(edge.mark == CAUSE for edge in result.dependencies)
    return stacked(
        section("About the tables", findings, cut=not full),
        section("Held fixed", result.context) if full else _line("Held fixed", held, MOST_LINES),
        stacked(section("Near misses, which more data may keep", near_misses(result)), tally(result)) * full,
        f"Assumes {result.assumptions}." + " A `cause` does without the first." * proved,
        "`explain` gives the tests and rules behind any edge or candidate." if full else _MORE,
    )


def without_direction(result: "Result") -> list[Edge]:
    """The strongest first."""
    edges = (edge for edge in result.dependencies if not edge.oriented)
    return sorted(edges, key=lambda edge: -(edge.strength or 0))


def headline(result: "Result") -> str:
    kinds = Counter(edge.kind for edge in surest_first(result.dependencies))
    counts = [counted(n, kind) if kind == CAUSE else f"{n:,} {kind}" for kind, n in kinds.items()]
    total = f"{kinds.total():,} {'dependency' if kinds.total() == 1 else 'dependencies'}"
    return f"{total}: {', '.join(counts)}" if counts else total


def clashes(result: "Result") -> Iterator[str]:
    for clash in result.clashes:
        if clash.adjacency in result.barred:
            yield f"{written(clash)} is ruled out, though the data show it"
        else:
            yield f"{written(clash)} is drawn so, though the data alone would turn it round"


def near_misses(result: "Result") -> Iterator[str]:
    words, pairs = result.glossary, defaultdict(list)
    for trial in result.near_misses:
        pairs[trial.y].append(words.reading(trial.x))
    return (f"for {words.subject(effect)}: {listed(causes, 3, '; ')}" for effect, causes in pairs.items())


def tally(result: "Result") -> str:
    fates = {
        "rejected": result.rejected,
        "not proposed": result.unproposed,
        "untestable": result.untestable,
        "the same as a shorter one": result.aliases,
    }
    others = ", ".join(f"{len(found):,} {fate}" for fate, found in fates.items() if found)
    overruled = f"{counted(len(result.overruled), 'hint')} on directions gave way to heavier evidence."
    return stacked(f"Other candidates: {others or 'none'}.", overruled * bool(result.overruled))
