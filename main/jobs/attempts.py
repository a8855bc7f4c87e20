"""Moves jobs between waiting, running and ended. The Job table is the only queue.

Each time that a worker claims a job, it begins an attempt with a new id. Every write names its attempt, so a process
whose job was cancelled or given to another worker cannot change it.
"""

import logging
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from main.jobs.limits import MOST_CRASHES
from main.models import Job, PieceBatch

logger = logging.getLogger(__name__)

ACTIVE = (Job.Status.WAITING, Job.Status.RUNNING)
HEARTBEAT_TIMEOUT = timedelta(seconds=15)
"""After this long without a heartbeat, a job's worker is taken for dead."""
_BETWEEN_ATTEMPTS = {"attempt_id": None, "is_compiling": False, "seconds_left": None}


def if_current(job: Job) -> QuerySet[Job]:
    """The job's row while `job.attempt_id` is its running attempt, and no row afterwards."""
    return Job.objects.filter(pk=job.pk, attempt_id=job.attempt_id, status=Job.Status.RUNNING)


def claim(job: Job) -> bool:
    """Begin an attempt at a waiting job. False if another worker was quicker, or the job has ended."""
    attempt_id, waiting = uuid4(), Job.objects.filter(pk=job.pk, status=Job.Status.WAITING)
    if not waiting.update(status=Job.Status.RUNNING, attempt_id=attempt_id, heartbeat=timezone.now()):
        return False
    job.status, job.attempt_id = Job.Status.RUNNING, attempt_id
    return True


@transaction.atomic
def requeue(jobs: QuerySet[Job], crashed: bool = False) -> None:
    """Queue running jobs again, to resume from their saved pieces."""
    for job in jobs.filter(status=Job.Status.RUNNING).only("attempt_id", "crashes").select_for_update():
        crashes = job.crashes + crashed
        if crashes >= MOST_CRASHES:
            reason = _("Its process died %(times)d times at the same point, perhaps for lack of memory.")
            end(if_current(job), Job.Status.FAILED, failure=reason % {"times": crashes})
        else:
            if_current(job).update(status=Job.Status.WAITING, crashes=crashes, **_BETWEEN_ATTEMPTS)


@transaction.atomic
def end(jobs: QuerySet[Job], status: Job.Status, **fields: Any) -> None:
    """End those of the jobs that are waiting or running, and delete their saved pieces."""
    for job in jobs.filter(status__in=ACTIVE).only("pk").select_for_update():
        Job.objects.filter(pk=job.pk).update(status=status, **_BETWEEN_ATTEMPTS, **fields)
        PieceBatch.objects.filter(job=job).delete()
        if status == Job.Status.FAILED:
            logger.warning("Job failed: job=%d reason=%r", job.pk, fields.get("failure"))


def recover() -> None:
    """Queue the jobs of dead workers again. It writes only if there are any."""
    abandoned = Job.objects.filter(status=Job.Status.RUNNING, heartbeat__lt=timezone.now() - HEARTBEAT_TIMEOUT)
    if abandoned.exists():
        requeue(abandoned, crashed=True)
