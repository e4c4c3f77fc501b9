"""The rows of a sheet that `where` asks for."""

from numbers import Real

import numpy as np

from trcd_asp.errors import suggest
from trcd_asp.model.formats.schema_file import Condition, SchemaFile
from trcd_asp.tables.dataset import Floats
from trcd_asp.tables.read.dates import Stamps, parse_dates, read_zone
from trcd_asp.tables.read.keys import read_texts
from trcd_asp.tables.read.moments import read_dates
from trcd_asp.tables.read.numbers import read_numbers
from trcd_asp.tables.read.periods import DAY
from trcd_asp.tables.read.sheet import Cells, Mask


def meets(cells: Cells, condition: Condition, file: SchemaFile) -> Mask:
    """The rows whose cell meets a condition. A blank meets none but `exclude`."""
    rows = np.ones(len(cells.array), bool)
    if condition.only is not None or condition.exclude:
        texts = read_texts(cells)
        rows &= ~texts.holds(condition.exclude)
        if condition.only is not None:
            if not (chosen := texts.holds(condition.only)).any():
                hint = suggest(" ".join(map(str, condition.only[:1])), texts.names[:1000].to_pylist())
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
    error = cells.error(f"the bound {bound!r} in `where` is neither a number nor a date such as 2024-01-31")
    limit = parse_dates([str(bound)], file.time_format, read_zone(file.timezone), lambda *_: error).wall[0]
    _, codes, stamps, _ = read_dates(cells, file)
    assert isinstance(stamps, Stamps)
    unit = 1 if ":" in str(bound) else DAY
    return np.asarray(np.append(stamps.wall // unit - limit // unit, np.nan)[codes])
