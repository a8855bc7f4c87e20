"""A sitting is one process's attempt at a job, and one task in django-tasks' queue.

A job that is put aside, or whose process dies, gets a new task. Every write names the task that it belongs to, so a
process that has lost its job can no longer change it.
"""

import logging
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django_tasks import task
from django_tasks_db.models import DBTaskResult

from main.jobs.limits import MOST_CRASHES
from main.models import Job, PieceBatch

logger = logging.getLogger(__name__)

ACTIVE = (Job.Status.WAITING, Job.Status.RUNNING)
SILENCE = timedelta(seconds=15)
"""After this long without a heartbeat, a job's worker is taken for dead."""


@task()
def sit(job_id: int, **options: Any) -> None:
    # Web requests enqueue this task, and must not load the lab.
    import_string("main.jobs.performing.perform")(job_id, **options)


def enqueue(job: Job) -> None:
    job.task_id = sit.enqueue(job.pk).id
    job.status = Job.Status.WAITING
    job.save(update_fields=["task_id", "status"])


def held(job: Job) -> QuerySet[Job]:
    """The job, if it is still in the same sitting."""
    return Job.objects.filter(pk=job.pk, task_id=job.task_id, status__in=ACTIVE)


@transaction.atomic
def claim(job: Job, worker_id: str) -> bool:
    """False if another worker was quicker."""
    if not held(job).filter(status=Job.Status.WAITING).update(status=Job.Status.RUNNING, heartbeat=timezone.now()):
        return False
    if not _task_of(job).exists():  # Someone has emptied the table of tasks.
        enqueue(job)
        held(job).update(status=Job.Status.RUNNING)
    _task_of(job).get().claim(worker_id)
    return True


def run(task_id: str, **options: Any) -> None:
    """Run a claimed task, unless its job has been cancelled since."""
    if claimed := DBTaskResult.objects.filter(pk=task_id).first():
        claimed.task.call(*claimed.args_kwargs["args"], task_id=claimed.pk, **options)


@transaction.atomic
def put_back(jobs: QuerySet[Job], crashed: bool = False) -> None:
    """Queue running jobs again, to resume from their saved pieces."""
    for job in jobs.filter(status=Job.Status.RUNNING).only("task_id", "crashes").select_for_update():
        crashes = job.crashes + crashed
        if crashes >= MOST_CRASHES:
            reason = _("Its process died %(times)d times at the same point, perhaps for lack of memory.")
            end(held(job), Job.Status.FAILED, failure=reason % {"times": crashes})
            continue
        held(job).update(crashes=crashes, is_compiling=False, seconds_left=None)
        _task_of(job).delete()
        enqueue(job)


@transaction.atomic
def end(jobs: QuerySet[Job], status: Job.Status, **fields: Any) -> None:
    for job in jobs.filter(status__in=ACTIVE).only("task_id").select_for_update():
        held(job).update(status=status, task_id=None, is_compiling=False, seconds_left=None, **fields)
        _task_of(job).delete()
        PieceBatch.objects.filter(job=job).delete()
        if status == Job.Status.FAILED:
            logger.warning("Job failed: job=%d reason=%r", job.pk, fields.get("failure"))


def recover() -> None:
    """Take back the jobs of dead workers, and drop the tasks of deleted jobs. It writes only if there are any."""
    silent = Job.objects.filter(status=Job.Status.RUNNING, heartbeat__lt=timezone.now() - SILENCE)
    if silent.exists():
        put_back(silent, crashed=True)
    wanted = Job.objects.filter(status__in=ACTIVE, task_id__isnull=False).values("task_id")
    strays = DBTaskResult.objects.filter(task_path=sit.module_path).exclude(pk__in=wanted)
    if strays.exists():
        strays.delete()


def _task_of(job: Job) -> "QuerySet[DBTaskResult[Any, Any]]":
    return DBTaskResult.objects.filter(pk=job.task_id) if job.task_id else DBTaskResult.objects.none()
