"""Turns a LineChart into the shapes that templates/charts/line_chart.html shows, without matplotlib.

Lines are in a plot's own units and stretch with the page. Text and symbols are placed by percentage and do not stretch,
so one drawing serves a phone and a projector.
"""

import json
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.charts.lines import Line, LineChart, Look, MarkRow, Panel, colour_at, guided_marks
from main.charts.scales import SIZE, Scale, time_scale, value_scale, yes_no_scale
from main.charts.thinning import Point, evenly, keeping_peaks

MOST_POINTS = 8000
"""That a chart's lines pass through, and again that it holds for reading out."""
MOST_SYMBOLS = 1500
"""In a chart against another series, where each point is an element."""
SYMBOLS_ON_A_LINE = 6
CROWDED = SIZE / 50
"""Marks closer together than this are strokes, which stay apart where symbols would run together."""

DASHES = ("none", "7 5", "0.5 5", "9 5 0.5 5")
SYMBOLS = {
    "circle": "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "square": "M-3.5-3.5h7v7h-7z",
    "diamond": "M0-5 5 0 0 5-5 0z",
    "up": "M0-4.5 4.5 3.5h-9z",
    "down": "M0 4.5 4.5-3.5h-9z",
    "plus": "M-1-4.5h2V-1h3.5v2H1v3.5h-2V1h-3.5v-2H-1z",
    "cross": "M0-1.5 3-4.5 4.5-3 1.5 0 4.5 3 3 4.5 0 1.5-3 4.5-4.5 3-1.5 0-4.5-3-3-4.5z",
}
MARK_SYMBOLS = ("up", "cross", "circle", "square", "diamond", "plus")


class Pen(NamedTuple):
    colour: str
    dashes: str = "none"
    symbol: str = ""
    filling: int = 0
    """Points that are not joined have no dashes to tell them apart, so their filling does."""


class Trace(NamedTuple):
    """A line, a yes/no row or a row of marks."""

    label: str
    pen: Pen
    path: str = ""
    symbols: Sequence[tuple[float, float]] = ()
    """In percent, from the top left."""
    area: str = ""
    """Under a line that has its panel to itself. In a yes/no row, the blocks."""


class Plot(NamedTuple):
    title: str
    key: list[tuple[str, Pen]]
    scale: Scale | None
    """None for yes/no rows."""
    traces: list[Trace]
    size: str
    readings: str
    """JSON for the script: each line's values at each of the drawing's stops."""


class Drawing(NamedTuple):
    chart: LineChart
    x: Scale
    key: list[tuple[str, Pen]]
    marks: list[Trace]
    guides: list[tuple[str, int]]
    """Each with its colour."""
    plots: list[Plot]
    stops: str
    """JSON for the script: the places along the shared axis whose values can be read, and what is marked at each."""
    is_thinned: bool

    @property
    def symbols(self) -> dict[str, str]:
        return SYMBOLS


