"""Small pieces of English and layout for messages and readable results."""

from collections.abc import Iterable, Sequence

MOST_LINES = 12


def counted(number: int, noun: str) -> str:
    """`1 row`, `2,000 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figure(number: float, sign: str = "", digits: int = 3) -> str:
    """To so many significant digits, in full unless that is very long."""
    rounded = float(f"{number:.{digits}g}")
    return f"{rounded:{sign},.0f}" if 100 <= abs(rounded) < 1e12 else f"{number:{sign}.{digits}g}"


def listed(names: Sequence[str], most: int = 6, comma: str = ", ") -> str:
    """`a, b, c`, or `a, b and 7 more`."""
    if len(names) <= most + 1:
        return comma.join(names)
    return f"{comma.join(names[:most])}{comma.strip(', ')} and {len(names) - most:,} more"


def section(title: str, entries: Iterable[object], *, cut: bool = False) -> str:
    """A heading over indented lines, or nothing if there are none. `cut` shortens a long list."""
    lines = [*map(str, entries)]
    if cut and len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"and {len(lines) - MOST_LINES:,} more, in the JSON form"]
    return "\n  ".join([f"{title}:", *lines]) if lines else ""


def stacked(*parts: str, gap: bool = False) -> str:
    """The parts that are not empty, one below the other."""
    return ("\n\n" if gap else "\n").join(filter(None, parts))
