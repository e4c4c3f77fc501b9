"""One row for each instance and period: merges, transforms, and what the schema promises of the rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from trcd_asp.errors import InputError
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import ASKED_FOR, Column, Finding, Floats, Integers, Origin
from trcd_asp.tables.read.keys import ranks
from trcd_asp.tables.read.parts import Part
from trcd_asp.tables.read.values import BOOLEAN_LABELS

LEAST_REPEATS = 10
"""How often instances must repeat a value, and never change it, before it counts as unchanging."""

_FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {"log": np.log, "log1p": np.log1p, "sqrt": np.sqrt}


class Rows(NamedTuple):
    """A part's rows, sorted by time and then instance."""

    instance: Integers
    time: Integers | None
    members: dict[str, Integers]
    columns: dict[str, Column]
    lifelong: set[str]
    origin: Origin
    positions: NDArray[np.int32]
    """Each row's place in the origin; -1 where several were merged."""


class Groups:
    """The rows of a part that are about the same instance in the same period."""

    def __init__(self, part: Part) -> None:
        assert part.instance is not None
        self.part = part
        slot = part.instance + (0 if part.time is None else part.time * (part.instance.max(initial=0) + 1))
        self.starts = self.group = np.arange(len(slot))
        self.order = np.full(len(slot), -1)
        if slot.max(initial=0) < len(slot):  # if the slots number the rows, they need no sorting
            self.order[slot] = self.starts
        if (self.order < 0).any():
            self.order = np.argsort(slot)
            opens = np.diff(slot[self.order], prepend=-1) != 0
            self.starts, self.group = np.flatnonzero(opens), np.cumsum(opens) - 1
        self.merged = len(self.starts) < len(slot)
        self.first = self.order[self.starts] if self.merged else self.order
        self.instance = part.instance[self.first]
        self.time = None if part.time is None else part.time[self.first]

    def refuse(self, group: int, problem: str, advice: str) -> NoReturn:
        when = "" if self.time is None else " in one period"
        rows = self.part.sheet.show(self.order[self.group == group])
        raise InputError(
            f"{self.part.sheet.name}: one {self.part.item.name}{when} {problem}:{rows}\n{advice}"
        )

    def reduce(self, operation: np.ufunc, values: Floats | Integers) -> Floats:
        return np.asarray(operation.reduceat(values[self.order], self.starts))


def merge_rows(part: Part, temporal: bool, findings: list[Finding]) -> Rows:
    groups = Groups(part)
    if groups.merged:
        _allow_merge(groups, temporal, findings)
    members = {role: codes[groups.first] for role, codes in part.members.items()}
    for role, entity, many in part.item.roles:
        if not many:
            _check_one(groups, [*members.values()] if part.item.symmetric else [members[role]], role, entity)
    positions = part.sheet.positions[groups.first].astype(np.int32)
    if groups.merged:
        positions[np.bincount(groups.group) > 1] = -1
    rows = Rows(groups.instance, groups.time, members, {}, set(), part.sheet.origin, positions)
    ordered = np.empty((len(part.columns), len(groups.first)))  # one large array is quicker to get than many
    cached = np.empty(len(groups.order))
    for (name, column), values in zip(part.columns.items(), ordered, strict=True):
        if groups.merged:
            merged = _merge(groups, name, column)
        else:
            cached[:] = column.values  # reading in order first makes reading at random three times as quick
            merged = replace(column, values=cached.take(groups.first, out=values, mode="clip"))
        settle(groups, rows, name, merged, temporal, findings)
    return rows


def settle(
    groups: Groups, rows: Rows, name: str, column: Column, temporal: bool, findings: list[Finding]
) -> None:
    """Add a merged column to the rows, transformed as declared."""
    if temporal and _is_lifelong(groups, name, column.values, findings):
        rows.lifelong.add(name)
    for transform in groups.part.attributes[name].transform:
        period = np.zeros_like(rows.instance) if rows.time is None or name in rows.lifelong else rows.time
        column = replace(column, values=_transform(groups, name, transform, column.values, period))
    rows.columns[name] = column


def _allow_merge(groups: Groups, temporal: bool, findings: list[Finding]) -> None:
    part = groups.part
    undeclared = not all(form.merge for form in part.attributes.values())
    declared = part.section.merge or part.item.symmetric  # a tie may be listed from both its ends
    if not declared and (undeclared or (part.members and not part.attributes)):
        advice = (
            "If they are different instances, name the columns that tell them apart with `key`, or set "
            'key = false. If they are one, set merge = "mean" (or "sum", "max", "min", "same").'
        )
        if temporal and part.time is None:
            advice += " If they are different periods, name this table's time column with `time`."
        groups.refuse(int(np.bincount(groups.group).argmax()), "has several rows", advice)
    for role, codes in part.members.items():
        if (differ := groups.reduce(np.minimum, codes) != groups.reduce(np.maximum, codes)).any():
            groups.refuse(int(differ.argmax()), f"has more than one {role}", "Add that column to its `key`.")
    message = f"{len(groups.order):,} rows were merged into {len(groups.starts):,}, one for each instance"
    message += " and period" * (part.time is not None)
    findings.append(Finding("merged", part.item.name, message, topic=ASKED_FOR))


