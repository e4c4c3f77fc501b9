"""The rows of all items, joined into the temporal skeleton."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from trcd_asp.errors import LimitError
from trcd_asp.model.schema import Item, Schema
from trcd_asp.tables.dataset import Column, Finding, Floats, Integers, Table
from trcd_asp.tables.read.keys import ranks
from trcd_asp.tables.read.merging import Rows
from trcd_asp.tables.read.parts import share_of_rows
from trcd_asp.tables.read.sheet import Mask

MOST_REPEATED_LINKS = 100_000_000

_SHIFT = 32


def _slots(time: Integers, instance: Integers) -> Integers:
    """One number for an instance at a time, which sorts by time and then instance."""
    return time << _SHIFT | instance


def _split(slots: Integers) -> tuple[Integers, Integers]:
    return slots >> _SHIFT, slots & (1 << _SHIFT) - 1


def _union(arrays: Sequence[Integers]) -> Integers:
    slots = np.concatenate([np.empty(0, np.int64), *arrays])
    if (slots[1:] > slots[:-1]).all():
        return slots
    slots.sort()
    return np.asarray(slots[np.diff(slots, prepend=-1) != 0])


def _within(slots: Integers, among: Integers) -> Integers:
    """Each slot's position in a sorted array, or -1."""
    if np.array_equal(slots, among):
        return np.arange(len(slots))
    at = np.searchsorted(among, slots)
    return np.where(np.append(among, -2)[at] == slots, at, -1)


def link_tables(
    schema: Schema, rows: Mapping[str, Sequence[Rows]], keys: Mapping[str, pa.Array], findings: list[Finding]
) -> dict[str, Table]:
    """An entity gets a row wherever a link reaches it, with the values that its tables lack missing."""
    own = {
        entity.name: _union(
            [_slots(part.time, part.instance) for part in rows[entity.name] if part.time is not None]
        )
        for entity in schema.entities
    }
    links = {item: rows[item.name][0] for item in schema.relationships}
    present = _reached(own, links)
    if any(part.time is None for part in links.values()):
        periods = _union([part.time for parts in rows.values() for part in parts if part.time is not None])
        varying = {name: slots for name, slots in present.items() if len(own[name])}
        for item, part in links.items():
            links[item] = _repeat(item, part, varying, periods) if part.time is None else part
        present = _reached(own, links)
    tables = {}
    for entity in schema.entities:
        slots = present[entity.name]
        if not len(own[entity.name]):  # an instance that no link reaches still has one row
            known = _union([part.instance for part in rows[entity.name]])
            slots = present[entity.name] = _union(
                [slots, known[_within(known, _union([_split(slots)[1]])) < 0]]
            )
        time, instance = _split(slots)
        columns = {
            name: column
            for part in rows[entity.name]
            for name, column in _placed(part, instance, time).items()
        }
        used = keys[entity.name].take(np.flatnonzero(np.bincount(instance))) if entity.name in keys else None
        table = Table(ranks(instance), time, {}, _declared(entity, columns, len(slots)), used)
        for part in rows[entity.name][:1]:
            positions = np.append(part.positions, np.int32(-1))[rows_at(part, instance, time)]
            table = replace(table, origin=part.origin, positions=positions)
        tables[entity.name] = table
    for item, part in links.items():
        assert part.time is not None
        rows_of = {}
        for role, entity_name, _ in item.participants:
            rows_of[role] = _within(_slots(part.time, part.members[role]), present[entity_name])
            absent = _absent(present[entity_name], own[entity_name], rows[entity_name])
            _report_links(f"{item.name}.{role}", entity_name, rows_of[role], absent, findings)
        columns = _placed(part, part.instance, part.time)
        columns = _declared(item, columns, len(part.time))
        tables[item.name] = Table(
            ranks(part.instance), part.time, rows_of, columns, origin=part.origin, positions=part.positions
        )
    return tables


def _reached(own: Mapping[str, Integers], links: Mapping[Item, Rows]) -> dict[str, Integers]:
    reached = {name: [slots] for name, slots in own.items()}
    for item, part in links.items():
        for role, entity, _ in item.participants:
            if part.time is not None:
                reached[entity].append(_slots(part.time, part.members[role])[part.members[role] >= 0])
    return {name: _union(arrays) if len(arrays) > 1 else arrays[0] for name, arrays in reached.items()}


