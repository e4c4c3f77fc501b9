"""What a sheet's time columns say: numbers, places in a declared list, or dates."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trcd_asp.errors import InputError
from trcd_asp.model.formats.schema_file import SchemaFile
from trcd_asp.tables.dataset import JOINT, Floats, Integers
from trcd_asp.tables.read.dates import Stamps, looks_like_date, parse_dates, read_zone, to_stamps
from trcd_asp.tables.read.keys import Coded, decoded, read_keys, read_texts
from trcd_asp.tables.read.numbers import MISSING_WORDS, matching, read_numbers, scan_numbers
from trcd_asp.tables.read.sheet import Cells, Sheet, fold

_PART_FORMATS = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "second": "%S"}
_DIGIT_FORMATS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d"}
_PACKED_LETTERS = {(5, "quarter"): "Q", (6, "week"): "W"}
_NUMBERED = re.compile(r"([^\W\d][^\d]*)(\d+)")
_DURATION = r"(-?\d+ days?,? \+?)?\d+:\d\d(:\d\d(\.\d+)?)?( UTC)?|-?\d+ days?"
_SEASON = re.compile(r"(\d{4}) ?[-/\u2013] ?(\d{2}|\d{4})")


class Times(NamedTuple):
    """The different times in a sheet, and each row's position among them; -1 where it has none."""

    cells: Cells
    codes: Integers
    values: Floats | Stamps
    labels: NDArray[Any] | None = None
    """The times as they are written, where the values would not tell the user which is meant."""


def read_moments(sheet: Sheet, columns: Sequence[str], file: SchemaFile) -> Times:
    cells = sheet.cells(columns[-1])
    if isinstance(file.period, list | tuple):
        return _labelled(_numbered(cells, _listed(sheet, columns, file.period)), columns)
    if len(columns) > 1:
        return _spread_over_columns(sheet, columns, file)
    if _are_moments(array := decoded(cells.array)):
        endless = np.isin(pc.year(array).fill_null(0), (1, 9999))  # what databases have for "never"
        return read_dates(cells.only(~endless) if endless.any() else cells, file)
    if pa.types.is_duration(array.type):
        return _durations(cells, (coded := Coded.of(array)).codes, coded.names.to_pandas())
    numbers, words = scan_numbers(cells)
    if words is not None and words.sum() <= np.count_nonzero(~np.isnan(numbers)):
        raise cells.error("is not a number like the other times", words)
    if words is None and not file.time_format and not isinstance(file.period, str):
        return _numbered(cells, numbers)
    texts = _texts(read_texts(cells))
    names = texts.names.to_pylist()
    if not file.time_format and _are_seasons(names):
        years = pa.array([name[:4] for name in names]).take(pa.array(texts.codes, mask=texts.codes < 0))
        return _labelled(read_dates(replace(cells, array=years), file), columns)
    if not file.time_format and matching(texts.names, _DURATION).all():
        spans = [re.sub(r"^(\d+:\d\d)$", r"\1:00", name.removesuffix(" UTC")) for name in names]
        return _durations(cells, texts.codes, spans)
    if words is None or file.time_format or any(map(looks_like_date, names[:20])):
        return read_dates(cells, file)
    if pa.types.is_dictionary(cells.array.type) and cells.array.type.ordered:
        order = cells.array.dictionary.to_pylist()
        return _labelled(_numbered(cells, _listed(sheet, columns, order)), columns)
    parts = [part for name in names if (part := _NUMBERED.fullmatch(name))]
    if len(parts) == len(names) and len({part[1].casefold() for part in parts}) == 1:
        return _labelled(_numbered(cells, texts.spread([float(part[2]) for part in parts], np.nan)), columns)
    raise cells.error(
        "is neither a number nor a date; give its time_format, or list every period in order, "
        'as in period = ["spring", "summer", "fall"]',
        words,
    )


def _labelled(times: Times, columns: Sequence[str]) -> Times:
    codes, rows = np.unique(times.codes, return_index=True)
    texts = read_keys(times.cells.sheet, columns)
    names = texts.names.take(texts.codes[rows[codes >= 0]]).to_pylist()
    return times._replace(labels=np.array([name.replace(JOINT, " ") for name in names], object))


def _are_moments(array: pa.Array) -> bool:
    return bool(pa.types.is_timestamp(array.type) or pa.types.is_date(array.type))


