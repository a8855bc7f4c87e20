"""Listing, admitting, moving and removing a course's students."""

import unicodedata
from collections.abc import Collection

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction

from main.models import CourseSection, Game, Invitation
from main.models.courses import students_of
from main.people.enrolment import enrol, move_games
from main.people.faculty import own_faculty_group

Membership = User.groups.through
Placement = CourseSection.students.through


def folded(text: str) -> str:
    """Without case or accents, which SQLite cannot ignore outside ASCII."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))


def matches(user: User, search: str) -> bool:
    known = folded(f"{user.get_full_name()} {user.username} {user.email}") if search else ""
    return all(word in known for word in folded(search).replace(",", " ").split())


def students_by_section(course: Course) -> dict[CourseSection, list[User]]:
    """Every section, the default first, with its students in order of family name."""
    sections = list(CourseSection.objects.filter(course=course))
    # Of several places, the last in this order is the one that `section_of` gives.
    places = Placement.objects.filter(coursesection__course=course)
    placed = dict(places.order_by("-coursesection__is_default", "-coursesection").values_list("user", "coursesection"))
    found: dict[int, list[User]] = {section.pk: [] for section in sections}
    students = students_of(course).select_related("campus_identity", "lms_identity")
    for student in sorted(
        students, key=lambda user: folded(f"{user.last_name} {user.first_name} {user.username}").strip()
    ):
        found.get(placed.get(student.pk, 0), found[sections[0].pk]).append(student)
    return {section: found[section.pk] for section in sections}


@transaction.atomic
def admit(user: User, section: CourseSection) -> None:
    """Enrol someone who has asked to be. A member stays where they are, and as what they are."""
    course = section.course
    Invitation.objects.of_students().filter(course=course, user=user).delete()
    if course.is_true_member(user):
        return
    if course.is_true_faculty(user):
        # Teaching another course that shares the faculty group must not make them faculty of this one.
        own_faculty_group(course)
    enrol(user, section)


@transaction.atomic
def move_students(student_ids: Collection[int], section: CourseSection) -> None:
    Placement.objects.filter(coursesection__course=section.course_id, user__in=student_ids).delete()
    section.students.add(*student_ids)
    move_games(Game.objects.filter(course=section.course_id, player__in=student_ids), section)


@transaction.atomic
def remove_students(student_ids: Collection[int], course: Course) -> None:
    """Their accounts and games are kept."""
    Membership.objects.filter(group=course.group_id, user__in=student_ids).delete()
    Placement.objects.filter(coursesection__course=course, user__in=student_ids).delete()
    Invitation.objects.filter(course=course, user__in=student_ids).delete()
