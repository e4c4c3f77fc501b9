"""All that the report says, as plain values. Its scripts only arrange them."""

from itertools import accumulate
from typing import Any

from trcd_asp.model.paths import short
from trcd_asp.report.disclosure import how_to_show_labels
from trcd_asp.report.nodes import GraphNode, ends, time_label, upward
from trcd_asp.results import text
from trcd_asp.results.explanation import RULES, explain_edge
from trcd_asp.results.findings import said_once, shortened
from trcd_asp.results.records import CAUSE, KINDS, ORACLE, REGRESSIONS, WHY_UNORIENTED, Edge
from trcd_asp.results.result import Result
from trcd_asp.support.wording import counted

EVIDENCE_LETTERS = 2_000_000
"""The edges share so much room for their tests and rules."""


def content(result: Result) -> dict[str, Any]:
    arrows = [edge for edges in text.by_effect(result).values() for edge in edges]
    edges = [*arrows, *text.without_direction(result)]
    nodes = [*dict.fromkeys(node for edge in edges for node in ends(edge))]
    places, back = {node: place for place, node in enumerate(nodes)}, upward(edges)
    kinds = {edge.kind for edge in edges}
    alone = [each for each in result.schema.attributes if GraphNode(each) not in places]
    return {
        "headline": text.headline(result),
        "period": result.period,
        "warning": text.TIMED_OUT * result.timed_out,
        "kinds": [{"name": kind, "meaning": meaning} for kind, meaning in KINDS.items() if kind in kinds],
        "nodes": [_node(result, node) for node in nodes],
        "edges": [
            {"from": places[ends(edge)[0]], "to": places[ends(edge)[1]], "up": ends(edge) in back}
            | _edge(result, edge)
            for edge in edges
        ],
        "alone": [result.glossary.subject(each) for each in alone if GraphNode(each, True) not in places],
        "context": [held._asdict() for held in result.context],
        "findings": [*said_once(result.findings), *filter(None, [how_to_show_labels(result)])],
        "assumptions": _assumptions(result),
        "knowledge": [*result.stated, *text.clashes(result)],
        "search": [_search(result), *text.tally(result).splitlines()],
        "nearMisses": [*text.near_misses(result)],
    }


def _node(result: Result, node: GraphNode) -> dict[str, Any]:
    return {
        "name": node.name,
        "caption": node.caption(result.schema),
        "peers": node.peers,
        "attribute": str(node.attribute),
        "subject": result.glossary.subject(node.attribute),
        "held": [held.name for held in result.context if short(node.attribute) in held.attributes],
    }


def _edge(result: Result, edge: Edge) -> dict[str, Any]:
    words, relation = result.glossary, result.relations.get(edge.dependency)
    return {
        "reading": words.reading(edge.dependency.cause),
        "sentence": text.sentence(words, edge),
        "notation": edge.notation,
        "time": time_label(edge),
        "ownPast": edge.own_past,
        "oriented": edge.oriented,
        "kind": edge.kind,
        "standing": edge.standing,
        "sign": edge.sign,
        "strength": edge.strength,
        "share": edge.share,
        "slope": edge.slope,
        "size": text.size(words, edge),
        "facts": _facts(result, edge),
        "reasons": _reasons(result, edge),
        "relation": relation and relation.to_dict(),
    }


def _reasons(result: Result, edge: Edge) -> list[str]:
    lines, room = (
        [*map(shortened, explain_edge(result, edge, edge.dependency).reasons)],
        EVIDENCE_LETTERS / len(result.dependencies),
    )
    kept = sum(used <= room for used in accumulate(map(len, lines)))
    return [*lines[:kept], *["... and more, which `explain` gives"] * (kept < len(lines))]


def _facts(result: Result, edge: Edge) -> list[tuple[str, str]]:
    """The evidence in brief, under headings."""
    facts = {
        "Mark": edge.oriented and f"{edge.standing}: {KINDS[edge.kind]}",
        "Direction": RULES.get(edge.rule or "", edge.rule) if edge.oriented else WHY_UNORIENTED[edge.status],
        "Test": edge.trial and result.settings.test != ORACLE and edge.trial.outcome,
        "Stability": edge.stability,
    }
    return [(heading, shortened(str(fact))) for heading, fact in facts.items() if fact]


def _assumptions(result: Result) -> list[str]:
    settings, proved = result.settings, any(edge.mark == CAUSE for edge in result.dependencies)
    reach = f"No direct cause lies more than {counted(settings.hops, 'step')} away along links and time."
    back = f"more than {counted(settings.lag, result.period)} back" if settings.lag else "in the past"
    return [
        "Every common cause is in the tables, or was held fixed."
        + " An arrow that is marked as a cause does without this." * proved,
        f"Causes that act within one {result.period} form no cycle.",
        f"No direct cause lies {back}.",
        "The same dependencies hold for all instances and at all times, and their effects do not cancel.",
        *[reach, "The links between instances are taken as given."] * bool(result.schema.relationships),
    ]


def _search(result: Result) -> str:
    settings = result.settings
    if settings.test == ORACLE:
        return "A model answered every test, so no data were read."
    rate = "a false discovery rate" if settings.test in REGRESSIONS and result.levels else "a level"
    replicates = f" Stability is from {counted(settings.bootstrap, 'replicate')}." * bool(settings.bootstrap)
    return f"Test: {settings.test}, at {rate} of {settings.alpha:g}.{replicates}"
