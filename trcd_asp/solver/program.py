"""A logic program: encodings, facts and, perhaps, files of the user's."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from trcd_asp.solver.live_rules import live_text
from trcd_asp.solver.terms import PREFIX, STRING, AspTerm, render
from trcd_asp.solver.user_programs import CONSTRAINTS, Interface, UserFile, read_source

_PACKAGE = Path(__file__).resolve().parents[1]
_ENCODINGS = (_PACKAGE if (_PACKAGE / "encodings").is_dir() else _PACKAGE.parent) / "encodings"
"""A wheel holds the folder inside the package, and a checkout beside it."""

FEW_FACTS = 5_000
"""On no more, an encoding that explores no paths is small."""

# These patterns read our own text only, which has no block comments and one include a line.
_INCLUDE = re.compile(r'^#include "(.+)\.lp"\.\n', re.MULTILINE)
_KEYWORD = r"#program base|#\w+|not\b|(?:true|false|free|sign|level|init|factor)\]"
_NAME = re.compile(rf"{STRING}|%.*|{_KEYWORD}|\b([a-z]\w*)")


@dataclass(frozen=True)
class Program:
    """What one call of clingo reads."""

    encodings: Sequence[str]
    """Paths of files below encodings/, without `.lp`."""
    facts: Sequence[AspTerm] = ()
    show: Sequence[str] = ()
    """Signatures to report, such as `path/5`. Without any, only a user's files are reported in full."""
    user_files: Sequence[UserFile] = ()
    idle: Sequence[str] = ()
    """Included files that derive nothing from these facts, and so need not be compiled."""
    interface: Interface = CONSTRAINTS
    """What the user's files share with the rest."""
    small: bool = False
    """Whether our rules are known to ground in moments, so that compiling them is much of the cost."""
    wanted: tuple[str, ...] = ()
    """If there are any, the caller reads no other predicates, so what they do not depend on is left out."""

    def sealed(self, name: str) -> str:
        """Beside a user's files, our names get a prefix, so that only those of the interface meet theirs."""
        return PREFIX + name if self.user_files and name not in self.interface.names else name

    def reads(self, name: str) -> str:
        """The name under which a caller finds this predicate."""
        assert not self.wanted or name in self.wanted, f"{name} may have been left out"
        return self.sealed(name)

    def own_text(self) -> str:
        """Beside a user's files, all that is ours. Otherwise the rules that can matter, without the facts."""
        if self.user_files:
            return self._joined(map(_source, self._files), self.facts)
        predicates = frozenset({(name, len(arguments)) for name, arguments in self.facts})
        rules = _live_text(self._files, predicates, self.wanted, self.small)
        return self._joined([rules], ()) + "#show.\n" * (not self.show)

    def text(self) -> str:
        """One self-contained program for plain clingo."""
        users = (read_source(file).text for file in self.user_files)
        return "\n#program base.\n".join([self._joined(map(_source, self._files), self.facts), *users])

    @property
    def _files(self) -> tuple[str, ...]:
        return tuple(name for name in _with_includes(tuple(self.encodings)) if name not in self.idle)

    def _joined(self, rules: Iterable[str], facts: Iterable[AspTerm]) -> str:
        parts = [*rules, "#program base."]
        parts += [f"{render(fact)}." for fact in facts]
        parts += [f"#show {signature}." for signature in self.show]
        text = "\n".join(parts) + "\n"
        if not self.user_files:
            return text
        return _NAME.sub(lambda token: self.sealed(token[1]) if token[1] else token[0], text)


@cache
def _file(name: str) -> str:
    return (_ENCODINGS / f"{name}.lp").read_text(encoding="utf-8")


@cache
def _source(name: str) -> str:
    return "#program base.\n" + _INCLUDE.sub("", _file(name))


@lru_cache(maxsize=256)
def _live_text(
    files: tuple[str, ...], predicates: frozenset[tuple[str, int]], wanted: tuple[str, ...], small: bool
) -> str:
    return live_text(map(_source, files), predicates, wanted, projected=not small)


@cache
def _with_includes(names: tuple[str, ...]) -> tuple[str, ...]:
    """The encodings and all that they include, each once."""
    found: list[str] = []
    for name in names:
        included = (posixpath.normpath(f"{name}/../{path}") for path in _INCLUDE.findall(_file(name)))
        found += [*_with_includes(tuple(included)), name]
    return tuple(dict.fromkeys(found))
