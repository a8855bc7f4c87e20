"""Jobs run in the test's own process."""

from datetime import timedelta

import numba
import pytest
from django.template import engines
from django.urls import reverse
from django.utils import timezone

from engine.lab import LabError
from main.jobs import attempts, limits, queue
from main.jobs.turns import in_fair_order
from main.models import Job, PieceBatch
from main.models.courses import create_course
from main.models.job_kinds import KINDS, Kind
from tests.helpers import run_jobs
from tests.jobs import works

pytestmark = pytest.mark.jobs


@pytest.fixture
def submit(course, student, monkeypatch):
    def submit(work=works.squares, owner=student, course=course, **parameters):
        monkeypatch.setattr(works, "work", work, raising=False)
        monkeypatch.setitem(KINDS, "test", Kind("tests.jobs.works.work", "cancel_job"))
        return queue.submit(course, owner, "test", "A <b>test</b>", parameters)

    return submit


def finished(job):
    run_jobs()
    job.refresh_from_db()
    return job


def shown(job, call="progress(job)"):
    template = '{% import "jobs/parts.html" as parts with context %}{{ parts.' + call + " }}"
    return engines["jinja2"].from_string(template).render({"job": job})


def test_a_report_is_kept_for_those_who_may_see_the_job(submit, as_student, as_teacher, classmate, client_of):
    job = finished(submit(works.simulation, engine="dilemma", games=10))
    assert (job.status, job.progress) == ("done", 1)
    assert job.stored_bytes > sum(len(file.content) for file in job.files.all())
    assert job.result["tables"][0]["title"] in shown(job, "stored_report(job, job.result)")
    address = reverse("job_file", args=[job.course_id, job.pk, "games.json"])
    assert as_student.get(address).json()["games"] == 10
    assert b"<svg" in as_teacher.get(address.replace(".json", ".svg")).content
    png = address.replace(".json", ".png")
    assert not job.files.filter(name="games.png").exists()
    assert as_student.get(png).content.startswith(b"\x89PNG")
    assert [client_of(classmate).get(one).status_code for one in (address, png)] == [404, 404]
    Job.objects.update(is_shared=True)
    assert client_of(classmate).get(address).status_code == 200


def test_a_png_that_a_job_kept_is_served_as_it_is(submit, as_student):
    job = submit(pieces=2)
    job.files.create(name="games.png", content=b"kept")
    kept, missing = (reverse("job_file", args=[job.course_id, job.pk, name]) for name in ("games.png", "other.png"))
    assert (as_student.get(kept).content, as_student.get(missing).status_code) == (b"kept", 404)


@pytest.mark.parametrize(
    ("error", "reason"), [(LabError("games: <too> many."), "games: &lt;too&gt; many."), (KeyError("secret"), "the log")]
)
def test_a_failure_shows_its_reason_and_no_more(submit, error, reason):
    def work(job, bench):
        works.squares(job, bench)
        raise error

    page = shown(finished(submit(work, pieces=4)))
    assert reason in page
    assert "secret" not in page
    assert not PieceBatch.objects.exists()


def test_a_process_that_has_lost_its_job_cannot_change_it(submit):
    def work(job, bench):
        queue.cancel(Job.objects.get())
        return {"late": True}

    job = finished(submit(work))
    assert (job.status, job.result) == ("cancelled", {})


def test_only_the_owner_and_faculty_cancel(submit, classmate, client_of, as_teacher):
    job = submit(pieces=2)
    Job.objects.update(is_shared=True)
    address = reverse("cancel_job", args=[job.course_id, job.pk])
    assert client_of(classmate).post(address).status_code == 404
    assert as_teacher.post(address).status_code == 302
    assert finished(job).status == "cancelled"


def test_the_status_says_when_a_kernel_is_compiling(submit):
    def work(job, bench):
        numba.njit(lambda: 1)()
        return {"page": shown(Job.objects.get())}

    job = finished(submit(work))
    assert "Compiling" in job.result["page"]
    assert not job.is_compiling


def test_the_status_says_when_there_is_no_worker(submit):
    job = submit(pieces=2)
    assert "No worker" not in shown(job)
    job.created -= timedelta(minutes=1)
    assert "No worker" in shown(job)


def test_a_student_has_a_smaller_quota_than_faculty(submit, teacher):
    for _ in range(limits.STUDENT.active_jobs):
        submit(pieces=2)
    with pytest.raises(queue.Refused, match="already have 2 jobs"):
        submit(pieces=2)
    for _ in range(limits.STUDENT.active_jobs + 1):
        submit(owner=teacher, pieces=2)
    run_jobs()
    Job.objects.update(stored_bytes=limits.STUDENT.stored_bytes)
    with pytest.raises(queue.Refused, match="50 MB"):
        submit(pieces=2)


def test_a_students_day_has_a_limit(submit, course, student):
    done = {"course": course, "owner": student, "parameters": {}, "status": "done"}
    Job.objects.bulk_create(Job(**done) for _ in range(limits.STUDENT.jobs_a_day))
    with pytest.raises(queue.Refused, match="24 hours"):
        submit(pieces=2)
    Job.objects.update(created=timezone.now() - timedelta(days=1))
    assert submit(pieces=2).is_active


def test_sizes_have_limits(submit):
    with pytest.raises(queue.Refused, match="5 MB"):
        submit(text="x" * limits.MOST_PARAMETER_BYTES)
    job = finished(submit(lambda job, bench: bench.attach("big.csv", bytes(limits.MOST_FILE_BYTES + 1))))
    assert "limit of 50 MB" in job.failure


def test_turns_go_round_courses_and_then_owners(submit, student, teacher):
    other = create_course("Other")
    for owner in (teacher, teacher, teacher, student):
        submit(owner=owner)
    submit(course=other)
    turns = []
    for _ in range(8):
        job = in_fair_order(Job.objects.all())[0]
        Job.objects.filter(pk=job.pk).update(last_turn=timezone.now())
        turns.append("other" if job.course == other else job.owner.username)
    assert turns == ["teacher", "other", "student", "other"] * 2


def test_a_job_is_claimed_once_and_an_earlier_attempt_cannot_end_it(submit):
    first = submit(pieces=2)
    second = Job.objects.get()
    assert attempts.claim(first)
    assert not attempts.claim(second)
    attempts.requeue(attempts.if_current(first))
    assert attempts.claim(second)
    attempts.end(attempts.if_current(first), Job.Status.FAILED)
    assert attempts.if_current(second).exists()


def test_a_job_that_keeps_killing_its_worker_is_given_up(submit):
    job = submit(pieces=2)
    for _ in range(limits.MOST_CRASHES):
        assert attempts.claim(job)
        Job.objects.update(heartbeat=timezone.now() - 2 * attempts.HEARTBEAT_TIMEOUT)
        attempts.recover()
        job.refresh_from_db()
    assert job.status == "failed"
