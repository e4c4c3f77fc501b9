"""The sheets of a workbook, as the CSV text that a spreadsheet would save."""

import csv
import io
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from trcd_asp.errors import InputError, resolve_name
from trcd_asp.support.extras import require_extra

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_DRIFT = 5000
"""The microseconds by which sums of days, such as =A2+1/24, may miss a whole second."""


def sheets(path: Path, name: str | None = None) -> dict[str, list[list[Any]]]:
    """The cells of the sheet of this name, or else of each that is shown and has any."""
    require_extra("python_calamine", "formats")
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    found = dict[str, list[list[Any]]]()
    merging = path.suffix.lower() != ".ods"  # calamine knows no merged cells there
    with CalamineWorkbook.from_path(path) as book:
        shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        for each in [resolve_name(name, book.sheet_names, "sheet")] if name else shown:
            sheet = book.get_sheet_by_name(each, load_merged_cells=merging)
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            if rows:
                found[each] = rows
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if merging else ():
                for row in rows[top + 1 : bottom + 1]:  # a value holds for all its rows
                    row[left : left + 1] = rows[top][left : left + 1]
    return found


def sheet_text(path: Path) -> bytes:
    """The sheet that a path names, else the workbook's only table."""
    book = sheets(path) if path.suffix.lower() in WORKBOOKS else sheets(path.parent, path.name)
    names = [name for name, rows in book.items() if len(rows) > 1 and len(rows[0]) > 1] or list(book)
    if len(names) > 1:
        raise InputError(f"it has the sheets {names}; name one, as in {path.name}/{names[0]}")
    columns = (_written(column) for name in names for column in zip(*book[name], strict=True))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue().encode()


def _written(column: tuple[Any, ...]) -> list[Any]:
    """Whole numbers without a point, errors as they are shown, and times without their drift."""
    from python_calamine import CellError

    times = [cell for cell in column if isinstance(cell, datetime | time | timedelta)]
    rounded = {cell: _to_the_second(cell) for cell in times}
    rounded = {} if None in rounded.values() else rounded  # parts of a second are meant
    cells = (cell.value if isinstance(cell, CellError) else rounded.get(cell, cell) for cell in column)
    return [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells]


def _to_the_second(cell: Any) -> Any:
    """The whole second that a moment or a duration just misses, if any."""
    if isinstance(cell, time):
        moment = _to_the_second(datetime.combine(date(2000, 1, 1), cell))
        return moment and moment.time()
    late = cell + timedelta(microseconds=_DRIFT)
    past = late.microseconds if isinstance(late, timedelta) else late.microsecond
    return late - timedelta(microseconds=past) if past <= 2 * _DRIFT else None
