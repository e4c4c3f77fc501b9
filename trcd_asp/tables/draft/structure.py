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
from trcd_asp.tables.read.numbers import matching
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
    references: list[Reference] = field(default_factory=list)
    is_group: bool = False
    """Whether it is an entity that one column of another's table names."""

    def unique(self, columns: Sequence[str]) -> bool:
        return self.survey.unique(columns, self.time)

    def timeless(self, columns: Sequence[str]) -> tuple[str, ...]:
        """These columns as the table spells them, but for those of the time."""
        names = (name for name in columns if fold(name) not in map(fold, self.time_columns))
        return tuple(self.survey.sheet.find(name) or name for name in names)

    @property
    def linking(self) -> list[str]:
        return [name for reference in self.references for name in reference.columns]

    @property
    def spare(self) -> list[str]:
        """The columns that have no part in the structure."""
        taken = (*self.key, *self.linking)
        return [name for name in self.timeless(list(self.survey.sheet.columns)) if name not in taken]


def find_structure(outlines: Sequence[Outline]) -> None:
    """Fill in the keys and references."""
    by_table = {outline.survey.table: outline for outline in outlines}
    for outline in outlines:
        for columns, table, referred in outline.survey.foreign:
            if (target := by_table.get(table)) and (own := outline.timeless(columns)):
                theirs = target.timeless(referred or target.survey.primary)
                outline.references.append(Reference(own, target.survey.name, theirs))
    referenced = {reference.entity for outline in outlines for reference in outline.references}
    for outline in outlines:
        outline.key = _key(outline, outlines, referenced=outline.survey.name in referenced)
    for outline in [outline for outline in outlines if _borrows_key(outline, outlines)]:
        if outline.survey.name not in referenced:
            outline.key = ()
    for outline in outlines:
        columns = [column for column in outline.spare if column in outline.survey.discrete]
        outline.references += filter(None, [_guess_reference(outline, name, outlines) for name in columns])
        outline.references += _edge_references(outline, outlines)
        if len(outline.references) == 1 and not outline.key and not outline.unique(outline.linking):
            outline.references += _unlisted_entity(outline)


def _key(outline: Outline, outlines: Sequence[Outline], *, referenced: bool) -> tuple[str, ...]:
    """One column or two that recur from period to period go before a key of each row that no table needs."""
    survey, alone, columns = outline.survey, len(outlines) == 1, _key_columns(outline)
    needed = referenced or (survey.has_own_key and any(each.survey.refers_to(survey) for each in outlines))
    if outline.time is not None and not (needed or survey.ends or len(survey.primary) > 1):
        recurring = [name for name in columns if 1.5 * survey.distinct(name) <= len(survey.sheet)]
        # Beside other tables, two such columns are more likely the participants of a relationship.
        pairs = combinations(recurring[:4], 2) if alone and not outline.unique([]) else []
        if key := survey.panel_key(outline.time, [*zip(recurring), *pairs]):
            return key
    if survey.primary:
        primary = outline.timeless(survey.primary)
        return primary if referenced or not set(primary) <= set(outline.linking) else ()
    if alone and outline.time is None and not survey.indicator:  # it needs none, so amounts make none
        columns = [name for name in columns if survey.wordy(name) or survey.looks_like_key(name)]
    return next(((name,) for name in columns if survey.filled(name) == 1 and outline.unique([name])), ())


def _key_columns(outline: Outline) -> list[str]:
    """The columns that could be a key, the likeliest first."""
    survey = outline.survey
    spare = [name for name in outline.spare if name not in (*survey.ends, survey.indicator)]
    periods = 1 if outline.time is None else len(np.unique(outline.time))
    # A panel may have a number for each row in front of its key.
    first = next((name for name in spare if periods == 1 or not survey.all_differ(name)), None)

    def merit(column: str) -> tuple[bool, ...]:
        grid = periods > 1 and survey.distinct(column) * periods <= 1.2 * len(survey.sheet)
        plausible = (column == first or grid or not survey.whole_numbers(column)) and not survey.dates(column)
        return survey.named_by(column), fold(column) == "id", key_like(column), plausible

    columns = [name for name in spare if name in survey.discrete and any(merit(name))]
    if outline.time is not None and outline.unique([]) and not survey.foreign:
        # Its rows are the periods of one instance, whatever numbers them.
        columns = [
            name for name in columns if survey.named_by(name) or (key_like(name) and survey.recurs(name))
        ]
    return sorted(columns, key=merit, reverse=True)


