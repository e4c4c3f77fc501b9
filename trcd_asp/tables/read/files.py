"""Tables in files: text, perhaps compressed, the sheets of workbooks, Parquet and Stata."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pyarrow as pa

from trcd_asp.errors import InputError, TrcdError
from trcd_asp.model.formats.schema_file import Dialect
from trcd_asp.support.files import decode
from trcd_asp.tables.read.delimited import read_delimited
from trcd_asp.tables.read.sheet import Sheet, frame_sheet, select
from trcd_asp.tables.read.workbooks import WORKBOOKS, sheet_text

_PARQUET = (".parquet", ".pq")
_FIRST_CHOICE = (".csv", ".tsv", *_PARQUET)
_SUFFIXES = (*_FIRST_CHOICE, ".txt", ".tab", ".dat", ".dta", *WORKBOOKS)
_PIECE = re.compile(r"[^=]+=.*|((part|data|chunk)?[-_.]?\d|[0-9a-f]{16}).*\.parquet")
"""What the folder of one Parquet table holds."""


def _unzip(packed: bytes) -> bytes:
    with ZipFile(io.BytesIO(packed)) as archive:
        names = [name for name in archive.namelist() if name[-1] != "/" and Path(name).name[0] != "."]
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files; unpack it into a folder")
        return archive.read(names[0])


_UNPACK: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
    ".zst": lambda packed: pa.input_stream(pa.py_buffer(packed), compression="zstd").read(),
    ".zip": _unzip,
}


def table_kind(path: Path) -> str | None:
    """The suffix that says how a path is read, if it is a table."""
    if path.is_dir():
        pieces = [_PIECE.fullmatch(entry.name) or path.suffix in _PARQUET for entry in path.glob("[!._]*")]
        return ".parquet" if pieces and all(pieces) else None
    if path.parent.suffix.lower() in WORKBOOKS:
        return path.parent.suffix.lower()
    suffix = path.suffix.lower()
    suffix = (Path(path.stem).suffix.lower() or ".csv") if suffix in _UNPACK else suffix
    return suffix if suffix in _SUFFIXES else None


def table_stem(table: str) -> str:
    """A table's name without its folder and suffixes."""
    name = Path(table)
    for suffixes in (_UNPACK, _SUFFIXES):
        name = Path(name.stem) if name.suffix.lower() in suffixes else name
    return name.name


@dataclass(frozen=True, eq=False)
class Folder:
    """Files, by their paths from a folder. A suffix may be left out, and a sheet is `book.xlsx/Sheet`."""

    path: Path

    def names(self) -> list[str]:
        return sorted(entry.name for entry in self.path.glob("[!.~]*") if table_kind(entry))

    def find(self, table: str) -> str | None:
        if any(path.is_file() for path in (self.path / table, (self.path / table).parent)):
            return str(Path(table))
        names = self.names()
        found = [name for name in names if table.casefold() in (name.casefold(), table_stem(name).casefold())]
        found = [name for name in found if name.lower().endswith(_FIRST_CHOICE)] or found
        found = [name for name in found if table_stem(name) == table] or found
        if len(found) > 1:
            raise InputError(f"{table!r} may mean any of the files {found}; say which with `table`")
        if not found and (self.path / table).is_dir() and table_kind(self.path / table):
            return table
        return next(iter(found), None)

    def read(self, table: str, wanted: Collection[str] | None, dialect: Dialect) -> Sheet:
        path = self.path / table
        kind = table_kind(path)
        with reading(path):
            if kind in _PARQUET:
                return _parquet(path, wanted)
            if kind == ".dta":
                return _stata(path, wanted)
            if kind in WORKBOOKS:
                dialect = Dialect(separator=",", header=dialect.header, skip=dialect.skip)
                return read_delimited(str(path), sheet_text(path), dialect, wanted)
            return read_delimited(str(path), _text(path, dialect.encoding), dialect, wanted)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Name the file in any error. Each library has errors of its own for a damaged one."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}{',' if str(error).startswith('row ') else ':'} {error}") from None
    except (TrcdError, MemoryError):
        raise
    except Exception as error:
        form = " as Parquet" * (table_kind(path) in _PARQUET)
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot read it{form}: {cause}") from None


def _text(path: Path, encoding: str | None) -> bytes:
    """A file as UTF-8, in which every line ends alike."""
    text = _UNPACK.get(path.suffix.lower(), bytes)(path.read_bytes())
    if encoding:
        text = decode(text, encoding).encode()
    elif not text.isascii():
        from bs4 import UnicodeDammit

        text = str(UnicodeDammit(text, user_encodings=["utf-8", "cp1252"]).unicode_markup).encode()
    if text.count(b"\0", 0, 1000) > 5:
        raise InputError("it is not text; save it as CSV in UTF-8, or give it the suffix of its format")
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
        # A few among other line ends are part of a text, which writers leave without quotes.
        text = text.replace(b"\r", b"\n" if 2 * text.count(b"\r") > text.count(b"\n") else b" ")
    return text if text.endswith(b"\n") else text + b"\n"


def _parquet(path: Path, wanted: Collection[str] | None) -> Sheet:
    from pyarrow import dataset, parquet

    files = dataset.dataset(path, partitioning=(partitioning := dataset.partitioning(flavor="hive")))
    own = [part.physical_schema for part in files.get_fragments()]  # a part may have further columns
    schema = pa.unify_schemas([files.schema, *own], promote_options="permissive")
    names = schema.names
    columns = [names[place] for place in select(names, wanted)]
    table = parquet.read_pandas(path, columns, partitioning=partitioning, schema=schema)
    sheet = frame_sheet(str(path), table, wanted)
    return replace(sheet, header=(*sheet.header, *(name for name in names if name not in sheet.header)))


def _stata(path: Path, wanted: Collection[str] | None) -> Sheet:
    """The codes, and beside them their labels."""
    frame = pd.read_stata(path, convert_categoricals=False)
    # Only by applying labels does pandas tell which column they belong to, and it needs them to differ.
    with pd.io.stata.StataReader(path, columns=[*frame.select_dtypes("number")]) as reader:
        for labels in reader.value_labels().values():
            labels |= {code: f"{code} {label}" for code, label in labels.items()}
        labelled = reader.read().select_dtypes("category") if reader.value_labels() else {}
    value_labels = {}
    for name in labelled:
        pairs = (each.split(" ", 1) for each in labelled[name].cat.categories if isinstance(each, str))
        value_labels[name] = {float(code): label for code, label in pairs}
    return replace(frame_sheet(str(path), frame, wanted), value_labels=value_labels)
