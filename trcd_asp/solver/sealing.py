"""Programs whose inner names a user's file can neither see nor disturb."""

import re
from dataclasses import dataclass

from trcd_asp.solver.program import Program

PREFIX = "_trcd_"

TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|%\*(?s:.*?)\*%|%.*|#program base|#?\w+""")
"""A string, a comment, a directive or a word of a program."""


@dataclass(frozen=True)
class SealedProgram(Program):
    """Every name in the encodings and facts gets a prefix, but for the public ones."""

    public: frozenset[str] = frozenset()

    def own_text(self) -> str:
        return TOKEN.sub(self._sealed, super().own_text())

    def _sealed(self, token: re.Match[str]) -> str:
        name = token[0]
        return PREFIX + name if name[0].islower() and name != "not" and name not in self.public else name
