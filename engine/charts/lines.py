"""Panels of lines over one shared axis, with a strip of marks above them."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from engine.charts.style import COLOURS, DASHES, INK, house_style, new_figure
from engine.text import gettext as _
from engine.text import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SHAPES = "osD^vPX"
"""Seven, against eight colours, so that a pair of them is slow to come round again."""
MARK_SHAPES = "^XoshP"
NEUTRAL = "#8a8a8a"
MOST_GUIDES = 4
"""A kind of mark gets guide lines through the panels only while it is this rare."""
_TEXT_ROW, _LANE = 0.23, 0.24  # Inches.


@dataclass(frozen=True)
class Look:
    """Positions in COLOURS, DASHES and SHAPES."""

    colour: int | None = 0
    """None is a neutral colour, which stands for nothing."""
    dash: int = 0
    shape: int | None = None


@dataclass(frozen=True)
class Line:
    label: str
    xs: Sequence[float | None]
    ys: Sequence[float | None]
    """None is a gap."""
    look: Look = Look()


@dataclass(frozen=True)
class Panel:
    title: str
    lines: Sequence[Line]
    legend: Sequence[tuple[str, Look]] = ()
    is_yes_no: bool = False
    reach: Sequence[float] = ()
    """Values that its axis takes in, whether or not a line does."""


@dataclass(frozen=True)
class MarkRow:
    label: str
    xs: Sequence[float]
    kind: int
    """Rows of one kind share a shape."""
    colour: int | None
    texts: Sequence[str] = ()
    """What happened at each of `xs`, where that says more than the label."""


@dataclass(frozen=True)
class LineChart:
    x_label: str
    panels: Sequence[Panel]
    title: str = ""
    legend: Sequence[tuple[str, Look]] = ()
    """For looks that mean the same in every panel."""
    marks: Sequence[MarkRow] = ()
    dividers: Sequence[float] = ()
    """Upright lines through every panel."""
    is_scatter: bool = False
    """The shared axis is not time, so points are not joined."""
    x_is_yes_no: bool = False
    is_narrow: bool = False
    """For a phone."""

    @property
    def size(self) -> tuple[float, float]:
        """In inches."""
        above = [_heading_height(self, title, legend) for title, legend in _headings(self)]
        return 3.8 if self.is_narrow else 9, 0.65 + sum(_heights(self)) + sum(above)


@house_style()
def draw_lines(chart: LineChart) -> "Figure":
    figure = new_figure(*chart.size)
    heights = _heights(chart)
    top, *rest = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, panel in zip(rest, chart.panels, strict=True):
        if _has_lanes(chart, panel):
            _draw_lanes(axes, panel.lines)
        else:
            _draw_panel(axes, panel, chart)
        _draw_guides(axes, chart)
    _draw_marks(top, chart.marks, shapes_across=30 if chart.is_narrow else 80)
    for axes, (title, legend) in zip((top, *rest), _headings(chart), strict=True):
        _draw_heading(axes, title, legend, chart)
        axes.tick_params(labelsize=9 if chart.is_narrow else 10)
    _scale(rest[-1].xaxis, chart.x_is_yes_no, [x for panel in chart.panels for line in panel.lines for x in line.xs])
    rest[-1].xaxis.get_major_locator().set_params(nbins=4 if chart.is_narrow else 10)
    rest[-1].set_xlabel(_wrapped(chart, chart.x_label))
    return figure


# Room


def _has_lanes(chart: LineChart, panel: Panel) -> bool:
    return panel.is_yes_no and not chart.is_scatter


def _heights(chart: LineChart) -> list[float]:
    """Of the strip of marks, which may be empty, and of each panel."""
    return [_LANE * len(chart.marks) or 0.01, *(_panel_height(chart, panel) for panel in chart.panels)]


def _panel_height(chart: LineChart, panel: Panel) -> float:
    if panel.is_yes_no:
        return _LANE * len(panel.lines) + 0.1 if _has_lanes(chart, panel) else 0.8
    return 3.2 if len(chart.panels) == 1 else 2.4 if len(panel.lines) > 4 else 1.7


def _headings(chart: LineChart) -> list[tuple[str, Sequence[tuple[str, Look]]]]:
    return [(chart.title, chart.legend), *((panel.title, panel.legend) for panel in chart.panels)]


def _letters_across(chart: LineChart) -> int:
    return 30 if chart.is_narrow else 92


def _wrapped(chart: LineChart, text: str, room_for_key: int = 0) -> str:
    return textwrap.fill(text, int(_letters_across(chart) * (1 if room_for_key else 0.85)) - room_for_key)


def _legend_layout(chart: LineChart, legend: Sequence[tuple[str, Look]]) -> tuple[list[str], int]:
    """The labels, wrapped, and how many columns of them fit."""
    labels = [_wrapped(chart, label, room_for_key=5) for label, _look in legend]
    widest = max((len(label) for label in labels), default=0) + 7
    return labels, max(1, min(len(labels), _letters_across(chart) // widest))


def _heading_height(chart: LineChart, title: str, legend: Sequence[tuple[str, Look]]) -> float:
    labels, columns = _legend_layout(chart, legend)
    rows = math.ceil(sum(len(label.splitlines()) for label in labels) / columns)
    return 0.15 + _TEXT_ROW * (rows + len(_wrapped(chart, title).splitlines()))


# Drawing


def colour_at(position: int | None) -> str:
    return NEUTRAL if position is None else COLOURS[position % len(COLOURS)]


def _pen(look: Look, is_scatter: bool) -> dict[str, Any]:
    pen: dict[str, Any] = {
        "color": colour_at(look.colour),
        "marker": SHAPES[(look.shape or 0) % len(SHAPES)],
    }
    if is_scatter:
        # Points have no dashes to tell them apart, so their filling does.
        filling = ("full", "none", "left", "bottom")[look.dash % 4]
        return pen | {"linestyle": "none", "fillstyle": filling, "markersize": 6, "alpha": 0.8}
    return pen | {"linestyle": DASHES[look.dash % len(DASHES)], "linewidth": 1.6, "markersize": 4}


def _gapped(values: Sequence[float | None]) -> list[float]:
    return [math.nan if value is None else value for value in values]


def _dotted_points(line: Line) -> list[int]:
    """A point between two gaps would be invisible without a dot. A line with a shape shows it now and then."""
    padded = [None, *line.ys, None]
    alone = [at for at in range(len(line.ys)) if padded[at] is None and padded[at + 2] is None]
    if line.look.shape is None:
        return alone
    step = max(1, len(line.ys) // 8)
    return sorted({*alone, *range(line.look.shape % step, len(line.ys), step)})


def _draw_panel(axes: "Axes", panel: Panel, chart: LineChart) -> None:
    for line in panel.lines:
        dots = None if chart.is_scatter else _dotted_points(line)
        axes.plot(_gapped(line.xs), _gapped(line.ys), markevery=dots, **_pen(line.look, chart.is_scatter))
    if panel.reach:
        axes.update_datalim([(0, value) for value in panel.reach], updatex=False)
    _scale(axes.yaxis, panel.is_yes_no, [y for line in panel.lines for y in line.ys])


def _scale(axis: Any, is_yes_no: bool, values: Sequence[float | None]) -> None:
    from matplotlib.ticker import MaxNLocator

    known = {value for value in values if value is not None}
    if is_yes_no:
        axis.set_ticks([0, 1], [_("No"), _("Yes")])
        axis.axes.set(**{f"{axis.axis_name}lim": (-0.3, 1.3)})
        return
    is_whole = all(value == int(value) for value in known)
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=is_whole, min_n_ticks=1 if is_whole else 2))
    axis.set_major_formatter(lambda value, _position: tick_label(value))


def tick_label(value: float) -> str:
    if abs(value) >= 1e15:
        return f"{value:.3g}".replace("-", "−")
    size, suffix = next(((size, suffix) for size, suffix in ((1e9, "B"), (1e6, "M")) if abs(value) >= size), (1, ""))
    return f"{round(value / size, 9) + 0:,.10g}{suffix}".replace("-", "−")


def _name_rows(axes: "Axes", labels: Sequence[str]) -> None:
    axes.set_yticks(range(len(labels)), [shortened(label, 16) for label in labels])
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _draw_lanes(axes: "Axes", lines: Sequence[Line]) -> None:
    """Yes is a block and no is a hairline, so that many yes/no series never hide each other."""
    for row, line in enumerate(lines):
        colour = colour_at(line.look.colour)
        known = [(x, y) for x, y in zip(line.xs, line.ys, strict=True) if x is not None and y is not None]
        axes.broken_barh([(x - 0.5, 1) for x, _y in known], (row - 0.04, 0.08), color=colour, linewidth=0)
        axes.broken_barh([(x - 0.5, 1) for x, y in known if y], (row - 0.33, 0.66), color=colour, linewidth=0)
    axes.grid(False, axis="y")
    _name_rows(axes, [line.label for line in lines])


def _draw_marks(axes: "Axes", rows: Sequence[MarkRow], shapes_across: int) -> None:
    """A crowded row gets strokes, which stay apart where shapes would run together."""
    if not rows:
        axes.set_axis_off()
        return
    left, right = axes.get_xlim()
    for at, row in enumerate(rows):
        is_crowded = any(b - a < (right - left) / shapes_across for a, b in pairwise(sorted(row.xs)))
        colour = colour_at(row.colour)
        shape = "|" if is_crowded else MARK_SHAPES[row.kind % len(MARK_SHAPES)]
        axes.plot(row.xs, [at] * len(row.xs), linestyle="none", marker=shape, color=colour, markeredgewidth=1.3)
    _name_rows(axes, [row.label for row in rows])
    axes.tick_params(axis="x", length=0)
    axes.spines["bottom"].set_visible(False)


def guided_marks(chart: LineChart) -> list[MarkRow]:
    """The rows whose marks get guide lines through the panels."""
    rare = [row for row in chart.marks if len(row.xs) <= MOST_GUIDES]
    # With many rare kinds, as when games are overlaid, the guides would hide the lines.
    return rare if len(rare) <= MOST_GUIDES and not chart.is_scatter else []


def _draw_guides(axes: "Axes", chart: LineChart) -> None:
    for row in guided_marks(chart):
        for x in row.xs:
            axes.axvline(x, color=colour_at(row.colour), linewidth=0.8, alpha=0.3, zorder=1)
    for x in chart.dividers:
        axes.axvline(x, color=INK, linewidth=1.2, linestyle=(0, (4, 2)))


def _draw_heading(axes: "Axes", title: str, legend: Sequence[tuple[str, Look]], chart: LineChart) -> None:
    from matplotlib.lines import Line2D

    if not legend:
        axes.set_title(_wrapped(chart, title), fontsize=11)
        return
    labels, columns = _legend_layout(chart, legend)
    pens: list[dict[str, Any]] = [
        _pen(look, chart.is_scatter) | ({} if chart.is_scatter or look.shape is not None else {"marker": ""})
        for _label, look in legend
    ]
    box = axes.legend(
        handles=[Line2D([], [], label="-", **pen) for pen in pens],
        title=_wrapped(chart, title),
        title_fontproperties={"weight": "bold", "size": 11},
        fontsize=9.5,
        ncols=columns,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        alignment="left",
        borderpad=0,
        borderaxespad=0.3,
        labelspacing=0.35,
        columnspacing=1.2,
        handlelength=2.4,
        handletextpad=0.5,
    )
    # Set afterwards, since matplotlib drops a label that starts with an underscore.
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)
