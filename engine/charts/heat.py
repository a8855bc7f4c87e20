"""A table of numbers as shaded cells. It draws on the axes that it is given, within `house_style`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.charts.style import INK, PAPER

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SHADES = ("#fbf1d9", "#e9b872", "#b9532a", "#4a1c10")
"""Ever darker, so that they read the same in grey."""
MOST_WRITTEN = 24
"""With more rows or columns than this, cells are too small for their numbers."""


def draw_heat_map(
    axes: "Axes",
    values: Sequence[Sequence[float | None]],
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    unit: str,
    spec: str = ".2f",
    limits: tuple[float, float] | None = None,
) -> None:
    """None leaves a cell empty. `spec` formats the numbers, and `limits` fixes the ends of the scale."""
    from matplotlib.colors import LinearSegmentedColormap, Normalize

    cells = [[math.nan if value is None else value for value in row] for row in values]
    scale = Normalize(*limits) if limits else Normalize()
    image = axes.imshow(cells, LinearSegmentedColormap.from_list("heat", SHADES), scale, aspect="auto")
    axes.figure.colorbar(image, ax=axes, label=unit, fraction=0.04, pad=0.02)

    size = max(len(rows), len(columns))
    label_size = 9 if size <= 40 else 360 / size
    axes.set_xticks(range(len(columns)), columns, rotation=45, ha="right", rotation_mode="anchor", fontsize=label_size)
    axes.set_yticks(range(len(rows)), rows, fontsize=label_size)
    axes.tick_params(length=0)
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    if size > MOST_WRITTEN:
        return
    for y, row in enumerate(values):
        for x, value in enumerate(row):
            if value is not None:
                colour = PAPER if scale(value) > 0.56 else INK
                written = format(value, spec)
                axes.text(x, y, written, ha="center", va="center", color=colour, size=9 if size <= 12 else 7.5)
