"""A tournament in four charts."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.charts.heat import draw_heat_map
from engine.charts.style import COLOURS, DASHES, MUTED, house_style, new_figure
from engine.text import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Grid = NDArray[np.float64]
_LONGEST_NAME = 28


@house_style()
def draw_standings(title: str, names: Sequence[str], payoffs: Grid, cooperation: Grid, shares: Grid) -> "Figure":
    """Everything is in order of rank."""
    names = [shortened(name, _LONGEST_NAME) for name in names]
    size = min(len(names), 40)
    figure = new_figure(10 + 0.45 * size, 7 + 0.35 * size)
    figure.suptitle(textwrap.fill(title, 100 + 4 * size), color=MUTED)
    top, bottom = figure.subfigures(2, height_ratios=(4, 5), squeeze=False).flat
    ranking, population = top.subplots(1, 2)
    _draw_ranking(ranking, names, payoffs.mean(axis=1))
    _draw_population(population, names, shares)

    points, trust = bottom.subplots(1, 2)
    draw_heat_map(points, payoffs.tolist(), names, names, unit="points a turn", spec=".1f" if size > 10 else ".2f")
    draw_heat_map(trust, (100 * cooperation).tolist(), names, names, unit="% of moves", spec=".0f", limits=(0, 100))
    points.set(title="What each row scores", xlabel="Opponent")
    trust.set(title="How often each row cooperates", xlabel="Opponent")
    return figure


def _draw_ranking(axes: "Axes", names: Sequence[str], means: Grid) -> None:
    axes.bar_label(axes.barh(range(len(names)), means, color=COLOURS[1]), fmt="{:.2f}", padding=3, fontsize=9)
    axes.set_yticks(range(len(names)), names, fontsize=9)
    axes.set(title="Ranking", xlabel="Points a turn", ylim=(len(names) - 0.4, -0.6), xmargin=0.1)
    axes.grid(axis="y", visible=False)


def _draw_population(axes: "Axes", names: Sequence[str], shares: Grid) -> None:
    """The most common get a name, a colour and a dash."""
    leaders = sorted(np.argsort(-shares.mean(axis=0), kind="stable")[: len(COLOURS)], key=lambda one: -shares[-1, one])
    lines, labels = [], [names[one] for one in leaders]
    for style, one in enumerate(leaders):
        lines += axes.plot(100 * shares[:, one], color=COLOURS[style], linestyle=DASHES[style % len(DASHES)], lw=2)
    if others := [one for one in range(len(names)) if one not in leaders]:
        lines.append(axes.plot(100 * shares[:, others], color=MUTED, linewidth=0.7, alpha=0.5, zorder=1)[0])
        labels.append(f"{len(others)} more")
    axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9, handlelength=3)
    axes.set(title="When success breeds", xlabel="Generation", ylabel="% of the population", xlim=(0, len(shares) - 1))
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="x", integer=True)
