"""Charts of many games at once. Each function draws on the axes that it is given, within `house_style`."""

import math
import statistics
import textwrap
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle, pairwise
from typing import TYPE_CHECKING, NamedTuple

from engine.charts.style import COLOURS, DASHES, INK, MUTED
from engine.text import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

Path = Mapping[int, float]
"""One game's values by round. A round that is missing is a gap."""

LOPSIDED = 30
"""Values are shown by powers of ten when the greatest is this many times the median."""


class Spread(NamedTuple):
    games: int
    least: float
    median: float
    greatest: float


class Step(NamedTuple):
    round: int
    followed: int
    ended: int
    censored: int
    share: float


class Bin(NamedTuple):
    low: float
    high: float
    games: int


def spread_by_round(paths: Iterable[Path]) -> dict[int, Spread]:
    """Each round counts only the games that have a value in it."""
    columns: dict[int, list[float]] = {}
    for path in paths:
        for round_, value in path.items():
            columns.setdefault(round_, []).append(value)
    return {
        round_: Spread(len(values), min(values), statistics.median(values), max(values))
        for round_, values in sorted(columns.items())
    }


def survival(lengths: Iterable[tuple[int, bool]]) -> list[Step]:
    """The Kaplan–Meier estimate from each game's rounds and whether it ended then. One that did not is censored."""
    counts = Counter(lengths)
    followed, share, steps = counts.total(), 1.0, []
    for round_ in sorted({rounds for rounds, _ended in counts}):
        ended, censored = counts[round_, True], counts[round_, False]
        share *= 1 - ended / followed
        steps.append(Step(round_, followed, ended, censored, share))
        followed -= ended + censored
    return steps


def is_lopsided(values: Iterable[float]) -> bool:
    sizes = [abs(value) for value in values if value]
    return bool(sizes) and max(sizes) > LOPSIDED * max(1, statistics.median(sizes))


def bins(values: Sequence[float], most: int = 8) -> list[Bin]:
    """Between round numbers, each from its `low` to just under its `high`. Lopsided values go by powers of ten."""
    low, high = min(values), max(values)
    edges: list[float]
    if is_lopsided(values):
        smallest = max(1, min(abs(value) for value in values if value))
        powers = [10.0**n for n in range(int(math.log10(smallest)), int(math.log10(max(high, -low))) + 2)]
        edges = [*(-power for power in reversed(powers)), 0, *powers]
        edges = edges[bisect_right(edges, low) - 1 : bisect_right(edges, high) + 1]
    else:
        wanted = max((high - low) / most, 1 if all(value == int(value) for value in values) else 0.01)
        unit = 10.0 ** math.floor(math.log10(wanted))
        width = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= wanted)
        edges = [width * n for n in range(math.floor(low / width), math.floor(high / width) + 2)]
    counts = Counter(min(max(bisect_right(edges, value), 1), len(edges) - 1) for value in values)
    return [Bin(*pair, counts[index]) for index, pair in enumerate(pairwise(edges), 1)]


def short(value: float) -> str:
    """A number for an axis: 1,500,000 is 1.5M."""
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return number(value / size) + suffix
    return number(value)


def draw_paths(
    axes: "Axes", paths: Sequence[Path], median_label: str, named: Sequence[tuple[str, Path]] = (), log: bool = False
) -> None:
    """A faint line for each game under their median. The `named` ones stand out, and are in the legend."""
    from matplotlib.collections import LineCollection

    faintness = faintness_of(len(paths))
    lines = [points_of(path) for path in paths if path]
    axes.add_collection(LineCollection(lines, colors=MUTED, linewidths=1, alpha=faintness))
    ends = [line[-1] for line in lines]
    axes.plot([x for x, _ in ends], [y for _, y in ends], "o", color=MUTED, markersize=3, alpha=faintness)
    medians = {round_: spread.median for round_, spread in spread_by_round(paths).items()}
    shown = [(median_label, medians, COLOURS[0], "solid", 3.5)] + [
        (label, path, colour, dashes, 2)
        for (label, path), colour, dashes in zip(named, cycle(COLOURS[1:]), cycle(DASHES[1:]))
    ]
    handles = {}
    for label, path, colour, dashes, width in shown:
        if points := points_of(path):
            [line] = axes.plot(
                *zip(*points, strict=True), color=colour, linestyle=dashes, linewidth=width, zorder=width
            )
            handles[line] = label
    frame_paths(axes, paths, handles, log)


