"""One row for each instance and period: merges, transforms, and what the schema promises of the rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

import numpy as np
import pandas as pd

from trcd_asp.errors import InputError
from trcd_asp.support.wording import counted
from trcd_asp.tables.dataset import ASKED_FOR, Column, Finding, Floats, Integers
from trcd_asp.tables.read.keys import ranks
from trcd_asp.tables.read.parts import Part
from trcd_asp.tables.read.sheet import Mask
from trcd_asp.tables.read.values import BOOLEAN_LABELS

LEAST_REPEATS = 10
"""How often instances must repeat a value, and never change it, before it counts as unchanging."""

_FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {"log": np.log, "log1p": np.log1p, "sqrt": np.sqrt}


def merge_rows(part: Part, temporal: bool, findings: list[Finding]) -> None:
    """Leave the part one row for each instance and period, sorted by time and then instance."""
    group = ranks(*([] if part.time is None else [part.time]), part.instance)
    sizes = np.bincount(group)
    part.first = np.empty_like(sizes)
    part.first[group] = np.arange(len(group))
    columns = {}
    if len(sizes) < len(group):
        _allow_merge(part, group, temporal, findings)
        columns = {name: _merge(part, group, name) for name in part.columns}
    part.keep(part.first)
    part.positions = np.where(sizes > 1, -1, part.sheet.positions[part.first]).astype(np.int32)
    for role, entity, many in part.item.roles:
        if not many:
            _check_one(part, role, entity)
    for name, column in (part.columns | columns).items():
        settle(part, name, column, temporal, findings)


def settle(part: Part, name: str, column: Column, temporal: bool, findings: list[Finding]) -> None:
    """Give the part a merged column, transformed as declared."""
    if temporal and _is_lifelong(part, name, column.values, findings):
        part.lifelong.add(name)
    for transform in part.attributes[name].transform:
        column = replace(column, values=_transform(part, name, transform, column.values))
    part.columns[name] = column


def _refuse(part: Part, rows: Mask, problem: str, advice: str) -> NoReturn:
    when, shown = "" if part.time is None else " in one period", part.sheet.show(np.flatnonzero(rows))
    raise InputError(f"{part.sheet.name}: one {part.item.name}{when} {problem}:{shown}\n{advice}")


def _bounds(values: Floats | Integers, group: Integers) -> tuple[Floats, Floats]:
    """Each group's least and greatest value."""
    by_group = pd.Series(values).groupby(group)
    return by_group.min().to_numpy(), by_group.max().to_numpy()


def _allow_merge(part: Part, group: Integers, temporal: bool, findings: list[Finding]) -> None:
    undeclared = not all(form.merge for form in part.attributes.values())
    declared = part.section.merge or part.item.symmetric  # a tie may be listed from both its ends
    if not declared and (undeclared or (part.members and not part.attributes)):
        advice = (
            "If they are different instances, name the columns that tell them apart with `key`, or set "
            'key = false. If they are one, set merge = "mean" (or "sum", "max", "min", "same").'
        )
        if temporal and part.time is None:
            advice += " If they are different periods, name this table's time column with `time`."
        _refuse(part, group == np.bincount(group).argmax(), "has several rows", advice)
    for role, codes in part.members.items():
        if (differ := np.not_equal(*_bounds(codes, group))).any():
            _refuse(part, group == differ.argmax(), f"has more than one {role}", "Add that column to `key`.")
    message = f"{len(group):,} rows were merged into {len(part.first):,}, one for each instance"
    message += " and period" * (part.time is not None)
    findings.append(Finding("merged", part.item.name, message, topic=ASKED_FOR))


