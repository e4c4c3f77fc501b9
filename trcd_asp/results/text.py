"""A result in plain words. Its rules and tests are left to `explain`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent
from typing import TYPE_CHECKING

from trcd_asp.citests.protocol import PRODUCT, Estimate
from trcd_asp.errors import InputError
from trcd_asp.model.glossary import Glossary
from trcd_asp.model.notation import parse_variables
from trcd_asp.model.paths import Dependency, Variable
from trcd_asp.results.findings import said_once
from trcd_asp.results.records import CAUSE, KINDS, WHY_UNORIENTED, Edge, surest_first, written
from trcd_asp.support.wording import counted, listed, section, stacked

if TYPE_CHECKING:
    from trcd_asp.results.result import Result

TIMED_OUT = "The time limit ran out, so only safe arrows are drawn, and causes may lack their mark."


def result_text(result: "Result") -> str:
    words, undirected = result.glossary, without_direction(result)
    return stacked(
        headline(result),
        *(
            section(f"What affects {words.subject(effect)}", (_arrow(words, edge) for edge in edges))
            for effect, edges in by_effect(result).items()
        ),
        section("Related, without a direction", (_line(words, edge) for edge in undirected)),
        section("How to read this", legend(result)),
        section("Held fixed", result.context, cut=True),
        section("Where background knowledge overrules the data", clashes(result), cut=True),
        section("Near misses, which more data may keep", near_misses(result), cut=True),
        section("About the tables", said_once(result.findings), cut=True),
        TIMED_OUT * result.timed_out,
        stacked(
            tally(result),
            assumptions(result),
            "`explain` gives the tests and rules behind any edge or candidate.",
        ),
        gap=True,
    )


def by_effect(result: "Result") -> dict[Variable, list[Edge]]:
    """The arrows into each attribute, the surest and then the strongest first. Its own past counts last."""

    def rank(edge: Edge) -> tuple[bool, int, float]:
        return edge.own_past, edge.doubt, -(edge.strength or 0)

    groups: dict[Variable, list[Edge]] = defaultdict(list)
    for edge in sorted((each for each in result.dependencies if each.oriented), key=rank):
        groups[edge.dependency.effect].append(edge)
    return {effect: [*surest_first(edges)] for effect, edges in groups.items()}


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


def legend(result: "Result") -> Iterator[str]:
    """What each word of the result means."""
    edges = result.dependencies
    kinds = {edge.kind for edge in edges}
    yield from (f"{kind}: {meaning}" for kind, meaning in KINDS.items() if kind in kinds)
    if any(edge.slope for edge in edges):
        yield "slope: how the effect moves with the cause, while its other causes are held [95% interval]"
        if any(each.standardised for each in result.measures.values()):
            yield "SD: one standard deviation of a standardised column"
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


def figure(number: float, sign: str = "", digits: int = 3) -> str:
    """To so many significant digits, in full unless that is very long."""
    rounded = float(f"{number:.{digits}g}")
    return f"{rounded:{sign},.0f}" if 100 <= abs(rounded) < 1e12 else f"{number:{sign}.{digits}g}"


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
    return _entry(f"{edge.standing}: {words.reading(edge.dependency.cause)}", words, edge)


def _line(words: Glossary, edge: Edge) -> str:
    cause, effect = edge.dependency
    doubt = WHY_UNORIENTED[edge.status] + ", assumed" * edge.assumed
    return _entry(f"{words.reading(cause)} and {words.reading(effect)} ({doubt})", words, edge)


def _entry(lead: str, words: Glossary, edge: Edge) -> str:
    details = "; ".join(map(str, filter(None, [size(words, edge), edge.stability, edge.notation])))
    return f"{lead}\n{indent(details, '      ')}"
