"""The rows of a sheet that count: not blank, not a row of totals, and as `where` asks."""

from numbers import Real

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.errors import suggest
from trcd_asp.model.formats.schema_file import Condition, SchemaFile
from trcd_asp.tables.dataset import Floats
from trcd_asp.tables.read.dates import Stamps, UnreadableDate, parse_dates, read_zone
from trcd_asp.tables.read.keys import read_texts
from trcd_asp.tables.read.moments import read_dates
from trcd_asp.tables.read.numbers import is_text, read_numbers, scan_numbers
from trcd_asp.tables.read.periods import DAY
from trcd_asp.tables.read.sheet import Cells, Mask, Sheet

_TOTALS = pa.array(
    spell(word) + end
    for word in ("total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "average", "mean")
    for spell in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":", " ")
)


def without_blank_rows(sheet: Sheet) -> Sheet:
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
    return sheet.keep(filled)


def totals(sheet: Sheet) -> Mask:
    """The rows of a file that are labelled as totals, and hold one: of a column, or of a block of it."""
    found = np.zeros(len(sheet), bool)
    if not sheet.dialect.separator or len(sheet) < 3:
        return found
    labelled = found.copy()
    labelled[-1] = sheet.last_label.strip() in _TOTALS.to_pylist()
    for array in filter(is_text, sheet.columns.values()):
        labelled |= pc.is_in(array, _TOTALS).to_numpy(zero_copy_only=False)
    rows = np.flatnonzero(labelled)
    for name in sheet.columns if len(rows) else ():
        values = scan_numbers(sheet.cells(name)).values
        known = ~labelled & np.isfinite(values)
        running = np.cumsum(np.where(known, values, 0))
        blocks, whole = np.diff(running[rows], prepend=0, append=running[-1]), running[-1]
        for total in (blocks[:-1], blocks[1:], whole, whole / max(known.sum(), 1)):
            found[rows] |= np.isclose(values[rows], total, rtol=1e-3) & (values[rows] != 0)
    return found


def meets(cells: Cells, condition: Condition, file: SchemaFile) -> Mask:
    """The rows whose cell meets a condition. A blank meets none but `exclude`."""
    rows = np.ones(len(cells.array), bool)
    if condition.only is not None or condition.exclude:
        texts = read_texts(cells)
        rows &= ~texts.holds(condition.exclude)
        if condition.only is not None:
            if not (chosen := texts.holds(condition.only)).any():
                hint = (
                    suggest(str(condition.only[0]), texts.names[:1000].to_pylist()) if condition.only else ""
                )
                raise cells.error(f"no row holds any of {list(condition.only)}, which `where` asks for{hint}")
            rows &= chosen
    if condition.min is not None:
        rows &= _past(cells, condition.min, file) >= 0
    if condition.max is not None:
        rows &= _past(cells, condition.max, file) <= 0
    return rows


def _past(cells: Cells, bound: object, file: SchemaFile) -> Floats:
    """How far each cell is past a number, a moment, or the whole of a day."""
    if isinstance(bound, Real):
        return read_numbers(cells) - float(bound)
    try:
        limit = parse_dates([str(bound)], file.time_format, read_zone(file.timezone)).wall[0]
    except UnreadableDate:
        raise cells.error(
            f"the bound {bound!r} in `where` is neither a number nor a date such as 2024-01-31"
        ) from None
    _, codes, stamps, _ = read_dates(cells, file)
    assert isinstance(stamps, Stamps)
    unit = 1 if ":" in str(bound) else DAY
    return np.asarray(np.append(stamps.wall // unit - limit // unit, np.nan)[codes])
