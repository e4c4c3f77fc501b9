"""A table as the user has it: raw cells that can say where they came from."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from trcd_asp.errors import InputError, suggest
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.tables.dataset import Integers

Mask = NDArray[np.bool_]
ForeignKey = tuple[list[str], str, list[str]]
"""Some columns, and the table and the columns that they refer to."""

SHOWN_ROWS = 4
UNNAMED = "Unnamed: "
"""With its place, what a column without a name is called, as in pandas."""
GUARDED_TEXT = r"^'([-+=@'])"
"""Text behind the apostrophe that keeps a spreadsheet from running it as a formula."""


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A column's name without its letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def select(header: Iterable[str], wanted: Collection[str] | None) -> list[int]:
    """The places in a header of the columns that a wanted name may mean. None wants every named one."""
    folded = None if wanted is None else set(map(fold, wanted))
    return [
        at for at, name in enumerate(header) if (name.strip() if folded is None else fold(name) in folded)
    ]


@dataclass(frozen=True, eq=False)
class Sheet:
    """The columns of one file, DataFrame or SQL table that the schema names."""

    name: str
    header: tuple[str, ...]
    """Every column's name, whether or not it was read."""
    columns: Mapping[str, pa.Array]
    positions: Integers
    """Each row's place in the source, which outlasts filtering."""
    lines: range | Integers = range(1, 1 << 62)
    """The number of the row at each position. In a text file it is the line on which the row starts."""
    dialect: Dialect = field(default_factory=Dialect)
    index: tuple[str, ...] = ()
    """The columns that were a DataFrame's index."""
    value_labels: Mapping[str, Mapping[float, str]] = field(default_factory=dict)
    """For a column of codes, the labels that some of them have."""
    notes: tuple[str, ...] = ()
    """What the user should know of how it was read."""

    @property
    def numbered(self) -> bool:
        """Whether its index only numbers the rows."""
        return self.index == ("index",) and pa.types.is_integer(self.columns.get("index", pa.nulls(0)).type)

    def __len__(self) -> int:
        return len(self.positions)

    def find(self, name: str) -> str | None:
        """The column that is meant: the one of exactly this name, else the only one spelt like it."""
        alike = [name] * self.header.count(name) or [own for own in self.header if fold(own) == fold(name)]
        if len(alike) > 1:
            raise InputError(f"{self.name}: {name!r} may mean any of the columns {alike}; rename all but one")
        return alike[0] if alike else None

    def has(self, names: Collection[str]) -> bool:
        return bool(names) and all(self.find(name) is not None for name in names)

    def cells(self, name: str) -> "Cells":
        return self.codes(name).labelled()

    def codes(self, name: str) -> "Cells":
        """A column as it is stored, whatever labels its values have."""
        column = self.find(name)
        if column is None:
            raise InputError(f"{self.name}: no column {name!r}{suggest(name, self.header)}")
        return Cells(self, column, self.columns[column])

    def keep(self, rows: Mask) -> "Sheet":
        if rows.all():
            return self
        mask = pa.array(rows)
        columns = {name: array.filter(mask) for name, array in self.columns.items()}
        return replace(self, columns=columns, positions=self.positions[rows])

    def stack(
        self, waves: Mapping[str, Mapping[str, str]], time: str, needed: Collection[str] = ()
    ) -> "Sheet":
        """Each row once for each wave, with the wave's label in the column `time`.

        The waves' own columns go, unless they are `needed` as they are too.
        """
        wide = {self.find(column) for wave in waves.values() for column in wave.values()}
        kept = {name: array for name, array in self.columns.items() if name not in wide or name in needed}
        columns = {name: pa.concat_arrays([array] * len(waves)) for name, array in kept.items()}
        columns[time] = pa.concat_arrays([pa.repeat(label, len(self)) for label in waves])
        labels = dict(self.value_labels)
        for name in dict.fromkeys(name for wave in waves.values() for name in wave):
            own = [self.codes(wave[name]) if name in wave else None for wave in waves.values()]
            columns[name] = joined([cells.array if cells else pa.nulls(len(self)) for cells in own])
            labels[name] = {code: label for cells in own if cells for code, label in cells.labels.items()}
        positions = np.tile(self.positions, len(waves))
        return replace(self, header=(*columns,), columns=columns, positions=positions, value_labels=labels)

    def place(self, row: int) -> str:
        return f"row {self.lines[self.positions[row]]}"

    def show(self, rows: Integers) -> str:
        """Some rows, one a line, for an error."""
        lines = [
            f"{self.place(row)}: "
            + ", ".join(f"{name}={_plain(array[row])}" for name, array in list(self.columns.items())[:8])
            for row in np.sort(rows)[:SHOWN_ROWS]
        ]
        lines += [f"and {len(rows) - SHOWN_ROWS:,} more"] * (len(rows) > SHOWN_ROWS)
        return "".join(f"\n    {line}" for line in lines)


