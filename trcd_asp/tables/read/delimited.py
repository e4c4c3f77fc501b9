"""CSV and TSV files. The columns that the schema names show where the header is and what separates it."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from trcd_asp.errors import InputError
from trcd_asp.support.files import read_text
from trcd_asp.support.wording import counted
from trcd_asp.tables.read.sheet import GUARDED_TEXT, Sheet, fold, select

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100

_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")


class _Header(NamedTuple):
    line: int
    """Where it ends, as a name in quotes may wrap."""
    separator: str
    names: list[str]


def read_delimited(path: Path, wanted: Collection[str] | None) -> Sheet:
    """The wanted columns of a file, as text. None wants them all."""
    text = read_text(path)
    lines = text.split("\n", HEADER_WITHIN_LINES)
    header = _find_header(lines[:HEADER_WITHIN_LINES], wanted)
    if header is None:
        raise InputError(f"{path}: the file is empty")
    if wanted is None and all(map(_NUMBER.fullmatch, header.names)) and not "".join(header.names).isdecimal():
        raise InputError(f"{path}: the first row holds numbers; add a row of column names above it")
    body = "\n".join(lines[header.line + 1 :])
    places = select(header.names, wanted)
    table = None
    if f'{header.separator} "' not in body and body.count('"') % 2 == 0:
        with suppress(pa.ArrowInvalid):
            table = _parse(body, header, places)
    if table is None:
        table = _parse(_tidy(path, body, header), header, places)

    def row_number(position: int) -> int:
        return next(islice(_records(path, body, header), position, None))[0]

    columns = {header.names[place]: table[str(place)].combine_chunks() for place in places}
    last_line = body[-10_000:].rstrip(f'{SEPARATORS} "\n').rpartition("\n")[2]
    last_label = last_line.partition(header.separator)[0].strip('"')
    positions = np.arange(len(table))
    return Sheet(str(path), tuple(header.names), columns, positions, row_number, header.separator, last_label)


def _find_header(lines: list[str], wanted: Collection[str] | None) -> _Header | None:
    """The first line that holds the most wanted names, else the first that looks like a header."""
    splits = [list(_rows(lines, separator)) for separator in SEPARATORS]
    if wanted:
        folded = set(map(fold, wanted))

        def matches(header: _Header) -> tuple[int, int, int]:
            return len(folded.intersection(map(fold, header.names))), _named(header), -header.line

        best = max((header for split in splits for header in split), key=matches, default=None)
        if best and matches(best)[0]:
            return best
    return max(map(_likeliest, filter(None, splits)), key=_named, default=None)


def _likeliest(rows: list[_Header]) -> _Header:
    """Of the rows above the first number, the first that names the most columns."""
    wordy = list(takewhile(lambda row: not any(map(_NUMBER.fullmatch, row.names)), rows)) or rows[:1]
    width = len(rows[len(rows) // 2].names)  # a title may hold more separators than the table
    return max(wordy, key=lambda row: (_named(row) < width, _named(row)))


def _named(header: _Header) -> int:
    """How many columns a row names, but for the first, which may be an index without a name."""
    return sum(map(bool, header.names[1:]))


def _rows(lines: list[str], separator: str) -> Iterator[_Header]:
    reader = csv.reader((f"{line} " for line in lines), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        for cells in reader:
            if "".join(cells).strip(f'{SEPARATORS} "'):
                names = [re.sub(GUARDED_TEXT, r"\1", cell.strip()) for cell in cells]
                yield _Header(reader.line_num - 1, separator, names)


def _parse(body: str, header: _Header, places: list[int]) -> pa.Table:
    names = [str(place) for place in range(len(header.names))]
    return pyarrow.csv.read_csv(
        pa.BufferReader(f"{body}\n".encode()),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pyarrow.csv.ParseOptions(delimiter=header.separator, newlines_in_values=True),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), include_columns=[names[place] for place in places]
        ),
    )


def _records(path: Path, body: str, header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Each row's line and cells, without blank lines and comments. A ragged row is an error."""
    reader = csv.reader(io.StringIO(body), delimiter=header.separator, skipinitialspace=True, strict=True)
    width, line = len(header.names), header.line + 2
    named = max(select(header.names, None), default=0) + 1
    try:
        for cells in reader:
            if len(cells) >= named and not any(map(str.strip, cells[width:])):
                yield line, (cells + [""] * width)[:width]
            elif any(map(str.strip, cells)) and not cells[0].startswith("#"):
                raise InputError(
                    f"{path}, row {line}: {counted(len(cells), 'cell')} under a header of {width}: "
                    f"{header.separator.join(cells)[:80]!r}; every row needs a cell for each column, "
                    f"and a value that holds {header.separator!r} needs quotes"
                )
            line = header.line + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, row {line}: a quote is left open or out of place ({error})") from None


def _tidy(path: Path, body: str, header: _Header) -> str:
    """The same rows, written as strictly as the fast parser wants them."""
    tidied = io.StringIO()
    csv.writer(tidied, delimiter=header.separator).writerows(
        cells for _, cells in _records(path, body, header)
    )
    return tidied.getvalue()
