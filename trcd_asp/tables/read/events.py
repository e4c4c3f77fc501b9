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
    assert part.instance is not None
    offers = []
    for role, entity, _ in part.item.participants:  # a link takes that of its participants
        if (periods := _event_periods(entity, parts)) is not None:
            offers.append(_at(periods, part.members[role]))
    if not part.item.participants and (periods := _event_periods(part.item.name, parts)) is not None:
        offers.append(_at(periods, part.instance))  # a further table of the event itself
    elif not part.item.participants and (periods := _child_periods(part.item.name, parts)) is not None:
        offers.append(_at(periods, part.instance))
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
    return (
        _periods([(link.members[own.role], link.time) for link, own in roles])
        if belongs and not dated
        else None
    )


def _periods(rows: Sequence[tuple[Integers | None, Integers | None]]) -> Integers | None:
    """The period of each instance, unless one has several or all have the same."""
    pairs = [
        np.stack([instance, time]) for instance, time in rows if instance is not None and time is not None
    ]
    if not pairs:
        return None
    instance, time = np.concatenate([pair[:, pair[0] >= 0] for pair in pairs], axis=1)
    periods = np.full(instance.max(initial=0) + 1, -1)
    periods[instance] = time
    return periods if (periods[instance] == time).all() and (time != time[:1]).any() else None


def _at(periods: Integers, instance: Integers) -> Integers:
    return np.asarray(np.append(periods, -1)[np.minimum(instance, len(periods))])
