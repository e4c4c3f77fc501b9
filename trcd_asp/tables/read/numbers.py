"""Numbers, however they are spelt."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import mode
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.tables.dataset import Floats
from trcd_asp.tables.read.keys import Coded, decoded
from trcd_asp.tables.read.sheet import Cells, Mask, Sheet

MISSING_WORDS = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", r"\n", ".")
UNIT = r"[a-z]{0,2}\p{Sc}|%|chf|usd|eur|gbp|jpy|cny|inr|cad|aud|brl|sek|nok|dkk|pln|czk|kr\.?|fr\.|zł"
"""What may stand before or after a number: a currency or a per cent sign."""
_STATA_MISSING = tuple(f".{letter}" for letter in ascii_lowercase)
_OTHER_MARK = {".": ",", ",": "."}

Missing = tuple[object, ...]
"""The further values that stand for a missing one."""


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


def scan_numbers(cells: Cells, missing: Missing = (), *, compared: bool = True) -> Numbers:
    """The numbers of a column, and where it holds something else.

    A direct cast of a decimal or a float32 is off in the last digits, which matters if they are `compared`.
    """
    array = decoded(cells.array)
    if pa.types.is_decimal(array.type) or (compared and array.type == pa.float32()):
        array = array.cast(pa.string()).cast(pa.float64())
    if is_numeric(array) or pa.types.is_null(array.type) or pa.types.is_boolean(array.type):
        values, words = _floats(array), None
    elif is_text(array):
        values, words = _scan_text(cells, array.cast(pa.string()), missing)
    else:
        return Numbers(np.full(len(array), np.nan), array.is_valid().to_numpy(zero_copy_only=False))
    for value in missing:
        with suppress(TypeError, ValueError):
            values = np.where(values == float(str(value)), np.nan, values)
    return Numbers(values, words)


def without_flags(cells: Cells, flags: Sequence[str]) -> Cells:
    """The cells without any of these marks at their end, so that `512.3 p` is `512.3`."""
    if not flags or not is_text(cells.array):
        return cells
    marks = "|".join(map(re.escape, flags))
    bare = pc.replace_substring_regex(cells.array.cast(pa.string()), rf"(\PL)(?:\s*(?:{marks}))+\s*$", r"\1")
    return replace(cells, array=bare)


def read_numbers(cells: Cells, missing: Missing = ()) -> Floats:
    """The numbers of a column that must hold nothing else."""
    values, words = scan_numbers(cells, missing)
    if words is not None:
        raise cells.error("is not a number", words)
    return values


def _floats(array: pa.Array) -> Floats:
    array = array if array.type == pa.float64() else array.cast(pa.float64(), safe=False)
    return np.asarray(array.to_numpy(zero_copy_only=False))


def _scan_text(cells: Cells, text: pa.Array, missing: Missing) -> Numbers:
    if (decimal := cells.sheet.dialect.decimal) != ",":
        with suppress(pa.ArrowInvalid):
            plain = _floats(pc.if_else(pc.is_in(text, pa.array(["", "NA"])), None, text))
            pointed = pc.any(pc.match_substring(text, ".")).as_py()
            if decimal or not pointed or _mark(_spellings(text[:100], ())) == ".":
                return Numbers(plain)
    coded = Coded.of(text)
    names = _spellings(coded.names, missing)
    mark = decimal or _mark(names) or _mark_of_sheet(cells, coded, names)
    valid = matching(names, _pattern(mark))
    bare = pc.replace_substring_regex(pc.if_else(valid, names, None), f"[{_OTHER_MARK[mark]} ']", "")
    words = coded.spread(~valid & names.is_valid().to_numpy(zero_copy_only=False), False)
    values = coded.spread(_floats(pc.replace_substring(bare, ",", ".")), np.nan)
    return Numbers(values, words if words.any() else None)


def _spellings(text: pa.Array, missing: Missing) -> pa.Array:
    """The texts in plain characters and without their commonest unit, with null for a missing value."""
    text = pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(text, "NFKC")))
    absent = pa.array([*MISSING_WORDS, *_STATA_MISSING, *(str(value).lower() for value in missing)])
    text = pc.if_else(pc.is_in(text, absent), None, text)
    text = pc.replace_substring(pc.replace_substring(text, "\u2212", "-"), "\u2019", "'")
    units = pc.extract_regex(text, rf"(?P<unit>{UNIT})").flatten()[0].drop_null().to_pylist()
    bare = matching(text, r"[-+]?[\d.,]*[1-9][\d.,]*").any()  # beside 4%, 0.5 may mean 50%
    if units and not ((unit := mode(sorted(units))) == "%" and bare):
        sign = re.escape(unit)
        text = pc.replace_substring_regex(
            text, rf"^([-+(]?){sign} ?([-(.\d])|([\d)]) ?{sign}(\)?)$", r"\1\2\3\4"
        )
    return pc.replace_substring_regex(text, r"^\(([\d.,' ]+)\)$", r"-\1")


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
    if len(marks := decimal_marks(cells.sheet)) == 1:
        return marks.pop()
    separator, with_comma = cells.sheet.dialect.separator, matching(names, r"[-+]?\d+,\d+")
    # Semicolons go with decimal commas. 987 beside 1.617 hints at thousands, and so does 87 beside 1.610.
    hinted = separator == ";" or (separator != "," and matching(names, r"[-+]?\d{3}").any())
    hinted |= bool(matching(names, r"[-+]?[1-9]\d*").any() and matching(names, r".*\.\d\d0").any())
    if not with_comma.any() and not hinted:
        return "."
    if separator == ";" and with_comma.sum() > len(names) * 0.9:
        return ","
    mark = "comma" if with_comma.any() else "point"
    raise cells.error(
        f'may hold a decimal {mark} or a thousands {mark}; set decimal = "," or "." in the schema file',
        coded.spread(matching(names, r"[-+]?\d+[.,]\d+"), False),
    )


def decimal_marks(sheet: Sheet) -> set[str]:
    """Those that the columns of a sheet plainly use."""
    texts = (array.cast(pa.string()).unique() for array in sheet.columns.values() if is_text(array))
    return {mark for text in texts if (mark := _mark(_spellings(text, ())))}
