"""The words that the tables give a result: what a period is called, and each attribute's unit."""

from contextlib import suppress

import numpy as np
import pandas as pd

from trcd_asp.model.glossary import Glossary, Measure
from trcd_asp.model.paths import canonical
from trcd_asp.tables.dataset import Column, Data

_HOURS = {
    "hour": (1, 1),
    "day": (23, 25),
    "week": (167, 169),
    "month": (671, 745),
    "quarter": (2135, 2209),
    "year": (8759, 8785),
}
"""The shortest and the longest span between two periods of each name."""

_COUNTED = {*_HOURS, "season", "wave", "term", "semester", "round", "visit", "session"}
"""A time column of such a name says what it counts."""


def glossary_of(data: Data) -> Glossary:
    measures = {
        canonical(item, name): _measure(column)
        for item, table in data.tables.items()
        for name, column in table.columns.items()
    }
    return Glossary(data.schema, _period(data), measures)


def _measure(column: Column) -> Measure:
    if column.labels:
        two = len(column.labels) == 2
        return Measure(column.aggregate, label=column.labels[1] if two else None, categorical=not two)
    # Standardising leaves a mean of exactly 0, and a variance near 1 if it was done in each period.
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isnan(total := (values := column.values).sum()):
            total = (values := values[~np.isnan(values)]).sum()
        standardised = abs(total) < 1e-9 * len(values) and 0.9 < values.std() < 1.001
    return Measure(column.aggregate, bool(standardised))


def _period(data: Data) -> str:
    if data.period_names is None:
        return "period"
    periods, names, unit = data.period_names
    for at in np.flatnonzero(np.diff(periods) == 1)[:1]:
        if isinstance(names[at], float):
            word = unit.lower() or "year"
            return word if word in _COUNTED and (np.diff(names) == np.diff(periods)).all() else "period"
        with suppress(ValueError):
            hours = (pd.Timestamp(str(names[at + 1])) - pd.Timestamp(str(names[at]))) / pd.Timedelta(hours=1)
            return next((word for word, (low, high) in _HOURS.items() if low <= hours <= high), "period")
    return "period"
