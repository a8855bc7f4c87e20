"""What the projector and the instructor's view show."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main import demo
from main.demo import room as demo_room
from main.live.overview import Overview
from main.live.room_chart import room_chart
from main.matches import clock, seating
from main.models import ChatLine, Room
from main.operations.archiving import archive
from tests.helpers import text_of
from tests.live.hosting import controls_on, page_of, press
from tests.matches.rooms import decide, games, lobby, new_student, playing

pytestmark = pytest.mark.django_db
PAIRS = {"key": "dilemma-1/default", "table_size": 2}


def test_the_projector_names_arrivals_and_then_nobody_unless_asked(client_of):
    room = lobby(3, has_chat=True, **PAIRS)
    host, url = client_of(room.host), page_of(room, "projector")
    assert text_of(host.get(url)).count("student-") == 3
    assert "student-" not in host.get(url + "?names=no").text
    begun = host.post(page_of(room, "control_room") + "?page=projector&names=yes", {"action": "begin"})
    assert begun.url == url

    press(host, room, "advance")
    game = next(one for one in games(room) if one.match.games.count() == 2)
    decide(game, {"move": "defect"})
    ChatLine.objects.create(match=game.match, game=game, text="<b>Trust me</b>")
    page = host.get(url)
    assert "1 of 3 have decided" in text_of(page)
    assert ("student-" in page.text, "Trust me" in page.text) == (False, False)
    assert game.player.username in host.get(url + "?names=yes").text
    assert "&lt;b&gt;Trust me" in host.get(page_of(room)).text


def test_the_instructor_sees_who_is_missing(client_of):
    room = playing(3, "village-2/shared-lake", pacing="host")
    host, (keen, slow, gone) = client_of(room.host), games(room)
    new_student(room.course, "truant")
    for _round in range(2):
        decide(keen), decide(slow)
        press(host, room, "advance")
    decide(keen)
    text = text_of(host.get(page_of(room)))
    assert "Season 3 of 12 1 of 2 have decided, and 1 is away" in text
    assert f"Yet to decide (1): {slow.player} Away, with a stand-in (1): {gone.player}" in text
    assert ("not in this room (1): truant" in text, text.count("A stand-in made 2 moves")) == (True, 1)


def test_the_chart_grows_by_each_round_that_closes():
    room = playing(4, **PAIRS)
    for moves in ("cooperate cooperate cooperate defect", "defect cooperate defect defect"):
        for game, move in zip(games(room), moves.split(), strict=True):
            decide(game, {"move": move})
    for game in games(room)[:2]:
        decide(game, {"move": "defect"})
    (panel,) = room_chart(Overview(room)).panels
    assert {line.label: dict(zip(line.xs, line.ys, strict=True)) for line in panel.lines} == {
        "Table 1": {1: 100, 2: 50, 3: 0},
        "Table 2": {1: 50, 2: 0},
        "Mean": {1: 75, 2: 25},
    }


def test_the_chart_marks_a_change_of_rule_on_the_lakes_whole_scale(client_of):
    room = playing(1, "village-2/shared-lake")
    decide(games(room)[0])
    clock.set_switches(room, {"commons_rule": "public"})
    chart = room_chart(Overview(room))
    assert chart.dividers == [1]
    decide(games(room)[0])
    catches = room_chart(Overview(room), "mean_catch")  # They were secret until the change.
    assert (catches.panels[0].lines[0].xs, catches.dividers) == ([2], [])
    axis = (
        client_of(room.host).get(page_of(room, "projector")).text.partition('class="chart-y"')[2].partition("</div>")[0]
    )
    assert ("<span>0</span>" in axis, "<span>100</span>" in axis) == (True, True)


def test_students_who_play_alone_are_charted_by_their_score():
    room = playing(2, "village-2/default", pacing="host")
    clock.advance(room, timezone.now())
    mean = room_chart(Overview(room)).panels[0].lines[-1]
    assert (mean.label, mean.ys[-1]) == ("Mean", pytest.approx(games(room)[0].score, abs=0.01))


def test_a_larger_class_takes_no_more_queries(client_of):
    def queries(room):
        host, counts = client_of(room.host), []
        for route in ("room", "projector"):
            host.get(url := page_of(room, route) + "?names=yes")
            Room.objects.update(heartbeat=timezone.now())
            with CaptureQueriesContext(connection) as made:
                host.get(url)
            counts.append(len(made))
        return counts

    small, large = lobby(2, **PAIRS), lobby(12, **PAIRS)
    assert queries(small) == queries(large)
    for room in (small, large):
        seating.begin(room)
        clock.advance(room, timezone.now())
        clock.pause(room)
    assert queries(small) == queries(large)


def test_a_refresh_leaves_a_message_for_the_page_that_it_is_meant_for(client_of):
    room = playing(2, **PAIRS)
    host = client_of(room.host)
    host.post(page_of(room, "control_room"), controls_on(host, room) | {"action": "advance"})
    assert "Turn 2" in text_of(host.get(page_of(room, "projector") + "?part"))
    assert "1 table has moved on" in text_of(host.get(page_of(room)))


def test_an_archived_room_can_be_read_but_not_changed(client_of):
    room = playing(2, **PAIRS)
    host = client_of(room.host)
    archive(room.course)
    assert host.post(page_of(room, "control_room"), {"action": "pause"}).status_code == 403
    assert "This course is archived" in text_of(host.get(page_of(room, "projector")))


def test_the_demo_has_the_lake_ready_to_rehearse(client_of):
    for _start in range(2):
        demo_room.install(course := demo.install())
    room = course.rooms.get()
    assert room.starting_state.key == "village-2/shared-lake"
    assert "Season 1 of 12" in press(client_of(room.host), room, "rehearse")


def test_students_who_play_alone_sit_at_no_table(client_of):
    room = playing(2, pacing="host", table_size=1)
    host, game = client_of(room.host), games(room)[0]
    assert "2 players have moved on" in press(host, room, "advance")
    addresses = [page_of(room), page_of(room, "projector") + "?names=yes", page_of(room, "room_debrief")]
    for text in (text_of(host.get(address)) for address in addresses):
        assert ("Player 2" in text, "Table 2" in text) == (True, False)
    assert "at table" not in text_of(client_of(game.player).get(reverse("debrief", args=[game.pk])))


def test_the_projectors_lobby_says_the_rule_and_leads_back_to_the_course(client_of):
    room = lobby(1, key="village-2/governed-lake", table_size=3)
    page = client_of(room.host).get(page_of(room, "projector"))
    assert "with wardens and fines." in text_of(page)
    assert f'href="{reverse("teach", args=[room.course_id])}"' in page.text
