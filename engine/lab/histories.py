"""Figures of how ratings, fitness and genes moved over time."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.charts.crowds import short
from engine.charts.style import COLOURS, DASHES, MUTED, house_style
from engine.genes import Gene, Genes
from engine.lab.figures import titled
from engine.text import shortened

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GENES_IN_A_ROW = 4
MOST_LINES = 6


@house_style()
def draw_evolution(
    title: str, history: Sequence[Mapping[str, Any]], measures: Mapping[str, str], genes: Sequence[Gene], best: Genes
) -> "Figure":
    """Each measure's course, and under them each gene's spread."""
    columns = len(genes) if len(genes) <= GENES_IN_A_ROW + 1 else GENES_IN_A_ROW
    rows = -(-len(genes) // columns)
    heights = [2.2 * len(measures), 0.7 + 1.4 * rows]
    upper, lower = _parts(figure := titled(title, sum(heights)), heights)
    generations, marker = [row["generation"] for row in history], "." if len(history) < 20 else ""

    panels = upper.subplots(len(measures), sharex=True, squeeze=False)[:, 0]
    for axes, (measure, words) in zip(panels, measures.items(), strict=True):
        for at, (who, label) in enumerate({"best": "The fittest", "mean": "The pool’s mean"}.items()):
            axes.plot(generations, [row[measure][who] for row in history], label=label, ls=DASHES[at], marker=marker)
        axes.set_title(words)
        if measure == "hoped_for":
            axes.yaxis.set_major_formatter(lambda value, _position: f"{100 * value:.3g}%")
        elif axes.get_ylim()[1] > 100_000:
            axes.yaxis.set_major_formatter(lambda value, _position: short(value))
    panels[0].legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    panels[-1].set_xlabel("Generation")
    panels[-1].xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)

    words = "Genes by generation: the median, the middle 80% of the pool, and ◆ the champion"
    lower.suptitle(words, x=0.01, ha="left", fontsize=12, fontweight="bold")
    for at, gene in enumerate(genes):
        axes = lower.add_subplot(rows, columns, at + 1)
        low, median, high = np.array([row["genes"][gene.name] for row in history]).T
        axes.fill_between(generations, low, high, color=COLOURS[1], alpha=0.25, linewidth=0)
        axes.plot(generations, median, color=COLOURS[1])
        axes.plot(generations[-1], best[gene.name], "D", color=COLOURS[0], clip_on=False)
        axes.set_title(textwrap.fill(gene.name.replace("_", " "), 22), fontsize=9)
        margin = (gene.high - gene.low or 1) / 20
        axes.set_ylim(gene.low - margin, gene.high + margin)
        axes.tick_params(labelsize=8)
        axes.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    return figure


@house_style()
def draw_ladder(title: str, ranking: Sequence[Mapping[str, Any]], history: Mapping[str, Any]) -> "Figure":
    """The ladder, and under it each bot's skill over time. A few, from the first to the last, are picked out."""
    heights = [0.9 + 0.25 * len(ranking), 3.6]
    figure = titled(title, sum(heights))
    ladder, course = (part.subplots() for part in _parts(figure, heights))
    names = [shortened(row["bot"], 30) for row in ranking]
    picked = np.unique(np.linspace(0, len(ranking) - 1, MOST_LINES).round().astype(int)).tolist()
    lines: list[Any] = []
    for at, row in enumerate(ranking):
        mu, sigma = (np.array(history[part][row["bot"]]) for part in ("mu", "sigma"))
        colour = COLOURS[picked.index(at)] if at in picked else MUTED
        ladder.errorbar(row["mu"], at, xerr=row["mu"] - row["interval"][0], fmt="o", color=colour, capsize=3)
        if at in picked:
            lines += course.plot(history["games"], mu, color=colour, ls=DASHES[len(lines) % len(DASHES)], zorder=3)
            course.fill_between(history["games"], mu - sigma, mu + sigma, color=colour, alpha=0.12, linewidth=0)
        else:
            course.plot(history["games"], mu, color=colour, alpha=0.25, linewidth=0.6)
    ladder.set_yticks(range(len(names)), names)
    ladder.set(title="TrueSkill, with 95% intervals", ylim=(len(names) - 0.4, -0.6))
    course.set(title="Over time, ± its uncertainty", xlabel="Games for each bot", ylabel="TrueSkill")
    course.xaxis.get_major_locator().set_params(integer=True)
    course.legend(lines, [f"{ranking[at]['rank']}. {names[at]}" for at in picked], loc=2, bbox_to_anchor=(1, 1))
    return figure


def _parts(figure: "Figure", heights: Sequence[float]) -> list[Any]:
    return list(figure.subfigures(len(heights), squeeze=False, height_ratios=heights)[:, 0])
