"""Deletes what jobs have kept."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from main.jobs.queue import cancel
from main.models import Job

DISCARDED = "discarded"
"""In place of its kind, so that no page lists it."""


@transaction.atomic
def discard(job: Job) -> None:
    """An empty row stays for a day, or deleting would be a way round the daily quota."""
    cancel(job)
    job.files.all().delete()
    Job.objects.filter(pk=job.pk).update(
        kind=DISCARDED, title="", parameters={}, result={}, failure="", stored_bytes=0, is_shared=False
    )
    Job.objects.filter(kind=DISCARDED, created__lt=timezone.now() - timedelta(days=1)).delete()
