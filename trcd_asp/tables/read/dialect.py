"""How a text table is written. CleverCSV finds the separator, and the rows show the header."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from statistics import median_high

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.tables.read.numbers import MISSING_WORDS
from trcd_asp.tables.read.sheet import fold

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100

_SAMPLE_CHARACTERS = 20_000
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)?|\.\d+)([eE][-+]?\d+)?")
_YEAR = re.compile(r"(19|20)\d\d")

Row = tuple[int, list[str]]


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


def guess_dialect(text: bytes, stated: Dialect, wanted: Collection[str] | None) -> tuple[Dialect, list[str]]:
    """The whole dialect, and any doubt. The line that holds the most of the wanted names is the header."""
    if stated.separator and stated.header and stated.quoted is not None:
        return stated, []
    if not text or text.isspace():
        raise InputError("the file is empty")
    names, separator = set(map(fold, wanted or ())), stated.separator or _separator(text)
    if not (rows := _first_rows(text, Dialect(separator=separator).over(stated))):
        raise InputError(f"none of its first {HEADER_WITHIN_LINES} rows holds the names of the columns")
    named = max(rows, key=lambda row: (len(names.intersection(map(fold, row[1]))), _filled(row)))
    certain = bool(stated.header or names.intersection(map(fold, named[1])))
    line, header = rows[0] if stated.header else named if certain else _header(rows)
    below = [cells + [""] * len(header) for at, cells in rows if at > line and not is_comment(cells)]
    below = [cells[: len(header)] for cells in below]
    skip = _further_headers(below) if stated.skip is None else stated.skip
    advice = (
        "add a row of column names above it, "
        f"or if these are the names, set dialect = {{ header = {line} }} in a schema file"
    )
    is_header = certain or _is_header(header, below[skip:])
    if is_header is False:
        raise InputError(f"row {line}: {', '.join(header)[:80]!r} looks like data; {advice}")
    quoted = _has_quoted_cells(text, separator, line, len(header))
    guessed = Dialect(separator=separator, header=line, skip=skip or None, quoted=quoted)
    doubt = f"row {line} was taken for the names of the columns; if it is data, {advice}"
    return stated.over(guessed), [] if is_header else [doubt]


def _first_rows(text: bytes, dialect: Dialect) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):
        for line, cells in islice(records(text, dialect), HEADER_WITHIN_LINES):
            if "".join(cells).strip(f'{SEPARATORS} "'):
                rows.append((line, [cell.strip() for cell in cells]))
    return rows


def _separator(text: bytes) -> str:
    lines = text[:_SAMPLE_CHARACTERS].decode(errors="ignore").split("\n")[: HEADER_WITHIN_LINES + 1]
    lines = lines[:-1] or lines
    choices = [mark for mark in SEPARATORS if any(mark in line for line in lines)]
    if not choices:  # one column, or columns of numbers with spaces between them
        first, last = lines[0].split(), lines[-1].split()
        return " " if len(first) > 1 < len(last) and any(map(_NUMBER.fullmatch, last)) else ","
    for mark in ("\t", ";", ","):  # commas may line up by chance, in names and as decimal marks
        if choices == [mark] or (mark in lines[0] and len({line.count(mark) for line in lines}) == 1):
            return mark
    from clevercsv import Detector

    found = Detector().detect("\n".join(lines), delimiters=choices, method="consistency")
    return found.delimiter if found and found.delimiter in choices else choices[0]


def _filled(row: Row) -> int:
    """How many cells a row fills, but for the first, which may be an index without a name."""
    return sum(map(bool, row[1][1:]))


def _header(rows: list[Row]) -> Row:
    """The first row that is as wide as the table, and is neither a title nor a comment."""
    width, usual = median_high(len(cells) for _, cells in rows), median_high(map(_filled, rows))
    full = [row for row in rows if 2 * _filled(row) >= usual and not any(row[1][width:])] or rows
    full = [row for row in full if not is_comment(row[1]) or len(row[1]) == width > 1] or full
    # Rows just above the first number may be notes about the table, and then the fullest holds the names.
    wordy = next((at for at, (_, cells) in enumerate(full[:8]) if any(map(_NUMBER.fullmatch, cells))), 0)
    after_gap = [row for above, row in pairwise(full[:8]) if row[0] > above[0] + 1]
    return max([full[0], *full[:wordy], *after_gap[:1]], key=_filled)


def _further_headers(rows: list[list[str]]) -> int:
    """How many rows under the names hold questions or units: different words, above columns of numbers."""
    for count, cells in enumerate(rows[:3]):
        if any(cell.startswith('{"ImportId"') for cell in cells):  # the last such row of Qualtrics
            return count + 1
    count = next((at for at, cells in enumerate(rows[:4]) if any(map(_NUMBER.fullmatch, cells))), 0)
    for cells in rows[:count]:
        words = _words(cells, rows[count:])
        above_numbers = {cell for cell, column in words if any(map(_NUMBER.fullmatch, column))}
        is_data = any(cell in column or re.match(r"\W*\d", cell) for cell, column in words)
        if is_data or sum(any(map(str.isalpha, cell)) for cell in above_numbers) < 2:
            return 0
    return count


def _words(cells: list[str], below: list[list[str]]) -> list[tuple[str, list[str]]]:
    """Each cell that holds neither a number nor a missing value, and those below it."""
    pairs = ((cell, column) for cell, *column in zip(cells, *below, strict=True))
    return [pair for pair in pairs if not _NUMBER.fullmatch(pair[0]) and pair[0].lower() not in MISSING_WORDS]


def _is_header(cells: list[str], below: list[list[str]]) -> bool | None:
    """A word above numbers is a name, and so are years and counts in even steps. None if nothing tells."""
    words = _words(cells, below)
    if any(_NUMBER.fullmatch(cell) for _, column in words for cell in column[:3]):
        return True
    # A word that comes again below is a label. One that does not is a name, if those below repeat.
    names = sum(word not in column and 2 * len(set(column)) <= len(column) for word, column in words)
    if sum(word in column for word, column in words) > names:
        return False
    numbers = {cell: column for cell, *column in zip(cells, *below, strict=True) if _NUMBER.fullmatch(cell)}
    if not numbers:
        return True if names > 1 and 2 * names > len(cells) else None
    if [*numbers] == [*map(str, range(len(numbers)))]:  # as pandas names columns
        return len(numbers) > 2 or not any(cell in column for cell, column in numbers.items())
    years = all(_YEAR.fullmatch(cell) and not all(map(_YEAR.fullmatch, numbers[cell])) for cell in numbers)
    steps = {float(later) - float(earlier) for earlier, later in pairwise(filter(str.isdecimal, cells))}
    return (years or (len(steps) == 1 and len(numbers) > 4)) and min(steps, default=1) > 0


def _has_quoted_cells(text: bytes, separator: str, header: int, width: int) -> bool:
    """Quotes are plain characters if some do not pair up within their lines, and each line is a full row."""
    if b'"' not in text:
        return True
    marks = text.translate(None, bytes(set(range(256)) - set(f'"\n{separator}'.encode())))
    lines = marks.split(b"\n")[header - 1 :]
    unpaired = sum(line.count(b'"') % 2 for line in lines)
    full = all(line.count(separator.encode()) == width - 1 for line in set(lines) if line)
    return not (unpaired > (separator != "\t") and full and b'"' not in lines[0] and width > 1)
