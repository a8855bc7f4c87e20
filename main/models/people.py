"""How people come to be in a course."""

from django.conf import settings
from django.db import models

from main.models.courses import CourseSection


class Invitation(models.Model):
    """An existing account is never put in a course by someone else: it is invited, and accepts."""

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="invitations")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    section = models.ForeignKey(CourseSection, models.SET_NULL, null=True, related_name="+")
    as_faculty = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_invitation_to_a_course")]

    def __str__(self) -> str:
        return f"{self.user} to {self.course}"
