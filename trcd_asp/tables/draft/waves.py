"""Wide panels: tables with a column for each attribute and time, such as `x_2019`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import Any

from trcd_asp.tables.read.dates import first_of_century

Waves = dict[str, dict[str, str]]
"""By time, the column that stands for each name."""

WAVE = "wave"
"""The time under which plain numbers, as in `x1` and `x2`, count as waves too."""

_YEAR = r"(?P<time>(?:19|20)\d\d)"
_MARKED = (
    rf"(?P<name>.*?)[\W_]*(?<!\d){_YEAR}(?:\s*[(\[].*[)\]]|\W*)",  # perhaps with a remark
    rf"{_YEAR}[\W_]+(?P<name>[^\W\d].*)",
    r"(?P<name>.+?)[\W_]+(?:w|t|wave|time|visit)_?(?P<time>\d{1,3})",
    r"(?:w|t|wave|time|visit)(?P<time>\d{1,3})[\W_]+(?P<name>.+)",
)
_NUMBERED = r"(?P<name>.*?[^\W\d_])[\W_]?(?P<time>\d{1,3})"
_SERIAL = re.compile(r"(?!(x|y|yr|fy)\d)[^\W\d_]{1,2}\d+", re.IGNORECASE)
"""A letter or two and a number, but for those that stand before years, as in R's `X2019`."""


def find_waves(columns: Iterable[str], time: str | None = None) -> Waves:
    """The waves that the names of columns show, if they show several."""
    columns = list(columns)
    for pattern in [*_MARKED, *[_NUMBERED] * (time == WAVE)]:
        # Beside G4156, G1958 is a serial number. Beside x_t, x_t1 is a lag.
        others = (column for column in columns if not re.fullmatch(pattern, column, re.IGNORECASE))
        serial = {_stem(column) for column in others if re.search(r"\d$|[\W_]t$", column)}
        matches = [
            re.fullmatch(pattern, name, re.IGNORECASE) for name in columns if _stem(name) not in serial
        ]
        found = list(filter(None, matches))
        labels = [match["time"] for match in found]
        waves = defaultdict[int, dict[str, str]](dict)
        for match, label in zip(
            found, _as_years(labels) if pattern == _NUMBERED else map(int, labels), strict=True
        ):
            name = match["name"] or "value"
            waves[label][f"{name}_{WAVE}" if name in (*columns, time) else name] = match[0]
        if len(waves) > 1 and len(wave_columns(waves)) == len(found):  # no column took another's place
            return {str(label): waves[label] for label in sorted(waves)}
    return {}


def _as_years(labels: list[str]) -> list[int]:
    """Two digits are years if they lie closer together across the turn of a century, as 99 and 00 do."""
    numbers = list(map(int, labels))
    if set(map(len, labels)) != {2} or (first := first_of_century(sorted({*numbers}))) == min(numbers):
        return numbers
    return [number + (1900 if number >= first else 2000) for number in numbers]


def are_plain(waves: Waves, columns: Collection[str]) -> bool:
    """Whether the names can hardly be anything but waves, as V2001 and V2007 can."""
    counts = Counter(name for wave in waves.values() for name in wave)
    recurring = sum(count > 1 for count in counts.values())
    if all(_SERIAL.fullmatch(column) for column in wave_columns(waves)):
        return recurring > 1
    return recurring > 0 or 2 * counts.total() > len(columns)


def _stem(column: str) -> str:
    return re.sub(r"[\W_]*\d+$", "", column)


def wave_period(waves: Waves) -> int | list[int] | None:
    """What makes each wave one step."""
    labels = list(map(int, waves))
    steps = {later - earlier for earlier, later in pairwise(labels)}
    return labels if len(steps) > 1 else None if steps == {1} else steps.pop()


def wave_names(waves: Waves) -> list[str]:
    return list(dict.fromkeys(name for wave in waves.values() for name in wave))


def wave_columns(waves: Mapping[Any, Mapping[str, str]]) -> set[str]:
    return {column for wave in waves.values() for column in wave.values()}
