"""The chart of `figures.draw_tally`, written straight as SVG.

matplotlib takes over half a second for it, which is too long when a whole class runs experiments at once.
"""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import pairwise

from engine.charts.crowds import short
from engine.charts.style import COLOURS, GRID, INK, MUTED, PAPER
from engine.lab import figures
from engine.lab.statistics import wilson
from engine.lab.tally import Tally
from engine.text import shortened

WIDTH, RIGHT, LEAST_LEFT = 648, 626, 64
LETTER_WIDTH, LINE_HEIGHT = 6.4, 15
DASHES = ("none", "7 3", "2 3", "8 3 2 3")

Point = tuple[float, float]
Tick = tuple[float, str]


def tally_svg(tally: Tally, title: str, rival: tuple[str, Tally] | None = None) -> str:
    """Outcomes, outcomes against turns, the chance of the hoped-for one, and scores."""
    estimates = figures.outcome_estimates(tally, rival)
    labels = [shortened(label, 30) for label, _fraction, _interval in estimates]
    page = _Page(title, left=max(LEAST_LEFT, 16 + LETTER_WIDTH * max(map(len, labels))))
    page.begin_panel("Outcomes, with 95% intervals", 24 * len(estimates), (0, 1.1), (len(estimates) - 0.5, -0.5))
    page.x_axis([(fifth / 5, f"{fifth / 5:.0%}") for fifth in range(6)])
    page.y_axis(enumerate(labels), has_grid=False)
    for row, (_label, fraction, interval) in enumerate(estimates):
        low, high = interval or (fraction, fraction)
        page.area(_box(0, fraction, row - 0.33, row + 0.33), COLOURS[1], 0.75)
        page.line([(low, row - 0.15), (low, row + 0.15), (low, row), (high, row), (high, row - 0.15)], INK)
        page.line([(high, row), (high, row + 0.15)], INK)
        page.text(page.x(high) + 6, page.y(row) + 4, f"{100 * fraction:.3g}%")
    overall = tally.overall()
    if overall.turns.frequencies and tally.fixed_turns() is None:
        _draw_chance(page, tally, _draw_turns(page, tally))
    if len(overall.score.frequencies) > 1:
        _draw_scores(page, tally)
    return page.svg()


def _draw_turns(page: "_Page", tally: Tally) -> Point:
    """Gives the range of turns shown."""
    turns = figures.turn_counts(tally)
    most = max(max(counts) for counts in turns.by_outcome.values())
    ticks: list[tuple[float, str]]
    if turns.needs_log_scale:
        floor = math.log10(0.7)
        top, ticks = 1.05 * math.log10(most), [(power, short(10**power)) for power in range(len(str(most)))]
    else:
        floor, top, ticks = 0, 1.05 * most, _whole_ticks(most, 5)
    names = list(tally.outcomes)
    styles = {name: (COLOURS[at % len(COLOURS)], DASHES[at % len(DASHES)]) for at, name in enumerate(names)}
    span = turns.edges[0], turns.edges[-1]
    page.begin_panel("When games ended", 170, span, (floor, top), {name: styles[name] for name in turns.by_outcome})
    page.x_axis(_whole_ticks(span[1], 8), "Turns")
    page.y_axis(ticks, turns.label + (" (log scale)" if turns.needs_log_scale else ""))
    for name, counts in turns.by_outcome.items():
        heights = [math.log10(max(count, 0.7)) if turns.needs_log_scale else count for count in counts]
        outline = [(span[0], floor), *_steps(turns.edges, heights), (span[1], floor)]
        page.area(outline, styles[name][0], 0.08)
        page.line(outline, *styles[name], width=1.8)
    return span


def _draw_chance(page: "_Page", tally: Tally, span: Point) -> None:
    shown = figures.chances_shown(tally)
    edges, fractions = [shown[0].turns, *(one.turns for one in shown)], [one.fraction for one in shown]
    lows, highs = zip(*(wilson(one.hoped_for, one.games) for one in shown), strict=True)
    page.begin_panel(f"Chance of “{tally.hoped_for}”, with its 95% interval", 140, span, (0, 1.05 * max(highs)))
    page.x_axis(_whole_ticks(span[1], 8), "Turns that a game has lasted")
    page.y_axis((value, f"{100 * value:.3g}%") for value in _round_values(max(highs), 5))
    page.area([*_steps(edges, highs), *reversed(_steps(edges, lows))], COLOURS[0], 0.15)
    page.line(_steps(edges, fractions), COLOURS[0], width=2)


def _draw_scores(page: "_Page", tally: Tally) -> None:
    bins = tally.overall().score.bins()
    most, edges = max(one.games for one in bins), [bins[0].low, *(one.high for one in bins)]
    page.begin_panel("Scores", 115, (-0.2, len(bins) + 0.2), (0, 1.18 * most))
    ticks = [(at, short(edge)) for at, edge in enumerate(edges)]
    page.x_axis(ticks[:: math.ceil(len(edges) / 12)], "Score", has_grid=False)
    page.y_axis(_whole_ticks(most, 5), "Games")
    for at, one in enumerate(bins):
        if one.games:
            page.area(_box(at + 0.02, at + 0.98, 0, one.games), COLOURS[1], 1)
            page.text(page.x(at + 0.5), page.y(one.games) - 4, short(one.games), "middle")