def faintness_of(lines: int) -> float:
    return min(0.6, max(0.12, 2.5 / math.sqrt(lines or 1)))


def frame_paths(axes: "Axes", paths: Sequence[Path], handles: "Mapping[Line2D, str]", log: bool) -> None:
    """Set the scales for paths that have been drawn, and name these lines in a legend."""
    if log:
        typical = statistics.median(abs(value) for path in paths for value in path.values() if value)
        floor = 10 ** max(0, int(math.log10(typical)) - 1)
        axes.set_yscale("symlog", linthresh=floor, linscale=0.5)
        axes.autoscale_view()
        low, high = axes.get_ylim()
        axes.set_yticks([tick for tick in axes.get_yticks() if low <= tick <= high and not 0 < abs(tick) < floor])
    if all(value >= 0 for path in paths for value in path.values()) and axes.get_ylim()[0] < 0:
        axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(lambda value, _: short(value))
    _whole_ticks(axes, "x")
    if handles and (figure := axes.get_figure(root=True)):
        # Long names take fewer columns.
        for columns in (4, 2, 1):
            legend = figure.legend(
                list(handles), list(handles.values()), loc="outside lower center", ncols=columns, fontsize=10
            )
            if columns == 1 or legend.get_window_extent().width <= figure.bbox.width:
                break
            legend.remove()


def draw_survival(axes: "Axes", steps: Sequence[Step]) -> None:
    """A tick marks each round at which games were censored."""
    rounds, shares = [0, *(step.round for step in steps)], [100, *(100 * step.share for step in steps)]
    axes.step(rounds, shares, where="post", linewidth=3, color=COLOURS[0])
    axes.fill_between(rounds, shares, step="post", color=COLOURS[0], alpha=0.1, linewidth=0)
    ticks = [step for step in steps if step.censored]
    axes.plot([one.round for one in ticks], [100 * one.share for one in ticks], "|", color=INK, markersize=13, mew=2)
    axes.set(ylim=(0, 105), xlim=(0, max(1, rounds[-1]) * 1.02))
    axes.yaxis.set_major_formatter("{x:.0f}%")
    _whole_ticks(axes, "x")


def draw_histogram(axes: "Axes", counted: Sequence[Bin]) -> None:
    heights = [one.games for one in counted]
    bars = axes.bar(range(len(counted)), heights, width=0.96, align="edge", color=COLOURS[1])
    axes.bar_label(bars, [number(height) if height else "" for height in heights], padding=2)
    edges = [counted[0].low, *(one.high for one in counted)]
    figure = axes.get_figure(root=True)
    every = math.ceil(len(edges) / (1.8 * figure.get_figwidth())) if figure else 1
    axes.set_xticks(range(0, len(edges), every), [short(edge) for edge in edges[::every]])
    axes.grid(axis="x", visible=False)
    axes.margins(y=0.12)
    _whole_ticks(axes, "y")


def draw_bars(axes: "Axes", bars: Sequence[tuple[str, float]], label_width: int = 30, numbered: bool = True) -> None:
    """From the top down. Negative ones point left."""
    values = [value for _, value in bars]
    drawn = axes.barh(range(len(bars)), values, height=0.65, color=[COLOURS[value >= 0] for value in values])
    if numbered:
        axes.bar_label(drawn, [number(value) for value in values], padding=3)
    axes.set_yticks(range(len(bars)), [textwrap.fill(label, label_width, max_lines=3) for label, _ in bars])
    axes.invert_yaxis()
    axes.axvline(0, color=INK, linewidth=1)
    axes.grid(axis="y", visible=False)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.margins(x=0.15)
    _whole_ticks(axes, "x")


def points_of(path: Path) -> list[tuple[float, float]]:
    return [(round_, path.get(round_, math.nan)) for round_ in range(min(path), max(path) + 1)] if path else []


def _whole_ticks(axes: "Axes", which: str) -> None:
    from matplotlib.ticker import MaxNLocator

    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
