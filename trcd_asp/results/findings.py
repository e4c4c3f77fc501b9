"""Findings about the tables, each said once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from trcd_asp.model.paths import PLAIN_ENTITY
from trcd_asp.support.wording import listed
from trcd_asp.tables.dataset import Finding

FEW = 6
"""So many findings of one pattern each keep their own figures, unless one cause is likely behind them."""

_NAME = r'(?:"(?:[^"\\]|\\.)*"|\w+)'
_VARIABLE = rf'\[(?:"(?:[^"\\]|\\.)*"|[^]"])*\]\.{_NAME}'
_FLAT = re.compile(rf"\[{PLAIN_ENTITY}(?:, {PLAIN_ENTITY}(\(t-\d+\)))?\]\.({_NAME})")
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_PARTICULAR = re.compile(rf"{_VARIABLE}(?:, {_VARIABLE})*|{_QUOTED}|\d[\d,.]*(?: rows?)?(?: \(\d+%\))?")

_MASK = "\u2026"

_LIKELY_CAUSES = {
    r"\(t-\d+\).* seen together on 0 rows": "no instance has rows in both periods, as in a table of events",
    r"seen together on|a test needs \d+ values": "the table has few rows, or these columns are mostly blank",
    r"it never varies": "the table, or what `where` leaves of it, holds one value of each",
    r"it follows time alone": "each is a count of time, such as an age, or is the same for all in a period",
    r"it repeats|it is an exact": "these columns were computed from others; leave them out, or derive them",
}


def said_once(findings: Iterable[Finding]) -> Iterator[str]:
    """One entry for the findings that differ only in their places, names and numbers."""
    alike: dict[tuple[str, str], list[Finding]] = defaultdict(list)
    for finding in dict.fromkeys(findings):
        alike[_PARTICULAR.sub("", finding.message), _likely_cause(finding)].append(finding)
    for (_, cause), group in alike.items():
        same = len({each.message for each in group}) == 1
        if len(group) > (1 if same else 2 if cause else FEW):
            yield shortened(_joined(group)) + f". Likely cause: {cause}" * bool(cause)
        else:
            yield from map(shortened, map(str, group))


def shortened(text: str) -> str:
    """With the variables of a flat table under their bare names."""
    return _FLAT.sub(r"\2\1", text)


def without_examples(finding: Finding) -> Finding:
    """The same finding, with no key, cell or row of the tables in it."""

    def masked(found: re.Match[str]) -> str:
        is_name = found[0].startswith("[") or finding.message.endswith("column ", 0, found.start())
        return found[0] if is_name else _MASK

    if finding.kind == "outlier":
        return finding._replace(message=finding.message.partition(": ")[0])
    if finding.kind == "wild":
        return finding._replace(message=finding.message.partition(", such as")[0] + ", set aside")
    if finding.kind == "time":  # it quotes only columns and settings
        return finding
    message = re.sub(rf"{_VARIABLE}|{_QUOTED}", masked, finding.message)
    return finding._replace(message=re.sub(rf", such as {_MASK}|: {_MASK} to {_MASK}", "", message))


def _likely_cause(finding: Finding) -> str:
    return next((cause for sign, cause in _LIKELY_CAUSES.items() if re.search(sign, finding.message)), "")


def _joined(group: Sequence[Finding]) -> str:
    first, places = group[0], [*dict.fromkeys(each.place for each in group)]
    if all(each.message == first.message for each in group):
        return f"{listed(places)}: {first.message}"
    return f"{first}. The like holds " + (
        f"for {listed(places[1:])}" if places[1:] else f"{len(group) - 1:,} more times"
    )