def _box(left: float, right: float, low: float, high: float) -> list[Point]:
    return [(left, low), (left, high), (right, high), (right, low)]


def _steps(edges: Sequence[float], heights: Sequence[float]) -> list[Point]:
    return [(x, height) for pair, height in zip(pairwise(edges), heights, strict=True) for x in pair]


def _round_values(top: float, most_steps: int, least_step: float = 0) -> list[float]:
    """From 0 to `top`, in steps of 1, 2 or 5 times a power of ten."""
    wanted = max(top / most_steps, least_step)
    unit = 10.0 ** math.floor(math.log10(wanted))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= wanted)
    return [step * count for count in range(int(top / step + 1e-9) + 1)]


def _whole_ticks(top: float, most_steps: int) -> list[Tick]:
    return [(value, short(value)) for value in _round_values(top, most_steps, 1)]


def _scale(values: Point, pixels: Point) -> Callable[[float], float]:
    return lambda value: pixels[0] + (value - values[0]) / (values[1] - values[0]) * (pixels[1] - pixels[0])


class _Page:
    """Panels from the top down. Lines, areas and axes go on the latest, in its own values; text goes by pixels."""

    def __init__(self, title: str, left: float) -> None:
        self._left, self._top, self._bottom, self._height = left, 0.0, 0.0, 4.0
        self._parts: list[str] = []
        self.x = self.y = _scale((0, 1), (0, 1))
        for line in textwrap.wrap(title, 95):
            self._height += LINE_HEIGHT
            self.text(8, self._height, line)

    def begin_panel(
        self, title: str, height: float, across: Point, up: Point, legend: dict[str, tuple[str, str]] | None = None
    ) -> None:
        """`legend` has a colour and dashes for each name."""
        x, y = self._left, self._height + 26
        self.text(x, y, title, extra='font-size="12" font-weight="bold"')
        for at, (name, (colour, dashes)) in enumerate((legend or {}).items()):
            width = 44 + LETTER_WIDTH * len(name)
            if not at or x + width > RIGHT:
                x, y = self._left, y + LINE_HEIGHT + 2
            self._stroke([(x, y - 4), (x + 24, y - 4)], colour, dashes, 1.8)
            self.text(x + 29, y, name)
            x += width
        self._top, self._bottom, self._height = y + 8, y + 8 + height, y + 28 + height
        self.x, self.y = _scale(across, (self._left, RIGHT)), _scale(up, (self._bottom, self._top))

    def x_axis(self, ticks: Iterable[Tick], label: str = "", has_grid: bool = True) -> None:
        for value, text in ticks:
            x = self.x(value)
            self._stroke([(x, self._top if has_grid else self._bottom), (x, self._bottom + 4)], GRID)
            self.text(x, self._bottom + 16, text, "middle")
        if label:
            self._height += LINE_HEIGHT
            self.text((self._left + RIGHT) / 2, self._bottom + 16 + LINE_HEIGHT, label, "middle")

    def y_axis(self, ticks: Iterable[Tick], label: str = "", has_grid: bool = True) -> None:
        for value, text in ticks:
            if has_grid:
                self._stroke([(self._left, self.y(value)), (RIGHT, self.y(value))], GRID)
            self.text(self._left - 6, self.y(value) + 4, text, "end")
        self._stroke([(self._left, self._top), (self._left, self._bottom), (RIGHT, self._bottom)], MUTED)
        if label:
            self.text(-(self._top + self._bottom) / 2, self._left - 46, label, "middle", 'transform="rotate(-90)"')

    def line(self, points: Iterable[Point], colour: str, dashes: str = "none", width: float = 1.2) -> None:
        self._stroke([(self.x(x), self.y(y)) for x, y in points], colour, dashes, width)

    def area(self, points: Iterable[Point], colour: str, opacity: float) -> None:
        pixels = _written((self.x(x), self.y(y)) for x, y in points)
        self._parts.append(f'<polygon points="{pixels}" fill="{colour}" fill-opacity="{opacity}"/>')

    def text(self, x: float, y: float, text: str, anchor: str = "start", extra: str = "") -> None:
        self._parts.append(f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {extra}>{escape(text)}</text>')

    def svg(self) -> str:
        height = round(self._height + 6)
        size = f'width="{WIDTH}pt" height="{height}pt" viewBox="0 0 {WIDTH} {height}"'
        font = f'font-family="sans-serif" font-size="11" fill="{INK}"'
        opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
        return "\n".join([opening, f'<rect width="100%" height="100%" fill="{PAPER}"/>', *self._parts, "</svg>"])

    def _stroke(self, pixels: Iterable[Point], colour: str, dashes: str = "none", width: float = 0.8) -> None:
        style = f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
        self._parts.append(f'<polyline points="{_written(pixels)}" {style}/>')


def _written(pixels: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in pixels)
