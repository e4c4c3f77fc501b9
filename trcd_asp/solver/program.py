"""A logic program: encodings, facts and, perhaps, files of the user's."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from trcd_asp.solver.terms import Term, render
from trcd_asp.support.files import FilePath, read_text

_PACKAGE = Path(__file__).resolve().parents[1]
_ENCODINGS = (_PACKAGE if (_PACKAGE / "encodings").is_dir() else _PACKAGE.parent) / "encodings"
"""A wheel holds the folder inside the package, and a checkout beside it."""

_INCLUDE = re.compile(r'^#include "(.+)\.lp"\.\n', re.MULTILINE)


@dataclass(frozen=True)
class Program:
    """What one call of clingo reads."""

    encodings: Sequence[str]
    """Paths of files below encodings/, without `.lp`."""
    facts: Sequence[Term] = ()
    show: Sequence[str] = ()
    """Signatures to report, such as `path/5`."""
    user_files: Sequence[FilePath] = ()
    idle: Sequence[str] = ()
    """Included files that derive nothing from these facts, and so need not be compiled."""

    def own_text(self) -> str:
        """Everything but the user's files."""
        parts = [_source(name) for name in _with_includes(tuple(self.encodings)) if name not in self.idle]
        parts.append("#program base.")
        parts += [f"{render(fact)}." for fact in self.facts]
        parts += [f"#show {signature}." for signature in self.show]
        return "\n".join(parts) + "\n"

    def text(self) -> str:
        """One self-contained program for plain clingo."""
        return "\n#program base.\n".join([self.own_text(), *map(read_text, self.user_files)])


@cache
def _file(name: str) -> str:
    return (_ENCODINGS / f"{name}.lp").read_text(encoding="utf-8")


@cache
def _source(name: str) -> str:
    return "#program base.\n" + _INCLUDE.sub("", _file(name))


@cache
def _with_includes(names: tuple[str, ...]) -> tuple[str, ...]:
    """The encodings and all that they include, each once."""
    found: list[str] = []
    for name in names:
        included = (posixpath.normpath(f"{name}/../{path}") for path in _INCLUDE.findall(_file(name)))
        found += [*_with_includes(tuple(included)), name]
    return tuple(dict.fromkeys(found))
