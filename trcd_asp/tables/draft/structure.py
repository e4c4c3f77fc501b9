"""Each table's key and its references to others: as a database declares them, else guessed from the rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np

from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.draft.names import key_like, names_an_id, without_id
from trcd_asp.tables.draft.survey import MOSTLY, Survey
from trcd_asp.tables.read.numbers import scan_numbers
from trcd_asp.tables.read.sheet import fold

_ANY_KEY = ("id", "key", "code", "no", "nr", "number", "index", "row", "obs", "rownames", "unnamed:0")
_SUPERIOR = re.compile("manager|mgr|boss|supervisor|reportsto|mentor|parent")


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
    time_columns: tuple[str, ...]
    time: Integers | None
    key: tuple[str, ...] = ()
    key_declared: bool = False
    references: list[Reference] = field(default_factory=list)
    is_group: bool = False
    """Whether it is an entity that one column of another's table names."""

    def unique(self, columns: Sequence[str]) -> bool:
        return self.survey.unique(columns, self.time)

    def timeless(self, columns: Sequence[str]) -> tuple[str, ...]:
        return tuple(name for name in columns if fold(name) not in map(fold, self.time_columns))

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
        for columns, table, referred in outline.survey.foreign:
            if table in by_table and (own := outline.timeless(columns)):
                target = by_table[table]
                theirs = [
                    target.survey.sheet.find(name) or name for name in referred or target.survey.primary
                ]
                outline.references.append(Reference(own, target.survey.name, target.timeless(theirs)))
    referenced = {reference.entity for outline in outlines for reference in outline.references}
    for outline in outlines:
        primary = outline.timeless(outline.survey.primary)
        needed = outline.survey.name in referenced or any(
            outline.survey.named_by(column)
            for other in outlines
            if other is not outline
            for column in other.spare
        )
        panel = () if needed and outline.survey.has_own_key else _panel_key(outline, alone=len(outlines) == 1)
        if panel and (len(outline.survey.primary) < 2 and outline.survey.name not in referenced):
            outline.key = panel
        elif primary and (outline.survey.name in referenced or not set(primary) <= set(outline.linking)):
            outline.key, outline.key_declared = primary, True
        elif not outline.survey.primary:
            outline.key = _guess_key(outline, alone=len(outlines) == 1)
    for outline in [outline for outline in outlines if _borrows_key(outline, outlines)]:
        if outline.survey.name not in referenced:
            outline.key = ()
    for outline in outlines:
        for column in outline.spare:
            if column in outline.survey.discrete and (
                reference := _guess_reference(outline, column, outlines)
            ):
                outline.references.append(reference)
        outline.references += _edge_references(outline, outlines)
        if len(outline.references) == 1 and not outline.key and not outline.unique(outline.linking):
            outline.references += _unlisted_entity(outline)


def _key_columns(outline: Outline) -> list[str]:
    """The columns that could be a key, the likeliest first."""
    survey = outline.survey
    spare = [name for name in outline.spare if name not in (*survey.ends, survey.indicator)]
    periods = 1 if outline.time is None else len(np.unique(outline.time))
    series = outline.time is not None and outline.unique([])
    # A panel may have a number for each row in front of its key.
    first = next((name for name in spare if periods == 1 or not survey.all_differ(name)), None)

    def merit(column: str) -> tuple[bool, ...]:
        grid = periods > 1 and survey.distinct(column) * periods <= 1.2 * len(survey.sheet)
        plausible = column == first or grid or not survey.whole_numbers(column)
        numbering = survey.numbers_the_rows(column) and not survey.calendar(column)
        return (
            survey.named_by(column),
            fold(column) == "id",
            key_like(column),
            plausible and not series and not survey.dates(column),
            numbering and not series,
        )

    columns = [name for name in spare if name in survey.discrete and any(merit(name))]
    if series and not survey.foreign:  # its rows are the periods of one instance, whatever numbers them
        columns = [name for name in columns if survey.named_by(name) or not survey.all_differ(name)]
    return sorted(columns, key=merit, reverse=True)


def _guess_key(outline: Outline, *, alone: bool) -> tuple[str, ...]:
    """A static table that stands alone needs none, so there whole numbers are no key unless they look it."""
    survey = outline.survey
    for name in _key_columns(outline):
        amounts = survey.whole_numbers(name) and not (
            key_like(name) or survey.named_by(name) or survey.numbers_the_rows(name)
        )
        needless = alone and amounts and outline.time is None and not survey.indicator
        if not needless and survey.filled(name) == 1 and outline.unique([name]):
            return (name,)
    return ()


