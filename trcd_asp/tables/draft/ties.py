"""Whether an edge list holds ties, which have no direction."""

import re
from typing import NamedTuple

import numpy as np

from trcd_asp.tables.draft.structure import Outline
from trcd_asp.tables.read.keys import ranks, read_texts, sorted_names
from trcd_asp.tables.read.sheet import fold

_MUTUAL = re.compile(r"friend|\bties?\b|spouse|marri|partner|sibling|neighbo|colleague|coauthor|\bego alter")
_EITHER_END = re.compile(r"(.*)1(.*) \1[2]\2|(.*)a(.*) \3b\4|(.*)i(.*) \5j\6|u v")


class Ties(NamedTuple):
    grounds: str
    exclusive: bool
    """Whether no instance is in two ties at one time."""


def as_ties(outline: Outline) -> Ties | None:
    """Rows that always come both ways and agree are ties. So are rows that never do, if their names fit.

    Without such names, a list of each pair once may as well say who reports to whom.
    """
    survey, columns = outline.survey, outline.linking
    if len(columns) != 2 or len({(each.entity, each.referred) for each in outline.references}) != 1:
        return None
    if outline.key or not outline.unique(columns):
        return None
    texts = [read_texts(survey.sheet.cells(name)) for name in columns]
    names = sorted_names(texts)
    ends = np.sort([each.among(names) for each in texts], axis=0)
    rows = np.flatnonzero((ends[0] >= 0) & (ends[0] < ends[1]))
    if not len(rows):
        return None
    ends, time = ends[:, rows], 0 * rows if outline.time is None else outline.time[rows]
    tie = ranks(time, *ends)
    ties = tie.max() + 1
    exclusive = ranks(np.tile(time, 2), ends.ravel()).max() + 1 == 2 * ties
    values = (codes[rows] for codes in survey.codes(outline.spare))
    if len(rows) == 2 * ties and ranks(tie, *values).max() + 1 == ties:
        return Ties("every pair is listed both ways", exclusive)
    words = " ".join(map(fold, columns))
    if len(rows) == ties and (_EITHER_END.fullmatch(words) or _MUTUAL.search(f"{fold(survey.name)} {words}")):
        return Ties("no pair is listed both ways, and the names suggest no direction", exclusive)
    return None
