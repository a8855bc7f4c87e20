"""Adds jobs to the queue, and takes them off it."""

import json
from datetime import timedelta
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from main.jobs import attempts, limits
from main.models import Job
from main.models.job_kinds import KINDS
from main.models.locks import lock_user


class Refused(Exception):
    """Its message is a sentence for the user."""


def submit(
    course: Course, owner: User, kind: str, title: str, parameters: dict[str, Any], seed: int | None = None
) -> Job:
    if kind not in KINDS:
        raise LookupError(f"No kind of job is called {kind}.")
    size = len(json.dumps(parameters, allow_nan=False))
    if size > limits.MOST_PARAMETER_BYTES:
        most = limits.MOST_PARAMETER_BYTES // limits.MEGABYTE
        raise Refused(_("This job's inputs take more than %(most)d MB. Make it smaller.") % {"most": most})
    quota = limits.FACULTY if course.is_true_faculty(owner) else limits.STUDENT
    job = Job(course=course, owner=owner, kind=kind, title=Truncator(title).chars(200), parameters=parameters)
    job.seconds_allowed = quota.seconds_a_job
    if seed is not None:
        job.seed = seed
    with transaction.atomic():
        # The lock keeps two requests at once from both taking the last place.
        lock_user(owner.pk)
        _check_quota(course, owner, quota)
        job.save()
    return job


def cancel(job: Job) -> None:
    """Its results so far are kept. A job that has ended stays as it is."""
    attempts.end(Job.objects.filter(pk=job.pk), Job.Status.CANCELLED)
    job.refresh_from_db()


def _check_quota(course: Course, owner: User, quota: limits.Quota) -> None:
    own = Job.objects.filter(course=course, owner=owner)
    if own.filter(status__in=attempts.ACTIVE).count() >= quota.active_jobs:
        message = _("You already have %(most)d jobs waiting or running. Wait for one to finish, or cancel one.")
        raise Refused(message % {"most": quota.active_jobs})
    if own.filter(created__gt=timezone.now() - timedelta(days=1)).count() >= quota.jobs_a_day:
        message = _("You have started %(most)d jobs in the last 24 hours, which is the limit. Try again later.")
        raise Refused(message % {"most": quota.jobs_a_day})
    if own.aggregate(stored=Sum("stored_bytes", default=0))["stored"] >= quota.stored_bytes:
        message = _("Your results in this course fill the %(most)d MB that you may keep. Delete some first.")
        raise Refused(message % {"most": quota.stored_bytes // limits.MEGABYTE})
    queued = Job.objects.filter(course=course, status__in=attempts.ACTIVE)
    if quota is limits.STUDENT and queued.count() >= limits.MOST_ACTIVE_IN_A_COURSE:
        raise Refused(_("This course's queue of jobs is full. Try again in a few minutes."))
