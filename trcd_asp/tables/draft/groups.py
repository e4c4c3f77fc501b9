"""Columns such as `school`, whose values are instances of their own that the rows belong to."""

import re
from collections.abc import Sequence
from dataclasses import replace

from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.names import names_an_id, without_id
from trcd_asp.tables.draft.structure import Outline, Reference
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.draft.waves import wave_names
from trcd_asp.tables.read.sheet import fold
from trcd_asp.tables.read.values import FEW_LABELS
from trcd_asp.tables.writing import unused_name

_GROUP = re.compile(
    "(school|class|classroom|teacher|state|county|country|region|province|district|city|town|village|hospital"
    "|clinic|site|centre|center|family|household|firm|company|store|team|group|cluster)(name|no|number)?"
)


def group_attributes(
    survey: Survey, groups: Sequence[str], columns: Sequence[str], time: Integers | None
) -> dict[str, list[str]]:
    """For each group, the columns with one value in it at a time. Each goes to the largest such group."""
    when = [] if time is None or survey.waves else [time]
    left = [name for name in columns if name not in (*groups, *wave_names(survey.waves))]
    left = [name for name in left if not survey.follows(name, when)]
    own = {}
    for group in sorted(groups, key=lambda name: (survey.codes([name])[0].max(initial=0), name)):
        own[group] = [name for name in left if survey.follows(name, [*survey.codes([group]), *when])]
        left = [name for name in left if name not in own[group]]
    return own


def likely_groups(outline: Outline) -> list[str]:
    """Recurring values, too many for labels, whose column is called a group or fixes another column."""
    survey, found = outline.survey, list[str]()
    for column in filter(survey.recurs, [] if survey.indicator else outline.spare):
        if survey.distinct(column) <= FEW_LABELS:
            continue
        own = group_attributes(survey, [column], outline.spare, outline.time)[column]
        called = bool(_GROUP.fullmatch(fold(without_id(column))))
        if survey.wordy(column):
            likely = called or any(name not in survey.discrete for name in own)
        else:  # a few numbers may as well be years of school, or the size of a family
            likely = called and (bool(own) or survey.distinct(column) > 2 * FEW_LABELS)
        again = any(survey.distinct(other) == survey.distinct(column) for other in found if other in own)
        sampled = outline.time is None or not survey.unique([column], outline.time)
        found += [column] if (likely or names_an_id(column)) and sampled and not again else []
    return found


def split_off(outline: Outline, groups: Sequence[str], guess: str, taken: Sequence[str]) -> list[Outline]:
    """An entity for each group, which shares the table and takes its own columns from it."""
    survey, entities = outline.survey, list[Outline]()
    own = group_attributes(survey, groups, outline.spare, outline.time)
    for group, columns in own.items():
        name, times = unused_name(group, taken), () if survey.waves else outline.time_columns
        part = replace(survey.narrowed([group, *columns]), name=name, waves={})
        entities.append(Outline(part, times, outline.time if times else None, (group,), is_group=True))
        outline.references.append(Reference((group,), name, (group,), guess))
    moved = {name for columns in own.values() for name in columns}
    outline.survey = survey.narrowed([name for name in survey.sheet.columns if name not in moved])
    return entities
