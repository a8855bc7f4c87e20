"""What staff have put into a student's grade by hand. The rest is worked out from the games."""

from django.conf import settings
from django.db import models

from main.models.assignments import LONGEST_NOTE, Assignment

LONGEST_COMMENT = 5000


class ByHand(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="%(class)ss")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="%(class)ss")
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    made = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["assignment", "student"], name="one_%(class)s_for_a_student")]

    def __str__(self) -> str:
        return f"{self.assignment}: {self.student}"


class Mark(ByHand):
    """A marker's verdict on a student's reflection."""

    OUT_OF = 10

    points = models.FloatField(null=True, blank=True)
    comment = models.TextField(blank=True, max_length=LONGEST_COMMENT)
    # A digest of the answers that the marker had before them, which tells whether those have changed since.
    version_read = models.CharField(max_length=16, blank=True)


class Override(ByHand):
    """A grade that replaces the rule's."""

    # From 0 to 1, so that it holds when the assignment's points change.
    share = models.FloatField()
    note = models.CharField(max_length=LONGEST_NOTE, blank=True)
