"""Whom a room is for: its whole course, or one section."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from main.models import CourseSection, Room
from main.models.courses import students_of


def students_for(room: Room) -> QuerySet[User]:
    students = students_of(room.course)
    if room.section is None:
        return students
    if room.section.is_default:
        return students.exclude(sections__in=CourseSection.objects.filter(course=room.course_id, is_default=False))
    return students.filter(sections=room.section)


def outsiders(room: Room) -> QuerySet[User]:
    """The course's students and assistants whom the room is not for."""
    if room.section_id is None:
        return User.objects.none()
    students = students_of(room.course).exclude(pk__in=students_for(room))
    assistants = room.course.assistants.filter(has_all_sections=False).exclude(sections=room.section_id)
    return User.objects.filter(pk__in=students) | User.objects.filter(pk__in=assistants.values("user"))


def is_outsider(room: Room, user: User) -> bool:
    return outsiders(room).filter(pk=user.pk).exists()
