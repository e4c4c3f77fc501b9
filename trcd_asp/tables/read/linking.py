"""The rows of all items, joined into the temporal skeleton."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from trcd_asp.errors import LimitError
from trcd_asp.model.schema import Item, Schema
from trcd_asp.tables.dataset import SLOT_BITS, Column, Finding, Integers, Table, slots_of, within
from trcd_asp.tables.read.keys import ranks
from trcd_asp.tables.read.merging import for_life
from trcd_asp.tables.read.parts import Part, share_of_rows
from trcd_asp.tables.read.sheet import Mask

MOST_REPEATED_LINKS = 100_000_000


def _split(slots: Integers) -> tuple[Integers, Integers]:
    return slots >> SLOT_BITS, slots & (1 << SLOT_BITS) - 1


def _union(arrays: Sequence[Integers]) -> Integers:
    slots = np.sort(np.concatenate([np.empty(0, np.int64), *arrays]))
    return np.asarray(slots[np.diff(slots, prepend=-1) != 0])


def link_tables(
    schema: Schema, parts: Sequence[Part], keys: Mapping[str, pa.Array], findings: list[Finding]
) -> dict[str, Table]:
    """An entity gets a row wherever a link reaches it, with the values that its tables lack missing."""
    rows = {name: [part for part in parts if part.item.name == name] for name in schema.items}
    own = {
        name: _union([slots_of(part.time, part.instance) for part in rows[name] if part.time is not None])
        for name in (entity.name for entity in schema.entities)
    }
    links = [part for part in parts if part.item.participants]
    present = _reached(own, links)
    if timeless := [part for part in links if part.time is None]:
        periods = _union([part.time for part in parts if part.time is not None])
        for part in timeless:
            _repeat(part, {name: slots for name, slots in present.items() if len(own[name])}, periods)
        present = _reached(own, links)
    tables = {}
    for entity in schema.entities:
        slots = present[entity.name]
        if not len(own[entity.name]):  # an instance that no link reaches still has one row
            known = _union([part.instance for part in rows[entity.name]])
            slots = present[entity.name] = _union([slots, np.setdiff1d(known, _split(slots)[1])])
        time, instance = _split(slots)
        columns = dict(ChainMap(*(_placed(part, instance, time) for part in rows[entity.name])))
        used = keys[entity.name].take(np.flatnonzero(np.bincount(instance))) if entity.name in keys else None
        table = Table(ranks(instance), time, {}, _declared(entity, columns, len(slots)), used)
        for part in rows[entity.name][:1]:
            table = part.sourced(table, rows_at(part, instance, time))
        tables[entity.name] = table
    for item in schema.relationships:
        (part,) = rows[item.name]
        assert part.time is not None
        rows_of = {}
        for role, entity_name, _ in item.participants:
            rows_of[role] = within(slots_of(part.time, part.members[role]), present[entity_name])
            absent = _absent(present[entity_name], own[entity_name], rows[entity_name])
            _report_links(f"{item.name}.{role}", entity_name, rows_of[role], absent, findings)
        columns = _declared(item, _placed(part, part.instance, part.time), len(part.time))
        table = Table(ranks(part.instance), part.time, rows_of, columns)
        tables[item.name] = part.sourced(table, np.arange(len(table)))
    return tables


def _reached(own: Mapping[str, Integers], links: Sequence[Part]) -> dict[str, Integers]:
    reached = {name: [slots] for name, slots in own.items()}
    for part in links:
        for role, entity, _ in part.item.participants:
            if part.time is not None:
                reached[entity].append(slots_of(part.time, part.members[role])[part.members[role] >= 0])
    return {name: _union(arrays) if len(arrays) > 1 else arrays[0] for name, arrays in reached.items()}


def _repeat(part: Part, varying: Mapping[str, Integers], periods: Integers) -> None:
    """Links without a time hold whenever all their participants exist."""
    # Each link takes its times from a stretch of `times`: every period, or one participant's life.
    times = periods if len(periods) else np.zeros(1, np.int64)
    start, count = np.zeros_like(part.instance), np.full(len(part.instance), len(times))
    bounds = []
    for role, entity, _ in part.item.participants:
        if entity in varying:
            time, instance = _split(varying[entity])
            order = np.argsort(instance, kind="stable")
            first, last = (np.searchsorted(instance[order], part.members[role] + step) for step in (0, 1))
            shorter = (first < last) & (last - first < count)
            start = np.where(shorter, len(times) + first, start)
            count = np.where(shorter, last - first, count)
            times = np.append(times, time[order])
            bounds.append((part.members[role], first < last, varying[entity]))
    if count.sum() > MOST_REPEATED_LINKS:
        raise LimitError(
            f"{part.item.name} has no time column, and its links at every time would make {count.sum():,} "
            f"rows, past the limit of {MOST_REPEATED_LINKS:,}; set a longer `period`, or use `where`"
        )
    row = np.repeat(np.arange(len(count)), count)
    time = times[np.arange(len(row)) + (start - (np.cumsum(count) - count))[row]]
    for members, ever, slots in bounds:
        exists = ~ever[row] | (within(slots_of(time, members[row]), slots) >= 0)
        row, time = row[exists], time[exists]
    order = np.argsort(time, kind="stable")
    part.keep(row[order])
    part.time, part.positions = time[order], part.positions[row[order]]


def rows_at(part: Part, instance: Integers, time: Integers | None) -> Integers:
    """The part's row for each instance at its time, or -1."""
    if part.time is None or time is None:
        return within(instance, part.instance)
    return within(slots_of(time, instance), slots_of(part.time, part.instance))


def _placed(part: Part, instance: Integers, time: Integers) -> dict[str, Column]:
    """The part's values on these rows. A lifelong attribute has its one value at all times."""
    at, columns = rows_at(part, instance, time), {}
    for name, column in part.columns.items():
        if name in part.lifelong and part.time is not None:
            columns[name] = replace(column, values=for_life(part.instance, column.values, instance))
        else:
            columns[name] = replace(column, values=np.append(column.values, np.nan)[at])
    return columns


def _declared(item: Item, columns: Mapping[str, Column], length: int) -> dict[str, Column]:
    """The columns in the schema's order. A size, which no table holds, is 1 on every row."""
    return {name: columns.get(name) or Column(np.ones(length), aggregate="sum") for name in item.attributes}


def _absent(slots: Integers, own: Integers, parts: Sequence[Part]) -> Mask:
    """The rows of an entity whose instance is in its tables, but not at that time."""
    if not len(own):
        return np.zeros(len(slots), bool)
    known = _split(slots)[1] <= max(part.instance.max(initial=0) for part in parts)  # unknown keys come last
    return np.asarray(known & (within(slots, own) < 0))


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
