"""Who assists in a course, and in which sections."""

from collections.abc import Iterable

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from main.models import Assistant, CourseSection
from main.people.enrolment import default_section, enrol
from main.people.faculty import own_faculty_group, teachers_of


def assistants_of(course: Course) -> QuerySet[Assistant]:
    assistants = Assistant.objects.filter(course=course, user__groups=course.group_id)
    return assistants.select_related("user").prefetch_related("sections").order_by("user__last_name", "user__username")


@transaction.atomic
def add_assistant(course: Course, user: User, sections: Iterable[CourseSection] | None = None) -> bool:
    """Make the user an assistant of these sections, or of all. False, with nothing changed, if they teach the course.

    The games that they played as a student are kept as they are, and count again if they go back to being one.
    """
    # Teaching another course that shares the faculty group must not make them faculty of this one.
    own_faculty_group(course)
    if teachers_of(course).filter(pk=user.pk).exists():
        return False
    user.groups.add(course.group_id)
    user.sections.remove(*user.sections.filter(course=course))
    user.invitations.filter(course=course, as_faculty=False).delete()
    scope = {"has_all_sections": sections is None}
    assistant, _is_new = Assistant.objects.update_or_create(course=course, user=user, defaults=scope)
    assistant.sections.set(sections or ())
    return True


@transaction.atomic
def remove_assistant(course: Course, user: User, stays_as_student: bool = False) -> bool:
    """False if they were not one. Their marks and exceptions stay."""
    if not Assistant.objects.filter(course=course, user=user).delete()[0]:
        return False
    if not stays_as_student:
        user.groups.remove(course.group_id)
    elif game := user.games.filter(course=course, is_practice=False).select_related("section").last():
        enrol(user, game.section)
    else:
        enrol(user, default_section(course))
    return True
