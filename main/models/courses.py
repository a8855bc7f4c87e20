"""Courses and their sections."""

from typing import Any

from courseaffils.models import Course
from django.conf import settings
from django.contrib.auth.models import Group, User
from django.db import models, transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from main.models.assignments import Assignment
from main.models.games import State
from main.models.json_field import ExactJSONField


def new_join_code() -> str:
    """Without the characters that look alike on a projector, or vowels to spell words with."""
    return get_random_string(8, "BCDFGHJKMNPQRSTVWXZ23456789")


class CourseSection(models.Model):
    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="sections")
    name = models.CharField(max_length=100)
    is_default = models.BooleanField(
        default=False, editable=False, help_text=_("It holds every student who is in no other section.")
    )
    students = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="sections")
    join_code = models.CharField(max_length=20, unique=True, default=new_join_code, editable=False)
    is_open_to_join = models.BooleanField(default=True, help_text=_("Whether students can join with its code."))
    # What rosters have called it, so that the next one finds it after it is renamed.
    roster_names = ExactJSONField(default=list, editable=False)

    class Meta:
        ordering = ["-is_default", "name"]
        constraints = [
            models.UniqueConstraint(fields=["course", "name"], name="one_section_of_a_name"),
            models.UniqueConstraint(fields=["course"], condition=models.Q(is_default=True), name="one_default_section"),
        ]

    def __str__(self) -> str:
        return f"{self.course}: {self.name}"


class CourseArchive(models.Model):
    """While a course has one, it is read-only. The Course itself is courseaffils', and takes no new field."""

    course = models.OneToOneField("courseaffils.Course", models.CASCADE, primary_key=True, related_name="archive")
    since = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.course)


def students_of(course: Course) -> models.QuerySet[User]:
    """Its members, less its faculty and assistants."""
    students: models.QuerySet[User] = course.students.exclude(assistantships__course=course)
    return students


def courses_taught_by(teacher: User) -> models.QuerySet[Course]:
    """It takes both groups, because courses can share a faculty group."""
    courses: models.QuerySet[Course] = Course.objects.filter(group__user=teacher, faculty_group__user=teacher)
    return courses


def section_of(user_id: int, course_id: int) -> CourseSection:
    """A student who was put in none is in the default one."""
    sections = CourseSection.objects.filter(models.Q(students=user_id) | models.Q(is_default=True), course=course_id)
    return sections.order_by("is_default", "pk")[0]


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
        shipped = State.objects.shipped().filter(configuration__is_default=True).order_by("pk")
        Assignment.objects.bulk_create(Assignment(section=section, state=state) for state in shipped.only("pk"))
