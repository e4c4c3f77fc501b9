"""One answer, or several rival ones, from the models that a learned result leaves possible."""

from collections.abc import Sequence

from trcd_asp.effects.result import Estimates, Figure, Figures


def reconciled(answers: Sequence[Estimates]) -> tuple[Estimates, tuple[Estimates, ...]]:
    """One answer, if all agree. Otherwise the figures on which they do, and the rivals."""
    groups: list[list[Estimates]] = []
    for answer in answers:
        group = next((each for each in groups if all(map(_agree, each[0].steps, answer.steps))), None)
        if group:
            group.append(answer)
        else:
            groups.append([answer])
    rivals = tuple(_joined(group)._replace(directions=_telling(group, answers)) for group in groups)
    if len(rivals) == 1:
        return rivals[0], ()
    steps, lasting, *_ = _joined(rivals)
    return Estimates(steps, lasting, reason="it depends on directions that the data leave open"), rivals


def _agree(first: Figures, second: Figures) -> bool:
    """Within the wider of their margins. A zero that was not fitted agrees with no fit, however near."""
    for one, other in zip(first, second, strict=True):
        margins = [((each.high or 0) - (each.low or 0)) / 2 for each in (one, other)]
        if (one.estimate is None) != (other.estimate is None) or any(margins) != all(margins):
            return False
        if abs((one.estimate or 0) - (other.estimate or 0)) > max(margins):
            return False
    return True


def _joined(answers: Sequence[Estimates]) -> Estimates:
    """The first, with intervals that span all. It keeps an estimate only where they agree."""
    rows = zip(*((*each.steps, each.lasting) for each in answers), strict=True)
    *steps, lasting = map(_spanned, rows)
    return answers[0]._replace(steps=tuple(steps), lasting=lasting)


def _spanned(rivals: Sequence[Figures]) -> Figures:
    agreed, spans = all(_agree(rivals[0], each) for each in rivals), []
    for figures in zip(*rivals, strict=True):
        ends = [end for each in figures for end in (each.low, each.high) if end is not None]
        first = figures[0] if agreed else Figure()
        spans.append(
            first._replace(low=min(ends), high=max(ends)) if len(ends) == 2 * len(figures) else Figure()
        )
    return Figures(*spans)


def _telling(group: Sequence[Estimates], answers: Sequence[Estimates]) -> tuple[str, ...]:
    """Of the arrows that a group shares, a few that rule out as many other rivals as all would."""
    shared = [arrow for arrow in group[0].directions if all(arrow in each.directions for each in group)]
    left, chosen = [each.directions for each in answers if not {*shared} <= {*each.directions}], []
    while left:
        chosen.append(min(shared, key=lambda arrow: sum(arrow in each for each in left)))
        left = [each for each in left if chosen[-1] in each]
    return tuple(sorted(chosen, key=shared.index))