@dataclass(frozen=True, eq=False)
class Cells:
    """One column of a sheet."""

    sheet: Sheet
    name: str
    array: pa.Array

    @property
    def labels(self) -> Mapping[float, str]:
        return self.sheet.value_labels.get(self.name, {})

    def labelled(self) -> "Cells":
        """The labels in place of the codes, if each code has one."""
        if not self.labels or not self.labels.keys() >= set(self.array.unique().drop_null().to_pylist()):
            return self
        codes, names = zip(*sorted(self.labels.items()), strict=True)
        ordered = pa.array(dict.fromkeys(names))
        places = pc.index_in(pa.array(names), ordered).take(pc.index_in(self.array, pa.array(codes)))
        return replace(self, array=pa.DictionaryArray.from_arrays(places, ordered, ordered=True))

    def only(self, rows: Mask) -> "Cells":
        """With a blank in every other row."""
        return replace(self, array=self.array.take(pa.array(np.arange(len(rows)), mask=~rows)))

    def error(self, problem: str, rows: Mask | None = None) -> InputError:
        """An error about the column, or about the value in the first of `rows`."""
        if rows is None:
            return InputError(f"{self.sheet.name}, column {self.name!r}: {problem}")
        row = int(rows.argmax())
        place = f"{self.sheet.name}, {self.sheet.place(row)}, column {self.name!r}"
        return InputError(f"{place}: {_plain(self.array[row])!r} {problem}")


def _plain(cell: pa.Scalar) -> str:
    return "" if cell.as_py() is None else str(cell.as_py())


def joined(arrays: Sequence[pa.Array]) -> pa.Array:
    """Columns one below the other. Values of mixed kinds become text."""
    try:
        table = pa.concat_tables([pa.table({"all": each}) for each in arrays], promote_options="permissive")
    except pa.ArrowException:
        return to_array([value for array in arrays for value in array.to_pylist()])
    return table["all"].combine_chunks()


def to_array(values: Any) -> pa.Array:
    """A Series or list as one Arrow array. Values of mixed kinds become text."""
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        array = pa.array(pd.Series(values, dtype=object).map(str, na_action="ignore"), from_pandas=True)
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def is_frame(source: object) -> bool:
    """Whether it is a table of pandas, polars or Arrow, or an array."""
    return any(hasattr(type(source), name) for name in ("__array__", "__arrow_c_stream__", "collect_schema"))


def frame_sheet(name: str, frame: Any, wanted: Collection[str] | None) -> Sheet:
    """A frame's columns, and its index, which is called `index` unless it has a name."""
    try:
        if hasattr(type(frame), "collect_schema"):  # polars
            frame = frame.lazy().collect().to_arrow()
        if not isinstance(frame, np.ndarray | pd.Series | pd.DataFrame):
            frame = pa.table(frame).to_pandas(types_mapper=_kept_in_arrow)
        frame = pd.DataFrame(frame)
    except (ValueError, TypeError, AttributeError):
        kinds = "a pandas DataFrame, a polars or Arrow table, or a 2-D array"
        raise InputError(f"{name} must be {kinds}, not a {type(frame).__name__}") from None
    named = [(str(label), series) for label, series in frame.items()]
    unnamed = ["index"] if frame.index.nlevels == 1 else [f"level_{n}" for n in range(frame.index.nlevels)]
    index = frame.index.set_names([own or name for own, name in zip(frame.index.names, unnamed, strict=True)])
    levels = [label for label in index.names if label not in frame.columns]
    named += [(str(label), index.get_level_values(label)) for label in levels]
    header = tuple(label.encode(errors="replace").decode() for label, _ in named)
    columns = {}
    for at in select(header, wanted):
        try:
            columns[header[at]] = _series_array(named[at][1])
        except UnicodeEncodeError as error:
            problem = f"{error.object!r} is not valid Unicode text"
            raise InputError(f"{name}, column {header[at]!r}: {problem}") from None
    return Sheet(name, header, columns, np.arange(len(frame)), index=tuple(map(str, levels)))


def _kept_in_arrow(kind: pa.DataType) -> Any:
    """Only pandas knows its own types, such as periods."""
    return None if isinstance(kind, pa.ExtensionType) else pd.ArrowDtype(kind)


def _series_array(series: Any) -> pa.Array:
    if str(series.dtype) == "category" and series.dtype.categories.dtype.kind == "O":  # such as intervals
        return to_array(series.array.map(str, na_action="ignore"))
    return to_array(series.array.to_timestamp() if str(series.dtype).startswith("period") else series)
