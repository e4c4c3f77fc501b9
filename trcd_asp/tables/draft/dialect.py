"""A guess at how a text table is written. CleverCSV finds the separator, and the rows show the header."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import islice, pairwise
from statistics import median_high

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.tables.read.delimited import is_comment, records
from trcd_asp.tables.read.numbers import MISSING_WORDS
from trcd_asp.tables.read.sheet import fold

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 100

_SAMPLE_CHARACTERS = 20_000
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)?|\.\d+)([eE][-+]?\d+)?")
_YEAR = re.compile(r"(19|20)\d\d")

Row = tuple[int, list[str]]


def guess_dialect(text: bytes, stated: Dialect, wanted: Collection[str] | None) -> tuple[Dialect, list[str]]:
    """What is stated stays. The line that holds the most of the wanted names is the header."""
    if stated.separator and stated.header and stated.quoted is not None:
        return stated, []
    if not text or text.isspace():
        raise InputError("the file is empty")
    names = set(map(fold, wanted or ()))

    def matches(row: Row) -> int:
        return len(names.intersection(map(fold, row[1])))

    splits = {separator: _first_rows(text, stated, separator) for separator in stated.separator or SEPARATORS}
    splits = {
        mark: rows for mark, rows in splits.items() if any(len(cells) > 1 for _, cells in rows)
    } or splits
    scores = {separator: max(map(matches, rows), default=0) for separator, rows in splits.items()}
    separator = _separator(text, [each for each in scores if scores[each] == max(scores.values())])
    if not (rows := _first_rows(text, stated, separator)):
        raise InputError(f"none of its first {HEADER_WITHIN_LINES} rows holds the names of the columns")
    named = max(rows, key=lambda row: (matches(row), _filled(row)))
    certain = stated.header or matches(named)
    line, header = rows[0] if stated.header else named if certain else _header(rows)
    below = [
        cells + [""] * (len(header) - len(cells)) for at, cells in rows if at > line and not is_comment(cells)
    ]
    skip = _further_headers(below) if stated.skip is None else stated.skip
    columns = [[cells[at] for cells in below[skip:]] for at in range(len(header))]
    advice = (
        "add a row of column names above it, "
        f"or if these are the names, set dialect = {{ header = {line} }} in a schema file"
    )
    is_header = certain or _is_header(header, columns)
    if is_header is False:
        raise InputError(f"row {line}: {', '.join(header)[:80]!r} looks like data; {advice}")
    quoted = _has_quoted_cells(text, separator, line, len(header)) if stated.quoted is None else stated.quoted
    guesses = {
        "separator": separator,
        "header": stated.header or line,
        "skip": skip or None,
        "quoted": quoted,
    }
    doubts = (
        [] if is_header else [f"row {line} was taken for the names of the columns; if it is data, {advice}"]
    )
    return stated.model_copy(update=guesses), doubts


def _first_rows(text: bytes, stated: Dialect, separator: str) -> list[Row]:
    rows: list[Row] = []
    dialect = stated.model_copy(update={"separator": separator})
    with suppress(InputError):
        for line, cells in islice(records(text, dialect), HEADER_WITHIN_LINES):
            if "".join(cells).strip(f'{SEPARATORS} "'):
                rows.append((line, [cell.strip() for cell in cells]))
    return rows


def _separator(text: bytes, choices: list[str]) -> str:
    if len(choices) == 1:
        return choices[0]
    lines = text[:_SAMPLE_CHARACTERS].decode(errors="ignore").split("\n")[: HEADER_WITHIN_LINES + 1]
    lines = lines[:-1] or lines
    if not set(choices) & set("".join(lines)):  # one column, or columns of numbers with spaces between them
        spaced = " " in lines[0].strip() and any(map(_NUMBER.fullmatch, lines[-1].split()))
        return (
            " "
            if spaced and len({len(line.split()) for line in lines[1:]}) == 1 and " " in lines[-1].strip()
            else ","
        )
    for mark in ("\t", ";"):  # commas may line up by chance, in names and as decimal marks
        if mark in choices and mark in lines[0] and len({line.count(mark) for line in lines}) == 1:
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
    spaced = [
        below
        for above, below in pairwise(full[:8])
        if below[0] > above[0] + 1 and _filled(below) > _filled(above)
    ]
    return max([full[0], *full[:wordy], *spaced[:1]], key=_filled)


def _further_headers(rows: list[list[str]]) -> int:
    """How many rows under the names hold questions or units: different words, above columns of numbers."""
    for count, cells in enumerate(rows[:3]):
        if any(cell.startswith('{"ImportId"') for cell in cells):  # the last such row of Qualtrics
            return count + 1
    count = next((at for at, cells in enumerate(rows[:4]) if any(map(_NUMBER.fullmatch, cells))), 0)
    for cells in rows[:count]:
        columns = [
            (cell, {row[at] for row in rows[count:] if at < len(row)}) for at, cell in enumerate(cells)
        ]
        words = [(cell, column) for cell, column in columns if cell.lower() not in MISSING_WORDS]
        above_numbers = {cell for cell, column in words if any(map(_NUMBER.fullmatch, column))}
        if sum(any(map(str.isalpha, cell)) for cell in above_numbers) < 2 or any(
            cell in column or re.match(r"\W*\d", cell) for cell, column in words
        ):
            return 0
    return count


def _is_header(cells: list[str], columns: list[list[str]]) -> bool | None:
    """A word above numbers is a name, and so are years and counts in even steps. None if nothing tells."""
    pairs = list(zip(cells, columns, strict=True))
    words = [
        pair for pair in pairs if not _NUMBER.fullmatch(pair[0]) and pair[0].lower() not in MISSING_WORDS
    ]
    if any(_NUMBER.fullmatch(cell) for _, column in words for cell in column[:3]):
        return True
    # A word that comes again below is a label. One that does not is a name, if those below repeat.
    names = sum(word not in column and 2 * len(set(column)) <= len(column) for word, column in words)
    if sum(word in column for word, column in words) > names:
        return False
    numbers = {cell: column for cell, column in pairs if _NUMBER.fullmatch(cell)}
    counted = [str(len(numbers) - back) for back in (3, 2, 1)]  # as pandas names columns
    if cells[-3:] == counted:
        return True
    if all(cell in column for cell, column in pairs) or not all(map(str.isdecimal, numbers)):
        return False
    if not numbers:
        return True if names > 1 and 2 * names > len(cells) else None
    labels = [int(cell) for cell in cells if cell in numbers]
    steps = {later - earlier for earlier, later in pairwise(labels)}
    years = all(
        _YEAR.fullmatch(cell) and not all(map(_YEAR.fullmatch, column[:3]))
        for cell, column in numbers.items()
    )
    counts = len(steps) == 1 and (len(labels) > 4 or labels == [0, 1])
    return (years or counts) and min(steps, default=1) > 0


def _has_quoted_cells(text: bytes, separator: str, header: int, width: int) -> bool:
    """Quotes are plain characters if some do not pair up within their lines, and each line is a full row."""
    if b'"' not in text:
        return True
    marks = text.translate(None, bytes(set(range(256)) - set(f'"\n{separator}'.encode())))
    lines = marks.split(b"\n")[header - 1 :]
    unpaired = sum(line.count(b'"') % 2 for line in lines)
    full = all(line.count(separator.encode()) == width - 1 for line in set(lines) if line)
    return not (unpaired > (separator != "\t") and full and b'"' not in lines[0] and width > 1)
