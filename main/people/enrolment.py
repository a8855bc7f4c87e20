"""Putting people in a course and its sections."""

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction

from main.models import CourseSection


def default_section(course: Course) -> CourseSection:
    return CourseSection.objects.get(course=course, is_default=True)


@transaction.atomic
def enrol(user: User, section: CourseSection) -> None:
    """Make the user a member of the section's course, in this section and no other."""
    user.groups.add(section.course.group_id)
    user.sections.remove(*user.sections.filter(course=section.course_id))
    user.sections.add(section)
