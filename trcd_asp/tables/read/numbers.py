"""Numbers, however they are spelt."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.tables.dataset import Floats
from trcd_asp.tables.read.keys import Coded, decoded
from trcd_asp.tables.read.sheet import Cells, Mask, Sheet

MISSING_WORDS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", r"\n")
_OTHER_MARK = {".": ",", ",": "."}


class Numbers(NamedTuple):
    values: Floats
    """NaN for a missing value, and for a word."""
    words: Mask | None = None
    """The rows that hold something other than a number."""


def is_numeric(array: pa.Array) -> bool:
    kind = array.type
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind))


def is_text(array: pa.Array) -> bool:
    kind = array.type
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind))


def matching(texts: pa.Array, pattern: str) -> Mask:
    """Which texts match a whole regular expression."""
    found = pc.match_substring_regex(texts, f"^(?:{pattern})$", ignore_case=True)
    return np.asarray(found.fill_null(False).to_numpy(zero_copy_only=False))


def scan_numbers(cells: Cells, decimal: str | None = None, missing: Iterable[object] = ()) -> Numbers:
    """The numbers of a column, and where it holds something else."""
    array = decoded(cells.array)
    if pa.types.is_decimal(array.type):
        array = array.cast(pa.string())  # the direct cast to a float may be off in the last digit
        decimal = "."
    if is_numeric(array) or pa.types.is_null(array.type) or pa.types.is_boolean(array.type):
        numbers = Numbers(_floats(array))
    elif is_text(array):
        numbers = _scan_text(cells, array.cast(pa.string()), decimal, missing)
    else:
        return Numbers(np.full(len(array), np.nan), array.is_valid().to_numpy(zero_copy_only=False))
    for value in missing:
        with suppress(TypeError, ValueError):
            numbers = numbers._replace(
                values=np.where(numbers.values == float(str(value)), np.nan, numbers.values)
            )
    return numbers


def read_numbers(cells: Cells, decimal: str | None = None) -> Floats:
    """The numbers of a column that must hold nothing else."""
    values, words = scan_numbers(cells, decimal)
    if words is not None:
        raise cells.error("is not a number", words)
    return values


def _floats(array: pa.Array) -> Floats:
    array = array if array.type == pa.float64() else array.cast(pa.float64(), safe=False)
    return np.asarray(array.to_numpy(zero_copy_only=False))


def _scan_text(cells: Cells, text: pa.Array, decimal: str | None, missing: Iterable[object]) -> Numbers:
    if decimal != ",":
        with suppress(pa.ArrowInvalid):
            plain = _floats(pc.if_else(pc.is_in(text, pa.array(["", "NA"])), None, text))
            if decimal or _mark(_spellings(text[:100], ())) == "." or not _has_points(text):
                return Numbers(plain)
    coded = Coded.of(text)
    names = _spellings(coded.names, missing)
    mark = decimal or _mark(names) or _mark_of_sheet(cells, coded, names)
    valid = matching(names, _pattern(mark))
    bare = pc.replace_substring_regex(pc.if_else(valid, names, None), f"[{_OTHER_MARK[mark]} ']", "")
    words = coded.spread(~valid & names.is_valid().to_numpy(zero_copy_only=False), False)
    values = coded.spread(_floats(pc.replace_substring(bare, ",", ".")), np.nan)
    return Numbers(values, words if words.any() else None)


def _has_points(text: pa.Array) -> bool:
    return bool(pc.any(pc.match_substring(text, ".")).as_py())


def _spellings(text: pa.Array, missing: Iterable[object]) -> pa.Array:
    """The texts in plain characters, with null for a missing value."""
    text = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(text, "NFKC")))
    absent = pa.array([*MISSING_WORDS, *(str(value).lower() for value in missing)])
    return pc.replace_substring(pc.if_else(pc.is_in(text, absent), None, text), "\u2212", "-")


def _pattern(mark: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{_OTHER_MARK[mark]} ']\d{{3}})+"
    return rf"[-+]?(?:(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[-+]?\d+)?|inf|infinity)"


def _mark(names: pa.Array) -> str | None:
    """The decimal mark that more of the values fit."""
    points, commas = (int(matching(names, _pattern(mark)).sum()) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def _mark_of_sheet(cells: Cells, coded: Coded, names: pa.Array) -> str:
    """Settle values such as 1,234 by the other columns, or refuse them."""
    if not matching(names, r"[-+]?\d+[.,]\d+").any():
        return "."
    if len(marks := _marks(cells.sheet)) == 1:
        return marks.pop()
    with_comma = matching(names, r"[-+]?\d+,\d+")
    if not with_comma.any():
        return "."
    if cells.sheet.separator == ";" and with_comma.sum() > len(names) * 0.9:
        return ","
    raise cells.error(
        'may hold a decimal comma or a thousands comma; set decimal = "," or "." in the schema file',
        coded.spread(with_comma, False),
    )


def _marks(sheet: Sheet) -> set[str]:
    texts = (array.cast(pa.string()).unique() for array in sheet.columns.values() if is_text(array))
    return {mark for text in texts if (mark := _mark(_spellings(text, ())))}
