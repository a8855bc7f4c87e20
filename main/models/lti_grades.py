"""Grades on their way to an LMS's gradebook."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.assignments import Assignment
from main.models.lti import LONGEST_ID, LONGEST_URL, LmsCourse, LmsMember


class Timing(models.TextChoices):
    RELEASED = "released", _("When I release them")
    CHANGES = "changes", _("As they change")
    NEVER = "never", _("Do not send them")


class LmsAssignmentQuerySet(models.QuerySet["LmsAssignment"]):
    def sending(self) -> Self:
        """Those whose grades may go now."""
        is_time = Q(timing=Timing.CHANGES) | Q(timing=Timing.RELEASED, assignment__grades_released__isnull=False)
        return self.filter(is_time, lms_course__course__archive=None).exclude(assignment__rule={})

    def failing(self) -> Self:
        faults = LmsScore.objects.filter(column__lms_assignment=OuterRef("pk"), column__is_gone=False).exclude(fault="")
        return self.sending().filter(~Q(fault="") | Exists(faults)).select_related("assignment__state")


class LmsAssignment(models.Model):
    """Whether, when and with what success an assignment's grades are sent."""

    lms_course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="assignments")
    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="lms")
    timing = models.CharField(max_length=10, choices=Timing, default=Timing.RELEASED)
    # Faculty have asked for a column to be made, if the LMS has none.
    wants_column = models.BooleanField(default=False)

    # The grades are compared with the outbox from time to time. The stamp tells whether they may have changed.
    stamp = models.CharField(max_length=64, blank=True)
    changed = models.DateTimeField(default=timezone.now)
    checked = models.DateTimeField(null=True)
    check_due = models.DateTimeField(default=timezone.now, db_index=True)
    # Raised by each check, so that a slow one cannot store its grades over those of a later one.
    revision = models.PositiveIntegerField(default=0)

    # What holds up all of its grades.
    fault = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)
    paused_until = models.DateTimeField(default=timezone.now)

    objects = LmsAssignmentQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.assignment)


class LmsColumn(models.Model):
    """A line item. An assignment that is linked twice has two."""

    lms_assignment = models.ForeignKey(LmsAssignment, models.CASCADE, related_name="columns")
    url = models.CharField(max_length=LONGEST_URL, db_index=True)
    link_id = models.CharField(max_length=LONGEST_ID, blank=True)
    # The LMS no longer knows it. What was delivered is remembered, in case it is restored.
    is_gone = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.url


class LmsScore(models.Model):
    """The outbox. A student has one row for a column, so a newer grade replaces an older one that still waits."""

    column = models.ForeignKey(LmsColumn, models.CASCADE, related_name="scores")
    member = models.ForeignKey(LmsMember, models.CASCADE, related_name="scores")
    # What the LMS should have. Without points, nothing is sent.
    points = models.FloatField(null=True)
    out_of = models.FloatField(null=True)
    due = models.DateTimeField(null=True, db_index=True)
    fault = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)
    # The timestamps of the last score that left, and of the last that the LMS accepted.
    tried = models.DateTimeField(null=True)
    delivered = models.DateTimeField(null=True)
    delivered_points = models.FloatField(null=True)
    delivered_out_of = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["column", "member"], name="one_lms_score")]

    def __str__(self) -> str:
        return f"Score {self.pk}"

    def has_delivered(self, points: float | None, out_of: float | None) -> bool:
        """A later try that got no answer may have arrived, so after one nothing is certain."""
        is_certain = self.delivered is not None and self.tried == self.delivered
        return is_certain and (points, out_of) == (self.delivered_points, self.delivered_out_of)


class LmsCopiedLink(models.Model):
    """What a link that was copied from another course has been found to mean in this one. Renaming cannot move it."""

    lms_course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="copied_links")
    kind = models.CharField(max_length=10)
    named_id = models.BigIntegerField()
    own_id = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lms_course", "kind", "named_id"], name="one_lms_copied_link")]

    def __str__(self) -> str:
        return f"{self.kind} {self.named_id} is {self.own_id}"
