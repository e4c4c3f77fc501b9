"""The rows of a sheet that hold no data: blank ones, and those that sum up others."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.support.wording import listed
from trcd_asp.tables.dataset import Floats
from trcd_asp.tables.read.keys import decoded
from trcd_asp.tables.read.numbers import is_text, scan_numbers
from trcd_asp.tables.read.sheet import UNNAMED, Mask, Sheet

LEAST_ROWS = 20
"""With fewer, a pattern in the rows may be chance."""

_MEANS = ("average", "mean")
_SUMMARIES = pa.array(
    spell(word) + end
    for word in ("total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", *_MEANS)
    for spell in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":", " ")
)


def tidied(sheet: Sheet, stated: Dialect) -> Sheet:
    """The sheet without such rows, and with a note on the summaries."""
    sheet = replace(sheet.keep(_filled(sheet)), dialect=stated.over(sheet.dialect))
    try:
        summaries = _labelled_summaries(sheet)
        summaries[-1:] |= not summaries.any() and _ends_in_sums(sheet)
    except InputError:  # a column that cannot be read is named once it is needed
        return sheet
    if not summaries.any():
        return sheet
    places = listed([sheet.place(int(row)) for row in np.flatnonzero(summaries)])
    note = f"the totals or means of other rows were left out: {places}"
    return replace(sheet.keep(~summaries), notes=(*sheet.notes, note))


def _filled(sheet: Sheet) -> Mask:
    columns = [array for name, array in sheet.columns.items() if (name,) != sheet.index or name != "index"]
    filled = np.full(len(sheet), not columns)
    for array in columns:
        if is_text(array):
            array = pc.not_equal(pc.utf8_trim_whitespace(array.cast(pa.string())), "").fill_null(False)
        else:
            array = array.is_valid()
        filled |= array.to_numpy(zero_copy_only=False)
        if filled.all():
            break
    return filled


def _numbers(sheet: Sheet) -> Iterator[Floats]:
    """Those of each column, unless it only numbers the rows."""
    for name in sheet.columns:
        if name not in sheet.index and name != f"{UNNAMED}0":
            yield scan_numbers(sheet.codes(name)).values


def _labelled_summaries(sheet: Sheet) -> Mask:
    """A label such as Total marks a summary only if every row that has it in that column is one."""
    marked: list[tuple[str, Mask]] = []
    for array in filter(is_text, map(decoded, sheet.columns.values())):
        texts = array.cast(pa.string())
        for label in texts.filter(pc.is_in(texts, _SUMMARIES)).unique().to_pylist():
            marked.append((label, pc.equal(texts, label).fill_null(False).to_numpy(zero_copy_only=False)))
    found = np.zeros(len(sheet), bool)
    columns = list(_numbers(sheet)) if marked else []
    for label, rows in marked:
        # The other labels may mark summaries too, or be a grade such as Average.
        for apart in (np.any([each for _, each in marked], axis=0), rows):
            if _sum_up(rows, apart, columns, only_means=label.lower().startswith(_MEANS)):
                found |= rows
    return found


def _sum_up(rows: Mask, apart: Mask, columns: list[Floats], *, only_means: bool) -> bool:
    """Whether all their numbers are means or sums of the run of rows above or below, or sums of all."""
    run = np.cumsum(~apart & np.append(True, apart[:-1]))
    beside, telling = np.array([run[rows], run[rows] + 1]), np.zeros(rows.sum(), bool)
    for values in columns:
        known, own = ~apart & np.isfinite(values), values[rows]
        sums, counts = (np.bincount(run[known], each, run[-1] + 2) for each in (values[known], None))
        totals = (sums / np.maximum(counts, 1))[beside]
        if not only_means:
            totals = np.vstack([totals, sums[beside], np.full(len(own), sums.sum())])
        shown = [np.isclose(own, totals.round(digits), rtol=1e-3, atol=0) for digits in (1, 2, 3, 12)]
        if not (np.any(shown, axis=(0, 1)) | np.isnan(own)).all():
            return False
        if len(np.unique(values[np.isfinite(values)])) > 1:  # any row holds the mean of a constant
            telling |= np.nan_to_num(own) != 0
    return bool(telling.all())


def _ends_in_sums(sheet: Sheet) -> bool:
    """Whether the last row, under any label or none, has nothing but the exact sums of several columns."""
    sums = 0
    for values in _numbers(sheet) if len(sheet) >= LEAST_ROWS else ():
        if not np.isnan(values[-1]):
            if not np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-9, atol=0):
                return False
            sums += bool(np.count_nonzero(np.nan_to_num(values)) > 2)
    return sums > 1
