"""Each table's key and its references to others: as a database declares them, else guessed from the rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.survey import Survey, key_like
from trcd_asp.tables.read.sheet import fold


class Reference(NamedTuple):
    """Columns that name an instance of an entity."""

    columns: tuple[str, ...]
    entity: str
    referred: tuple[str, ...] = ()
    """The entity's columns; none if it has no table."""
    guess: str = ""
    """The grounds, unless the database declares it."""


@dataclass(eq=False)
class Outline:
    """A table's place in the schema."""

    survey: Survey
    time_column: str | None
    time: Integers | None
    key: tuple[str, ...] = ()
    key_declared: bool = False
    references: list[Reference] = field(default_factory=list)

    def unique(self, columns: Sequence[str]) -> bool:
        return self.survey.unique(columns, self.time)

    def timeless(self, columns: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in columns if fold(name) != fold(self.time_column or ""))

    @property
    def linking(self) -> list[str]:
        return [name for reference in self.references for name in reference.columns]

    @property
    def spare(self) -> list[str]:
        """The columns that have no part in the structure."""
        return [
            name
            for name in self.timeless(list(self.survey.sheet.columns))
            if name not in (*self.key, *self.linking)
        ]


def find_structure(outlines: Sequence[Outline]) -> None:
    """Fill in the keys and references."""
    by_table = {outline.survey.table: outline for outline in outlines}
    for outline in outlines:
        for columns, table, referred in outline.survey.constraints.foreign:
            if table in by_table and (own := outline.timeless(columns)):
                target = by_table[table]
                outline.references.append(Reference(own, target.survey.name, target.timeless(referred)))
    referenced = {reference.entity for outline in outlines for reference in outline.references}
    for outline in outlines:
        primary = outline.timeless(outline.survey.constraints.primary)
        if primary and (outline.survey.name in referenced or not set(primary) <= set(outline.linking)):
            outline.key, outline.key_declared = primary, True
        elif not outline.survey.constraints.primary:
            outline.key = _guess_key(outline)
    for outline in [outline for outline in outlines if _borrows_key(outline, outlines)]:
        if outline.survey.name not in referenced:
            outline.key = ()
    for outline in outlines:
        for column in outline.spare:
            if column in outline.survey.discrete and (
                reference := _guess_reference(outline, column, outlines)
            ):
                outline.references.append(reference)
        if len(outline.references) == 1 and not outline.key and not outline.unique(outline.linking):
            outline.references += _unlisted_entity(outline)


def _guess_key(outline: Outline) -> tuple[str, ...]:
    survey, spare = outline.survey, outline.spare
    series = outline.time is not None and outline.unique([])

    def merit(column: str) -> tuple[bool, ...]:
        plausible = not series and (column == spare[0] or not survey.whole_numbers(column))
        return (
            survey.named_by(column),
            fold(column) == "id",
            key_like(column),
            plausible and not survey.dates(column),
        )

    columns = [name for name in spare if name in survey.discrete and survey.filled(name) and any(merit(name))]
    return tuple([name for name in sorted(columns, key=merit, reverse=True) if outline.unique([name])][:1])


def _borrows_key(outline: Outline, outlines: Sequence[Outline]) -> bool:
    """Whether its key is really that of another table, which has a better claim to it."""
    if len(outline.key) != 1 or fold(outline.key[0]) == "id" or outline.key[0] not in outline.survey.discrete:
        return False
    column = outline.key[0]

    def claim(rival: Outline) -> tuple[bool, int, bool, str]:
        survey = rival.survey
        return survey.named_by(column), survey.distinct(rival.key[0]), rival.time is None, survey.name

    return any(
        claim(other) > claim(outline)
        and _share(outline, column, other) > 0.5
        and _grounds(outline, column, other)
        for other in outlines
        if _has_simple_key(other) and (other.survey.named_by(column) or not outline.key_declared)
    )


def _has_simple_key(outline: Outline) -> bool:
    return len(outline.key) == 1 and outline.key[0] in outline.survey.discrete


def _share(outline: Outline, column: str, target: Outline) -> float:
    """The share of a column's values that are keys of the target."""
    values = outline.survey.discrete[column]
    known = values.among(target.survey.discrete[target.key[0]].names) >= 0
    return float(known.sum() / np.count_nonzero(values.codes >= 0))


def _grounds(outline: Outline, column: str, target: Outline) -> int:
    """2 if the column's name points to the target, 1 if only its values may, else 0."""
    key = target.key[0]
    if target.survey.named_by(column) or fold(column) == fold(key) != "id":
        return 2
    return int(fold(column) != "id" and (key_like(column) or not outline.survey.whole_numbers(column)))


def _guess_reference(outline: Outline, column: str, outlines: Sequence[Outline]) -> Reference | None:
    matches = []
    if _has_simple_key(outline):
        own, values = (outline.survey.discrete[name] for name in (outline.key[0], column))
        if np.mean(values.among(own.names) == own.codes) > 0.5:  # another spelling of its own key
            return None
    for target in filter(_has_simple_key, outlines):
        if grounds := _grounds(outline, column, target):
            share = _share(outline, column, target)
            if share > (0.3 if grounds == 2 else 0.8):
                # Small numbers are among the keys of many tables: the tightest fit is the likeliest.
                matches.append(
                    (grounds, share, -target.survey.distinct(target.key[0]), target.survey.name, target.key)
                )
    if not matches:
        return None
    _, share, _, name, key = max(matches)
    return Reference((column,), name, key, f"{share:.0%} of the values of {column!r} are keys of {name}")


def _unlisted_entity(outline: Outline) -> list[Reference]:
    """An entity without a table, if a column of keys tells apart the rows about one instance."""
    survey = outline.survey

    def fits(column: str) -> bool:
        names = not (survey.whole_numbers(column) or survey.dates(column))
        return key_like(column) or (names and outline.unique([*outline.linking, column]))

    columns = [column for column in outline.spare if column in survey.discrete and fits(column)]
    return [
        Reference((column,), column, guess=f"{column!r} holds keys, but has no table")
        for column in sorted(columns, key=survey.distinct)[-1:]
    ]
