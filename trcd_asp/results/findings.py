"""Findings about the tables, each said once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from trcd_asp.model.paths import PLAIN_ENTITY
from trcd_asp.support.wording import listed
from trcd_asp.tables.dataset import Finding

FEW = 6
"""So many findings of one topic each keep their own figures, unless one cause is likely behind them."""

_FLAT = re.compile(rf'\[{PLAIN_ENTITY}(?:, {PLAIN_ENTITY}(\(t-\d+\)))?\]\.("(?:[^"\\]|\\.)*"|\w+)')

_COMPUTED = "these columns were computed from others; leave them out, or derive them"
_LIKELY_CAUSES = {
    "no past": "no instance has rows in both periods, as in a table of events",
    "untestable": "the table has few rows, or these columns are mostly blank",
    "constant": "the table, or what `where` leaves of it, holds one value of each",
    "copy": _COMPUTED,
    "function": _COMPUTED,
}
"""By topic, or else by kind."""

_OLD_EXAMPLES = {
    "unmatched": r", such as .*(?=; they stay)",
    "spelling": r": .*",
    "outlier": r": .*",
    "wild": r", such as .*",
    "codes": r" \(.*\)",
}
"""By kind: where the messages in formats 1 and 2 quote the tables."""


def said_once(findings: Iterable[Finding]) -> Iterator[str]:
    """One entry for the findings that say the same of several places, or are many on one topic."""
    alike = defaultdict[tuple[str, str], list[Finding]](list)
    for finding in dict.fromkeys(findings):
        alike[finding.kind, finding.topic].append(finding)
    for (kind, topic), group in alike.items():
        places = defaultdict[str, list[str]](list)
        for finding in group:
            places[finding.message].append(finding.place)
        lines = [f"{listed(some)}: {message}" if any(some) else message for message, some in places.items()]
        cause = _LIKELY_CAUSES.get(topic or kind) if len(group) > 2 else None
        if len(lines) > (1 if cause else FEW):
            lines = [_joined(group)]
        yield from (shortened(f"{line}. Likely cause: {cause}" if cause else line) for line in lines)


def shortened(text: str) -> str:
    """With the variables of a flat table under their bare names."""
    return _FLAT.sub(r"\2\1", text)


def without_examples(finding: Finding) -> Finding:
    """The same finding, with no key, cell or row of the tables in it."""
    return finding._replace(message=finding.message.replace(finding.example, ""), example="")


def with_old_example(finding: Finding) -> Finding:
    """A finding of format 1 or 2, which had no field for its example."""
    found = re.search(_OLD_EXAMPLES.get(finding.kind, ""), finding.message, re.DOTALL)
    return finding._replace(example=found[0]) if found else finding


def _joined(group: Sequence[Finding]) -> str:
    others = [*dict.fromkeys(each.place for each in group)][1:]
    where = f"for {listed(others)}" if others else f"{len(group) - 1:,} more times"
    return f"{group[0]}. The like holds {where}"
