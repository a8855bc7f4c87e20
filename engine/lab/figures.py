"""The lab's figures."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from engine.charts.crowds import draw_histogram, short
from engine.charts.style import COLOURS, DASHES, INK, house_style, new_figure
from engine.lab.statistics import Interval, wilson
from engine.lab.tally import Chance, Tally
from engine.text import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Estimate = tuple[str, float, Interval | None]
"""A label, a fraction and its interval."""

MOST_STEPS = 100
FEWEST_FOR_A_CHANCE = 10


class TurnCounts(NamedTuple):
    """How many games ended between each two edges, for the outcomes that have any."""

    edges: list[float]
    by_outcome: dict[str, list[int]]
    label: str

    @property
    def needs_log_scale(self) -> bool:
        """Whether a rare ending would otherwise be a flat line."""
        peaks = [max(counts) for counts in self.by_outcome.values()]
        return max(peaks) > 20 * min(peaks)


def outcome_estimates(tally: Tally, rival: tuple[str, Tally] | None) -> list[Estimate]:
    estimates: list[Estimate] = []
    for name in tally.outcomes:
        for label, one in [(name, tally), *([(f"{name} ({rival[0]})", rival[1])] if rival else [])]:
            estimates.append((label, one.fraction(name), wilson(one.outcomes[name].count, one.games)))
    return estimates


def turn_counts(tally: Tally) -> TurnCounts:
    last = int(max(tally.overall().turns.frequencies))
    width = last // MOST_STEPS + 1
    edges = np.arange(0, last + width + 1, width) - 0.5
    by_outcome = {
        name: np.histogram(list(frequencies), edges, weights=list(frequencies.values()))[0].tolist()
        for name, games in tally.outcomes.items()
        if (frequencies := games.turns.frequencies)
    }
    return TurnCounts(edges.tolist(), by_outcome, "Games" if width == 1 else f"Games in each {width:,} turns")


def chances_shown(tally: Tally) -> list[Chance]:
    chances = tally.chances()
    return [chance for chance in chances if chance.games >= FEWEST_FOR_A_CHANCE] or chances


@house_style()
def draw_tally(tally: Tally, title: str, rival: tuple[str, Tally] | None = None) -> "Figure":
    """Outcomes, outcomes against turns, the chance of the hoped-for one, and scores."""
    overall, estimates = tally.overall(), outcome_estimates(tally, rival)
    heights = {"outcomes": 0.2 + 0.3 * len(estimates)}
    if overall.turns.frequencies and tally.fixed_turns() is None:
        heights |= {"turns": 2.4, "chance": 2.0}
    if len(overall.score.frequencies) > 1:
        heights["score"] = 1.6
    figure = titled(title, sum(heights.values()) + 0.8 * len(heights))
    panels = figure.subplot_mosaic([[name] for name in heights], height_ratios=list(heights.values()))
    _draw_estimates(panels["outcomes"], estimates, "Outcomes, with 95% intervals")
    if "turns" in panels:
        panels["chance"].sharex(panels["turns"])
        _draw_turns(panels["turns"], tally)
        _draw_chance(panels["chance"], tally)
    if "score" in panels:
        draw_histogram(panels["score"], counted := overall.score.bins())
        for count, bar in zip(panels["score"].texts, counted, strict=True):
            count.set_text(short(bar.games) if bar.games else "")  # Millions in full would run together.
        panels["score"].set(title="Scores", xlabel="Score", ylabel="Games")
        panels["score"].yaxis.set_major_formatter(lambda value, _position: short(value))
    return figure


@house_style()
def draw_ranking(estimates: Sequence[Estimate], title: str, measure: str) -> "Figure":
    figure = titled(title, 1.2 + 0.35 * len(estimates))
    _draw_estimates(figure.subplots(), estimates, measure)
    return figure


def titled(title: str, height: float) -> "Figure":
    figure = new_figure(9, height + 0.4)
    figure.suptitle(textwrap.fill(title, 95), x=0.01, ha="left", fontsize=11)
    return figure


def _draw_estimates(axes: "Axes", estimates: Sequence[Estimate], title: str) -> None:
    for row, (_label, fraction, interval) in enumerate(estimates):
        low, high = interval or (fraction, fraction)
        axes.barh(row, fraction, height=0.65, color=COLOURS[1], alpha=0.75)
        axes.plot([low, high], [row, row], color=INK, marker="|")
        axes.annotate(f"{100 * fraction:.3g}%", (high, row), xytext=(6, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(estimates)), [shortened(label, 30) for label, *_ in estimates])
    axes.set(title=title, xlim=(0, 1.1), ylim=(len(estimates) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.grid(axis="y", visible=False)
    axes.tick_params(axis="y", length=0)


def _draw_turns(axes: "Axes", tally: Tally) -> None:
    turns = turn_counts(tally)
    for at, name in enumerate(tally.outcomes):
        if counts := turns.by_outcome.get(name):
            colour, dashes = COLOURS[at % len(COLOURS)], DASHES[at % len(DASHES)]
            axes.stairs(counts, turns.edges, label=name, color=colour, linestyle=dashes, linewidth=1.8)
            axes.stairs(counts, turns.edges, color=colour, fill=True, alpha=0.08)
    label = turns.label
    if turns.needs_log_scale:
        axes.set_yscale("log")
        axes.set_ylim(bottom=0.7)
        axes.yaxis.set_minor_formatter("")
        label += "\n(log scale)"
    axes.yaxis.set_major_formatter(lambda value, _position: short(value))
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.set(title="When games ended", xlabel="Turns", ylabel=label)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=min(len(turns.by_outcome), 5), borderaxespad=0)


def _draw_chance(axes: "Axes", tally: Tally) -> None:
    shown = chances_shown(tally)
    turns = [chance.turns for chance in shown]
    lows, highs = zip(*(wilson(chance.hoped_for, chance.games) for chance in shown), strict=True)
    axes.step(turns, [chance.fraction for chance in shown], where="pre", color=COLOURS[0], linewidth=2)
    axes.fill_between(turns, lows, highs, step="pre", color=COLOURS[0], alpha=0.15, linewidth=0)
    axes.set(title=f"Chance of “{tally.hoped_for}”, with its 95% interval", xlabel="Turns that a game has lasted")
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(lambda value, _position: f"{100 * value:.3g}%")
