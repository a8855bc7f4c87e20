"""Sections of a course, and the starting states that they offer."""

from typing import Any

from courseaffils.models import Course
from django.conf import settings
from django.contrib.auth.models import Group
from django.db import models, transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from main.models.games import State


class CourseSection(models.Model):
    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="sections")
    name = models.CharField(max_length=100)
    is_default = models.BooleanField(
        default=False, editable=False, help_text=_("It holds every student who is in no other section.")
    )
    students = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="sections")

    class Meta:
        ordering = ["-is_default", "name"]
        constraints = [
            models.UniqueConstraint(fields=["course", "name"], name="one_section_of_a_name"),
            models.UniqueConstraint(fields=["course"], condition=models.Q(is_default=True), name="one_default_section"),
        ]

    def __str__(self) -> str:
        return f"{self.course}: {self.name}"


class Offering(models.Model):
    """A starting state that a section's students may play."""

    section = models.ForeignKey(CourseSection, models.CASCADE, related_name="offerings")
    state = models.ForeignKey(
        State,
        models.CASCADE,
        related_name="offerings",
        limit_choices_to={"game": None},
        verbose_name=_("starting state"),
    )

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["section", "state"], name="one_offering_of_a_state")]

    def __str__(self) -> str:
        return str(self.state)


def course_groups(title: str) -> tuple[Group, Group]:
    """New groups for a course's members and its faculty. Faculty belong in both."""
    stem = f"{title[:120]} ({get_random_string(6)})"
    return Group.objects.create(name=f"{stem} members"), Group.objects.create(name=f"{stem} faculty")


@transaction.atomic
def create_course(title: str) -> Course:
    members, faculty = course_groups(title)
    return Course.objects.create(title=title, group=members, faculty_group=faculty)


def add_default_section(instance: Course, created: bool, raw: bool, **kwargs: Any) -> None:
    """Give a new course one section, which offers the shipped starting states."""
    if created and not raw:
        section = CourseSection.objects.create(course=instance, name=gettext("Everyone"), is_default=True)
        shipped = State.objects.filter(key__isnull=False, configuration__is_default=True).order_by("pk")
        Offering.objects.bulk_create(Offering(section=section, state=state) for state in shipped.only("pk"))
