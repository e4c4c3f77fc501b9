"""Whether an edge list holds ties, which have no direction."""

import re

import numpy as np

from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.structure import Outline
from trcd_asp.tables.read.keys import ranks, read_texts, sorted_names
from trcd_asp.tables.read.sheet import fold

_MUTUAL = re.compile(r"friend|\bties?\b|spouse|marri|partner|sibling|neighbo|colleague|coauthor|\bego alter")
_EITHER_END = re.compile(r"(.*)1(.*) \1[2]\2|(.*)a(.*) \3b\4|(.*)i(.*) \5j\6|u v")


def ties(outline: Outline) -> str:
    """The grounds, if any. Rows that always come both ways and agree are ties.

    So are rows that never do, if their names fit. Otherwise they may as well say who reports to whom.
    """
    columns, targets = outline.linking, {(each.entity, each.referred) for each in outline.references}
    if len(columns) != 2 or len(targets) != 1 or outline.key or not outline.unique(columns):
        return ""
    rows, tie, _ = _pairs(outline)
    values = (codes[rows] for codes in outline.survey.codes(outline.spare))
    if {*np.bincount(ranks(tie, *values))} == {2}:
        return "every pair is listed both ways"
    words = " ".join(map(fold, columns))
    named = _EITHER_END.fullmatch(words) or _MUTUAL.search(f"{fold(outline.survey.name)} {words}")
    once = {*np.bincount(tie)} == {1}
    return "no pair is listed both ways, and the names suggest no direction" if named and once else ""


def exclusive(outline: Outline) -> bool:
    """Whether no instance is in two ties at one time."""
    _, tie, ends = _pairs(outline)
    return bool(ends.max() == 2 * tie.max() + 1)


def _pairs(outline: Outline) -> tuple[Integers, Integers, Integers]:
    """The rows that join two instances, and a code for each of their pairs and ends in its period."""
    texts = [read_texts(outline.survey.sheet.cells(name)) for name in outline.linking]
    ends = np.sort([each.among(sorted_names(texts)) for each in texts], axis=0)
    rows = np.flatnonzero((ends[0] >= 0) & (ends[0] < ends[1]))
    time = 0 * rows if outline.time is None else outline.time[rows]
    return rows, ranks(time, *ends[:, rows]), ranks(np.tile(time, 2), ends[:, rows].ravel())
