"""A result in plain words. Its rules and tests are left to `explain`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from typing import TYPE_CHECKING

from trcd_asp.citests.protocol import PRODUCT, Estimate
from trcd_asp.errors import InputError
from trcd_asp.model.glossary import Glossary
from trcd_asp.model.notation import parse_variables
from trcd_asp.model.nouns import attribute_words
from trcd_asp.model.paths import Dependency, Variable, short
from trcd_asp.results.drivers import Driver, percent
from trcd_asp.results.findings import said_once
from trcd_asp.results.records import CAUSE, KINDS, WHY_UNORIENTED, Edge, surest_first, written
from trcd_asp.support.wording import MOST_LINES, counted, figure, listed, section, stacked
from trcd_asp.tables.dataset import ASKED_FOR

if TYPE_CHECKING:
    from trcd_asp.results.result import Result

TIMED_OUT = "The time limit ran out, so only safe arrows are drawn, and causes may lack their mark."
_EXPLAIN = "`explain` gives the tests and rules behind any edge or candidate."
_MORE = (
    "`learn --all` or `result.full_text()` shows every edge, and `explain` the tests and rules behind one."
)


def result_text(result: "Result", *, full: bool = False) -> str:
    """The drivers that replicate, and a line for the others. A long result is abridged unless `full`."""
    words, long = (
        result.glossary,
        not full and bool(result.held_out) and len(result.dependencies) > MOST_LINES,
    )
    shown = [driver for driver in result.drivers if full or not _folded(driver)]
    effects = [
        section(f"What affects {words.subject(effect)}", _drivers(words, some, long))
        for effect, some in groupby(shown, lambda driver: driver.effect)
    ]
    undirected = [_undirected(words, edge, long) for edge in without_direction(result)]
    return stacked(
        headline(result),
        stacked(*effects, gap=not long),
        stacked(section("Related, without a direction", undirected), "" if full else _unreplicated(result)),
        section("How to read this", _legend(result, long)),
        section("Where background knowledge overrules the data", clashes(result), cut=not full),
        TIMED_OUT * result.timed_out,
        _abridged_notes(result) if long else _notes(result, cut=not full),
        gap=True,
    )


def _folded(driver: Driver) -> bool:
    """What the user's knowledge put there always shows."""
    return driver.replicates is False and not any(edge.assumed for edge in driver.edges)


def _drivers(words: Glossary, drivers: Iterable[Driver], long: bool) -> Iterator[str]:
    """Each with its gain in the margin."""
    for driver in drivers:
        lines = _routes(words, driver) if long else [_arrow(words, edge) for edge in driver.edges]
        if driver.replicates is False:
            lines.append("this does not show in both halves of the data")
        margin = "" if driver.gain is None else f"{percent(driver.gain):>4}  "
        first, *rest = "\n".join(lines).splitlines()
        yield from (margin + first, *(" " * len(margin) + line for line in rest))


def _routes(words: Glossary, driver: Driver) -> list[str]:
    """One line for the edges that follow the same links, and so differ only in their times."""
    routes = defaultdict[object, list[Edge]](list)
    for edge in driver.edges:
        routes[
            tuple((step.item, step.role) for step in edge.dependency.cause.path.steps if step.role)
        ].append(edge)
    return [
        f"{first.standing}: {words.reading(first.dependency.cause)}, {_brief_size(words, first)}"
        + (f" (and {len(rest)} like it)" if rest else "")
        for first, *rest in routes.values()
    ]


def _unreplicated(result: "Result") -> str:
    def name(attribute: Variable) -> str:
        namesakes = sum(each.attribute == attribute.attribute for each in result.schema.attributes)
        return short(attribute) if namesakes > 1 else attribute_words(attribute.attribute)

    pairs = [f"{name(each.cause)} -> {name(each.effect)}" for each in result.drivers if _folded(each)]
    return f"Found, but not in both halves of the data: {listed(pairs, 3, '; ')}." if pairs else ""


def _notes(result: "Result", cut: bool) -> str:
    return stacked(
        section("Held fixed", result.context, cut=cut),
        section("Near misses, which more data may keep", near_misses(result), cut=cut),
        section("About the tables", said_once(result.findings), cut=cut),
        stacked(tally(result), assumptions(result), _MORE if cut and result.held_out else _EXPLAIN),
        gap=True,
    )


def _abridged_notes(result: "Result") -> str:
    """What the schema file asked for, such as rows that were merged, is left out."""
    notes = said_once(each for each in result.findings if each.topic != ASKED_FOR)
    held = [each.name for each in result.context]
    return stacked(
        section("About the tables", notes, cut=True),
        f"Held fixed: {listed(held, 4, '; ')}." if held else "",
        assumptions(result),
        _MORE,
    )


def by_effect(result: "Result") -> dict[Variable, list[Edge]]:
    """The arrows into each attribute, driver by driver."""
    return {
        effect: [edge for driver in some for edge in driver.edges]
        for effect, some in groupby(result.drivers, lambda driver: driver.effect)
    }


