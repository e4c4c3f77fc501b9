"""A network that is written as a matrix, with keys in its first column and in its header."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from trcd_asp.errors import InputError
from trcd_asp.tables.read.keys import read_texts
from trcd_asp.tables.read.numbers import Missing, read_numbers
from trcd_asp.tables.read.sheet import Sheet


def _axes(sheet: Sheet) -> tuple[str, list[str]]:
    """The column of keys, and the others. A frame's keys are its index, unless that only counts its rows."""
    counts = sheet.numbered and not sheet.header[0].isdecimal()
    keys = sheet.index[0] if sheet.index and not counts else sheet.header[0]
    return keys, [name for name in sheet.columns if name not in (keys, *sheet.index)]


def is_matrix(sheet: Sheet) -> bool:
    """Whether its columns are called as its rows are."""
    keys, names = _axes(sheet)
    return 2 < len(names) == len(sheet) and {*read_texts(sheet.cells(keys)).names.to_pylist()} == {*names}


def as_pairs(sheet: Sheet, missing: Missing = ()) -> Sheet:
    """A row for each cell that is neither blank nor 0, with the columns `from`, `to` and `value`."""
    keys, names = _axes(sheet)
    if not names:
        raise InputError(f"{sheet.name}: a matrix needs a column of keys, and then a column for each key")
    cells = np.column_stack([read_numbers(sheet.cells(name), missing) for name in names])
    rows, places = np.nonzero(np.nan_to_num(cells))
    ends = {"from": sheet.columns[keys].take(rows), "to": pa.array(names).take(places)}
    columns = ends | {"value": pa.array(cells[rows, places])}
    return replace(sheet, header=(*columns,), columns=columns, positions=sheet.positions[rows], index=())
