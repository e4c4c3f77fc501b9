"""Wide panels: tables with a column for each attribute and time, such as `x_2019`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

Waves = dict[str, dict[str, str]]
"""By time, the column that stands for each name."""

WAVE = "wave"
"""The time under which plain numbers, as in `x1` and `x2`, count as waves too."""

_YEAR = r"(?P<time>(?:19|20)\d\d)"
_MARKED = (
    rf"(?P<name>.*?)[\W_]*(?<!\d){_YEAR}",
    rf"{_YEAR}[\W_]+(?P<name>[^\W\d].*)",
    r"(?P<name>.+?)[\W_]+(?:w|t|wave|time|visit)_?(?P<time>\d{1,3})",
    r"(?:w|t|wave|time|visit)(?P<time>\d{1,3})[\W_]+(?P<name>.+)",
)
_NUMBERED = r"(?P<name>.*?[^\W\d_])[\W_]?(?P<time>\d{1,3})"


def find_waves(columns: Iterable[str], time: str | None = None) -> Waves:
    """The waves that the names of columns show, if they show several."""
    columns = list(columns)
    for pattern in [*_MARKED, *[_NUMBERED] * (time == WAVE)]:
        # Beside G4156, G1958 is a serial number. Beside x_t, x_t1 is a lag.
        others = (column for column in columns if not re.fullmatch(pattern, column, re.IGNORECASE))
        serial = {_stem(column) for column in others if re.search(r"\d$|[\W_]t$", column)}
        waves = defaultdict[int, dict[str, str]](dict)
        for column in columns:
            if (match := re.fullmatch(pattern, column, re.IGNORECASE)) and _stem(column) not in serial:
                name = match["name"] or "value"
                waves[int(match["time"])][f"{name}_{WAVE}" if name in (*columns, time) else name] = column
        if len(waves) > 1:
            return {str(label): waves[label] for label in sorted(waves)}
    return {}


def are_plain(waves: Waves, columns: Collection[str]) -> bool:
    """Whether the names can hardly be anything but waves, as V2001 and V2007 can."""
    counts = Counter(name for wave in waves.values() for name in wave)
    recurring = sum(count > 1 for count in counts.values())
    if all(re.fullmatch(r"[^\W\d_]{1,2}\d+", column) for column in wave_columns(waves)):
        return recurring > 1
    return recurring > 0 or 2 * counts.total() > len(columns)


def _stem(column: str) -> str:
    return re.sub(r"[\W_]*\d+$", "", column)


def wave_period(waves: Waves) -> int | list[int] | None:
    """What makes each wave one step."""
    labels = list(map(int, waves))
    steps = {later - earlier for earlier, later in pairwise(labels)}
    return labels if len(steps) > 1 else None if steps == {1} else steps.pop()


def wave_columns(waves: Waves) -> set[str]:
    return {column for wave in waves.values() for column in wave.values()}