def without_direction(result: "Result") -> list[Edge]:
    """The strongest first."""
    edges = (edge for edge in result.dependencies if not edge.oriented)
    return sorted(edges, key=lambda edge: -(edge.strength or 0))


def headline(result: "Result") -> str:
    kinds = Counter(edge.kind for edge in surest_first(result.dependencies))
    counts = [counted(n, kind) if kind == CAUSE else f"{n:,} {kind}" for kind, n in kinds.items()]
    total = f"{kinds.total():,} {'dependency' if kinds.total() == 1 else 'dependencies'}"
    return f"{total}: {', '.join(counts)}" if counts else total


def assumptions(result: "Result") -> str:
    proved = any(edge.mark == CAUSE for edge in result.dependencies)
    return f"Assumes {result.assumptions}." + " A `cause` does without the first." * proved


def _legend(result: "Result", long: bool) -> Iterator[str]:
    """What each word of the result means."""
    edges = result.dependencies
    if result.held_out:
        yield "%: the share of the effect's variance that a driver adds, on held-out data"
    kinds = {edge.kind for edge in edges}
    yield from (f"{kind}: {meaning}" for kind, meaning in KINDS.items() if kind in kinds)
    if any(edge.slope for edge in edges):
        standardised = any(each.standardised for each in result.measures.values())
        slope = "slope: how the effect moves with the cause, while its other causes are held"
        yield (
            slope + ("" if long else " [95% interval]") + ("; SD: standard deviation" if standardised else "")
        )
    if any(edge.slope and not edge.oriented for edge in edges):
        yield "--: the slope takes the left side as the cause"
    if any(edge.strength and not edge.slope for edge in edges):
        yield "strength: the size of the partial correlation"


def sentence(words: Glossary, edge: Edge) -> str:
    """An edge in one sentence, which claims no more than its mark."""
    cause, effect = map(words.reading, edge.dependency)
    if not edge.oriented:
        return f"There is a {('', 'positive ', 'negative ')[edge.sign]}relation between {cause} and {effect}"
    verb = ("change", "raise", "lower")[edge.sign]
    claim = f"{verb}s" if edge.kind == CAUSE else f"may {verb}"
    if not edge.sign:
        return f"A change in {cause} {claim} {effect}"
    raised, reached = map(words.answer, edge.dependency)
    lead = f"A change in {cause} to {raised}" if raised else f"A rise in {cause}"
    outcome = f"the chance that {effect} is {reached}" if reached else effect
    return f"{lead} {claim} {outcome}"


def size(words: Glossary, edge: Edge) -> str:
    """The slope in units or, where there is none, the strength. An oracle's edge has neither."""
    shape = _shape(words, edge.trial.outcome.shape) if edge.trial else ""
    if edge.slope:
        # A cause with two values has no curve: that was seen with the sides exchanged.
        bent = shape and not (shape == "curve" and words.answer(edge.dependency.cause))
        line = f"slope {slope_text(words, edge.dependency, edge.slope)}"
        return f"{line}, for the best line ({shape})" if bent else line
    if edge.strength is None:
        return ""
    way = ("", ", positive", ", negative")[edge.sign]
    return f"strength {edge.strength:.2f} of 1{way}" + f" ({shape})" * bool(shape)


def slope_text(words: Glossary, dependency: Dependency, slope: Estimate) -> str:
    estimate, low, high = slope
    return f"{figure(estimate, '+')} [{figure(low)}, {figure(high)}]{words.slope_unit(*dependency)}"


def _shape(words: Glossary, shape: str) -> str:
    lead, _, partner = shape.partition(f"{PRODUCT} ")
    if partner and not lead:
        with suppress(InputError):  # a test of the user's own may word it otherwise
            return f"{PRODUCT} {words.reading(parse_variables(words.schema, [partner])[0])}"
    return shape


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


def _arrow(words: Glossary, edge: Edge) -> str:
    return f"{edge.standing}: {words.reading(edge.dependency.cause)}\n    {_details(words, edge)}"


def _undirected(words: Glossary, edge: Edge, long: bool) -> str:
    cause, effect = map(words.reading, edge.dependency)
    doubt = WHY_UNORIENTED[edge.status] + ", assumed" * edge.assumed
    if long:
        return f"{cause} -- {effect} ({doubt}), {_brief_size(words, edge)}"
    return f"{cause} and {effect} ({doubt})\n      {_details(words, edge)}"


def _details(words: Glossary, edge: Edge) -> str:
    return "; ".join(map(str, filter(None, [size(words, edge), edge.stability, edge.notation])))


def _brief_size(words: Glossary, edge: Edge) -> str:
    if not edge.slope:
        return "; ".join(map(str, filter(None, [size(words, edge) or "untested", edge.stability])))
    line = f"slope {figure(edge.slope.estimate, '+')}{words.slope_unit(*edge.dependency)}"
    if edge.trial and edge.trial.outcome.shape:
        line += " on average"
    return f"{line}; {edge.stability}" if edge.stability else line
