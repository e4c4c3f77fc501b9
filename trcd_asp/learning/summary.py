"""The readable form of a result's parts."""

from collections.abc import Sequence

from trcd_asp.citests.protocol import Outcome
from trcd_asp.learning.records import Edge
from trcd_asp.model.paths import short

WHY_UNORIENTED = {
    "unidentifiable": "both directions fit",
    "conflict": "the tests conflict",
    "weak": "too little evidence",
    "undecided": "out of time",
}


def edge_text(edge: Edge) -> str:
    cause, effect = map(short, edge.dependency)
    return f"{cause} {'->' if edge.oriented else '--'} {effect}"


def describe_outcome(outcome: Outcome) -> str:
    if outcome.p_value is None:
        return f"untestable: {outcome.reason}"
    parts = [f"p = {outcome.p_value:.2g}" if outcome.p_value else "p < 1e-300"]
    if outcome.strength is not None:
        parts.insert(0, f"strength {('', '+', '-')[outcome.sign]}{outcome.strength:.2f}")
    if outcome.rows is not None:
        parts.append(f"{outcome.rows:,} rows")
    return ", ".join(parts)


def describe_edges(edges: Sequence[Edge], *, with_tests: bool) -> str:
    """Two lines for each edge: its notation, then its reasons."""
    lines = [f"{len(edges)} {'dependency' if len(edges) == 1 else 'dependencies'}"]
    for edge in edges:
        notes = [describe_outcome(edge.trial.outcome)] if edge.trial and with_tests else []
        notes.append(f"by {edge.rule}" if edge.oriented else f"unoriented: {WHY_UNORIENTED[edge.status]}")
        if edge.assumed:
            notes.append("assumed")
        if edge.stability:
            notes.append(
                f"in {edge.stability.adjacency:.0%} of replicates, {edge.stability.direction:.0%} as ->"
            )
        lines += [f"  {edge_text(edge)}", f"      {'; '.join(notes)}"]
    return "\n".join(lines)
