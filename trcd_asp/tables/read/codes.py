"""Numbers such as -999 and 9999, which may stand for a missing value."""

import re

import numpy as np

from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import Floats
from trcd_asp.tables.read.numbers import Missing
from trcd_asp.tables.read.sheet import Cells

_CODE = re.compile(r"(-99|999)9*(\.9+)?")


def spelt(code: float) -> str:
    """As it was typed, even if it was stored as a float32."""
    return f"{code:.0f}" if code.is_integer() else f"{code:.7g}"


def far_codes(values: Floats) -> list[float]:
    """The codes that lie apart from all other values, the lowest first.

    Apart is by more than half the span of those values and 0, or below 0 where nothing else is.
    """
    codes: list[float] = []
    while len(values):
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        if not (ends := {end for end in (low, high) if _CODE.fullmatch(spelt(end))}):
            break
        codes += ends
        values = values[~np.isin(values, codes) & ~np.isnan(values)]
    if not codes or not len(values):
        return sorted(code for code in codes if code < 0)
    margin = (max(high, 0) - min(low, 0)) / 2
    return sorted(code for code in codes if code < 0 <= low or not low - margin <= code <= high + margin)


def without_codes(cells: Cells, values: Floats, missing: Missing, notes: list[str]) -> Floats:
    """A far negative code is missing. A positive one may be real, so the user must have listed the codes."""
    for code in far_codes(values):
        rows, name = values == code, spelt(code)
        if code < 0:
            values = np.where(rows, np.nan, values)
            notes.append(
                f"{name} is far below the rest, so it is missing in {counted(int(rows.sum()), 'row')}, "
                f"from {cells.sheet.place(int(rows.argmax()))} on; missing=[] says that every number is real"
            )
        elif any(re.fullmatch(r"-?[\d.]*\d", str(value)) for value in missing):
            notes.append(f"{name} lies far above its other values, and is real unless `missing` lists it")
        else:
            raise cells.error(
                f"lies far above the other values; if it stands for a missing value, set missing=[{name}] "
                f"(--missing {name}), or if every number is real, missing=[] (--no-missing)",
                rows,
            )
    return values
