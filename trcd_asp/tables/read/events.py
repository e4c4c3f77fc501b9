"""Rows without a date of their own take the period of the event that each belongs to."""

from collections.abc import Sequence

import numpy as np

from trcd_asp.tables.dataset import Finding, Integers
from trcd_asp.tables.read.parts import Part


def date_by_events(parts: Sequence[Part], findings: list[Finding]) -> None:
    """An event is an entity whose instances each have one period. What takes its period may be one too."""
    undated = [part for part in parts if part.time is None and part.section.time is None]
    waiting = list(undated)
    while waiting:
        part = waiting.pop(0)
        if (time := _inherited(part, parts)) is not None:
            part.time = time
            part.drop(time < 0, "they belong to no dated event", findings)
            message = "each row takes the period of the event that it belongs to"
            findings.append(Finding("time", part.item.name, message))
            undated.remove(part)
            waiting = list(undated)
    for part in undated:
        message = "a table has no time column, so what it holds is the same at all times"
        findings.append(Finding("fixed", part.item.name, message))


def _inherited(part: Part, parts: Sequence[Part]) -> Integers | None:
    """Each row's period, or -1. There is none if its events disagree."""
    name = part.item.name
    # A link takes the period of its participants, and a further table of an event takes the event's.
    sources = [
        (_event_periods(entity, parts), part.members[role]) for role, entity, _ in part.item.participants
    ]
    if not sources:
        own = _event_periods(name, parts)
        sources = [(_child_periods(name, parts) if own is None else own, part.instance)]
    offers = [
        periods[np.minimum(codes, len(periods) - 1)] for periods, codes in sources if periods is not None
    ]
    if not offers:
        return None
    time: Integers = np.max(offers, axis=0)
    agree = all(((offer == time) | (offer < 0)).all() for offer in offers)
    return time if agree and 2 * np.count_nonzero(time >= 0) > len(time) else None


def _event_periods(entity: str, parts: Sequence[Part]) -> Integers | None:
    return _periods([(part.instance, part.time) for part in parts if part.item.name == entity])


def _child_periods(entity: str, parts: Sequence[Part]) -> Integers | None:
    """The periods of an entity whose instances each belong to one event, and have links at no other time."""
    roles = [(link, each) for link in parts for each in link.item.participants if each.entity == entity]
    belongs = any(
        not own.many and link.time is not None and _event_periods(other.entity, parts) is not None
        for link, own in roles
        for other in link.item.participants
    )
    dated = any(part.time is not None for part in parts if part.item.name == entity)
    rows = [(link.members[own.role], link.time) for link, own in roles]
    return _periods(rows) if belongs and not dated else None


def _periods(rows: Sequence[tuple[Integers, Integers | None]]) -> Integers | None:
    """The period of each instance and a last -1 for others, unless one has several or all have the same."""
    pairs = [np.stack([instance, time])[:, instance >= 0] for instance, time in rows if time is not None]
    if not pairs:
        return None
    instance, time = np.concatenate(pairs, axis=1)
    periods = np.full(instance.max(initial=0) + 2, -1)
    periods[instance] = time
    return periods if (periods[instance] == time).all() and (time != time[:1]).any() else None