def _repeat(item: Item, part: Rows, varying: Mapping[str, Integers], periods: Integers) -> Rows:
    """Links without a time hold whenever all their participants exist."""
    if not len(periods):
        return part._replace(time=np.zeros_like(part.instance))
    # Each link takes its times from a stretch of `times`: every period, or one participant's life.
    times, start, count = periods, np.zeros_like(part.instance), np.full(len(part.instance), len(periods))
    bounds = []
    for role, entity, _ in item.participants:
        if entity in varying:
            time, instance = _split(varying[entity])
            order = np.argsort(instance, kind="stable")
            first, last = (np.searchsorted(instance[order], part.members[role] + step) for step in (0, 1))
            shorter = (first < last) & (last - first < count)
            start, count = (
                np.where(shorter, len(times) + first, start),
                np.where(shorter, last - first, count),
            )
            times = np.append(times, time[order])
            bounds.append((part.members[role], first < last, varying[entity]))
    if count.sum() > MOST_REPEATED_LINKS:
        raise LimitError(
            f"{item.name} has no time column, and its links at every time would make {count.sum():,} rows, "
            f"past the limit of {MOST_REPEATED_LINKS:,}; set a longer `period`, or choose rows with `where`"
        )
    row = np.repeat(np.arange(len(count)), count)
    time = times[np.arange(len(row)) + (start - (np.cumsum(count) - count))[row]]
    for members, ever, slots in bounds:
        exists = ~ever[row] | (_within(_slots(time, members[row]), slots) >= 0)
        row, time = row[exists], time[exists]
    order = np.argsort(time, kind="stable")
    row = row[order]
    members_of = {role: codes[row] for role, codes in part.members.items()}
    columns = {name: replace(column, values=column.values[row]) for name, column in part.columns.items()}
    return Rows(
        part.instance[row], time[order], members_of, columns, part.lifelong, part.origin, part.positions[row]
    )


def rows_at(part: Rows, instance: Integers, time: Integers | None) -> Integers:
    """The part's row for each instance at its time, or -1."""
    if part.time is None or time is None:
        return _within(instance, part.instance)
    return _within(_slots(time, instance), _slots(part.time, part.instance))


def for_life(part: Rows, values: Floats, instance: Integers) -> Floats:
    """The one value of each instance, from whichever of its rows has it."""
    lifelong = np.full(instance.max(initial=0) + 1, np.nan)
    np.fmax.at(lifelong, part.instance, values)
    return lifelong[instance]


def _placed(part: Rows, instance: Integers, time: Integers) -> dict[str, Column]:
    """The part's values on these rows. A lifelong attribute has its one value at all times."""
    at = rows_at(part, instance, time)
    aligned = np.array_equal(at, np.arange(len(part.instance)))

    def place(name: str, values: Floats) -> Floats:
        if name in part.lifelong and part.time is not None:
            return for_life(part, values, instance)
        return values if aligned else np.append(values, np.nan)[at]

    return {name: replace(column, values=place(name, column.values)) for name, column in part.columns.items()}


def _declared(item: Item, columns: Mapping[str, Column], length: int) -> dict[str, Column]:
    """The columns in the schema's order. A size, which no table holds, is 1 on every row."""
    return {name: columns.get(name) or Column(np.ones(length), aggregate="sum") for name in item.attributes}


def _absent(slots: Integers, own: Integers, parts: Sequence[Rows]) -> Mask:
    """The rows of an entity whose instance is in its tables, but not at that time."""
    if not len(own):
        return np.zeros(len(slots), bool)
    known = _split(slots)[1] <= max(part.instance.max(initial=0) for part in parts)  # unknown keys come last
    return np.asarray(known & (_within(slots, own) < 0))


def _report_links(place: str, entity: str, links: Integers, absent: Mask, findings: list[Finding]) -> None:
    if count := np.count_nonzero(absent[links[links >= 0]]):
        message = (
            f"{share_of_rows(count, len(links))} are from a period in which their {entity} has no row; "
            "they stay, with its changing attributes missing"
        )
        findings.append(Finding("unmatched", place, message))
    if count := np.count_nonzero(links < 0):
        message = f"{share_of_rows(count, len(links))} have a blank key; they stay, linked to no {entity}"
        findings.append(Finding("unmatched", place, message))
