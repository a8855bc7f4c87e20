import threading
import time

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


def test_a_side_lane_that_has_worked_rests_while_the_main_lane_is_busy(monkeypatch):
    impatient = lanes.FORECASTS._replace(gives_way_for=0)
    monkeypatch.setattr(dispatcher, "SIDE_LANES", [impatient])
    monkeypatch.setattr(dispatcher, "SHARE_WHILE_BUSY", 1e-9)
    queues, gate, first, second = dispatcher.Dispatcher(100), threading.Event(), threading.Event(), threading.Event()
    queues.add(lambda: gate.wait(60))
    queues.add(lambda: sum(range(10**6)) and first.set(), impatient, "someone")
    queues.add(second.set, impatient, "someone else")
    assert first.wait(60)
    time.sleep(0.2)
    assert not second.is_set()
    gate.set()
    assert second.wait(60)
    queues.shutdown()


def test_a_request_waits_for_the_one_before_unless_that_is_slow(monkeypatch):
    monkeypatch.setattr(dispatcher, "HEAD_START_SECONDS", 600)
    queues, gate, second = dispatcher.Dispatcher(100), threading.Event(), threading.Event()
    queues.add(lambda: gate.wait(60))
    queues.add(second.set)
    assert not second.wait(0.2)
    gate.set()
    assert second.wait(60)
    queues.shutdown()

    monkeypatch.setattr(dispatcher, "HEAD_START_SECONDS", 0.01)
    queues, everyone = dispatcher.Dispatcher(100), threading.Barrier(lanes.MAIN.threads + 1)
    for _ in range(lanes.MAIN.threads):
        queues.add(lambda: everyone.wait(60))
    everyone.wait(60)
    queues.shutdown()


def test_requests_whose_browsers_have_left_do_not_fill_a_lane(monkeypatch):
    patient = lanes.FORECASTS._replace(gives_way_for=600)
    monkeypatch.setattr(dispatcher, "SIDE_LANES", [patient])
    queues, gate = dispatcher.Dispatcher(2), threading.Event()
    queues.add(lambda: gate.wait(60))
    queues.add(list, patient, "gone", is_wanted=lambda: False)
    queues.add(list, patient, "waiting")
    with pytest.raises(dispatcher.LaneIsFull):
        queues.add(list, patient, "one too many")
    gate.set()
    queues.shutdown()


@pytest.mark.parametrize(
    ("name", "arguments", "lane"),
    [
        ("game", [1], lanes.MAIN),
        ("submit_turn", [1], lanes.MAIN),
        ("forecast", [1], lanes.FORECASTS),
        ("experiment", [1, 1], lanes.PROGRESS),
        ("projector", [1, 1], lanes.PROGRESS),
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
