"""The rows of a text table whose dialect is settled."""

import csv
import io
import re
from array import array
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.support.wording import counted, listed
from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.read.dialect import guess_dialect, is_comment, records
from trcd_asp.tables.read.sheet import GUARDED_TEXT, UNNAMED, Sheet, select


def read_delimited(name: str, text: bytes, stated: Dialect, wanted: Collection[str] | None) -> Sheet:
    """The wanted columns as text."""
    dialect, notes = guess_dialect(text, stated, wanted)
    cells = next(records(text, dialect), (0, []))[1]
    if not "".join(cells).strip():
        raise InputError(f"row {dialect.header} should hold the names of the columns, but it is empty")
    header = tuple(re.sub(GUARDED_TEXT, r"\1", cell.strip()) for cell in cells)
    names = [cell or f"{UNNAMED}{place}" for place, cell in enumerate(header)]
    places, table = sorted({0, *select(names, wanted)}), None  # the first may mark a row of totals
    first = dialect.header or 1
    body = text.split(b"\n", first - 1)[-1]
    if dialect.separator != " " and f'{dialect.separator} "'.encode() not in body:
        with suppress(pa.ArrowInvalid):
            table = _parse(body, dialect, len(header), places)
    lines = _filled_lines(body, first)
    # The fast parser lets a stray quote swallow lines, so it is trusted only if each line gave a row.
    if table is None or len(table) != len(lines) or (dialect.quoted is not False and body.count(b'"') % 2):
        tidied, starts = io.StringIO(), array("q")
        writer = csv.writer(tidied)
        for line, cells in _rows(text, dialect, header):
            starts.append(line)
            writer.writerow(cells)
        table, lines = _parse(tidied.getvalue().encode(), Dialect(), len(header), places), np.array(starts)
    del text, body
    start, columns = 1 + (dialect.skip or 0), {}
    for place in places:  # one at a time, so that the file is never held twice
        column = table[str(place)][start:].combine_chunks()
        table = table.drop_columns(str(place))
        if header[place] or "".join(column.unique().to_pylist()).strip():
            columns[names[place]] = column
    if skipped := [f"row {line}" for line in lines[1:start]]:
        notes.append(f"what describes the columns further was left out: {listed(skipped)}; `skip` sets this")
    header = tuple(name for name, cell in zip(names, header, strict=True) if cell or name in columns)
    lines = lines[start:]
    return Sheet(name, header, columns, np.arange(len(lines)), lines, dialect, notes=(*notes,))


def _filled_lines(text: bytes, first: int) -> range | Integers:
    """The numbers of the lines that are not empty."""
    if b"\n\n" not in text:
        return range(first, first + text.count(b"\n"))
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n"))
    return first + np.flatnonzero(np.diff(ends, prepend=-1) > 1)


def _parse(text: bytes, dialect: Dialect, width: int, places: list[int]) -> pa.Table:
    """The header and the rows."""
    names = [str(place) for place in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator or ",",
            quote_char=dialect.quoted is not False and '"',
            newlines_in_values=True,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), include_columns=[names[at] for at in places]
        ),
    )


def _rows(text: bytes, dialect: Dialect, header: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    """The header and the rows, without empty lines and comments. A ragged row is an error."""
    width, named = len(header), max(select(header, None), default=0) + 1
    yield 0, list(header)
    for line, cells in islice(records(text, dialect, strict=True), 1, None):
        if len(cells) >= named and not any(map(str.strip, cells[width:])):
            yield line, (cells + [""] * width)[:width]
        elif any(map(str.strip, cells)) and not is_comment(cells):
            raise InputError(
                f"row {line}: {counted(len(cells), 'cell')} under a header of {width}: "
                f"{str(dialect.separator).join(cells)[:80]!r}; every row needs a cell for each column, "
                f"and a value that holds {dialect.separator!r} needs quotes"
            )