def _borrows_key(outline: Outline, outlines: Sequence[Outline]) -> bool:
    """Whether its key is really that of another table, which has a better claim to it."""
    if not _has_simple_key(outline):
        return False
    column = outline.key[0]

    def claim(rival: Outline) -> tuple[bool, int, bool, str]:
        survey = rival.survey
        return survey.named_by(column), survey.distinct(rival.key[0]), rival.time is None, survey.name

    return any(
        _share(outline, column, other) > 0.5 and _grounds(outline, column, other)
        for other in filter(_has_simple_key, outlines)
        if claim(other) > claim(outline) and (other.survey.named_by(column) or not outline.survey.primary)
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
        panel = target.time is None and outline.time is not None and survey.recurs(column)
        return 2 * (panel and set(survey.texts(column)) == set(target.survey.texts(key)))
    # home_team_id ends in the name of teams, while `orders` counts them.
    endings = [column[word.start() :] for word in re.finditer(r"(?<=[\W_])\w|(?<=[a-z])[A-Z]", column)]
    counts = numbers and re.search(r"(?i)[^us]s$", column)
    named = not counts and any(map(target.survey.named_by, [column, *endings * key_like(column)]))
    if named or fold(column) == fold(key):
        return 2
    # Counts and codes are among any run of small numbers, so only large keys are evidence.
    large = names_an_id(column) and matching(survey.texts(column), r"\d{4,}").all()
    return int(not numbers or large or (target is outline and _names_superiors(survey, column, key)))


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
        grounds, theirs = _grounds(outline, column, target), target.survey
        if grounds and (share := _share(outline, column, target)) > (0.3 if grounds == 2 else 0.8):
            matches.append((grounds, share, -theirs.distinct(target.key[0]), theirs.name, target.key))
    if not matches:
        return None
    _, share, _, name, key = max(matches)
    return Reference((column,), name, key, f"{share:.0%} of the values of {column!r} are keys of {name}")


def _edge_references(outline: Outline, outlines: Sequence[Outline]) -> list[Reference]:
    """The ends of an edge list name one entity: the table whose keys fit best, or one without a table."""
    ends = outline.survey.ends
    known = {each.entity for each in outline.references if set(each.columns) & set(ends)}
    free = [column for column in ends if column in outline.spare]
    targets = [
        (target.survey.distinct(target.key[0]), target.survey.name, target.key)
        for target in filter(_has_simple_key, outlines)
        if target is not outline and known <= {target.survey.name}
        if all(_share(outline, column, target) > 0.8 for column in ends)
    ]
    _, name, key = min(targets, default=(0, f"{outline.survey.name}_node", ()))
    grounds = f"{' and '.join(map(repr, ends))} are the ends of an edge list"
    return [Reference((column,), name, key, grounds) for column in free if key or len(free) == 2]


def _unlisted_entity(outline: Outline) -> list[Reference]:
    """An entity without a table, if a column of keys tells apart the rows about one instance."""
    survey = outline.survey
    keys = [name for name in outline.spare if survey.coded(name) and not survey.dates(name)]
    keys = [name for name in keys if key_like(name) or survey.wordy(name)]
    keys = [name for name in keys if names_an_id(name) or outline.unique([*outline.linking, name])]
    likeliest = sorted(keys, key=survey.distinct)[-1:]
    return [Reference((name,), name, guess=f"{name!r} holds keys, but has no table") for name in likeliest]
