"""The rows of a text table whose dialect is settled."""

import csv
import io
import re
from array import array
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.support.wording import counted, listed
from trcd_asp.tables.dataset import Integers
from trcd_asp.tables.read.sheet import GUARDED_TEXT, UNNAMED, Sheet, select

Settle = Callable[[bytes, Dialect, Collection[str] | None], tuple[Dialect, list[str]]]
"""Completes a stated dialect, given the text and the names that are sought in it, and says what it doubts."""


def records(text: bytes, dialect: Dialect, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells, from the header on."""
    line = start = dialect.header or 1
    reader = csv.reader(
        islice(map(bytes.decode, io.BytesIO(text)), start - 1, None),
        delimiter=dialect.separator or ",",
        quoting=csv.QUOTE_NONE if dialect.quoted is False else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=strict,
    )
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"row {line}: a quote is left open or out of place ({error})") from None


def is_comment(cells: list[str]) -> bool:
    """`# a remark` is one, while `#1` and `#N/A` are cells."""
    return bool(re.match(r"#+\s" if len(cells) > 1 else r"#+$|#\D\S*\s|#+\s", cells[0]))


def read_delimited(
    name: str, text: bytes, stated: Dialect, settle: Settle, wanted: Collection[str] | None
) -> Sheet:
    """The wanted columns as text."""
    dialect, notes = settle(text, stated, wanted)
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
    return Sheet(
        name, header, columns, np.arange(len(lines[start:])), lines[start:], dialect, notes=(*notes,)
    )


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
