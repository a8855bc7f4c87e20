from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from main.models import CourseArchive, Invitation
from main.models.courses import create_course
from main.operations.archiving import archive
from tests.helpers import form_of, let_bot_play, send_plan, text_of
from tests.security.test_access import ALLOWED, routes


def test_every_route_of_an_archived_course_refuses_a_change(course, game, as_student, as_teacher):
    archive(course)
    known = {"course_id": course.pk, "game_id": game.pk}
    refused = set()
    for route, parameters in routes():
        if known.keys().isdisjoint(parameters) or route in ("archive_course", "copy_course"):
            continue
        url = reverse(route, kwargs={name: known.get(name, 1) for name in parameters})
        with CaptureQueriesContext(connection) as queries:
            response = (as_student if ALLOWED[route] == {"student"} else as_teacher).post(url, {"turn": 0})
        assert not any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries), route
        if response.status_code != 405:
            assert (response.status_code, "This course is archived" in text_of(response)) == (403, True), route
            refused.add(route)
    assert {"submit_turn", "reflect", "apply_roster", "run_tournament", "new_experiment"} <= refused


def test_faculty_archive_read_and_reopen(course, game, as_student, as_teacher, client_of, other_teacher):
    let_bot_play(game, "idle", turns=1)
    plan, switch = form_of(as_student.get(game.get_absolute_url())), reverse("archive_course", args=[course.pk])
    assert "This course is archived" in text_of(as_teacher.post(switch, {"archived": "yes"}, follow=True))

    assert as_student.post(reverse("submit_turn", args=[game.pk]), plan).status_code == 403
    assert client_of(other_teacher).post(reverse("submit_turn", args=[game.pk]), plan).status_code == 404
    assert "No more turns can be played" in text_of(as_student.get(game.get_absolute_url()))
    assert as_student.get(reverse("report", args=[game.pk, 1])).status_code == 200
    assert b"student" in as_teacher.get(reverse("export_grades", args=[course.pk])).content

    as_teacher.post(switch, {"archived": "no"})
    assert send_plan(as_student, game).url == game.get_absolute_url()


def test_a_turn_asks_no_question_of_its_own_about_the_archive(game, as_student):
    plan = form_of(as_student.get(game.get_absolute_url()))
    with CaptureQueriesContext(connection) as queries:
        as_student.post(reverse("submit_turn", args=[game.pk]), plan)
    (only,) = [query["sql"] for query in queries if "coursearchive" in query["sql"]]
    assert 'FROM "main_game"' in only


def test_nobody_joins_an_archived_course(course, client_of):
    newcomer = User.objects.create_user("newcomer")
    invitation = Invitation.objects.create(course=course, user=newcomer)
    archive(course)
    assert Client().get(reverse("join_section", args=[course.sections.get().join_code])).status_code == 403
    client_of(newcomer).post(reverse("answer_invitation", args=[invitation.pk]), {"answer": "accept"})
    assert not newcomer.groups.exists()


def test_an_archived_course_is_out_of_the_way(course, student, as_student):
    archive(course)
    assert "You have no open course" in text_of(as_student.get("/"))
    student.groups.add((current := create_course("This term")).group)
    assert as_student.get("/").url == reverse("my_games", args=[current.pk])
    assert f"Archived courses (1) {course.title}" in text_of(as_student.get("/?all"))


def test_an_admin_archives_and_reopens(course, client_of, site_admin):
    client, url = client_of(site_admin), reverse("admin:courseaffils_course_changelist")
    client.post(url, {"action": "archive", "_selected_action": course.pk}, follow=True)
    assert course.title not in text_of(client.get(url, {"status": "open"}))
    assert course.title in text_of(client.get(url, {"status": "archived"}))
    client.post(url, {"action": "reopen", "_selected_action": course.pk})
    assert not CourseArchive.objects.exists()
