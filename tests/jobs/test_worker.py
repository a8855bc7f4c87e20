"""Real workers and servers, which share the test's database."""

import subprocess
import sys
import time
from contextlib import suppress
from datetime import timedelta

import psutil
import pytest
from courseaffils.models import Course
from django.utils import timezone

from main.jobs import queue
from main.models import Job, PieceBatch
from main.models.job_kinds import KINDS
from tests.helpers import MANAGE, ROOT, environment, run, run_jobs, url_of_test_database
from tests.jobs.works import kinds, total_of

pytestmark = [
    pytest.mark.jobs,
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(sys.platform != "linux", reason="The test's kinds reach a job's process by forking."),
]
WITH_TEST_KINDS = [sys.executable, "-m", "tests.jobs.works"]


@pytest.fixture
def start(tmp_path, monkeypatch):
    for name, kind in kinds().items():
        monkeypatch.setitem(KINDS, name, kind)
    env = environment(tmp_path, DATABASE_URL=url_of_test_database())
    started = []

    def start(*arguments, command=WITH_TEST_KINDS):
        started.append(psutil.Popen([*command, *arguments], cwd=ROOT, env=env, stdout=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def until(condition):
    deadline = time.monotonic() + 120
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return answer


def now(job):
    job.refresh_from_db()
    return job


def ended(job):
    until(lambda: not now(job).is_active)
    return job


def have_ended(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_alive, processes))


def test_a_killed_workers_job_resumes_to_the_same_result(start, course, teacher, tmp_path):
    log = tmp_path / "played"
    job = queue.submit(course, teacher, "squares", "Long", {"pieces": 200, "pause": 0.03, "log": str(log)})
    worker = start("worker", "--workers", "2")
    until(lambda: now(job).progress > 0.1)
    family = worker.children(recursive=True)
    worker.kill()
    until(lambda: have_ended(family))
    assert family
    assert now(job).status == "running"
    assert job.seconds_left > 0

    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=1))
    start("worker", "--workers", "2")
    assert (ended(job).status, job.result) == ("done", total_of(200))
    assert log.read_text().split().count("10") == 1
    assert not PieceBatch.objects.exists()


def test_long_jobs_take_turns_with_a_crashing_job_and_another_courses(start, course, teacher, other_teacher):
    long_jobs = [queue.submit(course, teacher, "squares", "Long", {"pieces": 10**5, "pause": 0.02}) for _ in range(3)]
    worker = start("worker", "--workers", "2")
    until(lambda: all(now(job).result for job in long_jobs))
    other_course = Course.objects.get(group__user=other_teacher)
    short = queue.submit(other_course, other_teacher, "squares", "Short", {"pieces": 10})
    fatal = queue.submit(other_course, other_teacher, "squares", "Fatal", {"pieces": 10, "fatal": 3})
    assert (ended(short).status, short.result) == ("done", total_of(10))
    assert ended(fatal).status == "failed"
    assert "died 3 times" in fatal.failure

    reached = [now(job).progress for job in long_jobs]
    until(lambda: all(now(job).progress > before for job, before in zip(long_jobs, reached, strict=True)))
    cancelled, too_long, interrupted = long_jobs
    queue.cancel(cancelled)
    Job.objects.filter(pk=too_long.pk).update(seconds_used=too_long.seconds_allowed)
    assert "limit of 240 minutes" in ended(too_long).failure
    until(lambda: now(interrupted).status == "running" and len(worker.children()) == 1)

    family = worker.children(recursive=True)
    worker.terminate()
    assert worker.wait() == 0
    until(lambda: have_ended(family))
    assert (now(interrupted).status, interrupted.crashes, now(cancelled).status) == ("waiting", 0, "cancelled")


def test_one_process_runs_job_after_job_and_ends_when_none_comes(start, course, teacher):
    worker = start("worker")
    jobs = [ended(queue.submit(course, teacher, "process_id", "", {})) for _ in range(3)]
    assert len({job.result["pid"] for job in jobs}) == 1
    assert all(job.last_turn for job in jobs)
    until(lambda: not worker.children())
    assert ended(queue.submit(course, teacher, "process_id", "", {})).status == "done"


def test_only_jobs_of_its_kind_wait_for_one_that_is_compiling(start, course, teacher):
    start("worker")
    ended(queue.submit(course, teacher, "process_id", "", {}))
    first = queue.submit(course, teacher, "compiling", "", {})
    until(lambda: now(first).is_compiling)
    second, other = (queue.submit(course, teacher, kind, "", {}) for kind in ("compiling", "process_id"))
    assert ended(second).result["began"] > ended(first).result["ended"] > ended(other).last_turn.timestamp()


def test_two_workers_play_no_piece_twice(start, course, teacher, tmp_path):
    logs = [tmp_path / f"played-{number}" for number in range(2)]
    jobs = [queue.submit(course, teacher, "squares", "", {"pieces": 20, "pause": 0.05, "log": str(at)}) for at in logs]
    for _ in range(2):
        start("worker", "--workers", "1")
    assert [ended(job).result for job in jobs] == [total_of(20)] * 2
    assert [len(log.read_text().split()) for log in logs] == [20, 20]


def test_a_job_gives_the_same_result_over_dask(start, course, teacher, tmp_path):
    distributed = pytest.importorskip("distributed")
    parameters = {"engine": "dilemma", "games": 50}
    here = queue.submit(course, teacher, "simulation", "Here", parameters, seed=5)
    run_jobs()
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "worker_dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=False, **options) as cluster:
        there = queue.submit(course, teacher, "simulation", "There", parameters, seed=5)
        start("worker", "--scheduler", cluster.scheduler_address)
        assert (ended(there).failure, there.result) == ("", now(here).result)
        assert cluster.scheduler.n_tasks


def test_the_server_restarts_its_worker_and_leaves_none_behind(start):
    server = start("serve", "--port", "0", command=MANAGE)
    [first] = until(server.children)
    until(lambda: "worker" in first.cmdline())
    first.kill()
    [second] = until(lambda: [child for child in server.children() if child != first])
    until(lambda: second.nice() > server.nice())
    assert not any("numpy" in region.path for region in second.memory_maps())
    server.kill()
    until(lambda: have_ended([second]))


def test_a_worker_without_a_database_says_what_to_do(tmp_path):
    answer = run(tmp_path / "data", "worker")
    assert answer.returncode == 1
    assert "mvsim migrate" in answer.stderr
    assert "Traceback" not in answer.stderr
