"""Who teaches a course."""

from courseaffils.models import Course
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.crypto import get_random_string


class LastTeacher(Exception):
    """The course would be left with nobody to run it."""


def teachers_of(course: Course) -> QuerySet[User]:
    """Those in both groups: a shared faculty group also holds people who have nothing to do with this course."""
    if course.faculty_group_id is None:
        return User.objects.none()
    return User.objects.filter(groups=course.group_id).filter(groups=course.faculty_group_id)


def own_faculty_group(course: Course) -> Group:
    """The course's faculty group, replaced first if it is missing or shared, so that a change reaches no other course.

    Call it in a transaction, where it also makes changes to one course's faculty wait their turn.
    """
    group: Group | None = Course.objects.select_for_update().get(pk=course.pk).faculty_group
    course.faculty_group = group
    if group and not Course.objects.filter(Q(group=group) | Q(faculty_group=group) & ~Q(pk=course.pk)).exists():
        return group
    group = Group.objects.create(name=f"{course.title[:120]} ({get_random_string(6)}) faculty")
    group.user_set.set(teachers_of(course))
    course.faculty_group = group
    course.save(update_fields=["faculty_group"])
    return group


@transaction.atomic
def add_teacher(course: Course, user: User) -> None:
    user.groups.add(own_faculty_group(course), course.group_id)
    user.sections.remove(*user.sections.filter(course=course))
    user.assistantships.filter(course=course).delete()


@transaction.atomic
def remove_teacher(course: Course, user: User) -> None:
    group = own_faculty_group(course)
    if not teachers_of(course).filter(is_active=True).exclude(pk=user.pk).exists():
        raise LastTeacher
    user.groups.remove(group, course.group_id)
    user.sections.remove(*user.sections.filter(course=course))
