"""The chart that is written without matplotlib."""

from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.lab.tally import Tally
from engine.lab.tally_svg import tally_svg

GAMES = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5000), st.integers(-(10**7), 10**7)), min_size=1)


def drawn(games, title="Games"):
    endings, turns, scores = np.array(games).T
    return ElementTree.fromstring(tally_svg(Tally.of(["win", "loss", "<&>"], endings, turns, scores * 1.0), title))


def points_of(shape):
    return [tuple(map(float, point.split(","))) for point in shape.get("points").split()]


def test_bars_are_as_long_as_their_fractions_and_text_stays_text():
    svg = drawn([(0, 5, 1), (1, 6, 0), (1, 7, 0), (1, 9, 0)], "<script>")
    win, loss, other = (points[2][0] - points[0][0] for points in map(points_of, svg.findall("{*}polygon")[:3]))
    assert (loss / win, other) == (pytest.approx(3, abs=0.01), 0)
    assert {"<script>", "<&>", "25%", "75%", "When games ended", "Scores"} <= {text.text for text in svg}


@settings(derandomize=True, deadline=None)
@given(GAMES)
def test_everything_lies_within_the_picture(games):
    svg = drawn(games)
    _left, _top, width, height = map(float, svg.get("viewBox").split())
    for shape in svg.findall("*[@points]"):
        assert all(0 <= x <= width and 0 <= y <= height for x, y in points_of(shape))
