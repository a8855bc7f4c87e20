"""Work that the lab does in the background."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.games import new_seed


class Job(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="jobs")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=30)
    title = models.CharField(max_length=200)
    # With the seed, they are all that the work reads, so that running it again gives the same result.
    parameters = models.JSONField()
    seed = models.BigIntegerField(default=new_seed, editable=False)
    is_shared = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING)
    progress = models.FloatField(default=0)
    failure = models.TextField(blank=True)
    # Until the job is done, the result so far.
    result = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.RUNNING)
