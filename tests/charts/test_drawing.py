"""The charts that pages draw as inline SVG."""

import html
import json
import random
import re

import pytest
from django.template import engines
from django.urls import reverse

from engine.charts.lines import Line, LineChart, Look, MarkRow, Panel
from main.charts.drawing import draw
from main.charts.scales import value_scale
from main.charts.thinning import evenly, keeping_peaks
from main.debrief.what_if import branch
from tests.helpers import let_bot_play

pytestmark = pytest.mark.debrief


def markup(chart):
    source = '{% from "charts/line_chart.html" import line_chart %}{{ line_chart(drawing, "c", "A chart") }}'
    return engines["jinja2"].from_string(source).render({"drawing": draw(chart)})


def test_a_line_breaks_at_a_gap_and_a_lone_point_is_dotted():
    [plot] = draw(LineChart("Season", [Panel("Cash", [Line("Cash", range(5), [0, 50, 100, None, 25])])])).plots
    [trace] = plot.traces
    assert trace.path == "M0,1000 250,500 500,0M1000,750"
    assert trace.symbols == [(100, 75)]
    assert json.loads(plot.readings)["lines"] == [[[0, 0], [1, 50], [2, 100], [4, 25]]]


def test_yes_is_a_block_over_a_line_that_spans_the_known_rounds():
    panel = Panel("Illness", [Line("Ama", range(5), [None, 1, 1, 0, 1])], is_yes_no=True)
    [trace] = draw(LineChart("Season", [panel])).plots[0].traces
    assert trace.path == "M200,500H1000"
    assert re.findall(r"M(\d+),200H(\d+)", trace.area) == [("200", "600"), ("800", "1000")]


def test_points_against_a_series_are_not_joined_and_games_differ_by_more_than_colour():
    lines = [Line(name, [None, 0, 8, 8], [1, 0, 6, 3], Look(0, dash)) for dash, name in enumerate("AB")]
    first, second = draw(LineChart("Rain", [Panel("Maize", lines)], is_scatter=True)).plots[0].traces
    assert (first.path, first.symbols) == ("", [(0, 100), (100, 0), (100, 50)])
    assert first.pen.filling != second.pen.filling


@pytest.mark.parametrize(
    "values", [[], [0], [5], [-5], [0.001, 0.002], [0.1, 0.3], [-3, 7e8], [1e15, 1e15 + 1], [1e300, -1e300], [99, 100]]
)
def test_an_axis_holds_its_values_between_a_few_ticks(values):
    scale = value_scale(values, steps=4)
    assert all(0 <= scale.across(value) <= 1000 for value in values)
    assert 2 <= len({label for _tick, label in scale.ticks}) == len(scale.ticks) <= 6


def test_thinning_keeps_to_its_limit_with_the_ends_and_the_extremes():
    luck = random.Random(1)
    for _ in range(200):
        points = [(at, None if at % 9 == 8 else luck.random()) for at in range(luck.randint(1, 400))]
        most, values = luck.randint(5, 60), [y for _x, y in points if y is not None]
        for kept in (evenly(points, most), keeping_peaks(points, most)):
            assert len(kept) <= most
            assert (kept[0], kept[-1]) == (points[0], points[-1])
        assert {min(values), max(values)} <= {y for _x, y in kept}


@pytest.mark.parametrize("kind", ["lines", "yes/no", "points"])
def test_a_long_game_with_many_lines_has_a_bounded_size_and_says_so(kind):
    luck, rounds = random.Random(1), range(2000)
    most = 1 if kind == "yes/no" else 10**6
    lines = [Line(f"P{at}", rounds, [luck.randint(0, most) for _ in rounds], Look(at, at, at)) for at in range(96)]
    panel, marks = Panel("Health", lines, is_yes_no=kind == "yes/no"), [MarkRow("Drought", rounds, 0, 0)]
    drawn = markup(LineChart("Season", [panel], marks=marks, is_scatter=kind == "points"))
    assert len(drawn) < 300_000
    assert "some are left out" in drawn


def test_users_text_stays_text():
    name = "\"'><b>&"
    panel, marks = Panel(name, [Line(name, [0], [1])], [(name, Look())]), [MarkRow(name, [0], 0, 0, [name])]
    drawn = markup(LineChart(name, [panel], name, [(name, Look())], marks))
    assert "<b>" not in drawn
    assert json.loads(html.unescape(re.search(r'data-stops="([^"]*)"', drawn)[1])) == [[0, 0, name]]


def test_a_students_pages_hold_their_charts_and_ask_for_no_image(as_student, game):
    let_bot_play(game, "idle")
    game.offering.shows_yardstick = True
    game.offering.save()
    what_if = branch(game, 2)
    let_bot_play(what_if, "steward", turns=2)
    for route, shown, charts in (("graphs", game, 1), ("debrief", game, 3), ("compare", what_if, 2)):
        page = as_student.get(reverse(route, args=[shown.pk])).text
        assert page.count("<line-chart") == charts, route
        assert '<img src="/games/' not in page
