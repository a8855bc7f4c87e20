"""A long name without spaces stays inside a chart, and leaves it room."""

import pytest

from engine.charts.crowds import draw_paths
from engine.charts.style import new_figure
from engine.lab.histories import draw_ladder

LONG = "Wolfeschlegelsteinhausenbergerdorff" * 2


@pytest.mark.parametrize("inches", [4, 9])
def test_a_legend_of_names_fits_across(inches):
    figure, path = new_figure(inches, 4), {0: 0.0, 1: 1.0}
    draw_paths(figure.subplots(), [path], "Median", [(LONG[:20].upper(), path)] * 3)
    figure.draw_without_rendering()
    (legend,) = figure.legends
    assert 0 <= legend.get_window_extent().x0 < legend.get_window_extent().x1 <= figure.bbox.width


def test_a_ladder_shows_the_start_of_a_long_name():
    history = {"games": [0, 1], "mu": {LONG: [25, 26]}, "sigma": {LONG: [8, 7]}}
    ladder = draw_ladder("Ladder", [{"rank": 1, "bot": LONG, "mu": 26, "interval": [20, 32]}], history).axes[0]
    assert [label.get_text() for label in ladder.get_yticklabels()] == ["Wolfeschlegelsteinhausenberge…"]
