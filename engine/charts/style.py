"""The look of every chart, and its encoding as an image."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, MUTED, GRID, PAPER = "#33261c", "#6b5a4b", "#e8dfcf", "#fffdf8"
COLOURS = ("#a8431f", "#1f6a8a", "#3f7d3a", "#b07a10", "#6d4c9f", "#33261c", "#c2558b", "#1b8a80")
DASHES = ("solid", "dashed", "dotted", "dashdot")
"""Colour alone never tells two lines apart."""
IMAGE_TYPES = {"png": "image/png", "svg": "image/svg+xml"}

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # Users' text may hold dollar signs.
    "font.size": 11,
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 12,
    "grid.color": GRID,
    "legend.frameon": False,
    "svg.fonttype": "none",  # The reader's fonts then show any script.
    "svg.hashsalt": "mvsim",
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}
_drawing = threading.RLock()


@contextmanager
def house_style() -> Iterator[None]:
    """Also a decorator. matplotlib's settings are global, so one thread draws at a time."""
    import matplotlib
    from cycler import cycler

    with _drawing, matplotlib.rc_context({**_SETTINGS, "axes.prop_cycle": cycler(color=COLOURS)}):
        yield


def new_figure(width: float = 9, height: float = 4.5) -> "Figure":
    """In inches. Call it, and draw on it, within `house_style`."""
    from matplotlib.figure import Figure

    from engine.charts.layout import RepeatableLayout

    return Figure(figsize=(width, height), layout=RepeatableLayout())


@house_style()
def encode(figure: "Figure", image_type: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=image_type, dpi=144, metadata={"Date": None} if image_type == "svg" else None)
    return buffer.getvalue()
