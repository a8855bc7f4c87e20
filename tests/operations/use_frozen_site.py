"""Uses a site that came from a frozen database. It runs in `mvsim shell`, as that database is not the tests'."""

import json
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from main.courses.copying import copy_course
from main.debrief.match_replay import replay_match
from main.debrief.replay import replay
from main.grading.grades import grades_of
from main.lti import outbox
from main.matches import seating
from main.models import Game, GameFindings, Job, LmsAssignment, LmsScore, Offering, Reflection, State, Tournament
from main.models.courses import section_of, students_of
from main.people.second_accounts import joined_names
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


def facts():
    """What a release made of its site, for later ones to agree with. Later ones may add to it, and change nothing."""
    graded = {}
    for assignment in Offering.objects.exclude(rule={}):
        grades, table, course = grades_of(assignment), assignment.terms_table(), assignment.section.course
        for student in students_of(course):
            terms, grade = table.of(section_of(student.pk, course.pk).pk, student.pk), grades[student.pk]
            graded[f"{assignment}: {student.username}"] = {
                "closes": terms.closes and terms.closes.isoformat(),
                "attempts": terms.attempts,
                "is_excused": terms.is_excused,
                "points": grade.points,
                "parts": [part.points for part in grade.parts],
            }
    rows = {model.__name__: model.objects.count() for model in apps.get_app_config("main").get_models()}
    return {"rows": rows, "graded": graded}


def check_facts(then):
    now = facts()
    assert {name: count for name, count in then["rows"].items() if now["rows"][name] < count} == {}
    assert now["graded"] == then["graded"]
    GameFindings.objects.all().delete()
    assert facts()["graded"] == then["graded"]


def use_graded_course(teacher):
    homework, ama, assistant = Offering.objects.get(title="Homework"), signed_in("ama"), signed_in("assistant")
    course, ids = homework.section.course, dict(User.objects.values_list("username", "pk"))
    for route in ("teach", "people", "gradebook", "rooms", "class_games", "lms"):
        read(teacher, route, course.pk)
    for route in ("edit_offering", "assignment_rule", "assignment_grades", "export_assignment", "lms_grades"):
        read(teacher, route, course.pk, homework.pk)
    assert [arm.name for arm in homework.arms] == ["A start", "With cash"]
    assert "Ill" in read(teacher, "assignment_exceptions", course.pk, homework.pk)
    assert "The site was down." in read(teacher, "student_grade", course.pk, homework.pk, ids["bo"])
    assert "Well argued." in read(ama, "my_grades", course.pk)
    assert "We bought nets." in read(assistant, "mark_reflection", course.pk, homework.pk, ids["ama"])
    assert assistant.get(reverse("student_grade", args=[course.pk, homework.pk, ids["bo"]])).status_code == 404
    assert joined_names(course)["bo-again"].username == "bo"

    fewer = Offering.objects.get(title="Fewer decisions")
    assert "Kodjo" in text_of(ama.post(reverse("start_game", args=[course.pk, fewer.pk]), follow=True))
    assert (fewer.deciders, fewer.games.get().user_input.is_default) == ({"school": "1"}, False)
    let_bot_play(homework.games.get(player=ids["chidi"]), "steward")
    assert [(game.finished, replay(game)) for game in homework.games.all()] == [(True, None)] * 3
    play_on_in_rooms(teacher, course)

    assert "Health 101" in read(teacher, "lms", course.pk)
    assert len(json.loads(ama.get(reverse("lti_keys")).content)["keys"]) == 2
    homework.overrides.create(student_id=ids["ama"], share=1)
    outbox.collect(LmsAssignment.objects.get())
    assert LmsScore.objects.get().points == 20
    copy = copy_course(course, User.objects.get(username="teacher"), "Next term")
    assert "Homework" in read(teacher, "teach", copy.pk)


def play_on_in_rooms(teacher, course):
    ended, under_way = course.rooms.order_by("pk")
    read(teacher, "room_debrief", course.pk, ended.pk)
    assert "Let us fish less." in read(teacher, "room_chat", course.pk, under_way.pk)
    # The first plan was waiting when the site was frozen.
    for game in rooms.games(under_way)[1:]:
        rooms.decide(game)
    assert [rooms.makers(game) for game in rooms.games(under_way)] == [["student", "student"]] * 3
    assert [replay_match(room.matches.get().pk) for room in (ended, under_way)] == [None, None]


def use(release):
    call_command("migrate", verbosity=0)
    # The first release had neither these facts nor a graded course.
    if is_graded := Path(release, "facts.json").exists():
        check_facts(json.loads(Path(release, "facts.json").read_bytes()))
    student, teacher = signed_in("student"), signed_in("teacher")
    tournament, count = Tournament.objects.get(), Game.objects.count()
    games, course = list(tournament.course.games.all()), tournament.course_id
    played = {(game.configuration.engine_key, game.configuration.engine_version) for game in games}
    assert played >= {("village", 1), ("dilemma", 1), ("mod10", 1), ("risk", 1)}

    for route in ("teach", "class_games", "class_statistics", "exports", "states", "events"):
        read(teacher, route, course)
    assert tournament.course.roster.count() == 2
    assert "Zoë Mensah" in read(teacher, "people", course)
    assert "Olive branch" in read(student, "tournament_results", course, tournament.job_id)
    experiment = Job.objects.get(kind="experiment")
    assert experiment.title in read(student, "experiment", course, experiment.pk)
    assert Reflection.objects.get(game__course=course).text == "We should have fished more."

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
    if is_graded:
        use_graded_course(teacher)
    print(f"Used {count} games.")
