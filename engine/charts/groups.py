"""Charts that set groups of games side by side. Each function draws on the axes that it is given."""

import statistics
import textwrap
from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from engine.charts import crowds
from engine.charts.style import COLOURS, DASHES, INK
from engine.text import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_paths(axes: "Axes", groups: Sequence[tuple[str, Sequence[crowds.Path]]], log: bool = False) -> None:
    """A faint line for each game under its group's median."""
    from matplotlib.collections import LineCollection

    handles = {}
    for (label, paths), colour, dashes in zip(groups, cycle(COLOURS), cycle(DASHES)):
        lines = [crowds.points_of(path) for path in paths if path]
        alpha = crowds.faintness_of(len(lines)) / 2
        axes.add_collection(LineCollection(lines, colors=colour, linestyles=dashes, linewidths=1, alpha=alpha))
        medians = {round_: spread.median for round_, spread in crowds.spread_by_round(paths).items()}
        if points := crowds.points_of(medians):
            [line] = axes.plot(*zip(*points, strict=True), color=colour, linestyle=dashes, linewidth=3.5, zorder=3)
            handles[line] = label
    crowds.frame_paths(axes, [path for _label, paths in groups for path in paths], handles, log)


def draw_dots(
    axes: "Axes", groups: Sequence[tuple[str, Sequence[float]]], mean_label: str, label_width: int = 30
) -> None:
    """A row of dots for each group, from the top down, with a mark at its mean. `mean_label` holds a %s."""
    for row, ((_label, values), colour) in enumerate(zip(groups, cycle(COLOURS))):
        # Neighbours get different heights, so that equal values do not hide each other.
        heights = [row + 0.07 * (place * 2 % 5 - 2) for place in range(len(values))]
        axes.plot(sorted(values), heights, "o", color=colour, markersize=7, alpha=0.6, markeredgewidth=0)
        mean = statistics.fmean(values)
        axes.plot([mean, mean], [row - 0.25, row + 0.25], color=INK, linewidth=3)
        axes.text(mean, row - 0.29, mean_label % number(mean), ha="center", va="bottom", fontsize=10)
    axes.set_yticks(range(len(groups)), [textwrap.fill(label, label_width, max_lines=4) for label, _values in groups])
    axes.set_ylim(len(groups) - 0.55, -0.6)
    axes.margins(x=0.12)
    axes.locator_params(axis="x", nbins=5)
    axes.xaxis.set_major_formatter(lambda value, _: crowds.short(value))
    axes.grid(axis="y", visible=False)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