def _merge(part: Part, group: Integers, name: str) -> Column:
    column, values = part.columns[name], part.columns[name].values
    rule = part.attributes[name].merge or part.section.merge or "same"
    low, high = _bounds(values, group)
    if rule == "same" and (low < high).any():
        advice = f"Correct the rows, or give {name!r} another `merge`."
        _refuse(part, group == (low < high).argmax(), f"has different values of {name!r}", advice)
    if column.labels not in ((), BOOLEAN_LABELS):
        # Of several labels that are as common, the first.
        counts = pd.Series(values).groupby([group, values]).transform("size").fillna(0).to_numpy()
        commonest = counts == _bounds(counts, group)[1][group]
        return replace(column, values=_bounds(np.where(commonest, values, np.nan), group)[0])
    if rule in ("same", "min", "max"):
        return replace(column, values=high if rule == "max" else low)
    order = np.argsort(values)  # so that the sum is the same for any order of the rows
    by_group = pd.Series(values[order]).groupby(group[order])
    merged = by_group.sum(min_count=1) if rule == "sum" else by_group.mean().clip(low, high)
    return Column(merged.to_numpy(), aggregate=column.aggregate)


def _check_one(part: Part, role: str, entity: str) -> None:
    codes = np.concatenate([*part.members.values()]) if part.item.symmetric else part.members[role]
    linked = np.flatnonzero(codes >= 0) % max(len(part.first), 1)
    slots = ranks(codes[codes >= 0], *([] if part.time is None else [part.time[linked]]))
    counts = np.bincount(slots)
    if len(counts) < len(slots):
        when = "" if part.time is None else " of a period"
        rows = part.sheet.show(part.first[linked[slots == counts.argmax()]])
        role = "each end" if part.item.symmetric else role
        raise InputError(
            f'{part.sheet.name}: {role} is declared "one" in {part.item.name}, but one {entity} is in '
            f"several rows{when} ({counted(int(np.sum(counts > 1)), 'such case')}):{rows}\n"
            f'Declare {role} = "many", or correct the rows.'
        )


def for_life(owners: Integers, values: Floats, instances: Integers) -> Floats:
    """The one value of each of these instances, from whichever of its rows has it."""
    lifelong = np.full(instances.max(initial=0) + 1, np.nan)
    np.fmax.at(lifelong, owners, values)
    return lifelong[instances]


def _is_lifelong(part: Part, name: str, values: Floats, findings: list[Finding]) -> bool:
    """Whether an attribute keeps one value for life, as declared or as the rows plainly show."""
    if part.time is None:
        return True
    known = np.flatnonzero(~np.isnan(values))
    instance, values = part.instance[known], values[known]
    changed = for_life(instance, values, instance) != values
    if name in part.item.fixed + part.item.final:
        if changed.any():
            own = np.flatnonzero(instance == instance[changed][0])
            rows = part.sheet.show(part.first[known[own[np.unique(values[own], return_index=True)[1]]]])
            mark = "fixed" if name in part.item.fixed else "final"
            raise InputError(f"{part.sheet.name}: {name!r} is declared {mark}, but it changes:{rows}")
        return True
    if changed.any() or not len(values) or values.min() == values.max():
        return False
    instances = np.count_nonzero(np.bincount(instance))
    if len(values) - instances < max(LEAST_REPEATS, instances / 2):
        return False
    message = (
        "it never changes within an instance, which directs none of its edges; in the schema file, "
        "list it under `fixed` if it is a trait, or under `final` if it is an outcome"
    )
    findings.append(Finding("fixed", f"{part.item.name}.{name}", message))
    return True


def _transform(part: Part, name: str, transform: str, values: Floats) -> Floats:
    if transform in _FUNCTIONS:
        with np.errstate(divide="ignore", invalid="ignore"):
            result = _FUNCTIONS[transform](values)
        if (undefined := ~np.isfinite(result) & ~np.isnan(values)).any():
            sheet, form, rows = part.sheet, part.attributes[name], part.first[undefined]
            if form.formula:
                problem = f"{name!r} comes to {values[undefined][0]:g}, which has no {transform}"
                raise InputError(f"{sheet.name}: {problem}:{sheet.show(rows)}")
            problem = f"has no {transform}; choose another transform, or list the value under `missing`"
            raise sheet.cells(form.column or name).error(problem, np.bincount(rows) > 0)
        return result
    lifelong = part.time is None or name in part.lifelong
    by_period = pd.Series(values).groupby(0 * part.instance if lifelong else part.time)
    if transform == "rank":
        return np.asarray((by_period.rank() - 0.5) / by_period.transform("count"))
    spread = by_period.transform("std", ddof=0)
    return np.asarray((values - by_period.transform("mean")) / spread.where(spread > 0, np.inf))
