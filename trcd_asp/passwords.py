"""The one place that removes passwords from text. Every `TrcdError` and every message passes through it.

It is malformed addresses that get quoted, so this parses none, and would rather hide too much.
"""

import os
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

PASSWORD_VARIABLE = "TRCD_DATABASE_PASSWORD"
HIDDEN = "***"

_KEY = "(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|(?:api|private|access)_?key|odbc_connect)"
_NAMED = rf"""(?:\b|_|pg|ssl|db){_KEY}["']?[ ]*= | (?:passw(?:or)?d|pwd)["']: | ^[ ]*password: |--{_KEY}[ ]"""
_VALUE = r"""
    \\?(?P<quote>["']) (?:\\.|[^\\\n])*? (?P=quote) (?![\w"'])           # in quotes
    | \{.*\}                                                           # in ODBC's braces
    | \S.*? (?= [&;\s]\w+[ ]*= | :[ ] | ["'][])},;]*(?:\s|$) | $ )     # bare, up to the next key or the end
"""
_PLACES = (
    # scheme://user:password@host, where the password may hold anything. `Path` leaves one slash of the two.
    r"(?<=\w) :[/\\]{1,2} [^:/\\\[\n]* : (?! \d{1,5}[,:][ ] )"
    r"""(?P<secret> (?: (?! [ ]["']?[\w+]+:/ ) . )+ ) @""",  # up to the last @ before another address
    # the same with its @ left out, unless that is a port
    r"""(?<=\w\w) ://? [^:/\\\[\s@]* : (?! \d{1,5}\b | .*@ ) (?P<secret>\S*[^\s:;,'"])""",
    # user:password@host, with the scheme left out or mistyped
    r"(?<=\w) : (?! [/\\] | \w+:// ) (?P<secret>[^\s@]\S{0,500}) @ (?=[\w\[/])",
    # password=..., in a query, a connection string, a line of TOML, a dict or an argument
    rf"(?:{_NAMED}) [ ]* (?P<secret>{_VALUE})",
)
_FLAGS = re.VERBOSE | re.IGNORECASE | re.MULTILINE


def without_passwords(text: str, *sources: str) -> str:
    """The text with each password hidden.

    A password is known by its place in an address, or by its value: that of the environment variable, or
    of one in `sources`, which are the addresses that a driver or parser may have quoted in pieces.
    """
    for start, end in reversed(_spans(text)):
        text = text[:start] + HIDDEN + text[end:]
    for secret in sorted({*_secrets(sources)} - {""}, key=len, reverse=True):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", HIDDEN, text)
    return text


def _spans(text: str) -> list[tuple[int, int]]:
    """Where passwords stand, in order. Readings that overlap are joined."""
    readings = (found.span("secret") for place in _PLACES for found in re.finditer(place, text, _FLAGS))
    spans: list[tuple[int, int]] = []
    for start, end in sorted(readings):
        if spans and start <= spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return spans


def _secrets(sources: tuple[str, ...]) -> Iterator[str]:
    whole = [source[start:end] for source in sources for start, end in _spans(source)]
    for secret in whole:
        yield from (piece for piece in re.split(r"""[\s@/:&;#?,"']""", secret) if len(piece) > 2)
    for secret in [*whole, os.environ.get(PASSWORD_VARIABLE, "")]:
        yield from (secret, unquote(secret), quote(secret, safe="", errors="replace"), repr(secret)[1:-1])