def _merge(groups: Groups, name: str, column: Column) -> Column:
    form, values = groups.part.attributes[name], column.values
    rule = form.merge or groups.part.section.merge or "same"
    low, high = groups.reduce(np.fmin, values), groups.reduce(np.fmax, values)
    if rule == "same" and (low < high).any():
        advice = f"Correct the rows, or give {name!r} another `merge`."
        groups.refuse(int((low < high).argmax()), f"has different values of {name!r}", advice)
    if column.labels not in ((), BOOLEAN_LABELS):
        return replace(column, values=_commonest(groups, values, len(column.labels)))
    if rule in ("same", "min", "max"):
        return replace(column, values=high if rule == "max" else low)
    # Adding in the order of the values makes the sum the same for any order of the rows.
    ordered = values[groups.order]
    ordered = ordered[np.lexsort((ordered, groups.group))]
    total = np.add.reduceat(np.nan_to_num(ordered), groups.starts)
    count = np.add.reduceat(~np.isnan(ordered), groups.starts, dtype=np.int64)
    merged = total if rule == "sum" else np.clip(total / np.maximum(count, 1), low, high)
    return Column(np.where(count > 0, merged, np.nan), aggregate=column.aggregate)


def _commonest(groups: Groups, values: Floats, labels: int) -> Floats:
    """Each group's most common label, and of several the first."""
    ordered = values[groups.order]
    known = ~np.isnan(ordered)
    pairs, counts = np.unique(
        groups.group[known] * labels + ordered[known].astype(np.int64), return_counts=True
    )
    best = np.zeros(len(groups.starts), np.int64)
    np.maximum.at(best, pairs // labels, counts * labels + labels - 1 - pairs % labels)
    return np.where(best > 0, labels - 1 - best % labels, np.nan)


def _check_one(groups: Groups, ends: list[Integers], role: str, entity: str) -> None:
    codes = np.concatenate(ends)
    linked = np.flatnonzero(codes >= 0) % max(len(groups.first), 1)
    slots = ranks(codes[codes >= 0], *([] if groups.time is None else [groups.time[linked]]))
    counts = np.bincount(slots)
    if len(counts) < len(slots):
        part = groups.part
        when = "" if groups.time is None else " of a period"
        rows = part.sheet.show(groups.first[linked[slots == counts.argmax()]])
        role = "each end" if part.item.symmetric else role
        raise InputError(
            f'{part.sheet.name}: {role} is declared "one" in {part.item.name}, but one {entity} is in '
            f"several rows{when} ({counted(int(np.sum(counts > 1)), 'such case')}):{rows}\n"
            f'Declare {role} = "many", or correct the rows.'
        )


def _is_lifelong(groups: Groups, name: str, values: Floats, findings: list[Finding]) -> bool:
    """Whether an attribute keeps one value for life, as declared or as the rows plainly show."""
    part = groups.part
    if groups.time is None:
        return True
    known = np.flatnonzero(~np.isnan(values))
    instance, values = groups.instance[known], values[known]
    lifelong = np.full(instance.max(initial=0) + 1, np.nan)
    lifelong[instance] = values
    changed = lifelong[instance] != values
    if name in part.item.fixed + part.item.final:
        if changed.any():
            own = np.flatnonzero(instance == instance[changed][0])
            rows = part.sheet.show(groups.first[known[own[np.unique(values[own], return_index=True)[1]]]])
            mark = "fixed" if name in part.item.fixed else "final"
            raise InputError(f"{part.sheet.name}: {name!r} is declared {mark}, but it changes:{rows}")
        return True
    if changed.any() or not len(values) or values.min() == values.max():
        return False
    instances = np.count_nonzero(~np.isnan(lifelong))
    if len(values) - instances < max(LEAST_REPEATS, instances / 2):
        return False
    message = (
        "it never changes within an instance, which directs none of its edges; in the schema file, "
        "list it under `fixed` if it is a trait, or under `final` if it is an outcome"
    )
    findings.append(Finding("fixed", f"{part.item.name}.{name}", message))
    return True


def _transform(groups: Groups, name: str, transform: str, values: Floats, period: Integers) -> Floats:
    if transform in _FUNCTIONS:
        with np.errstate(divide="ignore", invalid="ignore"):
            result = _FUNCTIONS[transform](values)
        if (undefined := ~np.isfinite(result) & ~np.isnan(values)).any():
            part = groups.part
            if part.attributes[name].formula:
                problem = f"{name!r} comes to {values[undefined][0]:g}, which has no {transform}"
                raise InputError(f"{part.sheet.name}: {problem}:{part.sheet.show(groups.first[undefined])}")
            raise part.sheet.cells(part.attributes[name].column or name).error(
                f"has no {transform}; choose another transform, or list the value under `missing`",
                np.isin(np.arange(len(part.sheet)), groups.first[undefined]),
            )
        return result
    import pandas as pd

    by_period = pd.Series(values).groupby(period)
    if transform == "rank":
        return np.asarray((by_period.rank() - 0.5) / by_period.transform("count"))
    spread = by_period.transform("std", ddof=0)
    return np.asarray((values - by_period.transform("mean")) / spread.where(spread > 0, np.inf))
