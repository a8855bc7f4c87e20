from datetime import timedelta

import pytest
from django.utils import timezone

from main.jobs import limits
from main.models import Job, JobFile
from main.playtests import starting
from main.tournaments import running
from tests.experiments.test_experiments import send
from tests.helpers import address, run_jobs, text_of
from tests.tournaments.tournament_helpers import published_tournament, send_entry, set_up

pytestmark = pytest.mark.jobs


def test_deleting_a_test_play_frees_its_space(as_teacher, teacher, course, own_state):
    job = starting.start_playtest(course, teacher, own_state)
    job.files.create(name="chart", content=b"1")
    Job.objects.update(stored_bytes=limits.FACULTY.stored_bytes)
    assert "Delete some first" in text_of(send(as_teacher, course))
    assert address("delete_job", job) in as_teacher.get(job.get_absolute_url()).text

    assert "None yet" in text_of(as_teacher.post(address("delete_job", job), follow=True))
    assert not JobFile.objects.exists()
    assert as_teacher.get(job.get_absolute_url()).status_code == 404
    assert {as_teacher.post(address(route, job)).status_code for route in ("delete_job", "cancel_job")} == {404}
    assert send(as_teacher, course).status_code == 302


def test_a_deleted_job_counts_for_a_day_and_then_goes(as_student, course):
    send(as_student, course)
    job = Job.objects.get()
    as_student.post(address("delete_job", job))
    ended = {"course": course, "owner": job.owner, "kind": job.kind, "parameters": {}, "status": "done"}
    others = Job.objects.bulk_create(Job(**ended) for _ in range(limits.STUDENT.jobs_a_day - 1))
    assert "in the last 24 hours" in text_of(send(as_student, course))

    Job.objects.filter(pk=job.pk).update(created=timezone.now() - timedelta(hours=25))
    as_student.post(address("delete_job", others[0]))
    assert not Job.objects.filter(pk=job.pk).exists()


def test_only_the_latest_trials_are_kept(as_student, as_teacher, student, course, monkeypatch):
    monkeypatch.setattr(running, "TRIALS_KEPT", 2)
    tournament = set_up(as_teacher, course)
    pages = []
    for name in ("One", "Two", "Three"):
        pages.append(send_entry(as_student, tournament, name, button="try").url)
        run_jobs()
    assert [as_student.get(page).status_code for page in pages] == [404, 200, 200]
    as_student.post(address("delete_job", running.trials_of(tournament, student)[0]))
    assert [as_student.get(page).status_code for page in pages] == [404, 200, 404]


def test_the_run_that_grades_come_from_stays(as_teacher, teacher, course):
    tournament = published_tournament(teacher, course)
    first = tournament.job
    assert "Grades come from" in text_of(as_teacher.post(address("delete_job", first), follow=True))
    as_teacher.post(address("run_tournament", tournament))
    assert "Grades come from" in text_of(as_teacher.post(address("delete_job", first), follow=True))
    run_jobs()
    as_teacher.post(address("delete_job", first))
    assert as_teacher.get(first.get_absolute_url()).status_code == 404
