"""A student's own reports, graphs and debrief of a game that was played live."""

import pytest
from django.urls import reverse

from main.matches import clock, seating
from main.models import Assignment, Game, Reflection, State
from tests.helpers import csv_of, text_of
from tests.live.afterwards.playing import KINDS, play_until
from tests.matches.rooms import games, new_student, playing

pytestmark = pytest.mark.django_db


def pages_of(client, game):
    game.refresh_from_db()
    client.force_login(game.player)
    urls = {route: reverse(route, args=[game.pk]) for route in ("history", "graphs", "debrief")}
    urls |= {turn: reverse("report", args=[game.pk, turn]) for turn in {1, game.turn} if game.turn}
    pages = {name: client.get(url) for name, url in urls.items()}
    assert {name: page.status_code for name, page in pages.items()} == dict.fromkeys(pages, 200)
    return pages


def graphed_rounds(client, game):
    return [int(list(row.values())[1]) for row in csv_of(client.get(reverse("graph_csv", args=[game.pk])))]


@pytest.mark.parametrize("kind", ["lake", "pairs", "alone"])
def test_a_game_that_was_ended_early_has_only_the_rounds_that_the_student_sat_through(client, kind):
    room = playing(2, **KINDS[kind], pacing="host")
    present, absent = games(room)
    play_until(room, 1)
    late = seating.enter(room, new_student(room.course, "late"))
    play_until(room, 3, absent=[absent])
    clock.end(room)

    for game, numbers, stood_in in [(present, [1, 2, 3], []), (absent, [1, 2, 3], [2, 3]), (late, [2, 3], [])]:
        pages = pages_of(client, game)
        history, debrief = text_of(pages["history"]), text_of(pages["debrief"])
        name = game.configuration.engine.round_name
        assert [number for number in range(1, 6) if f"{name} {number}" in history] == numbers
        assert history.count("Played by a stand-in") == debrief.count("Played by a stand-in") == len(stood_in)
        assert graphed_rounds(client, game) == [numbers[0] - 1, *numbers]
        assert f"Report: {name} 3" in text_of(pages[game.turn])
        assert "See the debrief" in text_of(pages[game.turn])
        assert "not over" not in debrief
        assert ("y=lake_full&amp;y=fish" in pages["debrief"].text) == (kind == "lake")
        assert ("A bot had this seat until" in debrief) == (game == late)


@pytest.mark.parametrize("kind", KINDS)
def test_a_finished_game_has_a_debrief_in_every_seat_and_nothing_that_reuses_its_luck(client, kind):
    room = playing(2, **KINDS[kind], is_rehearsal=kind == "alone")
    play_until(room, 1000, absent=games(room)[:1])
    assignment = Assignment.objects.filter(section__course=room.course).first()
    Assignment.objects.update(shows_yardstick=True, luck_released=True)
    Game.objects.update(offering=assignment)
    for game in games(room):
        pages = pages_of(client, game)
        assert game.configuration.engine.endings[game.ending] in text_of(pages["debrief"])
        assert not any(reverse("what_if", args=[game.pk]) in page.text for page in pages.values())
        assert client.get(reverse("yardstick_chart", args=[game.pk])).status_code == 404
        refusal = client.post(reverse("what_if", args=[game.pk]), {"turn": 1, "remedy": 1}, follow=True)
        assert "played live has no what-ifs" in text_of(refusal)
        client.post(reverse("reflect", args=[game.pk]), {"text": "I trusted them."})
    assert (Game.objects.count(), Reflection.objects.count()) == (2, 2)


def test_a_game_that_ended_before_its_first_round_has_its_pages(client):
    for kind in ("lake", "pairs", "risk"):
        room = playing(1, **KINDS[kind])
        clock.end(room)
        pages_of(client, games(room)[0])


def test_a_seats_view_cannot_become_a_starting_state(client_of):
    room = playing(1, **KINDS["lake"])
    play_until(room, 1)
    turn, before = games(room)[0].states.get(turn=2), State.objects.starting().count()
    page = client_of(room.host).post(reverse("clone_state", args=[room.course_id, turn.pk]), follow=True)
    assert "holds only one seat’s view" in text_of(page)
    assert State.objects.starting().count() == before