def draw(chart: LineChart) -> Drawing:
    lines = [line for panel in chart.panels for line in panel.lines]
    most = max(5, (MOST_SYMBOLS if chart.is_scatter else MOST_POINTS) // max(1, len(lines)))
    points = [[_points(line, chart.is_scatter) for line in panel.lines] for panel in chart.panels]
    is_thinned = any(len(line) > most for panel in points for line in panel)
    if chart.is_scatter:
        points = [[evenly(line, most) for line in panel] for panel in points]
    xs = sorted({x for panel in points for line in panel for x, _y in line})
    scale = _x_scale(chart, [*xs, *(x for row in chart.marks for x in row.xs)])
    stops = {x: at for at, x in enumerate(xs if chart.is_scatter else evenly(xs, most))}
    return Drawing(
        chart,
        scale,
        _key(chart, chart.legend),
        [_mark_row(row, scale) for row in chart.marks],
        [(colour_at(row.colour), scale.across(x)) for row in guided_marks(chart) for x in row.xs],
        [_plot(chart, panel, own, scale, stops, most) for panel, own in zip(chart.panels, points, strict=True)],
        _stops(chart, stops, scale),
        is_thinned or len(stops) < len(xs),
    )


def _points(line: Line, is_scatter: bool) -> Sequence[Point]:
    points = [(x, y) for x, y in zip(line.xs, line.ys, strict=True) if x is not None]
    return [(x, y) for x, y in dict.fromkeys(points) if y is not None] if is_scatter else points


def _x_scale(chart: LineChart, xs: list[float]) -> Scale:
    if chart.is_scatter:
        return yes_no_scale(margin=0.3) if chart.x_is_yes_no else value_scale(xs, steps=8)
    # A yes/no block is a round wide.
    return time_scale(xs, margin=0.5 if any(panel.is_yes_no for panel in chart.panels) else 0)


def _pen(look: Look, is_scatter: bool) -> Pen:
    symbol = list(SYMBOLS)[(look.shape or 0) % len(SYMBOLS)] if is_scatter or look.shape is not None else ""
    dash = look.dash % len(DASHES)
    return Pen(colour_at(look.colour), DASHES[dash], symbol, dash if is_scatter else 0)


def _key(chart: LineChart, legend: Sequence[tuple[str, Look]]) -> list[tuple[str, Pen]]:
    return [(label, _pen(look, chart.is_scatter)) for label, look in legend]


def _plot(
    chart: LineChart, panel: Panel, points: list[Sequence[Point]], x: Scale, stops: Mapping[float, int], most: int
) -> Plot:
    lines, y = list(zip(panel.lines, points, strict=True)), None
    if panel.is_yes_no and not chart.is_scatter:
        traces, size = [_yes_no_row(line, own, x, most) for line, own in lines], "rows"
    else:
        size = "low" if panel.is_yes_no else "tall" if len(chart.panels) == 1 or len(lines) > 4 else "medium"
        values = {value for own in points for _x, value in own if value is not None} | set(panel.reach)
        y = yes_no_scale() if panel.is_yes_no else value_scale(values, steps=6 if size == "tall" else 4)
        if chart.is_scatter:
            traces = [Trace(line.label, _pen(line.look, True), symbols=_placed(own, x, y)) for line, own in lines]
        else:
            traces = [_joined(line, keeping_peaks(own, most), x, y, len(lines) == 1) for line, own in lines]
    readings = {
        "range": [y.low, y.high] if y else None,
        "words": [_("No"), _("Yes")] if panel.is_yes_no else None,
        "lines": [_readings(own, stops) for own in points],
    }
    return Plot(panel.title, _key(chart, panel.legend), y, traces, size, _json(readings))


def _placed(points: Sequence[Point], x: Scale, y: Scale) -> list[tuple[float, float]]:
    return [(100 * x.across(at) / SIZE, 100 * y.down(value) / SIZE) for at, value in points if value is not None]


def _joined(line: Line, points: Sequence[Point], x: Scale, y: Scale, is_alone: bool) -> Trace:
    pen, path, area = _pen(line.look, False), "", ""
    dotted: list[Point] = []
    for is_gap, group in groupby(points, lambda point: point[1] is None):
        if is_gap:
            continue
        run = list(group)
        corners = " ".join([f"{x.across(at)},{y.down(value)}" for at, value in run if value is not None])
        path += f"M{corners}"
        if is_alone and y.low <= 0 <= y.high:
            area += f"M{corners}V{y.down(0)}H{x.across(run[0][0])}z"
        if len(run) == 1:  # A point between two gaps would be invisible.
            dotted += run
    if line.look.shape is not None:
        step = len(points) // SYMBOLS_ON_A_LINE + 1
        dotted += points[line.look.shape * 3 * step // len(SYMBOLS) % step :: step]  # Each line in its own places.
    return Trace(line.label, pen, path, _placed(evenly(dotted, 4 * SYMBOLS_ON_A_LINE), x, y), area)


def _yes_no_row(line: Line, points: Sequence[Point], x: Scale, most: int) -> Trace:
    """Yes is a block and no is a thin line, so that many yes/no series never hide each other."""
    known = _spans([at for at, value in points if value is not None], x, most)
    yes = _spans([at for at, value in points if value], x, most)
    return Trace(
        line.label,
        Pen(colour_at(line.look.colour)),
        "".join(f"M{left},{SIZE // 2}H{right}" for left, right in known),
        area="".join(f"M{left},200H{right}V800H{left}z" for left, right in yes),
    )


def _spans(rounds: list[float], x: Scale, most: int) -> list[tuple[int, int]]:
    """Neighbouring rounds are joined, and so are those too close for there to be at most `most` spans."""
    spans: list[tuple[int, int]] = []
    for at in rounds:
        left = x.across(at - 0.5)
        if spans and left - spans[-1][1] < SIZE / most:
            left = spans.pop()[0]
        spans.append((left, x.across(at + 0.5)))
    return spans


def _mark_row(row: MarkRow, x: Scale) -> Trace:
    places = sorted({x.across(at) for at in row.xs})
    pen = Pen(colour_at(row.colour), symbol=MARK_SYMBOLS[row.kind % len(MARK_SYMBOLS)])
    if any(right - left < CROWDED for left, right in pairwise(places)):
        return Trace(row.label, pen, "".join(f"M{place},250v500" for place in places))
    return Trace(row.label, pen, symbols=[(100 * place / SIZE, 50) for place in places])


def _readings(points: Sequence[Point], stops: Mapping[float, int]) -> list[tuple[int, float]]:
    """Each value after its stop's number. Against another series, a line may have several at one stop."""
    return [(stops[x], y) for x, y in points if y is not None and x in stops]


def _stops(chart: LineChart, stops: Mapping[float, int], scale: Scale) -> str:
    marked: dict[float, list[str]] = {}
    for row in chart.marks:
        for x, text in zip(row.xs, row.texts or [row.label] * len(row.xs), strict=True):
            marked.setdefault(x, []).append(text)
    words = dict(scale.ticks) if chart.x_is_yes_no else {}
    return _json([[words.get(x, x), round(scale.share(x), 4), *dict.fromkeys(marked.get(x, ()))] for x in stops])


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
