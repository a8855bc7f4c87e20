"""Work that the lab does in the background."""

from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.games import new_seed
from main.models.job_kinds import KINDS
from main.models.json_field import ExactJSONField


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
    parameters = ExactJSONField()
    seed = models.BigIntegerField(default=new_seed, editable=False)
    is_shared = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING)
    progress = models.FloatField(default=0)
    failure = models.TextField(blank=True)
    # Until the job is done, the result so far.
    result = ExactJSONField(default=dict)
    stored_bytes = models.BigIntegerField(default=0)
    is_compiling = models.BooleanField(default=False)
    seconds_left = models.FloatField(null=True, blank=True)

    # New each time that a worker claims the job. Only the process that runs this attempt may write to the job.
    attempt_id = models.UUIDField(null=True, editable=False)
    heartbeat = models.DateTimeField(null=True, editable=False)
    last_turn = models.DateTimeField(null=True, editable=False, db_index=True)
    seconds_used = models.FloatField(default=0)
    seconds_allowed = models.FloatField(default=10 * 60)
    # Since it last saved a piece.
    crashes = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["status"])]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse(KINDS[self.kind].route, args=[self.course_id, self.pk])

    @property
    def task_id(self) -> UUID | None:
        """The released name of `attempt_id`."""
        return self.attempt_id

    @property
    def is_active(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.RUNNING)

    @property
    def is_overdue(self) -> bool:
        """Whether it has been left so long that there may be no worker."""
        lately = timezone.now() - timedelta(seconds=30)
        return self.is_active and self.created < lately and not Job.objects.filter(last_turn__gt=lately).exists()

    def may_be_cancelled_by(self, user: User) -> bool:
        return self.owner_id == user.pk or bool(self.course.is_true_faculty(user))


class PieceBatch(models.Model):
    """The results of some consecutive pieces of an unfinished job, as compressed lines of JSON."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="batches")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Batch {self.pk} of job {self.job_id}"


class JobFile(models.Model):
    """A chart or download. It is in the database so that a worker needs no folder in common with the site."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="files")
    name = models.CharField(max_length=100)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "name"], name="one_job_file_of_a_name")]

    def __str__(self) -> str:
        return self.name
