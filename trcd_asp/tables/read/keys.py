"""Keys: text kept as written, and matched across tables as a person would match it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from trcd_asp.tables.dataset import JOINT, Integers
from trcd_asp.tables.read.sheet import GUARDED_TEXT, Cells, Mask, Sheet

_TYPOGRAPHY = str.maketrans({"\u00a0": " ", "\u2019": "'", "\u2013": "-"})
"""What word processors and web pages make of plain characters."""

_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


class Coded(NamedTuple):
    """A column as positions among its different values. -1 is a blank."""

    codes: Integers
    names: pa.Array

    @classmethod
    def of(cls, array: pa.Array) -> "Coded":
        encoded = array.dictionary_encode()
        return cls(_integers(encoded.indices), encoded.dictionary)

    def spread(self, by_name: Any, blank: Any) -> Any:
        """Each row's entry of an array that has one for each name."""
        return np.append(by_name, blank)[self.codes]

    def rename(self, names: pa.Array) -> "Coded":
        """Give each name a new one. Equal names fall together, and a null becomes a blank."""
        renamed = Coded.of(names)
        return Coded(self.spread(renamed.codes, -1), renamed.names)

    def among(self, names: pa.Array) -> Integers:
        """Each row's position in `names`, or -1."""
        codes: Integers = self.spread(_integers(pc.index_in(self.names, names)), -1)
        return codes

    def holds(self, values: Iterable[object]) -> Mask:
        """The rows that hold one of these values, in any letter case if no row holds it exactly."""
        found = np.zeros(len(self.names), bool)
        for value in values:
            name = _written(pa.array([value]))[0]
            same = pc.equal(self.names, name)
            if not pc.any(same).as_py():
                same = pc.equal(pc.utf8_lower(self.names), pc.utf8_lower(name))
            found |= same.fill_null(False).to_numpy(zero_copy_only=False)
        rows: Mask = self.spread(found, False)
        return rows


def _integers(array: pa.Array) -> Integers:
    return np.asarray(array.fill_null(-1).to_numpy(), np.int64)


def decoded(array: pa.Array) -> pa.Array:
    """The values of a categorical column, and those of a special type, such as UUID, as text."""
    array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
    if isinstance(array.type, pa.BaseExtensionType):
        return pa.array([None if value is None else str(value) for value in array.to_pylist()], pa.string())
    return array


def read_texts(cells: Cells) -> Coded:
    """A column as text without surrounding spaces. 7 and 7.0 are the same; 007 and NA stay as they are."""
    try:
        array = decoded(cells.array)
        coded = Coded.of(array.cast(pa.string()) if pa.types.is_null(array.type) else array)
        return coded.rename(_written(coded.names))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        raise cells.error(
            f"its values, of type {cells.array.type}, are neither numbers, text nor dates"
        ) from None


def _written(values: pa.Array) -> pa.Array:
    if pa.types.is_integer(values.type):
        return values.cast(pa.string())
    text = values.cast(pa.string())
    if pa.types.is_decimal(values.type):
        text = pa.array(
            [re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", f"{value:f}") for value in values.to_pylist()], pa.string()
        )
    if pa.types.is_floating(values.type):  # Arrow writes a large whole number with an exponent
        whole = pc.and_(pc.equal(values, pc.floor(values)), pc.less(pc.abs(values), 2.0**63))
        text = pc.if_else(whole, values.cast(pa.int64(), safe=False).cast(pa.string()), text)
        text = pc.if_else(pc.is_nan(values), None, text)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():  # Arrow 16 composes no accents
        plain = (
            name and unicodedata.normalize("NFC", name).translate(_TYPOGRAPHY) for name in text.to_pylist()
        )
        text = pa.array(plain, pa.string())
    text = pc.utf8_trim_whitespace(text)
    text = pc.replace_substring_regex(text, r"^(-?\d+)[.,]0{1,2}$| 00:00:00(?:\.0+)?$", r"\1")
    text = pc.replace_substring_regex(text, GUARDED_TEXT, r"\1")
    return pc.if_else(pc.equal(text, ""), None, text)


def read_keys(sheet: Sheet, columns: Sequence[str]) -> Coded:
    """The key of each row, which is blank if any of its columns is."""
    first, *others = (read_texts(sheet.cells(column)) for column in columns)
    for other in others:
        blank = (first.codes < 0) | (other.codes < 0)
        pairs = Coded.of(pa.array(first.codes * len(other.names) + other.codes, mask=blank))
        left, right = np.divmod(pairs.names.to_numpy(), max(len(other.names), 1))
        names = pc.binary_join_element_wise(first.names.take(left), other.names.take(right), JOINT)
        first = Coded(pairs.codes, names)
    return first


def sorted_names(columns: Iterable[Coded]) -> pa.Array:
    """All their names, the shortest first so that numbers are in order."""
    names = pa.chunked_array([column.names for column in columns], pa.string()).unique()
    table = pa.table({"length": pc.binary_length(names), "name": names})
    return names.take(pc.sort_indices(table, [("length", "ascending"), ("name", "ascending")]))


def fingerprint(columns: Sequence[Any], length: int) -> Integers:
    """A number for each row that depends on its 64-bit values alone: an order for rows without keys."""
    state = np.ones(length, np.uint64)
    for column in columns:
        state += column.view(np.uint64)
        state *= _MIXER
        state ^= state >> _HALF
    return state.view(np.int64)


def ranks(*columns: Integers) -> Integers:
    """Codes from 0 for the different rows of these columns, in their sorted order."""
    codes: Integers = columns[0] - columns[0].min(initial=0)
    if codes.max(initial=0) < 4 * len(codes):  # few enough to count, which is faster than sorting
        codes = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    else:
        codes = np.unique(codes, return_inverse=True)[1]
    for column in columns[1:]:
        codes = ranks(codes * (len(column) + 1) + ranks(column))
    return codes
