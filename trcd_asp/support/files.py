"""Reading users' text files, and writing files without ever damaging an earlier one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from trcd_asp.errors import InputError

FilePath = str | os.PathLike[str]


def read_text(path: FilePath) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8; save the file as UTF-8") from None


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".writing-") as folder:
            scratch = Path(folder, target.name)
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None


def write_text(path: FilePath, text: str) -> None:
    """Write a UTF-8 file whole or not at all."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
