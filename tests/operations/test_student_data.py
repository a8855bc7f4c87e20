import json
from io import StringIO

import pytest
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Permission, User
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from main.access import current_state
from main.matches import seating
from main.models import CampusIdentity, Game, LmsPlatform, Reflection, RosterEntry
from tests.experiments.test_experiments import finished
from tests.helpers import begin, let_bot_play, run_jobs, text_of
from tests.tournaments import tournament_helpers

MARK = "quillon"


@pytest.fixture
def tournament(course, student, game, as_student, as_teacher, classmate, client_of, site_admin):
    """The student has left MARK wherever a student can leave something."""
    User.objects.filter(pk=student.pk).update(username=MARK, last_name=MARK, email=f"{MARK}@example.org")
    student.refresh_from_db()
    let_bot_play(game, "idle", turns=2)
    Game.objects.update(name=f"{MARK}’s farm")
    Reflection.objects.create(game=game, text=f"I, {MARK}, fished.")
    game.offering.exceptions.create(student=student, attempts=3, note=f"{MARK} was ill")
    game.offering.marks.create(student=student, points=7, comment=f"Say more, {MARK}")
    game.offering.overrides.create(student=student, share=0.9, note=f"Agreed with {MARK}")
    RosterEntry.objects.create(course=course, user=student, username=MARK, identifiers=[["ID", f"{MARK}-7"]])
    room = seating.new_room(site_admin, course, game.starting_state)
    room.save()
    seating.enter(room, student)
    identity = CampusIdentity.objects.create(user=student, name=f"{MARK}9")
    platform = LmsPlatform.objects.create(name="Moodle")
    in_lms = platform.identities.create(user=student, subject=f"{MARK}3")
    platform.courses.create(course=course).members.create(identity=in_lms, role="student")
    for row in (student, identity):
        LogEntry.objects.log_actions(site_admin.pk, [row], CHANGE)
    for typed in (MARK, student.email.upper()):
        Client().post(reverse("login"), {"username": typed, "password": "wrong"})
    tournament = tournament_helpers.set_up(as_teacher, course, house_bots=["defector"])
    tournament_helpers.send_entry(as_student, tournament, f"{MARK} on trial", button="try")
    run_jobs()
    tournament_helpers.send_entry(as_student, tournament, f"{MARK} bot")
    tournament_helpers.send_entry(client_of(classmate), tournament, "Rival")
    tournament_helpers.play(as_teacher, tournament)
    course.tournaments.update(shown="real_names")
    return tournament


def tables_with_mark():
    return {model.__name__ for model in apps.get_models() if MARK in str(list(model.objects.values())).lower()}


def exported(username):
    call_command("export_student", username, stdout=(out := StringIO()))
    return out.getvalue()


def test_an_export_has_all_of_theirs_and_nothing_secret(tournament, student, course, as_student):
    cards = begin(student, course, "mod10-1/shuffled", seed=8_675_309_123_456)
    experiment = finished(as_student, course)
    text = exported(MARK)
    data = json.loads(text)
    assert (data["format"], data["format_version"], data["account"]["username"]) == ("mvsim-student", 1, MARK)
    farm, deal = data["games"]
    assert (farm["reflection"]["text"], len(farm["turns"])) == (f"I, {MARK}, fished.", 3)
    stored = current_state(cards).data
    assert deal["turns"][0]["view"] == cards.configuration.engine.view(stored, 0) != stored
    assert f"{MARK} bot" in [result["entry"]["name"] for result in data["tournament_results"]]
    assert data["jobs"][-1]["result"]["report"]["tables"]
    assert [name for name, part in data.items() if not part] == ["invitations"]
    for secret in (cards.seed, tournament.seed, experiment.seed, student.password, "Rival", "classmate"):
        assert str(secret) not in text


@pytest.mark.parametrize("way", ["command", "erase", "delete"])
def test_erasing_leaves_no_trace_and_keeps_the_classs_results(
    way, tournament, student, as_teacher, client_of, site_admin
):
    assert {"Job", "AccessAttempt", "LogEntry", "RosterEntry", "Reflection"} <= tables_with_mark()
    ranking = tournament.job.result
    if way == "command":
        call_command("erase_student", MARK, yes=True, stdout=StringIO())
    else:
        client_of(site_admin).post(reverse(f"admin:auth_user_{way}", args=[student.pk]), {"username": MARK})
    assert tables_with_mark() == set()
    assert str(student.pk) not in [session.get_decoded().get("_auth_user_id") for session in Session.objects.all()]
    tournament.job.refresh_from_db()
    assert tournament.job.result == ranking
    ids = [tournament.course_id, tournament.job_id]
    page = text_of(as_teacher.get(reverse("tournament_results", args=ids)))
    assert ("Erased entry 1" in page, "Erased entry 1 House bot" in page, "Rival" in page) == (True, False, True)
    assert as_teacher.get(reverse("tournament_match", args=[*ids, 1, 2])).status_code == 200


def test_erasing_needs_confirmation(student, teacher, client_of, site_admin, monkeypatch):
    client, url = client_of(site_admin), reverse("admin:auth_user_erase", args=[student.pk])
    assert url.encode() in client.get(reverse("admin:auth_user_change", args=[student.pk])).content
    assert "cannot be undone" in text_of(client.get(url))
    assert "nothing was erased" in text_of(client.post(url, {"username": "yes"}))
    monkeypatch.setattr("builtins.input", lambda _question: "y")
    for name, reason in {"student": "not confirmed", "teacher": "teaches", "STUDENT": "Did you mean student"}.items():
        with pytest.raises(CommandError, match=reason):
            call_command("erase_student", name, stdout=StringIO())
    assert User.objects.count() == 3


def test_only_a_superuser_exports_or_erases(student, teacher, as_teacher, client_of, site_admin):
    urls = [reverse(f"admin:auth_user_{verb}", args=[student.pk]) for verb in ("export", "erase")]
    assert [as_teacher.post(url).status_code for url in urls] == [302, 302]
    User.objects.filter(pk=teacher.pk).update(is_staff=True)
    teacher.user_permissions.set(Permission.objects.filter(codename__endswith="_user"))
    assert [as_teacher.post(url).status_code for url in urls] == [403, 403]
    assert client_of(site_admin).post(urls[0]).json()["account"]["last_name"] == "Mensah"
