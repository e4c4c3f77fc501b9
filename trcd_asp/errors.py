"""The exceptions that users see, and helpers that word them."""

import difflib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real

from trcd_asp.passwords import without_passwords


class TrcdError(Exception):
    """The base of every error that this package raises on purpose. Its message holds no password."""

    __context__ = None  # the error that led to this one may quote an address, so it is never shown

    def __init__(self, message: str = "") -> None:
        super().__init__(without_passwords(message))
        self.__suppress_context__ = True


class InputError(TrcdError, ValueError):
    """A file, table, query or option is malformed."""


class LimitError(TrcdError):
    """The work asked for is past a stated limit."""


class TimeLimitError(LimitError):
    """The solver ran out of time."""


def raise_problems(problems: Sequence[str]) -> None:
    """Raise one error for all the problems, if there are any."""
    if len(problems) == 1:
        raise InputError(problems[0])
    if problems:
        lines = (f"  {number}. {problem}" for number, problem in enumerate(problems, 1))
        raise InputError("\n".join([f"{len(problems)} problems:", *lines]))


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file or key in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def match_name(name: str, known: Collection[str]) -> str | None:
    """The known name that is meant: itself, else the only one that differs in letter case."""
    if name in known:
        return name
    alike = [other for other in known if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def suggest(name: str, known: Collection[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, else a short list."""
    folded = {other.casefold(): other for other in known}
    if nearest := difflib.get_close_matches(name.casefold(), folded, n=1):
        return f"; did you mean {folded[nearest[0]]!r}?"
    return f"; choose from {', '.join(map(repr, known))}" if 0 < len(known) <= 12 else ""


def resolve_name(name: str, known: Collection[str], kind: str) -> str:
    """The known name that is meant, or an error that suggests the nearest."""
    match = match_name(name, known)
    if match is None:
        raise InputError(f"unknown {kind} {name!r}{suggest(name, known)}")
    return match


def require_count(name: str, value: object, least: int = 0) -> None:
    """Refuse an option that is not a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def require_seconds(time_limit: object) -> None:
    """Refuse a time limit that is not a number of seconds."""
    if not isinstance(time_limit, Real) or not float(time_limit) >= 0:
        raise InputError(f"time_limit must be a number of seconds, not {time_limit!r}")


def require_alpha(alpha: object) -> None:
    """Refuse a significance level that is not a number between 0 and 1."""
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha!r}")