def _durations(cells: Cells, codes: Integers, spans: Any) -> Times:
    """Times since a start, or times of one day. With parts of a second, they are numbers of seconds."""
    lengths = pd.to_timedelta(spans, errors="coerce")
    seconds = np.asarray(lengths / pd.Timedelta(seconds=1))
    if np.isnan(seconds).any():
        raise cells.error("is not a length of time", codes == np.isnan(seconds).argmax())
    whole = seconds.astype(np.int64)
    values = Stamps(whole, whole * 0) if (whole == seconds).all() else seconds
    return Times(cells, codes, values, np.asarray(lengths.astype(object)))


def _are_seasons(names: Sequence[str]) -> bool:
    """Whether each spans two years, as 2015-16 does. One alone, such as 2011-12, may be a month."""
    spans = map(_SEASON.fullmatch, names)
    return len(names) > 1 and all(span and str(int(span[1]) + 1).endswith(span[2]) for span in spans)


def read_dates(cells: Cells, file: SchemaFile) -> Times:
    if _are_moments(array := decoded(cells.array)):
        coded = Coded.of(array)
        moments = coded.names.to_pandas(date_as_object=False)
        return Times(cells, coded.codes, to_stamps(moments, read_zone(file.timezone)))
    texts = _texts(read_texts(cells))
    names, spelling = texts.names.to_pylist(), file.time_format
    if not spelling and names and all(name.isdecimal() for name in names):
        if letter := _PACKED_LETTERS.get((len(names[0]), str(file.period).lower())):
            texts = texts._replace(names=pa.array([name[:4] + letter + name[4:] for name in names]))
        elif not (spelling := _DIGIT_FORMATS.get(len(names[0]))):
            raise cells.error(
                "is a number, not a date; give `period` as a number, or give a time_format", texts.codes == 0
            )
    return _parsed(cells, texts, spelling, file)


def _texts(texts: Coded) -> Coded:
    names = [None if name.casefold() in (*MISSING_WORDS, "nat") else name for name in texts.names.to_pylist()]
    return texts.rename(pa.array(names, pa.string()))


def _parsed(cells: Cells, texts: Coded, spelling: str | None, file: SchemaFile) -> Times:
    names = [name.replace(JOINT, " ") for name in texts.names.to_pylist()]

    def fault(at: int, problem: str) -> InputError:
        whole = f"(in {names[at]!r}) " if JOINT in texts.names[at].as_py() else ""
        return cells.error(whole + problem, texts.codes == at)

    stamps = parse_dates(names, spelling, read_zone(file.timezone), fault) if names else to_stamps([], None)
    return Times(cells, texts.codes, stamps)


def _spread_over_columns(sheet: Sheet, columns: Sequence[str], file: SchemaFile) -> Times:
    cells, texts = sheet.cells(columns[-1]), read_keys(sheet, columns)
    parts = [fold(column) for column in columns]
    spelling = file.time_format
    if not spelling and set(parts) == set(list(_PART_FORMATS)[: len(parts)]):
        spelling = " ".join(_PART_FORMATS[part] for part in parts)
    samples = [name.replace(JOINT, " ") for name in texts.names[:1].to_pylist()]
    if not spelling and not all(map(looks_like_date, samples)):
        key = [*next((each.key for each in file.entities.values() if each.key), ()), *columns[:-1]]
        raise cells.error(
            f'say how the columns {list(columns)} make a time: by a format such as time_format = "%Y %m", '
            "or by the last column's values in order, such as period = [1, 2, 3, 4]; or, if no lag should "
            f"cross from one {columns[0]!r} to the next, as over a night, "
            f"set key={key} and time={columns[-1]!r}"
        )
    return _parsed(cells, texts, spelling, file)


def _listed(sheet: Sheet, columns: Sequence[str], periods: Sequence[object]) -> Floats:
    """Places in the list. With two columns, the list repeats within each number of the first."""
    cells = sheet.cells(columns[-1])
    if len(columns) > 2:
        raise cells.error("a list of periods goes with one time column, or with two such as year and term")
    texts, places = read_texts(cells), np.full(len(sheet), np.nan)
    for place, period in enumerate(periods):
        rows = texts.holds([period])
        if not np.isnan(places[rows]).all():
            raise cells.error("is twice in the list of periods", rows)
        places[rows] = place
    if (unlisted := np.isnan(places) & (texts.codes >= 0)).any():
        raise cells.error("is not in the list of periods", unlisted)
    return places if len(columns) == 1 else read_numbers(sheet.cells(columns[0])) * len(periods) + places


def _numbered(cells: Cells, numbers: Floats) -> Times:
    if np.isinf(numbers).any():
        raise cells.error("is not a time", np.isinf(numbers))
    coded = Coded.of(pa.array(numbers, from_pandas=True))
    return Times(cells, coded.codes, coded.names.to_numpy())
