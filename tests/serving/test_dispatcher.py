import threading

import pytest
from django.urls import reverse

from main.serving import dispatcher
from main.web import lanes


def test_a_side_lane_begins_only_when_the_main_lane_has_nothing_to_do(monkeypatch):
    patient = lanes.FORECASTS._replace(gives_way_for=600)
    monkeypatch.setattr(dispatcher, "SIDE_LANES", [patient])
    queues, order, gate, forecast_done = dispatcher.Dispatcher(100), [], threading.Event(), threading.Event()
    queues.add(lambda: gate.wait(60) and order.append("first turn"))
    queues.add(lambda: order.append("forecast") or forecast_done.set(), patient, "someone")
    queues.add(lambda: order.append("later turn") or gate.set())
    assert forecast_done.wait(60)
    queues.shutdown()
    assert order == ["later turn", "first turn", "forecast"]


@pytest.mark.parametrize(
    ("name", "arguments", "lane"),
    [
        ("game", [1], lanes.MAIN),
        ("submit_turn", [1], lanes.MAIN),
        ("forecast", [1], lanes.FORECASTS),
        ("experiment", [1, 1], lanes.PROGRESS),
        ("debrief", [1], lanes.ANALYSIS),
        ("playtest_game", [1, 1], lanes.ANALYSIS),
        ("export_turns", [1], lanes.EXPORTS),
        ("graph_image", [1, "png"], lanes.PICTURES),
        ("class_chart", [1, "paths", "svg"], lanes.PICTURES),
        ("playtest_chart", [1, 1, "paths"], lanes.PICTURES),
    ],
)
def test_a_route_has_its_views_lane(name, arguments, lane):
    assert lanes.lane_of(reverse(name, args=arguments)) == lane
