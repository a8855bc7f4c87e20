"""matplotlib's constrained layout, made repeatable. Importing this loads matplotlib."""

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

DECIMALS = 9


class RepeatableLayout(ConstrainedLayoutEngine):
    """The solver's last digits depend on where its variables lie in memory, and an SVG's ids are hashes of them."""

    def execute(self, fig: Figure) -> None:
        super().execute(fig)
        for part in fig.subfigs:
            part.bbox_relative.set_points(part.bbox_relative.get_points().round(DECIMALS))
        for axes in fig.axes:
            if axes.get_in_layout():
                axes.set_position(Bbox(axes.get_position(original=True).get_points().round(DECIMALS)))
                axes.set_in_layout(True)  # Setting a position takes it out.
