"""The rows that a path visits from any of some base rows, so that following it costs no more than they do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trcd_asp.model.paths import Path, Step
from trcd_asp.tables.dataset import Data, Integers, Table


class Level(NamedTuple):
    """One step of a path, as pairs of a position in the level before and one in this. -1 is none."""

    rows: Integers
    """The table's row at each position, in order."""
    source: Integers | None = None
    """None if there is one pair for each position of the level before."""
    target: Integers | None = None
    """None if there is one pair for each position of this level."""
    burned: Sequence[tuple[int, Integers]] = ()
    """Each earlier level of the same item and time, and where it has these rows."""


def next_level(data: Data, path: Path, levels: Sequence[Level]) -> Level:
    """The level of a path that follows these."""
    left, step = path.steps[len(levels) - 1 : len(levels) + 1]
    start, end, rows = data.tables[left.item], data.tables[step.item], levels[-1].rows
    if step.lag != left.lag:
        moved = end.shifted(left.lag - step.lag, rows)
        level = Level(moved[moved >= 0], np.flatnonzero(moved >= 0))
    elif data.schema[step.item].symmetric:
        ends, source = _among(np.concatenate([*end.links.values()]), rows, start)
        level = _onto(ends % len(end), end, source)
    elif data.schema[left.item].symmetric:
        members = np.concatenate([links[rows] for links in start.links.values()])
        level = _onto(members, end, np.tile(np.arange(len(rows)), 2))
    elif data.schema[step.item].participants:
        level = Level(*_among(end.links[step.role], rows, start))
    else:
        level = _onto(start.links[step.role][rows], end)
    burned = [(at, _positions(levels[at].rows, end)[level.rows]) for at in _burned(path.steps, len(levels))]
    return level._replace(burned=burned)


def _burned(steps: Sequence[Step], depth: int) -> list[int]:
    """The earlier levels that could hold the same rows as this one."""
    item, lag, _ = steps[depth]
    return [at for at, step in enumerate(steps[:depth]) if (step.item, step.lag) == (item, lag)]


def _among(links: Integers, rows: Integers, table: Table) -> tuple[Integers, Integers]:
    """Which links lead to some rows of a table, and to which of them."""
    places = _positions(rows, table).take(links)
    return np.flatnonzero(places >= 0), places[places >= 0]


def _onto(targets: Integers, table: Table, source: Integers | None = None) -> Level:
    rows = np.flatnonzero(np.bincount(targets + 1)[1:])
    return Level(rows, source, _positions(rows, table).take(targets))


def _positions(rows: Integers, table: Table) -> Integers:
    """Where each row of the table is among these, or -1. One more entry stands for -1."""
    positions = np.full(len(table) + 1, -1)
    positions[rows] = np.arange(len(rows))
    return positions
