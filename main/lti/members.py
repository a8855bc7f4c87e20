"""Gives a person the place in a course that the platform says they have."""

from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction

from main.lti.claims import Person, Role
from main.lti.identities import new_details
from main.models import CourseArchive, CourseSection, LmsCourse, LmsIdentity, LmsMember
from main.naming import name_key
from main.people.assistants import add_assistant, assistants_of
from main.people.enrolment import default_section
from main.people.faculty import add_teacher, own_faculty_group, teachers_of
from main.people.sections import MOST_SECTIONS, add_section
from main.people.students import admit, move_students, remove_students


@transaction.atomic(savepoint=False)
def keep_in_step(lms_course: LmsCourse, identity: LmsIdentity, person: Person, **noted: Any) -> Role:
    """Gives the role that they now have. `noted` are more fields for their LmsMember."""
    course, user = lms_course.course, identity.user
    had, is_archived = role_in(course, user), CourseArchive.objects.filter(course=course).exists()
    if had == Role.NONE and is_archived:
        return Role.NONE
    fields = {"role": person.role, "is_test_user": person.is_test_user, **noted}
    if (had, person.role) == (Role.STUDENT, Role.TEACHER) and lms_course.lists_some_teachers_as_students:
        fields.setdefault("was_listed", False)  # Not as a teacher.
    member, _is_new = lms_course.members.update_or_create(identity=identity, defaults=fields)
    if had != person.role:
        change_role(course, user, person.role)
    if person.role == Role.STUDENT and not is_archived:
        _place(member, person.sections, is_new=had != Role.STUDENT)
    return person.role


def already_in_step(lms_course: LmsCourse, people: dict[str, Person]) -> set[str]:
    """The subjects for whom `keep_in_step` would change nothing, in a few queries for the whole class."""
    course = lms_course.course
    roles = dict.fromkeys(course.group.user_set.values_list("pk", flat=True), Role.STUDENT)
    roles |= {one.user_id: Role.ASSISTANT for one in assistants_of(course)}
    roles |= dict.fromkeys(teachers_of(course).values_list("pk", flat=True), Role.TEACHER)
    known = list(lms_course.members.filter(was_listed=True).select_related("identity__user"))
    names = [*course.sections.values_list("name", flat=True), *(one.section_name for one in known if one.section_id)]
    sections = set(map(name_key, names))

    def is_placed(member: LmsMember, wanted: list[str] | None) -> bool:
        if wanted is None or member.role != Role.STUDENT:
            return True
        if member.section_id:
            return member.section_name in wanted
        return not any(lms_course.makes_sections or name_key(name) in sections for name in wanted)

    return {
        person.subject
        for member in known
        if (person := people.get(member.identity.subject))
        and person.role == member.role == roles.get(member.identity.user_id)
        and is_placed(member, person.sections)
        and not new_details(member.identity, person)
    }


def role_in(course: Course, user: User) -> Role:
    groups = set(user.groups.values_list("pk", flat=True))
    if course.group_id not in groups:
        return Role.NONE
    if course.faculty_group_id in groups:
        return Role.TEACHER
    return Role.ASSISTANT if course.assistants.filter(user=user).exists() else Role.STUDENT


@transaction.atomic(savepoint=False)
def change_role(course: Course, user: User, role: str) -> None:
    """Their games are kept. Even the last teacher goes: the next instructor to launch takes over."""
    if course.is_true_faculty(user):
        user.groups.remove(own_faculty_group(course))
    course.assistants.filter(user=user).delete()
    remove_students([user.pk], course)
    if role == Role.TEACHER:
        add_teacher(course, user)
    elif role == Role.ASSISTANT:
        add_assistant(course, user)
    elif role == Role.STUDENT:
        admit(user, default_section(course))


def _place(member: LmsMember, names: list[str] | None, is_new: bool) -> None:
    """A student is moved only when the LMS's section changes, so that faculty's own moves stand."""
    if names is None or (member.section_id and member.section_name in names):
        if is_new and member.section:
            move_students([member.identity.user_id], member.section)
        return
    name, section = _section_for(member.lms_course, names)
    if section or member.section_id:
        move_students([member.identity.user_id], section or default_section(member.lms_course.course))
        member.section_name, member.section = name, section
        member.save(update_fields=["section_name", "section"])


def _section_for(lms_course: LmsCourse, names: list[str]) -> tuple[str, CourseSection | None]:
    """The first of the LMS's sections that we have, though faculty may have renamed it, or else a new one."""
    sections = list(lms_course.course.sections.all())
    by_name = {name_key(section.name): section for section in sections}
    for name in names:
        classmate = lms_course.members.filter(section_name=name).exclude(section=None).first()
        if section := by_name.get(name_key(name)) or (classmate and classmate.section):
            return name, section
    if names and lms_course.makes_sections and len(sections) < MOST_SECTIONS:
        return names[0], add_section(lms_course.course, names[0])
    return "", None
