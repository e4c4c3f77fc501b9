"""Reading users' text files, and writing files without ever damaging an earlier one."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any
from uuid import uuid4

from trcd_asp.errors import InputError, suggest

FilePath = str | os.PathLike[str]

_ADDRESS = re.compile(r"\s*[a-z][\w+:]+:[/\\]", re.IGNORECASE)
_FILE_NAME = re.compile(
    r"[^\n#%]*\.(toml|json|lp|txt|dag|dagitty|dot|gv|gml|bif|csv|tsv|parquet)", re.IGNORECASE
)


def is_text(source: object, signs: str) -> bool:
    """Whether an argument is text in some notation, and not the name of a file, even of a missing one.

    `signs` is a pattern that the notation has and a file's name seldom does.
    """
    if not isinstance(source, str) or os.path.exists(source):
        return False
    return bool(re.search(signs, source)) and not (_FILE_NAME.fullmatch(source) or _ADDRESS.match(source))


def refuse_address(path: FilePath) -> None:
    """Refuse a URL where a file or folder is expected."""
    if _ADDRESS.match(str(path)) and not os.path.exists(path):
        raise InputError(
            f"{path}: this is an address, not a file; for a database, `trcd-asp init` drafts a schema file"
        )


def ending_of(path: FilePath, endings: Collection[str]) -> str:
    """Which of these endings a file to be written has."""
    refuse_address(path)
    if (ending := Path(path).suffix.lower()) not in endings:
        raise InputError(f"{path}: unknown file ending{suggest(ending, endings)}")
    return ending


def read_bytes(path: FilePath) -> bytes:
    refuse_address(path)
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None


def read_text(path: FilePath) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    try:
        return TextIOWrapper(BytesIO(read_bytes(path)), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None


def decode(content: bytes, encoding: str) -> str:
    """Text in a stated encoding, without a byte-order mark."""
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line, wrong = content.count(b"\n", 0, error.start) + 1, content[error.start : error.end]
        raise InputError(f"line {line}: {wrong!r} is not {encoding}; correct `encoding`") from None


def parse_json(text: str) -> Any:
    """The values of JSON text, which can be written as text again."""
    try:
        content = json.loads(text)
        json.dumps(content, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[error.start]!r} in it is not valid Unicode text") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON: {error}") from None
    return content


def require_folder(target: FilePath, folder: FilePath, *, existing: bool = True) -> None:
    """Refuse a target whose folder cannot be written in. Unless `existing`, the folder may yet be made."""
    refuse_address(target)
    nearest = next(
        each for each in (Path(folder).absolute(), *Path(folder).absolute().parents) if os.path.exists(each)
    )
    if existing and not os.path.isdir(folder):
        raise InputError(f"{target}: its folder does not exist")
    if not nearest.is_dir():
        raise InputError(f"{target}: cannot write there: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{target}: cannot write there: {nearest} is read-only")


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    # Not a folder from tempfile: on Windows, a file made in one stays closed to other users.
    scratch = target.with_name(f".writing-{uuid4().hex}{target.suffix}")
    try:
        scratch.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        try:
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def write_text(path: FilePath, text: str) -> None:
    """Write a UTF-8 file whole or not at all, where nothing of a user's can be."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
