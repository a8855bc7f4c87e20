"""The board and the standings, drawn with matplotlib. Only plotting imports this module."""

from collections.abc import Mapping, Sequence
from functools import partial

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from engine.charts.style import DASHES, INK, MUTED, PAPER, encode, house_style, new_figure
from engine.risk.atlas import HEIGHT, REGIONS, SEA_ROUTES, WIDTH
from engine.risk.board import Board, Standing
from engine.units import quantity

_PAINTS = ("#c4452f", "#2f6fb0", "#3f8a45", "#d9a514", "#d877ad", "#3a3633")
_LETTERING = ("white", "white", "white", INK, INK, "white")
_SHAPES = ("o", "s", "D", "h", "p", "8")
"""Colour alone never tells two players apart."""
_SEA = "#e3eef0"


@house_style()
def plot_board(board: Board) -> Figure:
    figure = _shown_in_notebooks(new_figure(11, 6.9))
    axes = figure.subplots()
    axes.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0), aspect="equal", xticks=[], yticks=[], facecolor=_SEA)
    axes.spines[:].set_visible(False)
    for route in SEA_ROUTES:
        for line in route.lines:
            axes.plot(*zip(*line, strict=True), color=MUTED, linestyle="dotted", linewidth=1.2, zorder=0)
    for region, owner, armies in zip(REGIONS.values(), board.owners, board.garrisons, strict=True):
        for ring in (region.outline, *region.islands):
            axes.add_patch(Polygon(ring, facecolor=(_PAINTS[owner], 0.45), edgecolor=INK, linewidth=0.6))
        axes.add_line(_counter(owner, 18 if armies < 100 else 24, *region.label))
        axes.text(*region.label, str(armies), color=_LETTERING[owner], size=9, weight="bold", ha="center", va="center")
    labels = [
        f"{colour.capitalize()}: {row.territories} held, {quantity(row.armies, 'armies')}"
        if row.armies
        else f"{colour.title()}: out"
        for colour, row in board.standings().items()
    ]
    counters = [_counter(seat, 12) for seat in range(board.players)]
    figure.legend(counters, labels, loc="outside lower center", ncols=board.players if board.players < 5 else 3)
    return figure


@house_style()
def plot_standings(history: Sequence[Mapping[str, Standing]]) -> Figure:
    figure = _shown_in_notebooks(new_figure(9, 7.5))
    panels = figure.subplots(3, sharex=True)
    for field, axes in enumerate(panels):
        for seat, colour in enumerate(history[0]):
            axes.plot(
                [standings[colour][field] for standings in history],
                label=colour.capitalize(),
                color=_PAINTS[seat],
                linestyle=DASHES[seat % len(DASHES)],
                marker=_SHAPES[seat],
                markevery=[len(history) - 1],
                clip_on=False,
            )
        axes.set(title=("Territories", "Armies", "Reinforcements a turn")[field], ylim=(0, None))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    panels[-1].set(xlabel="Turns, counting every player’s", xlim=(0, max(1, len(history) - 1)))
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(handles=panels[0].get_lines(), loc="outside lower center", ncols=len(history[0]))
    return figure


def _counter(seat: int, size: float, x: float = 0, y: float = 0) -> Line2D:
    shape = _SHAPES[seat]
    size *= {"s": 0.85, "D": 0.85, "p": 1.15, "h": 1.1}.get(shape, 1)
    return Line2D([x], [y], linestyle="", marker=shape, markersize=size, color=_PAINTS[seat], markeredgecolor=PAPER)


def _shown_in_notebooks(figure: Figure) -> Figure:
    """A notebook that has not imported pyplot would show only the figure's name."""
    vars(figure)["_repr_png_"] = partial(encode, figure, "png")
    return figure
