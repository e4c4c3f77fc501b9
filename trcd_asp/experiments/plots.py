"""The plots of the experiments. Workers never draw, so matplotlib is loaded late."""

from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from trcd_asp.experiments.plan import DEPENDENCIES, MEASURES
from trcd_asp.support.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Curves often coincide at 1, so each has a smaller marker than the one below it.
_STYLES = [("#0072B2", "s", 10), ("#E69F00", "o", 7.5), ("#009E73", "D", 3.5), ("#CC79A7", "^", 6)]


def plot_accuracy(panels: dict[str, pd.DataFrame], file: Path) -> None:
    """One row of plots for each titled set of runs, and one column for each number of entities."""
    from matplotlib.figure import Figure

    columns = max(runs["entities"].nunique() for runs in panels.values())
    figure = Figure(figsize=(3.6 * columns + 0.8, 2.8 * len(panels) + 0.9), layout="constrained")
    grid = figure.subplots(len(panels), columns, sharex=True, sharey=True, squeeze=False)
    for row, (title, runs) in zip(grid, panels.items(), strict=True):
        for axes, (entities, same_size) in zip(row, runs.groupby("entities"), strict=True):
            groups = same_size.groupby("dependencies")
            for measure, (colour, marker, size) in zip(MEASURES, _STYLES, strict=True):
                mean, error = groups[measure].mean(), groups[measure].sem().fillna(0)
                axes.errorbar(mean.index, mean, error, color=colour, marker=marker, ms=size, label=measure)
            axes.set_title(f"{title}, {entities} {'entity' if entities == 1 else 'entities'}")
            axes.set(xticks=DEPENDENCIES, ylim=(0, 1.05))
            axes.grid(alpha=0.3)
        row[0].set_ylabel("mean and its standard error")
    for axes in grid[-1]:
        axes.set_xlabel("dependencies")
    _save(figure, file)


def plot_recovery(shares: pd.DataFrame, file: Path) -> None:
    """For each method, a bar for how often each true dependency was found, and oriented."""
    from matplotlib.figure import Figure

    methods = shares.index.unique("method")
    figure = Figure(figsize=(3.2 + 2.1 * len(methods), 3), layout="constrained")
    row = figure.subplots(1, len(methods), sharex=True, sharey=True, squeeze=False)[0]
    for axes, method in zip(row, methods, strict=True):
        own = shares.loc[method]
        axes.barh(own.index, own["found"], color="#9ECAE1", label="found")
        axes.barh(own.index, own["oriented"], color="#0072B2", height=0.4, label="found and rightly oriented")
        axes.set(title=method, xlim=(0, 1), xticks=(0, 0.5, 1), xlabel="share of data sets")
    row[0].invert_yaxis()
    _save(figure, file)


def _save(figure: "Figure", file: Path) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    with replacing(file) as scratch:
        figure.savefig(scratch, dpi=120)
