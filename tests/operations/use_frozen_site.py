"""Uses a site that came from a frozen database. It runs in `mvsim shell`, as that database is not the tests'."""

from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from main.debrief.replay import replay
from main.matches import seating
from main.models import Game, Job, Offering, Reflection, RosterEntry, State, Tournament
from tests.helpers import PASSWORD, form_of, let_bot_play, ordered_form_of, text_of
from tests.matches import rooms


def signed_in(username):
    client = Client(SERVER_NAME="localhost")
    assert client.post(reverse("login"), {"username": username, "password": PASSWORD}).status_code == 302
    return client


def read(client, route, *ids):
    response = client.get(reverse(route, args=ids), follow=True)
    assert response.status_code == 200, (route, ids)
    return text_of(response)


def offer_the_newer_village(teacher, student, course):
    offered, newer = Offering.objects.filter(section__course=course), State.objects.get(key="village-2/default")
    assert offered.filter(state__key="village-1/default").exists()
    if not offered.filter(state=newer).exists():
        terms = reverse("offer_state", args=[course, newer.pk])
        teacher.post(terms, dict(ordered_form_of(teacher.get(terms), None)) | form_of(teacher.get(terms)))
    started = student.post(reverse("start_game", args=[course, offered.get(state=newer).pk]), follow=True)
    assert "Kodjo" in text_of(started)
    assert Game.objects.latest("pk").configuration.engine_version == 2


def play_risk_together(course):
    """The release's events spoke only to the first seat. Its rows follow the file, as nobody has edited them."""
    room = seating.new_room(User.objects.get(username="teacher"), course, State.objects.get(key="risk-1/short"))
    room.start["variables"] |= {"owners": [0, 2] + [1] * 40, "armies": [1] * 42}
    room.save()
    for name in ("one", "two", "three"):
        seating.enter(room, rooms.new_student(course, name))
    seating.begin(room)
    games = rooms.games(room)
    for move in ("spread", "end_turn"):
        rooms.decide(games[0], {"move": move})
    notices = [[notice["name"] for notice in game.states.latest("turn").report["notices"]] for game in games]
    assert notices == [["A rival won"], ["You won"], ["A rival won"]]


def use():
    call_command("migrate", verbosity=0)
    student, teacher = signed_in("student"), signed_in("teacher")
    games, tournament = list(Game.objects.all()), Tournament.objects.get()
    course = tournament.course_id
    played = {(game.configuration.engine_key, game.configuration.engine_version) for game in games}
    assert played >= {("village", 1), ("dilemma", 1), ("mod10", 1), ("risk", 1)}

    for route in ("teach", "class_games", "class_statistics", "exports", "states", "events"):
        read(teacher, route, course)
    assert RosterEntry.objects.count() == 2
    assert "Zoë Mensah" in read(teacher, "people", course)
    assert "Olive branch" in read(student, "tournament_results", course, tournament.job_id)
    experiment = Job.objects.get(kind="experiment")
    assert experiment.title in read(student, "experiment", course, experiment.pk)
    assert Reflection.objects.get().text == "We should have fished more."

    for game in games:
        assert game.name in read(student, "my_games", course)
        read(student, "history", game.pk)
        read(student, "debrief" if game.finished else "game", game.pk)
        read(student, "report", game.pk, game.turn)
        if not game.finished:
            turn = game.turn
            let_bot_play(game, game.configuration.engine.ladder[1], turns=1)
            assert game.turn == turn + 1
        assert replay(game) is None
    offer_the_newer_village(teacher, student, course)
    play_risk_together(tournament.course)
    print(f"Used {len(games)} games.")
