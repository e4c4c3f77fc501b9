"""One answer, or several rival ones, from all the models that a learned result leaves possible."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from trcd_asp.citests.statistic import rounded
from trcd_asp.effects.result import Estimates, Figure

AGREEING = 0.125
"""Rival answers count as one if they differ by no more than this share of the wider interval."""


class Rival(NamedTuple):
    """The answer under one choice of directions."""

    directions: tuple[str, ...]
    plain: Estimates
    wider: Estimates
    """With the causes that the learner may have missed."""


def reconciled(rivals: Sequence[Rival]) -> tuple[Estimates, str, tuple[Estimates, ...]]:
    """The answer, why it is open if it is, and the rival answers then."""
    groups: list[list[Rival]] = []
    for rival in rivals:
        if group := next((each for each in groups if _agree(each[0].plain, rival.plain)), None):
            group.append(rival)
        else:
            groups.append([rival])
    first, *others = (_pooled(group)._replace(directions=_telling(group, rivals)) for group in groups)
    if not others:
        return first, "", ()
    span = first.joined(others, lambda figures: Figure(None, *_mean(figures)[1:3]))
    return (
        Estimates(span.steps, span.lasting),
        "it depends on directions that the data leave open",
        (first, *others),
    )


def _pooled(rivals: Sequence[Rival]) -> Estimates:
    first, *others = (each for rival in rivals for each in (rival.plain, rival.wider))
    return first.joined(others, _mean)


def _telling(group: Sequence[Rival], rivals: Sequence[Rival]) -> tuple[str, ...]:
    """Of the arrows that a group shares, a few that rule out as many other rivals as all would."""
    shared = [arrow for arrow in group[0].directions if all(arrow in each.directions for each in group)]
    left, chosen = [each.directions for each in rivals if not {*shared} <= {*each.directions}], []
    while left:
        chosen.append(min(shared, key=lambda arrow: sum(arrow in each for each in left)))
        left = [each for each in left if chosen[-1] in each]
    return tuple(sorted(chosen, key=shared.index))


def _agree(first: Estimates, second: Estimates) -> bool:
    def width(figure: Figure) -> float:
        return (figure.high or 0) - (figure.low or 0)

    return all(
        abs((one.estimate or 0) - (other.estimate or 0)) <= AGREEING * max(width(one), width(other))
        for rows in zip(first.steps, second.steps, strict=True)
        for one, other in zip(*rows, strict=True)
    )


def _mean(figures: Sequence[Figure]) -> Figure:
    """The mean estimate, with an interval that spans them all."""
    estimates, lows, highs, shares = (
        [each for each in part if each is not None] for part in zip(*figures, strict=True)
    )
    if not estimates:
        return Figure()
    return Figure(
        rounded(fmean(estimates)), min(lows), max(highs), rounded(fmean(shares)) if shares else None
    )
