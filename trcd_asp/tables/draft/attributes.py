"""Which columns make attributes, and what it takes to read them."""

import re
from typing import Any

import numpy as np
import pyarrow as pa

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import AttributeSection, SchemaFile
from trcd_asp.tables.draft.names import names_an_id
from trcd_asp.tables.draft.structure import Outline
from trcd_asp.tables.draft.survey import Survey
from trcd_asp.tables.read.keys import read_texts
from trcd_asp.tables.read.numbers import scan_numbers, without_flags
from trcd_asp.tables.read.sheet import UNNAMED, Cells, fold
from trcd_asp.tables.read.tidying import LEAST_ROWS
from trcd_asp.tables.read.values import FEW_LABELS, MOST_LABELS, read_attribute

Form = dict[str, Any]
"""An attribute's options, as in a schema file."""

_FLAGGED = re.compile(r".*(?:[\d:] ([bcdefnprsuz]{1,3})|\d ?([*†]+))")
"""A value with a footnote's sign, or with the letters that Eurostat adds."""
_MOST_MARKS = 3


def no_measurement(survey: Survey, column: str) -> str:
    """Why a column is plainly no attribute, if it is not."""
    if column.startswith(UNNAMED):
        return "it has no name"
    is_id = names_an_id(column) or (fold(column) == "index" and survey.looks_like_key(column))
    if (len(survey.first_numbers(column)) and not is_id) or not survey.coded(column):
        return ""
    rows, distinct = len(survey.sheet), survey.distinct(column)
    varied = rows >= LEAST_ROWS and 2 * distinct > rows
    if pa.types.is_dictionary(survey.sheet.cells(column).array.type):
        return "it holds names" if varied and survey.wordy(column) else ""
    if survey.dates(column):
        return "it holds dates"
    if is_id and rows >= LEAST_ROWS and distinct > FEW_LABELS:
        return "it holds ids"
    if (varied or distinct > MOST_LABELS) and survey.wordy(column):
        return "it holds names, codes or other text"
    return ""


def indicator_forms(survey: Survey) -> dict[str, Form]:
    """An attribute for each label in the column of indicators."""
    column, value = survey.indicator, survey.value
    labels = survey.texts(column).to_pylist()
    return {label: {"column": value, "where": {column: label}} for label in sorted(labels)}


def drafted_form(outline: Outline, column: str, form: Form, missing: Any) -> Form | str:
    """The form with the marks that the column seems to have, or else why it would not do."""
    survey = outline.survey
    if survey.looks_like_key(column):
        return "it looks like a key"
    if column in (*survey.primary, *(name for columns, _, _ in survey.foreign for name in columns)):
        return "it is a key"
    if survey.years(column) and fold(column) == "year" and outline.time_columns:
        return "it repeats the time"
    if survey.matrix and survey.distinct(column) == 1:
        return "it is the same for all links"
    if reason := no_measurement(survey, column):
        return reason
    try:
        form = form | _marks(survey.sheet.cells(column))
        file = SchemaFile(entities={}, missing=())  # whether 999 is real is for `check` to ask
        stated = form | {"missing": [*form.get("missing", ()), *(missing or ())]}
        read = read_attribute(survey.sheet, column, AttributeSection.model_validate(stated), file, [])
    except InputError as error:
        problem = str(error).removeprefix(f"{survey.sheet.name}, ").removeprefix(f"column {column!r}: ")
        return problem.partition("; ")[0]
    known = np.count_nonzero(~np.isnan(read.values))
    if len(read.labels) > min(FEW_LABELS, max(2, known / 2)):
        return f"it has {len(read.labels)} different labels"
    return form if known else "it is empty"


def _marks(cells: Cells) -> Form:
    """The few texts that keep a column of numbers from being read: flags, and marks for a missing value."""
    if (words := scan_numbers(cells).words) is None:
        return {}
    flagged = filter(None, map(_FLAGGED.fullmatch, read_texts(cells.only(words)).names.to_pylist()))
    flags = sorted({flag for match in flagged for flag in match[1] or match[2]})
    numbers, words = scan_numbers(cells := without_flags(cells, flags))
    marks = [] if words is None else sorted(read_texts(cells.only(words)).names.to_pylist())
    few = len(marks) <= min(_MOST_MARKS, len(np.unique(numbers[~np.isnan(numbers)])) / 2)
    if not few or any(re.search(r"\d", mark) for mark in marks):
        return {}
    return {key: value for key, value in (("missing", marks), ("flags", flags)) if value}