def _panel_key(outline: Outline, *, alone: bool) -> tuple[str, ...]:
    """One column or two that recur from period to period, and tell the rows of each apart.

    Beside other tables, two such columns are more likely the participants of a relationship.
    """
    if outline.time is None or outline.survey.ends:
        return ()
    survey = outline.survey
    recurring = [name for name in _key_columns(outline) if 1.5 * survey.distinct(name) <= len(survey.sheet)]
    pairs = combinations(recurring[:4], 2) if alone and not outline.unique([]) else []
    return survey.panel_key(outline.time, [*((name,) for name in recurring), *pairs])


def _borrows_key(outline: Outline, outlines: Sequence[Outline]) -> bool:
    """Whether its key is really that of another table, which has a better claim to it."""
    if not _has_simple_key(outline):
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
    key, survey = target.key[0], outline.survey
    numbers = survey.whole_numbers(column) or target.survey.whole_numbers(key)
    if fold(column) in _ANY_KEY and (numbers or fold(column) == "id"):
        # Every table may number its own rows. A panel about just the instances of another is about them.
        about = (
            outline.time is not None
            and outline.unique([column])
            and not survey.all_differ(column)
            and target.time is None
            and key == column
        )
        return 2 * (
            about
            and survey.distinct(column) >= 10
            and set(survey.discrete[column].names) == set(target.survey.discrete[key].names)
        )
    # home_team_id ends in the name of teams, while `orders` counts them.
    endings = [column[word.start() :] for word in re.finditer(r"(?<=[\W_])\w|(?<=[a-z])[A-Z]", column)]
    counts = numbers and re.search(r"(?i)[^us]s$", column)
    if fold(column) == fold(key) or (
        not counts and any(map(target.survey.named_by, [column, *endings * key_like(column)]))
    ):
        return 2
    if not numbers or (target is outline and _names_superiors(survey, column, key)):
        return 1
    # Counts and codes are among any run of small numbers. Only large or scattered keys are evidence.
    keys = np.unique(scan_numbers(target.survey.sheet.cells(key)).values)
    return int(names_an_id(column) and (keys[0] >= 1000 or keys[-1] - keys[0] > 10 * len(keys)))


def _names_superiors(survey: Survey, column: str, key: str) -> bool:
    """Whether a column is called so, or holds ids that lead from row to row and never in a circle."""
    called = _SUPERIOR.fullmatch(fold(without_id(column)))
    if called or not names_an_id(column):
        return bool(called) and survey.distinct(column) > 2
    own = survey.discrete[key]
    above = np.full(len(own.names) + 1, -1)
    above[own.codes] = survey.discrete[column].among(own.names)
    linked = np.mean(above >= 0)
    for _ in range(len(above).bit_length()):
        above = above[above]
    return bool(linked > MOSTLY and (above < 0).all())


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
                matches.append(
                    (grounds, share, -target.survey.distinct(target.key[0]), target.survey.name, target.key)
                )
    if not matches:
        return None
    _, share, _, name, key = max(matches)
    return Reference((column,), name, key, f"{share:.0%} of the values of {column!r} are keys of {name}")


def _edge_references(outline: Outline, outlines: Sequence[Outline]) -> list[Reference]:
    """The ends of an edge list name one entity: the table whose keys fit best, or one without a table."""
    ends = outline.survey.ends
    known = [reference for reference in outline.references if set(reference.columns) & set(ends)]
    if not (free := [column for column in ends if column in outline.spare]):
        return []
    targets = [
        target
        for target in filter(_has_simple_key, outlines)
        if target is not outline and all(_share(outline, column, target) > 0.8 for column in ends)
        if not known or target.survey.name == known[0].entity
    ]
    grounds = f"{' and '.join(map(repr, ends))} are the ends of an edge list"
    if target := min(targets, key=lambda target: target.survey.distinct(target.key[0]), default=None):
        return [Reference((column,), target.survey.name, target.key, grounds) for column in free]
    return [
        Reference((column,), f"{outline.survey.name}_node", guess=grounds)
        for column in free
        if len(free) == 2
    ]


def _unlisted_entity(outline: Outline) -> list[Reference]:
    """An entity without a table, if a column of keys tells apart the rows about one instance."""
    survey = outline.survey

    def fits(column: str) -> bool:
        names = not (survey.whole_numbers(column) or survey.dates(column))
        return names_an_id(column) or (
            (names or key_like(column)) and outline.unique([*outline.linking, column])
        )

    columns = [column for column in outline.spare if column in survey.discrete and fits(column)]
    return [
        Reference((column,), column, guess=f"{column!r} holds keys, but has no table")
        for column in sorted(columns, key=survey.distinct)[-1:]
    ]
