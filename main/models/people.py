"""How people come to be in a course."""

from typing import Self

from django.conf import settings
from django.db import models

from main.models.courses import CourseSection
from main.models.json_field import ExactJSONField


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def of_students(self) -> Self:
        return self.filter(as_faculty=False, as_assistant=False)

    def of_staff(self) -> Self:
        return self.exclude(as_faculty=False, as_assistant=False)


class Invitation(models.Model):
    """An existing account is never put in a course by someone else: it is invited, and accepts."""

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="invitations")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    section = models.ForeignKey(CourseSection, models.SET_NULL, null=True, related_name="+")
    as_faculty = models.BooleanField(default=False)
    as_assistant = models.BooleanField(default=False)
    # The ids of the sections that they are to assist in, unless that is all.
    assisted_sections = ExactJSONField(null=True, blank=True)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_invitation_to_a_course")]

    def __str__(self) -> str:
        return f"{self.user} to {self.course}"

    @property
    def is_for_staff(self) -> bool:
        return self.as_faculty or self.as_assistant


class Assistant(models.Model):
    """A teaching assistant: a member of the course who is neither a student nor faculty."""

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="assistants")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="assistantships")
    # A field of its own, so that deleting an assistant's last section does not give them the whole course.
    has_all_sections = models.BooleanField(default=True)
    sections = models.ManyToManyField(CourseSection, blank=True, related_name="assistants")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "user"], name="one_assistantship_of_a_course")]

    def __str__(self) -> str:
        return f"{self.user} in {self.course}"
