"""Handing a user's file to clingo, which takes only ASCII outside strings and only 32-bit integers."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import clingo

from trcd_asp.errors import InputError
from trcd_asp.solver.sealing import TOKEN
from trcd_asp.solver.terms import LARGEST_INTEGER
from trcd_asp.support.files import FilePath, read_text

_TOKEN = re.compile(rf"{TOKEN.pattern}|[^\x00-\x7f]")


def load(control: clingo.Control, path: FilePath, copies: dict[str, str]) -> None:
    """Load a checked copy without a byte-order mark, and note in `copies` which file it stands for."""
    text = read_text(path)
    for token in _TOKEN.finditer(text):
        if fault := _fault(token[0]):
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(f"{path}:{line}: {token[0]!r} {fault}")
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.lp")
        copy.write_text(text, encoding="utf-8")
        copies[str(copy)] = str(path)
        control.load(str(copy))


def _fault(token: str) -> str:
    if token in ("#include", "#script"):
        return "is not allowed; pass several files instead"
    if not token.isascii() and token[0] not in '"%':  # clingo's own message would abort the process
        return "may stand only between straight double quotes"
    if token.isdecimal() and float(token) > LARGEST_INTEGER:  # it would wrap silently
        return f"is past clingo's largest integer, {LARGEST_INTEGER}"
    return ""
