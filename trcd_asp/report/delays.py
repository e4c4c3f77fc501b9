"""An effect over the delay, or over the time since the treatment started, with its interval."""

from collections.abc import Sequence
from io import BytesIO
from textwrap import fill
from typing import TYPE_CHECKING, Any

import numpy as np

from trcd_asp.effects.result import IMPUTATION, Effect, Figures
from trcd_asp.report.styles import BLUE, GREEN, GREY, ORANGE, SLATE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

_KINDS = {
    "targeted": ("changed for one row alone", BLUE, "o"),
    "overall": ("changed for all", ORANGE, "s"),
    "spillover": ("the difference", GREEN, "^"),
}
MOST_BARS = 16
"""With more delays than this, the intervals are drawn as a band."""

# Names stay text, and the same effect gives the same file.
_SETTINGS: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "trcd",
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def plot_effect(effect: Effect, form: str) -> bytes:
    """One plot for each pair of labels that was compared. `form` is `svg`, `png` or `pdf`."""
    import matplotlib as mpl
    from matplotlib.figure import Figure

    plots = [(_plot, each) for each in (effect, *effect.other_labels) if each.method != IMPUTATION]
    plots += [(_plot_since_start, effect)] if effect.since_start else []
    with mpl.rc_context(_SETTINGS):
        canvas = Figure(figsize=(7.2, 0.5 + 3.6 * len(plots)), layout="constrained")
        for panel, (plot, each) in zip(
            canvas.subfigures(len(plots), squeeze=False)[:, 0], plots, strict=True
        ):
            plot(panel, each)
        handles, labels = canvas.axes[0].get_legend_handles_labels()
        if handles:
            canvas.legend(handles, labels, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
        canvas.savefig(file := BytesIO(), format=form, dpi=130, metadata=_UNDATED[form])
    return file.getvalue()


def _plot(panel: "SubFigure", effect: Effect) -> None:
    """The lasting effect sums over the delays, so it stands beside them on a scale of its own."""
    period, last = effect.glossary.period, len(effect.steps) - 1
    known = any(figure.low is not None for step in effect.steps for figure in step)
    panel.suptitle(_title(effect, known), x=0.01, ha="left", fontsize=10.5)
    row = panel.subplots(1, 1 + bool(last), width_ratios=[5, 1][: 1 + bool(last)], squeeze=False)[0]
    linked = known and effect.linked
    for axes, steps in zip(row, (effect.steps, [effect.lasting]), strict=False):
        apart = 0.025 * max(len(steps), 4) if axes is row[0] else 0.25
        for index, kind in enumerate(_KINDS if linked else ["targeted"]):
            shift = (index - 1) * apart * (len(steps) <= MOST_BARS)
            label = f"{kind}: {_KINDS[kind][0]}" if linked else None
            _series(axes, [delay + shift * linked for delay in range(len(steps))], steps, kind, label)
        axes.set(xlim=(-0.5, len(steps) - 0.5), visible=known)
        _frame(axes)
    row[0].set_xticks(range(0, last + 1, next(each for each in (1, 2, 5, 10, 20) if last <= 12 * each)))
    row[0].set_xlabel(f"{period}s after a change that lasts one {period}" if last else "with no delay")
    row[0].set_ylabel(_measure(effect))
    if last:
        row[1].set_xticks([0], ["lasting"])
        row[1].set(xlabel=f"made in\nevery {period}", facecolor="#f1f3f4")


def _plot_since_start(panel: "SubFigure", effect: Effect) -> None:
    """The leads stand on a grey ground, before the start."""
    panel.suptitle(fill(f"{effect.reading}, among the treated", 88), x=0.01, ha="left", fontsize=10.5)
    axes, times = panel.subplots(), [*effect.since_start]
    _series(axes, times, [*map(Figures, effect.since_start.values())], "targeted", None)
    axes.axvspan(times[0] - 0.5, -0.5, color="#f1f3f4", zorder=0)
    axes.set(xlabel=f"{effect.glossary.period}s since the start", ylabel=_measure(effect))
    axes.set_xlim(times[0] - 0.5, times[-1] + 0.5)
    axes.locator_params("x", integer=True, min_n_ticks=1)
    _frame(axes)


def _frame(axes: "Axes") -> None:
    axes.axhline(0, color=GREY, linewidth=1, zorder=1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(colors=SLATE)


def _measure(effect: Effect) -> str:
    unit = effect.glossary.unit(effect.y).replace(" SD", " in SD")
    return fill(f"mean change{unit}", 36) + "\nwith its 95% interval"


def _title(effect: Effect, known: bool) -> str:
    doubt = f"Not identified: {effect.reason}." + " The bars span the rival answers." * known
    return "\n".join(fill(line, 88) for line in [effect.reading, *[doubt] * (not effect.identified)])


def _series(
    axes: "Axes", places: Sequence[float], steps: Sequence[Figures], kind: str, label: str | None
) -> None:
    """What is not identified is left blank."""
    _, colour, marker = _KINDS[kind]
    estimates, lows, highs = np.array([getattr(step, kind)[:3] for step in steps], float).T
    if band := len(places) > MOST_BARS:
        axes.fill_between(places, lows, highs, color=colour, alpha=0.2, linewidth=0)
    else:
        axes.vlines(places, lows, highs, color=colour, alpha=0.45, linewidth=4)
    axes.plot(
        places, estimates, color=colour, marker="" if band else marker, ms=5, linewidth=1.2, label=label
    )
